// The order in which a wave visits blocks. Every edge leads forwards, a loop is one stretch, and so is all that a block
// dominates. A loop has two stops that are no blocks: its entrance, and its latch, where the back edges end.
// Lanes that wait for the wave to reach their block therefore meet as early as they can.
//
// It requires a reducible graph, and does not follow later changes to it.
import type { Block, MachineFunction } from '../index.js';
import { ControlFlow, type Loop } from '../target.js';

export class Stop {
  /** Its index in `WaveOrder.stops`. */
  place = 0;
  /** @internal The place of the last stop that it dominates. */
  end = 0;
  /** @internal Its nearest dominator that is in the same loops. For the header of a loop, the entrance. */
  parent: Stop | undefined = undefined;
  /** @internal */
  readonly children: Stop[] = [];
  /** Beside the successors of its block. */
  readonly targets: Stop[] = [];
  /** @internal */
  sourceCount = 0;

  /** @internal */
  constructor(
    readonly block: Block | undefined,
    /** The innermost loop around it. */
    readonly cycle: Cycle | undefined,
  ) {}

  /** @internal Its only edge comes from within the same loops, so all lanes that come here come at once. */
  get followsParent(): boolean {
    return this.sourceCount === 1 && this.parent?.targets.includes(this) === true;
  }
}

export class Cycle {
  /** @internal */
  readonly entrance: Stop;
  readonly header: Stop;
  /** @internal */
  readonly latch: Stop;

  /** @internal */
  constructor(
    header: Block,
    readonly parent: Cycle | undefined,
  ) {
    this.entrance = new Stop(undefined, parent);
    this.header = new Stop(header, this);
    this.latch = new Stop(undefined, this);
    adopt(this.entrance, this.header);
    connect(this.entrance, this.header);
  }

  contains({ place }: Stop): boolean {
    return this.header.place <= place && place <= this.latch.place;
  }
}

export class WaveOrder {
  readonly stops: Stop[] = [];
  private readonly byBlock: (Stop | undefined)[];

  /** `last` is the block that returns, for which all lanes must wait. */
  constructor(
    readonly fn: MachineFunction,
    last: Block | undefined,
  ) {
    this.byBlock = new Array<Stop | undefined>(fn.blockLimit).fill(undefined);
    const root = this.buildTree();
    this.number(root);
    const final = last && this.stopOf(last);
    if (!final?.parent || final === this.stops.at(-1)) return;
    final.parent.children.splice(final.parent.children.indexOf(final), 1);
    adopt(root, final);
    this.number(root);
  }

  /** None for a block that cannot be reached. */
  stopOf(block: Block): Stop | undefined {
    return this.byBlock[block.id];
  }

  private buildTree(): Stop {
    const { fn, byBlock } = this;
    const { dominators, loops } = ControlFlow.of(fn);
    const { blocks } = dominators;
    const cycles = new Map<Loop | undefined, Cycle>();
    for (const block of blocks) {
      const loop = loops.of(block);
      const headed = loop?.header === block ? new Cycle(block, cycles.get(loop.parent)) : undefined;
      if (headed) cycles.set(loop, headed);
      const stop = (byBlock[block.id] = headed?.header ?? new Stop(block, cycles.get(loop)));
      const arrival = headed?.entrance ?? stop;
      const dominator = dominators.immediateDominator(block);
      if (!dominator) continue;
      let parent = byBlock[dominator.id] as Stop;
      while (parent.cycle && parent.cycle !== arrival.cycle) parent = parent.cycle.entrance;
      adopt(parent, arrival);
    }
    for (const { header, latch } of cycles.values()) adopt(header, latch);

    for (const block of blocks) {
      for (const successor of block.successors) {
        const target = byBlock[successor.id] as Stop;
        const headed = target.cycle?.header === target ? target.cycle : undefined;
        const gate = dominators.dominates(successor, block) ? headed?.latch : headed?.entrance;
        connect(byBlock[block.id] as Stop, gate ?? target);
      }
    }
    const entry = byBlock[fn.entry.id] as Stop;
    return entry.parent ?? entry;
  }

  private number(root: Stop): void {
    const { stops } = this;
    stops.length = 0;
    for (let pending = [root], stop = pending.pop(); stop; stop = pending.pop()) {
      stop.place = stops.push(stop) - 1;
      for (let i = stop.children.length - 1; i >= 0; i--) pending.push(stop.children[i]);
    }
    for (let i = stops.length - 1; i >= 0; i--) stops[i].end = stops[i].children.at(-1)?.end ?? i;
  }
}

function adopt(parent: Stop, child: Stop): void {
  child.parent = parent;
  parent.children.push(child);
}

function connect(from: Stop, to: Stop): void {
  from.targets.push(to);
  to.sourceCount++;
}
