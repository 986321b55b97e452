// The 32-bit forms of vector instructions. They have no modifiers, their second source is a VGPR, and a lane mask
// that they read or write is VCC: MIR names all of it, even in a wave of 32 lanes.
import { type Builder, type Instr, type Opcode, type Operand, RegFlag } from '@gisel/core';
import { byOpcode, formOf, isAvailable, opcodeNamed } from '../instructions/index.js';

/** The short form of a long one, if this processor has it. */
export const shortForm = byOpcode((opcode, gpu) => {
  const form = formOf(opcode);
  if (form?.suffix !== '_e64' || !('_e32' in form.row.format) || form.row.operands) return undefined;
  const short = opcodeNamed(`${form.base}_e32`);
  return isAvailable(short, gpu) ? short : undefined;
});

/** It has no modifier, and no operand beyond those of its opcode. */
export function isPlain(mi: Instr): boolean {
  const { operands, immediates, reads, writes } = mi.opcode;
  for (let i = 0; i < operands.length; i++) if ((immediates >> i) & 1 && mi.imm(i) !== 0) return false;
  return mi.numOperands === operands.length + reads.length + writes.length;
}

/** Puts an instruction in the place of `mi`. A number among `operands` is the index of one of its own. */
export function reencode(b: Builder, mi: Instr, opcode: Opcode, operands: readonly (number | bigint)[]): Instr {
  const values: Operand[] = [];
  for (let i = 0; i < operands.length; i++) {
    const each = operands[i];
    values.push(typeof each === 'bigint' ? each : mi.operand(each));
  }
  const made = b.before(mi).insert(opcode, values, mi.flags);
  for (let i = 0; i < operands.length; i++) {
    const each = operands[i];
    if (typeof each === 'bigint') continue;
    made.setSubReg(i, mi.subReg(each)).setRegFlag(i, RegFlag.Undef, mi.hasRegFlag(each, RegFlag.Undef));
  }
  mi.erase();
  return made;
}
