// What the tables of Advanced SIMD share: the shapes that a register can have, and the operands that only they take.
import type { LLT } from '@gisel/core';
import { type OperandShape, type OperandSyntax, log2 } from '@gisel/core/target';
import { numberOf } from '../registers.js';
import { binary } from './row.js';

const LANE_LETTERS = 'bhsd';

/** An arrangement of lanes, or a scalar. A row's name is its mnemonic, its result's shape, and a letter for its form. */
export class Shape {
  readonly name: string;
  readonly letter: string;
  /** As the assembler spells it after a register. */
  readonly arrangement: string;

  /** `size` is the logarithm of a lane's bytes. A scalar has no `bits`. */
  constructor(
    readonly size: number,
    readonly bits?: number,
  ) {
    this.letter = 'bhsdq'[size];
    this.arrangement = bits ? `${bits / this.laneBits}${this.letter}` : '';
    this.name = bits ? `v${this.arrangement}` : this.letter;
  }

  get laneBits(): number {
    return 8 << this.size;
  }

  /** With lanes of twice the width. A vector of them fills its register. */
  get wide(): Shape {
    return new Shape(this.size + 1, this.bits && 128);
  }

  get isUpper(): boolean {
    return this.bits === 128;
  }

  /** The top two bits of most instructions. */
  get head(): string {
    return this.bits === 64 ? '00' : '01';
  }

  /** The bit that follows `U`. */
  get isScalar(): number {
    return Number(!this.bits);
  }

  get sizeField(): string {
    return binary(this.size, 2);
  }

  /** In the syntax, the register of this field: `d`, `+d`, `n` or `m`. */
  reg(field: string): string {
    const kind = this.bits ? 'UV'[this.bits >> 7] : this.letter.toUpperCase();
    return `{${field.replace(/\w/, `${kind}$&`)}}${this.bits ? `.${this.arrangement}` : ''}`;
  }
}

/** Vectors of both sizes with lanes of these letters, and scalars of the capital ones. */
export const shapes = (letters: string): Shape[] =>
  Array.from(letters).flatMap((letter) => {
    const size = LANE_LETTERS.indexOf(letter.toLowerCase());
    return letter < 'a' ? new Shape(size) : (size < 3 ? [64, 128] : [128]).map((bits) => new Shape(size, bits));
  });

export const laneLetter = ({ elementBits }: LLT): string => 'bhsdq'.charAt(log2(elementBits) - 3);

export const shapeName = (type: LLT): string => (type.isVector ? `v${type.lanes}` : '') + laneLetter(type);

const REGISTER_COUNT = 32;

/** `count` registers in a row, each of which is an operand. The first stands for them all. */
function registerList(count: number, arrangement: string): OperandSyntax {
  const register = new RegExp(String.raw`v([12]?\d|3[01])\.${arrangement}\b`, 'iy');
  const from = (first: number): number[] => Array.from({ length: count }, (_, n) => (first + n) % REGISTER_COUNT);
  return {
    print: (inst, i) =>
      `{ ${from(numberOf(inst.reg(i)))
        .map((n) => `v${n}.${arrangement}`)
        .join(', ')} }`,
    parse(parser, inst, i) {
      const next = (): number => Number(parser.match(register)?.[1]);
      const numbers = from(parser.accept('{') ? next() : NaN);
      const isRange = count > 1 && parser.accept('-');
      const isRight = isRange
        ? next() === numbers.at(-1)
        : numbers.slice(1).every((n) => parser.accept(',') && next() === n);
      if (Number.isNaN(numbers[0]) || !isRight || !parser.accept('}')) return false;
      const members = inst.row.operands[i].regClass?.members ?? [];
      numbers.forEach((n, k) => inst.setReg(i + k, members.find((each) => numberOf(each) === n) ?? members[0]));
      return true;
    },
  };
}

const NOT_PRINTED: OperandSyntax = { print: () => '', parse: () => true };

/** The syntax of a list whose registers have the first of these `fields`, and the columns of its operands. */
export function listOf(
  kind: string,
  fields: string,
  count: number,
  arrangement: string,
): [string, Record<string, Partial<OperandShape>>] {
  const used = Array.from(fields.slice(0, count));
  const syntaxes = used.map(
    (field, n) => [`R${field}`, { syntax: n ? NOT_PRINTED : registerList(count, arrangement) }] as const,
  );
  return [used.map((field) => `{${kind}${field}}`).join(''), Object.fromEntries(syntaxes)];
}

/** Each byte of 64 bits is all ones or all zeros, as a bit of the operand says. */
export const byteMask: OperandShape = {
  kind: 'imm',
  range: { min: 0, max: 0xff },
  syntax: {
    print: (inst, i) => `#0x${binary(inst.imm(i), 8).replace(/./g, (bit) => (bit === '1' ? 'ff' : '00'))}`,
    parse(parser, inst, i) {
      parser.accept('#');
      const value = parser.expression();
      const bits = typeof value === 'bigint' ? byteMaskOf(value) : undefined;
      if (bits !== undefined) inst.setValue(i, bits);
      return bits !== undefined;
    },
  },
};

export function byteMaskOf(value: bigint): number | undefined {
  const bytes = BigInt.asUintN(64, value).toString(16).padStart(16, '0');
  return /^(00|ff)+$/.test(bytes)
    ? parseInt(
        bytes.replace(/../g, (byte) => (byte === 'ff' ? '1' : '0')),
        2,
      )
    : undefined;
}
