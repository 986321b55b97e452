// VOP1, VOP2, VOPC and VOP3, with their SDWA and DPP forms. One row serves all the encodings of an instruction.
import { type Operand, type Type, widthOf } from '../machine/operand.js';
import { EXEC, FIRST_VGPR, VCC } from '../machine/registers.js';
import { type VectorOp, runOnce, runVector } from '../machine/vector-unit.js';
import { bit, field } from '../numbers.js';
import { Gen, isGfx9 } from '../processors.js';
import type { Operation } from '../semantics/operation.js';
import { type Decoding, type Execute, LITERAL } from './decoding.js';
import { decodeShuffle, hasDppModifiers, isDpp } from './dpp.js';
import type { Encoding } from './table.js';
import { VECTOR_TABLE } from './vector-table.js';

const SDWA = 0xf9;
const SCALES = [1, 2, 4, 0.5];

function masks(d: Decoding, row: Operation, codeIn: number, codeOut: number): Pick<VectorOp, 'maskIn' | 'masksOut'> {
  const compareAndExec = d.gen < Gen.GFX10 ? [codeOut, EXEC] : [EXEC];
  const codesOut = row.flagOut === 'exec' ? compareAndExec : row.flagOut ? [codeOut] : [];
  return {
    maskIn: row.flagIn && d.maskSource(row.flagIn === 'vcc' ? VCC : codeIn),
    masksOut: codesOut.map((code) => d.maskResult(code)),
  };
}

function keepingHalf(d: Decoding, row: Operation, result: Operand): Operand {
  if (d.gen >= Gen.GFX10 || (isGfx9(d.gen) && row.keepsHalfOnGfx9)) result.rest = 'kept';
  return result;
}

/** An operation in a 32-bit encoding, or half of a VOPD. `first` and `second` are source codes. */
export function shortForm(
  d: Decoding,
  row: Operation,
  to: number,
  first: number,
  second: number,
  mask = VCC,
): VectorOp {
  const codes = [first, second, FIRST_VGPR + to];
  if (row.literalAt !== undefined) codes.splice(row.literalAt, 0, LITERAL);
  return {
    row,
    sources: row.sources.map((type, index) => d.shortSource(codes[index], type)),
    result: row.result === 'none' ? undefined : keepingHalf(d, row, d.shortResult(to, row.result)),
    ...masks(d, row, VCC, mask),
  };
}

/** An SDWA selector names a byte, a half or the word. */
function selectPart(d: Decoding, operand: Operand, selector: number): Operand {
  if (selector === 7 || operand.isWide) d.unknown('an invalid SDWA selector');
  if (selector < 4) return operand.select(8 * selector, 8);
  return selector < 6 ? operand.select(16 * (selector - 4), 16) : operand;
}

function sdwaForm(d: Decoding, row: Operation, to: number, second: number): VectorOp {
  const word = d.word(1);
  const isExtended = d.gen >= Gen.GFX9;
  const codeOf = (index: number, scalarBit: number): number =>
    (isExtended && bit(word, scalarBit) ? 0 : FIRST_VGPR) + index;
  const mask = row.result === 'none' && isExtended && bit(word, 15) ? field(word, 14, 8) : VCC;
  const op = shortForm(d, row, to, codeOf(field(word, 7, 0), 23), codeOf(second, 31), mask);
  op.sources.slice(0, 2).forEach((source, index) => {
    const bits = word >>> (16 + 8 * index);
    selectPart(d, source, bits & 7).modify(bit(bits, 5), bit(bits, 4)).extendsSign = bit(bits, 3);
  });
  if (!op.result) return op;
  const selector = field(word, 10, 8);
  const rest = (['zero', 'sign', 'kept'] as const).at(field(word, 12, 11)) ?? d.unknown('an invalid SDWA selector');
  selectPart(d, op.result, selector).rest = selector === 6 ? 'zero' : rest;
  return { ...op, clamps: bit(word, 13), scale: isExtended ? SCALES[field(word, 15, 14)] : 1 };
}

function decodeShort(d: Decoding, encoding: Encoding, opcode: number): Execute {
  const word = d.word(0);
  const row = d.row(VECTOR_TABLE, encoding, opcode);
  if ('build' in row) return row.build(d, word);
  const [to, first, second] = [field(word, 24, 17), field(word, 8, 0), field(word, 16, 9)];
  if (first === SDWA && d.gen < Gen.GFX11) return runVector(d.gen, sdwaForm(d, row, to, second));
  if (!isDpp(first, d.gen)) return runVector(d.gen, shortForm(d, row, to, first, FIRST_VGPR + second));
  const extra = d.word(1);
  const op = shortForm(d, row, to, FIRST_VGPR + field(extra, 7, 0), FIRST_VGPR + second);
  if (op.sources[0].isWide) d.unknown('DPP of 64 bits');
  if (hasDppModifiers(first)) {
    op.sources.slice(0, 2).forEach((source, i) => source.modify(bit(extra, 21 + 2 * i), bit(extra, 20 + 2 * i)));
  }
  return runVector(d.gen, { ...op, shuffle: decodeShuffle(d, first, extra) });
}

export const decodeVop1 = (d: Decoding): Execute => decodeShort(d, 'vop1', field(d.word(0), 16, 9));
export const decodeVop2 = (d: Decoding): Execute => decodeShort(d, 'vop2', field(d.word(0), 30, 25));
export const decodeVopc = (d: Decoding): Execute => decodeShort(d, 'vopc', field(d.word(0), 24, 17));

/** VOP3's opcode space holds those of the short encodings. */
function placeOf(gen: Gen, opcode: number): [Encoding, number] {
  const firstUnary = gen < Gen.GFX10 ? 0x140 : 0x180;
  if (opcode < 0x100) return ['vopc', opcode];
  if (opcode < 0x140) return ['vop2', opcode - 0x100];
  return opcode >= firstUnary && opcode < firstUnary + 0x80 ? ['vop1', opcode - firstUnary] : ['vop3', opcode];
}

/** Its modifiers hold a truth table, with a bit for each combination of the three sources' bits. */
function bitwiseTable(d: Decoding, row: Operation, to: number, codes: readonly number[]): Execute {
  const table = field(d.word(1), 31, 29) | (field(d.word(0), 10, 8) << 3) | (field(d.word(1), 28, 27) << 6);
  if (field(d.word(0), 14, 11) !== 0) d.unknown(`${row.name} with op_sel`);
  const compute: Operation['compute'] = (a, b, c) => {
    let bits = 0;
    for (let i = 0; i < 8; i++) {
      if (bit(table, i))
        bits |= [c, b, a].reduce((all: number, each, k) => all & (bit(i, k) ? Number(each) : ~Number(each)), -1);
    }
    return bits;
  };
  const sources = row.sources.map((type, i) => d.source(codes[i], type));
  return runVector(d.gen, {
    row: { ...row, compute },
    sources,
    result: keepingHalf(d, row, d.vectorResult(to, row.result as Type)),
  });
}

export function decodeVop3(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const [encoding, opcode] = placeOf(d.gen, field(word, 25, 16));
  const row = d.row(VECTOR_TABLE, encoding, opcode);
  if ('build' in row) return encoding === 'vop3' ? row.build(d, word) : d.unknown(`${row.name} in VOP3`);
  if (row.literalAt !== undefined) d.unknown(`${row.name} in VOP3`);
  const to = field(word, 7, 0);
  const codes = [field(second, 8, 0), field(second, 17, 9), row.accumulates ? FIRST_VGPR + to : field(second, 26, 18)];
  const shuffle = d.gen >= Gen.GFX11 && isDpp(codes[0], d.gen) ? decodeShuffle(d, codes[0], d.word(2)) : undefined;
  if (shuffle) codes[0] = FIRST_VGPR + field(d.word(2), 7, 0);
  if (d.gen < Gen.GFX10 && codes.includes(LITERAL)) d.unknown('a literal in VOP3');
  if (row.isBitwiseTable) return bitwiseTable(d, row, to, codes);

  // With two results, the mask takes the place of `abs` and `op_sel`.
  const hasTwoResults = row.result !== 'none' && row.flagOut !== undefined;
  const modifiers = hasTwoResults ? 0 : word;
  const selectHalf = (operand: Operand, position: number): Operand =>
    widthOf(operand.type) === 16 && bit(modifiers, 11 + position) ? operand.select(16, 16) : operand;
  const sources = row.sources.map((type, index) => {
    const source = d.source(codes[index], type).modify(bit(modifiers, 8 + index), bit(second, 29 + index));
    return selectHalf(source, row.accumulates && index === 2 ? 3 : index);
  });
  if (shuffle && sources[0].isWide) d.unknown('DPP of 64 bits');
  if (row.isScalar)
    return runOnce(d.gen, { row, sources, result: d.result(to, row.result as Type), clamps: bit(word, 15) });
  return runVector(d.gen, {
    row,
    sources,
    result: row.result === 'none' ? undefined : keepingHalf(d, row, selectHalf(d.vectorResult(to, row.result), 3)),
    ...masks(d, row, codes[2], hasTwoResults ? field(word, 14, 8) : to),
    clamps: bit(word, 15),
    scale: SCALES[field(second, 28, 27)],
    shuffle,
  });
}
