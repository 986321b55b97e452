// Two ways to feed an SGPR operand from VGPRs. If all lanes agree, the first is read. If they may not, a waterfall loop
// runs the instruction once for each distinct value, with only the lanes that hold it.
import { type Builder, G, type Instr, IntPredicate, LLT, Pseudo, type Reg, RegFlag, s1, s32, s64 } from '@gisel/core';
import { assignedBank, narrowClass } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { callIntrinsic } from '../intrinsics.js';
import { RC } from '../register-classes.js';
import { extendToWord, into, isScalarAt, sgpr, vcc, vgpr, wordOf } from './common.js';

function readWord(b: Builder, to: Reg, from: Reg): Reg {
  narrowClass(b.fn, from, RC.vgpr_32);
  b.fn.regs.setClass(to, RC.sreg_32_xm0);
  return b.insert(Op.V_READFIRSTLANE_B32, [to, from]).reg(0);
}

/** Gives `to`, which is scalar, the value that the first active lane has in `from`. */
export function readFirstLane(b: Builder, to: Reg, from: Reg): void {
  const type = b.typeOf(from);
  const fresh = (word: LLT): Reg => b.fn.regs.create(word, sgpr);
  into(b, vgpr);
  if (type.bits < 32) {
    b.trunc(to, readWord(b, fresh(s32), extendToWord(b, G.ANYEXT, from)));
    return;
  }
  const source = assignedBank(b.fn, from) === vgpr ? from : b.copy(type, from);
  if (type.bits === 32) {
    // A class that the reader asks for may be narrower than the instruction's.
    if (b.fn.regs.regClass(to)) b.copy(to, readWord(b, fresh(type), source));
    else readWord(b, to, source);
    return;
  }
  const word = wordOf(type);
  const words = b.unmerge(word, source).map((each) => readWord(b, fresh(word), each));
  if (!type.isVector || type.elementBits <= 32) b.merge(to, words);
  else b.bitcast(to, into(b, sgpr).merge(s32.withLanes(words.length), words));
}

/** `agreeing`, less the lanes in which `value` is not `uniform`. */
function compareLanes(b: Builder, uniform: Reg, value: Reg, agreeing: Reg | undefined): Reg | undefined {
  const { bits } = b.typeOf(value);
  const part = bits % 64 === 0 ? s64 : s32;
  const values = bits === part.bits ? [value] : into(b, vgpr).unmerge(part, value);
  const uniforms = bits === part.bits ? [uniform] : into(b, sgpr).unmerge(part, uniform);
  into(b, vcc);
  return values.reduce((before: Reg | undefined, each, i) => {
    const equal = b.compare(IntPredicate.eq, s1, uniforms[i], each);
    return before === undefined ? equal : b.and(s1, before, equal);
  }, agreeing);
}

/** Makes the operands of `mi` uniform, at the builder, and gives the lanes for which that changes nothing. */
function pickValues(b: Builder, mi: Instr, operands: readonly number[]): Reg {
  const picked = new Map<Reg, Reg>();
  let agreeing: Reg | undefined;
  for (const i of operands) {
    const value = mi.reg(i);
    let uniform = picked.get(value);
    if (uniform === undefined) {
      picked.set(value, (uniform = b.fn.regs.create(mi.type(i), sgpr)));
      const source = assignedBank(b.fn, value) === vgpr ? value : into(b, vgpr).copy(mi.type(i), value);
      readFirstLane(b, uniform, source);
      agreeing = compareLanes(b, uniform, source, agreeing);
    }
    mi.setReg(i, uniform);
  }
  const { waveSize, laneMaskClass } = gpuOf(b.fn.subtarget);
  const lanes = callIntrinsic(b, 'ballot', LLT.scalar(waveSize), [agreeing as Reg]);
  b.fn.regs.setClass(lanes, laneMaskClass);
  return lanes;
}

/**
 * Puts the instructions from `first` to `last` in a waterfall loop, if any of those operands of `mi` is not scalar.
 * Their results must be in VGPRs, where each round writes its own lanes.
 */
export function waterfall(b: Builder, mi: Instr, operands: readonly number[], first = mi, last = mi): void {
  const divergent = operands.filter((i) => !isScalarAt(mi, i));
  if (divergent.length === 0) return;
  const { exec, waveSize, laneMaskClass: mask } = gpuOf(b.fn.subtarget);
  const { block } = mi;
  const rest = block.splitAt(last.next);
  const body = block.splitAt(first);
  const [header, restore] = [b.fn.createBlock(block), b.fn.createBlock(body)];
  // They are numbered as they are laid out, and none stands for a block of the IR.
  [header, body, restore, rest].forEach((created, i, { length }) => {
    created.id = b.fn.blockLimit - length + i;
    created.name = undefined;
  });
  block.addSuccessor(header);
  header.addSuccessor(body);
  body.addSuccessor(restore);
  body.addSuccessor(header);
  restore.addSuccessor(rest);

  const none = b.at(block).insert(Pseudo.IMPLICIT_DEF, [mask]).reg(0);
  const entered = b.insert(Op[`S_MOV_B${waveSize}`], [mask, exec]).reg(0);

  const waiting = b.regOf(mask);
  b.at(header).insert(Pseudo.PHI, [mask, none, block, waiting, body]);
  const lanes = pickValues(b, mi, divergent);
  b.insert(Op[`S_AND_SAVEEXEC_B${waveSize}`], [waiting, lanes]).setRegFlag(1, RegFlag.Kill);

  b.at(body).insert(Op[`S_XOR_B${waveSize}_term`], [exec, exec, waiting]);
  b.insert(Op.SI_WATERFALL_LOOP, [header]);
  b.at(restore).insert(Op[`S_MOV_B${waveSize}_term`], [exec, entered]);
}
