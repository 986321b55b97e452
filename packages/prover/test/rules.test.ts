import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { G, InstrFlag, s32 } from '@gisel/core';
import { Counterexample, checkRule } from '@gisel/core/check';
import { Combines, E, P, combine } from '@gisel/core/target';
import { Prover } from '@gisel/prover';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../../test/support/tools.js';
import { registeredRules } from '../scripts/registered.mjs';

const [x, y, z] = ['x', 'y', 'z'].map((name) => P.reg(name));
const c = P.int('c');

let prover: Prover;
beforeAll(async () => void (prover = await Prover.open()));
afterAll(() => prover.close());

test.each(registeredRules)('$owner: $rule.name refines what it rewrites', ({ rule, options }) => {
  for (const { fired } of checkRule(rule, options)) expect(fired).toBeGreaterThan(0);
});

test('the docs count every rule', () => {
  const page = readFileSync(join(root, 'docs/rules.md'), 'utf8');
  const rows = [...page.matchAll(/^[a-z ]+ (\d+) +(\d+)$/gm)].map(([, ...counts]) => counts.map(Number));
  const total = rows.pop();
  expect(total).toEqual([registeredRules.length, registeredRules.flatMap(({ rule }) => rule.rewrites).length]);
  expect([0, 1].map((column) => rows.reduce((sum, row) => sum + row[column], 0))).toEqual(total);
});

describe('a wrong integer rule has a counterexample, and the right one a proof', () => {
  const boundary = (margin: number) => ({
    match: P.sextInReg(x, c),
    when: [E.signBits(x).ge(E.bits(x).minus(E.unsigned(c)).plus(margin))],
    build: x,
  });
  const negating = (keep: number) => ({ match: P.sub(x, c), build: P.add(x, E.unsigned(c).times(-1), { keep }) });
  const choosing = (arm) => ({ match: P.select(y, x, 0, { like: y }), build: P.and(y, arm) });
  const halving = (opcode, flags: number) => ({
    match: P.op(opcode, [x, 2], { flags, type: s32 }),
    build: P.ashr(x, 1),
  });
  test.each([
    ['the sign-bit boundary off by one', boundary(0), boundary(1), 8, /signBits of x/],
    ['a kept nuw', negating(InstrFlag.NoUnsignedWrap), negating(0), 8, /NoUnsignedWrap/],
    ['poison let out of a select', choosing(x), choosing(P.op(G.FREEZE, [x])), 1, /x is poison/],
    ['a quotient rounded down', halving(G.SDIV, 0), halving(G.SDIV, InstrFlag.Exact), 32, /x = 0x/],
    [
      'undefined bits for zeros',
      { match: P.zext(x), build: P.anyext(x) },
      { match: P.anyext(x), build: P.zext(x) },
      8,
      /types/,
    ],
  ])('%s', async (_, wrong, right, width, culprit) => {
    expect(() => checkRule(combine('wrong', wrong))).toThrow(Counterexample);
    expect(() => checkRule(combine('wrong', wrong))).toThrow(/for the arguments .*the original gives/s);
    expect(checkRule(combine('right', right))).toHaveLength(1);
    const [refuted, proved] = await prover.prove(combine('both', wrong, right), { widths: [width] });
    expect([...refuted.verdicts.values(), ...proved.verdicts.values()]).toEqual(['refuted', 'proved']);
    expect(refuted.counterexample).toMatch(culprit);
  });
});

describe('a floating-point rule needs its flag', () => {
  const { Contract, NoNaNs, NoSignedZeros, Reassociate } = InstrFlag;
  const zero = P.floatLiteral(0);
  const fused = (flags) => ({ match: P.fadd(P.fmul(x, y, { flags }), z, { flags }), build: P.fma(x, y, z) });
  const regrouped = (flags) => ({
    match: P.fsub(P.fadd(x, y, { flags }), y, { flags: flags | NoSignedZeros }),
    build: x,
  });
  test.each([
    ['contract', Contract, fused],
    ['nsz', NoSignedZeros, (flags) => ({ match: P.fadd(x, zero, { flags }), build: x })],
    ['nnan', NoNaNs, (flags) => ({ match: P.fsub(x, x, { flags }), build: zero })],
    ['reassoc', Reassociate, regrouped],
  ])('%s', (_, flag, rewrite) => {
    expect(checkRule(combine('with', rewrite(flag)), { effort: 4 })).toHaveLength(1);
    expect(() => checkRule(combine('without', rewrite(0)), { effort: 4 })).toThrow(Counterexample);
  });
});

test('a rule that never fires is neither passed nor proved', async () => {
  const never = combine('never', { match: P.add(x, c), when: [E.unsigned(c).lt(0)], build: x });
  expect(() => checkRule(never)).toThrow("rewrite 1 of 'never' never fires");
  const [{ verdicts }] = await prover.prove(never, { widths: [8] });
  expect(verdicts.get(8)).toBe('inapplicable');
});

test('a proof names its widths, and gives up when its time is over', async () => {
  const [rule] = Combines.knownValues.only('redundant_sext_inreg').rules;
  const [{ verdicts }] = await prover.prove(rule, { milliseconds: 60_000 });
  expect(Object.fromEntries(verdicts)).toEqual({ 8: 'proved', 16: 'proved', 32: 'proved', 64: 'proved' });
  const hard = combine('hard', { match: P.sub(x, P.mul(P.op(G.UDIV, [x, y]), y)), build: P.op(G.UREM, [x, y]) });
  const [late] = await prover.prove(hard, { widths: [64], milliseconds: 50 });
  expect(late.verdicts.get(64)).toBe('out of time');
});
