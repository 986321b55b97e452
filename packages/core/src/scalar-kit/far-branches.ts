// Gives a branch that may not reach its target a longer form. Distances are measured as if every branch had its long
// form already, so one walk settles them all.
import { inlineAssemblySize } from '../inline-assembly/size.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import type { Pass } from '../contracts/pass.js';

export interface FarBranches {
  /** The short forms reach less than this many bytes, either way. */
  readonly reach: number;
  /** For each short form, one with the same operands that reaches anywhere. */
  readonly longForms: ReadonlyMap<Opcode, Opcode>;
  /** The most bytes that an instruction can take. */
  readonly sizeOf: (opcode: Opcode) => number;
}

/** It must come after every pass that adds code or moves it. */
export function farBranchPass(branches: FarBranches): Pass {
  return { name: 'branch-relaxation', run: (fn) => lengthen(fn, branches) };
}

function lengthen(fn: MachineFunction, { reach, longForms, sizeOf }: FarBranches): void {
  const starts = new Float64Array(fn.blockLimit);
  const branches: { mi: Instr; longForm: Opcode; at: number }[] = [];
  let at = 0;
  for (let block = fn.firstBlock; block; block = block.next) {
    starts[block.id] = at += block.align - 1;
    for (let mi = block.first; mi; mi = mi.next) {
      const longForm = mi.opcode.isBranch ? longForms.get(mi.opcode) : undefined;
      if (longForm) branches.push({ mi, longForm, at });
      if (mi.opcode === Pseudo.INLINEASM) at += inlineAssemblySize(mi);
      else if (!mi.opcode.isMeta) at += sizeOf(longForm ?? mi.opcode);
    }
  }
  if (at < reach) return;
  for (const { mi, longForm, at } of branches) {
    for (let i = 0; i < mi.numOperands; i++) {
      const target = mi.objectIf(i, 'block');
      if (target && Math.abs(starts[target.id] - at) >= reach) mi.setOpcode(longForm);
    }
  }
}
