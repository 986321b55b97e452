// From GFX10 on, instructions are fetched up to three cache lines ahead, so that many lines of S_CODE_END follow the code.
// From gfx90a on it is sixteen, of S_NOP.
import type { Module } from '@gisel/core';
import { type EmitterHook, type Streamer, TEXT } from '@gisel/core/target';
import { Gen, gpuOf, isHsaOrPal } from '../gpu.js';

const S_CODE_END = 0xbf9f0000;
const S_NOP = 0xbf800000;

/** Mesa pads the code itself, once it has joined the parts of a shader. */
export function codeEnd({ machine }: Module, out: Streamer): EmitterHook {
  const { gen, cdna } = gpuOf(machine.subtarget);
  if ((gen < Gen.GFX10 && cdna < 2) || !isHsaOrPal(machine)) return {};
  const [lines, value] = cdna >= 2 ? [16, S_NOP] : [3, S_CODE_END];
  const lineBytes = gen >= Gen.GFX11 ? 128 : 64;
  return {
    finish() {
      out.switchTo(TEXT);
      out.align(lineBytes, { size: 4, value });
      out.fill((lines * lineBytes) / 4, 4, value);
    },
  };
}
