// Gives each range a register: first those that span blocks, longest first, then those within a block, widest first and
// in their order, which packs them into the fewest registers. One that finds none free takes that of lighter ranges,
// which queue again, or else is split. A range may evict only so often, and pieces only get smaller, so this ends.
import type { MachineFunction } from '../../ir/function.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { NO_REG, type Reg, isPhysical } from '../../ir/register.js';
import { type Clobber, Interference } from './interference.js';
import { Access, Cut, type LiveRange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { RangeQueue } from './range-queue.js';
import { findConstants } from './remaking.js';
import { STRIDE } from './segments.js';
import { Splitter } from './split.js';
import { SIZE_COST, costAt, placeStores } from './stores.js';
import { Phase, type Timeline, indexAt, positionOf } from './timeline.js';
import type { Tuples } from './tuples.js';

/** In positions. Added to a range's length, it keeps small differences among short ranges from deciding. */
const LENGTH_BIAS = 100;
/** A range that has been evicted this often no longer evicts. */
const MOST_EVICTIONS = 2;
/** How many segments of others one eviction may look at, for each strand. */
const MOST_RIVALS = 64;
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
    private readonly timeline: Timeline,
    private readonly liveness: Liveness,
    private readonly tuples: Tuples,
  ) {
    this.interference = new Interference(tuples.file, timeline, tuples.pool, liveness.naming);
  }

  /** Returns all ranges and pieces. Those that have no register have been split. */
  run(): readonly LiveRange[] {
    const { ranges } = this.liveness;
    for (let n = 0; n < ranges.length; n++) {
      const range = ranges[n];
      if (!range || range.whole !== range) continue;
      findConstants(range, this.timeline, this.liveness);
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
    return (this.madeSplitter ??= new Splitter(this.timeline, this.liveness, this.tuples, this.interference));
  }

  /** Saving and restoring a callee-saved register, in instructions run. A `nomerge` move marks a later prologue. */
  private get savingCost(): number {
    if (this.knownSavingCost !== undefined) return this.knownSavingCost;
    const { timeline } = this;
    const marks = this.liveness.moves.filter((index) => timeline.instr(index).has(InstrFlag.NoMerge));
    let cost = marks.length === 0 ? 1 + SIZE_COST : 0;
    for (const { frequency } of new Set(marks.map((index) => timeline.spanAt(index)))) cost += frequency + SIZE_COST;
    return (this.knownSavingCost = 2 * cost);
  }

  private enqueue(range: LiveRange): void {
    const { timeline } = this;
    const { strands } = range;
    let start = Infinity;
    let end = 0;
    let isHinted = false;
    let isMentioned = false;
    for (let k = 0; k < strands.length; k++) {
      const { segments, mentions, whole } = strands[k];
      if (segments.length === 0) continue;
      start = Math.min(start, segments[0]);
      end = Math.max(end, segments[segments.length - 2]);
      for (let i = 0; i < segments.length; i += STRIDE) range.length += segments[i + 1] - segments[i];
      for (let i = 0; i < mentions.length; i++) {
        const mention = mentions[i];
        const index = indexOf(mention);
        const span = timeline.spanAt(index);
        const cost = span.frequency + SIZE_COST;
        isMentioned = true;
        if (mention & Access.Read) range.cost += cost;
        if (mention & Access.Write) {
          range.cost += whole.constant ? -cost : cost;
          // Nothing can be stored after a terminator.
          if (positionOf(index, Phase.After) > span.exit) range.cut = Cut.Nothing;
        }
        if (mention & Access.Copy) isHinted = this.noteMove(range, index, mention) || isHinted;
      }
    }
    if (!isMentioned) return;
    if (range.cut === Cut.Halves && this.splitter.pointsOf(range).length === 1) range.cut = Cut.Nothing;
    // Among those that must have a register, the one with fewer to choose from wins.
    const choices = this.tuples.pool.candidates(range.regClass).order.length;
    range.weight =
      range.cut === Cut.Nothing ? UNSPLITTABLE * (1 + 1 / choices) : range.cost / (range.length + LENGTH_BIAS);
    const isLocal = end < timeline.spanAt(indexAt(start)).end;
    range.priority = (isHinted ? HINTED : 0) + (isLocal ? strands.length * TIER - start : GLOBAL + range.length);
    range.id = this.ranges.push(range) - 1;
    this.queue.push(range.id, range.priority);
  }

  /** Returns whether the other end is a physical register that the range could have. */
  private noteMove(range: LiveRange, index: number, mention: number): boolean {
    const own = mention & Access.Write ? 0 : 1;
    if (range.whole !== range) this.piecesAt.set(2 * index + own, range);
    const move = this.timeline.instr(index);
    return isPhysical(move.reg(1 - own)) && this.matching(range, move, own, move.reg(1 - own)) !== NO_REG;
  }

  /** `NO_REG` if it is better split. */
  private choose(range: LiveRange): Reg {
    const { interference } = this;
    const isWhole = range.cut === Cut.Regions;
    if (isWhole && range.cost < 0) {
      // It is a constant that is read less often than it is made.
      range.cut = Cut.Runs;
      return NO_REG;
    }
    this.crossed = interference.crossedBy(range);
    const hint = this.freeHint(range);
    if (hint !== NO_REG) return hint;

    const { order, unsaved } = this.tuples.pool.candidates(range.regClass);
    let unopened = NO_REG;
    for (let i = 0; i < order.length; i++) {
      const reg = order[i];
      const needsSaving = i >= unsaved && !interference.hasBeenGiven(reg);
      if ((needsSaving && unopened !== NO_REG) || !this.fits(reg, range)) continue;
      if (!needsSaving) return reg;
      unopened = reg;
    }
    if (unopened !== NO_REG) return isWhole && this.splittingCost(range) < this.savingCost ? NO_REG : unopened;
    return range.evictions < MOST_EVICTIONS || range.cut === Cut.Nothing ? this.evictFor(range, order) : NO_REG;
  }

  /** What a whole range costs if it has no register of its own. Around calls, that may be far less than its mentions do. */
  private splittingCost(range: LiveRange): number {
    if (range.plan || range.cut !== Cut.Regions || this.interference.crossedBy(range).length === 0) return range.cost;
    let cost = 0;
    range.plan = this.splitter.split(range);
    for (const { strands, isPerLane } of range.plan) {
      for (const strand of strands) {
        cost +=
          costAt(this.timeline, strand.loads ?? []) +
          costAt(this.timeline, placeStores(this.timeline, strand, isPerLane));
      }
    }
    for (const { mentions, constant } of range.strands) {
      const def = constant && mentions.find((mention) => mention & Access.Write);
      if (def) cost -= costAt(this.timeline, [positionOf(indexOf(def), Phase.Write)]);
    }
    range.weight = cost / (range.length + LENGTH_BIAS);
    return (range.cost = cost);
  }

  private survivesCalls(reg: Reg): boolean {
    for (let i = 0; i < this.crossed.length; i++) if (!this.crossed[i].spares(reg)) return false;
    return true;
  }

  private fits(reg: Reg, range: LiveRange): boolean {
    return this.survivesCalls(reg) && this.interference.isFree(reg, range);
  }

  /** The free register that saves the most copying, or `NO_REG`. */
  private freeHint(range: LiveRange): Reg {
    const { strands, hint, regClass } = range;
    const { suggestions, savings } = this;
    let count = 0;
    for (let k = 0; k < strands.length; k++) {
      const { mentions } = strands[k];
      for (let i = 0; i < mentions.length; i++) {
        const reg = mentions[i] & Access.Copy ? this.suggestedBy(range, mentions[i]) : NO_REG;
        if (reg === NO_REG) continue;
        let n = 0;
        while (n < count && suggestions[n] !== reg) n++;
        if (n === count) {
          suggestions[count] = reg;
          savings[count++] = 0;
        }
        savings[n] += this.timeline.spanAt(indexOf(mentions[i])).frequency;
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
  private suggestedBy(range: LiveRange, mention: number): Reg {
    const index = indexOf(mention);
    const move = this.timeline.instr(index);
    const other = mention & Access.Write ? 1 : 0;
    const whole = this.liveness.rangeOf(move.reg(other))?.whole;
    if (!whole) return this.matching(range, move, 1 - other, move.reg(other));
    const holder = whole.reg === NO_REG ? this.piecesAt.get(2 * index + other) : whole;
    if (!holder || holder.reg === NO_REG) return NO_REG;
    // Such a move is there to keep its source out of callee-saved registers.
    if (other === 0 && move.has(InstrFlag.NoMerge) && this.tuples.pool.needsSaving(holder.reg)) return NO_REG;
    return this.matching(range, move, 1 - other, this.liveness.registerOf(move, other, holder));
  }

  /** The register for `range` that puts operand `i` of `move` in `reg`, or `NO_REG`. */
  private matching(range: LiveRange, move: Instr, i: number, reg: Reg): Reg {
    const { file, pool } = this.tuples;
    const { allowed } = pool.candidates(range.regClass);
    if (range.strands.length === 1 || this.liveness.bitsOf(move, i) === range.regClass.bits)
      return allowed[reg] ? reg : NO_REG;
    const before = Math.floor((this.liveness.offsetOf(move, i) - range.offset) / range.strandBits);
    const tuple = reg === NO_REG ? NO_REG : file.tuple(file.units(reg)[0] - before, range.strands.length);
    return allowed[tuple] ? tuple : NO_REG;
  }

  /** Empties the register whose heaviest holder is lightest, if that is lighter than `range`. */
  private evictFor(range: LiveRange, order: readonly Reg[]): Reg {
    const mostRivals = range.cut === Cut.Nothing ? Infinity : MOST_RIVALS * range.strands.length;
    const crossesCalls = this.crossed.length > 0;
    if (crossesCalls) this.splittingCost(range);
    let best = NO_REG;
    let limit = range.weight;
    let victims: number[] = [];
    const rivals: number[] = [];
    let heaviest = 0;
    const accept = (id: number): boolean => {
      const rival = this.ranges[id];
      if (crossesCalls && rival.weight >= limit) this.splittingCost(rival);
      heaviest = Math.max(heaviest, rival.weight);
      return rival.weight < limit && rivals.push(id) <= mostRivals;
    };
    for (const reg of order) {
      rivals.length = 0;
      heaviest = -Infinity;
      if (!this.survivesCalls(reg) || !this.interference.everyRival(reg, range, accept)) continue;
      best = reg;
      victims = rivals.slice();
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
    if (range.cut === Cut.Nothing) {
      const [mention] = range.strands.flatMap(({ mentions }) => mentions);
      const mi = this.timeline.instr(indexOf(mention));
      throw this.fn.error(mi, `${mi.opcode.name} needs more registers of class ${range.regClass.name} than there are`);
    }
    for (const piece of range.plan ?? this.splitter.split(range)) this.enqueue(piece);
  }
}
