// Files as editors, Windows and web pages leave them, and files of the wrong kind.
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { workspace } from './support.js';

const { write, gisel } = workspace();

const IR = `; A comment
source_filename = "a.c"
  target triple = "mips-linux-gnu"
@"größe" = global i32 7 ; another
define i32 @"a-b"(i32 %x) {
  ; inside
  %y = load i32, ptr @"größe"
  %z = add i32 %x, %y
  ret i32 %z
}
`;

const VARIANTS = Object.entries<(text: string) => string>({
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  tabs: (text) => text.replaceAll('  ', '\t').replaceAll(', ', ',\t'),
  'trailing blanks': (text) => text.replaceAll('\n', ' \t\n'),
  'no final newline': (text) => text.trimEnd(),
  'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
});

async function llc(input: string | Uint8Array, ...flags: string[]) {
  const { status, stderr, bytes } = await gisel(['llc', '-O0', ...flags], input);
  expect([status, stderr]).toEqual([0, '']);
  return bytes;
}

const toMIR = (input: string | Uint8Array) => llc(input, '-stop-after=irtranslator');

describe.each(VARIANTS)('with %s', (_, vary) => {
  test('LLVM IR gives the same code, also by way of MIR', async () => {
    const expected = await llc(IR, '-filetype=obj');
    expect(await llc(vary(IR), '-filetype=obj')).toEqual(expected);
    expect(await llc(await toMIR(vary(IR)), '-x=mir', '-filetype=obj')).toEqual(expected);
  });

  test('MIR gives the same code', async () => {
    const mir = String(await toMIR(IR));
    expect(String(await llc(vary(mir), '-x=mir'))).toBe(String(await llc(mir, '-x=mir')));
  });

  test('a test in a path with spaces passes and fails as it should', async () => {
    const checks = '; RUN: llc -O0 %s -o - \\\n; RUN:  | FileCheck %s\n; CHECK: addu $2, $4,\n; CHECK-NEXT: jr $ra\n';
    write('my tests/good one.ll', vary(IR + checks));
    write('my tests/bad one.ll', vary(IR + checks.replace('$ra', '$4')));
    const { stdout } = await gisel(['test', '-v', '-j1', 'my tests']);
    expect(stdout.match(/^(?:PASS|FAIL).*?\.ll/gm)).toEqual([
      'FAIL: my tests/bad one.ll',
      'PASS: my tests/good one.ll',
    ]);
  });
});

test('a string keeps every byte, also by way of MIR', async () => {
  const data = Buffer.from('a\r\n\t; \xc2\xa0\xef\xbb\xbf\xff\x80 \r\xe2\x80\xa8\xc2\x85\n...\nz', 'latin1');
  const ir = Buffer.concat([Buffer.from(`@s = global [${data.length} x i8] c"`), data, Buffer.from('"')]);
  expect((await llc(ir, '-filetype=obj')).includes(data)).toBe(true);
  expect((await llc(await toMIR(ir), '-x=mir', '-filetype=obj')).includes(data)).toBe(true);
});

describe.each(['ll', 'mir'])('a .%s file of the wrong kind', (extension) => {
  test.each([
    [/bitcode.*llvm-dis/, Buffer.from('4243c0de35140000', 'hex')],
    [/bitcode.*llvm-dis/, Buffer.from('dec0170b00000000', 'hex')],
    [/UTF-16.*UTF-8/, Buffer.from(`\ufeff${IR}`, 'utf16le')],
    [/UTF-16.*UTF-8/, Buffer.from(IR, 'utf16le').swap16()],
    [/C source.*-emit-llvm/, '/* Hello. */\n#include <stdio.h>\nint main(void) { return 0; }\n'],
    [/compressed.*unpack/, gzipSync(IR)],
    [/is assembly/, '\t.text\nf:\n\tjr $ra\n'],
    extension === 'll' ? [/is MIR.*-x mir/, '# A test\n---\nname: f\n...\n'] : [/is LLVM IR.*-x ir/, IR],
  ])('is told %s', async (message, contents) => {
    const { status, stderr } = await gisel(['llc', write(`wrong.${extension}`, contents)]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

test('a test or a check file in UTF-16 is told so', async () => {
  const file = write('wide.test', Buffer.from('\ufeffRUN: echo a\nCHECK: a\n', 'utf16le'));
  expect((await gisel(['test', file])).stdout).toContain('UTF-16; save it as UTF-8');
  expect((await gisel(['filecheck', file], 'a')).stderr).toContain('UTF-16; save it as UTF-8');
});
