import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { describeWith, run } from '../../../test/support/tools.js';
import { CASES } from './filecheck-cases.js';
import { workspace } from './support.js';

const { cwd, write, gisel } = workspace();

function verdict({ status, stderr }) {
  const line = /^checks:(\d+):\d+: error:/m.exec(stderr)?.[1];
  return line ? `${status}:${line}` : `${status}`;
}

async function ours(checks, input, flags = []) {
  write('checks', checks);
  return verdict(await gisel(['filecheck', 'checks', ...flags], input));
}

function theirs(checks, input, flags = []) {
  write('checks', checks);
  return verdict(run(['FileCheck-22', 'checks', ...flags], { input, cwd }));
}

describe('gisel filecheck', () => {
  test.each(CASES)('%s', async (_, checks, input, expected, flags = []) => {
    expect(await ours(checks, input, flags)).toBe(expected);
  });

  test('reads flags from FILECHECK_OPTS, and the input from a file', async () => {
    write('checks', 'A: [[V]]');
    write('my input', 'x y');
    const env = { FILECHECK_OPTS: `-check-prefix=A "-DV=x y"` };
    expect(await gisel(['filecheck', 'checks', '--input-file', 'my input'], '', env)).toMatchObject({ status: 0 });
  });

  test('a missing file is status 2, and a bad flag status 1', async () => {
    const stderr = 'gisel filecheck: error: cannot read absent: no such file or directory\n';
    expect(await gisel(['filecheck', 'absent'])).toMatchObject({ status: 2, stderr });
    expect(await gisel(['filecheck', 'checks', '-dump-input=often'])).toMatchObject({ status: 1 });
  });
});

describeWith(['FileCheck-22'], 'FileCheck 22', () => {
  test('gives the verdicts of the table', () => {
    for (const [name, checks, input, expected, flags] of CASES)
      expect(theirs(checks, input, flags), name).toBe(expected);
  });

  test('agrees on random checks', async () => {
    const joined = (part, maxLength, separator = '') =>
      fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));
    const atom = fc.constantFrom('a', 'b', '.', '[ab]', '(a|ab)', '(b|ba|1)', '(ab)', '[[:space:]]');
    const regex = joined(
      fc.tuple(atom, fc.constantFrom('', '*', '+', '?')).map((pair) => pair.join('')),
      3,
    );
    const part = fc.oneof(
      fc.constantFrom('a', 'b', '[[V]]', '{{^}}', '{{$}}'),
      regex.map((source) => `{{${source}}}`),
      regex.map((source) => `[[V:${source}]]`),
    );
    const suffix = fc.constantFrom('', '', '-DAG', '-DAG', '-NOT', '-NEXT', '-SAME', '-COUNT-2');
    const directive = fc.tuple(suffix, joined(part, 3)).map(([kind, pattern]) => `CHECK${kind}: ${pattern}`);
    const input = fc.string({ unit: fc.constantFrom(...'aabb1 \n'), minLength: 12, maxLength: 40 });
    const agrees = fc.asyncProperty(joined(directive, 3, '\n'), input, async (rest, text) => {
      const checks = `CHECK: [[V:[ab]?]]\n${rest}`;
      expect(await ours(checks, text)).toBe(theirs(checks, text));
    });
    await fc.assert(agrees, { seed: 1, numRuns: 150 });
  });
});
