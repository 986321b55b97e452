// Virtual registers: one definition each in SSA form, which has always run before a use, and no use after a kill.
import { Dominators } from '../analysis/dominators.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { RegFlag, isVirtual, virtualIndex } from '../ir/register.js';
import { lazy } from '../support/memo.js';
import type { Faults } from './faults.js';

export function checkValues(fn: MachineFunction, faults: Faults): void {
  if (fn.regs.count === 0) return;
  const { defs, defCounts } = surveyDefinitions(fn, faults);
  if (!fn.properties.tracksRegLiveness) return;
  const dominators = lazy(() => new Dominators(fn));
  // By register: one more than the id of the block in which it was last defined, or the negative of that if it has died.
  const states = new Int32Array(fn.regs.count);

  function problemOfUse(mi: Instr, i: number): string | undefined {
    const index = virtualIndex(mi.reg(i));
    const def = defs[index];
    const { block } = mi;
    if (!def) return 'is never defined';
    if (mi.opcode.isPhi) {
      const from = mi.objectIf(i + 1, 'block');
      if (!from || defCounts[index] > 1 || dominators().dominates(def.block, from)) return undefined;
      return `is not defined on every path to the end of bb.${from.id}`;
    }
    if (states[index] === -(block.id + 1)) return "is used after it was marked 'killed' or 'dead'";
    if (states[index] === block.id + 1 || defCounts[index] > 1) return undefined;
    if (def.block === block) {
      // llc lets a selected instruction of the entry block read its own result.
      const isTolerated = def === mi && block === fn.firstBlock && !fn.regs.typeIf(mi.reg(i));
      return isTolerated || !dominators().isReachable(block) ? undefined : 'is used before it is defined';
    }
    if (def.block === fn.firstBlock || dominators().dominates(def.block, block)) return undefined;
    return `is defined in bb.${def.block.id}, which not every path to here goes through`;
  }

  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode.isDebug) continue;
      const { numOperands } = mi;
      let kills = false;
      for (let i = 0; i < numOperands; i++) {
        if (!mi.isUse(i) || !isVirtual(mi.reg(i))) continue;
        const flags = mi.regFlags(i);
        if (flags & (RegFlag.Undef | RegFlag.Internal)) continue;
        kills ||= (flags & RegFlag.Kill) !== 0 && !mi.opcode.isPhi;
        const problem = problemOfUse(mi, i);
        if (problem !== undefined) faults.atReg(mi, i, problem);
      }
      for (let i = 0; kills && i < numOperands; i++) {
        if (isVirtual(mi.reg(i)) && mi.hasRegFlag(i, RegFlag.Kill)) states[virtualIndex(mi.reg(i))] = -(block.id + 1);
      }
      for (let i = 0; i < numOperands; i++) {
        if (!mi.isDef(i) || !isVirtual(mi.reg(i))) continue;
        const dies = mi.hasRegFlag(i, RegFlag.Dead) && !mi.subReg(i);
        states[virtualIndex(mi.reg(i))] = dies ? -(block.id + 1) : block.id + 1;
      }
    }
  }
}

/** Counts stop at 2. */
function surveyDefinitions(
  fn: MachineFunction,
  faults: Faults,
): { defs: (Instr | undefined)[]; defCounts: Uint8Array } {
  const { regs, properties } = fn;
  const defs = new Array<Instr | undefined>(regs.count).fill(undefined);
  const defCounts = new Uint8Array(regs.count);
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        if (!mi.isDef(i) || !isVirtual(mi.reg(i))) continue;
        const index = virtualIndex(mi.reg(i));
        if (properties.isSSA && defs[index]) faults.atReg(mi, i, 'is defined twice, but the function is in SSA form');
        else if (properties.isSSA && mi.subReg(i))
          faults.atReg(mi, i, 'is defined in part, but the function is in SSA form');
        defCounts[index] = defs[index] ? 2 : 1;
        defs[index] = mi;
      }
    }
  }
  return { defs, defCounts };
}
