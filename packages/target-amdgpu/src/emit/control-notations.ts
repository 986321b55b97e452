// The immediates of program control that have fields with names: counters, hardware registers and messages.
import { waitFields } from '../finish/counters.js';
import { Dependency } from '../finish/dependencies.js';
import { Gen, type Gpu } from '../gpu.js';
import { gatherBits, hwreg, scatterBits } from '../instructions/immediates.js';
import { type Notation, hex, keywords, numeric, required } from './notations.js';
import type { Reader } from './reader.js';

const { GFX8, GFX9, GFX10, GFX11, GFX12 } = Gen;

/** Each number, and the generations that have it if not all do. */
type Names = Readonly<Record<string, readonly [value: number, first?: Gen, last?: Gen]>>;

/** One of the names, after `prefix`, or a number up to `max`. */
function readNamed(r: Reader, prefix: string, names: Names, max: number): number {
  const { parser, gpu } = r;
  const { at } = parser;
  const name = Object.keys(names).find((each) => parser.accept(prefix + each));
  if (name === undefined) return r.integer(0, max);
  const [value, first = GFX8, last = GFX12] = names[name];
  return gpu.gen >= first && gpu.gen <= last ? value : r.fail(`${gpu.subtarget.cpu} has no ${prefix}${name}`, at);
}

// prettier-ignore
const HARDWARE_REGISTERS: Names = {
  MODE: [1], STATUS: [2], TRAPSTS: [3, GFX8, GFX11], HW_ID: [4, GFX8, GFX9], GPR_ALLOC: [5], LDS_ALLOC: [6], IB_STS: [7],
  SH_MEM_BASES: [15, GFX9, GFX11], TBA_LO: [16, GFX9, GFX10], TBA_HI: [17, GFX9, GFX10], TMA_LO: [18, GFX9, GFX10],
  TMA_HI: [19, GFX9, GFX10], FLAT_SCR_LO: [20, GFX10, GFX11], FLAT_SCR_HI: [21, GFX10, GFX11], HW_ID1: [23, GFX10],
  HW_ID2: [24, GFX10], POPS_PACKER: [25, GFX10, GFX10], SHADER_CYCLES: [29, GFX10, GFX11], SHADER_CYCLES_LO: [29, GFX12], SHADER_CYCLES_HI: [30, GFX12],
};

export const hardwareRegister = numeric(
  (field) => `hwreg(${field & 63}, ${(field >> 6) & 31}, ${((field >> 11) & 31) + 1})`,
  (r) =>
    r.call('hwreg', () => {
      const register = readNamed(r, 'HW_REG_', HARDWARE_REGISTERS, 63);
      if (!r.parser.accept(',')) return hwreg(register);
      const offset = r.integer(0, 31);
      r.expect(',');
      return hwreg(register, offset, r.integer(1, 32));
    }),
);

// prettier-ignore
const MESSAGES: Names = {
  INTERRUPT: [1], GS: [2, GFX8, GFX10], GS_DONE: [3, GFX8, GFX10], HS_TESSFACTOR: [2, GFX11], DEALLOC_VGPRS: [3, GFX11],
  SAVEWAVE: [4, GFX8, GFX10], STALL_WAVE_GEN: [5, GFX9], HALT_WAVES: [6, GFX9], ORDERED_PS_DONE: [7, GFX9, GFX10],
  EARLY_PRIM_DEALLOC: [8, GFX9, GFX9], GS_ALLOC_REQ: [9, GFX9], GET_DOORBELL: [10, GFX9, GFX10],
  GET_DDID: [11, GFX10, GFX10], RTN_GET_DOORBELL: [128, GFX11], RTN_GET_DDID: [129, GFX11], RTN_GET_TMA: [130, GFX11],
  RTN_GET_REALTIME: [131, GFX11], RTN_SAVE_WAVE: [132, GFX11], RTN_GET_TBA: [133, GFX11],
};
const GEOMETRY_OPERATIONS: Names = { NOP: [0], CUT: [1], EMIT: [2], EMIT_CUT: [3] };

/** `sendmsg(message, operation, stream)`. On GFX11 the message takes the bits of the other two. */
export const readMessage: Notation['parse'] = (r) =>
  r.call('sendmsg', () => {
    if (r.gpu.gen >= GFX11) return readNamed(r, 'MSG_', MESSAGES, 255);
    const message = readNamed(r, 'MSG_', MESSAGES, 15);
    const operation = r.parser.accept(',') ? readNamed(r, 'GS_OP_', GEOMETRY_OPERATIONS, 7) : 0;
    return message | (operation << 4) | ((r.parser.accept(',') ? r.integer(0, 3) : 0) << 8);
  });

const INDEXED = ['SRC0', 'SRC1', 'SRC2', 'DST'];

export const indexMode = numeric(
  (mode) => `gpr_idx(${INDEXED.filter((_, bit) => mode & (1 << bit)).join(',')})`,
  (r) =>
    r.call('gpr_idx', () => {
      let mode = 0;
      if (r.parser.match(/(?=\))/y)) return mode;
      do mode |= 1 << required(r, keywords(INDEXED), INDEXED.join(' or '));
      while (r.parser.accept(','));
      return mode;
    }),
);

/** By name: the bits of each field, which need not be neighbours. */
type Masks = Readonly<Record<string, number>>;

const union = (masks: Masks): number => Object.values(masks).reduce((bits, mask) => bits | mask, 0);

/** `name(value)` for some fields, in any order. The others are as in `usual`. */
function readFields(r: Reader, masks: Masks, usual: number, read: (name: string) => number): number | undefined {
  const left = new Set(Object.keys(masks));
  let field: number | undefined;
  do {
    const name = [...left].find((each) => r.opens(each, '('));
    if (name === undefined)
      return field === undefined ? field : r.fail(`expected ${[...left].join(' or ') || 'no more'}`, r.parser.at);
    left.delete(name);
    field = ((field ?? usual) & ~masks[name]) | scatterBits(read(name), masks[name]);
    r.expect(')');
  } while (r.parser.match(/[&,|]/y) !== undefined || !r.parser.atEnd);
  return field;
}

/** A counter at its greatest is not waited for. */
const readCounts = (r: Reader, masks: Masks): number | undefined =>
  readFields(r, masks, union(masks), (name) => r.integer(0, gatherBits(-1, masks[name])));

/** Bits outside the counters can be given only as a number. */
export function waitCounts({ gen }: Gpu): Notation {
  const [vmcnt, expcnt, lgkmcnt] = waitFields(gen);
  const masks = { vmcnt, expcnt, lgkmcnt };
  const [entries, all] = [Object.entries(masks), union(masks)];
  return numeric(
    (field) => {
      const waits = entries.filter(([, mask]) => (field & mask) !== mask);
      if (waits.length === 0 || field & 0xffff & ~all) return hex(field & 0xffff);
      return waits.map(([name, mask]) => `${name}(${gatherBits(field, mask)})`).join(' ');
    },
    (r) => readCounts(r, masks),
  );
}

export const dependencyCounts: Notation['parse'] = (r) =>
  readCounts(r, {
    depctr_sa_sdst: Dependency.ScalarResults,
    depctr_va_vcc: Dependency.VccResults,
    depctr_vm_vsrc: Dependency.VectorSources,
    ...(r.gpu.isGfx10_3 && { depctr_hold_cnt: 0x80 }),
    depctr_va_ssrc: 0x100,
    depctr_va_sdst: Dependency.MaskResults,
    depctr_va_vdst: Dependency.VectorResults,
  });

// prettier-ignore
const DELAYS = keywords([
  'NO_DEP', 'VALU_DEP_1', 'VALU_DEP_2', 'VALU_DEP_3', 'VALU_DEP_4', 'TRANS32_DEP_1', 'TRANS32_DEP_2', 'TRANS32_DEP_3',
  'FMA_ACCUM_CYCLE_1', 'SALU_CYCLE_1', 'SALU_CYCLE_2', 'SALU_CYCLE_3',
]);
const SKIPS = keywords(['SAME', 'NEXT', 'SKIP_1', 'SKIP_2', 'SKIP_3', 'SKIP_4']);

const DELAY_FIELDS = { instid0: 0xf, instskip: 0x70, instid1: 0x780 };
const delayField = (name: string): Notation => (name === 'instskip' ? SKIPS : DELAYS);

export const aluDelay: Notation = numeric(
  (value) => {
    const fields = Object.entries(DELAY_FIELDS).filter(([, mask]) => value & mask);
    const words: (string | undefined)[] = fields.map(([name, mask]) => delayField(name).print(gatherBits(value, mask)));
    if (value === 0 || value > 0x7ff || value < 0 || words.includes(undefined)) return String(value & 0xffff);
    return fields.map(([name], i) => `${name}(${words[i]})`).join(' | ');
  },
  (r) => readFields(r, DELAY_FIELDS, 0, (name) => required(r, delayField(name), `a value of ${name}`)),
);
