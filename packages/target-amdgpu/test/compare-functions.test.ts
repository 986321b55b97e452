import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { Comparison, Verdict } from '../scripts/functions/compare.mjs';
import { Library } from '../scripts/functions/library.mjs';
import { runTool } from '../scripts/functions/reference.mjs';

const LIBCLC = '/usr/lib/clc/amdgcn-amd-amdhsa.bc';

const library = new Library(readFileSync(new URL('programs/compared-functions.ll', import.meta.url), 'utf8'));

/** The verdicts by name, when our side alone compiles `edit` of the text. */
function verdicts(edit = (text) => text) {
  class Tampered extends Comparison {
    compileOurs(text) {
      return super.compileOurs(edit(text));
    }
  }
  const findings = [...new Tampered({ cpu: 'gfx900', verify: true }).run(library)];
  expect(findings).toHaveLength(library.definitions.size);
  return Object.fromEntries(findings.map(({ name, verdict }) => [name, verdict]));
}

const named = (all, verdict) => Object.keys(all).filter((name) => all[name] === verdict);

describeWith(['llc-22', 'llvm-dis-22'], 'comparing functions with llc', () => {
  test('right code agrees, and what cannot be compared is listed', () => {
    const all = verdicts();
    expect(named(all, Verdict.Skipped)).toEqual(['idle', 'stray']);
    expect([...named(all, Verdict.Wrong), ...named(all, Verdict.Theirs)]).toEqual([]);
    expect(all.rough_quotient).toBe(Verdict.Allowed);
  });

  test('one wrong instruction in each function is caught', () => {
    const all = verdicts((text) => text.replace(/^( +%\w+ = )[^;\n]*; wrong: /gm, '$1'));
    expect(Object.keys(all).filter((name) => all[name] !== Verdict.Wrong)).toEqual(['idle', 'stray']);
  });

  test('poison may be anything', () => {
    const all = verdicts((text) => text.replace('= shl i32 %x, %n', '= call i32 @shift_or_zero(i32 %x, i32 %n)'));
    expect(all.shift).toBe(Verdict.Allowed);
  });

  test('a sample of libclc agrees', { timeout: 300_000 }, ({ skip }) => {
    if (!existsSync(LIBCLC) && !process.env.CI) skip('needs libclc-22: on Debian, run scripts/install-tools');
    const libclc = new Library(String(runTool('llvm-dis-22', [], readFileSync(LIBCLC))));
    const names = [...libclc.definitions.keys()].filter((_, i) => i % 400 === 0);
    const findings = [...new Comparison({ cpu: 'gfx900', verify: true }).run(libclc, names)];
    expect(findings.filter(({ verdict }) => verdict === Verdict.Wrong)).toEqual([]);
    expect(findings.filter(({ detail }) => !detail).length).toBeGreaterThanOrEqual(30);
  });
});
