// Where lanes wait. At a divergent branch the wave follows the nearer edge, and the other lanes park at the end of
// theirs. The wave cannot pass a stop where lanes may be parked, so an edge that would jump over one parks its lanes
// too. Every other edge is a plain jump, which is what keeps uniform branches uniform within divergent regions.
//
// Branches can be added one by one. An edge changes at most once, so all of them together take n log n.
import { MaxTree } from './max-tree.js';
import type { Cycle, Stop, WaveOrder } from './wave-order.js';

interface Listener {
  /** Lanes may now come to `stop` at different times. */
  joins(stop: Stop): void;
  /** Lanes may now leave `cycle` in different iterations. */
  leaks(cycle: Cycle): void;
}

export class Reconvergence {
  private readonly stops: readonly Stop[];
  /** By place: the farthest stop that it jumps to. */
  private readonly farthestJump: MaxTree;
  /** By place: the first place from which on lanes may be parked there, negated. */
  private readonly parkedSince: MaxTree;
  /** For each loop that lanes leave in different iterations, the latest place where they were found to park. */
  private readonly exits = new Map<Cycle, Stop>();
  private readonly divergent = new Set<Stop>();

  constructor(
    readonly order: WaveOrder,
    private readonly listener?: Listener,
  ) {
    const { length } = (this.stops = order.stops);
    this.farthestJump = new MaxTree(length);
    this.parkedSince = new MaxTree(length);
    for (const stop of this.stops) this.farthestJump.set(stop.place, farthestWithin(stop, length));
  }

  /** The stops that end in a divergent branch. */
  get branches(): ReadonlySet<Stop> {
    return this.divergent;
  }

  /** Records that the lanes may disagree at the branch that ends `branch`. */
  diverge(branch: Stop): void {
    if (branch.targets.length < 2 || this.divergent.has(branch)) return;
    this.divergent.add(branch);
    const pending: Stop[] = [];
    this.parkBeyond(branch, Math.min(branch.targets[0].place, branch.targets[1].place), pending);
    for (let wait = pending.pop(); wait; wait = pending.pop()) {
      let place = -this.parkedSince.get(wait.place);
      while ((place = this.farthestJump.firstAbove(place, wait.place)) < wait.place) {
        this.parkBeyond(this.stops[place], wait.place, pending);
      }
    }
  }

  /** @internal */
  parks(from: Stop, to: Stop): boolean {
    return to.place > this.farthestJump.get(from.place);
  }

  /** @internal Whether lanes may be parked at `stop` while the wave is at `from`. */
  isAwaited(stop: Stop, from: Stop = stop): boolean {
    return this.parkedSince.get(stop.place) >= -from.place;
  }

  /** @internal Whether the lanes that run `stop` together may have set out for it at different times. */
  isJoin(stop: Stop): boolean {
    return this.isAwaited(stop) && !stop.followsParent;
  }

  /** The same for the phis of a block, which in the header of a loop have two stops before them. */
  hasDivergentPhis(stop: Stop): boolean {
    const { cycle } = stop;
    return cycle?.header === stop ? this.isJoin(cycle.entrance) || this.isJoin(cycle.latch) : this.isJoin(stop);
  }

  /** @internal Where the wave goes from `from` once no lane is active. If it `hasRun`, its own edges may have parked some. */
  nextWait({ place }: Stop, hasRun = true): Stop | undefined {
    return this.stops.at(this.parkedSince.firstAbove(place + 1, hasRun ? -place - 1 : -place));
  }

  private parkBeyond(from: Stop, limit: number, pending: Stop[]): void {
    const parked = from.targets.filter((to) => to.place > limit && !this.parks(from, to));
    this.farthestJump.set(from.place, Math.min(this.farthestJump.get(from.place), farthestWithin(from, limit)));
    for (const to of parked) {
      const since = this.leaveCycles(from, to);
      if (this.isAwaited(to, since)) continue;
      const isNew = !this.isAwaited(to);
      this.parkedSince.set(to.place, -since.place);
      pending.push(to);
      if (isNew && this.isJoin(to)) this.listener?.joins(to);
    }
  }

  /** Lanes that have left a loop wait through all of it. Returns the stop from which on those of this edge wait. */
  private leaveCycles(from: Stop, to: Stop): Stop {
    let since = from;
    for (let { cycle } = from; cycle && !cycle.contains(to); cycle = cycle.parent) {
      const known = this.exits.get(cycle);
      since = cycle.header;
      if (known === to) break;
      this.exits.set(cycle, to);
      if (!known) this.listener?.leaks(cycle);
    }
    return since;
  }
}

function farthestWithin({ targets }: Stop, limit: number): number {
  let farthest = -1;
  for (const { place } of targets) if (place <= limit && place > farthest) farthest = place;
  return farthest;
}
