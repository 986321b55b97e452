// Runs what the translator alone decides: switches, split conditions, label arithmetic and the stack protector.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { describeWith, mustRun, run, scratchFolder } from '../../../test/support/tools.js';

/** `main` returns 0 if each call gives its answer, and otherwise prints the first that does not. */
function checker(calls: (readonly [string, number])[]) {
  const texts = calls.map(([call], i) => `@text${i} = private constant [${call.length + 1} x i8] c"${call}\\00"`);
  const checks = calls.map(
    ([call, answer], i) => `%got${i} = call i32 ${call}\ncall void @check(i32 %got${i}, i32 ${answer}, ptr @text${i})`,
  );
  return `${texts.join('\n')}
    declare i32 @puts(ptr)
    declare void @exit(i32)
    define void @check(i32 %got, i32 %wanted, ptr %text) {
      %same = icmp eq i32 %got, %wanted
      br i1 %same, label %right, label %wrong
    wrong:
      call i32 @puts(ptr %text)
      call void @exit(i32 1)
      unreachable
    right:
      ret void
    }
    define i32 @main() {\n${checks.join('\n')}\nret i32 0\n}`;
}

/** Clumps of nearby cases, some around the ends of the type's range. Target 0 is also the default. */
function switchCases(seed: number, bits: number) {
  const centre = fc.oneof(fc.constantFrom(0n, 1n << BigInt(bits - 1)), fc.bigInt(0n, 1n << BigInt(bits)));
  const clump = fc.tuple(centre, fc.array(fc.tuple(fc.bigInt(-9n, 9n), fc.nat(4)), { maxLength: 12, size: 'max' }));
  const [clumps] = fc.sample(fc.array(clump, { minLength: 1, maxLength: 1 + (seed % 4) }), { seed, numRuns: 1 });
  return new Map(clumps.flatMap(([base, cases]) => cases.map(([at, to]) => [BigInt.asUintN(bits, base + at), to])));
}

function switches() {
  const calls: [string, number][] = [];
  const functions = Array.from({ length: 40 }, (_, seed) => {
    const bits = [1, 8, 13, 32, 64][seed % 5];
    const cases = switchCases(seed, bits);
    const probes = [...cases.keys(), 0n].flatMap((value) => [value, value - 1n, value + 1n, value + (1n << 32n)]);
    for (const value of new Set(probes.map((probe) => BigInt.asUintN(bits, probe)))) {
      calls.push([`@switch${seed}(i${bits} ${value})`, cases.get(value) ?? 0]);
    }
    const list = [...cases].map(([value, target]) => `i${bits} ${value}, label %to${target}`);
    const direct = [0, ...cases.values()].filter((target) => target === 0).map(() => '[ 0, %entry ]');
    return `define i32 @switch${seed}(i${bits} %x) {
      entry: switch i${bits} %x, label %to0 [ ${list.join(' ')} ]
      ${[1, 2, 3, 4].map((target) => `to${target}: br label %to0`).join('\n')}
      to0: %r = phi i32 ${direct.join(', ')}, [ 1, %to1 ], [ 2, %to2 ], [ 3, %to3 ], [ 4, %to4 ]
      ret i32 %r
    }`;
  });
  return functions.join('\n') + checker(calls);
}

/** Every way to join three bits by `and` and `or`, with and without negations, on every input. */
function conditions() {
  const calls: [string, number][] = [];
  const functions = Array.from({ length: 16 }, (_, shape) => {
    const [innerAnd, outerAnd, notInner, notLeaf] = [1, 2, 4, 8].map((bit) => (shape & bit) !== 0);
    for (let input = 0; input < 8; input++) {
      const [a, b, c] = [1, 2, 4].map((bit) => (input & bit) !== 0);
      const inner = (innerAnd ? a && b !== notLeaf : a || b !== notLeaf) !== notInner;
      calls.push([`@shape${shape}(i32 ${+a}, i1 ${b}, i1 ${c})`, Number(outerAnd ? inner && c : inner || c)]);
    }
    return `define i32 @shape${shape}(i32 %n, i1 %b, i1 %c) {
      entry:
      %a = icmp sgt i32 %n, 0
      %leaf = xor i1 %b, ${notLeaf}
      %inner = ${innerAnd ? 'and' : 'or'} i1 %a, %leaf
      ${notInner ? '%term = xor i1 %inner, true' : ''}
      %all = select i1 ${notInner ? '%term' : '%inner'}, ${outerAnd ? 'i1 %c, i1 false' : 'i1 true, i1 %c'}
      br i1 %all, label %yes, label %done
      yes: br label %done
      done: %r = phi i32 [ 0, %entry ], [ 1, %yes ]
      ret i32 %r
    }`;
  });
  return functions.join('\n') + checker(calls);
}

const LABELS = `
  @steps = constant [2 x i32] [i32 0, i32 sub (i32 ptrtoint (ptr blockaddress(@jump, %far) to i32),
                                               i32 ptrtoint (ptr blockaddress(@jump, %near) to i32))]
  @unused = global ptr blockaddress(@jump, %never)
  define i32 @jump(i32 %i) {
    %slot = getelementptr i32, ptr @steps, i32 %i
    %step = load i32, ptr %slot
    %target = getelementptr i8, ptr blockaddress(@jump, %near), i32 %step
    indirectbr ptr %target, [label %near, label %far, label %near]
  near:
    ret i32 5
  never:
    ret i32 0
  far:
    ret i32 6
  }
  ${checker([
    ['@jump(i32 0)', 5],
    ['@jump(i32 1)', 6],
  ])}`;

/** Lanes that are off have addresses that would fault. */
const MASKS = `
  define i32 @gather(i1 %on, ptr %p) {
    %mask = insertelement <2 x i1> zeroinitializer, i1 %on, i32 0
    %pointers = insertelement <2 x ptr> zeroinitializer, ptr %p, i32 0
    %got = call <2 x i16> @llvm.masked.gather.v2i16.v2p0(<2 x ptr> %pointers, <2 x i1> %mask, <2 x i16> <i16 8, i16 9>)
    call void @llvm.masked.scatter.v2i16.v2p0(<2 x i16> <i16 7, i16 6>, <2 x ptr> %pointers, i32 2, <2 x i1> %mask)
    %back = call <2 x i16> @llvm.vector.reverse.v2i16(<2 x i16> %got)
    %word = bitcast <2 x i16> %back to i32
    ret i32 %word
  }
  define i32 @contiguous(ptr %p) {
    call void @llvm.masked.store.v2i16.p0(<2 x i16> <i16 4, i16 5>, ptr align 2 %p, <2 x i1> <i1 0, i1 1>)
    %got = call <2 x i16> @llvm.masked.load.v2i16.p0(ptr %p, <2 x i1> <i1 1, i1 1>, <2 x i16> zeroinitializer)
    %word = bitcast <2 x i16> %got to i32
    ret i32 %word
  }
  @cells = global [2 x i16] [i16 1, i16 2]
  ${checker([
    ['@gather(i1 0, ptr null)', 0x80009],
    ['@gather(i1 1, ptr @cells)', 0x10009],
    ['@contiguous(ptr @cells)', 0x50007],
  ])}`;

function fixedPoint() {
  const calls: [string, number][] = [];
  const functions = ['smul', 'umul', 'sdiv', 'udiv'].flatMap((name) =>
    [8, 32].flatMap((bits) =>
      ['fix', 'fix.sat'].map((form) => {
        const [least, most] = name[0] === 's' ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, 2 ** bits - 1];
        const values = [least, least + 3, 7, 13, most];
        for (const [x, y] of values.flatMap((x) => values.filter(Boolean).map((y) => [x, y]))) {
          const exact = Math.floor(name.endsWith('mul') ? (x * y) / 8 : (x * 8) / y);
          const answer = Math.min(most, Math.max(least, exact));
          if (answer !== exact && form === 'fix') continue;
          calls.push([`@${name}.${form}${bits}(i${bits} ${x}, i${bits} ${y})`, (answer << (32 - bits)) >> (32 - bits)]);
        }
        return `define i32 @${name}.${form}${bits}(i${bits} %x, i${bits} %y) {
          %result = call i${bits} @llvm.${name}.${form}.i${bits}(i${bits} %x, i${bits} %y, i32 3)
          %word = ${bits < 32 ? 'sext' : 'bitcast'} i${bits} %result to i32
          ret i32 %word
        }`;
      }),
    ),
  );
  return functions.join('\n') + checker(calls);
}

const overrun = (bytes: number) => `
  define i32 @main() sspstrong {
    %buffer = alloca [8 x i8]
    call void @llvm.lifetime.start.p0(ptr %buffer)
    call void @llvm.memset.p0.i32(ptr %buffer, i8 65, i32 ${bytes}, i1 true)
    ret i32 0
  }`;

const FIRST_SET = `
  @lanes = global [2 x <4 x i8>] [<4 x i8> <i8 0, i8 0, i8 2, i8 1>, <4 x i8> zeroinitializer]
  define i32 @main() {
    %some = load <4 x i8>, ptr @lanes
    %none = load <4 x i8>, ptr getelementptr (i8, ptr @lanes, i32 4)
    %two = call i32 @llvm.experimental.cttz.elts(<4 x i8> %some, i1 false)
    %four = call i32 @llvm.experimental.cttz.elts(<4 x i8> %none, i1 false)
    %twice = shl i32 %two, 1
    %zero = xor i32 %twice, %four
    %also = xor i32 %two, 2
    %status = or i32 %zero, %also
    ret i32 %status
  }`;

describeWith(['mipsel-linux-gnu-gcc', 'qemu-mipsel'], 'translated code', () => {
  const folder = scratchFolder();

  function execute(text: string, optLevel: 0 | 2) {
    const program = join(folder, 'program');
    const pipeline = createPipeline({ target: mips, triple: 'mipsel-linux-gnu', optLevel, verify: true });
    writeFileSync(`${program}.o`, pipeline.emitObject(parseIR(text)));
    mustRun(['mipsel-linux-gnu-gcc', '-static', `${program}.o`, '-o', program]);
    return run(['qemu-mipsel', program], { cwd: folder });
  }

  for (const optLevel of [0, 2] as const) {
    test.each([
      ['switches', switches],
      ['conditions', conditions],
      ['labels', () => LABELS],
      ['masked accesses', () => MASKS],
      ['the first set lane', () => FIRST_SET],
      ['fixed-point arithmetic', fixedPoint],
    ])(`%s at -O${optLevel}`, (_, program) => {
      expect(execute(program(), optLevel)).toMatchObject({ stdout: '', status: 0 });
    });

    test(`the stack protector at -O${optLevel}`, () => {
      expect(execute(overrun(8), optLevel).status).toBe(0);
      expect(execute(overrun(16), optLevel).stderr).toContain('stack smashing detected');
    });
  }
});
