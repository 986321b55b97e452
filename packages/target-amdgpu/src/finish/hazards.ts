// Keeps apart the instructions that hazard-table.ts says must be. For each that can suffer it searches backwards, into
// every predecessor, but never further than a fixed distance.
import {
  type Block,
  Builder,
  type Instr,
  type MachineFunction,
  NO_REG,
  type Pass,
  Pseudo,
  RegFlag,
  type Subtarget,
} from '@gisel/core';
import { inlineAssemblySize } from '@gisel/core/target';
import { isVectorWord, isVgprWord, wordsOf } from '../frame/words.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { isWaveSync } from '../instructions/memory.js';
import { is64BitShift } from '../operand-legality.js';
import { R, VGPRS, registers } from '../registers.js';
import { lowerPriorityAfterExports } from './export-priority.js';
import { HAZARDS, type Hazard } from './hazard-table.js';
import { Kind, hasMatrixProducts, kindOf } from './kinds.js';

const LONGEST_NOP = 8;
/** What lies further back is taken to conflict. */
const LONGEST_SEARCH = 256;

/** By the `Kind` of the later instruction. */
function hazardsOf(subtarget: Subtarget): (Hazard[] | undefined)[] {
  const gpu = gpuOf(subtarget);
  const table: Hazard[][] = [];
  for (const kind of Object.values(Kind)) table[kind] = HAZARDS.filter(({ on, second }) => second & kind && on(gpu));
  return table;
}

/** How many more instructions must come before `second`, at worst. */
function waitStatesNeeded(hazard: Hazard, second: Instr, gpu: Gpu): number {
  const { counts } = hazard;
  let worst = 0;
  let steps = 0;
  let seen: Map<Block, number> | undefined;
  let paths: Block[] | undefined;
  let { block, prev: mi } = second;
  let left = hazard.distance;
  for (;;) {
    for (; mi && left > 0; mi = mi.prev) {
      if (mi.opcode.isMeta || mi.opcode === Pseudo.INLINEASM) continue;
      const kind = kindOf(mi.opcode);
      if (kind & hazard.first && hazard.conflicts(mi, second, gpu)) worst = Math.max(worst, left);
      else if (hazard.endsAt?.(mi, gpu, second)) left = 0;
      else if (++steps >= LONGEST_SEARCH) return hazard.distance;
      else if (counts === undefined || kind & counts) left -= mi.opcode === Op.S_NOP ? mi.imm(0) + 1 : 1;
      if (left <= worst) left = 0;
    }
    for (let i = 0; left > 0 && i < block.predecessors.length; i++) {
      const from = block.predecessors[i];
      if (((seen ??= new Map()).get(from) ?? 0) >= left) continue;
      seen.set(from, left);
      (paths ??= []).push(from);
    }
    const next = paths?.pop();
    if (!next) return worst;
    [block, mi, left] = [next, next.last, seen?.get(next) ?? 0];
  }
}

/**
 * Relocations count on the two additions that follow S_GETPC being next to it. So a workaround that must follow it
 * follows a move to the same register instead, which comes first.
 */
function workaroundAnchor(b: Builder, mi: Instr): Instr {
  return mi.opcode === Op.S_GETPC_B64 ? b.before(mi).insert(Op.S_MOV_B64, [mi.reg(0), 0n]) : mi;
}

/**
 * Before GFX10, VCCZ is stale after a write to half of VCC or a load into it; before GFX8, also after any scalar load.
 * Moving VCC to itself updates it.
 */
function isVcczStale(branch: Instr, { gen }: Gpu): boolean {
  for (let mi = branch.prev; mi; mi = mi.prev) {
    if (gen < Gen.GFX8 && mi.opcode === Op.S_WAITCNT) return true;
    for (let i = 0; i < mi.numOperands; i++) {
      if (!mi.isDef(i) || !registers.overlap(mi.reg(i), R.vcc)) continue;
      return mi.reg(i) !== R.vcc || kindOf(mi.opcode) === Kind.ScalarMemory;
    }
  }
  return true;
}

function insertNops(b: Builder, waitStates: number): void {
  for (let left = waitStates; left > 0; left -= LONGEST_NOP) b.insert(Op.S_NOP, [Math.min(left, LONGEST_NOP) - 1]);
}

function fixHazards(b: Builder, mi: Instr, hazards: readonly Hazard[], gpu: Gpu): void {
  for (let i = 0; i < hazards.length; i++) {
    const hazard = hazards[i];
    const missing = hazard.affects?.(mi) === false ? 0 : waitStatesNeeded(hazard, mi, gpu);
    if (missing === 0) continue;
    if (hazard.follows) b.after(workaroundAnchor(b, mi));
    else b.before(mi);
    if (hazard.workaround) hazard.workaround(b, mi);
    else insertNops(b, missing);
  }
}

/** A template may hold any instruction, so it gets the longest distance that any needs. */
function padInlineAssembly(b: Builder, mi: Instr, { cdna }: Gpu): void {
  const [WAIT_STATES, AFTER_PRODUCT] = [5, 20];
  const namesVectors = mi.regs(0).some((reg) => reg !== NO_REG && isVectorWord(wordsOf(reg)[0]));
  if (inlineAssemblySize(mi) > 0) {
    insertNops(b.before(mi), namesVectors && mi.fn.get(hasMatrixProducts) ? AFTER_PRODUCT : WAIT_STATES);
    insertNops(b.after(mi), WAIT_STATES);
  } else if (namesVectors && cdna >= 3) {
    // As in LLVM, even an empty one is taken to write part of a register.
    insertNops(b.after(mi), 1);
  }
}

/** On gfx90a a 64-bit shift also reads the VGPR after its amount, so that must be one of the wave's own. */
function claimNextRegister(mi: Instr): void {
  const amount = is64BitShift(mi.opcode) ? mi.reg(1) : NO_REG;
  if (isVgprWord(amount) && (amount - VGPRS.base) % 8 === 7) mi.addReg(amount + 1, RegFlag.Implicit | RegFlag.Undef);
}

export const avoidHazards: Pass = {
  name: 'post-RA-hazard-rec',
  run(fn: MachineFunction) {
    const gpu = gpuOf(fn.subtarget);
    const table = fn.subtarget.get(hazardsOf);
    const b = new Builder(fn);
    if (fn.subtarget.has('required-export-priority')) lowerPriorityAfterExports(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (gpu.cdna === 2) claimNextRegister(mi);
        // The hardware replays it after a preemption only if the very next instruction is this wait.
        if (isWaveSync(mi.opcode)) b.after(mi).insert(Op.S_WAITCNT, [0]);

        const hazards = table[kindOf(mi.opcode)];
        if (hazards) fixHazards(b, mi, hazards, gpu);
        else if (mi.opcode === Pseudo.INLINEASM && gpu.gen < Gen.GFX10) padInlineAssembly(b, mi, gpu);

        if (gpu.gen < Gen.GFX10 && mi.opcode.isBranch && mi.reads(R.vcc) && isVcczStale(mi, gpu)) {
          b.before(mi).insert(Op.S_MOV_B64, [R.vcc, R.vcc]);
        }
      }
    }
  },
};
