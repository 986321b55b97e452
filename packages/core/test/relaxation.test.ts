import fc from 'fast-check';
import { expect, test } from 'vitest';
import { relax } from '../src/mc/relax.js';

const REACH = 127;

/** Two bytes if it reaches, and five if not. Its target is the start of another branch. */
function branches(list: { gap: number; to: number }[], onAsk = () => {}) {
  let offset = 0;
  const all = list.map(({ gap, to }) => ({
    offset: (offset += gap),
    isLong: false,
    distance: (address, layout) => Math.abs(layout.addressOfFragment(to % list.length) - address),
    sizeAt() {
      return this.isLong ? 5 : 2;
    },
    fits(address, layout, margin) {
      onAsk();
      return this.isLong || this.distance(address, layout) + margin <= REACH;
    },
    grow() {
      this.isLong = true;
    },
  }));
  return all;
}

test('every short branch reaches, and no long one would', () => {
  const branch = fc.record({ gap: fc.nat(40), to: fc.nat() });
  fc.assert(
    fc.property(fc.array(branch, { minLength: 1, maxLength: 8 }), (list) => {
      const all = branches(list);
      const layout = relax(all);
      all.forEach((each, i) => expect(each.distance(layout.addressOfFragment(i), layout) > REACH).toBe(each.isLong));
    }),
    { seed: 1 },
  );
});

test('a chain in which each growth causes the next takes few rounds', () => {
  const count = 10_000;
  let asked = 0;
  // Each just reaches over itself and the next, until that one grows. The last is far from the first.
  const list = Array.from({ length: count }, (_, i) => ({ gap: i % 2 ? 61 : 62, to: i + 2 }));
  const all = branches(list, () => asked++);
  relax(all);
  expect(all.every(({ isLong }) => isLong)).toBe(true);
  expect(asked).toBeLessThan(50 * count);
});
