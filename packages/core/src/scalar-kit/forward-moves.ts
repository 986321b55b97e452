// Copy propagation on allocated code, by value numbering. It erases the moves, constants, spills and reloads that put a
// value where it is already, and reloads from a register that still holds the value. It goes forwards once, so it knows
// nothing at the head of a loop.
import { ControlFlow } from '../analysis/control-flow.js';
import type { Pass } from '../contracts/pass.js';
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import { type Reg, RegFlag } from '../ir/register.js';

/** An instruction that only puts a value somewhere. Its result is its first operand, and a constant its second. */
export interface Move {
  /** A `long constant` is worth a copy from a register that has it. */
  readonly kind: 'constant' | 'long constant' | 'copy' | 'reload' | 'spill';
  /** One of 32 bits clears the rest of its register, though nothing relies on that. */
  readonly bits: number;
  /** The operand that a copy or a spill reads. */
  readonly source?: number;
}

export interface Moves {
  /** Those that are followed, each whole. The stack pointer is not among them. */
  readonly registers: readonly Reg[];
  /** By the name of the opcode. */
  readonly moves: Readonly<Record<string, Move | undefined>>;
  /** Whether another instruction leaves 0 in its first operand. */
  clears?(mi: Instr): boolean;
}

/** A value has an even number, and its low half, extended with zeros, the next. */
const lowHalf = (value: number): number => value | 1;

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

  constructor(
    private readonly b: Builder,
    private readonly rules: Moves,
    /** By register: the place in `rules.registers` of the one that it overlaps, or -1. */
    private readonly places: Int16Array,
  ) {}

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
      return { registers: this.rules.registers.map(() => this.fresh()), slots };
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
    const move = this.rules.moves[mi.opcode.name];
    // The directives of a prologue are further operands.
    if (!move || mi.numOperands !== mi.opcode.operands.length) return false;
    const { kind, bits } = move;
    const source = move.source === undefined ? undefined : this.places[mi.reg(move.source)];
    const place = this.places[mi.reg(0)];
    if (source === -1 || (kind !== 'spill' && place < 0)) return false;
    const { registers, slots } = contents;
    const sized = (value: number): number => (bits === 32 ? lowHalf(value) : value);
    const slot = slotOf(mi);
    let value: number;
    if (kind === 'spill' || kind === 'reload') {
      if (!slot || slot.size !== bits / 8) return false;
      const held = slots.get(slot);
      slots.set(slot, (value = source === undefined ? (held ?? sized(this.fresh())) : sized(registers[source])));
      if (kind === 'spill' && held === value) mi.erase();
      if (kind === 'spill') return true;
    } else if (source !== undefined) value = sized(registers[source]);
    else if (mi.isImm(1)) value = this.constant(BigInt.asUintN(bits, mi.bigImm(1)));
    else return false;

    const isLong = kind === 'reload' || kind === 'long constant';
    const holder = isLong ? this.holderOf(value, contents) : -1;
    if ((kind.endsWith('constant') ? registers[place] : sized(registers[place])) === value) {
      this.keepAlive(place, mi);
      mi.erase();
      return true;
    }
    if (holder >= 0) {
      this.keepAlive(holder, mi);
      const { target } = this.b.fn.machine;
      const [whole, low] = [this.rules.registers[holder], target.registers.subRegIndexAt(0, bits)];
      const from = low && target.registers.info(whole).bits > bits ? target.registers.subRegister(whole, low) : whole;
      partOf(target, 'registerUsage').copy(this.b.before(mi), mi.reg(0), from);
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
    const { places, rules } = this;
    for (let i = 0; i < mi.numOperands; i++) {
      const place = mi.isDef(i) ? places[mi.reg(i)] : -1;
      if (place >= 0) registers[place] = this.fresh();
      const mask = mi.opcode.isCall ? mi.objectIf(i, 'register-mask') : undefined;
      for (let n = 0; mask && n < registers.length; n++)
        if (!mask.preserves(rules.registers[n])) registers[n] = this.fresh();
    }
    if (rules.clears?.(mi)) registers[places[mi.reg(0)]] = this.constant(0n);
    if (!mi.opcode.mayStore || slots.size === 0) return;
    if (mi.memory.length === 0) slots.clear();
    for (const { base } of mi.memory) if (base?.kind === 'frame-object') slots.delete(base);
  }

  /** The register is now read at `reader`, and so is live from its definitions to there. */
  private keepAlive(place: number, reader: Instr): void {
    const { places } = this;
    const pending: [Block, Instr | undefined][] = [[reader.block, reader.prev]];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [block, last] = next;
      if (revive(place, last, places) || block.liveIns.some((live) => places[live] === place)) continue;
      block.addLiveIn(this.rules.registers[place]);
      for (const from of block.predecessors) pending.push([from, from.last]);
    }
  }
}

/** Finds the nearest instruction that names the register at `place`, from `last` back, and has its life go on from there. */
function revive(place: number, last: Instr | undefined, places: Int16Array): boolean {
  for (let mi = last; mi; mi = mi.prev) {
    let isNamed = false;
    for (let i = 0; i < mi.numOperands; i++) {
      if (places[mi.reg(i)] !== place) continue;
      mi.setRegFlag(i, RegFlag.Kill | RegFlag.Dead, false);
      isNamed ||= mi.isDef(i) || !mi.hasRegFlag(i, RegFlag.Undef);
    }
    if (isNamed && !mi.opcode.isDebug) return true;
  }
  return false;
}

/** For _beforeEmit_. */
export function forwardMoves(rules: Moves): Pass {
  const placesOf = ({ target: { registers } }: Machine): Int16Array =>
    Int16Array.from({ length: registers.limit }, (_, reg) =>
      rules.registers.findIndex((whole) => registers.overlap(whole, reg)),
    );
  return {
    name: 'forward-moves',
    run(fn) {
      if (fn.properties.exposesReturnsTwice) return;
      const forwarder = new Forwarder(new Builder(fn), rules, fn.machine.get(placesOf));
      for (const block of ControlFlow.of(fn).reversePostOrder) forwarder.visit(block);
    },
  };
}
