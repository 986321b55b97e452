// The limits of the encodings, for the verifier.
import type { Instr } from '@gisel/core';
import { gpuOf } from './gpu.js';
import { formOf } from './instructions/index.js';
import {
  allowsLiteral,
  constantBusLimit,
  isLiteral,
  isVectorAlu,
  operandsOf,
  scalarReads,
} from './operand-legality.js';

export function verifyInstr(mi: Instr, report: (message: string) => void): void {
  const { opcode } = mi;
  const form = formOf(opcode);
  if (!form || form.encoding === 'pseudo') return;
  const gpu = gpuOf(mi.fn.subtarget);
  operandsOf(opcode).forEach(({ kind, constants }, i) => {
    if (kind !== 'use' || !mi.isImm(i)) return;
    if (!constants) report(`operand ${i} must be a register`);
    else if (isLiteral(mi, i, gpu) && !allowsLiteral(opcode, i, gpu)) report(`operand ${i} cannot be a literal`);
  });
  // Laying out the frame finds room for the address of a stack object.
  if (opcode.operands.some((_, i) => mi.kind(i) === 'frame-object')) return;
  const { literals, registers } = scalarReads(mi, gpu);
  if (literals > 1) report('an instruction has room for one literal');
  // The lane that V_WRITELANE_B32 writes may come from M0, past the bus.
  const limit = constantBusLimit(opcode, gpu) + Number(form.base === 'V_WRITELANE_B32');
  if (isVectorAlu(opcode) && literals + registers > limit) {
    report(`it reads ${literals + registers} scalar values, and the constant bus carries ${limit}`);
  }
}
