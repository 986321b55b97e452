import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { fitsSigned } from '../support/math.js';

/** What the optimising passes ask of a target. The defaults suit a scalar processor with base-plus-offset addresses. */
export interface OptimizeHints {
  /** Whether a load or store can add `offset` to its address for free. By default, 12 signed bits. */
  readonly foldsOffset?: (access: Instr, offset: number) => boolean;
  /** The largest power of two by which an access can multiply an index that it adds for free. By default it adds none. */
  readonly largestIndexScale?: number;
  /** Whether `user` will take the value of `constant` as an immediate, so that no copy of it need be made nearby. */
  readonly foldsConstant?: (user: Instr, constant: Instr) => boolean;
  /** The most stores that may take the place of a call to `memcpy`, `memmove` or `memset`. By default 8. */
  readonly mostInlinedStores?: number;
  /** A vector that those stores may move whole, at any alignment. With one, the last may overlap the one before it. */
  readonly blockMoveVector?: LLT;
  /** The target's own generic instruction for a constant vector. Like other constants, it is made where it is read. */
  readonly vectorConstant?: Opcode;
  /**
   * Registers that say how other instructions behave, such as a mask of active lanes or a float mode. Calls preserve
   * them. What may depend on one is never reused or moved across a write of any.
   */
  readonly ambientRegisters?: readonly Reg[];
  /**
   * For a processor whose lanes branch apart: whether the result of `mi` depends on which lanes are active, so that it
   * stays in its block. Lanes also leave a loop at different times, so no value gains a reader outside its loop.
   */
  readonly seesOtherLanes?: (mi: Instr) => boolean;
  /** Whether the scheduler must move nothing past an instruction with side effects, not even arithmetic. */
  readonly isSchedulingBarrier?: (mi: Instr) => boolean;
}

const NONE: OptimizeHints = {};

export const hintsOf = (fn: MachineFunction): OptimizeHints => fn.machine.target.optimizeHints ?? NONE;

export const foldsOffset = (access: Instr, offset: number): boolean =>
  hintsOf(access.fn).foldsOffset?.(access, offset) ?? fitsSigned(offset, 12);

/** Whether `mi` is a generic load or store that reads `reg` as its address, and for nothing else. */
export function usesAsAddress(mi: Instr, reg: Reg): boolean {
  const { opcode } = mi;
  const isAccess = opcode === G.LOAD || opcode === G.STORE || opcode === G.ZEXTLOAD || opcode === G.SEXTLOAD;
  return isAccess && mi.reg(1) === reg && mi.reg(0) !== reg;
}
