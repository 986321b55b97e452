// Finds the values that can be made again where they are wanted, in place of being copied or spilled.
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import type { Instr } from '../../ir/instr.js';
import { isVirtual } from '../../ir/register.js';
import type { RegClass } from '../../target/registers.js';
import { isConstant, repeatConstant } from '../constants.js';
import { registerPool } from '../register-usage.js';
import { Access, type LiveRange, Strand, addMention, indexOf } from './live-range.js';
import { type Liveness, isMove } from './liveness.js';
import { STRIDE } from './segments.js';
import type { Timeline } from './timeline.js';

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
      if (!isMove(mi) || mi.subReg(0) || mi.subReg(1)) continue;
      const from = mi.reg(1);
      const def = regs.def(from);
      const regClass = regs.regClass(from);
      if (!def || !regClass || !isConstant(def) || regs.defs(from).length > 1 || !accepts(mi, regClass)) continue;
      if (def.opcode.mayLoad && regs.useCount(from) > 1) continue;
      repeatConstant(b.before(mi), def, mi.reg(0));
      mi.erase();
      if (regs.useCount(from) === 0) def.erase();
    }
  }
}

/** Marks each strand that one constant defines. A tuple that one constant defines becomes a single strand. */
export function findConstants(range: LiveRange, timeline: Timeline, liveness: Liveness): void {
  const { strands } = range;
  for (let k = 0; k < strands.length; k++) {
    const def = onlyDefinition(strands[k]);
    if (def < 0 || !isConstant(timeline.instr(def))) continue;
    const mi = timeline.instr(def);
    const bits = liveness.bitsOf(mi, 0);
    if (bits === range.strandBits) strands[k].constant = mi;
    else if (k === 0 && bits === range.regClass.bits && strands.every((each) => onlyDefinition(each) === def)) {
      range.strands = [twist(strands)];
      range.strands[0].constant = mi;
      return;
    }
  }
}

function onlyDefinition({ mentions }: Strand): number {
  let def = -1;
  for (let i = 0; i < mentions.length; i++) {
    if (!(mentions[i] & Access.Write)) continue;
    if (def >= 0) return -1;
    def = indexOf(mentions[i]);
  }
  return def;
}

/** One strand that is live wherever one of `strands` is. */
function twist(strands: readonly Strand[]): Strand {
  const all = new Strand();
  const stretches: (readonly [start: number, end: number])[] = [];
  for (const { segments, isRough } of strands) {
    all.isRough ||= isRough;
    for (let i = 0; i < segments.length; i += STRIDE) stretches.push([segments[i], segments[i + 1]]);
  }
  const { segments } = all;
  for (const [start, end] of stretches.sort((a, b) => a[0] - b[0])) {
    const last = segments.length - 2;
    if (last > 0 && start <= segments[last]) segments[last] = Math.max(segments[last], end);
    else segments.push(start, end, 0);
  }
  for (const mention of strands.flatMap((each) => each.mentions).sort((a, b) => a - b))
    addMention(all.mentions, mention);
  return all;
}
