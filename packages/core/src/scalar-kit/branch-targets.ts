// Where an indirect jump may arrive, for processors that want such places marked.
import type { Block } from '../ir/block.js';
import { landingPadsOf } from '../ir/exceptions.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';

/** The blocks that a jump table, a computed `goto` or the unwinder leads to. */
export function indirectTargetsOf(fn: MachineFunction): Set<Block> {
  const labelled = fn.blocks().filter(({ address }) => address);
  return new Set([...fn.jumpTables.flatMap(({ targets }) => targets), ...labelled, ...landingPadsOf(fn)]);
}

/** The calls after which `longjmp` may arrive. */
export function callsReturningTwice(fn: MachineFunction): Instr[] {
  const code = fn.properties.exposesReturnsTwice ? fn.blocks().flatMap((block) => block.instructions()) : [];
  return code.filter(({ opcode }) => opcode.isCall && !opcode.isReturn);
}
