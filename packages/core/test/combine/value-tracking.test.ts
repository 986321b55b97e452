import { KnownBits, ValueTracker } from '@gisel/core/target';
import { describe, expect, test } from 'vitest';
import { parse } from './support.js';

describe('arithmetic on known bits, for all that can be known of 3 bits', () => {
  const values = [0n, 1n, 2n, 3n, 4n, 5n, 6n, 7n];
  const all = values.flatMap((zeros) =>
    values.filter((ones) => !(ones & zeros)).map((ones) => new KnownBits(3, zeros, ones)),
  );
  const allows = (known, value) => !(value & known.zeros) && !(~value & known.ones);
  const members = (known) => values.filter((value) => allows(known, value));

  test.each([
    ['and', (a, b) => a & b, true],
    ['or', (a, b) => a | b, true],
    ['xor', (a, b) => a ^ b, true],
    ['add', (a, b) => a + b, true],
    ['sub', (a, b) => a - b, true],
    ['mul', (a, b) => a * b, false],
    ['umin', (a, b) => (a < b ? a : b), false],
    ['umax', (a, b) => (a > b ? a : b), false],
  ])('%s', (name, compute, isBestPossible) => {
    for (const [a, b] of all.flatMap((a) => all.map((b) => [a, b]))) {
      const results = members(a).flatMap((p) => members(b).map((q) => KnownBits.exactly(3, compute(p, q))));
      const best = results.reduce((p, q) => p.either(q));
      const known = a[name](b);
      expect(isBestPossible || results.length === 1 ? best : best.either(known)).toEqual(known);
    }
  });
});

describe('the tracker', () => {
  const { fn, reg, def } = parse(
    '%p:_(p0) = G_INTTOPTR %x',
    '%signed:_(s32) = G_SEXTLOAD %p :: (load (s8))',
    '%unsigned:_(s32) = G_ZEXTLOAD %p :: (load (s8))',
    '%plain:_(s32) = G_LOAD %p :: (load (s8))',
    '%sum:_(s32) = G_ADD %signed, %signed',
    '%one:_(s32) = G_CONSTANT i32 1',
    '%two:_(s32) = G_CONSTANT i32 2',
    '%bit:_(s32) = G_SHL %one, %y',
    '%perhaps:_(s32) = G_SHL %two, %y',
    '%frozen:_(s32) = G_FREEZE %bit',
    '%pair:_(<2 x s32>) = G_BUILD_VECTOR %x, %unsigned',
    '%swapped:_(<2 x s32>) = G_SHUFFLE_VECTOR %pair, %pair, shufflemask(3, 0)',
    '%converted:_(s32) = G_SITOFP %x',
    '%negated:_(s32) = G_FNEG %converted',
    '%quotient:_(s32) = G_FDIV %converted, %converted',
    '%masked:_(s32) = G_AND %x, %one',
  );
  const tracker = ValueTracker.of(fn);

  test('counts sign bits', () => {
    expect(['signed', 'unsigned', 'plain', 'sum'].map((name) => tracker.signBits(reg(name)))).toEqual([25, 24, 1, 24]);
  });

  test('follows each lane', () => {
    expect([0, 1, undefined].map((lane) => tracker.knownBits(reg('swapped'), lane).leadingZeros)).toEqual([24, 0, 0]);
  });

  test('knows a power of two, unless the bit can be lost or is frozen poison', () => {
    expect(['two', 'bit', 'perhaps', 'frozen'].map((name) => tracker.isPowerOfTwo(reg(name)))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test('tells no NaN from no signaling NaN', () => {
    const answers = (name) => [tracker.isNeverNaN(reg(name)), tracker.isNeverNaN(reg(name), true)];
    expect(['negated', 'quotient', 'x'].map(answers)).toEqual([
      [true, true],
      [false, true],
      [false, false],
    ]);
  });

  test('forgets what an edit has made untrue', () => {
    expect(tracker.knownBits(reg('masked')).max).toBe(1n);
    def('masked').setReg(2, reg('two'));
    expect(tracker.knownBits(reg('masked')).max).toBe(2n);
  });
});
