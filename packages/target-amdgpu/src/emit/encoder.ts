// Encodes an instruction in the layout of its encoding, for GFX8 and later.
import type { Subtarget } from '@gisel/core';
import type { CodeWriter, MachineCode, McInst } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';
import { numberOf } from '../instructions/row.js';
import { dpp, sdwa, short, sop1, sop2, sopc, sopk, sopp, vintrp, vop3, vop3p } from './alu-layouts.js';
import { GFX12_FORMATS } from './gfx12-layouts.js';
import { Layout } from './layout.js';
import { type MachineForm, machineForm } from './machine-form.js';
import { ds, exp, flat, mimg, mtbuf, mubuf, smem } from './memory-layouts.js';

const FORMATS: Readonly<Record<MachineForm['encoding'], (layout: Layout, op: number) => Layout>> = {
  ...{ sop1, sop2, sopc, sopk, sopp },
  ...{ vop1: short, vop2: short, vopc: short, vop3, vop3p, sdwa, dpp, vintrp },
  ...{ smem, ds, flat, global: flat, scratch: flat, mubuf, mtbuf, mimg, exp },
};

function describe(inst: McInst): Layout | undefined {
  const { subtarget, opcode } = inst;
  const gpu = gpuOf(subtarget);
  if (gpu.gen < Gen.GFX8) {
    const advice = 'object files need GFX8 or later: write assembly, or name a later processor with -mcpu';
    throw inst.error(`there are no encodings for the processor '${subtarget.cpu}'; ${advice}`);
  }
  const form = machineForm(inst, gpu);
  const op = form && numberOf(form.row, gpu);
  if (!form || op === undefined) return undefined;
  const format = (gpu.gen >= Gen.GFX12 ? GFX12_FORMATS[form.encoding] : undefined) ?? FORMATS[form.encoding];
  return format(new Layout(opcode, form, gpu), op);
}

const layoutsByOpcode: (subtarget: Subtarget) => (Layout | undefined)[] = () => [];

export const layoutOf = (inst: McInst): Layout | undefined =>
  (inst.subtarget.get(layoutsByOpcode)[inst.opcode.id] ??= describe(inst));

function encodeInstruction(inst: McInst, out: CodeWriter): void {
  const layout = layoutOf(inst);
  if (!layout)
    throw inst.error(`${inst.opcode.name} has no machine form: a pass that comes before emission has not run`);
  layout.encode(inst, out);
}

const S_NOP = [0x00, 0x00, 0x80, 0xbf];

export const machineCode: MachineCode = { encoding: encodeInstruction, nops: [S_NOP] };
