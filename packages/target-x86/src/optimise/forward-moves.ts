// Erases the moves, constants, spills and reloads that put a value where it is already, and reloads from a register that
// still holds the value. It numbers the values in allocated code, forwards, and knows nothing at the head of a loop.
import { type Block, Builder, type FrameObject, type Instr, NO_REG, type Pass, type Reg, RegFlag } from '@gisel/core';
import { ControlFlow } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { R32, R64, RSP, XMM, wholeOf } from '../registers.js';

const TRACKED = [...R64, ...XMM];
/** By register: the place in `TRACKED` of the one that it lies in. */
const PLACES = new Map(TRACKED.map((reg, place) => [reg, place]));
const placeOf = (reg: Reg): number => (reg === NO_REG ? -1 : (PLACES.get(wholeOf(reg)) ?? -1));

/** A value has an even number, and its low half, extended with zeros, the next. */
const lowHalf = (value: number): number => value | 1;

enum Kind {
  Constant,
  Move,
  Reload,
  Spill,
}

/** A 32-bit move of which the name does not end in `_64` is not relied on to clear the top of its register. */
// prettier-ignore
const MOVES = new Map<string, readonly [Kind, bits: number]>([
  ['MOVL_ri', [Kind.Constant, 32]], ['MOVL_ri_64', [Kind.Constant, 32]], ['MOVQ_ri', [Kind.Constant, 64]], ['MOVABSQ_ri', [Kind.Constant, 64]],
  ['MOVL_rr', [Kind.Move, 32]], ['MOVQ_rr', [Kind.Move, 64]], ['MOVAPS_xx', [Kind.Move, 128]],
  ['MOVL_rm', [Kind.Reload, 32]], ['MOVQ_rm', [Kind.Reload, 64]], ['MOVAPS_xm', [Kind.Reload, 128]],
  ['MOVL_mr', [Kind.Spill, 32]], ['MOVQ_mr', [Kind.Spill, 64]], ['MOVAPS_mx', [Kind.Spill, 128]],
]);

interface Contents {
  /** By place. */
  readonly registers: number[];
  readonly slots: Map<FrameObject, number>;
}

function slotOf({ memory }: Instr): FrameObject | undefined {
  const base = memory.length > 0 ? memory[0].base : undefined;
  return base?.kind === 'frame-object' && base.type === 'spill-slot' ? base : undefined;
}

class Forwarder {
  /** By block id. */
  private readonly exits: (Contents | undefined)[] = [];
  private readonly constants = new Map<bigint, number>();
  private latest = 0;

  constructor(private readonly b: Builder) {}

  visit(block: Block): void {
    const contents = this.onEntry(block);
    for (let mi = block.first, next; mi; mi = next) {
      next = mi.next;
      if (!mi.opcode.isDebug && !this.forward(mi, contents)) this.forget(mi, contents);
    }
    this.exits[block.id] = contents;
  }

  private fresh(): number {
    return (this.latest += 2);
  }

  private onEntry({ predecessors }: Block): Contents {
    const first = predecessors.length > 0 ? this.exits[predecessors[0].id] : undefined;
    const slots = new Map<FrameObject, number>();
    if (!first || predecessors.some(({ id }) => !this.exits[id]))
      return { registers: TRACKED.map(() => this.fresh()), slots };
    const registers = first.registers.slice();
    // What no register holds is of no use, and would make the maps long.
    for (const [slot, value] of first.slots) if (this.holderOf(value, first) >= 0) slots.set(slot, value);
    for (let n = 1; n < predecessors.length; n++) {
      const other = this.exits[predecessors[n].id] as Contents;
      for (let i = 0; i < registers.length; i++) if (registers[i] !== other.registers[i]) registers[i] = this.fresh();
      for (const [slot, value] of slots) if (other.slots.get(slot) !== value) slots.delete(slot);
    }
    return { registers, slots };
  }

  private holderOf(value: number, { registers }: Contents): number {
    const place = registers.indexOf(value);
    return place < 0 && value === lowHalf(value) ? registers.indexOf(value - 1) : place;
  }

  /** Returns false unless `mi` only puts a value somewhere. */
  private forward(mi: Instr, contents: Contents): boolean {
    const [kind, bits] = MOVES.get(mi.opcode.name) ?? [];
    // The directives of a prologue are further operands.
    if (bits === undefined || mi.numOperands !== mi.opcode.operands.length) return false;
    const { registers, slots } = contents;
    const sized = (value: number): number => (bits === 32 ? lowHalf(value) : value);
    const source = kind === Kind.Move || kind === Kind.Spill ? placeOf(mi.reg(mi.numOperands - 1)) : -1;
    const slot = slotOf(mi);
    let value: number;
    if (kind === Kind.Spill) {
      if (!slot || slot.size !== bits / 8) return false;
      value = sized(registers[source]);
      if (slots.get(slot) === value) mi.erase();
      slots.set(slot, value);
      return true;
    } else if (kind === Kind.Reload) {
      if (!slot || slot.size !== bits / 8) return false;
      slots.set(slot, (value = slots.get(slot) ?? sized(this.fresh())));
    } else if (kind === Kind.Move) {
      if (TRACKED[source] === RSP || mi.reg(0) === RSP) return false;
      value = sized(registers[source]);
    } else if (mi.isImm(1)) value = this.constant(BigInt.asUintN(bits, mi.bigImm(1)));
    else return false;

    const place = placeOf(mi.reg(0));
    const isLong = kind === Kind.Reload || mi.opcode.name === 'MOVABSQ_ri';
    const holder = isLong ? this.holderOf(value, contents) : -1;
    if ((kind === Kind.Constant ? registers[place] : sized(registers[place])) === value) {
      this.keepAlive(place, mi);
      mi.erase();
      return true;
    }
    if (holder >= 0) {
      this.keepAlive(holder, mi);
      const [name, from] =
        bits === 32 ? ['MOVL_rr', R32[holder]] : [bits === 64 ? 'MOVQ_rr' : 'MOVAPS_xx', TRACKED[holder]];
      this.b.before(mi).insert(op(name), [mi.reg(0), from]);
      mi.erase();
    }
    registers[place] = value;
    return true;
  }

  private constant(bits: bigint): number {
    let value = this.constants.get(bits);
    if (value === undefined) this.constants.set(bits, (value = this.fresh() | Number(bits < 2n ** 32n)));
    return value;
  }

  private forget(mi: Instr, { registers, slots }: Contents): void {
    for (let i = 0; i < mi.numOperands; i++) {
      const place = mi.isDef(i) ? placeOf(mi.reg(i)) : -1;
      if (place >= 0) registers[place] = this.fresh();
      const mask = mi.opcode.isCall ? mi.objectIf(i, 'register-mask') : undefined;
      for (let n = 0; mask && n < TRACKED.length; n++) if (!mask.preserves(TRACKED[n])) registers[n] = this.fresh();
    }
    if (mi.opcode.name === 'XORL_rr' && mi.reg(1) === mi.reg(2)) registers[placeOf(mi.reg(0))] = this.constant(0n);
    if (!mi.opcode.mayStore || slots.size === 0) return;
    if (mi.memory.length === 0) slots.clear();
    for (const { base } of mi.memory) if (base?.kind === 'frame-object') slots.delete(base);
  }

  /** The register is now read at `reader`, and so is live from its definitions to there. */
  private keepAlive(place: number, reader: Instr): void {
    const reg = TRACKED[place];
    const pending: [Block, Instr | undefined][] = [[reader.block, reader.prev]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [block, last] = next;
      if (revive(reg, last) || block.liveIns.some((live) => wholeOf(live) === reg)) continue;
      block.addLiveIn(reg);
      for (const from of block.predecessors) pending.push([from, from.last]);
    }
  }
}

/** Finds the nearest instruction that names `reg`, from `last` back, and has its life go on from there. */
function revive(reg: Reg, last: Instr | undefined): boolean {
  for (let mi = last; mi; mi = mi.prev) {
    let isNamed = false;
    for (let i = 0; i < mi.numOperands; i++) {
      if (!mi.isReg(i) || mi.reg(i) === NO_REG || wholeOf(mi.reg(i)) !== reg) continue;
      mi.setRegFlag(i, RegFlag.Kill | RegFlag.Dead, false);
      isNamed ||= mi.isDef(i) || !mi.hasRegFlag(i, RegFlag.Undef);
    }
    if (isNamed && !mi.opcode.isDebug) return true;
  }
  return false;
}

export const forwardMoves: Pass = {
  name: 'x86-forward-moves',
  run(fn) {
    if (fn.properties.exposesReturnsTwice) return;
    const forwarder = new Forwarder(new Builder(fn));
    for (const block of ControlFlow.of(fn).reversePostOrder) forwarder.visit(block);
  },
};
