// The text of memory instructions and exports.
import { isPowerOf2 } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import { addressModeOf, isWaveSync } from '../instructions/memory.js';
import { RC } from '../register-classes.js';
import {
  type Notation,
  decimal,
  hex,
  hexadecimal,
  keywords,
  labelled,
  numeric,
  packLanes,
  required,
} from './notations.js';
import { cachePolicy } from './policy-syntax.js';
import type { Reader } from './reader.js';
import { readRegister } from './register-syntax.js';
import { type Piece, type Syntax, word } from './syntax.js';

/** A field is as wide for an offset that cannot be negative. */
const offsetIn = (print: Notation['print'], bits: number, isSigned: boolean): Notation => ({
  print,
  parse: (r) => r.integer(isSigned ? -(2 ** bits) : 0, 2 ** bits - 1),
});

export function scalarAccess(s: Syntax): void {
  const offset = offsetIn(
    hex,
    s.gpu.gen >= Gen.GFX12 ? 23 : 20,
    s.gpu.gen >= Gen.GFX9 && !s.form.base.includes('BUFFER'),
  );
  s.values('sdst', 'saddr', 'soffset');
  if (s.has('soffset')) s.requiredModifier('offset', labelled('offset', offset), 'an offset');
  else if (s.has('offset')) s.add(s.immediate('offset', offset));
  cachePolicy(s);
}

function nextNumber(r: Reader, min: number, max: number): number {
  r.expect(',');
  return r.integer(min, max);
}

function groupSize(r: Reader, min: number, max: number): number {
  const size = nextNumber(r, min, max);
  return isPowerOf2(size) ? size : r.fail('the size of a group must be a power of two');
}

/** A lane reads the one whose number is its own after these three operations. */
const laneMasks = (and: number, or: number, xor: number): number => and | (or << 5) | (xor << 10);

const SWIZZLES: Readonly<Record<string, (r: Reader) => number>> = {
  QUAD_PERM: (r) => 0x8000 | packLanes([0, 1, 2, 3].map(() => nextNumber(r, 0, 3))),
  SWAP: (r) => laneMasks(31, 0, groupSize(r, 1, 16)),
  REVERSE: (r) => laneMasks(31, 0, groupSize(r, 2, 32) - 1),
  BROADCAST(r) {
    const size = groupSize(r, 2, 32);
    return laneMasks(32 - size, nextNumber(r, 0, size - 1), 0);
  },
  BITMASK_PERM(r) {
    const letters = r.parser.match(/,\s*"([01pi]{5})"/y)?.[1] ?? r.fail('expected five of 0, 1, p and i', r.parser.at);
    const mask = (ones: string): number =>
      Array.from(letters).reduce((bits, each) => 2 * bits + Number(ones.includes(each)), 0);
    return laneMasks(mask('pi'), mask('1'), mask('i'));
  },
};

const swizzle = numeric(String, (r) =>
  r.call('swizzle', () => {
    const modes = Object.keys(SWIZZLES);
    return SWIZZLES[modes[required(r, keywords(modes), modes.join(' or '))]](r);
  }),
);

export function dataShareAccess(s: Syntax): void {
  s.values('vdst', 'vaddr', 'data0', 'data1');
  s.setting('offset', 'offset', s.form.base === 'DS_SWIZZLE_B32' ? swizzle : decimal);
  s.setting('offset0').setting('offset1');
  if (s.gpu.hasGds) s.flag('gds');
  if (isWaveSync(s.opcode)) s.append(word('gds'));
}

export function flatAccess(s: Syntax): void {
  if (!s.has('offset')) return void cachePolicy(s);
  const { gpu, form } = s;
  const isFlat = form.encoding === 'flat';
  s.values('vdst').valueOrOff('vaddr').values('data');
  if (!isFlat) s.valueOrOff('saddr');
  cachePolicy(
    s.setting(
      'offset',
      'offset',
      offsetIn(String, gpu.hasFlatSegments ? gpu.flatOffsetBits - 1 : 0, !isFlat || gpu.gen >= Gen.GFX12),
    ),
  );
}

/** One channel of 8 bits, normalised. */
const USUAL_FORMAT = 1;

export function bufferAccess(s: Syntax): void {
  if (!s.has('resource')) {
    if (s.gpu.cdna >= 3) cachePolicy(s);
    return;
  }

  s.values(s.has('vdst') ? 'vdst' : 'data')
    .valueOrOff('vaddr')
    .values('resource', 'soffset');
  s.modifier('format', labelled('format', decimal), USUAL_FORMAT);
  for (const [mode, isOn] of Object.entries(addressModeOf(s.form))) if (isOn) s.append(word(mode));
  cachePolicy(s.setting('offset'));
}

const DIMENSIONS = keywords(['1D', '2D', '3D', 'CUBE', '1D_ARRAY', '2D_ARRAY', '2D_MSAA', '2D_MSAA_ARRAY']);

const dimension: Notation = {
  print: (value) => `SQ_RSRC_IMG_${DIMENSIONS.print(value)}`,
  parse(r) {
    r.parser.match(/SQ_RSRC_IMG_/y);
    return DIMENSIONS.parse(r);
  },
};

/** GFX12 lists the registers of an address, in brackets unless there is only one. */
function addressList(s: Syntax): Piece {
  const parts = s.opcode.operands.flatMap(({ name }) => (name.startsWith('vaddr') ? s.value(name) : []));
  if (parts.length === 1) return parts[0];
  return {
    wanted: 'a list of registers',
    print: (inst, printer) => `[${parts.map((part) => part.print(inst, printer)).join(', ')}]`,
    parse(r) {
      parts.forEach((part, i) => {
        r.expect(i === 0 ? '[' : ',');
        part.parse(r);
      });
      r.expect(']');
      return true;
    },
  };
}

export function imageAccess(s: Syntax): void {
  s.values(s.has('vdst') ? 'vdst' : 'data')
    .add(addressList(s))
    .values('resource', 'sampler')
    .setting('dmask', 'dmask', hexadecimal)
    .requiredModifier('dimension', labelled('dim', dimension), 'a dimension, such as dim:2D')
    .flag('unnormalised', 'unorm');
  // GFX9 gave the bit for short descriptors to 16-bit addresses.
  cachePolicy(s).flag('r128', s.gpu.gen === Gen.GFX9 ? 'a16' : 'r128');
  s.flag('a16').flag('tfe').flag('lwe').flag('array', 'da').flag('d16');
}

/** Each kind of target, from the highest: its first number, its name, how many there are, and on which generations. */
const EXPORT_TARGETS = [
  [32, 'param', 32, Gen.GFX6, Gen.GFX10],
  [21, 'dual_src_blend', 2, Gen.GFX11, Gen.GFX12],
  [20, 'prim', 1, Gen.GFX10, Gen.GFX12],
  [12, 'pos', 5, Gen.GFX6, Gen.GFX12],
  [9, 'null', 1, Gen.GFX6, Gen.GFX10],
  [8, 'mrtz', 1, Gen.GFX6, Gen.GFX12],
  [0, 'mrt', 8, Gen.GFX6, Gen.GFX12],
] as const;

const exportTarget: Notation = {
  print(target) {
    const [first, name, count] = EXPORT_TARGETS.find(([first]) => target >= first) ?? EXPORT_TARGETS[0];
    return count > 1 ? `${name}${target - first}` : name;
  },
  parse({ parser, gpu: { gen } }) {
    return EXPORT_TARGETS.filter(([, , , first, last]) => gen >= first && gen <= last)
      .flatMap(([first, , count]) => Array.from({ length: count }, (_, i) => first + i))
      .find((target) => parser.accept(exportTarget.print(target)));
  },
};

const CHANNELS = [0, 1, 2, 3];

/** A compressed export has two channels in each register, so it names each register twice. */
export function exportValues(s: Syntax): void {
  const [first, compressed, enabled] = ['src0', 'compressed', 'enabled'].map((name) => s.opcode.operandIndex(name));
  const target = s.immediate('target', exportTarget, 'a target of this processor, such as mrt0');
  s.add({
    wanted: target.wanted,
    print(inst, printer) {
      const sources = CHANNELS.map((i) =>
        (inst.imm(enabled) >> i) & 1 ? printer.operand(inst, first + (inst.imm(compressed) ? i >> 1 : i)) : 'off',
      );
      return `${target.print(inst, printer)} ${sources.join(', ')}`;
    },
    parse(r) {
      if (!target.parse(r)) return false;
      const perRegister = r.parser.match(/(?=.*\bcompr\b)/y) ? 2 : 1;
      for (const i of CHANNELS) {
        if (!r.parser.accept(',') && i > 0) r.expect(',');
        if (r.parser.accept('off')) continue;
        const [operand, reg] = [first + Math.floor(i / perRegister), readRegister(r, RC.vgpr_32)];
        if (r.inst.isReg(operand) && r.inst.reg(operand) !== reg) r.fail('a compressed pair must name one register');
        r.setReg(operand, reg);
        r.addBits(enabled, 1 << i);
      }
      return true;
    },
  });
  if (s.form.base === 'EXP_DONE') s.append(word('done'));
  if (s.gpu.gen < Gen.GFX11) s.flag('compressed', 'compr').flag('validMask', 'vm');
}
