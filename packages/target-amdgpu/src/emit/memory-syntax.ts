// The text of memory instructions and exports.
import { Gen } from '../gpu.js';
import { CachePolicy, addressModeOf } from '../instructions/memory.js';
import { type Syntax, hex } from './syntax.js';

function cachePolicy(s: Syntax): Syntax {
  s.flag('policy', 'glc', CachePolicy.Glc);
  if (s.form.encoding !== 'smem') s.flag('policy', 'slc', CachePolicy.Slc);
  return s.gpu.gen >= Gen.GFX10 ? s.flag('policy', 'dlc', CachePolicy.Dlc) : s;
}

export function scalarAccess(s: Syntax): void {
  s.values('sdst', 'saddr', 'soffset');
  if (s.has('soffset')) s.modifier('offset', (offset) => `offset:${hex(offset)}`);
  else s.number('offset', hex);
  cachePolicy(s);
}

export function dataShareAccess(s: Syntax): void {
  s.values('vdst', 'vaddr', 'data0', 'data1').setting('offset').setting('offset0').setting('offset1').flag('gds');
}

export function flatAccess(s: Syntax): void {
  s.values('vdst').valueOrOff('vaddr').values('data');
  if (s.form.encoding !== 'flat') s.valueOrOff('saddr');
  cachePolicy(s.setting('offset'));
}

export function bufferAccess(s: Syntax): void {
  if (!s.has('resource')) return;
  s.values(s.has('vdst') ? 'vdst' : 'data')
    .valueOrOff('vaddr')
    .values('resource', 'soffset');
  s.modifier('format', (format) => `format:${format}`);
  for (const [word, isOn] of Object.entries(addressModeOf(s.form))) if (isOn) s.append(word);
  cachePolicy(s.setting('offset'));
}

const DIMENSIONS = ['1D', '2D', '3D', 'CUBE', '1D_ARRAY', '2D_ARRAY', '2D_MSAA', '2D_MSAA_ARRAY'];

export function imageAccess(s: Syntax): void {
  s.values(s.has('vdst') ? 'vdst' : 'data', 'vaddr', 'resource', 'sampler')
    .setting('dmask', 'dmask', hex)
    .modifier('dimension', (dimension) => `dim:SQ_RSRC_IMG_${DIMENSIONS[dimension]}`)
    .flag('unnormalised', 'unorm');
  // GFX9 gave the bit for short descriptors to 16-bit addresses.
  cachePolicy(s).flag('r128', s.gpu.gen === Gen.GFX9 ? 'a16' : 'r128');
  s.flag('a16').flag('tfe').flag('lwe').flag('array', 'da').flag('d16');
}

/** Each kind of target, from the highest: its first number, its name, and whether it has several. */
const EXPORT_TARGETS = [
  [32, 'param', true],
  [21, 'dual_src_blend', true],
  [20, 'prim', false],
  [12, 'pos', true],
  [9, 'null', false],
  [8, 'mrtz', false],
  [0, 'mrt', true],
] as const;

function exportTarget(target: number): string {
  const [first, name, isNumbered] = EXPORT_TARGETS.find(([first]) => target >= first) ?? EXPORT_TARGETS[0];
  return isNumbered ? `${name}${target - first}` : name;
}

/** A compressed export has two channels in each register. */
export function exportValues(s: Syntax): void {
  const [first, compressed, enabled] = ['src0', 'compressed', 'enabled'].map((name) => s.opcode.operandIndex(name));
  s.modifier('target', exportTarget).append((inst, printer) =>
    [0, 1, 2, 3]
      .map((i) =>
        (inst.imm(enabled) >> i) & 1 ? printer.operand(inst, first + (inst.imm(compressed) ? i >> 1 : i)) : 'off',
      )
      .join(', '),
  );
  if (s.form.base === 'EXP_DONE') s.append('done');
  if (s.gpu.gen < Gen.GFX11) s.flag('compressed', 'compr').flag('validMask', 'vm');
}
