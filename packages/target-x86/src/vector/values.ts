// Where the vectors of a function are, once they are in registers. One that is not there yet is put there on demand.
import { G, type Instr, LLT, NO_REG, type Opcode, type Reg } from '@gisel/core';
import { ValueTracker, isMask, laneBitsOf, partCount, splatSource, times } from '@gisel/core/target';
import { type Lane, assemble, extract, looksLikeFloat } from './lanes.js';
import { fillsRegister } from './legalize.js';
import { type Packed, type Range, resizeMask } from './resize.js';
import { type Place, REGISTER_BITS, Sse } from './sse.js';

/** Builds the code for `mi`. It returns the vector, or true if there is none; or else nothing, to go lane by lane. */
export type Lowering = (v: Vectors, mi: Instr) => Packed | true | undefined;

export type Lowerings = readonly (readonly [Opcode, Lowering])[];

export const isPackable = ({ elementBits }: LLT): boolean => [1, 8, 16, 32, 64].includes(elementBits);

/** It takes and gives vectors whole, where other instructions may be done lane by lane. */
export const isOpaque = ({ opcode, intrinsic }: Instr): boolean =>
  !opcode.isGeneric || intrinsic !== undefined || opcode === G.VAARG;

export function placeIn({ bits, parts }: Packed, lane: number): Place {
  const count = REGISTER_BITS / bits;
  return { part: parts[Math.floor(lane / count)], index: lane % count };
}

export class Vectors extends Sse {
  readonly values = new Map<Reg, Packed>();
  /** The lanes that scalars were taken from. */
  private readonly origins = new Map<Reg, Place>();

  defOf(reg: Reg): Instr | undefined {
    return this.b.fn.regs.def(reg);
  }

  rangeOf(reg: Reg): Range {
    const tracker = ValueTracker.of(this.b.fn);
    return { leadingZeros: tracker.knownBits(reg).leadingZeros, signBits: tracker.signBits(reg) };
  }

  /** The value of every lane, sign-extended. */
  splatConstant(reg: Reg): bigint | undefined {
    return splatSource(this.b.fn.regs, reg, G.CONSTANT, 'defined')?.bigImm(1);
  }

  /** The lanes of a vector that has only constant and undefined ones. */
  constantLanes(reg: Reg): (bigint | undefined)[] | undefined {
    const def = this.defOf(reg);
    if (def?.opcode === G.IMPLICIT_DEF) return times(def.type(0).lanes, () => undefined);
    const lanes = def?.opcode === G.BUILD_VECTOR ? def.regs(1).map((lane) => this.constantIn(lane)) : undefined;
    return lanes?.every((lane) => typeof lane !== 'number') ? lanes : undefined;
  }

  /** A mask has the width that it came with, and may be inverted. */
  packed(reg: Reg): Packed {
    const known = this.values.get(reg);
    if (known) return known;
    const constant = this.constantOf(reg, laneBitsOf(this.b.typeOf(reg)));
    if (constant) return constant;
    const { b } = this;
    const { block, cursor } = b;
    const def = this.defOf(reg) as Instr;
    b.after(def);
    const value = this.pack(reg, def);
    b.at(block, cursor);
    this.values.set(reg, value);
    return value;
  }

  /** A mask with lanes of `bits`, which may be inverted. */
  mask(reg: Reg, bits: number): Packed {
    return this.constantOf(reg, bits) ?? resizeMask(this, this.packed(reg), this.b.typeOf(reg).lanes, bits);
  }

  /** The vector as it is, or a mask with lanes of `bits` that is not inverted. */
  plain(reg: Reg, bits: number): Packed {
    const value = isMask(this.b.typeOf(reg)) ? this.mask(reg, bits) : this.packed(reg);
    return value.isInverted ? { bits, parts: value.parts.map((part) => this.not(part)) } : value;
  }

  /** The width at which to combine these vectors: for masks, that of the first that has one. */
  commonBits(...regs: Reg[]): number {
    const known = regs.map((reg) => this.values.get(reg)).find(Boolean);
    return known?.bits ?? laneBitsOf(this.b.typeOf(regs[0]));
  }

  /** Applies `compute` to the corresponding registers of vectors. */
  map(sources: readonly Reg[], compute: (bits: number, ...parts: Reg[]) => Reg): Packed {
    const bits = this.commonBits(...sources);
    const all = sources.map((reg) => this.plain(reg, bits).parts);
    return { bits, parts: all[0].map((_, i) => compute(bits, ...all.map((parts) => parts[i]))) };
  }

  /** A generic scalar as a lane of `bits`. */
  laneOf(scalar: Reg, bits: number): Lane {
    const { b } = this;
    const lane = this.origins.get(scalar) ?? this.constantIn(scalar);
    if (typeof lane !== 'number' || !isMask(b.typeOf(scalar))) return lane;
    return b.sext(LLT.scalar(bits), scalar);
  }

  fromLanes(bits: number, lanes: readonly Lane[]): Packed {
    const count = REGISTER_BITS / bits;
    const part = (i: number): Reg => assemble(this, bits, lanes.slice(i * count, (i + 1) * count));
    return { bits, parts: times(partCount(lanes.length, bits), part) };
  }

  /** Defines the generic scalars that are not `NO_REG` as the lanes of `vector` from `first` on. */
  extractLanes(scalars: readonly Reg[], vector: Reg, first: number): void {
    const { fn } = this.b;
    const value = this.plain(vector, this.commonBits(vector));
    const holdsFloats = looksLikeFloat(fn, vector);
    const isOnlyStored = (reg: Reg): boolean => fn.regs.hasOneUse(reg) && fn.regs.users(reg)[0].opcode === G.STORE;
    scalars.forEach((scalar, i) => {
      if (scalar === NO_REG) return;
      const place = placeIn(value, first + i);
      extract(this, scalar, value.bits, place, holdsFloats || looksLikeFloat(fn, scalar) || isOnlyStored(scalar));
      if (!isMask(fn.regs.type(scalar))) this.origins.set(scalar, place);
    });
  }

  private constantIn(scalar: Reg): bigint | undefined | Reg {
    const def = this.defOf(scalar);
    if (def?.opcode === G.IMPLICIT_DEF) return undefined;
    return def?.opcode === G.FCONSTANT ? def.object(1, 'float').bits : (this.b.fn.regs.constant(scalar) ?? scalar);
  }

  private constantOf(reg: Reg, bits: number): Packed | undefined {
    const lanes = this.constantLanes(reg);
    if (!lanes) return undefined;
    // A splat stays one, and so may be all ones, or shared.
    const filler = lanes.find((lane) => lane !== undefined) ?? 0n;
    const count = REGISTER_BITS / bits;
    const part = (i: number): Reg =>
      this.constantOfLanes(
        bits,
        times(count, (n) => lanes.at(i * count + n) ?? filler),
      );
    return { bits, parts: times(partCount(lanes.length, bits), part) };
  }

  private pack(reg: Reg, def: Instr): Packed {
    const type = this.b.typeOf(reg);
    const bits = laneBitsOf(type);
    if (isOpaque(def) && fillsRegister(type)) return { bits, parts: [this.fromWhole(reg)] };
    const scalars = def.opcode === G.BUILD_VECTOR ? def.regs(1) : this.b.unmerge(type.element, reg);
    const lanes = new Map([...new Set(scalars)].map((scalar) => [scalar, this.laneOf(scalar, bits)]));
    return this.fromLanes(
      bits,
      scalars.map((scalar) => lanes.get(scalar)),
    );
  }
}
