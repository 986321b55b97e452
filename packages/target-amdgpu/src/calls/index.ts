// The calling conventions, which are those of LLVM 22: code from either compiler can call the other's.
import type { CallLowering } from '@gisel/core';
import { infoOf } from '../function-info.js';
import { Op } from '../instructions/index.js';
import { callFunction, enterFunction, leaveFunction } from './functions.js';
import { enterKernel } from './kernels.js';
import { enterShader, leaveShader } from './shaders.js';

export const calls: CallLowering = {
  lowerEntry(b, signature) {
    const { isKernel, isShader, isEntry } = infoOf(b.fn);
    // The hardware holds the address of an entry point without its low byte.
    b.fn.align = Math.max(b.fn.align, isEntry ? 256 : 4);
    if (isKernel) enterKernel(b, signature);
    else if (isShader) enterShader(b, signature);
    else enterFunction(b, signature);
  },

  lowerReturn(b, result) {
    if (!infoOf(b.fn).isEntry) leaveFunction(b, result);
    else if (result?.parts.length) leaveShader(b, result);
    else b.insert(Op.S_ENDPGM, [0]);
  },

  lowerCall: callFunction,
};
