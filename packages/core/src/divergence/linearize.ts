// Turns the control flow of a lane into that of a wave. Blocks are laid out in the wave's order, a divergent branch
// narrows the mask of active lanes, and a new block before each stop where lanes wait wakes them.
//
// It requires selected code without phis, and leaves code that an ordinary register allocator cannot get wrong:
// - The mask changes only in terminators, which write no virtual register, so a block has one set of lanes.
// - A block that no lane wants is skipped. So the way that any one lane goes is a path of the new graph with only mask
//   code added, and a value is live wherever an active lane could overwrite it.
import { type Block, Builder, type Instr, type Opcode, type Reg } from '../index.js';
import { type RegClass, findPredecessors, takeSuccessors } from '../target.js';
import { boundLiveRanges } from './live-ranges.js';
import type { Reconvergence } from './reconvergence.js';
import type { Stop } from './wave-order.js';

/** How a target works with masks. What writes `active` must be a terminator. */
export interface MaskInstructions {
  /** The register that has a bit for each active lane. */
  readonly active: Reg;
  readonly maskClass: RegClass;
  /** Sends the lanes of the mask in operand 0 to the block in operand 1, and lets the others go on. */
  readonly divergentBranch: Opcode;
  readonly jump: Opcode;
  readonly jumpIfNoneActive: Opcode;
  readonly jumpIfAnyActive: Opcode;
  /** It must keep the condition of a branch that follows. */
  move(b: Builder, to: Reg, from: Reg | 0n): void;
  combine(b: Builder, operation: 'and' | 'andNot' | 'or', to: Reg, left: Reg, right: Reg): void;
}

/** How the lanes that wait at a stop are known. */
enum Wake {
  /** They are all that ran its parent. */
  All,
  /** They are one side of its parent's branch. */
  Side,
  /** Each edge adds its lanes to a mask. */
  Gathered,
}

/** Some of the active lanes: those in a mask, or those that are not. */
interface Side {
  readonly mask: Reg;
  readonly operation: 'and' | 'andNot';
}

interface Wait {
  readonly wake: Wake;
  /** The block that wakes the lanes. */
  readonly head: Block;
  /** Unless they are gathered, the lanes of the parent. */
  readonly lanes: Reg;
  side: Side | undefined;
  /** Some edge comes with its lanes still active, and they must be told from none. */
  addsToActive: boolean;
}

export function linearize(waits: Reconvergence, masks: MaskInstructions): void {
  const { fn } = waits.order;
  const values = fn.regs.count;
  const blocks = new Linearizer(waits, masks).run();
  boundLiveRanges(waits, blocks, values);
}

class Linearizer {
  private readonly b: Builder;
  private readonly stops: readonly Stop[];
  /** By place. An entrance has an empty block, and a latch has its header's. */
  private readonly bodies: Block[];
  private readonly waitAt: (Wait | undefined)[] = [];
  /** By place: the register that keeps the lanes that ran it. */
  private readonly saved: (Reg | undefined)[] = [];
  private placed: Block | undefined = undefined;

  constructor(
    private readonly waits: Reconvergence,
    private readonly masks: MaskInstructions,
  ) {
    const { fn, stops } = waits.order;
    this.b = new Builder(fn);
    this.stops = stops;
    this.bodies = stops.map(
      (stop) => stop.block ?? (isLatch(stop) ? stop.parent?.block : undefined) ?? fn.createBlock(),
    );
  }

  run(): Block[] {
    const { stops, bodies } = this;
    this.planWaits();
    const successors = stops.map((stop) => stop.block?.successors.slice() ?? []);
    // All at once, since a join may be wide.
    for (const { block } of stops) if (block) takeSuccessors(block);
    findPredecessors(this.b.fn);
    for (const stop of stops) {
      const wait = this.waitAt[stop.place];
      if (wait) this.wake(stop, wait);
      if (isLatch(stop)) continue;
      this.place(bodies[stop.place]);
      if (stop.targets.length > 0) this.leave(stop, successors[stop.place]);
    }
    return bodies;
  }

  private planWaits(): void {
    const { stops, waits, waitAt } = this;
    const { fn } = this.b;
    const closed = findClosedRegions(stops);
    for (const stop of stops) {
      const { parent } = stop;
      if (!parent || !waits.isAwaited(stop)) continue;
      const isSide = stop.followsParent && waits.branches.has(parent);
      const wake = isSide ? Wake.Side : closed[stop.place] ? Wake.All : Wake.Gathered;
      const lanes = wake === Wake.Gathered ? this.newMask() : (this.saved[parent.place] ??= this.newMask());
      waitAt[stop.place] = { wake, head: fn.createBlock(), lanes, side: undefined, addsToActive: false };
    }
    for (const from of stops) {
      for (const to of from.targets) {
        const wait = waitAt[to.place];
        if (wait?.wake === Wake.Gathered && !waits.parks(from, to) && waits.isAwaited(to, from))
          wait.addsToActive = true;
      }
    }
  }

  private wake(stop: Stop, { wake, head, lanes, side, addsToActive }: Wait): void {
    const { b, masks } = this;
    this.place(head);
    if (side) masks.combine(b, side.operation, masks.active, lanes, side.mask);
    else if (addsToActive) masks.combine(b, 'or', masks.active, masks.active, lanes);
    else masks.move(b, masks.active, lanes);
    this.goOn(stop, this.bodies[stop.place], wake === Wake.All ? undefined : this.waits.nextWait(stop, false));
  }

  /** Replaces the branches of a block, or makes the one of an entrance. */
  private leave(stop: Stop, successors: readonly Block[]): void {
    const { b, masks } = this;
    const { block } = b;
    const { targets } = stop;
    if (block.last) b.before(block.last).at(block);
    if (block.last?.opcode === masks.jump) block.last.erase();
    const branch = block.last?.opcode.isBranch ? block.last : undefined;
    const taken = branch && targets[successors.indexOf(branch.object(branch.numExplicit - 1, 'block'))];
    const other = targets.find((target) => target !== taken);
    const isUniform = branch !== undefined && other !== undefined && branch.opcode !== masks.divergentBranch;
    if (!isUniform) branch?.erase();

    this.prepareMasks(stop, isUniform);
    if (!taken || !other) {
      this.save(stop);
      this.follow(stop, targets[0]);
    } else if (isUniform) this.branchUniformly(stop, branch, taken, other);
    else this.diverge(stop, branch.reg(0), taken, other);
  }

  /** Empties the masks that lanes are gathered in from here on, but for those that the block's own edges set. */
  private prepareMasks(stop: Stop, isUniform: boolean): void {
    const { b } = this;
    b.at(b.block, b.block.firstTerminator);
    for (const child of stop.children) {
      const wait = this.waitAt[child.place];
      const isSet = !isUniform && stop.targets.includes(child) && this.waits.parks(stop, child);
      if (wait?.wake === Wake.Gathered && !isSet) this.masks.move(b, wait.lanes, 0n);
    }
  }

  private save({ place }: Stop): void {
    const saved = this.saved[place];
    if (saved !== undefined) this.masks.move(this.b, saved, this.masks.active);
  }

  private branchUniformly(stop: Stop, branch: Instr, taken: Stop, other: Stop): void {
    const { b } = this;
    const { block } = b;
    this.save(stop);
    const [ifTaken, otherwise] = [taken, other].map((target) => {
      if (!this.waits.parks(stop, target)) return this.arrival(stop, target);
      const edge = b.fn.createBlock();
      this.place(edge);
      this.follow(stop, target, true);
      return edge;
    });
    branch.setObject(branch.numExplicit - 1, ifTaken);
    block.addSuccessor(ifTaken);
    b.at(block);
    this.jump(this.masks.jump, otherwise);
  }

  private diverge(stop: Stop, mask: Reg, taken: Stop, other: Stop): void {
    const { b, masks, waits } = this;
    const sideOf = (target: Stop): Side => ({ mask, operation: target === taken ? 'and' : 'andNot' });
    const [near, far] = taken.place < other.place ? [taken, other] : [other, taken];
    this.park(stop, far, sideOf(far));
    if (waits.parks(stop, near)) {
      this.park(stop, near, sideOf(near));
      this.save(stop);
      this.goToSleep(stop);
      return;
    }
    this.save(stop);
    masks.combine(b.at(b.block), sideOf(near).operation, masks.active, masks.active, mask);
    this.goOn(stop, this.arrival(stop, near), waits.isAwaited(near, stop) ? undefined : waits.nextWait(stop));
  }

  /** All active lanes go to `target`. */
  private follow(stop: Stop, target: Stop, isOptional = false): void {
    if (this.waits.parks(stop, target)) {
      this.park(stop, target, undefined, isOptional);
      this.goToSleep(stop);
    } else this.goOn(stop, this.arrival(stop, target), undefined);
  }

  private park(stop: Stop, target: Stop, side: Side | undefined, isOptional = false): void {
    const { b, masks } = this;
    const wait = this.waitAt[target.place] as Wait;
    if (wait.wake === Wake.Side) wait.side = side;
    if (wait.wake !== Wake.Gathered) return;
    const isFirst = target.parent === stop && !isOptional;
    const lanes = isFirst ? wait.lanes : side ? this.newMask() : masks.active;
    if (side) masks.combine(b, side.operation, lanes, masks.active, side.mask);
    else if (isFirst) masks.move(b, lanes, masks.active);
    if (!isFirst) masks.combine(b, 'or', wait.lanes, wait.lanes, lanes);
  }

  /** With all its lanes parked, the wave goes to the next ones that wait. */
  private goToSleep(stop: Stop): void {
    const { b, masks } = this;
    const { head, addsToActive } = this.waitAt[(this.waits.nextWait(stop) as Stop).place] as Wait;
    b.at(b.block);
    if (addsToActive) masks.move(b, masks.active, 0n);
    this.jump(masks.jump, head);
  }

  /** Goes to `block`, or to `ifNone` when no lane is active. */
  private goOn(stop: Stop, block: Block, ifNone: Stop | undefined): void {
    const { b, masks } = this;
    const skip = ifNone && this.waitAt[ifNone.place]?.head;
    const isLatch = stop.cycle?.header.block === block;
    b.at(b.block);
    if (skip) this.jump(isLatch ? masks.jumpIfAnyActive : masks.jumpIfNoneActive, isLatch ? block : skip);
    this.jump(masks.jump, skip && isLatch ? skip : block);
  }

  /** Where an edge that does not park leads. */
  private arrival(from: Stop, to: Stop): Block {
    return this.waits.isAwaited(to, from) ? (this.waitAt[to.place] as Wait).head : this.bodies[to.place];
  }

  private jump(opcode: Opcode, target: Block): void {
    const { block } = this.b.insert(opcode, [target]);
    if (!block.successors.includes(target)) block.addSuccessor(target);
  }

  /** Puts `block` next in the layout, and the builder at its end. */
  private place(block: Block): void {
    this.b.fn.moveBlock(block, this.placed);
    this.placed = block;
    this.b.at(block);
  }

  private newMask(): Reg {
    return this.b.regOf(this.masks.maskClass);
  }
}

const isLatch = (stop: Stop): boolean => stop.cycle?.latch === stop;

/** By place: 1 if no edge leads past it from the stops between its parent and it. */
function findClosedRegions(stops: readonly Stop[]): Uint8Array {
  const closed = new Uint8Array(stops.length);
  const reach = new Int32Array(stops.length);
  for (const { place, targets, children } of stops.toReversed()) {
    for (const target of targets) reach[place] = Math.max(reach[place], target.place);
    for (const child of children) {
      closed[child.place] = reach[place] <= child.place ? 1 : 0;
      reach[place] = Math.max(reach[place], reach[child.place]);
    }
  }
  return closed;
}
