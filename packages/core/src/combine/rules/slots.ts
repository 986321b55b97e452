// The names that rules give to what they match, and the families of opcodes that they share.
import { G } from '../../ir/generic-opcodes.js';
import { LLT, s32 } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { float, int, reg } from '../../pattern/terms.js';

export const isScalar = (type: LLT): boolean => type.isScalar;
export const isVector = (type: LLT): boolean => type.isVector;
export const isPointer = (type: LLT): boolean => type.element.isPointer;

export const x = reg('x');
export const y = reg('y');
export const z = reg('z');
/** Where `x` occurs again, any register that is computed in the same way will do. */
export const xAgain = reg('x', { byValue: true });
/** The root's result, and that of an instruction within the pattern. */
export const r = reg('r');
export const inner = reg('inner');
export const address = reg('address', { type: isPointer });

/** Constants, or vectors full of one. */
export const c = int('c');
export const d = int('d');
export const scalarC = int('c', { type: isScalar });
export const scalarD = int('d', { type: isScalar });
export const zero = int('c', { min: 0, max: 0 });
export const k = float('k', { type: isScalar });
export const l = float('l', { type: isScalar });

/** For examples. */
export const v2s32: LLT = LLT.vector(2, s32);

export const EXTENSIONS: readonly Opcode[] = [G.ZEXT, G.SEXT, G.ANYEXT];
export const SHIFTS: readonly Opcode[] = [G.SHL, G.LSHR, G.ASHR];
export const DIVISIONS: readonly Opcode[] = [G.UDIV, G.SDIV, G.UREM, G.SREM];

export const once = { oneUse: true };
