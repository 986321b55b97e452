// Whatever a name holds, it stays a name.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun, run, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();

const SPELLABLE = [
  "it's",
  'a#b',
  'a;b',
  'a, b: c',
  '$(touch x)',
  '<script>',
  '/* //',
  'größe',
  '\ufeffmark',
  'true',
  '1st',
];
const ESCAPED = ['a"b', 'a\\b'];
const UNSPELLABLE = ['a\n.word 1', 'a\rb'];
const TARGETS = [
  { flags: ['-mtriple=mipsel-linux-gnu'], assembler: ['mipsel-linux-gnu-as'], kind: '', space: '' },
  {
    flags: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'],
    assembler: ['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', '-mcpu=gfx900', '-filetype=obj'],
    kind: 'amdgpu_kernel',
    space: 'addrspace(1)',
  },
];

const quote = (name: string) => `"${Buffer.from(name).toString('hex').replace(/../g, '\\$&')}"`;

describe.each(TARGETS)('$flags.0', ({ flags, assembler, kind, space }) => {
  const moduleOf = (name: string, local = name) => `
    @${quote(`${name}.v`)} = ${space} global i32 0, section ${quote(`${name}.s`)}
    define ${kind} void @${quote(name)}(ptr ${space} %${quote(`${local}.p`)}) {
    ${quote(local)}:
      store ptr ${space} @${quote(`${name}.v`)}, ptr ${space} %${quote(`${local}.p`)}
      ret void
    }`;
  const llc = (input: string | Uint8Array, ...more: string[]) => gisel(['llc', '-O0', ...flags, ...more], input);

  test.each([...SPELLABLE, ...ESCAPED, ...UNSPELLABLE])(
    '%j is exact in an object file, also by way of MIR',
    async (name) => {
      const { bytes } = await llc(moduleOf(name), '-filetype=obj');
      for (const ending of ['', '.v', '.s']) expect(bytes.includes(`\0${name}${ending}\0`)).toBe(true);
      const mir = await llc(moduleOf(name), '-stop-after=legalizer');
      expect(await llc(mir.bytes, '-x=mir', '-filetype=obj')).toMatchObject({ stderr: '', bytes });
    },
  );

  test.each(['a\xff\x80', 'a\xc3\xa0', '\xc2\x85\xc2\xa0', '"\\FF"'])(
    'the bytes %j reach an object, also by way of MIR',
    async (text) => {
      const name = Buffer.from(text, 'latin1');
      const ir = `define ${kind} void @${quote(name)}() { %${quote(name)} = alloca i32${space && ', addrspace(5)'} ret void }`;
      const { bytes } = await llc(ir, '-filetype=obj');
      expect(bytes.includes(Buffer.from(`\0${text}\0`, 'latin1'))).toBe(true);
      const mir = await llc(ir, '-stop-after=legalizer');
      expect(await llc(mir.bytes, '-x=mir', '-filetype=obj')).toMatchObject({ stderr: '', bytes });
    },
  );

  test('MIR may hold a name as raw bytes', async () => {
    const ir = `define ${kind} void @"a\\FF"() { ret void }`;
    const mir = (await llc(ir, '-stop-after=legalizer')).stdout.replace(/^name:.*/m, 'name: "a\xff"');
    const { bytes } = await llc(ir, '-filetype=obj');
    expect(await llc(Buffer.from(mir, 'latin1'), '-x=mir', '-filetype=obj')).toMatchObject({ stderr: '', bytes });
  });

  // The directive that describes a kernel takes no escapes.
  test.each(kind ? [...UNSPELLABLE, ...ESCAPED] : UNSPELLABLE)(
    '%j is an error in assembly, but may be in a comment',
    async (name) => {
      const stderr = expect.stringContaining('cannot be written in assembly');
      expect(await llc(moduleOf(name))).toMatchObject({ status: 1, stdout: '', stderr });
      const code = async (local: string) => (await llc(moduleOf('f', local))).stdout.replace(/([#;]| \.name:).*/g, '');
      expect(await code(name)).toBe(await code('plain'));
    },
  );

  describeWith([assembler[0]], 'an assembler', () => {
    test('finds each name, in the metadata too', async () => {
      const { stdout } = await llc(SPELLABLE.map((name) => moduleOf(name)).join('\n'));
      mustRun([...assembler, '-o', join(cwd, 'names.o')], { input: stdout });
      const object = readFileSync(join(cwd, 'names.o'));
      for (const name of SPELLABLE) {
        expect(object.includes(`${name}.v\0`), name).toBe(true);
        const packed = Buffer.concat([Buffer.of(0xa0 + Buffer.byteLength(name)), Buffer.from(name)]);
        if (kind) expect(object.includes(packed), name).toBe(true);
      }
    });

    test.each(ESCAPED)('finds %j', async (name) => {
      const { stdout } = await llc(moduleOf(name).replace(`define ${kind}`, 'define'));
      mustRun([...assembler, '-o', join(cwd, 'escaped.o')], { input: stdout });
      for (const ending of ['', '.v'])
        expect(readFileSync(join(cwd, 'escaped.o')).includes(`${name}${ending}\0`)).toBe(true);
    });
  });
});

test.each(['$4', '$sp', '$BB0_1'])('on MIPS, %s would be read as something else', async (name) => {
  const { stderr } = await gisel(['llc', '-O0'], `@${quote(name)} = global i32 0`);
  expect(stderr).toContain('cannot be written in assembly');
});

testOnUnix("a file's name stays one word in a RUN line, and in the command that repeats it", async () => {
  const file = write(`a 'b' "c"; $(touch x) #\n<d>.test`, 'RUN: echo %s | count 9\n');
  const { stdout } = await gisel(['test', file]);
  expect(stdout).toContain('expected 9 lines, but there are 2');
  const command = /To repeat it:\n([^]*) \| count/.exec(stdout)[1];
  expect(run(['sh', '-c', command], { cwd }).stdout).toBe(`${file}\n`);
  expect(existsSync(join(cwd, 'x'))).toBe(false);
});
