// Surveys a function's calls before registers are allocated.
import { partOf } from '../contracts/target.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { RegFlag, isPhysical } from '../ir/register.js';

/** Records in the frame what the calls need of it, and makes each call read every register that is filled for it. */
export function surveyCalls(fn: MachineFunction): void {
  const { frame } = fn;
  const { callSetup } = fn.machine.target.ownFrame ?? partOf(fn.machine.target, 'frame');
  let largest = 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode === callSetup) {
        frame.adjustsStack = true;
        largest = Math.max(largest, mi.imm(0));
      } else if (mi.opcode.isCall) {
        frame.hasCalls ||= !mi.opcode.isReturn;
        readArguments(mi, callSetup);
      }
    }
  }
  frame.maxCallFrameSize = largest;
}

/**
 * A copy to a physical register on the way to a call can only be meant for the callee. A call that does not list it
 * would leave the copy dead, and the register free for other values.
 */
function readArguments(call: Instr, callSetup: Opcode): void {
  for (let mi = call.prev; mi && mi.opcode !== callSetup && !mi.opcode.isCall; mi = mi.prev) {
    if (mi.opcode !== Pseudo.COPY || !isPhysical(mi.reg(0)) || mi.hasRegFlag(0, RegFlag.Dead)) continue;
    const reg = mi.reg(0);
    if (!call.reads(reg)) call.addReg(reg, RegFlag.Implicit);
  }
}
