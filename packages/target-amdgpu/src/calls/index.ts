// The calling conventions, which are those of LLVM 22: code from either compiler can call the other's.
import type { CallLowering } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';
import { enterFunction, functions } from './functions.js';
import { enterKernel } from './kernels.js';
import { shaders } from './shaders.js';

export const calls: CallLowering = {
  lowerEntry(b, signature) {
    const { isKernel, isShader, isEntry } = infoOf(b.fn);
    // The hardware holds the address of an entry point without its low byte.
    b.fn.align = Math.max(b.fn.align, isEntry ? 256 : 4);
    if (isKernel) enterKernel(b, signature);
    else if (isShader) shaders.lowerEntry(b, signature);
    else enterFunction(b, signature);
  },

  lowerReturn(b, result) {
    if (!infoOf(b.fn).isEntry) functions.lowerReturn(b, result);
    else if (result?.parts.length) shaders.lowerReturn(b, result);
    else b.insert(Op.S_ENDPGM, [0]);
  },

  lowerCall: (b, call) => functions.lowerCall(b, call),
};
