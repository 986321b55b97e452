// Strength reduction, on generic code before the legalizer. Addresses that move in step become one pointer that the
// loop advances, and the exit test may use that pointer, so that the counter dies; or, where accesses take an index, a
// fixed base and the counter. Of the possible rewrites of a loop, it makes the one that leaves the fewest instructions
// to run in an iteration.
import { ControlFlow } from '../../analysis/control-flow.js';
import { usesAsAddress, foldsOffset, hintsOf } from '../../contracts/optimize-hints.js';
import type { Block } from '../../ir/block.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { isPowerOf2, log2 } from '../../support/math.js';
import { removeDeadCode } from '../dead-code.js';
import { type ExitTest, findExitTest } from './exit-tests.js';
import type { Linear } from './linear.js';
import { addPreheaders, enteringBlockOf } from './preheaders.js';
import { Recurrences, type SimpleLoop, incomingFrom } from './recurrences.js';

/** Each pointer takes a register, and across a call one that has to be saved. */
const MOST_POINTERS = 8;
const MOST_POINTERS_WITH_CALLS = 3;
/** The cost of an instruction before the loop, where one in every iteration costs 1. */
const SET_UP = 1 / 16;

/** Accesses whose addresses differ by constants that they can fold, with the pointer that would serve them. */
interface Stream {
  readonly type: LLT;
  readonly start: Linear;
  readonly step: Linear;
  /** The phi that is this pointer already, if there is one. */
  readonly phi: Instr | undefined;
  readonly index: Index | undefined;
  readonly offsets: Map<Instr, number>;
}

/** A phi of the header that an access can scale and add for free, so that a stream needs only a fixed base. */
interface Index {
  readonly phi: Instr;
  readonly start: Linear;
  readonly scale: bigint;
}

/** The streams to rewrite, and how. */
interface Plan {
  readonly chosen: readonly Stream[];
  /** Those streams that have an index use it in place of a pointer. */
  readonly indexes: boolean;
}

export function reduceLoopStrength(fn: MachineFunction): void {
  if (!fn.mayContain(G.BRCOND)) return;
  let flow = ControlFlow.of(fn);
  if (addPreheaders(flow)) flow = ControlFlow.of(fn);
  let changed = false;
  for (const [loop, body] of flow.loops.bodies()) {
    const { header } = loop;
    const preheader = enteringBlockOf(loop, flow);
    const latch = header.predecessors.find((block) => block !== preheader);
    if (preheader?.successors.length !== 1 || header.predecessors.length !== 2 || !latch) continue;
    if (flow.loops.of(latch) !== loop) continue;
    const simple = { preheader, header, latch, body, contains: (block: Block) => flow.loops.contains(loop, block) };
    if (new Reduction(fn, flow, simple, loop.children.length === 0).run()) changed = true;
  }
  if (changed) removeDeadCode(fn);
}

class Reduction {
  private readonly recurrences: Recurrences;
  private readonly streams: Stream[] = [];
  /** The instructions that only serve to compute recurrences, each with those of its readers that do more. */
  private readonly arithmetic = new Map<Instr, Instr[]>();
  private exit: ExitTest | undefined = undefined;
  private calls = false;
  private endsOnlyAtLatch: boolean;

  constructor(
    private readonly fn: MachineFunction,
    private readonly flow: ControlFlow,
    private readonly loop: SimpleLoop,
    isInnermost: boolean,
  ) {
    this.endsOnlyAtLatch = isInnermost;
    this.recurrences = new Recurrences(fn, loop);
  }

  run(): boolean {
    this.findStreams();
    if (this.streams.length === 0) return false;
    this.findArithmetic();
    // Where lanes branch apart, a counter is often the same in all of them and a pointer is not.
    if (!hintsOf(this.fn).seesOtherLanes)
      this.exit = findExitTest(this.loop, this.recurrences, this.streams[0].type.bits);
    let [plan, cost] = this.bestPlan(false);
    if (this.streams.some(({ index }) => index)) {
      const [indexed, less] = this.bestPlan(true);
      if (less < cost) [plan, cost] = [indexed, less];
    }
    if (cost >= this.cost({ chosen: [], indexes: false })) return false;
    this.rewrite(plan);
    return true;
  }

  /** Starts from rewriting every stream, and leaves out each that does not pay for itself. */
  private bestPlan(indexes: boolean): [Plan, cost: number] {
    let plan: Plan = { chosen: this.streams.slice(0, this.calls ? MOST_POINTERS_WITH_CALLS : MOST_POINTERS), indexes };
    let cost = this.cost(plan);
    for (const stream of plan.chosen.toReversed()) {
      const others = { chosen: plan.chosen.filter((other) => other !== stream), indexes };
      const without = this.cost(others);
      if (without <= cost) [plan, cost] = [others, without];
    }
    return [plan, cost];
  }

  private indexFor(type: LLT, step: Linear): Index | undefined {
    const largest = hintsOf(this.fn).largestIndexScale;
    if (largest === undefined || !step.isConstant) return undefined;
    for (let phi = this.loop.header.first; phi?.opcode.isPhi; phi = phi.next) {
      const counter =
        phi.type(0).isScalar && phi.type(0).bits === type.bits ? this.recurrences.of(phi.reg(0)) : undefined;
      if (!counter?.step.isConstant || counter.step.isZero || step.constant % counter.step.constant !== 0n) continue;
      const scale = step.constant / counter.step.constant;
      if (scale > 0n && scale <= largest && isPowerOf2(Number(scale))) return { phi, start: counter.start, scale };
    }
    return undefined;
  }

  private findStreams(): void {
    const { header, latch, body } = this.loop;
    for (let phi = header.first; phi?.opcode.isPhi; phi = phi.next) {
      if (phi.type(0).isPointer) this.join(phi, phi.reg(0));
    }
    for (const block of body) {
      if (block !== latch && !block.successors.every((next) => this.loop.contains(next))) this.endsOnlyAtLatch = false;
      for (let mi = block.first; mi; mi = mi.next) {
        this.calls ||= mi.opcode.isCall;
        if (mi.opcode.isCall || (mi.opcode.hasSideEffects && !mi.opcode.isMeta)) this.endsOnlyAtLatch = false;
        if (mi.memory.length > 0 && usesAsAddress(mi, mi.reg(1))) this.join(mi, mi.reg(1));
      }
    }
  }

  /** `mi` is an access, or a phi of the header. */
  private join(mi: Instr, address: Reg): void {
    const recurrence = this.recurrences.of(address);
    if (!recurrence || recurrence.step.isZero) return;
    const { start, step } = recurrence;
    const phi = mi.opcode.isPhi ? mi : undefined;
    for (const stream of phi ? [] : this.streams) {
      const offset = Number(start.constant - stream.start.constant);
      if (!stream.step.minus(step).isZero || !start.minus(stream.start).isConstant || !foldsOffset(mi, offset))
        continue;
      stream.offsets.set(mi, offset);
      return;
    }
    if (this.streams.length === MOST_POINTERS) return;
    const type = this.fn.regs.type(address);
    this.streams.push({
      type,
      start,
      step,
      phi,
      index: this.indexFor(type, step),
      offsets: new Map(phi ? [] : [[mi, 0]]),
    });
  }

  private findArithmetic(): void {
    const { regs } = this.fn;
    const { arithmetic, loop } = this;
    const moves = (mi: Instr): boolean =>
      mi.numDefs === 1 && loop.contains(mi.block) && this.recurrences.of(mi.reg(0))?.step.isZero === false;
    for (let phi = loop.header.first; phi?.opcode.isPhi; phi = phi.next) if (moves(phi)) arithmetic.set(phi, []);
    for (const [mi, readers] of arithmetic) {
      for (const user of regs.users(mi.reg(0))) {
        if (arithmetic.has(user)) continue;
        if (moves(user)) arithmetic.set(user, []);
        else readers.push(user);
      }
    }
  }

  /** The instructions of an iteration that depend on the choice. */
  private cost(plan: Plan): number {
    const { regs } = this.fn;
    const { chosen, indexes } = plan;
    const tested = this.testedStream(plan);
    const needed = new Set<Instr>();
    let cost = 0;
    for (const { phi, start, index } of chosen) {
      if (indexes && index) {
        needed.add(index.phi);
        cost += SET_UP * (1 + start.multiples.length);
      } else if (phi) needed.add(phi);
      else cost += 1 + SET_UP * (1 + start.multiples.length);
    }
    if (this.exit) cost += tested ? 2 * SET_UP : this.exit.comparison.object(1, 'predicate').isEquality ? 0 : 1;
    for (const [mi, readers] of this.arithmetic) {
      const isServed = (reader: Instr): boolean =>
        reader === this.exit?.comparison
          ? tested !== undefined
          : usesAsAddress(reader, mi.reg(0)) && chosen.some(({ offsets }) => offsets.has(reader));
      if (!readers.every(isServed)) needed.add(mi);
    }
    for (const mi of needed) {
      cost += this.weight(mi);
      for (let i = 1; i < mi.numOperands; i++) {
        const source = regs.def(mi.reg(i));
        if (source && this.arithmetic.has(source)) needed.add(source);
      }
    }
    return cost;
  }

  private weight(mi: Instr): number {
    if (mi.opcode.isPhi || this.isOffset(mi) || this.isIndexing(mi) || this.isScaling(mi)) return 0;
    const frequency = Math.min(1, this.flow.frequencies.of(mi.block) / this.flow.frequencies.of(this.loop.header));
    return mi.opcode === G.MUL ? 2 * frequency : frequency;
  }

  /** A constant that only accesses add, for free. */
  private isOffset(mi: Instr): boolean {
    const { regs } = this.fn;
    const offset = mi.opcode === G.PTR_ADD ? regs.constant(mi.reg(2)) : undefined;
    const folds = (user: Instr): boolean => usesAsAddress(user, mi.reg(0)) && foldsOffset(user, Number(offset));
    return offset !== undefined && regs.users(mi.reg(0)).every(folds);
  }

  /** Likewise an index. */
  private isIndexing(mi: Instr): boolean {
    const { regs } = this.fn;
    if (mi.opcode !== G.PTR_ADD || hintsOf(this.fn).largestIndexScale === undefined) return false;
    return regs.users(mi.reg(0)).every((user) => usesAsAddress(user, mi.reg(0)) || this.isOffset(user));
  }

  /** Likewise the scale of an index. */
  private isScaling(mi: Instr): boolean {
    const { regs } = this.fn;
    const by = mi.opcode === G.SHL ? regs.constant(mi.reg(2)) : undefined;
    const fits = by !== undefined && 2 ** Number(by) <= (hintsOf(this.fn).largestIndexScale ?? 0);
    return fits && regs.users(mi.reg(0)).every((user) => this.isIndexing(user));
  }

  /** A stream whose pointer is at its last address exactly when the counter is at its last value. */
  private testedStream({ chosen, indexes }: Plan): Stream | undefined {
    const { exit, flow, loop } = this;
    const { bits } = this.streams[0].type;
    const fits = (bytes: bigint, width: number): boolean => BigInt.asIntN(width, bytes) === bytes;
    const isCertain = (access: Instr): boolean =>
      access.mem.isSimple && flow.dominators.dominates(access.block, loop.latch);
    return chosen.find(({ step, type, offsets, index }) => {
      if (!exit || (indexes && index) || !step.isConstant || step.constant % exit.step !== 0n || type.bits !== bits)
        return false;
      // A pointer that the loop may not use may have no value.
      if (![...offsets.keys()].some(isCertain)) return false;
      const ratio = step.constant / exit.step;
      if (ratio % 2n !== 0n) return true;
      // An even multiple loses the counter's high bits, so the pointer must not get right round the address space. It
      // cannot if every address up to the end of the count is accessed: they all lie in one object.
      const { constant: distance, isConstant } = exit.distance;
      const isShort =
        isConstant && distance % exit.step === 0n && distance / exit.step >= 0n && fits(distance * ratio, bits);
      return isShort || (fits(step.constant, bits - 2) && this.endsOnlyAtLatch);
    });
  }

  private rewrite(plan: Plan): void {
    const { preheader, latch } = this.loop;
    const b = new Builder(this.fn);
    const tested = this.testedStream(plan);
    for (const stream of plan.chosen) {
      if (plan.indexes && stream.index) {
        this.useIndex(b, stream, stream.index);
        continue;
      }
      const phi = stream.phi ?? this.addPointer(b, stream);
      for (const [access, offset] of stream.offsets)
        access.setReg(1, b.before(access).offsetPointer(phi.reg(0), offset));
      if (stream !== tested || !this.exit) continue;
      const { comparison, predicate, step, distance } = this.exit;
      const last = stream.start.plus(distance.times(stream.step.constant / step));
      const end = last.plus(stream.step).build(b.at(preheader, preheader.firstTerminator), stream.type);
      b.before(comparison).at(latch, latch.firstTerminator);
      b.insert(G.ICMP, [comparison.reg(0), predicate, incomingFrom(phi, latch), end]);
      comparison.erase();
    }
  }

  private useIndex(b: Builder, { type, start, offsets }: Stream, index: Index): void {
    const { preheader } = this.loop;
    const first = start.minus(index.start.times(index.scale));
    const base = first.build(b.at(preheader, preheader.firstTerminator), type);
    const [counter, integer] = [index.phi.reg(0), index.phi.type(0)];
    for (const [access, offset] of offsets) {
      b.before(access);
      const scaled =
        index.scale === 1n ? counter : b.shl(integer, counter, b.constant(integer, log2(Number(index.scale))));
      access.setReg(1, b.offsetPointer(b.ptrAdd(type, base, scaled), offset));
    }
  }

  private addPointer(b: Builder, { type, start, step }: Stream): Instr {
    const { preheader, header, latch } = this.loop;
    b.at(preheader, preheader.firstTerminator);
    const first = start.build(b, type);
    const stride = step.build(b, this.fn.machine.dataLayout.indexType(type.addressSpace));
    const pointer = this.fn.regs.create(type);
    const next = b.at(latch, latch.firstTerminator).ptrAdd(type, pointer, stride);
    return b.at(header, header.first).insert(G.PHI, [pointer, first, preheader, next, latch]);
  }
}
