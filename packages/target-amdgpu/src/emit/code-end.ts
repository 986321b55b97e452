// From GFX10 on, instructions are fetched up to three cache lines ahead, so that many lines of S_CODE_END follow the code.
import type { Module } from '@gisel/core';
import { type EmitterHook, type Streamer, TEXT } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';

const S_CODE_END = 0xbf9f0000;
const LINES_AHEAD = 3;

/** Mesa pads the code itself, once it has joined the parts of a shader. */
export function codeEnd({ machine }: Module, out: Streamer): EmitterHook {
  const { gen } = gpuOf(machine.subtarget);
  if (gen < Gen.GFX10 || !['amdhsa', 'amdpal'].includes(machine.triple.system)) return {};
  const lineBytes = gen >= Gen.GFX11 ? 128 : 64;
  return {
    finish() {
      out.switchTo(TEXT);
      out.align(lineBytes, { size: 4, value: S_CODE_END });
      out.fill((LINES_AHEAD * lineBytes) / 4, 4, S_CODE_END);
    },
  };
}
