// Sets the flags from a condition, with the cheapest of `cmp`, `test` and `bt` at the narrowest width that serves.
import { type Builder, G, type Instr, IntPredicate, type Predicate, type Reg } from '@gisel/core';
import { bitLength, conditionDef, fitsSigned, fitsUnsigned } from '@gisel/core/target';
import { compareFloats, comparisonOf } from '../float/comparisons.js';
import { bySize } from '../instructions/index.js';
import { Condition, invert } from '../instructions/row.js';
import { absoluteSymbolIn, constantIn } from './addresses.js';
import {
  bitsIn,
  foldableLoad,
  foldableWhole,
  immediateIn,
  insertAccess,
  lowPart,
  resized,
  wrapped,
} from './operands.js';
import { bareAmount } from './shifts.js';

const { eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge } = IntPredicate;
const { E, NE, B, BE, A, AE, L, LE, G: GT, GE, S, NS } = Condition;

// prettier-ignore
const CONDITIONS = new Map<Predicate, Condition>([
  [eq, E], [ne, NE], [ult, B], [ule, BE], [ugt, A], [uge, AE], [slt, L], [sle, LE], [sgt, GT], [sge, GE],
]);

const conditionOf = (predicate: Predicate): Condition => CONDITIONS.get(predicate) ?? E;

const [CMP_RR, CMP_RI, CMP_RM, CMP_MR, CMP_MI] = ['rr', 'ri', 'rm', 'mr', 'mi'].map((form) => bySize(`CMP_${form}`));
const [TEST_RR, TEST_RI, TEST_MI, TEST_MR] = ['rr', 'ri', 'mi', 'mr'].map((form) => bySize(`TEST_${form}`));
const [BT_RR, BT_RI] = [bySize('BT_rr'), bySize('BT_ri')];

/** A value that is the extension of the low `bits` of `source`, or of what `load` reads. */
interface Narrow {
  readonly bits: number;
  readonly isSigned: boolean;
  readonly source: Reg;
  readonly load: Instr | undefined;
}

/** Builds, before `root`, what sets the flags from `condition`. Returns what holds of them if that is not zero. */
export function setFlags(b: Builder, root: Instr, condition: Reg): Condition {
  const def = conditionDef(root, condition);
  if (def?.opcode === G.ICMP) return compare(b, root, def);
  if (def?.opcode === G.FCMP) return compareFloats(b, root, comparisonOf(def));
  return new Comparison(b, root).withConstant(ne, condition, 0);
}

/** The same for what a G_ICMP compares. */
export function compare(b: Builder, root: Instr, icmp: Instr): Condition {
  const comparison = new Comparison(b, root);
  const predicate = icmp.object(1, 'predicate');
  const [left, right] = [icmp.reg(2), icmp.reg(3)];
  const [first, second] = [immediateIn(icmp, left), immediateIn(icmp, right)];
  if (Number.isSafeInteger(second) && comparison.takes(left, second))
    return comparison.withConstant(predicate, left, second);
  if (fitsSigned(first, 32)) return comparison.withConstant(predicate.swapped, right, first);
  return comparison.ofRegisters(predicate, left, right);
}

const holds = ({ bits, isSigned }: Narrow, value: number): boolean =>
  (isSigned ? fitsSigned : fitsUnsigned)(value, bits);

class Comparison {
  constructor(
    private readonly b: Builder,
    private readonly root: Instr,
  ) {}

  takes(left: Reg, value: number): boolean {
    if (fitsSigned(value, 32)) return true;
    const narrow = this.alreadyNarrow(left);
    return narrow !== undefined && holds(narrow, value);
  }

  withConstant(predicate: Predicate, left: Reg, value: number): Condition {
    const { b, root } = this;
    if (value === 1 && predicate === slt) return this.withConstant(sle, left, 0);
    if (value === -1 && predicate === sgt) return this.withConstant(sge, left, 0);
    const mask = value === 0 && predicate.isEquality ? this.onlyFor(left) : undefined;
    if (mask?.opcode === G.AND) return invert(this.ofBits(mask), predicate === eq);

    const found = this.narrowed(left) ?? (fitsSigned(value, 32) ? undefined : this.alreadyNarrow(left));
    // A 16-bit immediate stalls the decoder of some processors.
    const stalls = found?.bits === 16 && !found.load && !fitsSigned(value, 8);
    const narrow = found && holds(found, value) && !stalls ? found : undefined;
    const bits = narrow?.bits ?? bitsIn(b, left);
    const load = narrow ? narrow.load : foldableWhole(left, root);
    const condition = conditionOf(narrow && !narrow.isSigned ? predicate.unsigned : predicate);
    if (load) insertAccess(b, CMP_MI(bits), [], load, wrapped(value, bits));
    else {
      const reg = narrow ? lowPart(b, narrow.source, bits) : left;
      if (value === 0) b.insert(TEST_RR(bits), [reg, reg]);
      else b.insert(CMP_RI(bits), [reg, wrapped(value, bits)]);
    }
    // Arithmetic leaves the sign of its result, where an overflow would spoil the other two.
    return value !== 0 ? condition : condition === L ? S : condition === GE ? NS : condition;
  }

  ofRegisters(predicate: Predicate, left: Reg, right: Reg): Condition {
    const { b, root } = this;
    const [x, y] = [this.narrowed(left), this.narrowed(right)];
    const either = x ?? y;
    if (either) {
      const [first, second] = [x ?? this.alreadyNarrow(left), y ?? this.alreadyNarrow(right)];
      if (first && second?.bits === first.bits && first.isSigned === second.isSigned) {
        const { bits } = first;
        if (second.load) insertAccess(b, CMP_RM(bits), [lowPart(b, first.source, bits)], second.load);
        else if (first.load) insertAccess(b, CMP_MR(bits), [], first.load, lowPart(b, second.source, bits));
        else b.insert(CMP_RR(bits), [lowPart(b, first.source, bits), lowPart(b, second.source, bits)]);
        return conditionOf(first.isSigned ? predicate : predicate.unsigned);
      }
    }
    const bits = bitsIn(b, left);
    const second = foldableWhole(right, root);
    const first = second ? undefined : foldableWhole(left, root);
    const symbol = absoluteSymbolIn(root, right);
    if (symbol && first) insertAccess(b, CMP_MI(bits), [], first, symbol);
    else if (symbol) b.insert(CMP_RI(bits), [left, symbol]);
    else if (second) insertAccess(b, CMP_RM(bits), [left], second);
    else if (first) insertAccess(b, CMP_MR(bits), [], first, right);
    else if (this.root.opcode === G.SELECT && (predicate === ugt || predicate === ule)) {
      // A conditional move that reads only the carry is quicker.
      b.insert(CMP_RR(bits), [right, left]);
      return conditionOf(predicate.swapped);
    } else b.insert(CMP_RR(bits), [left, right]);
    return conditionOf(predicate);
  }

  /** Returns what holds if `and` leaves any bit. */
  private ofBits(and: Instr): Condition {
    const { b, root } = this;
    const [left, right] = [and.reg(1), and.reg(2)];
    const { bits } = and.type(0);
    const mask = constantIn(and, right);
    const bit = this.variableBit(left, right) ?? this.variableBit(right, left);
    if (bit) {
      b.insert(BT_RR(bits), [bit[0], resized(b, bareAmount(and, bit[1], bits), bits)]);
      return B;
    }
    if (fitsSigned(mask, 32) || fitsUnsigned(mask, 32)) {
      const load = foldableLoad(left, root);
      const width = fitsUnsigned(mask, 8) ? 8 : mask >= 0 ? 32 : bits;
      const part = widthOfMask(mask);
      if (load && load.mem.bits >= width) insertAccess(b, TEST_MI(width), [], load, wrapped(mask, width));
      else if (part === 0) b.insert(TEST_RI(width), [lowPart(b, left, width), wrapped(mask, width)]);
      else {
        const reg = lowPart(b, left, part);
        b.insert(TEST_RR(part), [reg, reg]);
      }
      return NE;
    }
    const only = BigInt.asUintN(bits, b.fn.regs.constant(right) ?? 0n);
    if (only !== 0n && (only & (only - 1n)) === 0n) {
      b.insert(BT_RI(bits), [left, bitLength(only) - 1]);
      return B;
    }
    const load = foldableWhole(left, root) ?? foldableWhole(right, root);
    if (load) insertAccess(b, TEST_MR(bits), [], load, load.reg(0) === left ? right : left);
    else b.insert(TEST_RR(bits), [left, right]);
    return NE;
  }

  /** The value and the bit's number, of `(x >> n) & 1` or of `(1 << n) & x`. */
  private variableBit(shifted: Reg, other: Reg): readonly [Reg, Reg] | undefined {
    const shift = this.onlyFor(shifted);
    if (shift?.opcode !== G.LSHR && shift?.opcode !== G.SHL) return undefined;
    const [value, one] = shift.opcode === G.LSHR ? [shift.reg(1), other] : [other, shift.reg(1)];
    return constantIn(shift, one) === 1 && Number.isNaN(constantIn(shift, shift.reg(2)))
      ? [value, shift.reg(2)]
      : undefined;
  }

  /** What defines `reg`, if nothing else needs it. */
  private onlyFor(reg: Reg): Instr | undefined {
    const { regs } = this.b.fn;
    return regs.hasOneUse(reg) ? regs.def(reg) : undefined;
  }

  /** An extension that a narrower comparison makes needless. */
  private narrowed(reg: Reg): Narrow | undefined {
    const def = this.onlyFor(reg);
    const narrow = def && this.alreadyNarrow(reg);
    if (!narrow) return undefined;
    const source = def.opcode.mayLoad ? reg : def.reg(1);
    const load = foldableLoad(source, this.root);
    if (def.opcode.mayLoad && !load) return undefined;
    return { ...narrow, source, load: load && load.mem.bits === narrow.bits ? load : undefined };
  }

  /** An extension that is made in any case. */
  private alreadyNarrow(source: Reg): Narrow | undefined {
    const def = this.b.fn.regs.def(source);
    const bits = def ? extendedBits(def) : 0;
    if (!def || (bits !== 8 && bits !== 16 && bits !== 32) || bits >= def.type(0).bits) return undefined;
    const { opcode } = def;
    const isSigned = opcode === G.SEXT || opcode === G.SEXT_INREG || opcode === G.SEXTLOAD || opcode === G.ASSERT_SEXT;
    return { bits, isSigned, source, load: undefined };
  }
}

/** 0 unless it keeps just a byte, a word or a doubleword. */
const widthOfMask = (mask: number): number => (mask === 0xff ? 8 : mask === 0xffff ? 16 : mask === 0xffffffff ? 32 : 0);

function extendedBits(def: Instr): number {
  switch (def.opcode) {
    case G.ZEXTLOAD:
    case G.SEXTLOAD:
      return def.mem.bits;
    case G.ZEXT:
    case G.SEXT:
      return def.type(1).bits;
    case G.SEXT_INREG:
    case G.ASSERT_SEXT:
    case G.ASSERT_ZEXT:
      return def.imm(2);
    case G.AND:
      return widthOfMask(constantIn(def, def.reg(2)));
    default:
      return 0;
  }
}
