// Drops extensions that change nothing, in selected SSA code. Every 32-bit result clears the top of its register.
import { Builder, type Instr, type Operand, type Pass, Pseudo, type Reg, RegFlag } from '@gisel/core';
import { WIDE, instructions, op } from '../instructions/index.js';
import { gr32, gr64, gr8, sub32 } from '../registers.js';
import { asLea } from '../two-address.js';

/** What only moves a value may come to be no instruction at all. */
const clearsTop = ({ opcode }: Instr): boolean =>
  opcode.numDefs === 1 && opcode.operands[0].regClass === gr32 && instructions.row(opcode)?.line !== undefined;

const isTied = ({ opcode }: Instr): boolean => opcode.operands.at(1)?.tiedTo !== undefined;

/** How far up a chain of two-address instructions to go. */
const LONGEST_CHAIN = 8;

function dropZeroExtension(b: Builder, move: Instr): void {
  const def = b.fn.regs.def(move.reg(1));
  if (!def || !clearsTop(def)) return;
  move.erase();
  defineWhole(b, def, move.reg(0), LONGEST_CHAIN);
}

/** Makes `def` define all of `wide`, of which the readers of its result take the low half. */
function defineWhole(b: Builder, def: Instr, wide: Reg, depth: number): void {
  const narrow = def.reg(0);
  const isSum = /^(ADD|SUB)/.test(def.opcode.name) && def.hasRegFlag(def.numOperands - 1, RegFlag.Dead);
  const lea = isSum ? asLea(def) : undefined;
  if (lea) b.replace(def, op('LEA32_rm_64'), [wide, ...(lea.slice(2) as Operand[])]);
  else {
    if (isTied(def)) widenTiedSource(b, def, depth);
    def.setOpcode(op(def.opcode.name + WIDE)).setReg(0, wide);
  }
  b.after(def).insert(Pseudo.EXTRACT_SUBREG, [narrow, wide, sub32]);
  eraseIfUnread(b, narrow);
}

/** Its top does not matter. A copy that this takes is the one that a source which lives on needs anyway. */
function widenTiedSource(b: Builder, mi: Instr, depth: number): void {
  const { regs } = b.fn;
  const diesHere = (reg: Reg): boolean => regs.hasOneUse(reg) && regs.def(reg)?.block === mi.block;
  const [first, second] = [mi.reg(1), mi.reg(2)];
  if (mi.opcode.isCommutative && !diesHere(first) && diesHere(second)) mi.setReg(1, second).setReg(2, first);
  const source = mi.reg(1);
  const def = regs.def(source);
  const joins = def && depth > 0 && clearsTop(def) && diesHere(source);
  if (def?.opcode === Pseudo.EXTRACT_SUBREG) {
    mi.setReg(1, def.reg(1));
    eraseIfUnread(b, source);
  } else if (joins) {
    mi.setReg(1, regs.createInClass(gr64));
    defineWhole(b, def, mi.reg(1), depth - 1);
  } else mi.setReg(1, b.before(mi).insert(Pseudo.SUBREG_TO_REG, [gr64, 0, source, sub32]).reg(0));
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
