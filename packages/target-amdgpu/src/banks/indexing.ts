// An element of a vector at an index that is not a constant. The hardware indexes registers only by a uniform index, and
// VGPRs only by words. Otherwise, and where the vector is short, the index is compared with every element's.
import { type Builder, G, type Instr, IntPredicate, type LLT, type Reg, s1, s32 } from '@gisel/core';
import { type BankRowsFor, assignedBank } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { into, isScalar, isScalarAt, replaceWithParts, sgpr, vcc, vgpr, wordsOf } from './common.js';

const indexOf = (mi: Instr): Reg => mi.reg(mi.numOperands - 1);

function prefersSelects(mi: Instr, gpu: Gpu): boolean {
  const { lanes, elementBits } = mi.type(1);
  if (elementBits < 32 || !isScalarAt(mi, mi.numOperands - 1)) return true;
  const instructions = lanes + (lanes * elementBits) / 32;
  return instructions <= (gpu.usesVgprIndexMode ? 16 : 15);
}

/** What one select or one indexed move can choose of an element. */
const pieceOf = (mi: Instr): LLT => (mi.type(1).elementBits === 64 && !isScalarAt(mi, 0) ? s32 : mi.type(1).element);

const asWords = ({ bits }: LLT): LLT => s32.withLanes(bits / 32);

/** The pieces of each element, and a maker of the condition that the index is some number. */
function spread(b: Builder, mi: Instr): { elements: Reg[][]; indexIs: (number: number) => Reg } {
  const bank = isScalarAt(mi, 0) ? sgpr : vgpr;
  const { regs } = into(b, bank).fn;
  const given = indexOf(mi);
  const index = assignedBank(b.fn, given) === bank ? given : b.copy(s32, given);
  const pieces = b.unmerge(pieceOf(mi), mi.reg(1));
  const { lanes } = mi.type(1);
  const count = pieces.length / lanes;
  return {
    elements: Array.from({ length: lanes }, (_, i) => pieces.slice(i * count, (i + 1) * count)),
    indexIs(number) {
      const constant = b.constant(regs.create(s32, sgpr), number);
      return b.compare(IntPredicate.eq, bank === sgpr ? s32 : regs.create(s1, vcc), index, constant);
    },
  };
}

function extractBySelects(b: Builder, mi: Instr): void {
  const piece = pieceOf(mi);
  const { elements, indexIs } = spread(b, mi);
  const chosen = elements.reduce((earlier, element, i) => {
    const isHere = indexIs(i);
    return element.map((each, k) => b.select(piece, isHere, each, earlier[k]));
  });
  if (chosen.length === 1) b.replace(mi, G.COPY, [mi.reg(0), chosen[0]]);
  else
    replaceWithParts(
      b,
      mi,
      chosen.map((each) => b.copy(piece, each)),
    );
}

function insertBySelects(b: Builder, mi: Instr): void {
  const piece = pieceOf(mi);
  const inserted = piece === mi.type(2) ? [mi.reg(2)] : wordsOf(b, mi.reg(2));
  const { elements, indexIs } = spread(b, mi);
  const inBank = (reg: Reg): Reg => (assignedBank(b.fn, reg) === b.bank ? reg : b.copy(piece, reg));
  const pieces = elements.flatMap((element, i) => {
    const isHere = indexIs(i);
    return element.map((old, k) => b.select(piece, isHere, inBank(inserted[k]), old));
  });
  if (inserted.length === 1) replaceWithParts(b, mi, pieces);
  else b.replace(mi, G.BITCAST, [mi.reg(0), b.merge(asWords(mi.type(0)), pieces)]);
}

/** The vector as words, and the indices of the two words of the element. */
function byWords(b: Builder, mi: Instr): [vector: Reg, indices: Reg[]] {
  const bank = isScalarAt(mi, 0) ? sgpr : vgpr;
  const vector = into(b, bank).bitcast(asWords(mi.type(1)), mi.reg(1));
  const one = into(b, sgpr).constant(s32, 1);
  const low = b.shl(s32, indexOf(mi), one);
  const indices = [low, b.add(s32, low, one)];
  into(b, bank);
  return [vector, indices];
}

function extractWords(b: Builder, mi: Instr): void {
  const [vector, indices] = byWords(b, mi);
  replaceWithParts(
    b,
    mi,
    indices.map((index) => b.binary(G.EXTRACT_VECTOR_ELT, s32, vector, index)),
  );
}

function insertWords(b: Builder, mi: Instr): void {
  const words = wordsOf(b, mi.reg(2));
  const [vector, indices] = byWords(b, mi);
  const type = b.typeOf(vector);
  const result = indices.reduce((old, index, i) => b.ternary(G.INSERT_VECTOR_ELT, type, old, words[i], index), vector);
  b.replace(mi, G.BITCAST, [mi.reg(0), result]);
}

export function indexingRows(on: BankRowsFor, gpu: Gpu): void {
  const bySelects = (mi: Instr): boolean => prefersSelects(mi, gpu);
  const scalarBySelects = (mi: Instr): boolean => isScalar(mi) && bySelects(mi);
  const has64BitElements = (mi: Instr): boolean => mi.type(1).elementBits === 64;
  on(G.EXTRACT_VECTOR_ELT)
    .map([sgpr], { if: scalarBySelects, rewrite: extractBySelects })
    .map([sgpr], { if: isScalar })
    .map([vgpr, undefined], { if: bySelects, rewrite: extractBySelects })
    .map([vgpr, vgpr, sgpr], { if: has64BitElements, rewrite: extractWords })
    .map([vgpr, vgpr, sgpr]);
  on(G.INSERT_VECTOR_ELT)
    .map([sgpr], { if: scalarBySelects, rewrite: insertBySelects })
    .map([sgpr], { if: isScalar })
    .map([vgpr, vgpr, undefined], { if: bySelects, rewrite: insertBySelects })
    .map([vgpr, vgpr, undefined, sgpr], { if: has64BitElements, rewrite: insertWords })
    .map([vgpr, vgpr, undefined, sgpr]);
}
