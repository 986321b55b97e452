// Inputs that would overflow the stack of a translator that recursed over them.
import { expect, test } from 'vitest';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';

const COUNT = 30_000;
const repeat = (line: (i: number) => string) => Array.from({ length: COUNT }, (_, i) => line(i)).join('\n');

function blockCount(body: string, optLevel: 0 | 2) {
  const source = parseIR(`define void @f(i32 %v0, i1 %c0) {\n${body}\n}`, { lazy: true });
  return createPipeline({ target: mips, optLevel }).runPasses(source, []).functions[0].blocks().length;
}

test('a chain of blocks', () => {
  const chain = repeat((i) => `%v${i + 1} = add i32 %v${i}, 1\nbr label %b${i}\nb${i}:`);
  expect(blockCount(`${chain}\nret void`, 0)).toBe(COUNT + 1);
});

test('a chain of conditions', () => {
  const chain = repeat((i) => `%c${i + 1} = and i1 %c${i}, true`);
  expect(blockCount(`${chain}\nbr i1 %c${COUNT}, label %a, label %b\na: ret void\nb: ret void`, 0)).toBe(COUNT + 3);
});

test('a sparse switch', () => {
  const body = `switch i32 %v0, label %a [${repeat((i) => `i32 ${i * 50}, label %b`)}]\na: ret void\nb: ret void`;
  expect(blockCount(body, 0)).toBe(COUNT + 2);
  expect(blockCount(body, 2)).toBeGreaterThan(COUNT);
});

test('a chain of insertions leaves each earlier aggregate as it was', () => {
  const type = `[${COUNT} x i32]`;
  const chain = repeat((i) => `%a${i + 1} = insertvalue ${type} %a${i}, i32 ${i + 1}, ${i}`);
  const reads = [
    [COUNT, 0],
    [COUNT, COUNT - 1],
    [4097, 4096],
    [4096, 4096],
  ].map(([version, index], i) => `%x${i} = extractvalue ${type} %a${version}, ${index}\nstore i32 %x${i}, ptr %p`);
  const ir = `define void @f(ptr %p) {\n%a0 = insertvalue ${type} zeroinitializer, i32 9, 0\n${chain}\n${reads.join('\n')}\nret void\n}`;
  const [fn] = createPipeline({ target: mips, optLevel: 0 }).runPasses(parseIR(ir), []).functions;
  const stores = fn.entry.instructions().filter(({ opcode }) => opcode.mayStore);
  expect(stores.map((store) => fn.regs.constant(store.reg(0)))).toEqual([1n, BigInt(COUNT), 4097n, 0n]);
});
