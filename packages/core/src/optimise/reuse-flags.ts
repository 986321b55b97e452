// Erases comparisons whose flags an earlier instruction of the block has already left: the same comparison, arithmetic
// whose result is tested, or the setter behind a condition that was put in a register. Requires selected SSA code.
import { areFlagsLiveOut, changesFlags, conditionOperand, flagsDef, readsFlags } from '../analysis/flags.js';
import type { FlagRules, FlagsReuse } from '../contracts/flag-rules.js';
import type { Block } from '../ir/block.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { RegFlag, isPhysical, isVirtual } from '../ir/register.js';
import { eraseDead, isTriviallyDead } from '../ir/virtual-registers.js';
import { shortList } from '../support/lists.js';
import { changeForm, formWithoutFlags } from '../transform/forms.js';

/** How many writers back to look. Those that are passed must take forms that leave the flags alone. */
const MOST_WRITERS = 4;

interface Writer {
  readonly mi: Instr;
  readonly readers: Instr[];
  /** Since the writer before it came something that may yet turn into one, such as an adjustment of the stack. */
  readonly followsEffect: boolean;
}

export function reuseFlags(fn: MachineFunction): void {
  const rules = fn.machine.target.flags;
  if (!rules) return;
  for (let block = fn.firstBlock; block; block = block.next) {
    const writers = findWriters(block);
    if (writers.length < 2) continue;
    const kept: Writer[] = [];
    // The readers of flags that leave the block are out of sight.
    if (areFlagsLiveOut(block)) writers.pop();
    for (const writer of writers) {
      if (writer.followsEffect) kept.length = 0;
      if (!isComparison(writer) || !eliminate(rules, writer, kept)) kept.push(writer);
    }
  }
}

function findWriters(block: Block): Writer[] {
  const writers: Writer[] = [];
  let followsEffect = false;
  for (let mi = block.first; mi; mi = mi.next) {
    if (readsFlags(mi)) writers.at(-1)?.readers.push(mi);
    if (changesFlags(mi)) {
      writers.push({ mi, readers: shortList(), followsEffect });
      followsEffect = false;
    } else followsEffect ||= mi.opcode.hasSideEffects;
  }
  return writers;
}

/** It is there only for its flags, which depend on nothing that could change. */
function isComparison({ mi, readers }: Writer): boolean {
  if (readers.length === 0 || !mi.opcode.isRemovable || mi.opcode.mayLoad) return false;
  const { regs, machine } = mi.fn;
  const flags = flagsDef(mi);
  for (let i = 0; i < mi.numOperands; i++) {
    const reg = mi.reg(i);
    if (isPhysical(reg) && i !== flags && !machine.target.registerUsage?.constants?.includes(reg)) return false;
    if (isVirtual(reg) && mi.isDef(i) && regs.useCount(reg) > 0) return false;
  }
  return true;
}

/** Hands the readers of `compare` over to one of the last `writers`, if it can. */
function eliminate(rules: FlagRules, compare: Writer, writers: Writer[]): boolean {
  for (let n = writers.length - 1; n >= Math.max(0, writers.length - MOST_WRITERS); n--) {
    const { mi: setter, readers } = writers[n];
    if (setter.opcode.isCall) return false;
    const conditions = translateConditions(rules, { compare: compare.mi, setter, readers }, compare.readers);
    if (!conditions) {
      if (readers.length > 0 || !formWithoutFlags(setter)) return false;
      continue;
    }
    for (; writers.length > n + 1; writers.pop()) {
      const { mi } = writers[writers.length - 1];
      if (!changeForm(mi, formWithoutFlags(mi))) return false;
    }
    for (const [reader, condition] of conditions) reader.setImm(conditionOperand(reader), condition);
    for (const reader of compare.readers) readers.push(reader);
    setter.setRegFlag(flagsDef(setter), RegFlag.Dead, false);
    eraseWithSources(compare.mi);
    return true;
  }
  return false;
}

/** The readers whose conditions must change, with the new ones. None if the setter's flags do not serve them all. */
function translateConditions(
  rules: FlagRules,
  reuse: FlagsReuse,
  readers: readonly Instr[],
): Map<Instr, number> | undefined {
  const conditions = new Map<Instr, number>();
  if (computeAlike(reuse.compare, reuse.setter)) return conditions;
  for (const reader of readers) {
    const operand = conditionOperand(reader);
    const wanted = operand >= 0 ? reader.imm(operand) : rules.carry;
    const condition = wanted === undefined ? undefined : rules.equivalent?.(wanted, reuse);
    if (condition === undefined || (operand < 0 && condition !== wanted)) return undefined;
    if (condition !== wanted) conditions.set(reader, condition);
  }
  return conditions;
}

function computeAlike(a: Instr, b: Instr): boolean {
  if (a.opcode !== b.opcode || a.numOperands !== b.numOperands) return false;
  for (let i = 0; i < a.numOperands; i++) if (!a.isDef(i) && !a.sameOperand(i, b, i)) return false;
  return true;
}

/** What only the comparison read goes too, such as a `setcc` and its extension. Writers of the flags stay. */
function eraseWithSources(compare: Instr): void {
  const { regs } = compare.fn;
  const pending = [compare];
  for (let mi = pending.pop(); mi; mi = pending.pop()) {
    eraseDead(mi);
    for (let i = 0; i < mi.numOperands; i++) {
      const def = regs.def(mi.reg(i));
      if (def && isTriviallyDead(def)) pending.push(def);
    }
  }
}
