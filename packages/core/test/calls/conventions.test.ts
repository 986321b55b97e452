// Conventions with the traits of the large ABIs, on a processor that is small enough to simulate.
import { IntPredicate, MemFlag, MemOperand, createPipeline, s1, s8, s16 } from '@gisel/core';
import * as T from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { describe, expect, test } from 'vitest';
import { Simulator, smallProcessor } from './small-processor.js';

type Place = (assignment: T.Assignment, passing: T.Passing, regs: number[]) => void;

/** `peek` stands for another compiler's callee: it notes the four registers and the first four words of the stack. */
function load(
  optLevel,
  ir: string,
  place: Place,
  own: (registers) => Partial<T.Convention<T.Assignment>> = () => ({}),
  reserved = 0,
) {
  const base = smallProcessor(16);
  const { registers, instructions, frame } = base;
  const W = [0, 1, 2, 3].map((n) => registers.named(`w${n}`));
  const regs = W.slice(0, 3);
  const assign = (values, subtarget, how: Place, options?) => {
    const assignment = new T.Assignment(subtarget, options);
    for (const value of values) for (const part of value.parts) how(assignment, { value, part, piece: s16 }, regs);
    return assignment;
  };
  const [call, callIndirect, ret] = ['CALL', 'CALLR', 'RET'].map((name) => instructions.named(name));
  const calls = T.conventionCalls({
    ...T.callInstructions({ frame, preserved: registers.masks[0], call, callIndirect, return: ret }),
    placeArguments: ({ args }, subtarget) => assign(args, subtarget, place, { reserved }),
    placeResult(result, subtarget) {
      const { placements, stackSize } = assign([result], subtarget, wholeOrStack);
      return stackSize === 0 ? placements : undefined;
    },
    ...own({ regs, spare: W[3] }),
  });
  const seen: number[][] = [];
  const peek = (args) => (
    seen.push([0, 1, 2, 3, 4, 5, 6, 7].map((n) => Number((args >> BigInt(16 * n)) & 0xffffn))),
    0n
  );
  const assembly = createPipeline({ target: { ...base, calls }, optLevel, verify: true }).emitAssembly(parseIR(ir));
  const simulator = new Simulator(assembly, 16, { peek });
  return { simulator, seen, run: (name, ...args) => Number(simulator.call(name, ...args) & 0xffffn) };
}

const wholeOrStack: Place = (assignment, passing, regs) => {
  if (passing.value.byValue || !assignment.inRegisters(regs, passing)) assignment.onStack(passing);
};
const any = expect.any(Number);

describe.each([0, 2])('at -O%i', (level) => {
  test('a group takes registers whole or not at all, above a reserved area', () => {
    const ir =
      'define void @f() { call void @peek(i32 65538, i32 196612, i16 5)\nret void }\ndeclare void @peek(i32, i32, i16)';
    const { run, seen } = load(level, ir, wholeOrStack, undefined, 4);
    run('f');
    expect(seen).toEqual([[2, 1, 5, any, any, any, 4, 3]]);
  });

  test('narrow values are packed on the stack, and extended as the convention says', () => {
    const ir = `declare void @peek(i8, i1, i8, i8, i16)
      define void @f() { call void @peek(i8 1, i1 true, i8 3, i8 4, i16 5)\nret void }`;
    const { run, seen } = load(level, ir, (assignment, passing, regs) => {
      const { type } = passing.part;
      if (assignment.taken(regs) < 2)
        assignment.inRegisters(regs, { ...passing, extension: type === s1 ? 'zero' : 'ones' });
      else assignment.onStack({ ...passing, piece: type }, type.bytes, 1);
    });
    run('f');
    expect(seen).toEqual([[0xff01, 1, any, any, 0x0403, 5, any, any]]);
  });

  test('an extension that is not trusted is done again', () => {
    const ir = 'define i16 @f(i8 zeroext %x) { %y = zext i8 %x to i16\nret i16 %y }';
    const { run } = load(level, ir, (assignment, passing, regs) =>
      assignment.inRegisters(regs, { ...passing, untrusted: true }),
    );
    expect(run('f', 0x1234)).toBe(0x34);
  });

  test('wide values and objects go by pointer, in registers and on the stack', () => {
    const ir = `
      define i16 @callee(i64 %a, ptr byval(i16) %object, i16 %n, i48 %b) {
        %old = load i16, ptr %object
        store i16 0, ptr %object
        %top = lshr i64 %a, 48
        %x = trunc i64 %top to i16
        %high = lshr i48 %b, 32
        %y = trunc i48 %high to i16
        %s = add i16 %x, %y
        %t = add i16 %s, %old
        ret i16 %t
      }
      define i16 @f(ptr %p) {
        store i16 100, ptr %p
        %r = call i16 @callee(i64 ${3n << 48n}, ptr byval(i16) %p, i16 0, i48 ${20n << 32n})
        ret i16 %r
      }`;
    const { run, simulator } = load(level, ir, (assignment, passing, regs) => {
      const byPointer = passing.part.type.bits > 16 || passing.value.byValue !== undefined;
      assignment.split([regs], { ...passing, byPointer });
    });
    simulator.library.memcpy = (args, memory) => {
      memory.setUint16(Number(args & 0xffffn), memory.getUint16(Number((args >> 16n) & 0xffffn)));
      return 0n;
    };
    expect(run('f', 0x100)).toBe(123);
    expect(simulator.memory.getUint16(0x100, true)).toBe(100);
  });

  test('an object is copied without memcpy where that would overwrite the arguments', () => {
    const ir = `declare void @peek(i16, ptr byval([3 x i16]))
      define void @f() { call void @peek(i16 7, ptr byval([3 x i16]) align 2 inttoptr (i16 256 to ptr))\nret void }`;
    const { run, seen, simulator } = load(level, ir, (assignment, passing) => assignment.onStack(passing));
    simulator.memory.setBigUint64(256, 0x3_0002_0001n, true);
    run('f');
    expect(seen[0].slice(4)).toEqual([7, 1, 2, 3]);
  });

  test('the address of a result in memory comes back', () => {
    const ir =
      'define [4 x i16] @f(i16 %x) { %r = insertvalue [4 x i16] zeroinitializer, i16 %x, 3\nret [4 x i16] %r }';
    const { simulator } = load(level, ir, wholeOrStack, ({ spare }) => ({ structReturnRegister: () => spare }));
    expect(simulator.call('f', 0x200, 9) >> 48n).toBe(0x200n);
    expect(simulator.memory.getUint16(0x206, true)).toBe(9);
  });

  const VARIADIC = `
    declare void @peek(i16, ...)
    define i16 @third(i16 %named, ...) {
      %list = alloca [3 x i16]
      %copy = alloca [3 x i16]
      call void @llvm.va_start.p0(ptr %list)
      %a = va_arg ptr %list, i16
      call void @llvm.va_copy.p0(ptr %copy, ptr %list)
      %skipped = va_arg ptr %list, i16
      %b = va_arg ptr %copy, i16
      %c = va_arg ptr %copy, i16
      %ab = add i16 %a, %b
      %abc = add i16 %ab, %c
      ret i16 %abc
    }
    define i16 @f() {
      call void (i16, ...) @peek(i16 0, i16 1)
      %r = call i16 (i16, ...) @third(i16 0, i16 1, i16 20, i16 300)
      ret i16 %r
    }`;

  /** The list has the offset of the next register, the save area, and the next slot of the stack. */
  const next: T.VaListType['next'] = (b, list, { reg }) => {
    const pointer = b.typeOf(list);
    const access = (flags, type) => new MemOperand({ flags, type, baseAlign: 2 });
    const field = (type, at) => b.load(type, b.offsetPointer(list, at), access(MemFlag.Load, type));
    const [offset, saved, stack] = [field(s16, 0), field(pointer, 2), field(pointer, 4)];
    const isSaved = b.compare(IntPredicate.ult, s1, offset, b.constant(s16, 6));
    b.store(b.add(s16, offset, b.constant(s16, 2)), list, access(MemFlag.Store, s16));
    const after = b.select(pointer, isSaved, stack, b.offsetPointer(stack, 2));
    b.store(after, b.offsetPointer(list, 4), access(MemFlag.Store, pointer));
    b.load(reg, b.select(pointer, isSaved, b.ptrAdd(pointer, saved, offset), stack), access(MemFlag.Load, s16));
  };
  const withList =
    (next) =>
    ({ regs, spare }): Partial<T.Convention<T.Assignment>> => ({
      vaList: () => ({ size: 6, align: 2, next }),
      implicitArguments: (b, _, assignment) => [{ to: spare, from: b.constant(s16, assignment.taken(regs)) }],
      receiveVariadic(b, assignment) {
        const [taken, saved] = [assignment.taken(regs), b.fn.frame.createObject(6, 2)];
        T.saveRegisters(b, regs.slice(taken), s16, saved, 2 * taken);
        return [
          { offset: 0, type: s16, value: 2 * taken },
          { offset: 2, object: saved },
          { offset: 4, object: b.fn.frame.createFixedObject(2, assignment.end, 'immutable') },
        ];
      },
    });

  test('a va_list that is a struct is started, copied and read, and a call passes a count', () => {
    const { run, seen } = load(level, VARIADIC, wholeOrStack, withList(next));
    expect(run('f')).toBe(321);
    expect(seen[0][3]).toBe(2);
  });

  test('what a convention does not describe is an error', () => {
    expect(() => load(level, VARIADIC, wholeOrStack)).toThrow(/:3:.*a variadic function is not supported/);
    expect(() => load(level, VARIADIC, wholeOrStack, withList(undefined))).toThrow(/:7:.*'va_arg' instruction is not/);
  });
});

test("a target's table sets the types of a routine, or says that there is none", () => {
  const routines = { __udivhi3: { name: 'quotient', parameters: [undefined, s8], result: s8 }, __umodhi3: null };
  const pipeline = createPipeline({ target: smallProcessor(16, { library: () => ({ routines }) }) });
  const compile = (name) =>
    pipeline.emitAssembly(parseIR(`define i16 @f(i16 %a, i16 %b) {\n%r = ${name} i16 %a, %b\nret i16 %r }`));
  const simulator = new Simulator(compile('udiv'), 16, {
    quotient: (args) => 0x5500n | ((args & 0xffffn) / ((args >> 16n) & 0xffffn)),
  });
  expect(simulator.call('f', 1000, 0x700a) & 0xffffn).toBe(100n);
  expect(() => compile('urem')).toThrow(/:2:1: error: this needs '__umodhi3'/);
});
