// The syntax of each encoding.
import type { Subtarget } from '@gisel/core';
import type { OperandPrinter, McInst } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import type { Encoding } from '../instructions/row.js';
import { machineForm } from './machine-form.js';
import { bufferAccess, dataShareAccess, exportValues, flatAccess, imageAccess, scalarAccess } from './memory-syntax.js';
import { mnemonicOf } from './mnemonics.js';
import { programControl, scalarOperation, scalarWithConstant } from './scalar-syntax.js';
import { Syntax } from './syntax.js';
import { dppOperation, interpolation, packedOperation, sdwaOperation, vectorOperation } from './vector-syntax.js';

const SYNTAXES: Readonly<Record<Exclude<Encoding, 'pseudo'>, (s: Syntax) => void>> = {
  sop1: scalarOperation,
  sop2: scalarOperation,
  sopc: scalarOperation,
  sopk: scalarWithConstant,
  sopp: programControl,
  smem: scalarAccess,
  vop1: vectorOperation,
  vop2: vectorOperation,
  vopc: vectorOperation,
  vop3: vectorOperation,
  vop3p: packedOperation,
  sdwa: sdwaOperation,
  dpp: dppOperation,
  vintrp: interpolation,
  ds: dataShareAccess,
  flat: flatAccess,
  global: flatAccess,
  scratch: flatAccess,
  mubuf: bufferAccess,
  mtbuf: bufferAccess,
  mimg: imageAccess,
  exp: exportValues,
};

function describe(inst: McInst): Syntax | undefined {
  const gpu = gpuOf(inst.subtarget);
  const form = machineForm(inst, gpu);
  if (!form) return undefined;
  const syntax = new Syntax(inst.opcode, form, gpu, mnemonicOf(form, gpu));
  SYNTAXES[form.encoding](syntax);
  return syntax;
}

const syntaxesByOpcode: (subtarget: Subtarget) => (Syntax | undefined)[] = () => [];

export const syntaxOf = (inst: McInst): Syntax | undefined =>
  (inst.subtarget.get(syntaxesByOpcode)[inst.opcode.id] ??= describe(inst));

export const printInstruction = (inst: McInst, printer: OperandPrinter): string | undefined =>
  syntaxOf(inst)?.print(inst, printer);
