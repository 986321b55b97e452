// Every opcode of every row must disassemble, in LLVM, to the row's instruction.
import { expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { MEMORY_TABLE } from '../src/decode/memory.js';
import { SCALAR_TABLE } from '../src/decode/scalar.js';
import { opcodeIn, type Encoding } from '../src/decode/table.js';
import { VECTOR_TABLE } from '../src/decode/vector-table.js';
import { CPUS, toolchain } from './support.js';

import { Gen } from '../src/processors.js';

const V0 = 256;
const { GFX8, GFX90A, GFX10, GFX11, GFX12 } = Gen;

/** Two words, of which a short instruction takes the second as its literal or leaves it. */
const SAMPLES: Record<Encoding, (op: number, gen: number, name: string) => number[]> = {
  sop2: (op) => [0x80000000 | (op << 23), 0],
  sopk: (op) => [0xb0000000 | (op << 23), 0],
  sop1: (op) => [0xbe800000 | (op << 8), 0],
  sopc: (op) => [0xbf000000 | (op << 16), 0],
  sopp: (op) => [0xbf800000 | (op << 16), 0],
  smem: (op, gen) => [(gen < GFX10 ? 0xc0000000 : 0xf4000000) | (op << (gen < GFX12 ? 18 : 13)), 0],
  vop2: (op) => [(op << 25) | V0, 0],
  vop1: (op) => [0x7e000000 | (op << 9) | (op ? V0 : 0), 0],
  vopc: (op) => [0x7c000000 | (op << 17) | V0, 0],
  vop3: (op, gen, name) => [
    (gen < GFX10 ? 0xd0000000 : 0xd4000000) | (op << 16),
    /writelane|^v_s_/.test(name) ? 0 : V0,
  ],
  vop3p: (op, gen, name) => [
    (gen >= GFX10 ? 0xcc004000 : name.includes('mfma') ? 0xd3800000 : 0xd3804000) | (op << 16),
    name.includes('mfma')
      ? 0x04020100
      : name.includes('wmma')
        ? 0x1c020100
        : 0x18000000 | (name.includes('read') ? V0 : 0),
  ],
  vopd: (op) => [0xca000000 | (op << 17) | V0, V0 + 1, 0],
  ds: (op, gen) => [0xd8000000 | (op << (gen < GFX10 ? 17 : 18)), 0],
  // As global accesses, of which there are more.
  flat: (op, gen) =>
    gen === GFX12
      ? [0xee00007c | (op << 14), 0, 0]
      : gen >= GFX11
        ? [0xdc020000 | (op << 18), 0x7c0000]
        : [
            (gen === GFX8 ? 0xdc000000 : 0xdc008000) | (op << 18),
            gen === GFX8 ? 0 : gen === GFX10 ? 0x7d0000 : 0x7f0000,
          ],
  mubuf: (op) => [0xe0000000 | (op << 18), 0],
};

const SIZES = { ubyte: 'u8', sbyte: 'i8', ushort: 'u16', sshort: 'i16', byte: 'b8', short: 'b16', dword: 'b32' };

/** From a row's name to the one that generations `first` to `last` print. */
const RENAMINGS: [first: number, last: number, RegExp, string | ((...parts: string[]) => string)][] = [
  [GFX90A, GFX90A, /^(v_mfma_\w+x\d+)_(?:\d+b_)?(\w+)/, (_, shape, type) => shape + type.replace('bf16', 'bf16_1k')],
  [GFX8, GFX8, /_co_/, '_'],
  [GFX10, GFX12, /^v_(add|sub|subrev)_([iu](16|32))/, 'v_$1_nc_$2'],
  [GFX10, GFX12, /^v_(add|sub)[bc](rev)?_co/, 'v_$1$2_co_ci'],
  [GFX11, GFX12, /^s_(and|or)n([12])/, (_, op, n) => `s_${op}_not${+n - 1}`],
  [GFX11, GFX12, /ff1_i32|ffbl/, 'ctz_i32'],
  [GFX11, GFX12, /(?:flbit_i32_b|ffbh_u)(32|64)/, 'clz_i32_u$1'],
  [GFX11, GFX12, /flbit|ffbh/, 'cls'],
  [GFX11, GFX12, /inst_prefetch/, 'set_inst_prefetch_distance'],
  [GFX11, GFX12, /legacy/, 'dx9_zero'],
  [GFX11, GFX12, /dot2c/, 'dot2acc'],
  [GFX11, GFX12, /pkrtz/, 'pk_rtz'],
  [GFX11, GFX12, /_rpi_/, '_nearest_'],
  [GFX11, GFX12, /_flr_/, '_floor_'],
  [GFX11, GFX12, /_tru_/, '_t_'],
  [GFX11, GFX12, /dwordx(\d+)/, (_, count) => `b${32 * +count}`],
  [GFX11, GFX12, /[us]?byte(?!\d|_b)|[us]?short|dword/, (size) => SIZES[size]],
  [GFX11, GFX12, /^(load|store)_(\w\d+)_(d16.*)/, '$1_$3_$2'],
  [
    GFX11,
    GFX12,
    /^atomic_(s(?=m)|u|f)?([a-z]+)(_x2)?$/,
    (_, kind, op, wide) =>
      `atomic_${op}_${kind?.replace('s', 'i') ?? (/add|sub|inc|dec/.test(op) ? 'u' : 'b')}${wide ? 64 : 32}`,
  ],
  [
    GFX11,
    GFX12,
    /^ds_(read|write)(2)?(st64)?/,
    (_, op, two, far) => `ds_${op === 'read' ? 'load' : 'store'}${two ? '_2addr' : ''}${far ? '_stride64' : ''}`,
  ],
  [GFX11, GFX12, /wrxchg/, 'storexchg'],
  [GFX11, GFX12, /cmpst/, 'cmpstore'],
  [GFX12, GFX12, /^s_(add|sub|addk)_([iu]32)/, 's_$1_co_$2'],
  [GFX12, GFX12, /^s_(add|sub)[bc]_/, 's_$1_co_ci_'],
  [GFX12, GFX12, /^v_mad_(.64)/, 'v_mad_co_$1'],
  [GFX12, GFX12, /(min3?|max3?|med3)(_rtn)?_f/, '$1_num$2_f'],
  [GFX12, GFX12, /waitcnt_depctr/, 'wait_alu'],
];

function mnemonicOf(name: string, encoding: Encoding, gen: number) {
  for (const [first, last, pattern, replacement] of RENAMINGS) {
    if (gen >= first && gen <= last) name = name.replace(pattern, replacement as string);
  }
  return encoding === 'flat'
    ? `${gen === GFX8 ? 'flat' : 'global'}_${name}`
    : encoding === 'vopd'
      ? name.replace('v_', 'v_dual_')
      : name;
}

describeWith(['llvm-mc-22', 'llvm-objdump-22'], 'the instruction tables', () => {
  const { assemble, disassemble } = toolchain();

  test.each(CPUS)('agree with LLVM for %s', (cpu) => {
    const gen = CPUS.indexOf(cpu);
    const entries = [SCALAR_TABLE, VECTOR_TABLE, MEMORY_TABLE]
      .flatMap((table) => table.rows())
      .flatMap(({ name, places }) => places.map((place) => ({ name, ...place, opcode: opcodeIn(place, gen) })))
      .filter(({ opcode }) => !Number.isNaN(opcode));
    const samples = entries.map(({ name, encoding, opcode }) =>
      SAMPLES[encoding](opcode, gen, name).map((w) => w >>> 0),
    );
    assemble(samples.map((words, i) => `sample${i}: .long ${words}\n`).join(''), cpu);
    const printed = [
      ...disassemble(cpu, ...(gen === GFX12 ? ['--mattr=+real-true16'] : [])).matchAll(
        /<sample\d+>:\n\t(?:.*:: )?(\S+)/g,
      ),
    ].map(([, name]) => name.replace(/_e(32|64)$/, ''));
    expect(printed.length).toBeGreaterThan(600);
    expect(printed).toEqual(entries.map(({ name, encoding }) => mnemonicOf(name, encoding, gen)));
  });
});
