import { ControlFlow } from '@gisel/core/target';
import { type Block, Builder, type Instr, type MachineFunction, type Pass, isVirtual } from '@gisel/core';
import { mergeGlobalBases } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { GP, T9 } from '../registers.js';

/** Makes every call through a register use $t9, where a position-independent callee expects its own address. */
export const callThroughT9: Pass = {
  name: 'mips-call-through-t9',
  run(fn) {
    mergeGlobalBases(fn);
    if (!fn.mayContain(MIPS.JALRPseudo) && !fn.mayContain(MIPS.TAILCALLREG)) return;
    const throughTable: Instr[] = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if ((mi.opcode !== MIPS.JALRPseudo && mi.opcode !== MIPS.TAILCALLREG) || !isVirtual(mi.reg(0))) continue;
        const load = fn.regs.def(mi.reg(0));
        if (load?.opcode === MIPS.LW && load.objectIf(2, 'symbol')?.flag === Flag.call) throughTable.push(mi);
        new Builder(fn).before(mi).copy(T9, mi.reg(0));
        mi.setReg(0, T9);
      }
    }
    if (throughTable.length > 1) dropRepeatedGp(fn, throughTable);
  },
};

/**
 * In llc, only a call that no other dominates lists $gp as written. Every call's mask clobbers it all the same, but the
 * list decides the order of reloads.
 */
function dropRepeatedGp(fn: MachineFunction, calls: readonly Instr[]): void {
  const callers = new Set(calls.map(({ block }) => block));
  const { dominators } = ControlFlow.of(fn);
  const afterCall = new Set<Block>();
  for (const block of ControlFlow.of(fn).reversePostOrder) {
    const parent = dominators.immediateDominator(block);
    if (parent && (callers.has(parent) || afterCall.has(parent))) afterCall.add(block);
  }
  for (const call of calls) {
    if (afterCall.has(call.block)) {
      for (let i = call.numOperands - 1; i > 0; i--) if (call.isDef(i) && call.reg(i) === GP) call.removeOperand(i);
    }
    afterCall.add(call.block);
  }
}
