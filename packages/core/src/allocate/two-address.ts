// Gives tied operands one virtual register, and turns the instructions that assemble or take apart wide registers into
// copies of sub-registers. Requires a function without phis.
import type { Pass } from '../contracts/pass.js';
import { Builder } from '../ir/builder.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { SubRegIndex } from '../ir/register-file.js';
import { RegFlag } from '../ir/register.js';
import { Commuter } from './commute.js';
import { forwardParts } from './forward-parts.js';

export const lowerTwoAddress: Pass = {
  name: 'twoaddressinstruction',
  run(fn) {
    const { options, target } = fn.machine;
    if (options.optLevel > 0) {
      if (target.twoAddress) new Commuter(fn, target.twoAddress).run();
      forwardParts(fn);
    }
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (lowerSubRegisters(b, mi)) mi.erase();
        else if (mi.mayHaveTies) joinTiedOperands(b, mi);
      }
    }
    fn.properties.isSSA = false;
  },
};

function joinTiedOperands(b: Builder, mi: Instr): void {
  for (let use = 0; use < mi.numOperands; use++) {
    const def = mi.isUse(use) ? mi.tiedDef(use) : -1;
    if (def < 0 || mi.reg(def) === mi.reg(use)) continue;
    const result = mi.reg(def);
    const source = mi.reg(use);
    const part = mi.subReg(use);
    const isUndefined = mi.hasRegFlag(use, RegFlag.Undef);
    if (!isUndefined) b.before(mi).insert(Pseudo.COPY, [result, source]).setSubReg(1, part);
    mi.setReg(use, result).setSubReg(use, undefined).setRegFlag(use, RegFlag.Kill, false);
    if (isUndefined || part || mi.hasRegFlag(def, RegFlag.EarlyClobber)) continue;

    // Other readers take the copy too, so that the source need not outlive it.
    const { regs } = b.fn;
    if (regs.regClass(source) !== regs.regClass(result)) continue;
    for (let i = 0; i < mi.numOperands; i++) {
      if (mi.isUse(i) && mi.reg(i) === source && mi.tiedDef(i) < 0) {
        mi.setReg(i, result).setRegFlag(i, RegFlag.Kill, false);
      }
    }
  }
}

/** Returns whether it built a replacement for `mi`. */
function lowerSubRegisters(b: Builder, mi: Instr): boolean {
  switch (mi.opcode) {
    case Pseudo.REG_SEQUENCE: {
      let isEmpty = true;
      for (let i = 1; i < mi.numOperands; i += 2) {
        if (mi.hasRegFlag(i, RegFlag.Undef)) continue;
        writePart(b, mi, i, isEmpty);
        isEmpty = false;
      }
      if (isEmpty) b.before(mi).insert(Pseudo.IMPLICIT_DEF, [mi.reg(0)]);
      return true;
    }
    case Pseudo.INSERT_SUBREG: {
      const isEmpty = mi.hasRegFlag(1, RegFlag.Undef);
      if (!isEmpty) copyOperand(b, mi, 1, mi.subReg(1));
      writePart(b, mi, 2, isEmpty);
      return true;
    }
    case Pseudo.SUBREG_TO_REG:
      writePart(b, mi, 2, true);
      return true;
    case Pseudo.EXTRACT_SUBREG:
      copyOperand(b, mi, 1, mi.object(2, 'sub-register'));
      return true;
    default:
      return false;
  }
}

/** Copies `part` of operand `i` to the result. */
function copyOperand(b: Builder, mi: Instr, i: number, part: SubRegIndex | undefined): Instr {
  const copy = b.before(mi).insert(Pseudo.COPY, [mi.reg(0), mi.reg(i)]);
  return copy.setSubReg(1, part).setRegFlag(1, RegFlag.Undef, mi.hasRegFlag(i, RegFlag.Undef));
}

/** Copies operand `i` to the part of the result that the next operand names. */
function writePart(b: Builder, mi: Instr, i: number, restIsUndefined: boolean): void {
  copyOperand(b, mi, i, mi.subReg(i))
    .setSubReg(0, mi.object(i + 1, 'sub-register'))
    .setRegFlag(0, RegFlag.Undef, restIsUndefined);
}
