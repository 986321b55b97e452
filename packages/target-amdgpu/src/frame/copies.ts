// Moves between physical registers. A move to a VGPR writes the active lanes only.
import { type Builder, type Reg } from '@gisel/core';
import { Op } from '../instructions/index.js';
import { gpuOf } from '../gpu.js';
import { R, registers } from '../registers.js';
import { budgetOf } from './budget.js';
import { isAgprWord, isSgprWord, isVectorWord, isVgprWord, wordsOf } from './words.js';

export function copy(b: Builder, to: Reg, from: Reg): boolean {
  if (to === R.scc) return copyToScc(b, from);
  if (from === R.scc) return copyFromScc(b, to);
  const [targets, sources] = [wordsOf(to), wordsOf(from)];
  const isScalar = !isVectorWord(targets[0]);
  if (targets.length !== sources.length) return false;
  if (isScalar && targets.length === 2 && !isVectorWord(sources[0])) {
    b.insert(Op.S_MOV_B64, [to, from]);
    return true;
  }
  // Tuples of SGPRs start at even numbers.
  const inPairs = isSgprWord(targets[0]) && isSgprWord(sources[0]);
  const step = inPairs ? 2 : 1;
  const count = Math.ceil(targets.length / step);
  // Where the two overlap, no word is written before it has been read.
  const isDownwards = targets[0] > sources[0] && targets[0] <= sources[sources.length - 1];
  for (let n = 0; n < count; n++) {
    const i = step * (isDownwards ? count - 1 - n : n);
    if (!inPairs || i + 1 === targets.length) copyWord(b, targets[i], sources[i]);
    else b.insert(Op.S_MOV_B64, [registers.tuple(targets[i], 2), registers.tuple(sources[i], 2)]);
  }
  return true;
}

/** A value that goes from a VGPR to an SGPR is the same in every active lane. */
export function copyWord(b: Builder, to: Reg, from: Reg): void {
  if (isVgprWord(to)) b.insert(isAgprWord(from) ? Op.V_ACCVGPR_READ_B32_e64 : Op.V_MOV_B32_e32, [to, from]);
  else if (isVgprWord(from)) b.insert(isAgprWord(to) ? Op.V_ACCVGPR_WRITE_B32_e64 : Op.V_READFIRSTLANE_B32, [to, from]);
  else if (isAgprWord(to) || isAgprWord(from)) {
    const { spareVgpr } = budgetOf(b.fn);
    copyWord(b, spareVgpr, from);
    copyWord(b, to, spareVgpr);
  } else b.insert(Op.S_MOV_B32, [to, from]);
}

function copyToScc(b: Builder, from: Reg): boolean {
  const words = wordsOf(from);
  if (isVectorWord(words[0]) || words.length > 2) return false;
  if (words.length === 1) b.insert(Op.S_CMP_LG_U32, [from, 0n]);
  else if (gpuOf(b.fn.subtarget).hasScalarCompareEq64) b.insert(Op.S_CMP_LG_U64, [from, 0n]);
  else b.insert(Op.S_OR_B64, [from, from, from]);
  return true;
}

function copyFromScc(b: Builder, to: Reg): boolean {
  const words = wordsOf(to);
  if (isVectorWord(words[0]) || words.length > 2) return false;
  b.insert(words.length === 1 ? Op.S_CSELECT_B32 : Op.S_CSELECT_B64, [to, 1n, 0n]);
  return true;
}
