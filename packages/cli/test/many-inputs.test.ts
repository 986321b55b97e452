import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { giselCommand, run } from '../../../test/support/tools.js';
import { Pipelines } from '../src/jobs/pipelines.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
const warns = (name: string) =>
  `define void @${name}() "warn-stack-size"="8" {\n %room = alloca [99 x i32]\n store volatile i32 0, ptr %room\n ret void\n}`;

const GOOD = ['a', 'big', 'x86', 'w1', 'w2'];
write('a.ll', 'define i64 @a(i64 %x) { %y = mul i64 %x, 77\n ret i64 %y }');
write('big.ll', 'target triple = "mips-linux-gnu"\ndefine i64 @b(i64 %x) { %y = mul i64 %x, 5\n ret i64 %y }');
write('x86.ll', '; target triple = "z80"\ntarget triple = "x86_64-linux-gnu"\ndefine i32 @c() { ret i32 3 }');
write('w1.ll', warns('first'));
write('w2.ll', warns('second'));
write('bad.ll', 'define i32 @bad() { ret i33 }');
write('z80.ll', 'target triple = "z80"');

test.each([
  ['one thread', (args) => gisel(args)],
  ['two threads', (args) => run([...giselCommand, ...args, '-j2'], { cwd })],
])('on %s, each input gives what it does alone, and a bad one stops no other', async (_, llc) => {
  for (const name of GOOD) rmSync(join(cwd, `${name}.s`), { force: true });
  const inputs = ['w1', 'a', 'bad', 'missing', 'big', 'z80', 'x86', 'w2'].map((name) => `${name}.ll`);
  const { status, stderr } = await llc(['llc', '-O0', ...inputs]);
  expect(status).toBe(1);
  expect(stderr.match(/^.*(error|warning): /gm).map((line) => line.split(':')[0])).toEqual([
    'w1.ll',
    'bad.ll',
    'gisel llc',
    'z80.ll',
    'w2.ll',
  ]);
  expect(stderr).toContain('cannot read missing.ll');
  for (const name of GOOD)
    expect(read(`${name}.s`)).toBe((await gisel(['llc', '-O0', `${name}.ll`, '-o', '-'])).stdout);
  expect(existsSync(join(cwd, 'bad.s'))).toBe(false);
});

test.each([
  ['c.ll d.ll -o out.s', '-o names one file, but there are 2 inputs'],
  ['c.ll d.ll -html out.html', '-html names one file'],
  ['c.ll c.mir', 'the output c.s would replace the output c.s'],
  ['c.ll ./c.ll', 'the output ./c.s would replace the output c.s'],
  ['c.ll d.ll d.s', 'the output d.s would replace the input d.s'],
  ['c.ll - -', 'standard input can be read only once'],
])('%s is refused before anything is written', async (line, message) => {
  for (const name of ['c.ll', 'd.ll', 'd.s']) write(name, read('a.ll'));
  const { status, stderr } = await gisel(['llc', ...line.split(' ')]);
  expect([status, stderr, existsSync(join(cwd, 'c.s'))]).toEqual([1, expect.stringContaining(message), false]);
});

test('gisel build reports every bad input, and links nothing', async () => {
  const { status, stderr } = await gisel(['build', '-mtriple=x86_64-linux-gnu', 'bad.ll', 'a.ll', 'missing.ll']);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^bad\.ll:1:.*cannot read missing\.ll/s)]);
  expect(existsSync(join(cwd, 'a.out'))).toBe(false);
});

test('a pipeline is used again where the options agree, and only after a compile that ended well', () => {
  const pipelines = new Pipelines();
  const first = pipelines.acquire({ target: mips, optLevel: 0 });
  first.release();
  expect(pipelines.acquire({ target: mips, optLevel: 2 }).pipeline).not.toBe(first.pipeline);
  expect(pipelines.acquire({ target: mips, optLevel: 0 }).pipeline).toBe(first.pipeline);
  expect(pipelines.acquire({ target: mips, optLevel: 0 }).pipeline).not.toBe(first.pipeline);
});

test('a last argument @FILE stands for its lines', () => {
  write('with space.ll', read('a.ll'));
  write('flags', '\ufeff-O0\r\nwith space.ll\r\n-o\r\n-\r\n');
  expect(run([...giselCommand, 'llc', '@flags'], { cwd }).stdout).toContain('a:');
});
