// What allocators may use.
import type { MachineFunction, Reg } from '@gisel/core';
import type { RegisterUsage } from '@gisel/core/target';
import { moves } from './moves.js';
import { R11, R32, R64, RAX, RBP, RBX, RCX, RDI, RDX, RIP, RSI, XMM, registers } from './registers.js';
import { isWin64 } from './windows/system.js';

const RESERVED = [RIP];
const CALLEE_SAVED: readonly Reg[] = [RBP, R64[15], R64[14], R64[13], R64[12], RBX];

const WIN64_CALLEE_SAVED: readonly Reg[] = [...CALLEE_SAVED, RSI, RDI, ...XMM.slice(6)];

export const preserved = registers.addMask('csr_64', CALLEE_SAVED);
export const preservedInWin64 = registers.addMask('csr_win64', WIN64_CALLEE_SAVED);

const ARGUMENTS = [RDI, RSI, RDX, RCX, R64[8], R64[9], R64[10]];
const MOST = [...CALLEE_SAVED, ...ARGUMENTS, RAX];

export const preservingConventions: NonNullable<RegisterUsage['preservingConventions']> = {
  preserve_mostcc: registers.addMask('csr_64_rt_mostregs', MOST, preserved),
  preserve_allcc: registers.addMask('csr_64_rt_allregs', [...MOST, ...XMM], preserved),
  coldcc: registers.addMask('csr_64_mostregs', [...CALLEE_SAVED, ...ARGUMENTS, R11, ...XMM], preserved),
};

export const calleeSaved = ({ machine, symbol }: MachineFunction): readonly Reg[] =>
  isWin64(machine, symbol.callingConvention) ? WIN64_CALLEE_SAVED : CALLEE_SAVED;

export const registerUsage: RegisterUsage = {
  reserved: () => RESERVED,
  reservesOverlaps: true,
  // What is computed from it is an address that the linker fills in.
  constants: RESERVED,
  calleeSaved,
  exceptionRegisters: [RAX, R32[2]],
  preservingConventions,
  spillSize: 4,
  favoursLongRanges: true,
  ...moves,
};
