// GFX11.5, which gfx11-generic includes, can stall unless a wave lets others go first after a run of exports. So a shader
// runs at a raised priority, and drops it for a moment there.
import { Builder, type Instr, type MachineFunction } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';
import { R } from '../registers.js';
import { Kind, kindOf } from './kinds.js';

const [LOWEST, USUAL, HIGHEST] = [0, 2, 3];

const isExport = (mi: Instr | undefined): boolean => mi !== undefined && kindOf(mi.opcode) === Kind.Export;

function lowerPriority(b: Builder, last: Instr): void {
  const goesOn = last.next?.opcode !== Op.S_ENDPGM;
  b.after(last).insert(Op.S_SETPRIO, [LOWEST]);
  if (goesOn) b.insert(Op.S_WAITCNT_EXPCNT, [R.sgpr_null, 0]);
  b.insert(Op.S_NOP, [0]);
  b.insert(Op.S_NOP, [0]);
  if (goesOn) b.insert(Op.S_SETPRIO, [USUAL]);
}

export function lowerPriorityAfterExports(fn: MachineFunction): void {
  const { isKernel, isEntry } = infoOf(fn);
  if (isKernel || fn.symbol.callingConvention === 'amdgpu_cs') return;
  const b = new Builder(fn);
  let mayExport = fn.frame.hasCalls;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (const mi of block.instructions()) {
      if (mi.opcode === Op.S_SETPRIO && mi.imm(0) < USUAL) mi.setImm(0, Math.min(mi.imm(0) + USUAL, HIGHEST));
      if (!isExport(mi) || isExport(mi.next)) continue;
      mayExport = true;
      lowerPriority(b, mi);
    }
  }
  if (isEntry && mayExport) b.at(fn.entry, fn.entry.first).insert(Op.S_SETPRIO, [USUAL]);
}
