// VOP3P and VOPD: mostly two operations in one instruction.
import { type Operand, type Type, widthOf } from '../machine/operand.js';
import { FIRST_VGPR } from '../machine/registers.js';
import { type VectorOp, runVector } from '../machine/vector-unit.js';
import { bit, field } from '../numbers.js';
import type { Operation } from '../semantics/operation.js';
import { type Decoding, type Execute, constant } from './decoding.js';
import { VECTOR_TABLE } from './vector-table.js';
import { shortForm } from './vector.js';

export function decodePacked(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const row = d.row(VECTOR_TABLE, 'vop3p', field(word, 22, 16));
  if ('build' in row) return row.build(d, word);
  const resultType = row.result as Type;
  // Each of these has a bit for each source: first for the low half of the result, then for the high half.
  const selectors = [field(word, 13, 11), field(second, 28, 27) | (field(word, 14) << 2)];
  const negations = [field(second, 31, 29), field(word, 10, 8)];
  const sourceAt = (index: number, type: Type, half: number): Operand => {
    const source = d.source(field(second, 9 * index + 8, 9 * index), type);
    return widthOf(type) === 16 && bit(selectors[half], index) ? source.select(16, 16) : source;
  };
  const into = (shift: number, sources: Operand[]): VectorOp => {
    const result = d.vectorResult(field(word, 7, 0), resultType).select(shift, widthOf(resultType));
    result.rest = 'kept';
    return { row, sources, result, clamps: bit(word, 15) };
  };
  if (row.packsWords) {
    const wordOf = (half: number): VectorOp => ({
      row,
      sources: row.sources.map((type, i) => {
        // A move takes each of its results from one source, and has a selector for each.
        const [index, selector] = row.sources.length === 1 ? [half, selectors[0]] : [i, selectors[half]];
        const code = field(second, 9 * index + 8, 9 * index);
        const isConstant = code >= 128 && code < FIRST_VGPR;
        if (code >= FIRST_VGPR) d.requireAligned(code, 2);
        const source = !bit(selector, index)
          ? d.source(code, type)
          : isConstant
            ? constant(type, code > 192 && code <= 208 ? -1 : 0)
            : d.source(code + 1, type);
        return source.modify(false, bit(negations[half], index));
      }),
      result: d.vectorResult(field(word, 7, 0) + half, resultType),
      clamps: bit(word, 15),
    });
    return runVector(d.gen, wordOf(0), wordOf(1));
  }
  if (row.mixesInto !== undefined) {
    // The fields of the high half say instead which sources are halves, and which are made absolute.
    const mixed = (i: number): Operand =>
      sourceAt(i, bit(selectors[1], i) ? 'f16' : 'f32', 0).modify(bit(negations[1], i), bit(negations[0], i));
    return runVector(d.gen, into(row.mixesInto, [0, 1, 2].map(mixed)));
  }
  if (widthOf(resultType) === 32 && (selectors[0] || selectors[1] !== 7 || negations.some(Boolean))) {
    d.unknown(`${row.name} with modifiers`);
  }
  const halfOf = (half: number): VectorOp =>
    into(
      16 * half,
      row.sources.map((type, i) => sourceAt(i, type, half).modify(false, bit(negations[half], i))),
    );
  return runVector(d.gen, halfOf(0), widthOf(resultType) === 16 ? halfOf(1) : undefined);
}

export function decodeDual(d: Decoding): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  if (d.limits.waveSize !== 32) d.unknown('VOPD in a wave of 64');
  const half = (opcode: number, to: number, bits: number): VectorOp =>
    shortForm(
      d,
      d.row(VECTOR_TABLE, 'vopd', opcode) as Operation,
      to,
      field(bits, 8, 0),
      FIRST_VGPR + field(bits, 16, 9),
    );
  const x = half(field(word, 25, 22), field(second, 31, 24), word);
  // The two results are in registers of different parity.
  const y = half(field(word, 21, 17), (field(second, 23, 17) << 1) | (field(second, 24) ^ 1), second);
  d.name = `${x.row.name} :: ${y.row.name}`;
  return runVector(d.gen, x, y);
}
