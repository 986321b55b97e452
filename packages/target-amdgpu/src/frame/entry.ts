// Sets up the stack of a function that the hardware starts: "Kernel Prolog" in LLVM's AMDGPU user guide. Every wave is
// told where its share of the scratch memory begins, and adds that to the descriptor or to FLAT_SCRATCH.
import { type Builder, type MachineFunction, type Reg, SymbolRef } from '@gisel/core';
import { log2 } from '@gisel/core/target';
import { infoOf, isMergedStage } from '../function-info.js';
import { Gen, type Gpu } from '../gpu.js';
import type { Input } from '../inputs.js';
import { HardwareRegister, hwreg } from '../instructions/immediates.js';
import { Op } from '../instructions/index.js';
import { R, registers, sgpr } from '../registers.js';
import { copy } from './copies.js';
import { readProgramCounter } from './program-counter.js';
import { Temporary } from './spare-registers.js';
import { type Stack, word } from './stack.js';
import { wordsOf } from './words.js';

const FLAT_SCRATCH_HALVES = [hwreg(HardwareRegister.FlatScratchLow), hwreg(HardwareRegister.FlatScratchHigh)];

/** The low bit of a descriptor's index stride, in its last word: it halves the stride from 64 lanes to 32. */
const STRIDE_BIT = 21;

/** PAL passes the low half of the address of its table of descriptors. Merged shader stages have it further on. */
export function palTableRegister({ symbol }: MachineFunction, { gen }: Gpu): Reg {
  return sgpr(isMergedStage(symbol.callingConvention, gen) ? 8 : 0);
}

function input({ fn }: Builder, name: Input): Reg {
  const place = infoOf(fn).inputs.get(name);
  if (!place) throw fn.error(undefined, `'${fn.name}' has a stack, and so needs the input ${name}`);
  fn.entry.addLiveIn(place.reg);
  return place.reg;
}

/** Loads the start of the stack's descriptor from PAL's table. */
function loadFromPalTable({ b, gpu }: Stack, to: Reg): void {
  const { attributes, callingConvention } = b.fn.symbol;
  const [low, high] = wordsOf(to);
  const table = registers.tuple(low, 2);
  const highBits = Number(attributes.get('amdgpu-git-ptr-high') ?? -1) | 0;
  if (highBits === -1) readProgramCounter(b, table);
  else b.insert(Op.S_MOV_B32, [high, word(highBits)]);
  b.fn.entry.addLiveIn(palTableRegister(b.fn, gpu));
  b.insert(Op.S_MOV_B32, [low, palTableRegister(b.fn, gpu)]);
  const bytes = callingConvention === 'amdgpu_cs' ? 16 : 0;
  const load = to === table ? Op.S_LOAD_DWORDX2_IMM : Op.S_LOAD_DWORDX4_IMM;
  b.insert(load, [to, table, gpu.gen < Gen.GFX8 ? bytes / 4 : bytes, 0]);
}

/** The last word of a descriptor that adds the lane's number to the index, with a stride of one wave. */
function descriptorControls({ gen, waveSize, maxPrivateElementSize }: Gpu): number {
  const format = gen >= Gen.GFX10 ? 0x31016000 : gen < Gen.GFX8 ? 0xf000 : 0;
  const elementSize = gen < Gen.GFX9 ? (log2(maxPrivateElementSize) - 1) << 19 : 0;
  return format | elementSize | ((log2(waveSize) - 3) << STRIDE_BIT) | (1 << 23);
}

function makeDescriptor(stack: Stack, resource: Reg): void {
  const { b, gpu } = stack;
  const { fn } = b;
  const { inputs } = infoOf(fn);
  const words = wordsOf(resource);
  if (fn.machine.triple.system === 'amdpal') {
    loadFromPalTable(stack, resource);
    if (gpu.waveSize === 32) b.insert(Op.S_BITSET0_B32, [words[3], word(STRIDE_BIT), words[3]]);
    return;
  }
  const address = registers.tuple(words[0], 2);
  if (!inputs.has('implicitBufferPtr')) {
    for (const i of [0, 1])
      b.insert(Op.S_MOV_B32, [words[i], new SymbolRef(fn.module.external(`SCRATCH_RSRC_DWORD${i}`))]);
  } else if (fn.symbol.callingConvention === 'amdgpu_cs') copy(b, address, input(b, 'implicitBufferPtr'));
  else b.insert(Op.S_LOAD_DWORDX2_IMM, [address, input(b, 'implicitBufferPtr'), 0, 0]);
  b.insert(Op.S_MOV_B32, [words[2], -1n]);
  b.insert(Op.S_MOV_B32, [words[3], word(descriptorControls(gpu))]);
}

function addWaveOffset(b: Builder, to: readonly Reg[], from: readonly Reg[]): void {
  b.insert(Op.S_ADD_U32, [to[0], from[0], input(b, 'privateSegmentWaveByteOffset')]);
  b.insert(Op.S_ADDC_U32, [to[1], from[1], 0n]);
}

function flatScratchStart(stack: Stack): Reg {
  const { b, spare } = stack;
  if (b.fn.machine.triple.system !== 'amdpal') return input(b, 'flatScratchInit');
  const start = spare.scalar(Temporary.Exec, 2);
  const high = wordsOf(start)[1];
  loadFromPalTable(stack, start);
  // An address has 48 bits; the rest belongs to the descriptor.
  b.insert(Op.S_AND_B32, [high, high, 0xffffn]);
  return start;
}

function setFlatScratch({ b, gpu }: Stack, start: Reg): void {
  const words = wordsOf(start);
  if (gpu.gen < Gen.GFX9) {
    // The size of a lane's share, and the offset of the wave's in units of 256 bytes.
    b.insert(Op.S_MOV_B32, [R.flat_scr_lo, words[1]]);
    b.insert(Op.S_ADD_I32, [words[0], words[0], input(b, 'privateSegmentWaveByteOffset')]);
    b.insert(Op.S_LSHR_B32, [R.flat_scr_hi, words[0], 8n]);
  } else if (gpu.gen === Gen.GFX9) addWaveOffset(b, wordsOf(R.flat_scr), words);
  else {
    addWaveOffset(b, words, words);
    words.forEach((half, i) => b.insert(Op.S_SETREG_B32, [half, FLAT_SCRATCH_HALVES[i]]));
  }
}

export function setUpScratch(stack: Stack): void {
  const { b, gpu } = stack;
  const { inputs, scratchResource } = infoOf(b.fn);
  if (gpu.hasArchitectedScratch) return;
  if (gpu.usesFlatScratch || inputs.has('flatScratchInit')) setFlatScratch(stack, flatScratchStart(stack));
  if (gpu.usesFlatScratch) return;
  if (inputs.has('privateSegmentBuffer')) input(b, 'privateSegmentBuffer');
  else makeDescriptor(stack, scratchResource);
  addWaveOffset(b, wordsOf(scratchResource), wordsOf(scratchResource));
}
