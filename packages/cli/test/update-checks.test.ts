// The first suite gives the updater fixed listings through `cat`, so that it does not depend on a target's output.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();
const read = (name: string) => readFileSync(join(cwd, name), 'latin1');

const assembly = (functions: Record<string, string>) =>
  Object.entries(functions)
    .map(([name, body]) => `\t.type\t${name},@function\n${name}:\n\t.set\tnoat\n${body}\n\t.set\tat\n\t.end\t${name}\n`)
    .join('');

/** Updates a file, and requires that the result passes and is left alone by a second update. */
async function update(name: string, text: string) {
  write(name, Buffer.from(text, 'latin1'));
  expect(await gisel(['update-checks', name])).toMatchObject({ status: 0, stdout: `updated ${name}\n`, stderr: '' });
  expect(await gisel(['update-checks', name])).toMatchObject({ status: 0, stdout: '' });
  expect((await gisel(['test', name])).stdout).toMatch(/^1 passed/);
  return read(name);
}

describe('gisel update-checks', () => {
  write('a.s', assembly({ same: '# %bb.0:\n\tjr\t$ra', differs: '\tnop\n\n$BB1:\n\tjr\t[[{{' }));
  write('b.s', assembly({ same: '# %bb.0:\n\tjr\t$ra', differs: '\tsync' }));
  const twoRuns = (first: string, second: string) =>
    `; RUN: cat %S/a.s | FileCheck %s -check-prefixes=${first}\n; RUN: cat %S/b.s | FileCheck %s --check-prefixes ${second}\n`;
  const functions = 'define void @same() {\n  ret void\n}\ndefine void @"differs"(\n  i32 %x) {\n  ret void\n}';

  test('merges equal output under a shared prefix', async () => {
    const stale = functions.replace('{\n', '{\n; A-LABEL: old\n;\n; B: old\n; OTHER: kept\n');
    expect(await update('merge.ll', twoRuns('ALL,A', 'B,ALL') + stale)).toBe(
      `${twoRuns('ALL,A', 'B,ALL')}define void @same() {
; ALL-LABEL: same:
; ALL:       # %bb.0:
; ALL-NEXT:    jr $ra
; OTHER: kept
  ret void
}
define void @"differs"(
  i32 %x) {
; A-LABEL: differs:
; A:         nop
; A-EMPTY:
; A-NEXT:  $BB1:
; A-NEXT:    jr {{[[][[]}}{{[{][{]}}
;
; B-LABEL: differs:
; B:         sync
  ret void
}`,
    );
  });

  test('keeps every other byte, and follows the line endings', async () => {
    const text = `\xef\xbb\xbf${twoRuns('A', 'B')}; \xff\xfe \t\n${functions}`.replaceAll('\n', '\r\n');
    const updated = await update('bytes.ll', text);
    expect(updated).not.toMatch(/[^\r]\n/);
    expect(updated.replace(/^;( [AB][-:].*)?\r\n/gm, '')).toBe(text);
  });

  test('keeps a prefix in use that no function needs', async () => {
    expect(await update('unused.ll', twoRuns('ALL,A,X', 'ALL,B') + functions)).toMatch(/\n; X: \{\{\.\*\}\}\n$/);
  });

  test('ties down a label that would match too early', async () => {
    write('c.s', assembly({ f: '\tj\t$L_g\n$L_g:\n\tnop', g: '\tsync' }));
    const text = '; RUN: cat %S/c.s | FileCheck %s\ndefine void @f() {\n}\ndefine void @g() {\n}\n';
    expect(await update('label.ll', text)).toContain('CHECK-LABEL: {{^}}g:');
  });

  test('names the virtual registers of MIR', async () => {
    const body = '  bb.0:\n    liveins: $a0\n  \n    %7:_(s32) = G_CONSTANT i32 1\n    %8:_(s32) = nsw G_ADD %7, %9\n';
    write('out.txt', `---\nname:            f\nbody:             |\n${body}    %9:_(s32) = G_ADD %8, %8\n...\n`);
    const [head, tail] = [
      '# RUN: cat %S/out.txt | FileCheck %s\n---\nname: f\nbody: |\n  bb.0:\n    liveins: $a0\n\n',
      '    RetRA\n',
    ];
    expect(await update('f.mir', head + tail)).toBe(`${head}    ; CHECK-LABEL: name: f
    ; CHECK: liveins: $a0
    ; CHECK-NEXT: {{  $}}
    ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_CONSTANT i32 1
    ; CHECK-NEXT: [[ADD:%[0-9]+]]:_(s32) = nsw G_ADD [[C]], %9
    ; CHECK-NEXT: [[ADD1:%[0-9]+]]:_(s32) = G_ADD [[ADD]], [[ADD]]
${tail}`);
  });

  test.each([
    ["bad.ll:1:1: error: the runs that share this line's prefixes disagree on 'differs'", twoRuns('ALL', 'ALL')],
    ['bad.ll:1:1: error: this RUN line fails', '; RUN: llc -no-such-flag %s | FileCheck %s\n'],
    ['bad.ll:1:1: error: needs opt', '; RUN: opt %s | FileCheck %s\n'],
    ['bad.ll:1:1: error: ', '; RUN: cat absent | FileCheck %s\n'],
    ['bad.ll: error: no RUN line pipes', '; RUN: echo\n'],
  ])('leaves the file alone after %s', async (message, runLines) => {
    write('bad.ll', runLines + functions);
    expect(await gisel(['update-checks', 'bad.ll'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
    expect(read('bad.ll')).toBe(runLines + functions);
  });
});

describeWith(['FileCheck-22'], 'checks of real output', () => {
  const code = `define i64 @sum(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i64 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i64, ptr %p, i32 %i
  %item = load i64, ptr %at
  %more = add i64 %total, %item
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i64 %more
}

define double @half(double %x) {
  %y = fmul double %x, 0.5
  ret double %y
}
`;
  const runs = { FP32: ['-mcpu=mips32r2'], FP64: ['-mcpu=mips32r2', '-mattr=+fp64'] };

  test.each([
    ['assembly.ll', []],
    ['selected.ll', ['-stop-after=instruction-select']],
    ['legal.mir', ['-run-pass=legalizer']],
  ])('%s passes under FileCheck 22', async (name, flags) => {
    const isMIR = name.endsWith('.mir');
    const body = isMIR ? (await gisel(['llc', '-O0', '-stop-before=legalizer'], code)).stdout : code;
    const runLines = Object.entries(runs).map(
      ([prefix, cpu]) =>
        `${isMIR ? '#' : ';'} RUN: llc -O0 ${[...flags, ...cpu].join(' ')} %s -o - | FileCheck %s -check-prefixes=ALL,${prefix}\n`,
    );
    expect(await update(name, runLines.join('') + body)).toMatch(/ALL-LABEL: (name: )?sum/);
    for (const [prefix, cpu] of Object.entries(runs)) {
      const { stdout } = await gisel(['llc', '-O0', ...flags, ...cpu, name, '-o', '-']);
      mustRun(['FileCheck-22', name, `-check-prefixes=ALL,${prefix}`], { input: stdout, cwd });
    }
  });
});
