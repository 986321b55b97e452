// An entry point as the runtime sees it, and the two hardware registers that hold most of its settings.
import type { GlobalFunction } from '@gisel/core';
import { USER_SGPRS, WORK_GROUP_IDS } from '../calls/entry-inputs.js';
import { type FunctionInfo, denormalMode } from '../function-info.js';
import { Gen, type Gpu } from '../gpu.js';
import { type Resources, accumulationOffset, totalSgprs, totalVgprs } from './resources.js';

export interface Program {
  readonly symbol: GlobalFunction;
  readonly gpu: Gpu;
  readonly info: FunctionInfo;
  readonly resources: Resources;
}

export const workItemAxes = ({ inputs }: FunctionInfo): number =>
  inputs.has('workItemIDZ') ? 2 : Number(inputs.has('workItemIDY'));

/** A bit for each value that the runtime puts in SGPRs. */
export const userSgprBits = ({ inputs }: FunctionInfo): number =>
  USER_SGPRS.reduce((bits, [input], i) => bits | (Number(inputs.has(input)) << i), 0);

/** Registers are counted in blocks, less one. */
export function registerBlocks({ resources, gpu }: Program): number {
  const vgprs = Math.ceil(totalVgprs(resources, gpu) / (gpu.waveSize === 32 || gpu.cdna >= 2 ? 8 : 4)) - 1;
  const sgprs = gpu.gen >= Gen.GFX10 ? 0 : Math.ceil(Math.max(1, totalSgprs(resources, gpu)) / 8) - 1;
  return vgprs | (sgprs << 6);
}

/** The part of PGM_RSRC1 that every stage has. */
export function commonResources1(program: Program): number {
  const { f32, f64f16, dx10Clamp, ieee } = program.info.mode;
  const denormals = denormalMode(f32) | (denormalMode(f64f16) << 2);
  const modes = program.gpu.gen >= Gen.GFX12 ? 0 : (Number(dx10Clamp) << 21) | (Number(ieee) << 23);
  return registerBlocks(program) | (denormals << 16) | modes;
}

/** COMPUTE_PGM_RSRC1. From GFX10 on, memory results come in order and waves make progress in turn. */
export function computeResources1(program: Program): number {
  const { gpu } = program;
  return (commonResources1(program) | (Number(gpu.groupSpansUnits) << 29) | (gpu.gen >= Gen.GFX10 ? 3 << 30 : 0)) >>> 0;
}

/** COMPUTE_PGM_RSRC2, but for the size of LDS. */
export function computeResources2({ info, resources }: Program): number {
  const groupIds = WORK_GROUP_IDS.reduce((bits, input, i) => bits | (Number(info.inputs.has(input)) << i), 0);
  const userSgprs = Math.min(info.userSgprCount, 31);
  return Number(resources.usesScratch) | (userSgprs << 1) | (groupIds << 7) | (workItemAxes(info) << 11);
}

export const ldsBlocks = ({ info, gpu }: Program): number =>
  Math.ceil(info.ldsSize / (gpu.gen === Gen.GFX6 ? 256 : gpu.cdna >= 4 ? 1280 : 512));

export const computeResources3 = ({ gpu, resources }: Program): number =>
  gpu.cdna >= 2 ? accumulationOffset(resources) / 4 - 1 : 0;
