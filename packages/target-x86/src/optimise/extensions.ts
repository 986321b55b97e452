// Drops extensions that change nothing, in selected SSA code. Every 32-bit result clears the top of its register.
import { Builder, type Instr, type Pass, Pseudo, type Reg } from '@gisel/core';
import { instructions, wideForm } from '../instructions/index.js';
import { gr32, gr8, sub32 } from '../registers.js';

/** What only moves a value may come to be no instruction at all. */
const clearsTop = ({ opcode }: Instr): boolean =>
  opcode.numDefs === 1 && opcode.operands[0].regClass === gr32 && instructions.row(opcode)?.line !== undefined;

const isTied = ({ opcode }: Instr): boolean => opcode.operands.at(1)?.tiedTo !== undefined;

/** The definition of the source defines the result instead, and other readers take the low half of that. */
function dropZeroExtension(b: Builder, move: Instr): void {
  const { regs } = b.fn;
  const [wide, narrow] = [move.reg(0), move.reg(1)];
  const def = regs.def(narrow);
  if (!def || !clearsTop(def)) return;
  move.erase();
  const form = isTied(def) ? undefined : wideForm(def.opcode);
  b.after(def);
  if (form) def.setOpcode(form).setReg(0, wide);
  else {
    def.setReg(0, regs.clone(narrow));
    b.insert(Pseudo.SUBREG_TO_REG, [wide, 0, def.reg(0), sub32]);
  }
  b.insert(Pseudo.EXTRACT_SUBREG, [narrow, wide, sub32]);
  eraseIfUnread(b, narrow);
}

function eraseIfUnread({ fn: { regs } }: Builder, reg: Reg): void {
  if (regs.users(reg, true).length === 0) regs.def(reg)?.erase();
}

/** The low byte of an extended byte is that byte. */
function dropExtraction(b: Builder, extraction: Instr): void {
  const { regs } = b.fn;
  const [byte, extended] = [extraction.reg(0), extraction.reg(1)];
  const def = regs.def(extended);
  if (!def?.opcode.name.startsWith('MOVZBL_rr') || regs.regClass(byte) !== gr8 || !regs.hasOneUse(extended)) return;
  if (regs.def(def.reg(1))?.opcode.name !== 'SET_r') return;
  extraction.erase();
  regs.replaceUses(byte, def.reg(1));
  eraseIfUnread(b, extended);
}

export const dropExtensions: Pass = {
  name: 'x86-drop-extensions',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === Pseudo.EXTRACT_SUBREG) dropExtraction(b, mi);
        else if (mi.opcode.name === 'MOVL_rr_64') dropZeroExtension(b, mi);
      }
    }
  },
};
