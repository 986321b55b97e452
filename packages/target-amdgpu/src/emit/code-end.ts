// From GFX10 on, instructions are fetched up to three cache lines ahead, so that many lines of S_CODE_END follow the code.
import type { Module } from '@gisel/core';
import { type AssemblyOutput, type ObjectOutput, type Supplement, TEXT } from '@gisel/core/target';
import { Gen, gpuOf } from '../gpu.js';

const S_CODE_END = 0xbf9f0000;
const LINES_AHEAD = 3;

/** Mesa pads the code itself, once it has joined the parts of a shader. */
function codeEnd({ machine }: Module, pad: (lineBytes: number, words: number) => void): Supplement {
  const { gen } = gpuOf(machine.subtarget);
  if (gen < Gen.GFX10 || !['amdhsa', 'amdpal'].includes(machine.triple.system)) return {};
  const lineBytes = gen >= Gen.GFX11 ? 128 : 64;
  return {
    finish() {
      pad(lineBytes, (LINES_AHEAD * lineBytes) / 4);
    },
  };
}

export const printCodeEnd = (module: Module, out: AssemblyOutput): Supplement =>
  codeEnd(module, (lineBytes, words) => {
    out.switchTo(TEXT);
    out.directive(`.p2alignl ${Math.log2(lineBytes)}, ${S_CODE_END}`);
    out.directive(`.fill ${words}, 4, ${S_CODE_END}`);
  });

export const writeCodeEnd = (module: Module, out: ObjectOutput): Supplement =>
  codeEnd(module, (lineBytes, words) => {
    const bytes = new Uint8Array(new Uint32Array(words).fill(S_CODE_END).buffer);
    out.addData(TEXT, lineBytes, [{ kind: 'bytes', bytes }], S_CODE_END);
  });
