// What the two emitters must agree on.
import type { GiselError, Position } from '../diagnostics.js';
import { templateOf } from '../inline-assembly/statement.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import type { GlobalAlias, GlobalFunction, GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import type { MachineOperandSpec } from '../contracts/instructions.js';
import { isDefined } from './sections.js';

/** LLVM IR marks a name that must not be decorated with a first byte of 1. */
export const plainName = (name: string): string => (name.charCodeAt(0) === 1 ? name.slice(1) : name);

export function isWeak({ linkage }: GlobalSymbol): boolean {
  return linkage.startsWith('weak') || linkage.startsWith('linkonce') || linkage === 'extern_weak';
}

/** The linker allocates it, so it is in no section. */
export const isCommon = ({ linkage, threadLocal }: GlobalVariable): boolean => linkage === 'common' && !threadLocal;

/** The name of the source, without its directory. */
export const sourceFileName = ({ sourceName }: Module): string => sourceName.slice(sourceName.lastIndexOf('/') + 1);

export function needsUnwindInfo({ symbol }: MachineFunction): boolean {
  return !symbol.attributes.has('nounwind') || symbol.attributes.has('uwtable');
}

/** The definition that an alias comes down to, and how far into it. */
export function resolveAlias(
  module: Module,
  alias: GlobalAlias,
): { base: GlobalFunction | GlobalVariable; offset: number } {
  let base: GlobalSymbol | undefined = alias;
  let offset = 0;
  for (let steps = 0; base?.kind === 'alias' && steps <= module.globals.size; steps++) {
    offset += base.offset;
    base = base.aliasee;
  }
  if (base && base.kind !== 'alias' && isDefined(base)) return { base, offset };
  throw module.source.error(alias.position, `the alias '${alias.name}' does not lead to a definition in this module`);
}

/** Whether it stands for no machine code. */
export function emitsNothing(mi: Instr): boolean {
  if (mi.opcode !== Pseudo.INLINEASM) return mi.opcode.isMeta || mi.opcode === Pseudo.BUNDLE;
  return templateOf(mi).trim() === '';
}

export function needsAssembler({ source }: Module, position: Position, what: string): GiselError {
  const notes = ['write assembly, with -filetype=asm, and give that to an assembler'];
  return source.error(position, `${what} is not supported in an object file`, notes);
}

export function unexpanded(mi: Instr): GiselError {
  return mi.fn.error(mi, `${mi.opcode.name} has no machine form: a pass that comes before emission has not run`);
}

export interface ImmediateRange {
  readonly min: number;
  readonly max: number;
  readonly step: number;
}

export function rangeOf(spec?: MachineOperandSpec): ImmediateRange {
  const { min = -Infinity, max = Infinity, step = 1 } = spec?.range ?? {};
  return { min, max: spec?.wraps ? max - min : max, step };
}

/** An immediate operand, once it is known to fit. */
export function checkedImmediate(mi: Instr, index: number, { min, max, step }: ImmediateRange): number {
  const value = mi.imm(index);
  if (value >= min && value <= max && (step === 1 || value % step === 0)) return value;
  throw mi.fn.error(mi, `${value} does not fit operand ${index} of ${mi.opcode.name}`);
}
