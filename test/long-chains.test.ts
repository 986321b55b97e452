// Selection rules look through the instructions that feed theirs, and must stop before the stack does.
import { parseIR } from '@gisel/llvm-ir';
import { describe, expect, test } from 'vitest';
import { pipelineFor } from './support/linux-targets.js';

const LENGTH = 20_000;

/** From `%a0` to `%a20000`, if `name` is `a`. */
const chain = (name: string, link: (last: string, n: number) => string) =>
  Array.from({ length: LENGTH }, (_, n) => `%${name}${n + 1} = ${link(`%${name}${n}`, n)}`).join('\n');

const VECTORS = ['<4 x i32>', '<8 x i16>'];
const offset = (last: string) => `getelementptr i8, ptr ${last}, i64 4`;

// A variadic function takes the staged pipeline at -O0, where no combiner shortens the chain.
const FUNCTIONS = {
  'masks of a shift amount': `define i64 @f(i64 %x, i64 %a0, ...) {
    ${chain('a', (last) => `and i64 ${last}, 63`)}
    %r = shl i64 %x, %a${LENGTH}
    ret i64 %r
  }`,
  'shifts of a bit that is tested': `define i64 @f(i64 %a0, ...) {
    ${chain('a', (last) => `lshr i64 ${last}, 0`)}
    %c = icmp slt i64 %a${LENGTH}, 0
    br i1 %c, label %yes, label %no
    yes: ret i64 1
    no: ret i64 2
  }`,
  'bitcasts of a vector': `define <4 x i32> @f(<4 x i32> %x, <4 x i32> %a0, ...) {
    ${chain('a', (last, n) => `bitcast ${VECTORS[n % 2]} ${last} to ${VECTORS[1 - (n % 2)]}`)}
    %r = shl <4 x i32> %x, %a${LENGTH}
    ret <4 x i32> %r
  }`,
  'offsets of two equal addresses': `define void @f(ptr %p, ...) {
    %a0 = ${offset('%p')}
    ${chain('a', offset)}
    br label %next
    next:
    %b0 = ${offset('%p')}
    ${chain('b', offset)}
    %old = load i32, ptr %a${LENGTH}
    %new = add i32 %old, 1
    store i32 %new, ptr %b${LENGTH}
    ret void
  }`,
};

describe.each(['x86_64', 'aarch64'])('%s selects at the end of a long chain', (arch) => {
  test.each(Object.entries(FUNCTIONS))('of %s', { timeout: 60_000 }, (_, ir) => {
    expect(pipelineFor(arch, { optLevel: 0, verify: false }).emitAssembly(parseIR(ir))).toMatch(/\tretq?\n/);
  });
});
