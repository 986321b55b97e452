// What the target keeps for each function: its floating-point mode and the registers that its convention reserves.
import type { GlobalFunction, GlobalVariable, MachineFunction, Reg } from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { AddressSpace } from './address-spaces.js';
import { Gen, gpuOf } from './gpu.js';
import type { Input, InputPlace } from './inputs.js';
import { FRAME_POINTER, R, STACK_POINTER, sgpr } from './registers.js';

/** Whether denormals are kept, and not flushed to zero. */
export interface Denormals {
  input: boolean;
  output: boolean;
  /** The caller decides. They count as kept, which is the harder case, and nothing may rely on that. */
  readonly isDynamic: boolean;
}

/** As a two-bit field of the MODE register. */
export const denormalMode = ({ input, output }: Denormals): number => Number(input) | (Number(output) << 1);

/** The state of the MODE register that the function runs in. */
export interface FloatMode {
  /** Minimum and maximum quiet a signalling NaN, and output modifiers are ignored. */
  ieee: boolean;
  /** The clamp bit turns a NaN into 0. */
  dx10Clamp: boolean;
  readonly f32: Denormals;
  readonly f64f16: Denormals;
}

export interface KernelArgument {
  readonly offset: number;
  readonly size: number;
  readonly align: number;
  /** Of a pointer. */
  readonly addressSpace: number | undefined;
}

const KERNELS = ['amdgpu_kernel', 'spir_kernel'];
const SHADERS = ['vs', 'ps', 'cs', 'gs', 'hs', 'ls', 'es'].map((stage) => `amdgpu_${stage}`);

export const isKernel = ({ callingConvention }: GlobalFunction): boolean => KERNELS.includes(callingConvention);
export const isEntryConvention = (name: string): boolean => KERNELS.includes(name) || SHADERS.includes(name);

/** From GFX9 on these stages are merged with the one before, and start with eight SGPRs of the hardware's. */
export const isMergedStage = (convention: string, gen: Gen): boolean =>
  gen >= Gen.GFX9 && (convention === 'amdgpu_gs' || convention === 'amdgpu_hs');

/** From an attribute such as `preserve-sign,ieee`: the mode of results, then that of sources if it differs. */
function denormalsOf(attribute: string): Denormals {
  const [output, input = output] = attribute.split(',');
  return {
    input: input !== 'preserve-sign',
    output: output !== 'preserve-sign',
    isDynamic: attribute.includes('dynamic'),
  };
}

export class FunctionInfo {
  readonly isKernel: boolean;
  readonly isShader: boolean;
  /** The hardware starts it, and nothing calls it. */
  isEntry: boolean;
  readonly mode: FloatMode;
  /** The buffer descriptor of the stack. */
  scratchResource: Reg;
  stackPointer: Reg;
  framePointer: Reg;
  /** In bytes. */
  ldsSize: number;
  gdsSize: number;
  dynamicLdsAlign = 1;
  /** Where variables lie in LDS or GDS. */
  readonly sharedOffsets = new Map<GlobalVariable, number>();
  readonly inputs = new Map<Input, InputPlace>();
  readonly callees = new Set<GlobalFunction>();
  callsIndirectly = false;
  /** The VGPRs that are set aside for values that are computed in every lane. */
  wholeWaveRegisters: readonly Reg[] = [];
  /** How many SGPRs the runtime fills before the hardware's own. */
  userSgprCount = 0;
  readonly kernelArguments: KernelArgument[] = [];
  readsHiddenArguments = false;
  /** A bit for each of a pixel shader's inputs: those that have registers, and those that the hardware fills. */
  readonly pixelInputs = { allocated: 0, enabled: 0 };
  /** Where a kernel's own arguments end. Outside HSA and its kin, the runtime puts nine words before them. */
  hiddenArgumentsOffset: number;
  /** The high half of every address in the 32-bit constant space. */
  highAddressBits: number;

  constructor({ symbol, machine, subtarget }: MachineFunction) {
    const { attributes, callingConvention } = symbol;
    const setting = (name: string): string | undefined => attributes.get(name) ?? machine.options.settings[name];
    // GFX12 has dropped both bits from its MODE register.
    const flag = (name: string, otherwise: boolean): boolean =>
      gpuOf(subtarget).gen >= Gen.GFX12 ? otherwise : (setting(name) ?? `${otherwise}`) === 'true';
    this.isKernel = isKernel(symbol);
    this.isShader = SHADERS.includes(callingConvention);
    this.isEntry = this.isKernel || this.isShader;
    const denormals = setting('denormal-fp-math') ?? 'ieee';
    this.mode = {
      ieee: flag('amdgpu-ieee', !this.isShader && !callingConvention.startsWith('amdgpu_cs_chain')),
      dx10Clamp: flag('amdgpu-dx10-clamp', true),
      f32: denormalsOf(setting('denormal-fp-math-f32') ?? denormals),
      f64f16: denormalsOf(denormals),
    };
    this.scratchResource = this.isEntry || gpuOf(subtarget).usesFlatScratch ? R.private_rsrc_reg : sgpr(0, 4);
    this.stackPointer = this.isEntry ? R.sp_reg : STACK_POINTER;
    this.framePointer = this.isEntry ? R.fp_reg : FRAME_POINTER;
    this.hiddenArgumentsOffset = ['amdhsa', 'amdpal', 'mesa3d'].includes(machine.triple.system) ? 0 : 36;
    this.ldsSize = reservedBytes(symbol, 'amdgpu-lds-size');
    this.gdsSize = reservedBytes(symbol, 'amdgpu-gds-size');
    this.highAddressBits = Number(attributes.get('amdgpu-32bit-address-high-bits') ?? 0);
  }

  /** The offset of a variable in LDS or GDS. One that has none yet goes at the end. */
  placeShared(variable: GlobalVariable): number {
    let offset = this.sharedOffsets.get(variable);
    if (offset === undefined) {
      const size = variable.addressSpace === AddressSpace.Region ? 'gdsSize' : 'ldsSize';
      this.sharedOffsets.set(variable, (offset = alignUp(this[size], variable.align)));
      this[size] = offset + variable.size;
      this.alignDynamicLds(1);
    }
    return offset;
  }

  /** The LDS whose size the launch gives starts at `ldsSize`. */
  alignDynamicLds(align: number): void {
    this.dynamicLdsAlign = Math.max(this.dynamicLdsAlign, align);
    this.ldsSize = alignUp(this.ldsSize, this.dynamicLdsAlign);
  }

  /** Whether arithmetic on floats of that size is sure to keep denormal sources and results. */
  keepsDenormals(bits: number): boolean {
    const { input, output, isDynamic } = bits === 32 ? this.mode.f32 : this.mode.f64f16;
    return input && output && !isDynamic;
  }

  /** Whether arithmetic on floats of that size flushes denormal sources and results alike. */
  flushesDenormals(bits: number): boolean {
    const { input, output } = bits === 32 ? this.mode.f32 : this.mode.f64f16;
    return !input && !output;
  }
}

/** What an attribute keeps free of variables, from address 0 on. */
export function reservedBytes({ attributes }: GlobalFunction, name: string): number {
  return Number(attributes.get(name)?.split(',')[0]) >>> 0;
}

export const describeFunction = (fn: MachineFunction): FunctionInfo => new FunctionInfo(fn);

export const infoOf = (fn: MachineFunction): FunctionInfo => fn.get(describeFunction);
