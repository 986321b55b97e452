// Gives each range a register, longest range first. One that finds none free takes that of lighter ranges, which queue
// again, or else is split. A range may evict only so often, and pieces only get smaller, so this ends.
import type { MachineFunction } from '../../ir/function.js';
import { NO_REG, type Reg, isPhysical } from '../../ir/register.js';
import type { RegisterFile } from '../../target/registers.js';
import { isConstant } from '../constants.js';
import { type RegisterPool, registerPool } from '../register-usage.js';
import { type Clobber, Interference } from './interference.js';
import { Access, type LiveRange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { RangeQueue } from './range-queue.js';
import { STRIDE } from './segments.js';
import { Splitter } from './split.js';
import type { Timeline } from './timeline.js';

/** Saving and restoring a callee-saved register, in instructions run. */
const SAVING_COST = 2;
/** In positions. Added to a range's length, it keeps small differences among short ranges from deciding. */
const LENGTH_BIAS = 100;
/** A range that has been evicted this often no longer evicts. */
const MOST_EVICTIONS = 2;
/** How many segments of others one eviction may look at. */
const MOST_RIVALS = 64;
/** No range that can be split is this heavy. */
const UNSPLITTABLE = 1e30;
/** Ranges that are copied to or from a physical register go first, while it is still free. */
const HINTED = 2 ** 30;

export class Assigner {
  /** Every range that has been queued, by id. */
  private readonly ranges: LiveRange[] = [];
  private readonly queue = new RangeQueue();
  private readonly file: RegisterFile;
  private readonly pool: RegisterPool;
  private readonly interference: Interference;
  private readonly splitter: Splitter;
  /** By unit: 1 once it has been given out, and so is saved if it must be. */
  private readonly used: Uint8Array;
  /** The calls that the present range lives across. */
  private crossed: readonly Clobber[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly timeline: Timeline,
    private readonly liveness: Liveness,
  ) {
    this.file = fn.machine.target.registers;
    this.pool = registerPool(fn);
    this.interference = new Interference(fn, timeline, this.pool);
    this.splitter = new Splitter(timeline, this.interference.clobbers);
    this.used = new Uint8Array(this.file.limit);
  }

  /** Returns all ranges and pieces. Those that have no register have been split. */
  run(): readonly LiveRange[] {
    for (const range of this.liveness.ranges) {
      if (!range || range.mentions.length === 0 || this.ranges[range.id] === range) continue;
      this.findConstant(range);
      this.enqueue(range);
    }
    for (let range = this.queue.pop(); range; range = this.queue.pop()) {
      const reg = this.choose(range);
      if (reg === NO_REG) this.split(range);
      else {
        this.interference.assign(range, reg);
        for (const unit of this.file.units(reg)) this.used[unit] = 1;
      }
    }
    return this.ranges;
  }

  private findConstant(range: LiveRange): void {
    let def = -1;
    for (const mention of range.mentions) {
      if (!(mention & Access.Write)) continue;
      if (def >= 0) return;
      def = indexOf(mention);
    }
    if (def >= 0 && isConstant(this.timeline.instr(def))) range.constant = this.timeline.instr(def);
  }

  private enqueue(range: LiveRange): void {
    const { timeline } = this;
    const { segments, mentions, whole } = range;
    let length = 0;
    for (let i = 0; i < segments.length; i += STRIDE) length += segments[i + 1] - segments[i];
    let isHinted = false;
    let canSplit = range === whole || range.loop !== undefined || mentions.length > 1;
    for (const mention of mentions) {
      const mi = timeline.instr(indexOf(mention));
      const { frequency } = timeline.spanAt(indexOf(mention));
      if (mention & Access.Read) range.cost += frequency;
      if (mention & Access.Write) range.cost += whole.constant ? -frequency : frequency;
      // Nothing can be stored after a terminator.
      if (mention & Access.Write && mi.opcode.isTerminator) canSplit = false;
      if (mention & Access.Copy) isHinted ||= isPhysical(mi.reg(0)) || isPhysical(mi.reg(1));
    }
    // Among those that must have a register, the one with fewer to choose from wins.
    const choices = this.pool.candidates(range.regClass).order.length;
    range.weight = canSplit ? range.cost / (length + LENGTH_BIAS) : UNSPLITTABLE * (1 + 1 / choices);
    range.priority = length + (isHinted ? HINTED : 0);
    range.id = this.ranges.push(range) - 1;
    this.queue.push(range);
  }

  /** `NO_REG` if it is better split. */
  private choose(range: LiveRange): Reg {
    const isWhole = range === range.whole && range.weight < UNSPLITTABLE;
    // Making such a constant where it is read costs no more than keeping it.
    if (isWhole && range.constant && range.cost <= 0) return NO_REG;
    this.crossed = this.interference.crossedBy(range);
    const hint = this.freeHint(range);
    if (hint !== NO_REG) return hint;

    const { order, unsaved } = this.pool.candidates(range.regClass);
    let unopened = NO_REG;
    for (let i = 0; i < order.length; i++) {
      const reg = order[i];
      const needsSaving = i >= unsaved && this.file.units(reg).some((unit) => this.used[unit] === 0);
      if ((needsSaving && unopened !== NO_REG) || !this.fits(reg, range)) continue;
      if (!needsSaving) return reg;
      unopened = reg;
    }
    if (unopened !== NO_REG) return isWhole && range.cost <= SAVING_COST ? NO_REG : unopened;
    return range.evictions < MOST_EVICTIONS || range.weight >= UNSPLITTABLE ? this.evictFor(range, order) : NO_REG;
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
    const { allowed } = this.pool.candidates(range.regClass);
    let savings: Map<Reg, number> | undefined;
    for (const mention of range.mentions) {
      const reg = mention & Access.Copy ? this.partnerOf(mention) : NO_REG;
      if (!allowed[reg]) continue;
      savings ??= new Map();
      savings.set(reg, (savings.get(reg) ?? 0) + this.timeline.spanAt(indexOf(mention)).frequency);
    }
    if (!savings) return NO_REG;
    let best = NO_REG;
    let most = 0;
    for (const [reg, saving] of savings) {
      if (saving <= most || !this.fits(reg, range)) continue;
      best = reg;
      most = saving;
    }
    return best;
  }

  /** The register at the other end of a copy, if it has one yet. */
  private partnerOf(mention: number): Reg {
    const copy = this.timeline.instr(indexOf(mention));
    const other = mention & Access.Write ? 1 : 0;
    const reg = this.liveness.rangeOf(copy.reg(other))?.reg ?? copy.reg(other);
    const part = copy.subReg(other);
    return part && reg !== NO_REG ? this.file.subRegister(reg, part) : reg;
  }

  /** Empties the register whose heaviest holder is lightest, if that is lighter than `range`. */
  private evictFor(range: LiveRange, order: readonly Reg[]): Reg {
    const mustHave = range.weight >= UNSPLITTABLE;
    let best = NO_REG;
    let victims: LiveRange[] = [];
    let limit = range.weight;
    for (const reg of order) {
      if (!this.survivesCalls(reg)) continue;
      const rivals: LiveRange[] = [];
      let heaviest = -Infinity;
      let met = 0;
      const canEvict = this.interference.everyRival(reg, range, (id) => {
        const rival = this.ranges[id];
        if (rival.weight >= limit || (++met > MOST_RIVALS && !mustHave)) return false;
        heaviest = Math.max(heaviest, rival.weight);
        rivals.push(rival);
        return true;
      });
      if (!canEvict) continue;
      best = reg;
      victims = rivals;
      limit = heaviest;
    }
    for (const victim of victims) {
      if (victim.reg === NO_REG) continue;
      this.interference.release(victim);
      victim.evictions++;
      this.queue.push(victim);
    }
    return best;
  }

  private split(range: LiveRange): void {
    if (range.weight >= UNSPLITTABLE) {
      const mi = this.timeline.instr(indexOf(range.mentions[0]));
      throw this.fn.error(mi, `${mi.opcode.name} needs more registers of class ${range.regClass.name} than there are`);
    }
    for (const piece of this.splitter.split(range)) this.enqueue(piece);
  }
}
