// Every opcode of every row must disassemble, in LLVM, to the row's instruction.
import { expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { MEMORY_TABLE } from '../src/decode/memory.js';
import { SCALAR_TABLE } from '../src/decode/scalar.js';
import { opcodeIn, type Encoding } from '../src/decode/table.js';
import { VECTOR_TABLE } from '../src/decode/vector-table.js';
import { CPUS, toolchain } from './support.js';

const V0 = 256;

/** Two words, of which a short instruction takes the second as its literal or leaves it. */
const SAMPLES: Record<Encoding, (op: number, gen: number, name: string) => number[]> = {
  sop2: (op) => [0x80000000 | (op << 23), 0],
  sopk: (op) => [0xb0000000 | (op << 23), 0],
  sop1: (op) => [0xbe800000 | (op << 8), 0],
  sopc: (op) => [0xbf000000 | (op << 16), 0],
  sopp: (op) => [0xbf800000 | (op << 16), 0],
  smem: (op, gen) => [(gen < 2 ? 0xc0000000 : 0xf4000000) | (op << 18), 0],
  vop2: (op) => [(op << 25) | V0, 0],
  vop1: (op) => [0x7e000000 | (op << 9) | (op ? V0 : 0), 0],
  vopc: (op) => [0x7c000000 | (op << 17) | V0, 0],
  vop3: (op, gen, name) => [(gen < 2 ? 0xd0000000 : 0xd4000000) | (op << 16), name.includes('writelane') ? 0 : V0],
  vop3p: (op, gen) => [(gen < 2 ? 0xd3804000 : 0xcc004000) | (op << 16), 0x18000000],
  vopd: (op) => [0xca000000 | (op << 17) | V0, V0 + 1, 0],
  ds: (op, gen) => [0xd8000000 | (op << (gen < 2 ? 17 : 18)), 0],
  flat: (op, gen) => [0xdc000000 | (op << 18), [0, 0, 0x7d0000, 0x7c0000][gen]],
  mubuf: (op) => [0xe0000000 | (op << 18), 0],
};

const SIZES = { ubyte: 'u8', sbyte: 'i8', ushort: 'u16', sshort: 'i16', byte: 'b8', short: 'b16', dword: 'b32' };

/** From a row's name to the one that generations `first` to `last` print. */
const RENAMINGS: [first: number, last: number, RegExp, string | ((...parts: string[]) => string)][] = [
  [0, 0, /_co_/, '_'],
  [2, 3, /^v_(add|sub|subrev)_([iu](16|32))/, 'v_$1_nc_$2'],
  [2, 3, /^v_(add|sub)[bc](rev)?_co/, 'v_$1$2_co_ci'],
  [3, 3, /^s_(and|or)n([12])/, (_, op, n) => `s_${op}_not${+n - 1}`],
  [3, 3, /ff1_i32|ffbl/, 'ctz_i32'],
  [3, 3, /(?:flbit_i32_b|ffbh_u)(32|64)/, 'clz_i32_u$1'],
  [3, 3, /flbit|ffbh/, 'cls'],
  [3, 3, /inst_prefetch/, 'set_inst_prefetch_distance'],
  [3, 3, /legacy/, 'dx9_zero'],
  [3, 3, /dot2c/, 'dot2acc'],
  [3, 3, /pkrtz/, 'pk_rtz'],
  [3, 3, /_rpi_/, '_nearest_'],
  [3, 3, /_flr_/, '_floor_'],
  [3, 3, /_tru_/, '_t_'],
  [3, 3, /dwordx(\d+)/, (_, count) => `b${32 * +count}`],
  [3, 3, /[us]?byte(?!\d|_b)|[us]?short|dword/, (size) => SIZES[size]],
  [3, 3, /^(load|store)_(\w\d+)_(d16.*)/, '$1_$3_$2'],
  [
    3,
    3,
    /^atomic_(s(?=m)|u|f)?([a-z]+)(_x2)?$/,
    (_, kind, op, wide) =>
      `atomic_${op}_${kind?.replace('s', 'i') ?? (/add|sub|inc|dec/.test(op) ? 'u' : 'b')}${wide ? 64 : 32}`,
  ],
  [
    3,
    3,
    /^ds_(read|write)(2)?(st64)?/,
    (_, op, two, far) => `ds_${op === 'read' ? 'load' : 'store'}${two ? '_2addr' : ''}${far ? '_stride64' : ''}`,
  ],
  [3, 3, /wrxchg/, 'storexchg'],
  [3, 3, /cmpst/, 'cmpstore'],
];

function mnemonicOf(name: string, encoding: Encoding, gen: number) {
  for (const [first, last, pattern, replacement] of RENAMINGS) {
    if (gen >= first && gen <= last) name = name.replace(pattern, replacement as string);
  }
  return encoding === 'flat' ? `flat_${name}` : encoding === 'vopd' ? name.replace('v_', 'v_dual_') : name;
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
    const printed = [...disassemble(cpu).matchAll(/<sample\d+>:\n\t(?:.*:: )?(\S+)/g)].map(([, name]) =>
      name.replace(/_e(32|64)$/, ''),
    );
    expect(printed.length).toBeGreaterThan(600);
    expect(printed).toEqual(entries.map(({ name, encoding }) => mnemonicOf(name, encoding, gen)));
  });
});
