// Encodes an instruction in the layout of its encoding, for GFX8 and later.
import type { Instr, Subtarget } from '@gisel/core';
import type { CodeOutput } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';
import { numberOf } from '../instructions/row.js';
import { dpp, sdwa, short, sop1, sop2, sopc, sopk, sopp, vintrp, vop3, vop3p } from './alu-layouts.js';
import { Layout } from './layout.js';
import { type MachineForm, machineForm } from './machine-form.js';
import { ds, exp, flat, mimg, mtbuf, mubuf, smem } from './memory-layouts.js';

const FORMATS: Readonly<Record<MachineForm['encoding'], (layout: Layout, op: number) => Layout>> = {
  ...{ sop1, sop2, sopc, sopk, sopp },
  ...{ vop1: short, vop2: short, vopc: short, vop3, vop3p, sdwa, dpp, vintrp },
  ...{ smem, ds, flat, global: flat, scratch: flat, mubuf, mtbuf, mimg, exp },
};

function layoutOf(mi: Instr): Layout | undefined {
  const { fn, opcode } = mi;
  const gpu = gpuOf(fn.subtarget);
  if (gpu.gen < Gen.GFX8) {
    const notes = ['object files need GFX8 or later: write assembly, or name a later processor with -mcpu'];
    throw fn.error(undefined, `there are no encodings for the processor '${fn.subtarget.cpu}'`, notes);
  }
  const form = machineForm(mi, gpu);
  const op = form && numberOf(form.row, gpu.gen);
  return form && op !== undefined ? FORMATS[form.encoding](new Layout(opcode, form, gpu), op) : undefined;
}

const layoutsByOpcode: (subtarget: Subtarget) => (Layout | undefined)[] = () => [];

export function encodeInstruction(mi: Instr, out: CodeOutput): boolean {
  const layout = (mi.fn.subtarget.get(layoutsByOpcode)[mi.opcode.id] ??= layoutOf(mi));
  layout?.encode(mi, out);
  return layout !== undefined;
}
