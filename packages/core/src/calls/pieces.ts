// Cuts a part of a value into the pieces that registers and stack slots take, and joins them again.
import type { Passing, Splitting } from '../contracts/convention.js';
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT } from '../ir/llt.js';
import type { Reg } from '../ir/register.js';
import { chunks } from '../support/lists.js';
import { alignUp } from '../support/math.js';

const EXTENSIONS = { sign: G.SEXT, zero: G.ZEXT, ones: G.ANYEXT, any: G.ANYEXT };
const ASSERTIONS = { sign: G.ASSERT_SEXT, zero: G.ASSERT_ZEXT, ones: undefined, any: undefined };

export function pieceCount({ value, part, piece, splitting }: Passing): number {
  if (value.byValue) return Math.ceil(value.byValue.size / piece.bytes);
  return splitting ? splitting.count(part.type, piece) : Math.ceil(part.type.bits / piece.bits);
}

export const travelsWhole = ({ part, piece }: Passing): boolean =>
  part.type === piece || (part.type.isPointer && part.type.bits === piece.bits);

const inMemoryOrder = (b: Builder, lowestFirst: Reg[]): Reg[] =>
  b.fn.machine.dataLayout.isBigEndian ? lowestFirst.reverse() : lowestFirst;

export function split(b: Builder, passing: Passing): Reg[] {
  const { value, part, piece, topAligned } = passing;
  if (travelsWhole(passing)) return [part.reg];
  if (piece.isVector) return splitVector(b, passing);
  const { type } = part;
  const wide = LLT.scalar(alignUp(type.bits, piece.bits));
  let bits = part.reg;
  if (type.element.isPointer) bits = b.cast(type.withElementBits(type.elementBits), bits);
  if (type.isVector) bits = b.bitcast(LLT.scalar(type.bits), bits);
  if (wide.bits > type.bits) {
    const extension = passing.extension ?? value.extension ?? 'any';
    bits = b.unary(EXTENSIONS[extension], wide, bits);
    if (extension === 'ones') bits = b.or(wide, bits, b.constant(wide, -1n << BigInt(type.bits)));
    if (topAligned) bits = b.shl(wide, bits, b.constant(wide, wide.bits - type.bits));
  }
  return wide === piece ? [bits] : inMemoryOrder(b, b.unmerge(piece, bits));
}

/** Defines the part's register, of which `pieces` are not the whole as they stand. */
export function join(b: Builder, passing: Passing, pieces: Reg[]): void {
  const { value, part, piece, topAligned, untrusted } = passing;
  if (piece.isVector) {
    joinVector(b, passing, pieces);
    return;
  }
  const { type } = part;
  const wide = LLT.scalar(pieces.length * piece.bits);
  const exact = LLT.scalar(type.bits);
  // Whichever step arrives at the part's own type defines its register.
  const dst = (result: LLT): Reg | LLT => (result === type ? part.reg : result);
  let bits = pieces.length > 1 ? b.merge(dst(wide), inMemoryOrder(b, pieces)) : pieces[0];
  if (wide !== exact) {
    const assertion = wide === piece && !untrusted && ASSERTIONS[passing.extension ?? value.extension ?? 'any'];
    if (topAligned) bits = b.lshr(wide, bits, b.constant(wide, wide.bits - type.bits));
    else if (assertion) bits = b.insert(assertion, [wide, bits, type.bits]).reg(0);
    bits = b.trunc(dst(exact), bits);
  }
  if (type.isVector) bits = b.bitcast(dst(type.withElementBits(type.elementBits)), bits);
  if (type.element.isPointer) b.cast(part.reg, bits);
}

/** A piece that is a vector has the part's lanes, and undefined ones after the last. */
function splitVector(b: Builder, { part: { reg, type }, piece }: Passing): Reg[] {
  if (type.lanes % piece.lanes === 0) return b.unmerge(piece, reg);
  const lanes = type.isVector ? b.unmerge(type.element, reg) : [reg];
  const padding = new Array<Reg>(alignUp(type.lanes, piece.lanes) - type.lanes).fill(b.undef(type.element));
  return chunks([...lanes, ...padding], piece.lanes).map((group) => b.merge(piece, group));
}

function joinVector(b: Builder, { part: { reg, type }, piece }: Passing, pieces: readonly Reg[]): void {
  if (type.lanes % piece.lanes === 0) b.merge(reg, pieces);
  else if (!type.isVector) b.copy(reg, b.unmerge(type, pieces[0])[0]);
  else b.merge(reg, pieces.flatMap((each) => b.unmerge(type.element, each)).slice(0, type.lanes));
}

const laneOf = (passing: Passing, reg: Reg): Passing => ({
  ...passing,
  part: { ...passing.part, reg, type: passing.part.type.element },
});

/** Each lane of a vector is extended to pieces of its own. */
export const laneByLane: Splitting = {
  count: (type, piece) => type.lanes * Math.ceil(type.elementBits / piece.bits),
  split(b, placement) {
    const { reg, type } = placement.part;
    return (type.isVector ? b.unmerge(type.element, reg) : [reg]).flatMap((lane) => split(b, laneOf(placement, lane)));
  },
  join(b, placement, pieces) {
    const { reg, type } = placement.part;
    const lanes = chunks(pieces, pieces.length / type.lanes).map((group) => {
      if (type.element === placement.piece) return group[0];
      const lane = type.isVector ? b.regOf(type.element) : reg;
      join(b, laneOf(placement, lane), group);
      return lane;
    });
    if (type.isVector) b.merge(reg, lanes);
  },
};
