// Folds loads into the SSE instructions that read them. By now constants are shared and hoisted where that pays, so
// one that still has a single reader is best read from memory.
import { Builder, type Instr, type Pass } from '@gisel/core';
import { canFoldInto } from '@gisel/core/target';
import { instructions } from '../instructions/index.js';
import { Address } from '../instructions/row.js';
import { memoryForm } from '../moves.js';
import { vr128 } from '../registers.js';

/** What each reads. An instruction takes 128 bits only if they are aligned. */
const LOADS = new Map([
  ['MOVAPS_xm', 128],
  ['MOVSD_xm', 64],
  ['MOVSS_xm', 32],
  ['MOVZWL_rm', 16],
  ['MOVZBL_rm', 8],
]);

function fold(b: Builder, load: Instr, bits: number): void {
  const { regs } = b.fn;
  const [user] = regs.users(load.reg(0));
  const { opcode } = user;
  if (opcode.operands.at(0)?.regClass !== vr128) return;
  const operands = opcode.operands.map((_, i) => user.operand(i));
  if (opcode.isCommutative && operands.length === 3 && operands[1] === load.reg(0))
    operands.push(...operands.splice(1, 1));
  const i = operands.indexOf(load.reg(0));
  const form = memoryForm(user, i, vr128);
  const readsAsMuch = form && instructions.row(form)?.line?.operands.some(({ kind }) => kind === `m${bits}`);
  if (!readsAsMuch || user.subReg(i) || opcode.writes.length > 0 || !canFoldInto(load, user)) return;
  operands.splice(i, 1, ...Array.from({ length: Address.Length }, (_, n) => load.operand(1 + n)));
  b.replace(user, form, operands, user.flags);
  user.memory = load.memory;
  load.erase();
}

export const foldVectorLoads: Pass = {
  name: 'x86-fold-vector-loads',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const bits = mi.opcode.mayLoad ? LOADS.get(mi.opcode.name) : undefined;
        if (bits && fn.regs.hasOneUse(mi.reg(0))) fold(b, mi, bits);
      }
    }
  },
};
