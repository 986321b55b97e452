// Artifacts are the instructions that only move bits about: legalizing makes them, and hopes to see them cancel.
import { G } from './generic-opcodes.js';
import type { Instr } from './instr.js';
import type { Opcode } from './opcode.js';
import type { Reg } from './register.js';
import { type VirtualRegisters, isTriviallyDead } from './virtual-registers.js';

export const isExtension = (opcode: Opcode): boolean => opcode === G.ANYEXT || opcode === G.ZEXT || opcode === G.SEXT;

export const isCast = (opcode: Opcode): boolean => opcode === G.TRUNC || isExtension(opcode);

export const isMerge = (opcode: Opcode): boolean =>
  opcode === G.MERGE_VALUES || opcode === G.BUILD_VECTOR || opcode === G.CONCAT_VECTORS;

export const isArtifact = (opcode: Opcode): boolean =>
  isCast(opcode) || isMerge(opcode) || opcode === G.UNMERGE_VALUES || opcode === G.EXTRACT || opcode === G.INSERT;

export const isHint = ({ id }: Opcode): boolean => id >= G.ASSERT_SEXT.id && id <= G.ASSERT_ALIGN.id;

/** Its result is its source. */
export const isTransparent = (opcode: Opcode): boolean => opcode === G.COPY || isHint(opcode);

/** The register that `reg` gets its value from, through copies and hints. */
export function originOf(regs: VirtualRegisters, reg: Reg): Reg {
  for (let def = regs.def(reg); def && isTransparent(def.opcode) && regs.typeIf(def.reg(1)); def = regs.def(reg)) {
    reg = def.reg(1);
  }
  return reg;
}

/** Which result of `mi` is `reg`. */
export function resultIndex(mi: Instr, reg: Reg): number {
  // Results are mostly numbered in a row.
  const guess = reg - mi.reg(0);
  if (guess > 0 && guess < mi.numOperands && mi.reg(guess) === reg) return guess;
  let i = 0;
  while (mi.reg(i) !== reg) i++;
  return i;
}

export const lastReg = (mi: Instr): Reg => mi.reg(mi.numOperands - 1);

export const resultsOf = (unmerge: Instr): Reg[] => unmerge.regs(0, unmerge.numOperands - 1);

/** Erases `root`, and then whatever only it kept alive. */
export function eraseWithDeadSources(root: Instr): void {
  const { regs } = root.fn;
  let dead: Instr[] | undefined;
  for (let mi: Instr | undefined = root; mi; mi = dead?.pop()) {
    mi.erase();
    for (let i = 0; i < mi.numOperands; i++) {
      const def = mi.isUse(i) ? regs.def(mi.reg(i)) : undefined;
      if (!def || regs.useCount(mi.reg(i)) > 0 || !isTriviallyDead(def)) continue;
      def.erase();
      (dead ??= []).push(def);
    }
  }
}
