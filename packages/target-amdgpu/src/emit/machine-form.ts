import type { Instr } from '@gisel/core';
import type { Gpu } from '../gpu.js';
import { formOf, isAvailable } from '../instructions/index.js';
import type { Encoding, Form } from '../instructions/row.js';

export interface MachineForm extends Form {
  readonly encoding: Exclude<Encoding, 'pseudo'>;
}

const isReal = (form: Form | undefined): form is MachineForm => form !== undefined && form.encoding !== 'pseudo';

/** None for an instruction that an earlier pass should have replaced. */
export function machineForm(mi: Instr, gpu: Gpu): MachineForm | undefined {
  const form = formOf(mi.opcode);
  if (!isReal(form)) return undefined;
  if (!isAvailable(mi.opcode, gpu)) throw mi.fn.error(mi, `${gpu.subtarget.cpu} has no instruction ${mi.opcode.name}`);
  return form;
}
