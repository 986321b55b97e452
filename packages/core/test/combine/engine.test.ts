import { G, InstrFlag } from '@gisel/core';
import { combine, combineGroup, E, genericCombines, P } from '@gisel/core/target';
import { describe, expect, test } from 'vitest';
import { runCombiner } from './support.js';

const [x, y] = [P.reg('x'), P.reg('y')];
const c = P.int('c');
const returning = (...lines) => [...lines, '$v0 = COPY %r'];

describe('choosing rules', () => {
  const lines = returning(
    '%one:_(s32) = G_CONSTANT i32 1',
    '%a:_(s32) = G_SEXT_INREG %x, 8',
    '%b:_(s32) = G_SEXT_INREG %a, 9',
    '%c:_(s32) = G_MUL %b, %one',
    '%r:_(s32) = G_MUL %one, %c',
  );
  const fired = (options) => runCombiner(lines, { groups: genericCombines, ...options }).fired;
  const all = { redundant_sext_inreg: 1, right_identity_one: 2 };
  const fallback = { merge_sext_inreg: 1, right_identity_one: 2 };

  test.each([
    ['all', {}, all],
    ['a rule off', { combines: { disable: ['redundant_sext_inreg'] } }, fallback],
    ['a group off', { combines: { disable: ['known_bits_simplifications'] } }, fallback],
    ['by a plugin', { plugins: [{ name: 'p', combines: { disable: ['redundant_sext_inreg'] } }] }, fallback],
    ['by a flag', { settings: { 'disable-rule': 'copy_prop,redundant_sext_inreg' } }, fallback],
    ["by this pass's flag", { settings: { 'testcombiner-disable-rule': 'redundant_sext_inreg' } }, fallback],
    ["by another pass's flag", { settings: { 'mipsprelegalizercombiner-disable-rule': 'redundant_sext_inreg' } }, all],
    ['only one', { combines: { only: ['redundant_sext_inreg'] } }, { redundant_sext_inreg: 1 }],
  ])('%s', (_, options, expected) => expect(fired(options)).toEqual(expected));

  test('a misspelt name is an error', () => {
    expect(() => fired({ combines: { disable: ['redundant_sext'] } })).toThrow("unknown combine rule 'redundant_sext'");
  });

  test("a plugin's rules come first, and it hears of each rewrite", () => {
    const heard = [];
    const mine = combineGroup('mine', () => [combine('times_one', { match: P.mul(x, 1), build: x })]);
    const combines = { add: { beforeLegalize: [mine] }, onFire: (rule) => heard.push(rule) };
    fired({ plugins: [{ name: 'p', combines }] });
    expect(heard).toEqual(['redundant_sext_inreg', 'times_one', 'times_one']);
  });
});

describe('flags', () => {
  const lines = returning('%r:_(s32) = nuw nsw G_ADD %x, %x');
  const rewritten = (rewrite) =>
    runCombiner(lines, { rules: [combine('double', { match: P.add(x, x), ...rewrite })] }).body;
  const apply = ({ root, b }) => Boolean(root.setOpcode(G.SHL).setReg(2, b.constant(root.type(0), 1)));

  test('are dropped', () => expect(rewritten({ build: P.shl(x, 1) })).toContain('= G_SHL'));
  test('are kept by name', () => {
    expect(rewritten({ build: P.shl(x, 1, { keep: InstrFlag.NoSignedWrap | InstrFlag.Exact }) })).toContain(
      '= nsw G_SHL',
    );
  });
  test('are dropped from what code edits', () => expect(rewritten({ apply })).toContain('= G_SHL'));
  test('are kept by code that says so', () =>
    expect(rewritten({ apply, keepsFlags: true })).toContain('= nuw nsw G_SHL'));
});

test('after the legalizer, a rule builds only what is legal', () => {
  const rules = [combine('absolute', { match: P.sub(x, y), build: P.add(x, P.op(G.ABS, [y])) })];
  const lines = returning('%r:_(s32) = G_SUB %x, %y');
  expect(runCombiner(lines, { rules }).fired).toEqual({ absolute: 1 });
  const { body, fired } = runCombiner(lines, { rules, stage: 'afterLegalize' });
  expect(fired).toEqual({});
  expect(body).not.toMatch(/G_ABS|G_ADD/);
});

test('a shift amount that does not fit its type is not built', () => {
  const rules = [
    combine('further', { match: P.shl(x, c), build: P.lshr(x, P.computed(E.unsigned(c).plus(1), { like: c })) }),
  ];
  const by = (amount) => returning(`%k:_(s4) = G_CONSTANT i4 ${amount}`, '%r:_(s32) = G_SHL %x, %k');
  expect(runCombiner(by(-2), { rules }).fired).toEqual({ further: 1 });
  expect(runCombiner(by(-1), { rules }).fired).toEqual({});
});

test('what a rewrite leaves dead goes, and debug instructions lose it', () => {
  const lines = returning('%a:_(s32) = G_MUL %x, %y', 'DBG_VALUE %a, $noreg', '%r:_(s32) = G_SUB %a, %a');
  const { body } = runCombiner(lines, { groups: genericCombines });
  expect(body).not.toMatch(/G_MUL|\$a0|%a\b/);
  expect(body).toContain('DBG_VALUE $noreg');
});

test('a cycle is reported with the rules in it, and no others', () => {
  const rules = [
    combine('innocent', { match: P.or(x, x), build: x }),
    combine('to_shift', { match: P.add(x, x), build: P.shl(x, 1) }),
    combine('to_sum', { match: P.shl(x, 1), build: P.add(x, x) }),
  ];
  const lines = returning('%a:_(s32) = G_OR %x, %x', '%r:_(s32) = G_ADD %a, %a');
  expect(() => runCombiner(lines, { rules })).toThrow(/do not settle in 'f': (to_shift, to_sum|to_sum, to_shift)\n/);
});

test('a long chain takes rewrites in proportion to its length', () => {
  const length = 3000;
  const steps = Array.from({ length }, (_, i) => `%${i + 1}:_(s32) = G_ADD %${i}, ${i % 2 ? '%y' : '%k'}`);
  const lines = ['%k:_(s32) = G_CONSTANT i32 3', '%0:_(s32) = COPY $a2', ...steps, `$v0 = COPY %${length}`];
  const { body, fired } = runCombiner(lines, { groups: genericCombines });
  expect(body).toContain(`G_CONSTANT i32 ${(3 * length) / 2}\n`);
  expect(fired.reassociate_constants).toBeLessThan(2 * length);
});
