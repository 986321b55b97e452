// Selection keeps a uniform boolean in a word, and moves it to SCC or to a lane mask for each reader. Where the word is
// the outcome of a scalar comparison, it is cheaper to compare right there. Requires selected code in SSA form, before
// operands are folded, and leaves what is then unread to the removal of dead code.
import {
  Builder,
  type Instr,
  type MachineFunction,
  type Opcode,
  type Pass,
  Pseudo,
  type Reg,
  RegFlag,
  isVirtual,
} from '@gisel/core';
import { gpuOf } from '../gpu.js';
import { Op, opcodeNamed } from '../instructions/index.js';
import { R } from '../registers.js';

const OPPOSITES: Readonly<Record<string, string>> = { EQ: 'LG', LG: 'EQ', LT: 'GE', GE: 'LT', GT: 'LE', LE: 'GT' };
const COMPARISON = /^S_CMP_(EQ|LG|LT|GE|GT|LE)(_[IU]\d+)$/;
const CARRIES = /^S_(ADDC?|SUBB?)_U32$/;

/** How many instructions may stand between a comparison and its reader. */
const DEEPEST = 6;

export const foldConditions: Pass = {
  name: 'amdgpu-fold-conditions',
  run(fn) {
    if (!fn.properties.isSSA) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (mi.opcode === Pseudo.COPY && mi.reg(0) === R.scc) foldIntoScc(b, mi);
        else if (mi.opcode === Op.S_AND_B32) dropMaskOfFlag(b, mi);
        else if (mi.opcode === Op.V_CMP_NE_U32_e64 && mi.isImm(1)) foldIntoMask(b, mi);
      }
    }
  },
};

/** The copy of SCC that `word` comes from. */
function flagBehind({ regs }: MachineFunction, word: Reg): Instr | undefined {
  let def = regs.def(word);
  for (let depth = 0; def?.opcode === Pseudo.COPY && depth < DEEPEST; depth++) {
    if (def.reg(1) === R.scc) return def;
    def = regs.def(def.reg(1));
  }
  return undefined;
}

/** A carry is 0 or 1 already. */
function dropMaskOfFlag(b: Builder, mask: Instr): void {
  if (constantOf(mask, 2) !== 1 || !mask.isReg(1) || !mask.hasRegFlag(mask.numExplicit, RegFlag.Dead)) return;
  const producer = flagBehind(b.fn, mask.reg(1))?.prev;
  if (producer && CARRIES.test(producer.opcode.name)) b.replace(mask, Pseudo.COPY, [mask.reg(0), mask.reg(1)]);
}

/** Whether SCC still holds what `copy` would put there. */
function isStillInScc(copy: Instr): boolean {
  const flag = flagBehind(copy.fn, copy.reg(1));
  for (let mi = copy.prev, depth = 0; mi && depth < DEEPEST; mi = mi.prev, depth++) {
    if (mi === flag) return true;
    if (mi.opcode === Pseudo.COPY ? mi.reg(0) === R.scc : mi.opcode !== Op.S_MOV_B32) return false;
  }
  return false;
}

function foldIntoScc(b: Builder, copy: Instr): void {
  const word = copy.reg(1);
  const { prev } = copy;
  const isLogic = prev?.opcode === Op.S_AND_B32 && prev.reg(0) === word;
  if (compareAgain(b.before(copy), word) || isStillInScc(copy)) copy.erase();
  // Logic has already set SCC by whether its result is 0.
  else if (isLogic) {
    prev.setRegFlag(prev.numExplicit, RegFlag.Dead, false);
    copy.erase();
  }
}

/** The instruction that keeps the lowest bit comes just before, and shows that SCC is free. */
function foldIntoMask(b: Builder, test: Instr): void {
  const { prev } = test;
  if (test.imm(1) !== 0 || prev?.opcode !== Op.S_AND_B32 || prev.reg(0) !== test.reg(2)) return;
  if (!compareAgain(b.before(test), test.reg(2))) return;
  b.insert(Op[`S_CSELECT_B${gpuOf(b.fn.subtarget).waveSize}`], [test.reg(0), -1n, 0n]);
  test.erase();
}

/** Builds the comparison that sets SCC where `word` is not 0, if there is one. */
function compareAgain(b: Builder, word: Reg): boolean {
  const { regs } = b.fn;
  let [isNegated, isMasked] = [false, false];
  for (let def = regs.def(word), depth = 0; def && depth < DEEPEST; depth++) {
    if (def.opcode === Pseudo.COPY && def.reg(1) === R.scc) {
      const comparison = def.prev;
      const opcode = comparison && comparisonFor(comparison.opcode, isNegated);
      if (!opcode || comparison.regs(0, 2).some((reg, i) => comparison.isReg(i) && !isVirtual(reg))) return false;
      b.blank(opcode)
        .addOperandOf(comparison, 0)
        .addOperandOf(comparison, 1)
        .addReg(R.scc, RegFlag.Implicit | RegFlag.Def);
      return true;
    }
    const step: Instr = def;
    const constantAt = [1, 2].find((i) => i < step.numExplicit && constantOf(step, i) !== undefined);
    const constant = constantAt && constantOf(def, constantAt);
    if (def.opcode === Op.S_AND_B32 && constant === 1) isMasked = true;
    else if (def.opcode === Op.S_XOR_B32 && (constant === 1 || (constant === -1 && isMasked))) isNegated = !isNegated;
    else if (def.opcode === Op.S_NOT_B32 && isMasked) isNegated = !isNegated;
    else if (def.opcode !== Pseudo.COPY) return false;
    def = regs.def(def.reg(constantAt === 1 ? 2 : 1));
  }
  return false;
}

function comparisonFor(opcode: Opcode, isNegated: boolean): Opcode | undefined {
  const match = COMPARISON.exec(opcode.name);
  return match ? opcodeNamed(`S_CMP_${isNegated ? OPPOSITES[match[1]] : match[1]}${match[2]}`) : undefined;
}

function constantOf(mi: Instr, i: number): number | undefined {
  if (mi.opcode === Pseudo.COPY) return undefined;
  if (mi.isImm(i)) return mi.imm(i);
  const def = mi.fn.regs.def(mi.reg(i));
  return def?.opcode === Op.S_MOV_B32 && def.isImm(1) ? def.imm(1) : undefined;
}
