// How the formats that are integers within a function cross a call.
import { type CallValue, LLT, type ValuePart, s128, s32, s64 } from '@gisel/core';
import { type Passing, byHalves, generic } from '@gisel/core/target';
import { instructions, op } from '../instructions/index.js';
import { giveTo, takeFrom } from './scratch.js';
import { s80 } from './x87.js';

/** From the halves of an fp128 to its XMM register, and back. */
export const JOIN_HALVES = instructions.addRow('G_X86_JOIN_HALVES', generic('result = source source'));
export const SPLIT_HALVES = instructions.addRow('G_X86_SPLIT_HALVES', generic('result result = source'));

/** What a float fills of a register or of the stack. */
export const floatPiece = ({ bits }: LLT): LLT => (bits <= 32 ? s32 : bits === 64 ? s64 : s128);

export const quadInRegister = (passing: Passing): Passing => ({
  ...passing,
  piece: LLT.vector(2, s64),
  splitting: byHalves(JOIN_HALVES, SPLIT_HALVES),
});

export const isLongDouble = ({ isFloat, type }: ValuePart): boolean => isFloat && type.element === s80;

/** How many numbers a result leaves on the x87's stack. None if it goes through memory. */
export function x87Depth(result: CallValue | undefined): number {
  const parts = result?.parts.filter(isLongDouble) ?? [];
  return parts.length <= 2 && parts.every(({ type }) => type.isScalar) ? parts.length : 0;
}

/** Of a result, in `st(0)` or `st(1)`. The caller pops it, whether or not it has a use for it. */
export const onX87Stack = (passing: Passing, depth: number): Passing => ({
  ...passing,
  splitting: {
    count: () => 0,
    split(b, { part }) {
      giveTo(b, 'FLDT', part.reg);
      if (depth > 0) b.insert(op('FXCH'), []);
      return [];
    },
    join: (b, { part }) => void takeFrom(b, 'FSTPT', part.reg),
  },
});
