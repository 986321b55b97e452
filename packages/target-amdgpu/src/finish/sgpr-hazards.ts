// On GFX12, once the vector ALU has read a pair of SGPRs, a later write to that pair may not be ready for its next reader.
// Which pairs have been read, and which words written since the last wait, flows forward over the blocks.
//
// Code that is called takes every pair for read, and finds every write complete. Requires physical registers.
import { Builder, type Instr, NO_REG, type Pass, Pseudo } from '@gisel/core';
import { isSgprWord, wordsOf } from '../frame/words.js';
import { isEntryConvention } from '../function-info.js';
import { Gen, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { R, SGPRS } from '../registers.js';
import { Dependency, waitFor, waitsFor } from './dependencies.js';
import { Kind, kindOf } from './kinds.js';

/** Each is a set of words, as bits: the SGPRs, and then VCC. */
interface State {
  watched: bigint;
  byScalarAlu: bigint;
  byVectorAlu: bigint;
}

const VCC = 3n << BigInt(SGPRS.count);
const EVERY_WORD = (4n << BigInt(SGPRS.count)) - 1n;
const EVEN_WORDS = EVERY_WORD / 3n;

function wordsAt(mi: Instr, isDef: boolean): bigint {
  let bits = 0n;
  for (let i = 0; i < mi.numOperands; i++) {
    if (mi.reg(i) === NO_REG || mi.isDef(i) !== isDef) continue;
    for (const word of wordsOf(mi.reg(i))) {
      if (isSgprWord(word)) bits |= 1n << BigInt(word - SGPRS.base);
      else if (word === R.vcc_lo || word === R.vcc_hi) bits |= VCC;
    }
  }
  return bits;
}

function complete(state: State, waited: (field: number) => boolean): void {
  if (waited(Dependency.ScalarResults)) state.byScalarAlu = 0n;
  if (waited(Dependency.VccResults)) state.byVectorAlu &= ~VCC;
  if (waited(Dependency.MaskResults)) state.byVectorAlu &= VCC;
}

/** Moves `state` past `mi`, and gives the fields that must be waited for before it. */
function step(state: State, mi: Instr): number {
  const { opcode } = mi;
  if (opcode === Op.S_WAITCNT_DEPCTR) complete(state, (field) => waitsFor(mi, field));
  const kind = kindOf(opcode);
  const isOtherCode = opcode.isCall || opcode === Pseudo.INLINEASM;
  const leaves = isOtherCode || (opcode.isReturn && opcode !== Op.S_ENDPGM);
  if (!leaves && !(kind & (Kind.ScalarAlu | Kind.Control | Kind.VectorAlu))) return 0;

  const isVector = kind === Kind.VectorAlu;
  const read = leaves ? EVERY_WORD : wordsAt(mi, false);
  // The scalar ALU does wait for the vector one.
  const early = isVector || leaves ? read & state.byVectorAlu : 0n;
  const fields =
    (read & state.byScalarAlu ? Dependency.ScalarResults : 0) |
    (early & VCC ? Dependency.VccResults : 0) |
    (early & ~VCC ? Dependency.MaskResults : 0);
  if (fields !== 0) complete(state, (field) => (fields & field) !== 0);

  if (isVector || isOtherCode) state.watched |= ((read | (read >> 1n)) & EVEN_WORDS) * 3n;
  const written = wordsAt(mi, true) & state.watched;
  if (isVector || opcode === Pseudo.INLINEASM) state.byVectorAlu |= written;
  if (!isVector) state.byScalarAlu |= written;
  return fields;
}

/** Returns whether `to` has grown. */
function merge(to: State, from: State): boolean {
  const grows =
    (from.watched & ~to.watched) | (from.byScalarAlu & ~to.byScalarAlu) | (from.byVectorAlu & ~to.byVectorAlu);
  to.watched |= from.watched;
  to.byScalarAlu |= from.byScalarAlu;
  to.byVectorAlu |= from.byVectorAlu;
  return grows !== 0n;
}

export const waitForSgprs: Pass = {
  name: 'amdgpu-wait-sgpr-hazards',
  run(fn) {
    if (gpuOf(fn.subtarget).gen < Gen.GFX12) return;
    const entries = Array.from({ length: fn.blockLimit }, (): State => ({
      watched: 0n,
      byScalarAlu: 0n,
      byVectorAlu: 0n,
    }));
    if (!isEntryConvention(fn.symbol.callingConvention)) entries[fn.entry.id].watched = EVERY_WORD;
    const plans: [Instr, number][][] = [];
    const unsettled = new Set(fn.blocks());
    for (const block of unsettled) {
      unsettled.delete(block);
      const state = { ...entries[block.id] };
      plans[block.id] = [];
      for (let mi = block.first; mi; mi = mi.next) {
        const fields = step(state, mi);
        if (fields !== 0) plans[block.id].push([mi, fields]);
      }
      for (const successor of block.successors) if (merge(entries[successor.id], state)) unsettled.add(successor);
    }
    const b = new Builder(fn);
    for (const [mi, fields] of plans.flat())
      waitFor(fields)(b.before(mi.opcode.isTerminator ? (mi.block.firstTerminator ?? mi) : mi));
  },
};
