// How a scalar SSE instruction takes its last source: from a register, from where a load points, or from the pool.
import { type Builder, G, type Instr, LLT, type Opcode, type Operand, type Reg, SymbolRef } from '@gisel/core';
import { loopAround, poolAccess, poolConstant } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { at } from '../instructions/row.js';
import { RIP } from '../registers.js';
import { foldableWhole, insertAccess } from '../select/operands.js';

type ByFormat = (bits: number) => Opcode;

/** `byFormat('ADDS?_xx')(64)` is `ADDSD_xx`. */
export function byFormat(name: string): ByFormat {
  const known: (Opcode | undefined)[] = [undefined, undefined];
  return (bits) => (known[bits >> 6] ??= op(name.replace('?', 'SD'[bits >> 6])));
}

export interface SourceForms {
  readonly withRegister: ByFormat;
  readonly withMemory: ByFormat;
}

/** The last `x` of `name` is the source that may be in memory. */
export const sourceForms = (name: string): SourceForms => ({
  withRegister: byFormat(name),
  withMemory: byFormat(name.replace(/x(?=i?$)/, 'm')),
});

/** The bits of a floating-point constant. */
export function bitsOfConstant({ fn }: Instr, reg: Reg): bigint | undefined {
  const def = fn.regs.def(reg);
  return def?.opcode === G.FCONSTANT ? def.object(1, 'float').bits : undefined;
}

/** Builds an instruction whose memory operand is a constant of `width` bits. */
export function insertWithConstant(
  b: Builder,
  opcode: Opcode,
  before: readonly Operand[],
  width: number,
  bits: bigint,
  ...after: Operand[]
): Instr {
  const address = at(RIP, new SymbolRef(poolConstant(b.fn, width / 8, bits)));
  return b.insert(opcode, [...before, ...address, ...after]).setMemory(poolAccess(LLT.scalar(width)));
}

/** A loop keeps its constants in registers, while it has enough. */
function isPooled(reg: Reg, root: Instr): boolean {
  const { fn } = root;
  if (!bitsOfConstant(root, reg)) return false;
  return fn.machine.options.optLevel === 0 || !loopAround(root.block);
}

export const isInMemory = (reg: Reg, root: Instr): boolean =>
  isPooled(reg, root) || foldableWhole(reg, root) !== undefined;

/** Builds the form that suits `source`, which `root` reads directly or through others. */
export function insertWithFloat(
  b: Builder,
  root: Instr,
  { withRegister, withMemory }: SourceForms,
  before: readonly Operand[],
  source: Reg,
  ...after: Operand[]
): Instr {
  const { bits } = b.typeOf(source);
  const load = foldableWhole(source, root);
  if (load) return insertAccess(b, withMemory(bits), before, load, ...after);
  if (!isPooled(source, root)) return b.insert(withRegister(bits), [...before, source, ...after]);
  return insertWithConstant(b, withMemory(bits), before, bits, bitsOfConstant(root, source) ?? 0n, ...after);
}
