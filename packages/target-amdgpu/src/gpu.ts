// What a subtarget can do, as typed facts. Rules ask these, never the names of processors.
import { GiselError, type Machine, type Subtarget } from '@gisel/core';
import type { RegClass } from '@gisel/core/target';
import { checkFeatures, hasFeature } from './features.js';
import { RC } from './register-classes.js';
import { R } from './registers.js';

/** Generations compare as numbers. */
export enum Gen {
  GFX6 = 6,
  GFX7 = 7,
  GFX8 = 8,
  GFX9 = 9,
  GFX10 = 10,
  GFX11 = 11,
  GFX12 = 12,
}

const GENERATION_MARKS: readonly (readonly [string, Gen])[] = [
  ['gfx12-insts', Gen.GFX12],
  ['gfx11-insts', Gen.GFX11],
  ['gfx10-insts', Gen.GFX10],
  ['gfx9-insts', Gen.GFX9],
  ['gfx8-insts', Gen.GFX8],
  ['flat-address-space', Gen.GFX7],
];

const CDNA_MARKS = ['mai-insts', 'gfx90a-insts', 'gfx940-insts', 'gfx950-insts'];

export class Gpu {
  readonly gen: Gen;
  /** GFX10.3 or later. */
  readonly isGfx10_3: boolean;
  /** Of the processors that descend from GFX9: 1 for gfx908, 2 for gfx90a, 3 for gfx942 and 4 for gfx950. Else 0. */
  readonly cdna: number;

  // Waves
  readonly waveSize: 32 | 64;
  /** The class of a register with one bit for each lane. */
  readonly laneMaskClass: RegClass;
  /** The same with EXEC, which a comparison may write. */
  readonly anyMaskClass: RegClass;
  /** As much of EXEC and of VCC as a wave uses. */
  readonly exec: number;
  readonly vcc: number;
  /** A work-group may spread over both compute units of a pair, each with a cache of its own. */
  readonly groupSpansUnits: boolean;

  /** A branch over exactly 63 words goes wrong. */
  readonly hasBranchDistanceBug: boolean;
  /** A kernel gets its three work-item ids in one VGPR. */
  readonly packsWorkItemIds: boolean;
  /** The hardware points each wave at its own scratch memory. */
  readonly hasArchitectedScratch: boolean;

  // Arithmetic
  readonly has16BitInsts: boolean;
  /** Arithmetic on <2 x s16>, and scalar instructions that pack one. */
  readonly hasPackedInsts: boolean;
  /** Vector additions that write no carry. */
  readonly hasAddNoCarry: boolean;
  /** The clamp bit saturates integer additions. */
  readonly hasIntClamp: boolean;
  readonly hasScalarMulHi: boolean;
  readonly hasScalarFloats: boolean;
  readonly hasScalarCompareEq64: boolean;
  readonly hasMad64: boolean;
  readonly hasMadF32: boolean;
  readonly hasMadF16: boolean;
  readonly hasFastFmaF32: boolean;
  readonly hasFmacF32: boolean;
  readonly hasMadMix: boolean;
  readonly hasFmaMix: boolean;
  /** The minimum, maximum and median of three 16-bit values. */
  readonly hasMed3F16: boolean;
  readonly hasLegacyMinMax: boolean;
  /** Minimum and maximum flush denormals as the mode says. */
  readonly minMaxFlushesDenormals: boolean;
  /** Ceiling, floor, truncation and rounding of doubles. */
  readonly hasF64Rounding: boolean;
  readonly hasFractBug: boolean;
  /** The sine and cosine take only small arguments. */
  readonly hasTrigReducedRange: boolean;
  readonly hasUsableDivScaleCondition: boolean;
  /** S_DENORM_MODE. */
  readonly hasDenormModeInst: boolean;
  readonly hasSdwa: boolean;
  readonly hasMatrixInsts: boolean;

  // Operands
  /** How many SGPRs and literals one vector instruction may read. */
  readonly constantBusLimit: number;
  readonly hasVop3Literal: boolean;
  /** 1/(2 pi) is an inline constant. */
  readonly hasInv2Pi: boolean;
  /** VGPRs are indexed by a mode of the wave, and not by V_MOVREL. */
  readonly usesVgprIndexMode: boolean;
  /** A tuple of VGPRs or AGPRs starts at an even register. */
  readonly alignsVectorTuples: boolean;

  // Memory
  readonly hasFlat: boolean;
  readonly usesFlatForGlobal: boolean;
  /** FLAT instructions take an offset, and have GLOBAL and SCRATCH forms. */
  readonly hasFlatSegments: boolean;
  readonly usesFlatScratch: boolean;
  /** How many bits the signed offset of a FLAT instruction has. */
  readonly flatOffsetBits: number;
  /** A FLAT instruction's offset is ignored where the address is global. */
  readonly hasFlatOffsetBug: boolean;
  /** Buffer instructions take a 64-bit address. */
  readonly hasAddr64: boolean;
  readonly hasDwordx3: boolean;
  /** Each 16-bit channel of an image or a formatted buffer takes a whole register. */
  readonly hasUnpackedD16: boolean;
  readonly hasGds: boolean;
  /** In bytes, for each work-group. */
  readonly ldsCapacity: number;
  readonly usesDs128: boolean;
  readonly hasDs96And128: boolean;
  /** M0 bounds every access to LDS. */
  readonly ldsNeedsM0: boolean;
  /** The offset of a DS instruction may be added to a negative base. */
  readonly hasUsableDsOffset: boolean;
  readonly hasLdsMisalignedBug: boolean;
  readonly hasLdsFloatAdd: boolean;
  readonly unalignedBufferAccess: boolean;
  readonly unalignedDsAccess: boolean;
  readonly unalignedScratchAccess: boolean;
  /** A negative index into scratch is out of range, whatever offset is added to it. */
  readonly scratchIsRangeChecked: boolean;
  /** In bytes. */
  readonly maxPrivateElementSize: number;
  readonly hasApertureRegs: boolean;
  /** An access may be replayed after a page fault, so its results must not overwrite its address. */
  readonly xnack: boolean;

  constructor(readonly subtarget: Subtarget) {
    const has = (feature: string): boolean => hasFeature(subtarget, feature);
    const gen = (this.gen = GENERATION_MARKS.find(([feature]) => has(feature))?.[1] ?? Gen.GFX6);
    this.isGfx10_3 = has('gfx10-3-insts');
    const cdna = (this.cdna = CDNA_MARKS.findLastIndex(has) + 1);

    const wave32 = has('wavefrontsize32') || (gen >= Gen.GFX10 && !has('wavefrontsize64'));
    this.waveSize = wave32 ? 32 : 64;
    this.laneMaskClass = wave32 ? RC.sreg_32_xm0_xexec : RC.sreg_64_xexec;
    this.anyMaskClass = wave32 ? RC.sreg_32 : RC.sreg_64;
    this.exec = wave32 ? R.exec_lo : R.exec;
    this.vcc = wave32 ? R.vcc_lo : R.vcc;
    this.groupSpansUnits = gen >= Gen.GFX10 && !has('cumode');
    this.packsWorkItemIds = gen >= Gen.GFX11 || cdna >= 2;
    this.hasArchitectedScratch = gen >= Gen.GFX11 || cdna >= 3;

    this.has16BitInsts = has('16-bit-insts');
    this.hasIntClamp = this.hasScalarCompareEq64 = this.hasInv2Pi = this.hasLdsFloatAdd = gen >= Gen.GFX8;
    this.hasPackedInsts = this.hasAddNoCarry = this.hasScalarMulHi = this.hasMed3F16 = gen >= Gen.GFX9;
    this.hasMad64 = this.hasF64Rounding = this.hasUsableDivScaleCondition = gen >= Gen.GFX7;
    this.hasScalarFloats = has('salu-float');
    this.hasMadF32 = has('mad-mac-f32-insts');
    this.hasMadF16 = gen === Gen.GFX8 || gen === Gen.GFX9;
    this.hasFastFmaF32 = has('fast-fmaf');
    this.hasFmacF32 = has('dl-insts');
    this.hasMadMix = has('mad-mix-insts');
    this.hasFmaMix = has('fma-mix-insts');
    this.hasLegacyMinMax = gen < Gen.GFX8;
    this.minMaxFlushesDenormals = gen >= Gen.GFX9;
    this.hasFractBug = gen === Gen.GFX6;
    this.hasTrigReducedRange = gen < Gen.GFX9 && has('fp64');
    this.hasDenormModeInst = this.hasVop3Literal = gen >= Gen.GFX10;
    this.hasSdwa = gen >= Gen.GFX8 && gen < Gen.GFX11;
    this.hasMatrixInsts = has('mai-insts');

    this.constantBusLimit = gen >= Gen.GFX10 ? 2 : 1;
    const asksForIndexMode = subtarget.machine.options.settings['amdgpu-vgpr-index-mode'] !== undefined;
    this.usesVgprIndexMode = gen === Gen.GFX9 || (gen === Gen.GFX8 && asksForIndexMode);

    this.alignsVectorTuples = cdna >= 2;

    this.hasFlat = has('flat-address-space');
    this.usesFlatForGlobal = this.hasFlat && has('flat-for-global');
    this.hasFlatSegments = this.hasApertureRegs = gen >= Gen.GFX9;
    this.usesFlatScratch = this.hasFlatSegments && (has('enable-flat-scratch') || has('architected-flat-scratch'));
    this.flatOffsetBits = gen >= Gen.GFX12 ? 24 : gen === Gen.GFX10 ? 12 : 13;
    this.hasGds = gen < Gen.GFX12 && cdna < 2;
    this.hasFlatOffsetBug = this.hasBranchDistanceBug = gen === Gen.GFX10 && !this.isGfx10_3;
    this.ldsCapacity = 1024 * (gen === Gen.GFX6 ? 32 : cdna >= 4 ? 160 : 64);
    this.hasAddr64 = gen < Gen.GFX8;
    this.hasDwordx3 = this.hasDs96And128 = has('ci-insts');
    this.hasUnpackedD16 = has('unpacked-d16-vmem');
    this.usesDs128 = this.hasDs96And128 && has('enable-ds128');
    this.ldsNeedsM0 = this.scratchIsRangeChecked = gen < Gen.GFX9;
    this.hasUsableDsOffset = gen >= Gen.GFX7 || has('unsafe-ds-offset-folding');
    this.hasLdsMisalignedBug = has('lds-misaligned-bug') && !has('cumode');
    const unaligned = has('unaligned-access-mode');
    this.unalignedBufferAccess = unaligned && has('unaligned-buffer-access');
    this.unalignedDsAccess = unaligned && has('unaligned-ds-access');
    this.unalignedScratchAccess = unaligned && has('unaligned-scratch-access');
    this.maxPrivateElementSize = [16, 8].find((size) => has(`max-private-element-size-${size}`)) ?? 4;
    this.xnack = has('xnack');
  }
}

const describe = (subtarget: Subtarget): Gpu => new Gpu(subtarget);

export const gpuOf = (subtarget: Subtarget): Gpu => subtarget.get(describe);

export function checkSubtarget(subtarget: Subtarget): void {
  checkFeatures(subtarget);

  if (!subtarget.has('wavefrontsize32')) return;
  if (subtarget.has('wavefrontsize64')) throw new GiselError('wavefrontsize32 and wavefrontsize64 exclude each other');
  if (subtarget.has('fp64') && gpuOf(subtarget).gen < Gen.GFX10) {
    throw new GiselError(`${subtarget.cpu} has only waves of 64 lanes: wavefrontsize32 needs GFX10 or later`);
  }
}

/** These runtimes take a finished code object. Any other driver links the code itself, and lays out its LDS. */
export const isHsaOrPal = ({ triple }: Machine): boolean => triple.system === 'amdhsa' || triple.system === 'amdpal';
