// The matrix units: MFMA on CDNA, and WMMA from GFX11 on. An instruction computes D = A * B + C with the whole wave, for
// one or several independent blocks. Floats are summed in a double and rounded once, which the hardware need not do.
import { Decoding, type Execute } from '../decode/decoding.js';
import { fileOf } from '../decode/memory-fields.js';
import { type ByGeneration, placesIn } from '../decode/table.js';
import {
  bitsOfBfloat,
  bitsOfHalf,
  bitsOfSingle,
  doubleFromWords,
  halfFromBits,
  highWordOfDouble,
  lowWordOfDouble,
  roundToHalf,
  singleFromBits,
} from '../machine/floats.js';
import { Operand } from '../machine/operand.js';
import { FIRST_AGPR, FIRST_VGPR } from '../machine/registers.js';
import { runVector } from '../machine/vector-unit.js';
import { Wave } from '../machine/wave.js';
import { bit, clamp, field } from '../numbers.js';
import { Gen } from '../processors.js';
import { type Special, special } from './control.js';
import { doubleFma } from './float-math.js';
import { same, typed } from './operation.js';

const [vop1, vop3p] = [placesIn('vop1'), placesIn('vop3p')];

interface Element {
  readonly bits: number;
  /** From its bits, and the high word of a double. */
  decode(low: number, high: number, isSigned: boolean): number;
  /** Its words. */
  encode(value: number, saturates: boolean): number[];
}

const integer = (bits: number): Element => ({
  bits,
  decode: (low, _, isSigned) => (isSigned || bits === 32 ? (low << (32 - bits)) >> (32 - bits) : low),
  encode: (value, saturates) => [saturates ? clamp(value, -(2 ** 31), 2 ** 31 - 1) : value],
});

const ELEMENTS: Readonly<Record<string, Element>> = {
  f64: { bits: 64, decode: doubleFromWords, encode: (value) => [lowWordOfDouble(value), highWordOfDouble(value)] },
  f32: { bits: 32, decode: singleFromBits, encode: (value) => [bitsOfSingle(value)] },
  f16: { bits: 16, decode: halfFromBits, encode: (value) => [bitsOfHalf(roundToHalf(value))] },
  bf16: { bits: 16, decode: (bits) => singleFromBits(bits << 16), encode: (value) => [bitsOfBfloat(value)] },
  ...{ i32: integer(32), i8: integer(8), iu8: integer(8), iu4: integer(4) },
};

/** An element's lane, and its place among the elements in that lane's registers. */
type Position = readonly [lane: number, item: number];

interface Shape {
  /** The rows and the columns of D. */
  readonly size: number;
  readonly depth: number;
  readonly blocks: number;
  readonly sum: Element;
  readonly factor: Element;
}

/** A factor is laid out alike by the rows of A and by the columns of B. */
interface Layout {
  readonly factorItems: number;
  readonly sumItems: number;
  factorAt(block: number, line: number, k: number, resultLane: number): Position;
  sumAt(block: number, row: number, column: number): Position;
}

/** The registers of `items` elements in each lane. A constant stands for every element. */
class Matrix {
  private readonly words: Operand[];
  private readonly isConstant: boolean;

  constructor(
    d: Decoding,
    role: 'source' | 'result',
    code: number,
    private readonly element: Element,
    items: number,
  ) {
    const count = Math.ceil((items * element.bits) / 32);
    this.isConstant = code < FIRST_VGPR;
    if (!this.isConstant) d.requireAligned(code, count);
    this.words = this.isConstant
      ? [d.source(code, element.bits === 64 ? 'f64' : element === ELEMENTS.f16 ? 'h16' : 'u32')]
      : Array.from({ length: count }, (_, i) => d[role](code + i, 'u32'));
  }

  read({ registers }: Wave, [lane, item]: Position, isSigned = true): number {
    const { words, element, isConstant } = this;
    const start = isConstant ? 0 : item * element.bits;
    const low = words[start >> 5].word(registers, lane) >>> (isConstant && element === ELEMENTS.bf16 ? 16 : start);
    const high = element.bits < 64 ? 0 : (words[0].constant?.[1] ?? words[(start >> 5) + 1].word(registers, lane));
    return element.decode(element.bits < 32 ? low & ((1 << element.bits) - 1) : low, high, isSigned);
  }

  write({ registers }: Wave, [lane, item]: Position, value: number, saturates: boolean): void {
    const { bits } = this.element;
    this.element.encode(value, saturates).forEach((word, i) => {
      const operand = this.words[((item * bits) >> 5) + i].select((item * bits) & 31, Math.min(bits, 32));
      operand.rest = 'kept';
      operand.write(registers, lane, word, 0);
    });
  }
}

interface Controls {
  /** The operand codes of D, A, B and C. */
  readonly codes: readonly number[];
  /** Whether the integers of A and of B are signed. */
  readonly signed: readonly boolean[];
  readonly saturates: boolean;
  /** The block of A that a block of D is computed from. */
  readonly blockOfA: (block: number) => number;
}

function multiply(
  d: Decoding,
  { size, depth, blocks, sum, factor }: Shape,
  layout: Layout,
  controls: Controls,
): Execute {
  const { codes, signed } = controls;
  const [a, b] = [1, 2].map((i) => new Matrix(d, 'source', codes[i], factor, layout.factorItems));
  const [c, result] = [
    new Matrix(d, 'source', codes[3], sum, layout.sumItems),
    new Matrix(d, 'result', codes[0], sum, layout.sumItems),
  ];
  return (wave) => {
    const results = Array.from({ length: blocks * size * size }, (_, index): [Position, number] => {
      const [block, row, column] = [Math.floor(index / size / size), Math.floor(index / size) % size, index % size];
      const at = layout.sumAt(block, row, column);
      let total = c.read(wave, at);
      for (let k = 0; k < depth; k++) {
        const left = a.read(wave, layout.factorAt(controls.blockOfA(block), row, k, at[0]), signed[0]);
        const right = b.read(wave, layout.factorAt(block, column, k, at[0]), signed[1]);
        total = sum.bits === 64 ? doubleFma(left, right, total) : left * right + total;
      }
      return [at, total];
    });
    for (const [at, value] of results) result.write(wave, at, value, controls.saturates);
  };
}

const quotient = (a: number, b: number): number => Math.floor(a / b);
const sourceCodes = (d: Decoding): number[] => [0, 9, 18].map((low) => field(d.word(1), low + 8, low));

/** A lane holds a run of one line of a factor, and runs of four rows of one column of the sum. */
function mfmaLayout({ size, depth, blocks, sum }: Shape): Layout {
  const factorItems = (depth * size * blocks) / 64;
  const height = sum.bits === 64 ? 1 : 4;
  const blocksPerItem = Math.ceil((64 * height) / (size * size));
  const rowsPerItem = 64 / blocksPerItem / size;
  const groups = size / (height * rowsPerItem);
  return {
    factorItems,
    sumItems: (blocks * size * size) / 64,
    factorAt: (block, line, k) => [line + size * (block + blocks * quotient(k, factorItems)), k % factorItems],
    sumAt: (block, row, column) => [
      column + size * ((quotient(row, height) % rowsPerItem) + rowsPerItem * (block % blocksPerItem)),
      (row % height) + height * (quotient(row, height * rowsPerItem) + groups * quotient(block, blocksPerItem)),
    ],
  };
}

function mfma(d: Decoding, shape: Shape): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  if (field(second, 31, 29) !== 0) d.unknown(`${d.name} with blgp`);
  const [a, b, c] = sourceCodes(d);
  const file = fileOf(d, word, 15);
  const codes = [
    FIRST_VGPR + file + field(word, 7, 0),
    a + fileOf(d, second, 27),
    b + fileOf(d, second, 28),
    c < FIRST_VGPR ? c : c + file,
  ];
  const broadcast = (1 << field(word, 10, 8)) - 1;
  const blockOfA = (block: number): number => (block & ~broadcast) | (field(word, 14, 11) & broadcast);
  return multiply(d, shape, mfmaLayout(shape), { codes, signed: [true, true], saturates: false, blockOfA });
}

/** GFX11 wants a whole copy of each factor in every 16 lanes, and gives each sum a word. GFX12 spreads and packs them. */
function wmmaLayout(d: Decoding, { depth, sum, factor }: Shape, half: number): Layout {
  const groups = d.limits.waveSize / 16;
  const rows = 16 / groups;
  if (d.gen < Gen.GFX12) {
    const stride = 32 / sum.bits;
    return {
      factorItems: depth,
      sumItems: rows * stride,
      factorAt: (_, line, k, resultLane) => [(resultLane & ~15) + line, k],
      sumAt: (_, row, column) => [16 * (row % groups) + column, quotient(row, groups) * stride + half],
    };
  }
  const factorItems = Math.max(depth / groups, 32 / factor.bits);
  return {
    factorItems,
    sumItems: rows,
    factorAt: (_, line, k) => [16 * quotient(k, factorItems) + line, k % factorItems],
    sumAt: (_, row, column) => [16 * (row >> 3) + (groups === 4 ? 8 * (row & 4) : 0) + column, row % rows],
  };
}

function wmma(d: Decoding, shape: Shape): Execute {
  const [word, second] = [d.word(0), d.word(1)];
  const signs = field(second, 31, 29);
  if (field(word, 10, 8) !== 0 || (signs !== 0 && shape.sum !== ELEMENTS.i32)) d.unknown(`${d.name} with modifiers`);
  return multiply(d, shape, wmmaLayout(d, shape, shape.sum.bits === 16 ? field(word, 13) : 0), {
    codes: [FIRST_VGPR + field(word, 7, 0), ...sourceCodes(d)],
    signed: [bit(signs, 0), bit(signs, 1)],
    saturates: bit(word, 15),
    blockOfA: same,
  });
}

/** A name says all: the type of the sum, the shape, the number of blocks if there are several, and the type of the factors. */
const PRODUCTS: Readonly<Record<string, ByGeneration>> = {
  mfma_f32_32x32x1_2b_f32: { gfx90a: 64 },
  mfma_f32_16x16x1_4b_f32: { gfx90a: 65 },
  mfma_f32_4x4x1_16b_f32: { gfx90a: 66 },
  mfma_f32_32x32x2_f32: { gfx90a: 68 },
  mfma_f32_16x16x4_f32: { gfx90a: 69 },
  mfma_f32_32x32x4_2b_f16: { gfx90a: 72 },
  mfma_f32_16x16x4_4b_f16: { gfx90a: 73 },
  mfma_f32_4x4x4_16b_f16: { gfx90a: 74 },
  mfma_f32_32x32x8_f16: { gfx90a: 76 },
  mfma_f32_16x16x16_f16: { gfx90a: 77 },
  mfma_i32_32x32x4_2b_i8: { gfx90a: 80 },
  mfma_i32_16x16x4_4b_i8: { gfx90a: 81 },
  mfma_i32_4x4x4_16b_i8: { gfx90a: 82 },
  mfma_i32_32x32x8_i8: { gfx90a: 84, gfx942: null },
  mfma_i32_16x16x16_i8: { gfx90a: 85, gfx942: null },
  mfma_i32_32x32x16_i8: { gfx942: 86 },
  mfma_i32_16x16x32_i8: { gfx942: 87 },
  mfma_f32_32x32x4_2b_bf16: { gfx90a: 99, gfx942: 93 },
  mfma_f32_16x16x4_4b_bf16: { gfx90a: 100, gfx942: 94 },
  mfma_f32_4x4x4_16b_bf16: { gfx90a: 101, gfx942: 95 },
  mfma_f32_32x32x8_bf16: { gfx90a: 102, gfx942: 96 },
  mfma_f32_16x16x16_bf16: { gfx90a: 103, gfx942: 97 },
  mfma_f64_16x16x4_f64: { gfx90a: 110 },
  mfma_f32_16x16x32_bf16: { gfx950: 53 },
  mfma_i32_16x16x64_i8: { gfx950: 54 },
  mfma_f32_32x32x16_bf16: { gfx950: 55 },
  mfma_i32_32x32x32_i8: { gfx950: 56 },
  mfma_f32_16x16x32_f16: { gfx950: 84 },
  mfma_f32_32x32x16_f16: { gfx950: 85 },
  wmma_f32_16x16x16_f16: { gfx11: 64 },
  wmma_f32_16x16x16_bf16: { gfx11: 65 },
  wmma_f16_16x16x16_f16: { gfx11: 66 },
  wmma_bf16_16x16x16_bf16: { gfx11: 67 },
  wmma_i32_16x16x16_iu8: { gfx11: 68 },
  wmma_i32_16x16x16_iu4: { gfx11: 69 },
  wmma_i32_16x16x32_iu4: { gfx12: 74 },
};

function product([name, opcode]: [string, ByGeneration]): Special {
  const [unit, sum, extent, ...rest] = name.split('_');
  const [size, , depth] = extent.split('x').map(Number);
  const blocks = rest.length > 1 ? parseInt(rest[0]) : 1;
  const shape = { size, depth, blocks, sum: ELEMENTS[sum], factor: ELEMENTS[rest[rest.length - 1]] };
  return special(`v_${name}`, vop3p(opcode), (d) => (unit === 'mfma' ? mfma : wmma)(d, shape));
}

function move(d: Decoding, to: number, from: number): Execute {
  const row = typed('u32', 'u32')(d.name, [], same);
  return runVector(d.gen, { row, sources: [d.source(from, 'u32')], result: d.vectorResult(to) });
}

export const matrixInstructions = (): Special[] => [
  ...Object.entries(PRODUCTS).map(product),
  special('v_accvgpr_read_b32', vop3p({ gfx90a: 88 }), (d, word) =>
    move(d, field(word, 7, 0), FIRST_AGPR + sourceCodes(d)[0]),
  ),
  special('v_accvgpr_write_b32', vop3p({ gfx90a: 89 }), (d, word) =>
    move(d, FIRST_AGPR + field(word, 7, 0), sourceCodes(d)[0]),
  ),
  special('v_accvgpr_mov_b32', vop1({ gfx90a: 82 }), (d, word) =>
    move(d, FIRST_AGPR + field(word, 24, 17), FIRST_AGPR + field(word, 8, 0)),
  ),
];
