// Addressing modes. Each function takes a pointer apart for one family of instructions, builds what the parts need,
// and says which form of the instruction takes them.
import {
  type Builder,
  type FrameObject,
  G,
  InstrFlag,
  type Instr,
  type MachineFunction,
  NO_REG,
  type Reg,
  s32,
} from '@gisel/core';
import { fitsSigned, fitsUnsigned, ValueTracker } from '@gisel/core/target';
import { MAX_BUFFER_OFFSET, defaultResourceFormat } from '../buffer-resource.js';
import { infoOf } from '../function-info.js';
import { Gen, type Gpu } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { AG } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import {
  constantIn,
  definedBy,
  emit,
  emitIgnoringScc,
  gpuFor,
  isSgpr,
  isVgpr,
  join,
  scalarConstant,
  vectorConstant,
} from './common.js';

/** The operands of an address, under the names that rows give them. */
export class Address {
  vaddr: Reg | FrameObject = NO_REG;
  saddr: Reg | FrameObject = NO_REG;
  resource: Reg = NO_REG;
  soffset: Reg | bigint = 0n;

  constructor(
    /** What the form adds to the name of the row. */
    readonly suffix: string,
    public offset: number,
  ) {}
}

const address = (suffix: string, offset: number, parts: Partial<Address>): Address =>
  Object.assign(new Address(suffix, offset), parts);

export interface Sum {
  readonly base: Reg;
  readonly offset: number;
  /** None where the pointer is no sum with a constant: then it is its own base. */
  readonly addition?: Instr;
}

function splitOffset(fn: MachineFunction, pointer: Reg): Sum {
  const addition = definedBy(fn, pointer, G.PTR_ADD);
  const offset = addition && constantIn(fn, addition.reg(2));
  return addition && offset
    ? { base: addition.reg(1), offset: Number(offset), addition }
    : { base: pointer, offset: 0 };
}

/** The pointer as a sum if `fits` allows its offset, and otherwise whole. */
function foldOffset(fn: MachineFunction, pointer: Reg, fits: (sum: Sum) => boolean): Sum {
  const sum = splitOffset(fn, pointer);
  return sum.offset === 0 || fits(sum) ? sum : { base: pointer, offset: 0 };
}

const isNonNegative = (fn: MachineFunction, reg: Reg): boolean =>
  definedBy(fn, reg, G.FRAME_INDEX) !== undefined || ValueTracker.of(fn).knownBits(reg).leadingZeros > 0;

/** The word that a 64-bit offset is the zero extension of. */
function extendedWord(fn: MachineFunction, reg: Reg): Reg | undefined {
  const extension = fn.regs.def(reg);
  if (extension?.opcode === G.ZEXT) return extension.type(1) === s32 ? extension.reg(1) : undefined;
  const merge = definedBy(fn, reg, G.MERGE_VALUES);
  return merge?.numOperands === 3 && fn.regs.constant(merge.reg(2)) === 0n ? merge.reg(1) : undefined;
}

function frameObjectOr({ regs }: MachineFunction, reg: Reg): Reg | FrameObject {
  const def = regs.def(reg);
  return def?.opcode === G.FRAME_INDEX ? def.object(1, 'frame-object') : reg;
}

// Scalar memory

/** Before GFX8 an offset counts words. */
export function scalarOffsetField({ gen }: Gpu, bytes: number): number | undefined {
  if (gen >= Gen.GFX8) return fitsUnsigned(bytes, 20) ? bytes : undefined;
  return bytes % 4 === 0 && fitsUnsigned(bytes / 4, 8) ? bytes / 4 : undefined;
}

/** GFX7 can also take it from a literal. */
export const fitsScalarLiteral = ({ gen }: Gpu, bytes: number): boolean =>
  gen === Gen.GFX7 && bytes % 4 === 0 && fitsUnsigned(bytes / 4, 32);

export function scalarAddress(b: Builder, pointer: Reg): Address {
  const { fn } = b;
  const gpu = gpuFor(b);
  const takesBoth = gpu.gen >= Gen.GFX9;
  const inRegister = (saddr: Reg, soffset: Reg, offset: number): Address =>
    address(takesBoth ? '_SGPR_IMM' : '_SGPR', offset, { saddr, soffset });
  const { base, offset } = foldOffset(fn, pointer, (sum) => isSgpr(fn, sum.base));
  const field = takesBoth && !fitsSigned(offset, 20) ? undefined : scalarOffsetField(gpu, offset);
  const sum = fn.regs.def(base);
  const word =
    sum?.opcode === G.PTR_ADD && field !== undefined && (takesBoth || offset === 0)
      ? extendedWord(fn, sum.reg(2))
      : undefined;
  if (sum && word !== undefined && isSgpr(fn, word)) return inRegister(sum.reg(1), word, offset);
  if (field !== undefined) return address('_IMM', field, { saddr: base });
  if (fitsScalarLiteral(gpu, offset)) return address('_IMM_ci', offset / 4, { saddr: base });
  return fitsUnsigned(offset, 32)
    ? inRegister(base, scalarConstant(b, offset), 0)
    : address('_IMM', 0, { saddr: pointer });
}

// Flat, global and scratch

const fitsSegmentOffset = (gpu: Gpu, offset: number): boolean => fitsSigned(offset, gpu.flatOffsetBits);

/** The base alone decides which memory a flat address is in, so it must be in the same object as the sum. */
export function flatAddress(b: Builder, pointer: Reg): Address {
  const gpu = gpuFor(b);
  const fits = ({ offset, addition }: Sum): boolean =>
    gpu.hasFlatSegments &&
    !gpu.hasFlatOffsetBug &&
    offset > 0 &&
    fitsSegmentOffset(gpu, offset) &&
    addition?.has(InstrFlag.InBounds) === true;
  const { base, offset } = foldOffset(b.fn, pointer, fits);
  return address('', offset, { vaddr: base });
}

/** Whether a vector addition of this constant needs no move of a half to a register. */
function isCheapToAdd(gpu: Gpu, constant: bigint): boolean {
  const literals = [constant, constant >> 32n].filter((half) => !isInlineConstant(half, 'i32', gpu));
  return literals.length < gpu.constantBusLimit;
}

export function globalAddress(b: Builder, pointer: Reg): Address {
  const { fn } = b;
  const { regs } = fn;
  const gpu = gpuFor(b);
  const sum = splitOffset(fn, pointer);
  const { base, offset } = fitsSegmentOffset(gpu, sum.offset) ? sum : { base: pointer, offset: 0 };
  const inVgprs = address('', offset, { vaddr: base });
  if (sum.addition && offset === 0 && isSgpr(fn, regs.skipCopies(sum.base))) {
    const low = sum.offset % 2 ** (gpu.flatOffsetBits - 1);
    if (fitsUnsigned(sum.offset, 32))
      return address('_SADDR', low, { saddr: sum.base, vaddr: vectorConstant(b, sum.offset - low) });
    if (isCheapToAdd(gpu, constantIn(fn, sum.addition.reg(2)) ?? 0n)) return inVgprs;
  }
  const source = regs.skipCopies(base);
  const def = regs.def(source);
  if (def?.opcode === G.PTR_ADD) {
    const saddr = regs.skipCopies(def.reg(1));
    const vaddr = isSgpr(fn, saddr) ? extendedWord(fn, def.reg(2)) : undefined;
    if (vaddr !== undefined) return address('_SADDR', offset, { saddr, vaddr });
  }
  if (def?.opcode === G.IMPLICIT_DEF || def?.opcode === G.CONSTANT || !isSgpr(fn, source)) return inVgprs;
  return address('_SADDR', offset, { saddr: source, vaddr: vectorConstant(b, 0) });
}

/** The base of a scratch address is unsigned, so it must not be a negative one that the offset makes good. GFX12's is signed. */
export function scratchAddress(b: Builder, pointer: Reg): Address {
  const { fn } = b;
  const gpu = gpuFor(b);
  const fits = ({ base, offset, addition }: Sum): boolean => {
    if (!fitsSegmentOffset(gpu, offset)) return false;
    // GFX9 gets every negative offset wrong, and GFX10 those that are not aligned.
    if (offset < 0) return gpu.gen >= Gen.GFX11 || (gpu.gen === Gen.GFX10 && offset % 4 === 0);
    return gpu.gen >= Gen.GFX12 || addition?.has(InstrFlag.NoUnsignedWrap) === true || isNonNegative(fn, base);
  };
  const { base, offset } = foldOffset(fn, pointer, fits);
  const source = fn.regs.skipCopies(base);
  const sum = definedBy(fn, source, G.PTR_ADD);
  if (sum) {
    const [object, index] = [frameObjectOr(fn, fn.regs.skipCopies(sum.reg(1))), fn.regs.skipCopies(sum.reg(2))];
    if (typeof object !== 'number' && isSgpr(fn, index)) {
      return address('_SADDR', offset, { saddr: emitIgnoringScc(b, Op.S_ADD_I32, RC.sreg_32, object, index) });
    }
  }
  const saddr = frameObjectOr(fn, source);
  return typeof saddr !== 'number' || isSgpr(fn, saddr)
    ? address('_SADDR', offset, { saddr })
    : address('', offset, { vaddr: base });
}

// Buffers

const fitsBufferOffset = (offset: number): boolean => offset >= 0 && offset <= MAX_BUFFER_OFFSET;

function buildResource(b: Builder, base: Reg | undefined, size: number): Reg {
  const limits = join(b, RC.sreg_64, [scalarConstant(b, size), scalarConstant(b, defaultResourceFormat(gpuFor(b)))]);
  return join(b, RC.sgpr_128, [base ?? emit(b, Op.S_MOV_B64, RC.sreg_64, 0n), limits.reg(0)], 2).reg(0);
}

/** The uniform part of a global pointer, and the part that differs by lane. */
function splitByBank(fn: MachineFunction, pointer: Reg): [Reg | undefined, Reg | undefined] {
  const sum = definedBy(fn, pointer, G.PTR_ADD);
  if (!sum) return isVgpr(fn, pointer) ? [undefined, pointer] : [pointer, undefined];
  const [left, right] = [fn.regs.skipCopies(sum.reg(1)), fn.regs.skipCopies(sum.reg(2))];
  if (!isVgpr(fn, left)) return [left, right];
  return isVgpr(fn, right) ? [undefined, pointer] : [right, left];
}

const withWordOffset = (fn: MachineFunction, pointer: Reg): Sum =>
  foldOffset(fn, pointer, ({ offset }) => fitsUnsigned(offset, 32));

/** Whether a buffer instruction can reach a global pointer without a 64-bit address in VGPRs. */
export const isUniformAddress = (fn: MachineFunction, pointer: Reg): boolean =>
  splitByBank(fn, withWordOffset(fn, pointer).base)[1] === undefined;

/** Global memory as a buffer that starts at the uniform part of the pointer. */
export function bufferAddress(b: Builder, pointer: Reg): Address {
  const { base, offset } = withWordOffset(b.fn, pointer);
  const [uniform, vaddr] = splitByBank(b.fn, base);
  const resource = buildResource(b, uniform, vaddr === undefined ? 0xffffffff : 0);
  const suffix = vaddr === undefined ? '_OFFSET' : '_ADDR64';
  if (fitsBufferOffset(offset)) return address(suffix, offset, { resource, vaddr });
  return address(suffix, 0, { resource, vaddr, soffset: scalarConstant(b, offset) });
}

/** The stack as the buffer that the function was given. */
export function stackAddress(b: Builder, pointer: Reg): Address {
  const { fn } = b;
  const resource = infoOf(fn).scratchResource;
  const sum = splitOffset(fn, pointer);
  const wave = definedBy(fn, sum.base, AG.WAVE_ADDRESS);
  if (wave && fitsBufferOffset(sum.offset)) return address('_OFFSET', sum.offset, { resource, soffset: wave.reg(1) });
  const constant = Number(fn.regs.constant(pointer) ?? -1);
  if (fitsBufferOffset(constant)) return address('_OFFSET', constant, { resource });
  // -1 is the null pointer, which must stay out of range.
  if (constant !== -1) {
    return address('_OFFEN', constant & MAX_BUFFER_OFFSET, {
      resource,
      vaddr: vectorConstant(b, constant & ~MAX_BUFFER_OFFSET),
    });
  }
  const folds =
    fitsBufferOffset(sum.offset) &&
    (!gpuFor(b).scratchIsRangeChecked || sum.offset === 0 || isNonNegative(fn, sum.base));
  return address('_OFFEN', folds ? sum.offset : 0, { resource, vaddr: frameObjectOr(fn, folds ? sum.base : pointer) });
}

// The data shares

/** `unit` is the size of each of the two elements of a paired access, whose offsets count elements. */
export function sharedAddress(b: Builder, pointer: Reg, suffix: string, unit?: number): Address {
  const { fn } = b;
  const fits = ({ base, offset }: Sum): boolean =>
    (unit ? offset >= 0 && offset % unit === 0 && offset / unit < 255 : fitsUnsigned(offset, 16)) &&
    (gpuFor(b).hasUsableDsOffset || isNonNegative(fn, base));
  // Constant addresses then share one register, and can be paired.
  const constant = Number(fn.machine.options.matchLLVM ? -1 : (constantIn(fn, pointer) ?? -1));
  if (!unit && fitsUnsigned(constant, 16)) return address(suffix, constant, { vaddr: vectorConstant(b, 0) });
  const { base, offset } = foldOffset(fn, pointer, fits);
  return address(suffix, offset / (unit ?? 1), { vaddr: base });
}
