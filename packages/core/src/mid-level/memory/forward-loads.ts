// A load goes if on every path to it the same bytes were stored or loaded, and not written since. If that holds on all
// the edges into its block but one, it moves to that one. Each load searches back over a bounded stretch of code.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Dominators } from '../../analysis/dominators.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import { addIncoming, incoming, jumpTargetOf } from '../flow/edges.js';
import { Ssa } from '../../ssa/ssa.js';
import { readConstant } from '../values/constant-data.js';
import { constantIn } from '../values/evaluate.js';
import { replaceResult } from '../values/leaves.js';
import { onlyInput } from '../values/number-values.js';
import { isBlockOperation } from '../../alias/addresses.js';
import { Aliasing, type Location, covers, isPlain, memoryInstructions } from './aliasing.js';
import { extractBytes, isPlainType, repeatByte } from './bytes.js';

/** How many blocks and accesses the search for one load may pass. */
const BUDGET = 200;
const MOST_EDGES = 16;

/** What the search of a block ends in, if not in an instruction that has the value. */
enum End {
  Clobbered,
  Top,
}

/** For each block in which a path ends: the instruction with the value. None stands for the phi that is to be made. */
type Sources = Map<Block, Instr | undefined>;

export const forwardLoads = (fn: MachineFunction): boolean => new Forwarding(fn).run();

class Forwarding {
  private readonly dominators: Dominators;
  private readonly aliasing: Aliasing;
  private readonly ssa: Ssa;
  private readonly b: Builder;
  /** By block id. */
  private readonly accesses: (Instr[] | undefined)[] = [];
  private budget = 0;

  constructor(private readonly fn: MachineFunction) {
    this.dominators = ControlFlow.of(fn).dominators;
    this.aliasing = new Aliasing(fn);
    this.ssa = new Ssa(fn, this.dominators);
    this.b = new Builder(fn);
  }

  run(): boolean {
    let changed = false;
    for (const block of this.dominators.blocks) {
      const accesses = this.accessesOf(block);
      for (let i = 0; i < accesses.length; i++) {
        const load = accesses[i];
        const value = load.opcode === G.LOAD && isPlain(load) ? this.valueFor(load, i) : undefined;
        if (value === undefined) continue;
        replaceResult(load, value);
        if (load.type(0).isPointer) this.aliasing.forget();
        changed = true;
      }
    }
    return changed;
  }

  private accessesOf(block: Block): Instr[] {
    return (this.accesses[block.id] ??= memoryInstructions(block));
  }

  private valueFor(load: Instr, index: number): Reg | undefined {
    const location = this.aliasing.locationOf(load);
    this.budget = BUDGET;
    let { block } = load;
    let found = this.search(block, load, location, index);
    while (found === End.Top && block.predecessors.length === 1 && !this.defines(block, location.base)) {
      found = this.search((block = block.predecessors[0]), load, location);
    }
    if (typeof found === 'object') return this.valueFrom(found, load, location);
    const isJoin = block.predecessors.length > 1 && block.predecessors.length <= MOST_EDGES;
    return found === End.Top && isJoin ? this.valueAtJoin(block, load, location, index) : undefined;
  }

  private defines(block: Block, reg: Reg): boolean {
    return this.fn.regs.def(reg)?.block === block;
  }

  /** Backwards, from the access at `end`. */
  private search(block: Block, load: Instr, location: Location, end?: number): Instr | End {
    const accesses = this.accessesOf(block);
    for (let i = (end ?? accesses.length) - 1; i >= 0; i--) {
      const mi = accesses[i];
      if (--this.budget < 0) return End.Clobbered;
      if (mi.erased) continue;
      if (this.provides(mi, load, location)) return mi;
      if (this.aliasing.mayWrite(mi, location)) return End.Clobbered;
    }
    return --this.budget < 0 ? End.Clobbered : End.Top;
  }

  private provides(mi: Instr, load: Instr, location: Location): boolean {
    const type = load.type(0);
    if (isBlockOperation(mi)) {
      const isKnown = mi.hasSimpleAccesses && covers(this.aliasing.locationOf(mi), location);
      return (
        isKnown && isPlainType(this.b, type) && (!mi.opcode.mayLoad || this.copiedConstant(mi, location) !== undefined)
      );
    }
    if (!isPlain(mi) || !covers(this.aliasing.locationOf(mi), location)) return false;
    const source = mi.type(0);
    if (source === type) return true;
    // A wide load is poison if any of its bytes is.
    const isSound = mi.opcode === G.STORE || source.bytes === type.bytes;
    return (
      isSound && source.bits % 8 === 0 && source.bits <= 128 && isPlainType(this.b, source) && isPlainType(this.b, type)
    );
  }

  /** What a copy from constant data leaves at a place. */
  private copiedConstant(copy: Instr, { offset, size }: Location): bigint | undefined {
    const source = constantIn(this.fn, copy.reg(1));
    if (typeof source !== 'object' || size > 8) return undefined;
    const within = offset - this.aliasing.locationOf(copy).offset;
    const value = readConstant(this.fn.module, source.withOffset(source.offset + within), size);
    return typeof value === 'bigint' ? value : undefined;
  }

  private valueFrom(source: Instr, load: Instr, location: Location): Reg {
    const type = load.type(0);
    const b = this.b.after(source);
    if (!isBlockOperation(source))
      return extractBytes(b, source.reg(0), location.offset - this.aliasing.locationOf(source).offset, type);
    if (!source.opcode.mayLoad) return repeatByte(b, source.reg(1), type);
    return extractBytes(
      b,
      b.constant(type.withLanes(1).withElementBits(8 * type.bytes), this.copiedConstant(source, location) ?? 0),
      0,
      type,
    );
  }

  private valueAtJoin(join: Block, load: Instr, location: Location, index: number): Reg | undefined {
    const def = this.fn.regs.def(location.base) as Instr;
    if (def.block === join && !def.opcode.isPhi) return undefined;
    const edges = [];
    let hasGap = false;
    for (const from of join.predecessors) {
      const pointer = def.block === join ? incoming(def, from) : location.base;
      const start = this.aliasing.at(pointer, location.size, location.access);
      const place = { ...start, offset: start.offset + location.offset };
      const sources = this.gather(from, join, load, place);
      if (!sources && (hasGap || !this.mayMoveTo(from, join, load, index))) return undefined;
      hasGap ||= !sources;
      edges.push({ from, pointer, place, sources });
    }

    const { b, ssa } = this;
    const type = load.type(0);
    const phi = b.before(load).at(join, join.first).insert(G.PHI, [type]);
    for (const { from, pointer, place, sources } of edges) {
      const values = new Map<Block, Reg>();
      for (const [block, source] of sources ?? [])
        values.set(block, source ? this.valueFrom(source, load, place) : phi.reg(0));
      if (!sources) values.set(from, this.reload(load, from, pointer, location.offset));
      addIncoming(phi, ssa.variable(type, values).onExit(from), from);
    }
    this.fn.regs.replaceUses(load.reg(0), phi.reg(0));
    const only = onlyInput(phi);
    if (only !== undefined) replaceResult(phi, only);
    return only ?? phi.reg(0);
  }

  /** Follows every path back from the end of a block. None unless each of them has the value. */
  private gather(from: Block, join: Block, load: Instr, location: Location): Sources | undefined {
    const sources: Sources = new Map();
    const blocks = new Set([from]);
    for (const block of blocks) {
      const found = this.search(block, load, location);
      if (typeof found === 'object') sources.set(block, found);
      else if (found === End.Clobbered || this.defines(block, location.base) || block.predecessors.length > MOST_EDGES)
        return undefined;
      else if (block !== join) for (const predecessor of block.predecessors) blocks.add(predecessor);
      else if (this.defines(join, this.aliasing.locationOf(load).base)) return undefined;
      else sources.set(block, undefined);
    }
    return sources;
  }

  /** The load must be sure to run once the edge is taken. On a back edge it would run just as often. */
  private mayMoveTo(from: Block, join: Block, load: Instr, index: number): boolean {
    if (load.block !== join || jumpTargetOf(from) !== join || this.dominators.dominates(join, from)) return false;
    return this.accessesOf(join)
      .slice(0, index)
      .every((mi) => isPlain(mi));
  }

  private reload(load: Instr, block: Block, pointer: Reg, offset: number): Reg {
    const b = this.b.before(load).at(block, block.last);
    const value = b.load(
      load.type(0),
      b.offsetPointer(pointer, offset),
      load.mem.with({ base: undefined, offset: 0, baseAlign: load.mem.align }),
    );
    this.accessesOf(block).push(this.fn.regs.def(value) as Instr);
    return value;
  }
}
