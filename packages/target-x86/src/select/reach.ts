// How an instruction can name a symbol.
import { type MachineFunction, type SymbolRef, isGlobal } from '@gisel/core';

export enum Reach {
  /** Its address must first be put in a register. */
  Indirect,
  /** By its distance from the instruction pointer. */
  Relative,
  /** Also as a 32-bit number, and so beside a base and an index. */
  Absolute,
}

export function reachOf({ machine }: MachineFunction, { symbol }: SymbolRef): Reach {
  if (isGlobal(symbol) && (symbol.threadLocal !== undefined || !symbol.bindsLocally)) return Reach.Indirect;
  return machine.options.relocationModel === 'pic' ? Reach.Relative : Reach.Absolute;
}
