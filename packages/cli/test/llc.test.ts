import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { giselCommand, root, run, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');
/** The built command, in a process of its own. */
const spawn = (...args: string[]) => run([...giselCommand, ...args], { cwd });

const TWICE = 'define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n';
write('twice.ll', TWICE);
write('two.ll', TWICE + TWICE.replace('twice', 'refused'));
// Plugins find @gisel/core as they would in a project that has installed it.
symlinkSync(join(root, 'packages/cli/node_modules'), join(cwd, 'node_modules'), 'junction');

const pluginWithPass = (body: string) => `import { GiselError } from '@gisel/core';
export default { name: 'p', passes: { beforeLegalize: [{ name: 'picky', run(fn) { ${body} } }] } };`;
write('refuse.mjs', pluginWithPass(`if (fn.symbol.name === 'refused') throw new GiselError('not this one');`));
write('crash.mjs', pluginWithPass(`fn.no.such.thing;`));

describe('input and output', () => {
  test('the output is named after the input, and standard input goes to standard output', async () => {
    expect(await gisel(['llc', '-O0', 'twice.ll'])).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(await gisel(['llc', '-O0', '--filetype', 'obj', 'twice.ll'])).toMatchObject({ status: 0 });
    expect(read('twice.s')).toContain('\ntwice:');
    expect(read('twice.o').slice(0, 4)).toBe('\x7fELF');
    expect((await gisel(['llc', '-O0'], TWICE)).stdout).toContain('\ntwice:');
  });

  test('stopping after a pass and starting after it gives the same code', async () => {
    const code = (text: string) => text.slice(text.indexOf('\ntwice:'));
    const middle = await gisel(['llc', '-O0', '-stop-after=legalizer'], TWICE);
    const resumed = await gisel(['llc', '-O0', '-x=mir', '-start-after=legalizer'], middle.stdout);
    expect(resumed.stderr).toBe('');
    expect(code(resumed.stdout)).toBe(code((await gisel(['llc', '-O0'], TWICE)).stdout));
  });

  test("the input's triple counts, unless a flag gives one", async () => {
    const byteOrder = async (...flags: string[]) =>
      (await gisel(['llc', '-O0', '-filetype=obj', ...flags], `target triple = "mips-linux-gnu"\n${TWICE}`)).bytes[5];
    expect([await byteOrder(), await byteOrder('-mtriple=mipsel'), await byteOrder('-march=mipsel')]).toEqual([
      2, 1, 1,
    ]);
  });

  testOnUnix('a file is replaced through its link, and keeps its mode', async () => {
    chmodSync(write('real.s', 'old'), 0o640);
    symlinkSync('real.s', join(cwd, 'link.s'));
    await gisel(['llc', '-O0', 'twice.ll', '-o', 'link.s']);
    expect(lstatSync(join(cwd, 'link.s')).isSymbolicLink()).toBe(true);
    expect([read('real.s').includes('twice:'), statSync(join(cwd, 'real.s')).mode & 0o777]).toEqual([true, 0o640]);
  });

  test('text keeps bytes that are not UTF-8', async () => {
    const bytes = Buffer.from('\xc3\xa9\xff\xed\xb2\x80\xc3 \xf0\x9f\x82\x80', 'latin1');
    const input = Buffer.concat([Buffer.from(`@s = global [${bytes.length} x i8] c"`), bytes, Buffer.from('"\n')]);
    expect((await gisel(['llc', '-O0', '-filetype=obj'], input)).bytes.includes(bytes)).toBe(true);
  });

  testOnUnix('a closed pipe is no error', () => {
    write('long.ll', Array.from({ length: 1000 }, (_, i) => TWICE.replace('twice', `f${i}`)).join(''));
    const script = 'set -o pipefail; "$@" llc -stop-after=irtranslator long.ll -o - | head -c 3';
    expect(run(['bash', '-c', script, 'bash', ...giselCommand], { cwd })).toMatchObject({ status: 0, stderr: '' });
  });

  test('passes can be watched and timed', async () => {
    const { stderr } = await gisel(['llc', '-O0', '-print-after-all', '-time-passes', '-stop-after=legalizer'], TWICE);
    expect(stderr).toMatch(
      /^# twice after irtranslator\n[^]*G_ADD[^]*# twice after legalizer[^]*ms .*% {2}legalizer\n/,
    );
  });

  test('the passes that ran can be named', async () => {
    const { stderr } = await gisel(['llc', '-O0', '-debug-pass=Arguments', '-run-pass=legalizer'], TWICE);
    expect(stderr).toBe('Pass Arguments: -irtranslator -legalizer\n');
  });
});

describe('errors', () => {
  write('typo.ll', TWICE + TWICE.replace('twice', 'other').replace('add', 'adz'));

  test.each([
    [['typo.ll'], /^typo.ll:6:8: error: /],
    [['twice.ll', '-frobnicate'], /^gisel llc: error: unknown option/],
    [['twice.ll', '-mcpu=z80'], /^gisel llc: error: unknown mips processor 'z80'/],
    [['twice.ll', '-stop-after=nothing'], /^gisel llc: error: unknown pass 'nothing'/],
    [['two.ll', '-load=./refuse.mjs'], /error: not this one/],
    [['two.ll', '-load=./refuse.mjs', '-global-isel-abort=0'], /error: not this one/],
  ])('%j exits 1, and leaves the output as it was', (args, message) => {
    write('kept/out.s', 'before');
    const { status, stdout, stderr } = spawn('llc', '-O0', ...args, '-o', 'kept/out.s');
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([status, stdout, read('kept/out.s'), readdirSync(join(cwd, 'kept'))]).toEqual([1, '', 'before', ['out.s']]);
  });

  test('an output that cannot be written is reported', async () => {
    const stderr = 'gisel llc: error: cannot write absent/x.s: no such file or directory\n';
    expect(await gisel(['llc', '-O0', 'twice.ll', '-o', 'absent/x.s'])).toMatchObject({ status: 1, stderr });
  });

  test('-global-isel-abort=2 goes on past a function', () => {
    const flags = ['llc', '-O0', 'two.ll', '-load=./refuse.mjs', '-global-isel-abort=2', '-o', '-'];
    const [assembly, mir] = [spawn(...flags), spawn(...flags, '-stop-after=legalizer')];
    expect([assembly.status, assembly.stdout.match(/^(twice|refused):/gm)]).toEqual([1, ['twice:']]);
    expect([mir.status, mir.stdout.match(/(?<=failedISel: +)\w+/g)]).toEqual([0, ['false', 'true']]);
  });

  test('an internal fault names the pass and the function', () => {
    const { status, stderr } = spawn('llc', 'twice.ll', '-load=./crash.mjs', '-o', 'crashed.s');
    expect(stderr).toMatch(/internal fault in pass 'picky' on 'twice'/);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([status, existsSync(join(cwd, 'crashed.s'))]).toEqual([70, false]);
  });
});

describe('-load', () => {
  test('a plugin replaces a service by an @injectable() class', () => {
    const source = `
      import { inject, injectable, Service } from '@gisel/core';

      @injectable()
      class ChattyLegalizer {
        constructor(@inject(Service.Target) private target, @inject(Service.Diagnostics) private diagnostics) {}
        run(fn) {
          this.diagnostics.report({ severity: 'warning', message: fn.symbol.name + ' for ' + this.target.name });
        }
      }
      export default { name: 'chatty', services: (wiring) => wiring.provide(Service.Legalizer, { useClass: ChattyLegalizer }) };`;
    const compilerOptions = { experimentalDecorators: true, target: 'es2022', module: 'es2022' };
    write('chatty/main.js', ts.transpileModule(source, { compilerOptions }).outputText);
    write('chatty/package.json', JSON.stringify({ name: 'chatty', type: 'module', exports: './main.js' }));

    const flags = ['llc', '-O0', '-run-pass=legalizer', write('narrow.ll', TWICE.replaceAll('i32', 'i8')), '-o', '-'];
    const replaced = spawn(...flags, '-load', './chatty');
    expect(replaced).toMatchObject({ status: 0, stderr: 'warning: twice for mips\n' });
    expect(replaced.stdout).toContain('(s8) = G_ADD');
    expect(spawn(...flags).stdout).toContain('(s32) = G_ADD');
  });

  test('a package may export a target', () => {
    const toy = `import { mips } from '@gisel/target-mips';
      export default { ...mips, name: 'toy', architectures: ['toy'], defaultTriple: 'toy' };`;
    write('toy.mjs', toy);
    expect(spawn('llc', 'twice.ll', '-load=toy.mjs', '-mcpu=z80').stderr).toContain("unknown toy processor 'z80'");
    expect(spawn('llc', 'twice.ll', '-load=@gisel/target-amdgpu', '-mcpu=z80').stderr).toContain('unknown amdgpu');
  });

  test('anything else is refused', () => {
    const { status, stderr } = spawn('llc', 'twice.ll', '-load', write('plain.mjs', 'export const x = 1;'));
    expect([status, stderr]).toEqual([1, expect.stringContaining('its default export must be a plugin or a target')]);
  });
});
