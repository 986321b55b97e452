// The figures of docs/limits.md.
import { readFileSync, truncateSync } from 'node:fs';
import { fileCheck } from '@gisel/filecheck';
import { expect, test } from 'vitest';
import { workspace } from './support.js';

const { write, gisel } = workspace();
const llc = (input: string, ...flags: string[]) => gisel(['llc', '-O0', ...flags], input);

const operation = (name: string, type: string) =>
  `define void @f(ptr %p) {\n%a = load ${type}, ptr %p\n%b = ${name} ${type} %a, %a\nstore ${type} %b, ptr %p\nret void\n}`;
const nested = (depth: number) => `@g = global ${'[1 x '.repeat(depth)}i8${']'.repeat(depth)} zeroinitializer`;
const inMIR = (type: string) => `name: f\nbody: |\n  bb.0:\n    %0:_(${type}) = G_IMPLICIT_DEF\n`;

test.each([
  ['256', nested(256), nested(257)],
  ['80', `!0 = !DIBasicType(size: ${'9'.repeat(80)})`, `!0 = !DIBasicType(size: ${'9'.repeat(81)})`],
  ['8192', operation('add', 'i8192'), operation('add', 'i8193')],
  ['4096', '@g = global <4096 x i8> splat (i8 1)', '@g = global <4097 x i8> splat (i8 1)'],
  ['131072', '@g = global <2048 x i64> splat (i64 1)', '@g = global <2049 x i64> splat (i64 1)'],
  ['2048', operation('mul', 'i256'), operation('mul', 'i2080')],
  ['2048', operation('shl', 'i256'), operation('shl', 'i4096')],
])('the limit of %s', async (limit, within, beyond) => {
  expect(await llc(within)).toMatchObject({ status: 0, stderr: '' });
  const stderr = expect.stringMatching(new RegExp(`^<stdin>:\\d+:\\d+: error: .*\\b${limit}\\b`));
  expect(await llc(beyond)).toMatchObject({ status: 1, stderr });
});

test.each([
  ['8192', inMIR('s8193')],
  ['4096', inMIR('<4097 x s8>')],
  ['131072', inMIR('<2049 x s64>')],
  ['32', `name: ${'['.repeat(40)}${']'.repeat(40)}`],
])('the limit of %s in MIR', async (limit, text) => {
  expect(await llc(text, '-x=mir')).toMatchObject({ status: 1, stderr: expect.stringContaining(` ${limit}`) });
});

test('an input that is too large is not read', async () => {
  truncateSync(write('huge.ll', ''), 2 ** 28 + 1);
  const stderr = 'gisel llc: error: huge.ll is larger than the limit of 256 MiB\n';
  expect(await gisel(['llc', 'huge.ll'])).toMatchObject({ status: 1, stderr });
});

const many = (line: (i: number) => string) => Array.from({ length: 100_000 }, (_, i) => line(i)).join('\n');
const LONG_BODIES = {
  'blocks in a chain': () => `${many((i) => `store volatile i8 1, ptr %p\nbr label %b${i}\nb${i}:`)}\nret i32 %x`,
  cases: () => `switch i32 %x, label %a [${many((i) => `i32 ${7 * i}, label %b`)}]\na: ret i32 0\nb: ret i32 1`,
};

test.each([
  ['blocks in a chain', 'mipsel', '-O2'],
  ['blocks in a chain', 'amdgcn-amd-amdhsa', '-mcpu=gfx900'],
  ['cases', 'mipsel', '-O2'],
] as const)('100,000 %s for %s', async (shape, triple, flag) => {
  const ir = `define i32 @f(ptr %p, i32 %x) {\n${LONG_BODIES[shape]()}\n}`;
  const { status, bytes } = await gisel(['llc', `-mtriple=${triple}`, flag, '-filetype=obj'], ir);
  expect(status).toBe(0);
  expect(bytes.length).toBeGreaterThan(4 * 100_000);
});

test('a 10 MB initialiser and a 1 GB global of zeros', async () => {
  const data = '0123456789'.repeat(1e6);
  const ir = `@data = global [${data.length} x i8] c"${data}"\n@zeros = global [${2 ** 30} x i8] zeroinitializer`;
  const { stdout } = await llc(ir);
  expect(stdout.match(/(?<=\.ascii\t")\d+/g).join('') === data).toBe(true);
  expect(stdout.slice(-400)).toContain(`.zero\t${2 ** 30}`);
  const { bytes } = await llc(ir, '-filetype=obj');
  expect(bytes.toString('latin1').includes(data)).toBe(true);
  expect(bytes.length).toBeLessThan(data.length + 2000);
});

test('an object file that would be too large', async () => {
  const { status, stderr } = await llc('@g = constant [3000000000 x i8] zeroinitializer', '-filetype=obj');
  expect([status, stderr]).toEqual([1, expect.stringContaining('limit of 2 GiB')]);
});

test.each(['{{(a*)*b}}', '{{(a|aa)+b}}', `${'{{a*}}'.repeat(30)}b`, '{{(a?){60}a{60}b}}'])(
  'the pattern %s is settled without trying every way',
  (pattern) => {
    expect(fileCheck(`CHECK: ${pattern}`, 'a'.repeat(2000)).status).toBe(1);
    expect(fileCheck(`CHECK: ${pattern}`, `${'a'.repeat(2000)}b`).status).toBe(0);
  },
);

test('a report does not repeat a long instruction for each faulty operand', async () => {
  const { stderr } = await llc(`name: f\nbody: |\n  bb.0:\n    RetRA ${'0, '.repeat(500)}0\n`, '-x=mir');
  expect(stderr.match(/RetRA( 0,){500}/g)).toHaveLength(1);
  expect(stderr.match(/: error: /g)).toHaveLength(32);
});

test('a number in debug information that no double holds', async () => {
  const sample = readFileSync(new URL('../scripts/fuzz/everyday.ll', import.meta.url), 'utf8');
  const { status, stderr } = await llc(
    sample.replace('offset: 32', `offset: i2048 ${'9'.repeat(400)}`),
    '-filetype=obj',
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('a number is too large')]);
});

test('a long table of numbers', async () => {
  const table = Int32Array.from({ length: 5000 }, (_, i) => (i - 9) * 400_009);
  const ir = `@t = global [5000 x i32] [${Array.from(table, (value) => `i32 ${value}`)}]`;
  const { bytes } = await llc(ir, '-mtriple=mipsel-linux-gnu', '-filetype=obj');
  expect(bytes.includes(Buffer.from(table.buffer))).toBe(true);
});
