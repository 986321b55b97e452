import fc from 'fast-check';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GiselError, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';

const machine = createPipeline({ target: mips, optLevel: 0 }).machineFor();

/** Not through the pipeline, which would turn a crash into a diagnostic. */
function translate(text: string) {
  for (const body of parseIR(text, { file: 'in.ll' }).open(machine).bodies) body.translate();
}

function diagnose(text: string) {
  try {
    translate(text);
  } catch (error) {
    if (error instanceof GiselError) return error.diagnostics[0];
    throw error;
  }
  return undefined;
}

/** `^` marks where the error must point. */
function expectError(marked: string, message: string) {
  const before = marked.slice(0, marked.indexOf('^')).split('\n');
  expect(diagnose(marked.replace('^', ''))).toMatchObject({
    file: 'in.ll',
    line: before.length,
    column: before.at(-1)!.length + 1,
    message: expect.stringContaining(message),
  });
}

describe('in a body', () => {
  test.each([
    ['%x = ^addd i32 %a, 1', "expected an instruction, found 'addd'"],
    ['%x = add i32 %a ^1', "expected ','"],
    ['%x = add i32 %a, ^%nowhere', 'the value %nowhere is not defined'],
    ['br label ^%nowhere', 'the label %nowhere is not defined'],
    ['call void ^@nowhere()', 'the global @nowhere is not defined'],
    ['%x = load i32, ptr %p, !tbaa ^!9', 'the metadata node !9 is not defined'],
    ['%x = add i64 ^%a, 1', '%a has type i32, not i64'],
    ['br label ^%a', '%a has type i32, not label'],
    ['^%a = add i32 1, 1', '%a is defined twice'],
    ['%5 = add i32 1, 1\n^%3 = add i32 1, 1', 'numbers must rise'],
    ['^%x = store i32 1, ptr %p', 'gives no value'],
    ['%x = ^fadd i32 %a, %a', 'fadd takes two floats'],
    ['%x = ^trunc i32 %a to i64', 'gives narrower integers; this is i32 to i64'],
    ['%x = ^bitcast i32 %a to ptr', 'two types of one size'],
    ['%x = ^getelementptr { i8, i8 }, ptr %p, i32 0, i32 %a', 'constant for the fields of a struct'],
    ['%x = ^shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>', 'lane numbers'],
    ['%x = extractvalue { i8 } undef, ^1', '{ i8 } has no member 1'],
    ['%x = icmp ^olt i32 %a, 0', 'expected a predicate'],
    ['%x = load i32, ^i32 %a', 'expected a pointer'],
    ['%x = load i32, ptr %p, align ^3', 'power of two'],
    ['%x = load atomic i32, ptr %p ^release', 'expected an ordering'],
    ['ret ^i32 %a', 'the function returns void, not i32'],
    ['call void (i64) %p^(i32 1)', 'do not fit the signature void (i64)'],
    ['switch i32 %a, label %n [ i32 1, label %n ^i32 1, label %n ]\nn:', 'already has this case'],
    ['%x = add i32 1, 1\n^next:', 'must end in ret'],
    ['^%x = add i32 %x, 1', 'not defined on every path'],
    [
      'br i1 %c, label %l, label %j\nl: %x = add i32 1, 1\nbr label %j\nj: ^%y = add i32 %x, 1',
      'not defined on every path',
    ],
    ['br i1 %c, label %l, label %j\nl: br label %j\nj: ^%x = phi i32 [ 1, %l ]', 'no entry for %entry'],
    ['br label %j\nj: ^%x = phi i32 [ 1, %entry ], [ 2, %j ]', 'more entries for %j'],
    ['^br label %entry', 'nothing may branch to the entry block'],
    ['^invoke void %p() to label %on unwind label %on on:', 'must start with a landingpad'],
    ['^call void asm "nop", "Q"(i32 %a)', "the constraint 'Q' of this inline assembly is not supported"],
    ['^%x = call i32 asm "", "=r,0"()', 'do not match'],
    ['^%x = load x86_fp80, ptr %p', 'the type x86_fp80 is not supported'],
    ['^%x = atomicrmw fadd ptr null, bfloat 2.0 seq_cst', 'not supported on bfloat'],
    ['^%x = load [99999999 x i8], ptr %p', 'more than the limit'],
    ['^call void @llvm.unheard.of.i32()', 'the intrinsic @llvm.unheard.of.i32 is not supported'],
    ['^%x = call i32 @llvm.smax.i32(i32 %a)', 'cannot be called as i32 (i32)'],
    ['^%x = call i32 @llvm.ctlz.i32(i32 %a, i1 %c)', 'needs a constant'],
    ['^call void @llvm.va_start(ptr %p)', 'without variable arguments'],
  ])('%s', (body, message) => {
    expectError(`define void @f(i32 %a, ptr %p, i1 %c) {\nentry:\n${body}\nret void\n}`, message);
  });
});

describe('in a module', () => {
  test.each([
    ['@g = global i32 ^1.0', 'not a constant of type i32'],
    ['@g = global float ^0.1', 'not a constant of type float'],
    ['@g = global [2 x i8] ^[i8 1]', 'has 2 elements, but this constant has 1'],
    ['@g = global [2 x i8] ^c"abc"', 'has type [3 x i8], not [2 x i8]'],
    ['@g = global [3 x i8] c^"abc', 'never closed'],
    ['@g = global i8 0\n^@g = global i8 0', 'defined twice'],
    ['@p = global ptr ^@g\n@g = addrspace(1) global i8 0', '@g has type ptr addrspace(1), not ptr'],
    ['@g = external global ^%T', 'the type %T is not defined'],
    ['^%T = type { i8, [2 x %T] }', 'contains itself'],
    ['@g = global ^i0 0', 'an integer has 1 to'],
    ['@g = external global <^vscale x 2 x i8>', 'scalable vectors are not supported'],
    [`@g = external global ${'{'.repeat(256)}^${'{'.repeat(9000)}`, 'deeper than the limit'],
    ['@g = global i8 0 ^?', "unexpected character '?'"],
    ['define void @f() ^{\n ret void', 'never closed'],
    ['declare void @f()\n@g = global ptr blockaddress(@f, ^%x)', 'has no body'],
    ['^@a = alias i8, ptr @b\n@b = alias i8, ptr @a', 'must lead to a definition'],
    ['@g = global i32 ^mul (i32 ptrtoint (ptr @g to i32), i32 3)', 'cannot be worked out'],
  ])('%#: %.60s', expectError);

  test.each([
    [Buffer.from('BC\xc0\xde5\x14', 'latin1'), 'llvm-dis'],
    ['#include <stdio.h>\n', '-emit-llvm'],
    [Buffer.from('\ufeffdef', 'utf16le'), 'UTF-8'],
  ])('a file of another kind: %j', (text, cure) => {
    expect(diagnose(text)?.message).toContain(cure);
  });
});

test('a use is accepted exactly where its definition dominates it', () => {
  const SIZE = 9;
  const target = fc.integer({ min: 1, max: SIZE - 1 });
  const graph = fc.array(fc.tuple(target, target), { minLength: SIZE, maxLength: SIZE });
  const property = fc.property(graph, target, target, (edges, def, use) => {
    const blocks = edges.map(([a, b], i) => {
      const body = `${i === def ? '%x = add i8 1, 1\n' : ''}${i === use ? '%y = add i8 %x, 1\n' : ''}`;
      return `b${i}:\n${body}br i1 %c, label %b${a}, label %b${b}\n`;
    });
    const reached = new Set([0]);
    for (const block of reached) for (const next of edges[block]) if (next !== def) reached.add(next);
    expect(diagnose(`define void @f(i1 %c) {\n${blocks.join('')}}`) !== undefined).toBe(reached.has(use));
  });
  fc.assert(property, { seed: 1, numRuns: 600 });
});

test('mutated input gives a result or a diagnostic, never a crash', () => {
  const folder = join(import.meta.dirname, 'lit');
  const samples = readdirSync(folder).map((name) =>
    readFileSync(join(folder, name), 'utf8')
      .replace(/^\s*;.*$/gm, '')
      .split(/(\s+|[,()])/),
  );
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.noBias(fc.nat()));
  const property = fc.property(
    fc.constantFrom(...samples),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    (words, edits) => {
      const mutated = words.slice();
      for (const [to, from] of edits) mutated[to % words.length] = words[from % words.length];
      diagnose(mutated.join(''));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

test.each([
  ['^@huge = global [4294967296 x i8] zeroinitializer', 'do not fit in the address space'],
  ['define void @f() { ^call void @llvm.masked.store.v2i8.p0(ptr null) ret void }', 'a masked access takes'],
])('what would compile to something else is refused: %s', expectError);

test('an option outside its range is refused', () => {
  expect(() => createPipeline({ target: mips, optLevel: 7 })).toThrow('optLevel must be one of [0,1,2,3], not 7');
});
