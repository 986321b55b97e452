// Which general registers hold a value that is still needed. A set of them is a word, with a bit for each.
import type { Block, Instr, MachineFunction, Reg } from '@gisel/core';
import { GP, K0, K1, RA, SP, ZERO, calleeSaved } from '../registers.js';

/** 0 for a register of another kind. */
export const bitOf = (reg: Reg): number => (reg >= ZERO && reg <= RA ? 1 << (reg - ZERO) : 0);

/** What a caller finds as it left it. */
const preservedByCalls = (): number => calleeSaved.fp32.preserved.reduce((set, reg) => set | bitOf(reg), 0);

export function writtenBy(mi: Instr): number {
  let set = 0;
  for (let i = 0; i < mi.numOperands; i++) if (mi.isDef(i)) set |= bitOf(mi.reg(i));
  return set;
}

function readBy(mi: Instr): number {
  let set = 0;
  for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i)) set |= bitOf(mi.reg(i));
  return set;
}

/**
 * By block id, on entry. Blocks' own live-ins would not do: they leave out the registers that hold the caller's values.
 * Requires empty delay slots.
 */
export function findLiveRegisters(fn: MachineFunction): number[] {
  const preserved = preservedByCalls();
  const always = bitOf(SP) | bitOf(K0) | bitOf(K1) | (fn.subtarget.has('noabicalls') ? bitOf(GP) : 0);
  const live = new Array<number>(fn.blockLimit).fill(0);
  const overwritten = new Int32Array(fn.blockLimit);
  const pending: Block[] = fn.blocks();
  for (const { id, last } of pending) {
    let set = last?.opcode.isReturn ? preserved : 0;
    for (let mi = last; mi; mi = mi.prev) {
      const written = mi.opcode.isReturn ? 0 : writtenBy(mi) | (mi.opcode.isCall ? ~preserved : 0);
      overwritten[id] |= written;
      set = (set & ~written) | readBy(mi);
    }
    live[id] = set | always;
  }
  // A block is pending again only when its set has grown, which it can do 32 times.
  for (let block = pending.pop(); block; block = pending.pop()) {
    for (const from of block.predecessors) {
      const added = live[block.id] & ~overwritten[from.id] & ~live[from.id];
      live[from.id] |= added;
      if (added !== 0) pending.push(from);
    }
  }
  return live;
}
