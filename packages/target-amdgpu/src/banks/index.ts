// Register banks. A value that is the same in all lanes can live in SGPRs and be computed once, by the scalar unit; any
// other lives in VGPRs. A boolean is a word in an SGPR, a word in a VGPR, or a lane mask, which is the bank vcc.
// Work is scalar where its sources are and the scalar unit can do it. A bank that a register has beforehand is kept:
// that is how to say that a value differs between lanes because control flow does, or that it does not.
import { G, s1 } from '@gisel/core';
import { type BankRules, assignedBank } from '@gisel/core/target';
import { gpuOf } from '../gpu.js';
import { bankOfPhysical } from '../register-classes.js';
import { bitRows } from './bits.js';
import { bufferRows } from './buffers.js';
import { extendToWord, into, sgpr, vcc, vgpr } from './common.js';
import { conditionRows } from './conditions.js';
import { extensionRows } from './extensions.js';
import { floatRows } from './floats.js';
import { indexingRows } from './indexing.js';
import { integerRows } from './integers.js';
import { intrinsicRows } from './intrinsics.js';
import { memoryRows } from './memory.js';
import { multiplyRows } from './multiply.js';
import { stackRows } from './stack.js';
import { readFirstLane } from './uniform.js';
import { valueRows } from './values.js';

const FAMILIES = [
  valueRows,
  conditionRows,
  integerRows,
  multiplyRows,
  bitRows,
  extensionRows,
  floatRows,
  indexingRows,
  memoryRows,
  bufferRows,
  stackRows,
  intrinsicRows,
];

export const banks: BankRules = {
  rows(on, subtarget) {
    for (const family of FAMILIES) family(on, gpuOf(subtarget));
  },
  bankOfPhysical,
  bankOfClass: ({ bank }, type) => (bank === sgpr && type === s1 ? vcc : bank),
  copyCost: (to, from) => (to === sgpr || from === vcc ? Infinity : 1),
  rematerializesConstants: ({ machine: { options } }) => options.optLevel > 0 && !options.matchLLVM,
  transfer(b, to, from) {
    if (assignedBank(b.fn, to) === sgpr) readFirstLane(b, to, from);
    else b.trunc(to, extendToWord(into(b, vgpr), G.ANYEXT, from));
  },
};
