// A stack slot that is only loaded and stored whole, as one type, becomes SSA values.
import { ControlFlow } from '../../analysis/control-flow.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Reg } from '../../ir/register.js';
import { Ssa } from '../../ssa/ssa.js';
import { replaceResult } from '../values/leaves.js';
import { frameAddresses } from '../../alias/addresses.js';
import { isPlain } from './aliasing.js';

interface Slot {
  type: LLT | undefined;
  /** The last value that each block stores. */
  readonly stored: Map<Block, Reg>;
  /** Those that no store of their own block comes before. */
  readonly exposedLoads: Instr[];
}

export function promoteSlots(fn: MachineFunction): boolean {
  const { regs } = fn;
  /** By the register of its address. */
  const slots = new Map<Reg, Slot>();
  for (const pointers of frameAddresses(fn).values()) {
    const slot: Slot = { type: undefined, stored: new Map(), exposedLoads: [] };
    const isWhole = (mi: Instr, pointer: Reg): boolean =>
      isPlain(mi) && mi.reg(0) !== pointer && mi.type(0) === (slot.type ??= mi.type(0));
    if (!pointers.every((pointer) => regs.users(pointer).every((user) => isWhole(user, pointer)))) continue;
    for (const pointer of pointers) slots.set(pointer, slot);
  }
  if (slots.size === 0) return false;

  const { dominators } = ControlFlow.of(fn);
  for (const block of dominators.blocks) {
    for (let mi = block.first; mi; mi = mi.next) {
      const slot = mi.opcode === G.LOAD || mi.opcode === G.STORE ? slots.get(mi.reg(1)) : undefined;
      const value = slot?.stored.get(block);
      if (!slot) continue;
      if (mi.opcode === G.STORE) {
        slot.stored.set(block, mi.reg(0));
        mi.erase();
      } else if (value === undefined) slot.exposedLoads.push(mi);
      else replaceResult(mi, value);
    }
  }
  // A stored value may be the result of one of these loads, so none is replaced until every phi has its inputs.
  const ssa = new Ssa(fn, dominators);
  const loads = [...new Set(slots.values())].flatMap(({ type, stored, exposedLoads }) => {
    const variable = type && ssa.variable(type, stored);
    return variable ? exposedLoads.map((load) => load.setOpcode(G.COPY).setReg(1, variable.onEntry(load.block))) : [];
  });
  for (const copy of loads) replaceResult(copy, copy.reg(1));
  for (const pointer of slots.keys()) regs.def(pointer)?.erase();
  return true;
}
