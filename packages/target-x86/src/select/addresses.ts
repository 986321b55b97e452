// Takes an address apart into base + index * scale + displacement, for loads, stores and `lea`.
import {
  type FrameObject,
  G,
  type Instr,
  InstrFlag,
  type LLT,
  NO_REG,
  type Operand,
  type Reg,
  SymbolRef,
} from '@gisel/core';
import { type CustomTerm, type Node, P, type Slot, fitsSigned, loopAround } from '@gisel/core/target';
import { Segment } from '../instructions/row.js';
import { RIP, SEGMENT_SPACES } from '../registers.js';
import { Reach, reachOf } from './reach.js';

const DEEPEST = 4;
/** The small code model leaves this much room on either side of a symbol. */
const SYMBOL_OFFSET_BITS = 24;
/** An object's own offset is yet to be added. */
const FRAME_OFFSET_BITS = 30;

const segmentOf = ({ addressSpace }: LLT): Segment =>
  addressSpace === SEGMENT_SPACES.gs ? Segment.Gs : addressSpace === SEGMENT_SPACES.fs ? Segment.Fs : Segment.None;

export const isSum = (mi: Instr): boolean =>
  mi.opcode === G.PTR_ADD || mi.opcode === G.ADD || (mi.opcode === G.OR && mi.has(InstrFlag.Disjoint));

/** NaN unless it is a constant. It is rounded beyond 53 bits. */
export function constantIn({ fn }: Instr, reg: Reg): number {
  const def = fn.regs.def(reg);
  return def?.opcode === G.CONSTANT ? def.imm(1) : NaN;
}

export class AddressMode {
  base: Reg | FrameObject = NO_REG;
  index: Reg = NO_REG;
  scale = 1;
  offset = 0;
  symbol: SymbolRef | undefined = undefined;
  segment = Segment.None;
  /** How many instructions it makes needless. */
  saved = 0;

  /** `isAccess` is false for `lea`, which takes in only what nothing else reads. */
  private constructor(
    private readonly user: Instr,
    private readonly isAccess: boolean,
  ) {}

  /** For an access by `user` to `pointer`. */
  static of(pointer: Reg, user: Instr): AddressMode {
    const mode = new AddressMode(user, true);
    mode.segment = segmentOf(user.fn.regs.type(pointer));
    if (!mode.takeSymbol(pointer)) mode.add(pointer, 0);
    return mode;
  }

  /** What `mi` computes. It has saved nothing if `lea` cannot do that. */
  static computedBy(mi: Instr): AddressMode {
    const mode = new AddressMode(mi, false);
    if (mode.takeSymbol(mi.reg(0))) mode.saved = 2;
    else if (!mode.absorb(mi, 0) || !mode.isInRange) mode.saved = 0;
    return mode;
  }

  get displacement(): number | SymbolRef {
    const { symbol, offset } = this;
    return !symbol ? offset : offset === 0 ? symbol : new SymbolRef(symbol.symbol, symbol.offset + offset, symbol.flag);
  }

  /** As a builder takes them. */
  get operands(): Operand[] {
    return [this.base, this.scale, this.index, this.displacement, this.segment];
  }

  /** A symbol and constants, from the instruction pointer. */
  private takeSymbol(pointer: Reg): boolean {
    const { fn } = this.user;
    let offset = 0;
    let def = fn.regs.def(pointer);
    for (let depth = 0; def?.opcode === G.PTR_ADD && depth < DEEPEST; depth++) {
      offset += constantIn(def, def.reg(2));
      def = Number.isNaN(offset) ? undefined : fn.regs.def(def.reg(1));
    }
    const symbol = def && symbolIn(def);
    if (!symbol || !fitsSigned(symbol.offset + offset, SYMBOL_OFFSET_BITS) || reachOf(fn, symbol) === Reach.Indirect)
      return false;
    [this.base, this.symbol, this.offset] = [RIP, symbol, offset];
    return true;
  }

  /** Returns false, and changes nothing, if there is no room. */
  private add(reg: Reg, depth: number): boolean {
    const def = depth < DEEPEST ? this.user.fn.regs.def(reg) : undefined;
    if (def) {
      const { base, index, scale, offset, symbol, saved } = this;
      if (this.absorb(def, depth) && this.isInRange) return true;
      this.restore(base, index, scale, offset, symbol, saved);
    }
    return this.addRegister(reg);
  }

  private restore(
    base: Reg | FrameObject,
    index: Reg,
    scale: number,
    offset: number,
    symbol: SymbolRef | undefined,
    saved: number,
  ): void {
    this.base = base;
    this.index = index;
    this.scale = scale;
    this.offset = offset;
    this.symbol = symbol;
    this.saved = saved;
  }

  private get isInRange(): boolean {
    const { base, offset, symbol } = this;
    if (symbol) return typeof base === 'number' && fitsSigned(symbol.offset + offset, SYMBOL_OFFSET_BITS);
    return fitsSigned(offset, typeof base === 'number' ? 32 : FRAME_OFFSET_BITS);
  }

  private addRegister(reg: Reg): boolean {
    if (this.base === NO_REG) this.base = reg;
    else if (this.index === NO_REG) this.index = reg;
    else return false;
    return true;
  }

  private absorb(def: Instr, depth: number): boolean {
    switch (def.opcode) {
      case G.CONSTANT:
        this.offset += def.imm(1);
        return fitsSigned(def.imm(1), 32);
      case G.FRAME_INDEX: {
        const { base } = this;
        if (typeof base !== 'number' || (base !== NO_REG && !this.addRegister(base))) return false;
        this.base = def.object(1, 'frame-object');
        this.saved++;
        return true;
      }
      case G.INTTOPTR:
      case G.PTRTOINT:
        return this.add(def.reg(1), depth + 1);
      case G.SHL:
      case G.MUL:
        return this.absorbProduct(def);
      default:
        return isSum(def) ? this.absorbSum(def, depth) : this.absorbSymbol(def);
    }
  }

  private absorbSymbol(def: Instr): boolean {
    const symbol = symbolIn(def);
    if (!symbol || this.symbol || reachOf(def.fn, symbol) !== Reach.Absolute) return false;
    this.symbol = symbol;
    this.saved++;
    return true;
  }

  private absorbSum(sum: Instr, depth: number): boolean {
    const [left, right] = [sum.reg(1), sum.reg(2)];
    const isOffset = !Number.isNaN(constantIn(sum, right));
    if (!(isOffset && this.isAccess) && !this.isWorthTaking(sum)) return false;
    const { base, index, scale, offset, symbol } = this;
    const saved = ++this.saved;
    if (this.add(left, depth + 1) && this.add(right, depth + 1)) return true;
    this.restore(base, index, scale, offset, symbol, saved);
    if (this.add(right, depth + 1) && this.add(left, depth + 1)) return true;
    this.restore(base, index, scale, offset, symbol, saved);
    return this.addRegister(left) && this.addRegister(right);
  }

  private absorbProduct(product: Instr): boolean {
    const by = constantIn(product, product.reg(2));
    const factor = product.opcode === G.SHL ? 2 ** by : by;
    const isScale = factor === 2 || factor === 4 || factor === 8;
    const takesBase = factor === 3 || factor === 5 || factor === 9;
    const hasRoom = this.index === NO_REG && (isScale || (takesBase && this.base === NO_REG));
    if (!hasRoom || !this.isWorthTaking(product)) return false;
    this.index = product.reg(1);
    this.scale = isScale ? factor : factor - 1;
    this.saved++;
    const sum = product.fn.regs.def(this.index);
    const offset = sum && isSum(sum) ? this.offset + factor * constantIn(sum, sum.reg(2)) : NaN;
    if (sum && fitsSigned(offset, SYMBOL_OFFSET_BITS) && this.isWorthTaking(sum)) {
      [this.index, this.offset] = [sum.reg(1), offset];
      this.saved++;
    }
    if (takesBase) this.base = this.index;
    return true;
  }

  /** What was computed outside a loop takes one register there, and its sources may take two. */
  private isWorthTaking(def: Instr): boolean {
    const { user } = this;
    const { fn } = user;
    if (def === user) return true;
    if (!this.isAccess) return def.block === user.block && fn.regs.hasOneUse(def.reg(0));
    if (def.block === user.block) return true;
    return fn.machine.options.optLevel > 0 && loopAround(def.block) === loopAround(user.block);
  }
}

function symbolIn(def: Instr): SymbolRef | undefined {
  const { opcode } = def;
  const isSymbol = opcode === G.GLOBAL_VALUE || opcode === G.CONSTANT_POOL || opcode === G.JUMP_TABLE;
  return isSymbol ? def.object(1, 'symbol') : undefined;
}

/** The symbol that `reg` holds, if an instruction can take it as a 32-bit immediate. */
export function absoluteSymbolIn({ fn }: Instr, reg: Reg): SymbolRef | undefined {
  const def = fn.regs.def(reg);
  const symbol = def && symbolIn(def);
  return symbol && reachOf(fn, symbol) === Reach.Absolute ? symbol : undefined;
}

/** What `address` binds, in the order of an instruction's operands: `out(op('MOVL_rm'), ...ADDRESS_SLOTS)`. */
export const ADDRESS_SLOTS: readonly Slot[] = [
  P.reg('base'),
  P.int('scale'),
  P.reg('index'),
  P.object('disp'),
  P.int('segment'),
];

/** Any address. Its size lets an immediate win over a load that would leave the constant to a register. */
const address: CustomTerm = P.custom(
  'address',
  ADDRESS_SLOTS,
  (pointer, m) => {
    const mode = AddressMode.of(pointer, m.root);
    if (typeof mode.base === 'number') m.bindReg(ADDRESS_SLOTS[0], mode.base);
    else m.bindValue(ADDRESS_SLOTS[0], mode.base);
    m.bindValue(ADDRESS_SLOTS[1], mode.scale);
    m.bindReg(ADDRESS_SLOTS[2], mode.index);
    m.bindValue(ADDRESS_SLOTS[3], mode.displacement);
    m.bindValue(ADDRESS_SLOTS[4], mode.segment);
    return true;
  },
  { size: -1 },
);

/** A load that an instruction can do itself. SSE wants 128 bits aligned. */
export const loadOf = (bits: number): Node =>
  P.load(address, {
    type: (type) => type.bits === bits,
    memory: { bits, align: bits === 128 ? 16 : 1 },
  });
