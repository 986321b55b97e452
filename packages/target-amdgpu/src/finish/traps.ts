// On GFX11 a wave that runs in privileged mode takes `s_trap 2` for a no-op. So the code after it does the handler's
// work: it tells the queue to abort, and halts for good. Requires physical registers.
import { Builder, type Instr, type Pass, RegFlag } from '@gisel/core';
import { budgetOf } from '../frame/budget.js';
import { Gen, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { R, TTMPS, registers, sub } from '../registers.js';

/** What S_TRAP tells the handler of HSA. */
export const Trap = { Abort: 2, Breakpoint: 3 };

const Message = { Interrupt: 1, GetDoorbell: 128 };
/** An interrupt's payload is the queue's doorbell, with the reason above it. */
const [DOORBELL, WAVE_ABORTED] = [0x3ffn, 0x400n];
const FATAL_HALT = 5;

function haltAfter(b: Builder, trap: Instr): void {
  const { block, next } = trap;
  const doorbell = registers.subRegister(budgetOf(b.fn).spareSgprs, sub(0));
  // A debugger still finds M0 as it was.
  const saved = TTMPS.base + 2;
  if (next || block.successors.length > 0) block.splitAt(next);
  const halt = b.fn.createBlock(block);
  for (const from of [block, halt]) from.addSuccessor(halt);

  b.at(block).insert(Op.S_SENDMSG_RTN_B32, [doorbell, Message.GetDoorbell]);
  b.insert(Op.S_MOV_B32, [saved, R.m0]).setRegFlag(1, RegFlag.Undef);
  b.insert(Op.S_AND_B32, [doorbell, doorbell, DOORBELL]);
  b.insert(Op.S_OR_B32, [R.m0, doorbell, WAVE_ABORTED]);
  b.insert(Op.S_SENDMSG, [Message.Interrupt]);
  b.insert(Op.S_MOV_B32, [R.m0, saved]);
  b.at(halt).insert(Op.S_SETHALT, [FATAL_HALT]);
  b.insert(Op.S_BRANCH, [halt]);
}

export const haltAfterTraps: Pass = {
  name: 'amdgpu-halt-after-traps',
  run(fn) {
    if (gpuOf(fn.subtarget).gen !== Gen.GFX11 || !fn.mayContain(Op.S_TRAP)) return;
    for (let block = fn.firstBlock; block; block = block.next) {
      const trap = block.instructions().find((mi) => mi.opcode === Op.S_TRAP && mi.imm(0) === Trap.Abort);
      if (trap && trap.next?.opcode !== Op.S_SENDMSG_RTN_B32) haltAfter(new Builder(fn), trap);
    }
  },
};
