// Follows one value through finished, unoptimised code, from the register that it starts in, by way of copies, spills and
// reloads. Nothing keeps the value alive for a debugger, so it is lost once its last holder is overwritten.
import { partOf } from '../contracts/target.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { RegisterValue } from '../ir/debug-info.js';
import type { FrameObject } from '../ir/frame.js';
import { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { NO_REG, type Reg } from '../ir/register.js';

/** A register, or a spill slot. */
export type Holder = Reg | FrameObject;

const NOWHERE: readonly Holder[] = [];

const createScratch = ({ module, symbol }: MachineFunction): Builder =>
  new Builder(new MachineFunction(module, symbol));

/** Whether it is just what the target builds to copy `from` to its result. */
function copies(mi: Instr, from: Reg): boolean {
  const { fn } = mi;
  const b = fn.get(createScratch);
  const model = mi.numDefs > 0 && partOf(fn.machine.target, 'registerUsage').copy(b, mi.reg(0), from) && b.block.first;
  let isSame = model !== false && model?.opcode === mi.opcode && model.next === undefined;
  for (let i = 0; model && isSame && i < mi.numExplicit; i++)
    isSame = mi.isReg(i) ? mi.reg(i) === model.reg(i) : mi.sameOperand(i, model, i);
  while (b.block.last) b.block.last.erase();
  return isSame;
}

class Tracker {
  /** What holds the value on every path to the start of each block. */
  private readonly onEntry = new Map<Block, readonly Holder[]>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly value: RegisterValue,
  ) {}

  solve(): void {
    const { onEntry, fn, value } = this;
    onEntry.set(fn.entry, value.after ? NOWHERE : [value.reg]);
    const work = new Set([fn.entry]);
    for (const block of work) {
      work.delete(block);
      let holders = onEntry.get(block) ?? NOWHERE;
      for (let mi = block.first; mi; mi = mi.next) holders = this.after(mi, holders);
      for (const successor of block.successors) {
        const known = onEntry.get(successor);
        const common = known?.filter((holder) => holders.includes(holder)) ?? holders;
        if (common.length === known?.length) continue;
        onEntry.set(successor, common);
        work.add(successor);
      }
    }
  }

  changes(): Map<Instr, Holder | undefined> {
    const changes = new Map<Instr, Holder | undefined>();
    let current: Holder | undefined;
    for (let block = this.fn.firstBlock; block; block = block.next) {
      let holders = this.onEntry.get(block) ?? NOWHERE;
      for (let mi = block.first; mi; mi = mi.next) {
        // In a backtrace, a caller is at its call, and has lost what that clobbers.
        const usable = mi.opcode.isCall ? this.surviving(mi, holders) : holders;
        const best = usable.find((holder) => typeof holder === 'object') ?? usable.at(0);
        if (best !== current) changes.set(mi, (current = best));
        holders = this.after(mi, holders);
      }
    }
    return changes;
  }

  private after(mi: Instr, holders: readonly Holder[]): readonly Holder[] {
    if (mi === this.value.after) return [this.value.reg];
    if (holders.length === 0 || mi.opcode.isMeta) return holders;
    const target = this.destination(mi, holders);
    const kept = this.surviving(mi, holders);
    if (target === undefined || target === this.fn.machine.target.frame?.stackPointer) return kept;
    // It may be in the delay slot of a call.
    return [...kept, ...(mi.prev?.opcode.isCall ? this.surviving(mi.prev, [target]) : [target])];
  }

  /** Where it moves the value to, if it does. */
  private destination(mi: Instr, holders: readonly Holder[]): Holder | undefined {
    const slot = mi.memory.at(0)?.spillSlot;
    if (slot && !mi.opcode.mayStore) return holders.includes(slot) ? mi.reg(0) : undefined;
    const source = mi.regs(mi.numDefs, mi.numExplicit).find((reg) => holders.includes(reg));
    if (source === undefined) return undefined;
    return slot ?? (copies(mi, source) ? mi.reg(0) : undefined);
  }

  private surviving(mi: Instr, holders: readonly Holder[]): readonly Holder[] {
    const { registers } = this.fn.machine.target;
    const overwrites = (reg: Reg, i: number): boolean =>
      mi.isDef(i)
        ? mi.reg(i) !== NO_REG && registers.overlap(mi.reg(i), reg)
        : mi.objectIf(i, 'register-mask')?.preserves(reg) === false;
    return holders.filter((holder) =>
      typeof holder === 'object'
        ? !mi.opcode.mayStore || holder !== mi.memory.at(0)?.spillSlot
        : !mi.packed.some((_, i) => overwrites(holder, i)),
    );
  }
}

/** In the order of the code: each instruction from which on the value is best found elsewhere, or nowhere. */
export function trackValue(fn: MachineFunction, value: RegisterValue): Map<Instr, Holder | undefined> {
  const tracker = new Tracker(fn, value);
  tracker.solve();
  return tracker.changes();
}
