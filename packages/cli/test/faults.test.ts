// What is left when something goes wrong: the disk, a signal, a pass or the caller.
import { readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GiselError, createPipeline } from '@gisel/core';
import { build, link } from '@gisel/link';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';
import { giselCommand, run, testOnUnix } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write } = workspace();

const TEST = `; RUN: llc -O0 %s -o - | FileCheck %s
define i32 @fine(i32 %x) {
  ret i32 %x
}
define i64 @"it's"(i64 %x) {
  %y = add i64 %x, %x
  ret i64 %y
}
`;

/** `gisel` is a function of the script. */
const inShell = (script: string) =>
  run(['sh', '-c', `node=$0 main=$1; gisel() { "$node" "$main" "$@"; }; ${script}`, ...giselCommand], { cwd });

describe('a file is whole, and no draft is left', () => {
  testOnUnix.each(['llc -O0 source.ll -o full/a.ll', 'update-checks full/a.ll'])(
    'when %s runs out of room',
    (command) => {
      write('source.ll', TEST);
      const file = write('full/a.ll', TEST);
      const { status, stderr } = inShell(`ulimit -f 0; gisel ${command}`);
      expect([status, stderr]).toEqual([1, expect.stringContaining('cannot write full/a.ll: file too large')]);
      expect([readdirSync(dirname(file)), readFileSync(file, 'utf8')]).toEqual([['a.ll'], TEST]);
    },
  );

  testOnUnix.each(['SIGINT', 'SIGTERM'])('when %s comes as it is written', (signal) => {
    const hook = `const fs = require('node:fs'), { renameSync } = fs;
      fs.renameSync = (...names) => (process.kill(process.pid, '${signal}'), renameSync(...names));`;
    const files = ['a.ll', 'b.ll'].map((name) => write(`${signal}/${name}`, TEST));
    const [node, main] = giselCommand;
    expect(run([node, '-r', write('hook.cjs', hook), main, 'update-checks', ...files]).signal).toBe(signal);
    expect(readdirSync(join(cwd, signal))).toEqual(['a.ll', 'b.ll']);
    expect(files.map((file) => readFileSync(file, 'utf8'))).toEqual([expect.stringContaining('CHECK-LABEL'), TEST]);
  });
});

testOnUnix('a closed pipe is no error', () => {
  write('long.ll', `@g = global [500000 x i8] c"${'a'.repeat(500_000)}"`);
  const { stdout, stderr } = inShell('(gisel llc -O0 < long.ll; echo $? >&2) | head -c 1');
  expect([stdout, stderr]).toEqual(['\t', '0\n']);
});

testOnUnix.each([
  ['afterLegalize', 'throw new Error("oops")', 'picky', /G_UADDO|G_ICMP/],
  ['beforeEmit', 'fn.renumberBlocks = null', 'emit', /ADDu/],
])('a fault from %s saves MIR, with a command that shows it again', (point, damage, pass, code) => {
  write('a.ll', TEST);
  const picky = `{ name: 'picky', run(fn) { if (fn.name !== 'fine') ${damage}; } }`;
  write('my plugin.mjs', `export default { name: 'p', passes: { ${point}: [${picky}] } };`);
  const first = inShell(`export TMPDIR=.; gisel llc -O0 a.ll '-load=./my plugin.mjs'`);
  const fault = `internal fault in pass '${pass}' on 'it's'`;
  expect([first.status, first.stderr]).toEqual([70, expect.stringContaining(fault)]);
  expect(readFileSync(/saved in (.*)/.exec(first.stderr)[1], 'utf8')).toMatch(code);
  // The damage to an object is not in its MIR.
  if (pass === 'emit') return;
  const again = inShell(`export TMPDIR=.; ${/to reproduce it: (.*)/.exec(first.stderr)[1]}`);
  expect([again.status, again.stderr]).toEqual([70, expect.stringContaining(fault)]);
});

const pipeline = createPipeline({ target: mips });

test.each([
  ['the options must be an object, not undefined', () => createPipeline()],
  ['target must be what a target package exports, not a string', () => createPipeline({ target: 'mips' })],
  ['features must be a string, not an array', () => createPipeline({ target: mips, features: ['+msa'] })],
  [
    "there is no option 'optlevel'; the options are target, optLevel",
    () => createPipeline({ target: mips, optlevel: 3 }),
  ],
  ["there is no option 'filename'", () => parseIR(TEST, { filename: 'a.ll' })],
  ["there is no option 'libs'", () => link([], { libs: ['z'] })],
  ['the pipeline must be what createPipeline gives', () => build(parseIR(TEST))],
  ['each input must be a module, or a name with bytes, not undefined', () => build(pipeline)],
  ['each input must be a module, or a name with bytes, not a string', () => link(['a.o'])],
  ['plugins must be an array', () => createPipeline({ target: mips, plugins: {} })],
  ['text must be a string or a Uint8Array, not an array', () => parseIR([TEST])],
  ['the options must be an object, not a string', () => parseIR(TEST, 'a.ll')],
  ['the source must be a module', () => pipeline.emitAssembly(TEST)],
  ['not a promise', () => pipeline.emitObject(Promise.resolve())],
  ['the passes must be a range', () => pipeline.runPasses(parseIR(TEST), 'legalizer')],
  ['the pipeline must be', () => parseMIR('name: f', mips)],
  ['the module must be', () => printMIR(parseIR(TEST))],
])('plain JavaScript is told: %s', (message, call) => {
  expect(call).toThrow(GiselError);
  expect(call).toThrow(message);
});
