// How code can name a symbol in the small code model, where a program's code and data span less than 2 GiB.
import {
  type Addressable,
  type GlobalSymbol,
  type LLT,
  type Machine,
  type MachineFunction,
  MemFlag,
  MemOperand,
  NO_REG,
  type Reg,
  SymbolRef,
  isGlobal,
  s64,
} from '@gisel/core';
import { isDefinedElsewhere } from '@gisel/core/target';
import { Segment } from '../instructions/row.js';
import { Flag } from '../operand-flags.js';
import { RIP } from '../registers.js';
import { environmentOf, isWindows } from '../windows/system.js';

export enum Reach {
  /** Its address must first be put in a register. */
  Indirect,
  /** By its distance from the instruction pointer. */
  Relative,
  /** Also as a 32-bit number, and so beside a base and an index. */
  Absolute,
}

/** The ABI keeps symbols this far from the ends of the range, so that an offset may be added. */
const LARGEST_OFFSET = 2 ** 24;

/** Windows may load any program at any address. */
export const isStatic = (machine: Machine): boolean =>
  machine.options.relocationModel === 'static' && !isWindows(machine);

/** A linker makes a stub for a function that is in a DLL. mingw's also imports variables, through pointers to them. */
function isLocalOnWindows({ machine }: MachineFunction, symbol: GlobalSymbol): boolean {
  if (symbol.dllStorage === 'import' || symbol.linkage === 'extern_weak') return false;
  const isDeclared = symbol.kind === 'variable' && !symbol.data;
  return symbol.bindsLocally || !isDeclared || environmentOf(machine) === 'msvc';
}

/** It is sure to end up in the same executable or shared library as `fn`. */
export function isLocal(fn: MachineFunction, symbol: Addressable): boolean {
  if (isWindows(fn.machine)) return !isGlobal(symbol) || isLocalOnWindows(fn, symbol);
  if (!isGlobal(symbol)) return symbol.kind !== 'external';
  // A weak symbol that is missing is at 0, which only static code reaches.
  if (!isStatic(fn.machine)) return symbol.bindsLocally && symbol.linkage !== 'extern_weak';
  return symbol.bindsLocally || !isDefinedElsewhere(symbol);
}

export function reachOf(fn: MachineFunction, { symbol, offset }: SymbolRef): Reach {
  if (Math.abs(offset) >= LARGEST_OFFSET || !isLocal(fn, symbol)) return Reach.Indirect;
  if (isGlobal(symbol) && symbol.threadLocal !== undefined) return Reach.Indirect;
  return isStatic(fn.machine) ? Reach.Absolute : Reach.Relative;
}

/** As `-fno-plt` asks. */
export function skipsPlt({ module }: MachineFunction, symbol: Addressable): boolean {
  if (symbol.kind === 'function') return symbol.attributes.has('nonlazybind');
  return symbol.kind === 'external' && Boolean(module.flags.get('RtLibUseGOT'));
}

/** The operands of an address. */
export type AddressOperands = [base: Reg, scale: number, index: Reg, disp: SymbolRef | number, segment: Segment];

export const fromRip = (ref: SymbolRef): AddressOperands => [RIP, 1, NO_REG, ref, Segment.None];

/** An entry of the table is for a symbol alone, without an offset. */
export const fromGot = ({ symbol }: SymbolRef, flag: string = Flag.got): AddressOperands =>
  fromRip(new SymbolRef(symbol, 0, flag));

const INVARIANT = MemFlag.Load | MemFlag.Invariant | MemFlag.Dereferenceable;

/** A load from a table that the linker or the system has filled. */
export const invariantAccess = (table?: 'got' | 'jump-table', type: LLT = s64): MemOperand =>
  new MemOperand({
    // Only a switch's test keeps the index within its table.
    flags: table === 'jump-table' ? INVARIANT & ~MemFlag.Dereferenceable : INVARIANT,
    type,
    baseAlign: type.bytes,
    base: table && { kind: 'other', text: table },
  });
