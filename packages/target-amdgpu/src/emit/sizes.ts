// The exact size of an instruction, on every generation, without encoding it.
import { type Instr, Pseudo } from '@gisel/core';
import { inlineAssemblySize } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { formOf } from '../instructions/index.js';
import type { Encoding } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';
import { SourceCode, constantCode } from './constants.js';

export const LARGEST_INSTRUCTION = 12;

const ONE_WORD: readonly Encoding[] = ['sop1', 'sop2', 'sopk', 'sopc', 'sopp', 'vop1', 'vop2', 'vopc', 'vintrp'];
/** From GFX12 on. */
const THREE_WORDS: readonly Encoding[] = ['flat', 'global', 'scratch', 'mubuf', 'mtbuf', 'mimg'];
/** On GFX6 and GFX7 these have one word too. */
const ONCE_ONE_WORD = /^V_(READ|WRITE)LANE|^S_(?!.*_ci$)/;

/** In bytes. What is no machine instruction has none, and inline assembly has at most this. */
export function sizeOf(mi: Instr, gpu: Gpu): number {
  const { opcode } = mi;
  if (opcode === Pseudo.INLINEASM) return inlineAssemblySize(mi);
  const encoding = formOf(opcode)?.encoding;
  if (encoding === undefined || encoding === 'pseudo') return 0;
  if (gpu.gen >= Gen.GFX12 && THREE_WORDS.includes(encoding)) return 12;
  const isShort = ONE_WORD.includes(encoding) || (gpu.gen < Gen.GFX8 && ONCE_ONE_WORD.test(opcode.name));
  const hasLiteral = operandsOf(opcode).some(({ kind, name, value = 'i32' }, i) => {
    if (kind === 'imm') return name === 'literal' || name === 'value';
    return !mi.isReg(i) && (!mi.isImm(i) || constantCode(mi, i, value, gpu) === SourceCode.Literal);
  });
  return (isShort ? 4 : 8) + (hasLiteral ? 4 : 0);
}
