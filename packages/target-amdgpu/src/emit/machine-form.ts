import type { McInst } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { formOf, isAvailable } from '../instructions/index.js';
import type { Encoding, Form } from '../instructions/row.js';

export interface MachineForm extends Form {
  readonly encoding: Exclude<Encoding, 'pseudo'>;
}

const isReal = (form: Form | undefined): form is MachineForm => form !== undefined && form.encoding !== 'pseudo';

/** None for an instruction that an earlier pass should have replaced. */
export function machineForm(inst: McInst, gpu: Gpu): MachineForm | undefined {
  const form = formOf(inst.opcode);
  if (!isReal(form)) return undefined;
  if (!isAvailable(inst.opcode, gpu)) throw inst.error(`${gpu.subtarget.cpu} has no instruction ${inst.opcode.name}`);
  return form;
}
