// What core's alias analysis needs to know of these processors.
import { G, type Instr, type Parameter, isVirtual } from '@gisel/core';
import type { AliasRules, Extent } from '@gisel/core/latency';
import { AddressSpace, isConstantSpace, isSegment } from '../address-spaces.js';
import { infoOf } from '../function-info.js';
import { formOf } from '../instructions/index.js';

const { Flat, Region } = AddressSpace;

function spacesOverlap(a: number, b: number): boolean {
  if (a === Flat || b === Flat) return a !== Region && b !== Region;
  return !isSegment(a) && !isSegment(b);
}

/** A kernel loads each from the argument segment. */
function parameterOf({ opcode, memory, fn }: Instr): Parameter | undefined {
  if (opcode !== G.LOAD || memory[0].base?.kind !== 'other' || memory[0].base.text !== 'constant-pool')
    return undefined;
  const index = infoOf(fn).kernelArguments.findIndex(
    ({ offset, addressSpace }) => offset === memory[0].offset && addressSpace !== undefined,
  );
  return index < 0 ? undefined : fn.symbol.description?.parameters.at(index);
}

/** Their address is the sum of these operands and an offset in bytes. */
const ENCODINGS: readonly (string | undefined)[] = ['ds', 'flat', 'global', 'scratch'];
const ADDRESS_PARTS = ['vaddr', 'saddr'];

function extentOf(mi: Instr): Extent | undefined {
  const { opcode, mem } = mi;
  const offset = opcode.operandIndex('offset');
  if (!ENCODINGS.includes(formOf(opcode)?.encoding) || !mi.isImm(offset) || mem.bytes === 0) return undefined;
  let base = `${mem.addressSpace}`;
  for (const name of ADDRESS_PARTS) {
    const i = opcode.operandIndex(name);
    if (i < 0) continue;
    if (!isVirtual(mi.reg(i))) return undefined;
    base += ` ${name} ${mi.reg(i)} ${mi.subReg(i)?.name ?? ''}`;
  }
  return { base, offset: mi.imm(offset), size: mem.bytes };
}

export const aliasing: AliasRules = {
  spacesOverlap,
  isConstantSpace,
  parameterOf,
  extentOf,
};
