import { readFileSync } from 'node:fs';
import { G, type MachineFunction, RegFlag, type Target, createPipeline, formatBody } from '@gisel/core';
import { P, rule } from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { describe, expect, test } from 'vitest';
import { emulate } from './emulator.js';
import { randomProgram } from './random-program.js';
import { flagsTarget } from './target.js';

function compilerFor(optLevel: number, changes: Partial<Target> = {}) {
  const pipeline = createPipeline({ target: { ...flagsTarget, ...changes }, optLevel, verify: true });
  return (ir: string) => pipeline.runPasses(parseIR(ir), {}).functions[0];
}

const compile = compilerFor(2);
const opcode = (name: string) => flagsTarget.instructions.named(name);
const codeOf = (fn: MachineFunction) => fn.blocks().flatMap((block) => block.instructions());
/** The opcodes of each block, without their widths. */
const shapeOf = (ir: string) =>
  compile(ir)
    .blocks()
    .map((block) =>
      block
        .instructions()
        .map(({ opcode }) => opcode.name.replace(/_\d+$/, ''))
        .join(' '),
    )
    .join(' | ');
const binary = (body: string, type = 'i64') => `define ${type} @f(${type} %a, ${type} %b) nounwind {\n${body}\n}`;
const onMemory = (body: string) => `define void @f(ptr %p, i64 %b) nounwind {\n${body}\nret void\n}`;

test.each([0, 2])('random programs compute the same at -O%i, with few variables and with many', (optLevel) => {
  const compileAtLevel = compilerFor(optLevel);
  const onSlots = new Set<string>();
  for (let seed = 1; seed <= (optLevel > 0 ? 50 : 20); seed++) {
    const { ir, input, expected } = randomProgram(seed, seed % 2 ? 4 : 12);
    const fn = compileAtLevel(ir);
    if (emulate(fn, input).join() !== expected.join())
      expect.fail(`seed ${seed} goes wrong:\n${ir}\n${formatBody(fn)}`);
    for (const mi of codeOf(fn)) if (mi.memory.at(0)?.base?.kind === 'frame-object') onSlots.add(mi.opcode.name);
  }
  const folded = ['ADD_RM_64', 'ADD_MI_32', 'CMP_MR_32', 'CMP_RM_64', 'CMOV_RM_64', 'MOV_MI_32'];
  expect([...onSlots]).toEqual(expect.arrayContaining(optLevel > 0 ? folded : ['MOV_RM_32']));
});

describe('flags', () => {
  test('a long sum passes its carry in them, past a zero', () => {
    const ir = onMemory(
      '%x = load i192, ptr %p\n%y = zext i64 %b to i192\n%r = add i192 %x, %y\nstore i192 %r, ptr %p',
    );
    expect(shapeOf(ir)).toContain('ADD_RR MOV_RI ADC_RR ADC_RR');
    expect(emulate(compile(ir.replace('%b to', '1 to')), [2n ** 64n - 1n, 2n ** 64n - 1n, 4n])).toEqual([0n, 0n, 5n]);
  });

  test('two conditional moves share a comparison', () => {
    const selects = '%x = select i1 %c, i64 %a, i64 7\n%y = select i1 %c, i64 0, i64 %b';
    const shape = shapeOf(binary(`%c = icmp ult i64 %a, %b\n${selects}\n%r = xor i64 %x, %y\nret i64 %r`));
    expect(shape.match(/CMP|CMOV/g)).toEqual(['CMP', 'CMOV', 'CMOV']);
  });

  test('a loop branches on the step of its counter, and what it does not change is hoisted', () => {
    const ir = onMemory(`br label %loop
      loop:
      %i = phi i64 [%b, %0], [%next, %loop]
      %next = add i64 %i, -1
      %k = xor i64 %b, 77
      store volatile i64 %k, ptr %p
      %c = icmp ne i64 %next, 0
      br i1 %c, label %loop, label %exit
      exit:`);
    expect(shapeOf(ir)).toBe('MOV_RR XOR_RI | MOV_MR ADD_RI JCC | RET');
  });

  test('an instruction whose flags are dead sinks to the one path that wants it', () => {
    const ir = onMemory(`%k = xor i64 %b, 77
      %c = icmp ult i64 %b, 5
      br i1 %c, label %then, label %join
      then:
      store i64 %k, ptr %p
      br label %join
      join:`);
    expect(shapeOf(ir)).toBe('CMP_RI JCC | XOR_RI MOV_MR | RET');
  });

  test('zero is made by the short instruction only where they are dead', () => {
    const ir = binary(`%c = icmp ult i64 %a, %b
      br i1 %c, label %then, label %join
      then:
      store volatile i64 0, ptr null
      br label %join
      join:
      %r = phi i64 [0, %0], [%a, %then]
      ret i64 %r`);
    expect(shapeOf(ir)).toMatch(/^CMP_RR MOV_RI JCC \| ZERO /);
  });

  test('zero is rematerialized after a call, not kept', () => {
    const store = 'store volatile i64 0, ptr null';
    const ir = `declare void @g()\n${onMemory(`${store}\ncall void @g()\n${store}`)}`;
    expect(shapeOf(ir)).toMatch(/ZERO MOV_MR CALL (ZERO )+MOV_MR/);
  });

  test('a rule that builds a generic instruction between a setter and its reader is an error', () => {
    const careless = rule(P.op(G.SUB), (b, { root }) => {
      b.insert(opcode('CMP_RR_64'), [root.reg(1), root.reg(2)]);
      b.insert(opcode('CMOV_RR_64'), [root.reg(0), root.reg(1), b.constant(root.type(0), 0), 0]);
    });
    const selection = { rules: (subtarget) => [careless, ...flagsTarget.selection.rules(subtarget)] };
    expect(() => compilerFor(0, { selection })(binary('%r = sub i64 %a, %b\nret i64 %r'))).toThrow(
      'before this G_CONSTANT',
    );
  });
});

test.each([
  ['100, i32 1', [1, 11]],
  ['1, i32 100', [1, 10]],
])('of two conditional branches the last is inverted as the layout needs: weights %s', (weights, conditions) => {
  const fn = compile(
    `${onMemory(`%x = load float, ptr %p
    %q = getelementptr i64, ptr %p, i64 1
    %y = load float, ptr %q
    %c = fcmp une float %x, %y
    br i1 %c, label %then, label %else, !prof !0
    then:
    store volatile i64 1, ptr %p
    br label %join
    else:
    store volatile i64 2, ptr %q
    br label %join
    join:`)}\n!0 = !{!"branch_weights", i32 ${weights}}`,
  );
  const branches = fn.entry.instructions().filter((mi) => mi.opcode.isBranch);
  expect(branches.map((mi) => mi.imm(0))).toEqual(conditions);
  const NAN = 0x7fc00000n;
  expect(
    [
      [NAN, NAN],
      [5n, 6n],
      [5n, 5n],
    ].map((words) => emulate(fn, words)),
  ).toEqual([
    [1n, NAN],
    [1n, 6n],
    [5n, 2n],
  ]);
});

describe('two-address instructions', () => {
  const MAXIMUM = '%c = icmp sgt i64 %a, %b\n%x = select i1 %c, i64 %a, i64 %b';
  test.each([
    [
      'commuted',
      onMemory(
        '%x = load volatile i64, ptr %p\n%r = and i64 %b, %x\nstore volatile i64 %r, ptr %p\nstore volatile i64 %b, ptr %p',
      ),
      'MOV_RM AND_RR MOV_MR MOV_MR RET',
    ],
    [
      'commuted on the opposite condition',
      onMemory(`%a = load volatile i64, ptr %p\n${MAXIMUM}\n%r = sub i64 %x, %b\nstore i64 %r, ptr %p`),
      'MOV_RM CMP_RR CMOV_RR SUB_RR MOV_MR RET',
    ],
    ['given three addresses', binary('%r = add i64 %a, %b\nret i64 %r'), 'LEA_RR RET'],
    ['given three addresses in a sub-register', binary('%r = add i32 %a, %b\nret i32 %r', 'i32'), 'LEA_RR RET'],
  ])('need no copy when %s', (_, ir, shape) => expect(shapeOf(ir)).toBe(shape));
});

describe('a load', () => {
  const LOAD = '%x = load i64, ptr %p';
  const OTHER = '%q = getelementptr i64, ptr %p, i64 1';
  test.each([
    [
      'and a store to its address become one update',
      `${LOAD}\n%r = add i64 %b, %x\nstore i64 %r, ptr %p`,
      'ADD_MR RET',
    ],
    [
      'is folded into its one reader',
      `${LOAD}\n${OTHER}\n%r = add i64 %b, %x\nstore i64 %r, ptr %q`,
      'ADD_RM MOV_MR RET',
    ],
    [
      'does not pass a store',
      `${LOAD}\n${OTHER}\nstore i64 %b, ptr %q\n%r = add i64 %b, %x\nstore i64 %r, ptr %p`,
      'MOV_RM MOV_MR ADD_RR MOV_MR RET',
    ],
    [
      'is not repeated for an update whose sum is wanted',
      `${LOAD}\n${OTHER}\n%r = add i64 %b, %x\nstore i64 %r, ptr %p\nstore i64 %r, ptr %q`,
      'ADD_RM MOV_MR MOV_MR RET',
    ],
  ])('%s', (_, body, shape) => expect(shapeOf(onMemory(body))).toBe(shape));
});

describe('the allocation checker', () => {
  const compileAll = (changes: Partial<Target>) => {
    const compileChanged = compilerFor(2, changes);
    for (let seed = 2; seed <= 20; seed += 2) compileChanged(randomProgram(seed, 12).ir);
  };

  test('finds a reload that writes live flags', () => {
    const { registerUsage, flags } = flagsTarget;
    const reload = (...args) => registerUsage.reload(...args).addReg(flags.register, RegFlag.Def | RegFlag.Implicit);
    expect(() => compileAll({ registerUsage: { ...registerUsage, reload } })).toThrow('overwrites $flags');
  });
});

test('docs/branches.md quotes this target', () => {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
  const squeeze = (code: string) => code.replace(/\/\/.*|\s|,(?=\s*[)\]}])/g, '');
  const quotes = Array.from(
    read('../../../../docs/branches.md').matchAll(/```typescript\n([^]*?)```/g),
    (match) => match[1],
  );
  expect(quotes.length).toBeGreaterThan(0);
  for (const quote of quotes.flatMap((each) => each.split('\n\n'))) {
    expect(squeeze(read('target.ts')), quote).toContain(squeeze(quote).replace(/[,;]$/, ''));
  }
});
