// Operands other than registers and immediates. Each is an object with a `kind`.
import type { Block } from './block.js';
import type { FloatConstant } from './float.js';
import type { FrameObject } from './frame.js';
import type { Predicate } from './predicate.js';
import type { RegisterMask, SubRegIndex } from './register-file.js';
import type { Reg } from './register.js';
import type { Addressable } from './symbols.js';

/** The address of something that the linker places. */
export class SymbolRef {
  readonly kind = 'symbol';

  constructor(
    readonly symbol: Addressable,
    readonly offset: number = 0,
    /** Which part or form of the address is meant, by its name in MIR's `target-flags(...)`. */
    readonly flag?: string,
  ) {}

  withOffset(offset: number): SymbolRef {
    return new SymbolRef(this.symbol, offset, this.flag);
  }

  withFlag(flag: string | undefined): SymbolRef {
    return new SymbolRef(this.symbol, this.offset, flag);
  }
}

export interface IntrinsicRef {
  readonly kind: 'intrinsic';
  /** With `llvm.`, and without type suffixes. */
  readonly name: string;
}

export interface ShuffleMask {
  readonly kind: 'shuffle-mask';
  /** -1 is an undefined lane. */
  readonly lanes: readonly number[];
}

/** One step of call frame information, as `.cfi_<directive> register, offset`. */
export interface CfiDirective {
  readonly kind: 'cfi';
  readonly directive: string;
  readonly register?: Reg;
  readonly offset?: number;
}

/** What no pass looks into, such as metadata, as MIR spells it. */
export interface OpaqueOperand {
  readonly kind: 'opaque';
  readonly text: string;
  /** Of a metadata node that starts with a string, such as the name of a register. */
  readonly string?: string;
}

export type ObjectOperand =
  | Block
  | FrameObject
  | SymbolRef
  | FloatConstant
  | Predicate
  | IntrinsicRef
  | ShuffleMask
  | RegisterMask
  | SubRegIndex
  | CfiDirective
  | OpaqueOperand;

export type OperandKind = 'reg' | 'imm' | ObjectOperand['kind'];
export type OperandOfKind<Kind extends OperandKind> = Extract<ObjectOperand, { kind: Kind }>;

export function sameObjectOperand(a: ObjectOperand, b: ObjectOperand): boolean {
  if (a === b) return true;
  switch (a.kind) {
    case 'symbol':
      return b.kind === a.kind && a.symbol === b.symbol && a.offset === b.offset && a.flag === b.flag;
    case 'float':
      return b.kind === a.kind && a.format === b.format && a.bits === b.bits;
    case 'intrinsic':
      return b.kind === a.kind && a.name === b.name;
    case 'shuffle-mask':
      return b.kind === a.kind && a.lanes.length === b.lanes.length && a.lanes.every((lane, i) => lane === b.lanes[i]);
    case 'cfi':
      return b.kind === a.kind && a.directive === b.directive && a.register === b.register && a.offset === b.offset;
    case 'opaque':
      return b.kind === a.kind && a.text === b.text;
    default:
      return false;
  }
}
