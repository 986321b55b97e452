// The hardware registers that a graphics driver sets before it runs a shader. PAL takes them as metadata, and Mesa as
// pairs of an address and a value in the section .AMDGPU.config.
import { type Section, alignUp } from '@gisel/core/target';
import { Gen } from '../gpu.js';
import type { Mapping } from './notes.js';
import {
  type Program,
  commonResources1,
  computeResources1,
  computeResources2,
  ldsBlocks,
  registerBlocks,
} from './program.js';
import { totalSgprs, totalVgprs } from './resources.js';

/** Registers are numbered in words. */
enum Register {
  DispatchInitiator = 0x2e00,
  ComputeScratchRing = 0x2e18,
  PixelInputsEnabled = 0xa1b3,
  PixelInputsAllocated = 0xa1b4,
  PixelControl = 0xa1b6,
  ScratchRing = 0xa1ba,
  StagesEnabled = 0xa2d5,
}

interface Stage {
  /** Its PGM_RSRC1 register, which PGM_RSRC2 follows. */
  readonly resources: number;
  /** From GFX10 on: the bits of PGM_RSRC1 that keep memory in order and let a group span units, and the wave32 bit. */
  readonly ordered?: number;
  readonly spansUnits?: number;
  readonly wave32?: readonly [Register, number];
}

const STAGES: Readonly<Record<string, Stage>> = {
  ps: { resources: 0x2c0a, ordered: 25, wave32: [Register.PixelControl, 15] },
  vs: { resources: 0x2c4a, ordered: 27, wave32: [Register.StagesEnabled, 23] },
  gs: { resources: 0x2c8a, ordered: 25, spansUnits: 27, wave32: [Register.StagesEnabled, 22] },
  es: { resources: 0x2cca },
  hs: { resources: 0x2d0a, ordered: 24, spansUnits: 26, wave32: [Register.StagesEnabled, 21] },
  ls: { resources: 0x2d4a },
  cs: { resources: 0x2e12, wave32: [Register.DispatchInitiator, 15] },
};

const stageOf = ({ info, symbol }: Program): string => (info.isKernel ? 'cs' : symbol.callingConvention.slice(-2));

function graphicsResources1(program: Program, stage: Stage): number {
  const { gpu } = program;
  const bit = (index: number | undefined, isSet: boolean): number => (index !== undefined && isSet ? 1 << index : 0);
  return (
    commonResources1(program) | bit(stage.ordered, gpu.gen >= Gen.GFX10) | bit(stage.spansUnits, gpu.groupSpansUnits)
  );
}

/** `resources1` and `usesScratch` are for the graphics stages, of which the two drivers want to know different things. */
function stageRegisters(program: Program, resources1: number, usesScratch: boolean): Map<number, number> {
  const name = stageOf(program);
  const first = STAGES[name].resources;
  const registers = new Map<number, number>();
  if (name === 'cs') {
    const resources2 = computeResources2(program) | (ldsBlocks(program) << 15);
    return registers.set(first, computeResources1(program)).set(first + 1, resources2);
  }
  registers.set(first, resources1);
  if (name !== 'ps') return usesScratch ? registers.set(first + 1, 1) : registers;
  const { enabled, allocated } = program.info.pixelInputs;
  const extraLds = Math.ceil(ldsBlocks(program) / (program.gpu.gen >= Gen.GFX11 ? 2 : 1));
  registers.set(first + 1, Number(usesScratch) | (extraLds << 8));
  return registers.set(Register.PixelInputsEnabled, enabled).set(Register.PixelInputsAllocated, allocated);
}

/** A pipeline has one shader for each stage. Of several, the last counts. */
export function palMetadata(programs: readonly Program[]): Mapping {
  const stages: Record<string, Mapping> = {};
  const functions: [string, Mapping][] = [];
  const registers = new Map<number, number>();
  for (const program of programs) {
    const { symbol, info, gpu, resources } = program;
    const counts = { '.sgpr_count': totalSgprs(resources, gpu), '.vgpr_count': totalVgprs(resources, gpu) };
    if (!info.isEntry) {
      functions.push([
        symbol.name,
        { ...counts, '.lds_size': info.ldsSize, '.stack_frame_size_in_bytes': resources.stackSize },
      ]);
      continue;
    }
    const name = stageOf(program);
    const stage = STAGES[name];
    stages[`.${name}`] = {
      ...counts,
      '.entry_point_symbol': symbol.name,
      '.scratch_memory_size': alignUp(resources.stackSize, 16),
    };
    for (const [register, value] of stageRegisters(program, graphicsResources1(program, stage), resources.usesScratch))
      registers.set(register, value);
    if (gpu.waveSize === 32 && stage.wave32) {
      const [register, bit] = stage.wave32;
      registers.set(register, (registers.get(register) ?? 0) | (1 << bit));
    }
  }
  const pipeline = {
    '.hardware_stages': stages,
    '.registers': registers,
    '.shader_functions': functions.length > 0 ? Object.fromEntries(functions) : undefined,
  };
  return { 'amdpal.pipelines': [pipeline] };
}

export const MESA_CONFIG: Section = { name: '.AMDGPU.config', type: 'bytes', flags: 0 };

export function mesaConfig(program: Program): number[] {
  const { gpu, resources } = program;
  const scratchBlocks = Math.ceil((resources.stackSize * gpu.waveSize) / (gpu.gen >= Gen.GFX11 ? 256 : 1024));
  const registers = stageRegisters(program, registerBlocks(program), false);
  registers.set(stageOf(program) === 'cs' ? Register.ComputeScratchRing : Register.ScratchRing, scratchBlocks << 12);
  return [...registers].flatMap(([register, value]) => [4 * register, value]);
}
