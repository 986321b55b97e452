// Addresses that are found from the program counter.
import { Builder, type Operand, type Reg } from '@gisel/core';
import { Dependency, waitFor } from '../finish/dependencies.js';
import { Gen, gpuOf } from '../gpu.js';
import { Op } from '../instructions/index.js';
import { wordsOf } from './words.js';

/** GFX12 leaves out the sign of the 48 bits, and does not wait for what a scalar instruction has just written. */
export function readProgramCounter(b: Builder, to: Reg): void {
  b.insert(Op.S_GETPC_B64, [to]);
  if (gpuOf(b.fn.subtarget).gen < Gen.GFX12) return;
  const high = wordsOf(to)[1];
  waitFor(Dependency.ScalarResults)(b);
  b.insert(Op.S_SEXT_I32_I16, [high, high]);
}

/**
 * `half` gives each word of the distance. Its relocation counts from its own literal, which lies that many bytes past
 * the address that S_GETPC gives, so nothing may come between these instructions.
 */
export function addToProgramCounter(b: Builder, to: Reg, half: (index: number, bytes: number) => Operand): void {
  const isGfx12 = gpuOf(b.fn.subtarget).gen >= Gen.GFX12;
  const [low, high] = wordsOf(to);
  readProgramCounter(b, to);
  b.insert(Op.S_ADD_U32, [low, low, half(0, isGfx12 ? 12 : 4)]);
  if (isGfx12) waitFor(Dependency.ScalarResults)(b);
  b.insert(Op.S_ADDC_U32, [high, high, half(1, isGfx12 ? 24 : 12)]);
}
