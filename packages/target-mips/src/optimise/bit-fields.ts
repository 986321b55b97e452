// Runs of bits, and the instructions of r2 that take them out of a word, put them in, and turn them round.
import { G, type Subtarget, s32 } from '@gisel/core';
import { type IntSlot, type Match, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { ZERO } from '../registers.js';
import { isR2 } from '../subtarget.js';

/** Of the lowest bit that is set. */
export const positionOf = (mask: number): number => 31 - Math.clz32(mask & -mask);
/** From the lowest bit that is set to the highest. */
export const sizeOf = (mask: number): number => 32 - Math.clz32(mask) - positionOf(mask);

/** The bits that are set lie side by side. */
export const isRun = (mask: number): boolean => mask !== 0 && ((mask + (mask & -mask)) & mask) === 0;
const isLowRun = (mask: number): boolean => isRun(mask) && (mask & 1) === 1;

export const word = (name: string, test: (value: number) => boolean): IntSlot =>
  P.int(name, { test: (value) => test(Number(value)) });

export function bitFieldRules(subtarget: Subtarget): SelectionRule[] {
  return [...shiftRules(isR2(subtarget)), ...(isR2(subtarget) ? [...extractions(), ...insertions()] : [])];
}

/** The processor reads only five bits of an amount. */
function shiftRules(rotates: boolean): SelectionRule[] {
  const [a, b] = [P.reg('a'), P.reg('b')];
  const amount = P.and(
    b,
    word('mask', (mask) => (mask & 31) === 31),
  );
  const shifts = [
    [G.SHL, MIPS.SLLV],
    [G.LSHR, MIPS.SRLV],
    [G.ASHR, MIPS.SRAV],
    ...(rotates ? [[G.ROTR, MIPS.ROTRV]] : []),
  ];
  return shifts.map(([generic, shift]) => rule(P.op(generic, [a, amount], { type: s32 }), out(shift, a, b)));
}

const shiftAmount = (name: string): IntSlot => P.int(name, { min: 1, max: 31 });

function extractions(): SelectionRule[] {
  const a = P.reg('a');
  const [left, right] = [shiftAmount('left'), shiftAmount('right')];
  const [low, run] = [word('mask', isLowRun), word('mask', isRun)];
  const size = (m: Match): number => sizeOf(m.int(low));
  const rest = (m: Match): number => 32 - m.int(right);
  return [
    rule(P.ashr(P.shl(a, 24), 24), out(MIPS.SEB, a)),
    rule(P.ashr(P.shl(a, 16), 16), out(MIPS.SEH, a)),
    rule(P.and(a, low), out(MIPS.EXT, a, 0, size), (m) => size(m) > 16),
    ...[P.lshr, P.ashr].map((shift) =>
      rule(P.and(shift(a, right), low), out(MIPS.EXT, a, right, size), (m) => size(m) <= rest(m)),
    ),
    rule(
      P.lshr(P.and(a, run), right),
      out(MIPS.EXT, a, right, (m) => sizeOf(m.int(run) >>> m.int(right))),
      (m) => isLowRun(m.int(run) >>> m.int(right)),
    ),
    rule(
      P.lshr(P.shl(a, left), right),
      out(MIPS.EXT, a, (m) => m.int(right) - m.int(left), rest),
      (m) => m.int(left) <= m.int(right),
    ),
    rule(P.or(P.shl(a, left), P.lshr(a, right)), out(MIPS.ROTR, a, right), (m) => m.int(left) === rest(m)),
    rule(P.lshr(P.op(G.BSWAP, [a]), 16), out(MIPS.ANDi, out(MIPS.WSBH, a), 0xffff)),
  ];
}

function insertions(): SelectionRule[] {
  const [a, b] = [P.reg('a'), P.reg('b')];
  const [kept, field, left] = [word('kept', (mask) => isRun(~mask)), P.int('field'), shiftAmount('left')];
  const cleared = P.and(a, kept, { oneUse: true });
  const position = (m: Match): number => positionOf(~m.int(kept));
  const size = (m: Match): number => sizeOf(~m.int(kept));
  const insert = out(MIPS.INS, b, position, size, a);
  const fills = (m: Match, mask: number, shift: number): boolean => mask === ~m.int(kept) && shift === position(m);
  return [
    rule(P.or(cleared, P.and(b, field)), insert, (m) => fills(m, m.int(field), 0)),
    rule(P.or(cleared, P.shl(b, left)), insert, (m) => fills(m, -1 << m.int(left), m.int(left))),
    rule(P.or(cleared, P.and(P.shl(b, left), field)), insert, (m) => fills(m, m.int(field), m.int(left))),
    rule(P.or(cleared, P.shl(P.and(b, field), left)), insert, (m) =>
      fills(m, m.int(field) << m.int(left), m.int(left)),
    ),
    // It overwrites its source, which would have to be copied if it were still needed.
    rule(P.and(P.where(a, { oneUse: true }), kept), out(MIPS.INS, ZERO, position, size, a), (m) => m.int(kept) < 0),
  ];
}
