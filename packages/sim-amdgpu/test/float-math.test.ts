import { expect, test } from 'vitest';
import { cosineOfTurns, doubleFma, narrowFma, sineOfTurns, trigPreop } from '../src/semantics/float-math.js';

test('a fused multiply-add rounds once', () => {
  // The product is just short of half a unit of the odd addend: rounding to a double first would make it a tie.
  const [a, b, c] = [1 + 2 ** -23, (1 - 2 ** -23) * 2 ** -24, 1 + 2 ** -23];
  expect(Math.fround(a * b + c)).toBe(1 + 2 ** -22);
  expect(Math.fround(narrowFma(a, b, c))).toBe(c);
  expect(doubleFma(1 + 2 ** -52, 1 - 2 ** -52, -1)).toBe(-(2 ** -104));
  expect(doubleFma(Number.MAX_VALUE, 2, -Number.MAX_VALUE)).toBe(Number.MAX_VALUE);
  expect(doubleFma(-Number.MIN_VALUE, 0.5, 0)).toBe(-0);
});

test.each([100, 200, 500, 900])('the segments of 2/pi give the sine of 2 to the %i', (power) => {
  const angle = 2 ** power;
  const quarterTurns = [0, 1, 2].reduce((sum, segment) => sum + ((angle * trigPreop(angle, segment)) % 4), 0);
  expect(sineOfTurns(quarterTurns / 4)).toBeCloseTo(Math.sin(angle), 12);
  expect(cosineOfTurns(quarterTurns / 4)).toBeCloseTo(Math.cos(angle), 12);
});
