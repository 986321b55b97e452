import { fileCheck } from '@gisel/filecheck';
import '@gisel/filecheck/vitest';
import { expect, test } from 'vitest';

test('a failure shows the check, the variables, the nearest miss and the input', () => {
  const checks = 'CHECK:   add [[R:r[0-9]+]], r1\nCHECK-NEXT:   mul [[R]], {{r[0-9]}}, r3\n';
  const input = 'f:\n  add   r2, r1\n  mul   r4, r2, r3\n  ret\n';
  expect(fileCheck(checks, input, { checkFile: 'a.ll', dumpInputContext: 0 }).report).toBe(
    `a.ll:2:15: error: CHECK-NEXT has no match
CHECK-NEXT:   mul [[R]], {{r[0-9]}}, r3
              ^
a.ll: note: R is "r2"
<input>:2:15: note: the search starts here
  add   r2, r1
              ^
<input>:3:3: note: this is the nearest miss
  mul   r4, r2, r3
  ^

<input>:
... |
  2 |   add   r2, r1
    |               ^ CHECK-NEXT (line 2) has no match, searching from here
  3 |   mul   r4, r2, r3
    |   ^~~~~~~~~~~~~~~~ the nearest miss of CHECK-NEXT (line 2)
... |
`,
  );
});

test('each labelled block reports its own failure', () => {
  const { diagnostics } = fileCheck('CHECK-LABEL: f\nCHECK: x\nCHECK-LABEL: g\nCHECK: y', 'f\ng\n');
  expect(diagnostics.filter(({ severity }) => severity === 'error').map(({ line }) => line)).toEqual([2, 4]);
});

test('matches are reported on request', () => {
  const report = (options) => fileCheck('CHECK: b\nCHECK-NOT: x', 'a b', options).report;
  expect(report({})).toBe('');
  expect(report({ verbosity: 1, dumpInput: 'always' })).toContain('  1 | a b\n    |   ^ CHECK (line 1) matches\n');
  expect(report({ verbosity: 2, dumpInput: 'never' })).toContain('<checks>:2:12: remark: CHECK-NOT is rightly absent');
});

test('a byte-order mark and no-break spaces change nothing', () => {
  expect('\ufeffa b').toMatchChecks('\ufeffCHECK:\u00a0{{^}}a\u00a0\u00a0b\u00a0');
});

test('columns count characters, and bytes outside UTF-8 stay distinct', () => {
  expect(fileCheck('é  CHECK: ü', 'u').diagnostics[0]).toMatchObject({ column: 11, excerpt: 'é  CHECK: ü' });
  expect(fileCheck(Buffer.from('CHECK: \xfe', 'latin1'), Uint8Array.of(0xfd)).status).toBe(1);
});

test('UTF-16 is named as the cause', () => {
  expect(fileCheck(Buffer.from('\ufeffCHECK: a', 'utf16le'), 'a').report).toContain('UTF-16');
});

test('the vitest matcher', () => {
  expect('a\nb').toMatchChecks('A: a\nA-NEXT: b', { checkPrefixes: ['A'] });
  expect('a').not.toMatchChecks('CHECK: b');
  expect(() => expect('a').toMatchChecks('CHECK: b')).toThrow('<checks>:1:8: error: CHECK has no match');
  expect(() => expect('a').not.toMatchChecks('no directive')).toThrow('no directive has the prefix CHECK');
});

test.each([
  [[undefined, 'a'], 'the checks must be a string or bytes, not undefined'],
  [['CHECK: a', Promise.resolve('a')], 'the input must be a string or bytes, not a promise'],
  [['CHECK: a', 'a', { checkPrefixes: 'A' }], 'checkPrefixes must be an array of strings, not a string'],
])('an argument of the wrong type is named: %#', (args, message) => {
  expect(() => fileCheck(...args)).toThrow(new TypeError(message));
});
