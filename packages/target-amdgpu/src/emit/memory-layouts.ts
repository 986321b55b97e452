// The bits of the memory formats. `op` is the row's opcode number.
import { Gen } from '../gpu.js';
import { CachePolicy, addressModeOf, isWaveSync } from '../instructions/memory.js';
import type { Encoding } from '../instructions/row.js';
import type { Layout } from './layout.js';

/** The position of each bit of the policy, from the lowest, that this processor has. */
export function policy(l: Layout, positions: readonly (number | undefined)[]): Layout {
  positions.forEach((position, bit) => position !== undefined && l.flag('policy', position, 1 << bit));
  return l;
}

const withSc1 = (l: Layout, position: number): Layout =>
  l.gpu.cdna >= 3 ? l.flag('policy', position, CachePolicy.Sc1) : l;

export function smem(l: Layout, op: number): Layout {
  l.long()
    .fixed(26, l.pick({ gfx8: 0x30, gfx10: 0x3d }))
    .fixed(18, op)
    .value('sdst', 6, 7)
    .value('saddr', 0, 6, 1);
  if (l.gpu.gen === Gen.GFX8) l.number('offset', 32, 20);
  else l.number('offset', 32, 21, -(2 ** 20));
  if (l.gpu.gen >= Gen.GFX10)
    l.value('soffset', 57, 7).fixed(57, l.has('offset') && !l.has('soffset') ? l.nullRegister : 0);
  else if (!l.has('offset')) l.value('soffset', 32, 7);
  else
    l.fixed(17, 1)
      .fixed(14, Number(l.has('soffset')))
      .value('soffset', 57, 7);
  return policy(l, l.pick({ gfx8: [16], gfx10: [16, undefined, 14], gfx11: [14, undefined, 13] }));
}

export function ds(l: Layout, op: number): Layout {
  l.long()
    .fixed(26, 0x36)
    .fixed(l.pick({ gfx8: 17, gfx10: 18 }), op);
  if (l.gpu.hasGds) l.flag('gds', l.pick({ gfx8: 16, gfx10: 17 }));
  l.fixed(l.pick({ gfx8: 16, gfx10: 17 }), Number(isWaveSync(l.opcode)));

  l.number('offset', 0, 16).number('offset0', 0, 8).number('offset1', 8, 8);
  return l.value('vaddr', 32).value('data0', 40).value('data1', 48).value('vdst', 56);
}

const NO_BASE = 0x7f;
export const SEGMENTS: readonly Encoding[] = ['flat', 'scratch', 'global'];

export function flat(l: Layout, op: number): Layout {
  const segment = SEGMENTS.indexOf(l.form.encoding);
  const isScratch = l.form.encoding === 'scratch';
  const bits = l.gpu.flatOffsetBits;
  l.long()
    .fixed(26, 0x37)
    .fixed(18, op)
    .fixed(l.pick({ gfx8: 14, gfx11: 16 }), segment)
    .number('offset', 0, bits, -(2 ** (bits - 1)));
  l.value('vaddr', 32).value('data', 40).value('saddr', 48, 7).value('vdst', 56);
  if (!l.has('saddr'))
    l.fixed(
      48,
      l.pick({
        gfx8: segment === 0 ? 0 : NO_BASE,
        gfx10: l.has('vaddr') ? l.nullRegister : NO_BASE,
        gfx11: l.nullRegister,
      }),
    );
  if (l.gpu.hasArchitectedScratch) l.fixed(l.pick({ gfx8: 13, gfx11: 55 }), Number(isScratch && l.has('vaddr')));
  return policy(withSc1(l, 25), l.pick({ gfx8: [16, 17], gfx10: [16, 17, 12], gfx11: [14, 15, 13] }));
}

const resourceOperands = (l: Layout): Layout =>
  l
    .long()
    .value('vaddr', 32)
    .value(l.has('vdst') ? 'vdst' : 'data', 40)
    .value('resource', 48, 5, 2);

function buffer(l: Layout, slcOnGfx8: number): Layout {
  const { offen, idxen } = addressModeOf(l.form);
  resourceOperands(l).value('soffset', 56).number('offset', 0, 12);
  l.fixed(l.pick({ gfx8: 12, gfx11: 54 }), Number(offen)).fixed(l.pick({ gfx8: 13, gfx11: 55 }), Number(idxen));
  return policy(l, l.pick({ gfx8: [14, slcOnGfx8], gfx10: [14, 54, 15], gfx11: [14, 12, 13] }));
}

export const mubuf = (l: Layout, op: number): Layout => buffer(withSc1(l, 15), 17).fixed(26, 0x38).fixed(18, op);

export const mtbuf = (l: Layout, op: number): Layout =>
  buffer(withSc1(l, 53), 54)
    .fixed(26, 0x3a)
    .fixed(l.pick({ gfx8: 15, gfx10: 16, gfx11: 15 }), l.pick({ gfx8: op, gfx10: op & 7, gfx11: op }))
    .fixed(53, l.pick({ gfx8: 0, gfx10: op >> 3, gfx11: 0 }))
    .number('format', 19, 7);

export function mimg(l: Layout, op: number): Layout {
  resourceOperands(l)
    .fixed(26, 0x3c)
    .fixed(18, op)
    .value('sampler', l.pick({ gfx8: 53, gfx11: 58 }), 5, 2);
  l.number('dmask', 8, 4)
    .number('dimension', l.pick({ gfx8: 3, gfx11: 2 }), 3)
    .flag('unnormalised', l.pick({ gfx8: 12, gfx11: 7 }));
  l.flag('array', 14)
    .flag('r128', 15)
    .flag('tfe', l.pick({ gfx8: 16, gfx11: 53 }))
    .flag('lwe', l.pick({ gfx8: 17, gfx11: 54 }));
  l.flag('a16', l.pick({ gfx8: 62, gfx11: 16 })).flag('d16', l.pick({ gfx8: 63, gfx11: 17 }));
  return policy(l, l.pick({ gfx8: [13, 25], gfx10: [13, 25, 7], gfx11: [14, 12, 13] }));
}

export function exp(l: Layout): Layout {
  l.long()
    .fixed(26, l.pick({ gfx8: 0x31, gfx10: 0x3e }))
    .number('enabled', 0, 4)
    .number('target', 4, 6)
    .fixed(11, Number(l.form.base === 'EXP_DONE'));
  if (l.gpu.gen < Gen.GFX11) l.flag('compressed', 10).flag('validMask', 12);
  // A register that gives no channel is left out.
  const [first, compressed, enabled] = ['src0', 'compressed', 'enabled'].map((name) => l.opcode.operandIndex(name));
  for (let i = 0; i < 4; i++) {
    l.computed(32 + 8 * i, 8, (inst) => {
      const channels = inst.imm(compressed) ? 3 << (2 * i) : 1 << i;
      return inst.imm(enabled) & channels ? l.register(inst, first + i) : 0;
    });
  }
  return l;
}
