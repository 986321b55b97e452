// Physical registers, their tuples, sub-register indices and banks. The 8,000 or so are described only on demand.
import type { Reg } from '@gisel/core';
import { RegisterFile, type RegisterMask, type SubRegIndex, lazy } from '@gisel/core/target';

export const registers = new RegisterFile();

export const Bank = {
  sgpr: registers.addBank('sgpr'),
  vgpr: registers.addBank('vgpr'),
  /** Booleans with one bit for each lane, held in SGPRs. */
  vcc: registers.addBank('vcc'),
  agpr: registers.addBank('agpr'),
};

/** The sizes that tuples come in, in 32-bit words. */
export const TUPLE_LENGTHS: readonly number[] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32];

/** Numbered 32-bit registers of one kind. */
export interface RegisterArray {
  readonly base: Reg;
  readonly count: number;
  /** What stands before the number in assembly. */
  readonly prefix: string;
  /** A tuple of that many words starts at a multiple of this. */
  alignment(length: number): number;
}

function addArray(name: string, count: number, prefix: string, encoding: number, scalar: boolean): RegisterArray {
  const base = registers.addSeries(count, (i) => ({
    name: `${name}${i}`,
    bits: 32,
    encoding: encoding + i,
    assembly: `${prefix}${i}`,
  }));
  return { base, count, prefix, alignment: (length) => (scalar ? (length > 2 ? 4 : length) : 1) };
}

function addHalves({ base, count }: RegisterArray, half: 'lo16' | 'hi16'): Reg {
  return registers.addSeries(count, (i) => {
    const { name, encoding, assembly = name } = registers.info(base + i);
    const within = { reg: base + i, offset: half === 'lo16' ? 0 : 16 };
    return { name: `${name}_${half}`, bits: 16, within, encoding, assembly: `${assembly}.${half[0]}` };
  });
}

// An encoding is the register's number as a 9-bit source operand on GFX9 and GFX10.
export const SGPRS = addArray('sgpr', 106, 's', 0, true);
export const VGPRS = addArray('vgpr', 256, 'v', 256, false);
export const AGPRS = addArray('agpr', 256, 'a', 256, false);
/** The trap handler's. */
export const TTMPS = addArray('ttmp', 16, 'ttmp', 108, true);

/** The first of each series of 16-bit halves. */
export const Halves = {
  sgprLow: addHalves(SGPRS, 'lo16'),
  vgprLow: addHalves(VGPRS, 'lo16'),
  vgprHigh: addHalves(VGPRS, 'hi16'),
  agprLow: addHalves(AGPRS, 'lo16'),
};

const word = (name: string, encoding?: number, assembly?: string): Reg =>
  registers.add(name, { bits: 32, encoding, assembly });

/** A 64-bit register with its halves. */
function pair<Name extends string>(
  name: Name,
  encoding: number,
  assembly: string = name,
): Record<Name | `${Name}_lo` | `${Name}_hi`, Reg> {
  const low = word(`${name}_lo`, encoding, `${assembly}_lo`);
  const high = word(`${name}_hi`, encoding + 1, `${assembly}_hi`);
  const whole = registers.add(name, { bits: 64, parts: [low, high], encoding, assembly });
  return { [name]: whole, [`${name}_lo`]: low, [`${name}_hi`]: high } as Record<
    Name | `${Name}_lo` | `${Name}_hi`,
    Reg
  >;
}

const sgprNull = word('sgpr_null', 125, 'null');

/** The registers with names of their own. */
export const R = {
  ...pair('vcc', 106),
  ...pair('exec', 126),
  ...pair('flat_scr', 102, 'flat_scratch'),
  ...pair('xnack_mask', 104),
  ...pair('src_shared_base', 235),
  ...pair('src_shared_limit', 236),
  ...pair('src_private_base', 237),
  ...pair('src_private_limit', 238),
  m0: word('m0', 124),
  sgpr_null: sgprNull,
  sgpr_null64: registers.add('sgpr_null64', { bits: 64, parts: [sgprNull], encoding: 125, assembly: 'null' }),
  src_vccz: word('src_vccz', 251),
  src_execz: word('src_execz', 252),
  src_scc: word('src_scc', 253),
  lds_direct: word('lds_direct', 254, 'src_lds_direct'),
  scc: registers.add('scc', { bits: 1 }),
  /** Rounding and denormal controls. */
  mode: word('mode'),
  /** An instruction that reads it is to run in every lane. */
  whole_wave: word('whole_wave'),
  // These stand for registers that the calling convention has yet to choose.
  sp_reg: word('sp_reg'),
  fp_reg: word('fp_reg'),
  private_rsrc_reg: registers.add('private_rsrc_reg', { bits: 128 }),
};

for (const array of [SGPRS, VGPRS, AGPRS, TTMPS]) {
  const { base, count, prefix } = array;
  const assembly = (from: number, to: number): string => `${prefix}[${from}:${to}]`;
  for (const length of TUPLE_LENGTHS) {
    if (length <= count) registers.addTuples({ base, count, length, step: array.alignment(length), assembly });
  }
}

/** `sgpr(4, 2)` is s[4:5]. */
export const sgpr = (index: number, length = 1): Reg => registers.tuple(SGPRS.base + index, length);
export const vgpr = (index: number, length = 1): Reg => registers.tuple(VGPRS.base + index, length);

/** Of every function that can be called. */
export const STACK_POINTER = sgpr(32);
export const FRAME_POINTER = sgpr(33);
/** Keeps the stack pointer as it was on entry, where the frame is realigned. */
export const BASE_POINTER = sgpr(34);
export const RETURN_ADDRESS = sgpr(30, 2);

const MAX_WORDS = 32;
const wordIndices: (SubRegIndex | undefined)[] = [];

for (let start = 0; start < MAX_WORDS; start++) {
  let name = `sub${start}`;
  for (let length = 1; start + length <= MAX_WORDS && length <= 16; name += `_sub${start + length++}`) {
    if (length > 12 && length < 16) continue;
    wordIndices[length * MAX_WORDS + start] = registers.addSubRegIndex(name, start * 32, length * 32);
  }
  const prefix = start === 0 ? '' : `sub${start}_`;
  registers.addSubRegIndex(`${prefix}lo16`, start * 32, 16);
  registers.addSubRegIndex(`${prefix}hi16`, start * 32 + 16, 16);
}

/** The index of `length` words from word `start` on, if there is one. */
export function subRegIf(start: number, length: number): SubRegIndex | undefined {
  return start < MAX_WORDS ? wordIndices[length * MAX_WORDS + start] : undefined;
}

/** `sub(2, 2)` is sub2_sub3. */
export function sub(start: number, length = 1): SubRegIndex {
  const index = subRegIf(start, length);
  if (!index) throw new RangeError(`no sub-register is ${length} words from word ${start}`);
  return index;
}

/** MIR may spell an index as a number: its place, from 1, among the names of the commoner ones in order. */
export const numberedSubRegs = lazy(() => {
  const indices: (SubRegIndex | undefined)[] = [undefined];
  for (let word = 0; word < MAX_WORDS; word++) {
    const halves = [16, 0].map((offset) => registers.subRegIndexAt(32 * word + offset, 16));
    const runs = [2, 3, 4, 5, 6, 8, 16].flatMap((length) => subRegIf(word, length) ?? []);
    indices.push(...(word === 0 ? [...halves, sub(word)] : [sub(word), ...halves]), ...runs);
  }
  return indices;
});

/** In every 16 VGPRs from v40 on, a callee preserves the first 8. */
function calleeSaved(keepsSgpr: (index: number) => boolean): Reg[] {
  const saved: Reg[] = [];
  for (let i = 0; i < SGPRS.count; i++) if (keepsSgpr(i)) saved.push(sgpr(i));
  for (let i = 40; i < VGPRS.count; i++) if (i % 16 >= 8) saved.push(vgpr(i));
  return saved;
}

export const CallMask = {
  standard: registers.addMask(
    'csr_amdgpu',
    calleeSaved((i) => i >= 30 && (i < 40 || i >= 96 || i % 16 < 8)),
  ),
  graphics: registers.addMask(
    'csr_amdgpu_si_gfx',
    calleeSaved((i) => (i >= 4 && i < 32) || i >= 64),
  ),
  none: registers.addMask('csr_amdgpu_noregs', []),
  allVgprs: registers.addMask(
    'amdgpu_allvgprs',
    Array.from({ length: VGPRS.count }, (_, i) => vgpr(i)),
  ),
};

/** The registers that a function of that calling convention leaves as they were. */
export const preservedBy = (convention: string): RegisterMask =>
  convention === 'amdgpu_gfx' ? CallMask.graphics : CallMask.standard;
