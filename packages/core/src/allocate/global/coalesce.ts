// Joins the ranges at the two ends of a copy, hottest copy first, unless somewhere they hold different values at once.
// The smaller range is always looked up in the larger, and moved into it.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import { isVirtual } from '../../ir/register.js';
import type { RegClass } from '../../target/registers.js';
import { isConstant, repeatConstant } from '../constants.js';
import { registerPool } from '../register-usage.js';
import { type LiveRange, addMention, indexOf } from './live-range.js';
import { type Liveness, isPlainCopy } from './liveness.js';
import { STRIDE, SegmentSet, append, firstEndingAfter } from './segments.js';
import { Phase, type Timeline, positionOf } from './timeline.js';

/** Saving a copy is not worth confining a value to a class of fewer registers. */
const ROOMY = 8;

/** Builds a constant where it is wanted, in place of copying it into a phi's register or a physical one. */
export function sinkCopiedConstants(fn: MachineFunction): void {
  const { regs } = fn;
  const b = new Builder(fn);
  const pool = registerPool(fn);
  const isMerge = new Map<number, boolean>();
  const accepts = (copy: Instr, regClass: RegClass): boolean => {
    const to = copy.reg(0);
    const toClass = regs.regClass(to);
    if (!toClass) return !isVirtual(to) && regClass.contains(to) && !pool.isReserved(to);
    if (!isMerge.has(to)) isMerge.set(to, regs.defs(to).length > 1);
    return isMerge.get(to) === true && regClass.includes(toClass);
  };
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (!isPlainCopy(mi)) continue;
      const from = mi.reg(1);
      const def = regs.def(from);
      const regClass = regs.regClass(from);
      if (!def || !regClass || !isConstant(def) || regs.defs(from).length > 1 || !accepts(mi, regClass)) continue;
      repeatConstant(b.before(mi), def, mi.reg(0));
      mi.erase();
      if (regs.useCount(from) === 0) def.erase();
    }
  }
}

/** Ranges that are to share a register. */
class Group {
  readonly set = new SegmentSet();
  readonly members: LiveRange[];
  regClass: RegClass;
  /** How many segments have gone into it. */
  size: number;

  constructor(range: LiveRange, values: Int32Array) {
    const { segments } = range;
    this.members = [range];
    this.regClass = range.regClass;
    this.size = segments.length / STRIDE;
    for (let i = 0; i < segments.length; i += STRIDE) {
      this.set.add(segments[i], segments[i + 1], values[segments[i + 2]]);
    }
  }

  conflictsWith(smaller: Group): boolean {
    const { set } = this;
    for (const chunk of smaller.set.chunks) {
      for (let i = 0; i < chunk.length; i += STRIDE) {
        for (let from = chunk[i]; from < chunk[i + 1] && set.find(from, chunk[i + 1]); from = set.end) {
          if (set.tag !== chunk[i + 2]) return true;
        }
      }
    }
    return false;
  }

  absorb(smaller: Group): void {
    const { set } = this;
    for (const chunk of smaller.set.chunks) {
      for (let i = 0; i < chunk.length; i += STRIDE) {
        let start = chunk[i];
        let end = chunk[i + 1];
        while (set.find(start, end)) {
          start = Math.min(start, set.start);
          end = Math.max(end, set.end);
          set.remove(set.start);
        }
        set.add(start, end, chunk[i + 2]);
      }
    }
    for (const member of smaller.members) this.members.push(member);
    this.size += smaller.size;
  }
}

/** Erases the copies that it makes needless. */
export function coalesce(fn: MachineFunction, timeline: Timeline, liveness: Liveness): void {
  const { copies, ranges } = liveness;
  if (copies.length === 0) return;
  const pool = registerPool(fn);
  const values = numberValues(timeline, liveness);
  const groups = new Map<LiveRange, Group>();
  const groupOf = (copy: Instr, i: number): Group => {
    const range = liveness.rangeOf(copy.reg(i)) as LiveRange;
    const group = groups.get(range) ?? new Group(range, values);
    groups.set(range, group);
    return group;
  };
  const commonClass = (a: RegClass, b: RegClass): RegClass | undefined => {
    if (a === b) return a;
    const common = fn.machine.target.registers.commonSubClass(a, b);
    return common && pool.candidates(common).order.length >= ROOMY ? common : undefined;
  };

  const hottestFirst = copies.toSorted((a, b) => timeline.spanAt(b).frequency - timeline.spanAt(a).frequency);
  for (const index of hottestFirst) {
    const copy = timeline.instr(index);
    const to = groupOf(copy, 0);
    const from = groupOf(copy, 1);
    if (to === from) continue;
    const larger = to.size > from.size ? to : from;
    const smaller = larger === to ? from : to;
    const regClass = commonClass(larger.regClass, smaller.regClass);
    if (!regClass || larger.conflictsWith(smaller)) continue;
    larger.absorb(smaller);
    larger.regClass = regClass;
    for (const member of smaller.members) groups.set(member, larger);
  }

  for (const index of copies) {
    const copy = timeline.instr(index);
    if (groupOf(copy, 0) === groupOf(copy, 1)) copy.erase();
  }
  for (const [range, group] of groups) if (range === group.members[0]) unite(group, timeline);
  for (let i = 0; i < ranges.length; i++) {
    const range = ranges[i];
    if (range) ranges[i] = groups.get(range)?.members[0] ?? range;
  }
}

/** By tag: the tag of the value that it is a copy of, through any chain. A source comes before its copies. */
function numberValues(timeline: Timeline, liveness: Liveness): Int32Array {
  const values = new Int32Array(liveness.valueCount).map((_, tag) => tag);
  const tagAt = (index: number, operand: number, phase: Phase): number => {
    const { segments } = liveness.rangeOf(timeline.instr(index).reg(operand)) as LiveRange;
    return segments[firstEndingAfter(segments, positionOf(index, phase)) + 2];
  };
  for (const index of liveness.copies) values[tagAt(index, 0, Phase.Write)] = values[tagAt(index, 1, Phase.Read)];
  return values;
}

/** Makes the first member stand for all. */
function unite({ members, set, regClass }: Group, timeline: Timeline): void {
  const [range] = members;
  const mentions: number[] = [];
  for (const member of members) {
    for (const mention of member.mentions) if (!timeline.instr(indexOf(mention)).erased) mentions.push(mention);
  }
  range.regClass = regClass;
  range.mentions = [];
  range.segments = [];
  for (const mention of mentions.sort((a, b) => a - b)) addMention(range.mentions, mention);
  for (const chunk of set.chunks) {
    for (let i = 0; i < chunk.length; i += STRIDE) append(range.segments, chunk[i], chunk[i + 1], 0);
  }
}
