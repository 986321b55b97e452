// What instructions cost, and which may be copied or run when they were not asked for.
import { G, Pseudo } from '../ir/generic-opcodes.js';
import { templateOf } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { callHas, isCall } from './calls/sites.js';
import { isLeaf } from './values/leaves.js';

// prettier-ignore
const FREE: ReadonlySet<Opcode> = new Set([
  G.PHI, G.COPY, G.BR, G.BRCOND, G.TRUNC, G.ANYEXT, G.BITCAST, G.PTRTOINT, G.INTTOPTR, G.FREEZE, G.ASSERT_ALIGN,
  Pseudo.ABSTRACT_ENTRY, Pseudo.ABSTRACT_RETURN, Pseudo.ABSTRACT_LANDING, Pseudo.ABSTRACT_SELECTOR,
]);

/** These cannot trap, and most processors do each in one cycle. */
// prettier-ignore
const CHEAP: ReadonlySet<Opcode> = new Set([
  G.ADD, G.SUB, G.AND, G.OR, G.XOR, G.SHL, G.LSHR, G.ASHR, G.PTR_ADD, G.ICMP, G.SELECT,
  G.ZEXT, G.SEXT, G.ANYEXT, G.TRUNC, G.SEXT_INREG, G.BITCAST, G.PTRTOINT, G.INTTOPTR,
]);

/** Besides one for each argument. */
const CALL = 4;

/** Roughly, in machine instructions. A comparison pays for its branch, and an access for its offset. */
export function costOf(mi: Instr): number {
  const { opcode } = mi;
  if (isCall(mi)) return CALL + mi.numOperands - mi.numDefs - 2;
  if (opcode === G.PTR_ADD) return mi.fn.regs.def(mi.reg(2))?.opcode === G.CONSTANT ? 0 : 1;
  return FREE.has(opcode) || isLeaf(mi) ? 0 : 1;
}

export const isCheap = (mi: Instr): boolean => CHEAP.has(mi.opcode) || isLeaf(mi);

/** Assembly with a colon may define a label. */
export const isUnique = (mi: Instr): boolean =>
  isCall(mi) ? callHas(mi, 'noduplicate') : mi.opcode === Pseudo.INLINEASM && templateOf(mi).includes(':');

/** Whether some of the paths that reach it may be given a copy. Lanes must meet at what is convergent. */
export function mayDuplicate(mi: Instr): boolean {
  const { opcode } = mi;
  if (isCall(mi)) return !callHas(mi, 'convergent') && !callHas(mi, 'returns_twice') && !isUnique(mi);
  return !opcode.isConvergent && opcode !== Pseudo.INLINEASM && opcode !== G.BRINDIRECT;
}
