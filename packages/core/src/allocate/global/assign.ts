// Gives each range a register: first those that span blocks, longest first, then those within a block, widest first and
// in their order, which packs them into the fewest registers. One that finds none free takes that of lighter ranges,
// which queue again, or else is split. A range may evict only so often, and pieces only get smaller, so this ends.
import type { MachineFunction } from '../../ir/function.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { NO_REG, type Reg, isPhysical } from '../../ir/register.js';
import { findConstants } from './find-constants.js';
import type { SpillFolder } from './fold-spills.js';
import { type Clobber, Interference } from './interference.js';
import { Access, Stage, type LiveRange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { RangeQueue } from './range-queue.js';
import { STRIDE } from './segments.js';
import { Phase, SIZE_COST, type SlotIndexes, indexAt, positionOf } from './slot-indexes.js';
import { costAt, placeStores } from './spill-placement.js';
import { Splitter } from './split.js';
import type { Tuples } from './tuples.js';

/** In positions. Added to a range's length, it keeps small differences among short ranges from deciding. */
const LENGTH_BIAS = 100;
/** A range that has been evicted this often no longer evicts. */
const MOST_EVICTIONS = 2;
/** How many segments of others one eviction may look at, for each subrange. */
const MOST_INTERFERENCES = 64;
/** No range that can be split is this heavy. */
const UNSPLITTABLE = 1e30;
/** A step of priority that outweighs any length. */
const TIER = 2 ** 32;
const GLOBAL = 64 * TIER;
/** Ranges that are copied to or from a physical register go first, while it is still free. */
const HINTED = 2 * GLOBAL;

export class Assigner {
  /** Every range that has been queued, by id. */
  private readonly ranges: LiveRange[] = [];
  private readonly queue = new RangeQueue();
  private readonly interference: Interference;
  private knownSavingCost: number | undefined = undefined;
  private madeSplitter: Splitter | undefined = undefined;
  /** By twice the index of a move, plus the operand: the piece that is there. */
  private readonly piecesAt = new Map<number, LiveRange>();
  /** The calls that the present range lives across. */
  private crossed: readonly Clobber[] = [];
  /** The registers that moves suggest for the present range, and beside them the copying that each would save. */
  private readonly suggestions: Reg[] = [];
  private readonly savings: number[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly indexes: SlotIndexes,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
    private readonly folder: SpillFolder | undefined,
  ) {
    this.interference = new Interference(tuples.file, indexes, tuples.pool, liveness.fixedUses);
  }

  /** Returns all ranges and pieces. Those that have no register have been split. */
  run(): readonly LiveRange[] {
    const { ranges } = this.liveness;
    for (let n = 0; n < ranges.length; n++) {
      const range = ranges[n];
      if (!range || range.whole !== range) continue;
      findConstants(range, this.indexes, this.liveness);
      this.enqueue(range);
    }
    while (!this.queue.isEmpty) {
      const range = this.ranges[this.queue.pop()];
      const reg = this.choose(range);
      if (reg === NO_REG) this.split(range);
      else this.interference.assign(range, reg);
    }
    return this.ranges;
  }

  private get splitter(): Splitter {
    return (this.madeSplitter ??= new Splitter(this.indexes, this.liveness, this.tuples, this.interference));
  }

  /** Saving and restoring a callee-saved register, in instructions run. A `frame-boundary` move marks a later prologue. */
  private get savingCost(): number {
    if (this.knownSavingCost !== undefined) return this.knownSavingCost;
    const { indexes } = this;
    const marks = this.liveness.moves.filter((index) => indexes.instr(index).has(InstrFlag.FrameBoundary));
    let cost = marks.length === 0 ? 1 + SIZE_COST : 0;
    for (const { frequency } of new Set(marks.map((index) => indexes.spanAt(index)))) cost += frequency + SIZE_COST;
    return (this.knownSavingCost = 2 * cost);
  }

  private enqueue(range: LiveRange): void {
    const { indexes } = this;
    const { subranges } = range;
    let start = Infinity;
    let end = 0;
    let isHinted = false;
    let isUsed = false;
    for (let k = 0; k < subranges.length; k++) {
      const { segments, uses, whole } = subranges[k];
      if (segments.length === 0) continue;
      start = Math.min(start, segments[0]);
      end = Math.max(end, segments[segments.length - 2]);
      for (let i = 0; i < segments.length; i += STRIDE) range.length += segments[i + 1] - segments[i];
      for (let i = 0; i < uses.length; i++) {
        const use = uses[i];
        const index = indexOf(use);
        const span = indexes.spanAt(index);
        const cost = span.frequency + indexes.spillSizeCost;
        isUsed = true;
        if (use & Access.Read) range.cost += cost;
        if (use & Access.Write) {
          range.cost += whole.constant ? -cost : cost;
          // Nothing can be stored after a terminator.
          if (positionOf(index, Phase.After) > span.exit) range.stage = Stage.Done;
        }
        if (use & Access.Copy) isHinted = this.noteMove(range, index, use) || isHinted;
      }
    }
    if (!isUsed) return;
    if (range.stage === Stage.Halves && this.splitter.pointsOf(range).length === 1) range.stage = Stage.Done;
    // Among those that must have a register, the one with fewer to choose from wins.
    const choices = this.tuples.pool.candidates(range.regClass).order.length;
    range.weight = range.stage === Stage.Done ? UNSPLITTABLE * (1 + 1 / choices) : this.weightOf(range, range.cost);
    const isLocal = end < indexes.spanAt(indexAt(start)).end;
    range.priority = (isHinted ? HINTED : 0) + (isLocal ? subranges.length * TIER - start : GLOBAL + range.length);
    range.id = this.ranges.push(range) - 1;
    this.queue.push(range.id, range.priority);
  }

  private weightOf({ length }: LiveRange, cost: number): number {
    return cost / (this.tuples.usage.favoursLongRanges ? Math.sqrt(length + LENGTH_BIAS) : length + LENGTH_BIAS);
  }

  /** Returns whether the other end is a physical register that the range could have. */
  private noteMove(range: LiveRange, index: number, use: number): boolean {
    const own = use & Access.Write ? 0 : 1;
    if (range.whole !== range) this.piecesAt.set(2 * index + own, range);
    const move = this.indexes.instr(index);
    return isPhysical(move.reg(1 - own)) && this.matching(range, move, own, move.reg(1 - own)) !== NO_REG;
  }

  /** `NO_REG` if it is better split. */
  private choose(range: LiveRange): Reg {
    const { interference } = this;
    const isWhole = range.stage === Stage.Regions;
    if (isWhole && range.cost < 0) {
      // It is a constant that is read less often than it is made.
      range.stage = Stage.Runs;
      return NO_REG;
    }
    this.crossed = interference.crossedBy(range);
    const hint = this.freeHint(range);
    if (hint !== NO_REG) return hint;

    const { order, unsaved } = this.tuples.pool.candidates(range.regClass);
    let untouched = NO_REG;
    for (let i = 0; i < order.length; i++) {
      const reg = order[i];
      const needsSaving = i >= unsaved && !interference.hasBeenGiven(reg);
      const isNoBetter = needsSaving && untouched !== NO_REG;
      if (isNoBetter || !this.fits(reg, range)) continue;
      if (!needsSaving) return reg;
      untouched = reg;
    }
    if (untouched !== NO_REG) {
      const isCheaperSplit = isWhole && this.splittingCost(range) < this.savingCost;
      return isCheaperSplit ? NO_REG : untouched;
    }
    const mayEvict = range.evictions < MOST_EVICTIONS || range.stage === Stage.Done;
    return mayEvict ? this.evictFor(range, order) : NO_REG;
  }

  /** What a whole range costs if it has no register of its own. Around calls, that may be far less than its uses do. */
  private splittingCost(range: LiveRange): number {
    const isCostKnown = range.plan !== undefined || range.stage !== Stage.Regions;
    if (isCostKnown || this.interference.crossedBy(range).length === 0) return range.cost;
    let cost = 0;
    range.plan = this.splitter.split(range);
    for (const { subranges, isPerLane } of range.plan) {
      for (const subrange of subranges) {
        cost +=
          costAt(this.indexes, subrange.loads ?? []) +
          costAt(this.indexes, placeStores(this.indexes, subrange, isPerLane));
      }
    }
    for (const { uses, constant } of range.subranges) {
      const def = constant && uses.find((use) => use & Access.Write);
      if (def) cost -= costAt(this.indexes, [positionOf(indexOf(def), Phase.Write)]);
    }
    range.weight = this.weightOf(range, cost);
    return (range.cost = cost);
  }

  private survivesCalls(reg: Reg): boolean {
    for (let i = 0; i < this.crossed.length; i++) if (!this.crossed[i].mask.preserves(reg)) return false;
    return true;
  }

  private fits(reg: Reg, range: LiveRange): boolean {
    return this.survivesCalls(reg) && this.interference.isFree(reg, range);
  }

  /** The free register that saves the most copying, or `NO_REG`. */
  private freeHint(range: LiveRange): Reg {
    const { subranges, hint, regClass } = range;
    const { suggestions, savings } = this;
    let count = 0;
    for (let k = 0; k < subranges.length; k++) {
      const { uses } = subranges[k];
      for (let i = 0; i < uses.length; i++) {
        const reg = uses[i] & Access.Copy ? this.suggestedBy(range, uses[i]) : NO_REG;
        if (reg === NO_REG) continue;
        let n = 0;
        while (n < count && suggestions[n] !== reg) n++;
        if (n === count) {
          suggestions[count] = reg;
          savings[count++] = 0;
        }
        savings[n] += this.indexes.spanAt(indexOf(uses[i])).frequency;
      }
    }
    let best = NO_REG;
    let most = 0;
    for (let n = 0; n < count; n++) {
      if (savings[n] <= most || !this.fits(suggestions[n], range)) continue;
      best = suggestions[n];
      most = savings[n];
    }
    if (best !== NO_REG || hint === NO_REG) return best;
    return this.tuples.pool.candidates(regClass).allowed[hint] === 1 && this.fits(hint, range) ? hint : NO_REG;
  }

  /** The register that would make a move needless, if its other end has one yet. */
  private suggestedBy(range: LiveRange, use: number): Reg {
    const index = indexOf(use);
    const move = this.indexes.instr(index);
    const other = use & Access.Write ? 1 : 0;
    const whole = this.liveness.rangeOf(move.reg(other))?.whole;
    if (!whole) return this.matching(range, move, 1 - other, move.reg(other));
    const holder = whole.reg === NO_REG ? this.piecesAt.get(2 * index + other) : whole;
    if (!holder || holder.reg === NO_REG) return NO_REG;
    // Such a move is there to keep its source out of callee-saved registers.
    if (other === 0 && move.has(InstrFlag.FrameBoundary) && this.tuples.pool.needsSaving(holder.reg)) return NO_REG;
    return this.matching(range, move, 1 - other, this.liveness.registerOf(move, other, holder));
  }

  /** The register for `range` that puts operand `i` of `move` in `reg`, or `NO_REG`. */
  private matching(range: LiveRange, move: Instr, i: number, reg: Reg): Reg {
    const { file, pool } = this.tuples;
    const { allowed } = pool.candidates(range.regClass);
    if (this.liveness.bitsOf(move, i) === range.regClass.bits) return allowed[reg] ? reg : NO_REG;
    if (range.subranges.length === 1) {
      const whole = this.tuples.enclosing(reg, this.liveness.offsetOf(move, i), range.regClass.bits);
      return allowed[whole] ? whole : NO_REG;
    }
    const before = Math.floor((this.liveness.offsetOf(move, i) - range.offset) / range.subrangeBits);
    const tuple = reg === NO_REG ? NO_REG : file.tuple(file.units(reg)[0] - before, range.subranges.length);
    return allowed[tuple] ? tuple : NO_REG;
  }

  /** Empties the register whose heaviest holder is lightest, if that is lighter than `range`. */
  private evictFor(range: LiveRange, order: readonly Reg[]): Reg {
    const mostInterferences = range.stage === Stage.Done ? Infinity : MOST_INTERFERENCES * range.subranges.length;
    const crossesCalls = this.crossed.length > 0;
    if (crossesCalls) this.splittingCost(range);
    let best = NO_REG;
    let limit = range.weight;
    let victims: number[] = [];
    const interferences: number[] = [];
    let heaviest = 0;
    const accept = (id: number): boolean => {
      const other = this.ranges[id];
      if (crossesCalls && other.weight >= limit) this.splittingCost(other);
      heaviest = Math.max(heaviest, other.weight);
      return other.weight < limit && interferences.push(id) <= mostInterferences;
    };
    for (const reg of order) {
      interferences.length = 0;
      heaviest = -Infinity;
      if (!this.survivesCalls(reg) || !this.interference.everyInterference(reg, range, accept)) continue;
      best = reg;
      victims = interferences.slice();
      limit = heaviest;
    }
    for (const id of victims) {
      const victim = this.ranges[id];
      if (victim.reg === NO_REG) continue;
      this.interference.release(victim);
      victim.evictions++;
      this.queue.push(id, victim.priority);
    }
    return best;
  }

  private split(range: LiveRange): void {
    if (range.stage === Stage.Done) {
      const [use] = range.subranges.flatMap(({ uses }) => uses);
      const mi = this.indexes.instr(indexOf(use));
      throw this.fn.error(mi, `${mi.opcode.name} needs more registers of class ${range.regClass.name} than there are`);
    }
    for (const piece of range.plan ?? this.splitter.split(range)) if (!this.folder?.tryFold(piece)) this.enqueue(piece);
  }
}
