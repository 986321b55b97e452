import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { describeWith, root, run, scratchFolder } from '../../../test/support/tools.js';
import { amdgpuFunctions, mirBodies } from '../src/conformance/listing.js';
import { SUITES } from '../src/conformance/suites.js';

const SUM = `define i32 @sum(i32 %a, i32 %b) {
  %s = add i32 %a, %b
  ret i32 %s
}`;

const FILES = {
  // llc reads a whole word for the second function, and gisel only its two bytes.
  'Mips/assembly.ll': `; RUN: llc -O0 -mtriple mipsel-linux-gnu --global-isel < %s | FileCheck %s
; RUN: llc -O0 -mtriple=mipsel-linux-gnu -global-isel -stop-after=irtranslator %s -o - \\
; RUN:   | FileCheck %s -check-prefix=STALE
; RUN: llc -O0 -mtriple=mipsel-linux-gnu -global-isel -no-such-flag %s -o -
; CHECK: addu
; STALE: G_MUL
${SUM}
define i16 @unaligned(ptr %p) {
  %v = load i16, ptr %p, align 1
  ret i16 %v
}`,
  'Mips/legalize.mir': `# RUN: llc -mtriple=mipsel-linux-gnu -run-pass legalizer %s -o -
# RUN: llc -mtriple=mipsel-linux-gnu -run-pass=machine-cse %s -o -
---
name: narrow
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $a0
    %7:_(s32) = COPY $a0
    %1:_(s8) = G_TRUNC %7
    %2:_(s8) = G_ADD %1, %1
    %3:_(s32) = G_ANYEXT %2
    $v0 = COPY %3
    RetRA implicit $v0
...`,
  'AMDGPU/sum.ll': `; RUN: llc -global-isel -mtriple=amdgcn -mcpu=gfx900 < %s
; RUN: llc -global-isel -mtriple=amdgcn -mcpu=gfx1100 < %s
; RUN: llc -global-isel -mtriple=amdgcn -mcpu=gfx9999 < %s
; RUN: llc -global-isel=0 -mtriple=amdgcn -mcpu=gfx900 < %s
; RUN: not llc -global-isel -mtriple=amdgcn < %s
; RUN: opt -S %s | llc -global-isel -mtriple=amdgcn
${SUM}`,
  'SPARC/sum.ll': `; RUN: llc -global-isel < %s\ntarget triple = "sparc"\n${SUM}`,
  'SPARC/lit.ll': `; RUN: %if asserts %{ llc < %s %}\n${SUM}`,
};

describeWith(['llc-22', 'llvm-mc-22', 'FileCheck-22'], 'npm run conformance', () => {
  const checkout = scratchFolder();
  const conformance = (...args: string[]) =>
    run([process.execPath, join(root, 'packages/bench/dist/conformance.js'), ...args]);
  const scores = (stdout: string) =>
    Object.fromEntries(Array.from(stdout.matchAll(/^\| `(.*?)`.* (\d+\/[1-9]\d*) /gm), (row) => row.slice(1)));

  beforeAll(() => {
    for (const [name, text] of Object.entries(FILES)) {
      const path = join(checkout, 'llvm/test/CodeGen', name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, `${text}\n`);
    }
  });

  test('scores each suite, and counts what it leaves out', () => {
    const { status, stdout } = conformance(checkout, '--list');
    expect(scores(stdout)).toEqual({
      'mips-roundtrip': '1/1',
      'mips-irtranslator': '2/2',
      'mips-legalizer': '1/1',
      'mips-asm': '1/2',
      'amdgpu-asm': '1/1',
      'amdgpu-newer-asm': '1/1',
      filecheck: '2/2',
    });
    expect(stdout.split('\n')).toEqual(
      expect.arrayContaining([
        'Files: 5; with no RUN lines that can be read: 1',
        'RUN lines: 12; in no suite: 6',
        '  a processor that gisel lacks: 1',
        '  SelectionDAG: 1',
        '  a failure is expected: 1',
        '  another tool, or its output: 1',
        '  another target: 1',
        '  other passes: 1',
        'mips-asm: llc fails 1 of 2 RUN lines',
        'mips-asm: CodeGen/Mips/assembly.ll:1: unaligned',
      ]),
    );
    expect(status).toBe(0);
  });

  test('shows a difference, and fails below --min', () => {
    const { status, stdout, stderr } = conformance(join(checkout, 'llvm/test'), 'mips-a', '--diff', '1', '--min', '51');
    expect(scores(stdout)).toEqual({ 'mips-asm': '1/2' });
    expect(stdout).toMatch(/^-lwl .*^\+lbu /ms);
    expect([status, stderr]).toEqual([1, 'below 51%: mips-asm\n']);
  });

  test('samples files and RUN lines', () => {
    const { stdout } = conformance(checkout, '--file', 'assembly', '--every', '2');
    expect(scores(stdout)).toEqual({ 'mips-irtranslator': '2/2', 'mips-asm': '1/2', filecheck: '1/1' });
  });

  test.each([
    [[join(checkout, 'llvm/test/CodeGen')], 'is not a checkout of LLVM'],
    [[checkout, 'sparc'], 'no suite is called sparc'],
    [[checkout, '--every', '0'], 'usage:'],
    [[checkout, 'mips-select', '--min', '1'], 'below 1%'],
  ])('refuses bad arguments, and a minimum that no case was tried for (%#)', (args, message) => {
    expect(conformance(...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
  });
});

test('bodies are equal whatever their registers are called, but not if they use others', () => {
  const body = (text: string) => mirBodies(`---\nname: f\nbody: |\n  ${text}\n...\n`).get('f');
  expect(body('%5 = G_SUB %2, %9')).toBe(body('%0 = G_SUB  %1, %2'));
  expect(body('%5 = G_SUB %2, %2')).not.toBe(body('%0 = G_SUB %1, %2'));
});

test("a kernel's header is no instruction", () => {
  const kernel = '\t.type\tk,@function\nk:\n\twavefront_size = 6\n\ts_nop 0\n\ts_endpgm\n.Lfunc_end0:\n';
  expect(amdgpuFunctions(kernel).get('k')).toBe('s_nop 0\ns_endpgm');
});

test('the docs give a score for each suite', () => {
  const page = readFileSync(join(root, 'docs/conformance.md'), 'utf8');
  const rows = Array.from(page.matchAll(/^\| `(\S+)` +\| (.*?) +\|.*% \|$/gm), (row) => row.slice(1));
  expect(rows).toEqual(SUITES.map(({ name, covers }) => [name, covers]));
});
