import { G, InstrFlag, IntPredicate, s16, s32 } from '@gisel/core';
import { P } from '@gisel/core/target';
import { Match } from '../../src/pattern/match.js';
import { PatternSet } from '../../src/pattern/pattern-set.js';
import { termSize } from '../../src/pattern/term.js';
import { expect, test } from 'vitest';
import { parse } from './support.js';

const [a, b] = [P.reg('a'), P.reg('b')];
const c = P.int('c');

const { fn, reg, def } = parse(
  '%k:_(s32) = G_CONSTANT i32 -2',
  '%sum:_(s32) = nsw G_ADD %k, %x',
  '%product:_(s32) = G_MUL %y, %sum',
  '%copy:_(s32) = COPY %product',
  '%again:_(s32) = G_MUL %y, %sum',
  '%difference:_(s32) = G_SUB %copy, %again',
  '%less:_(s1) = G_ICMP intpred(slt), %x, %k',
  '%p:_(p0) = G_INTTOPTR %x',
  '%half:_(s32) = G_LOAD %p :: (load (s16), align 1)',
  '%splat:_(<2 x s32>) = G_BUILD_VECTOR %k, %k',
  '%lanes:_(<2 x s32>) = G_AND %splat, %splat',
);
const match = new Match(fn);
const matches = (name, term, options) =>
  new PatternSet([{ match: term }], options).find(def(name), match) !== undefined;

test('commutative operands match in either order, and the match says what it covered', () => {
  expect(matches('product', P.mul(P.add(a, c), b))).toBe(true);
  expect([match.reg(a), match.reg(b), match.int(c)]).toEqual([reg('x'), reg('y'), -2]);
  expect(match.coveredCount).toBe(2);
  expect(match.covered(1)).toBe(def('sum'));
});

test('a guard is tried on each order', () => {
  const set = new PatternSet([{ match: P.mul(a, b), when: (m) => m.reg(b) === reg('y') }]);
  expect(set.find(def('product'), match)).toBeDefined();
  expect(match.reg(a)).toBe(reg('sum'));
});

test.each([
  ['a constant that must stay', 'sum', P.add(a, c), { constantsStay: true }, false],
  ['a range', 'sum', P.add(a, P.int('c', { min: -2, max: 5 })), {}, true],
  ['a range, missed', 'sum', P.add(a, P.int('c', { min: -1 })), {}, false],
  ['an unsigned range', 'sum', P.add(a, P.int('c', { unsigned: true, max: 65535 })), {}, false],
  ['a literal, read as unsigned', 'sum', P.add(a, 0xfffffffe), {}, true],
  ['a flag', 'sum', P.add(a, b, { flags: InstrFlag.NoSignedWrap }), {}, true],
  ['a missing flag', 'sum', P.add(a, b, { flags: InstrFlag.NoUnsignedWrap }), {}, false],
  ['a type', 'sum', P.add(a, b, { type: [s16, s32] }), {}, true],
  ['another type', 'sum', P.add(a, b, { type: s16 }), {}, false],
  ['one use of what has two', 'product', P.mul(a, P.add(b, c, { oneUse: true })), {}, false],
  ['a copy in the way', 'difference', P.sub(P.op(G.MUL), a), {}, false],
  ['a copy looked through', 'difference', P.sub(P.op(G.MUL), a), { throughCopies: ['node'] }, true],
  ['one slot for two registers', 'difference', P.sub(a, a), {}, false],
  ['one slot for one value', 'difference', P.sub(a, P.reg('a', { byValue: true })), {}, true],
  ['a predicate', 'less', P.icmp(IntPredicate.slt, a, c), {}, true],
  ['another predicate', 'less', P.icmp(IntPredicate.ult, a, c), {}, false],
  ['the size of an access', 'half', P.load(a, { memory: { bits: 16 } }), {}, true],
  ['a whole access', 'half', P.load(a, { memory: { bits: 'value' } }), {}, false],
  ['an aligned access', 'half', P.load(a, { memory: { align: 'natural' } }), {}, false],
  ['a vector as a constant', 'lanes', P.and(a, -2), {}, false],
  ['a splat', 'lanes', P.and(a, -2), { splats: true }, true],
])('%s', (_, name, term, options, expected) => expect(matches(name, term, options)).toBe(expected));

test('code can take an operand apart', () => {
  const integer = P.custom('integer', [a, c], (address, m) => {
    m.bindReg(a, fn.regs.def(address).reg(1));
    m.bindValue(c, 8);
    return true;
  });
  expect(matches('half', P.load(integer))).toBe(true);
  expect([match.operand(a), match.operand(c)]).toEqual([reg('x'), 8n]);
});

test('the more particular term is the larger', () => {
  const sizes = [P.add(a, b), P.add(a, c), P.add(a, P.int('c', { max: 9 })), P.add(a, 1)].map(termSize);
  expect(sizes).toEqual([...new Set(sizes)].sort((p, q) => p - q));
});
