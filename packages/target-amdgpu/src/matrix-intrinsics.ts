// An intrinsic that multiplies matrices has the name of its row, but for case and punctuation.
import { type IntrinsicInfo, lazy } from '@gisel/core/target';
import { mfmaRows } from './instructions/matrix.js';
import type { Row } from './instructions/row.js';
import { wmmaRows } from './instructions/wmma.js';

const NAME = /^llvm\.amdgcn\.((?:s?mfmac?|s?wmmac?)\..*?)(\.tied)?$/;

const rowsByLetters = lazy(
  () => new Map(Object.entries({ ...mfmaRows(), ...wmmaRows() }).map((entry) => [entry[0].replaceAll('_', ''), entry])),
);

export function matrixRowOf(intrinsic: string): readonly [base: string, row: Row] | undefined {
  const letters = NAME.exec(intrinsic)?.[1].replaceAll('.', '').toUpperCase();
  return letters === undefined ? undefined : rowsByLetters().get(`V${letters}`);
}

/** What each argument is, by the name of its operand. A WMMA of integers says before each factor whether it is signed. */
export function matrixArguments(base: string): string[] {
  if (base.startsWith('V_MFMA')) return ['src0', 'src1', 'src2', 'broadcastSize', 'broadcastBlock', 'laneSwizzle'];
  if (base.startsWith('V_SMFMAC')) return ['src0', 'src1', 'old', 'src2', 'broadcastSize', 'broadcastBlock'];
  const sums = base.startsWith('V_SWMMAC') ? ['old', 'src2'] : ['src2'];
  if (base.includes('_I32_')) return ['mods0', 'src0', 'mods1', 'src1', ...sums, 'clamp'];
  return ['src0', 'src1', ...sums, ...(/^V_WMMA_B?F16/.test(base) ? ['mods2'] : [])];
}

export function matrixIntrinsic(name: string): IntrinsicInfo | undefined {
  const base = matrixRowOf(name)?.[0];
  if (base === undefined) return undefined;
  const isRegister = matrixArguments(base).map((each) => /^(src|old)/.test(each));
  return {
    convergent: true,
    signature: `x=${isRegister.map(() => 'x').join('')}`,
    immediates: isRegister.flatMap((each, i) => (each ? [] : i)),
  };
}
