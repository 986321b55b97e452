// Drops extensions that change nothing, in selected SSA code. Every 32-bit result clears the top of its register.
import { Builder, type Instr, type Pass, Pseudo } from '@gisel/core';
import { WHOLE, instructions, op } from '../instructions/index.js';
import { clearsTop } from '../instructions/row.js';
import { sub32 } from '../registers.js';

/** Makes the instruction before `move` define all of its result, of which other readers take the low half. */
function dropZeroExtension(b: Builder, move: Instr): void {
  const { regs } = b.fn;
  const [wide, narrow] = move.regs(0);
  const def = regs.def(narrow);
  if (!def || !clearsTop(def.opcode) || !instructions.row(def.opcode)?.encoding) return;
  move.erase();
  def.setOpcode(op(def.opcode.name + WHOLE)).setReg(0, wide);
  if (regs.users(narrow, true).length > 0) b.after(def).insert(Pseudo.EXTRACT_SUBREG, [narrow, wide, sub32]);
}

export const dropExtensions: Pass = {
  name: 'aarch64-drop-extensions',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const [b, move] = [new Builder(fn), op(`MOVWr${WHOLE}`)];
    for (let block = fn.firstBlock; block; block = block.next)
      for (let mi = block.first; mi; mi = mi.next) if (mi.opcode === move) dropZeroExtension(b, mi);
  },
};
