// Shifts by constants, masks and extensions. Any chain of them moves one run of bits, and one instruction does that if
// the run starts at bit 0 on either side.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg } from '@gisel/core';
import { allOnes, bitLength } from '@gisel/core/target';
import { WHOLE, op, sized } from '../instructions/index.js';
import { generalLetter, gpr64, sub32 } from '../registers.js';
import { bigConstantIn, bitsIn, constantIn, nearby, onlyFor, resized } from './operands.js';

/** `width` bits of `source` from `lsb` on, extended and then shifted left by `position`. */
export interface BitField {
  readonly source: Reg;
  readonly lsb: number;
  readonly width: number;
  readonly position: number;
  readonly isSigned: boolean;
}

const DEEPEST = 3;

/** The first bit of a mask's one run of ones, and the bit after its last. */
export function runOf(mask: bigint | undefined, bits: number): readonly [number, number] | undefined {
  const ones = BigInt.asUintN(bits, mask ?? 0n);
  const lowest = ones & -ones;
  return ones !== 0n && ((ones + lowest) & ones) === 0n ? [bitLength(lowest) - 1, bitLength(ones)] : undefined;
}

const endOf = ({ position, width }: BitField): number => position + width;

/** The bits of a field that lie within a range. Signs above it do not come from its source. */
function within(field: BitField, start: number, end: number): BitField | undefined {
  if (field.isSigned && end > endOf(field)) return undefined;
  const position = Math.max(field.position, start);
  const width = Math.min(endOf(field), end) - position;
  const lsb = field.lsb + position - field.position;
  return width > 0 ? { source: field.source, lsb, width, position, isSigned: false } : undefined;
}

const cutTo = (field: BitField, bits: number): BitField | undefined =>
  endOf(field) >= bits ? within(field, 0, bits) : field;

function signExtended(field: BitField, bits: number): BitField | undefined {
  const cut = cutTo(field, bits);
  return cut && endOf(cut) === bits ? { ...cut, isSigned: true } : cut;
}

function shiftedDown(field: BitField | undefined, by: number): BitField | undefined {
  const kept = field && within(field, by, endOf(field));
  return kept && { ...kept, position: kept.position - by, isSigned: field.isSigned };
}

/** What `mi` makes of its first source. */
function apply(mi: Instr, field: BitField): BitField | undefined {
  const { bits } = mi.type(0);
  const by = mi.numOperands > 2 && mi.isReg(2) ? constantIn(mi, mi.reg(2)) : NaN;
  const isShift = by >= 0 && by < bits;
  switch (mi.opcode) {
    case G.SHL:
      return isShift ? cutTo({ ...field, position: field.position + by }, bits) : undefined;
    case G.LSHR:
      return isShift ? shiftedDown(within(field, 0, bits), by) : undefined;
    case G.ASHR:
      return isShift ? shiftedDown(signExtended(field, bits), by) : undefined;
    case G.AND: {
      const run = runOf(bigConstantIn(mi, mi.reg(2)), bits);
      return run && within(field, ...run);
    }
    case G.SEXT_INREG:
      return signExtended(field, mi.imm(2));
    case G.SEXT:
      return signExtended(field, 32);
    case G.ZEXT:
      return within(field, 0, 32);
    case G.TRUNC:
      return cutTo(field, 32);
    default:
      return field;
  }
}

const FIELD_OPCODES = new Set<Opcode>([G.SHL, G.LSHR, G.ASHR, G.AND, G.SEXT_INREG, G.SEXT, G.ZEXT, G.ANYEXT, G.TRUNC]);

/** What `mi` computes, from each source further up the chain in turn. */
function fieldsOf(mi: Instr, depth: number): BitField[] {
  if (!FIELD_OPCODES.has(mi.opcode)) return [];
  const source = mi.reg(1);
  const def = nearby(mi, source);
  // A cast costs nothing, so it may stay for other readers.
  const isFree = def?.opcode === G.TRUNC || def?.opcode === G.ANYEXT || onlyFor(mi, source);
  const whole = { source, lsb: 0, width: mi.type(1).bits, position: 0, isSigned: false };
  const before = def && isFree && depth > 1 ? fieldsOf(def, depth - 1) : [];
  return [whole, ...before].flatMap((field) => apply(mi, field) ?? []);
}

export const isOneMove = ({ lsb, position }: BitField): boolean => lsb === 0 || position === 0;

/** The field that stands for the longest chain. */
export const fieldOf = (mi: Instr, fits: (field: BitField) => boolean): BitField | undefined =>
  fieldsOf(mi, DEEPEST).findLast(fits);

const [LSL, LSR, ASR, AND] = ['LSL?i', 'LSR?i', 'ASR?i', 'AND?ri'].map((name) => sized(name));

function move(b: Builder, result: Reg, bits: number, field: BitField): void {
  const { source, lsb, width, position, isSigned } = field;
  const letter = generalLetter(bits);
  const extension = lsb + position === 0 ? { 8: 'B', 16: 'H', 32: 'W' }[width] : undefined;
  if (width === bits) b.copy(result, resized(b, source, bits));
  else if (extension && isSigned) b.insert(op(`SXT${extension}${letter}`), [result, resized(b, source, 32)]);
  else if (lsb + width <= 32 && position + width <= 32 && bits === 64 && !isSigned) moveInLowHalf(b, result, field);
  else b.insert(...plainMove(result, resized(b, source, bits), bits, field));
}

function plainMove(result: Reg, source: Reg, bits: number, field: BitField): Parameters<Builder['insert']> {
  const { lsb, width, position, isSigned } = field;
  const name = (stem: string): string => `${isSigned ? 'S' : 'U'}${stem}${generalLetter(bits)}`;
  if (width === bits) return [op('MOVWr'), [result, source]];
  if (lsb === position && !isSigned)
    return [AND(bits), [result, source, BigInt.asIntN(bits, allOnes(width) << BigInt(lsb))]];
  if (position > 0)
    return position + width === bits
      ? [LSL(bits), [result, source, position]]
      : [op(name('BFIZ')), [result, source, position, width]];
  return lsb + width === bits
    ? [(isSigned ? ASR : LSR)(bits), [result, source, lsb]]
    : [op(name('BFX')), [result, source, lsb, width]];
}

/** A 32-bit source then needs no wider register. */
function moveInLowHalf(b: Builder, result: Reg, field: BitField): void {
  const isNarrow = bitsIn(b, field.source) === 32 || field.width === 32;
  if (!isNarrow) b.insert(...plainMove(result, field.source, 64, field));
  else {
    const [opcode, operands] = plainMove(result, resized(b, field.source, 32), 32, field);
    b.insert(op(opcode.name + WHOLE), operands);
  }
}

/** Returns false if one instruction cannot do what `root` does. */
export function moveBitField(b: Builder, root: Instr): boolean {
  const field = fieldOf(root, (each) => isOneMove(each) || (each.lsb === each.position && !each.isSigned));
  if (!field) return false;
  const { bits } = root.type(0);
  if (field.lsb + field.width <= bits) move(b, root.reg(0), bits, field);
  else {
    const wide = b.regOf(gpr64);
    move(b, wide, 64, field);
    b.insert(Pseudo.EXTRACT_SUBREG, [root.reg(0), wide, sub32]);
  }
  return true;
}
