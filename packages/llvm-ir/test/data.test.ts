import { expect, test } from 'vitest';
import { type DataItem, type GlobalVariable, createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';

const open = (text: string, triple = 'mipsel-linux-gnu') =>
  parseIR(text).open(createPipeline({ target: mips, triple }).machineFor()).module;

function show(item: DataItem) {
  if (item.kind === 'bytes') return Buffer.from(item.bytes).toString('hex');
  if (item.kind === 'zeros') return `0*${item.size}`;
  return `${item.symbol.name}${item.base ? `-${item.base.name}` : ''}+${item.offset}:${item.size}`;
}

const CONTEXT = `
  @t = global [4 x { i8, i32 }] zeroinitializer
  define void @f() {
    br label %a
  a:
    br label %b
  b:
    ret void
  }`;

test.each([
  ['{ i8, i32 } { i8 1, i32 2 }', '0100000002000000', '0100000000000002'],
  ['<{ i8, i16 }> <{ i8 1, i16 -2 }>', '01feff', '01fffe'],
  ['[2 x i24] [i24 1, i24 2]', '0100000002000000', '0000010000000200'],
  ['double 1.0', '000000000000f03f', '3ff0000000000000'],
  ['<4 x i1> <i1 1, i1 1, i1 0, i1 1>', '0b', '0d'],
  ['<3 x i8> <i8 1, i8 2, i8 3>', '01020300', '01020300'],
  ['[1073741824 x i8] zeroinitializer', '0*1073741824', '0*1073741824'],
  ['{ i8, [99 x i8], i8 } { i8 1, [99 x i8] undef, i8 2 }', '01 0*99 02', '01 0*99 02'],
  ['ptr getelementptr ([4 x { i8, i32 }], ptr @t, i32 0, i32 2, i32 1)', 't+20:4', 't+20:4'],
  ['i32 add (i32 ptrtoint (ptr @t to i32), i32 -3)', 't+-3:4', 't+-3:4'],
  ['i64 ptrtoint (ptr @t to i64)', 't+0:4 0*4', '0*4 t+0:4'],
  ['i32 ptrtoint (ptr getelementptr (i64, ptr null, i32 2) to i32)', '10000000', '00000010'],
  [
    'i32 sub (i32 ptrtoint (ptr blockaddress(@f, %b) to i32), i32 ptrtoint (ptr blockaddress(@f, %a) to i32))',
    'b-a+0:4',
    'b-a+0:4',
  ],
])('%s', (constant, little, big) => {
  const dataFor = (triple: string) => {
    const variable = open(`@g = global ${constant}${CONTEXT}`, triple).globals.get('g') as GlobalVariable;
    return variable.data?.map(show).join(' ');
  };
  expect([dataFor('mipsel-linux-gnu'), dataFor('mips-linux-gnu')]).toEqual([little, big]);
});

test.each([1, 8, 13, 16, 24, 32])('a long table of i%i is the same however it is spaced', (bits) => {
  const entries = Array.from({ length: 5000 }, (_, i) => `i${bits} ${BigInt.asIntN(bits, BigInt(i + 1) * 400_009n)}`);
  for (const triple of ['mipsel-linux-gnu', 'mips-linux-gnu']) {
    const [printed, spaced] = [', ', ' , '].map((comma) => {
      const { data } = open(`@g = global [5000 x i${bits}] [${entries.join(comma)}]`, triple).globals.get('g');
      return data.map(show).join(' ');
    });
    expect(printed).toBe(spaced);
  }
});

test('symbols keep their properties', () => {
  const { globals, constructors, flags } = open(`
    $group = comdat any
    @tls = hidden thread_local(initialexec) global i16 1, section ".mine", align 8
    @shared = linkonce_odr unnamed_addr constant [40 x i8] zeroinitializer, comdat($group)
    @borrowed = available_externally global i32 5
    @outer = weak alias i8, getelementptr (i8, ptr @inner, i32 2)
    @inner = alias i8, getelementptr (i8, ptr @shared, i32 3)
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]
    declare void @start()
    !llvm.module.flags = !{!0}
    !0 = !{i32 7, !"PIE Level", i32 2}`);
  expect([...globals.keys()]).toEqual(['tls', 'shared', 'borrowed', 'outer', 'inner', 'start']);
  expect(globals.get('tls')).toMatchObject({
    visibility: 'hidden',
    threadLocal: 'initial-exec',
    section: '.mine',
    align: 8,
  });
  expect(globals.get('shared')).toMatchObject({ comdat: 'group', constant: true, unnamedAddress: true, align: 16 });
  expect(globals.get('borrowed')).toMatchObject({ data: undefined });
  expect(globals.get('outer')).toMatchObject({ linkage: 'weak', aliasee: { name: 'shared' }, offset: 5 });
  expect(constructors).toMatchObject([{ priority: 101, function: { name: 'start' }, key: undefined }]);
  expect(flags.get('PIE Level')).toBe(2);
});
