// Builds SSE instructions on virtual registers that have a class and no type, and crosses to and from generic values.
import { type Builder, type Instr, InstrFlag, LLT, type Operand, type Reg, RegFlag, s32 } from '@gisel/core';
import { type PseudoExpansions, allOnes, log2, times } from '@gisel/core/target';
import { insertWithConstant } from '../float/operands.js';
import { ZERO128 } from '../float/pseudos.js';
import { instructions, op } from '../instructions/index.js';
import { gr32, gr64, vr128 } from '../registers.js';

export const REGISTER_BITS = 128;

const ONES128 = instructions.addRow('ONES128', { operands: [{ name: 'd', kind: 'def', regClass: vr128 }] });

export const vectorExpansions: PseudoExpansions = [
  [
    ONES128,
    (b, mi) => {
      const reg = mi.reg(0);
      b.insert(op('PCMPEQD_xx'), [reg, reg, reg]).setRegFlag(1, RegFlag.Undef).setRegFlag(2, RegFlag.Undef);
    },
  ],
];

export const signBit = (bits: number): bigint => 1n << BigInt(bits - 1);

/** The letter by which mnemonics name integer lanes. */
export const letter = (bits: number): string => 'BWDQ'[log2(bits) - 3];

export const unpackStem = (half: number, bits: number): string =>
  `PUNPCK${'LH'[half]}${['BW', 'WD', 'DQ', 'QDQ'][log2(bits) - 3]}`;

/** A lane of a register. */
export interface Place {
  readonly part: Reg;
  readonly index: number;
}

/** What a lane is to be: another, a constant, or anything. */
export type Pick = Place | bigint | undefined;

/** A stem is a mnemonic in capitals. Each method returns the register that it defines. */
export class Sse {
  /** The bits of the registers that were made as constants. */
  readonly constants = new Map<Reg, bigint>();
  /** Where the bytes come from, of the registers that were made by moving and clearing bytes. */
  readonly shuffles = new Map<Reg, readonly Pick[]>();

  constructor(readonly b: Builder) {}

  /** Whether the processor has the instruction on two registers. */
  has(stem: string): boolean {
    const opcode = instructions.named(`${stem}_xx`);
    return opcode !== undefined && instructions.row(opcode)?.requires?.(this.b.fn.subtarget) !== false;
  }

  get hasSse41(): boolean {
    return this.b.fn.subtarget.has('sse4.1');
  }

  /** Any instruction, by its name in MIR. It gets a result if it has one. */
  insert(name: string, ...sources: Operand[]): Instr {
    const opcode = op(name);
    const result = opcode.numDefs > 0 ? opcode.operands[0].regClass : undefined;
    const isQuiet = opcode.raisesFloatExceptions && !this.b.fn.isStrictFloat;
    return this.b.insert(opcode, result ? [result, ...sources] : sources, isQuiet ? InstrFlag.NoFloatExceptions : 0);
  }

  op(stem: string, ...sources: Reg[]): Reg {
    return this.insert(`${stem}_xx`, ...sources).reg(0);
  }

  /** `lanes('PADD', 16, x, y)` is `paddw`. */
  lanes(stem: string, bits: number, ...sources: Reg[]): Reg {
    return this.op(stem + letter(bits), ...sources);
  }

  withImmediate(stem: string, immediate: number, ...sources: Reg[]): Reg {
    return this.insert(`${stem}_xxi`, ...sources, immediate).reg(0);
  }

  shift(stem: string, source: Reg, count: number): Reg {
    return count === 0 ? source : this.insert(`${stem}_xi`, source, count).reg(0);
  }

  zero(): Reg {
    return this.constant(0n);
  }

  /** Made anew for each reader: later passes share, hoist and fold these. */
  constant(bits: bigint): Reg {
    const pseudo = bits === 0n ? ZERO128 : bits === allOnes(REGISTER_BITS) ? ONES128 : undefined;
    const mi = pseudo
      ? this.b.insert(pseudo, [vr128])
      : insertWithConstant(this.b, op('MOVAPS_xm'), [vr128], REGISTER_BITS, bits);
    this.constants.set(mi.reg(0), bits);
    return mi.reg(0);
  }

  constantOfLanes(bits: number, lanes: readonly bigint[]): Reg {
    return this.constant(lanes.reduceRight((all, lane) => (all << BigInt(bits)) | BigInt.asUintN(bits, lane), 0n));
  }

  splat(bits: number, lane: bigint): Reg {
    return this.constant((allOnes(REGISTER_BITS) / allOnes(bits)) * BigInt.asUintN(bits, lane));
  }

  and(x: Reg, y: Reg): Reg {
    const [result, mask] = [this.logic('PAND', x, y, (p, q) => p & q), this.constants.get(y)];
    const bytes = mask === undefined ? undefined : times(16, (i) => (mask >> BigInt(8 * i)) & 0xffn);
    if (bytes?.every((byte) => byte === 0n || byte === 0xffn))
      this.shuffles.set(
        result,
        bytes.map((byte, index) => byte && { part: x, index }),
      );
    return result;
  }

  or(x: Reg, y: Reg): Reg {
    return this.logic('POR', x, y, (p, q) => p | q);
  }

  xor(x: Reg, y: Reg): Reg {
    return this.logic('PXOR', x, y, (p, q) => p ^ q);
  }

  not(x: Reg): Reg {
    return this.xor(x, this.splat(8, -1n));
  }

  /** Each byte of `mask` is all ones or all zeros. */
  select(mask: Reg, ifSet: Reg, ifClear: Reg): Reg {
    const [set, clear] = [this.constants.get(ifSet), this.constants.get(ifClear)];
    if (clear === 0n) return this.and(mask, ifSet);
    if (set === 0n) return this.op('PANDN', mask, ifClear);
    if (set === allOnes(REGISTER_BITS)) return this.or(mask, ifClear);
    return this.or(this.and(ifSet, mask), this.op('PANDN', mask, ifClear));
  }

  /** A generic vector that fills a register. */
  fromWhole(value: Reg): Reg {
    return this.b.copy(vr128, value);
  }

  toWhole(dst: Reg | LLT, source: Reg): Reg {
    return this.b.copy(dst, source);
  }

  /** A generic integer or pointer, in a general register of 32 bits or 64. */
  fromInteger(value: Reg): Reg {
    const { b } = this;
    const { bits } = b.typeOf(value);
    return b.copy(bits === 64 ? gr64 : gr32, bits < 32 ? b.anyext(s32, value) : value);
  }

  /** Defines a generic scalar as the low bits of a register of either bank. */
  toScalar(dst: Reg | LLT, source: Reg): Reg {
    const { b } = this;
    const type = b.typeOf(dst);
    if (type.isPointer) return b.cast(dst, b.copy(LLT.scalar(type.bits), source));
    return type.bits < 32 ? b.trunc(dst, b.copy(s32, source)) : b.copy(dst, source);
  }

  private logic(stem: string, x: Reg, y: Reg, fold: (x: bigint, y: bigint) => bigint): Reg {
    const [left, right] = [this.constants.get(x), this.constants.get(y)];
    return left !== undefined && right !== undefined ? this.constant(fold(left, right)) : this.op(stem, x, y);
  }
}
