// Which native vectors hold each vector of a function.
import { type Builder, G, type Instr, type LLT, type Opcode, type Reg, type VirtualRegisters } from '@gisel/core';
import { isMask, laneBitsOf, partCount, times } from '@gisel/core/target';
import { constantLanes, defOf, isUndefined, scalarConstant } from '../build.js';
import { filling, isLaneWidth, isNative } from '../types.js';
import { type Lane, gather } from './gather.js';
import { resize } from './resize.js';

/** A vector in native parts of one type. The last may have lanes to spare. */
export interface Parts {
  readonly lanes: number;
  /** Of each lane. Those of a mask are all ones or all zeros, at any width. */
  readonly bits: number;
  readonly regs: readonly Reg[];
  /** It is an extension of narrower lanes, on which some operations are cheaper. */
  readonly extension?: { readonly opcode: Opcode; readonly source: Parts };
}

/** A vector that only rearranges others. It gets registers if something computes on it. */
export interface Selection {
  readonly bits: number;
  readonly picks: readonly Lane[];
}

/** Builds the code for `mi`. It gives the vector, or true if that is not left to define; or nothing, to leave `mi` be. */
export type Fitting = (v: Values, mi: Instr) => Parts | Selection | true | undefined;

export type Fittings = readonly (readonly [Opcode, Fitting])[];

/** Lists of lanes are copied, so a longer vector would take quadratic time. */
const MOST_LANES = 1024;

export const canFit = (type: LLT): boolean =>
  (isMask(type) || isLaneWidth(type.elementBits)) && type.lanes <= MOST_LANES;

export const partType = (lanes: number, bits: number): LLT => filling(lanes * bits > 64 ? 128 : 64, bits);

export class Values {
  readonly regs: VirtualRegisters;
  private readonly held = new Map<Reg, Parts>();
  private readonly selections = new Map<Reg, Selection>();

  constructor(readonly b: Builder) {
    this.regs = b.fn.regs;
  }

  set(reg: Reg, value: Parts | Selection): void {
    if ('picks' in value) this.selections.set(reg, value);
    else this.held.set(reg, value);
  }

  /** `bits` is for a mask, which otherwise has the width that it came with. */
  parts(reg: Reg, bits?: number): Parts {
    const constant = bits !== undefined && this.constantMask(reg);
    if (constant) return this.gather({ bits, picks: constant });
    const parts = this.held.get(reg) ?? this.hold(reg);
    return resize(this.b, parts, bits ?? parts.bits, G.SEXT);
  }

  /** The width at which to combine these vectors: for masks, that of the first that has one. */
  commonBits(...vectors: Reg[]): number {
    const reg = vectors.find((each) => !this.constantMask(each)) ?? vectors[0];
    return (this.held.get(reg) ?? this.selections.get(reg))?.bits ?? laneBitsOf(this.regs.type(reg));
  }

  /** Applies `compute` to the corresponding parts of vectors. */
  map(vectors: readonly Reg[], compute: (type: LLT, ...parts: Reg[]) => Reg): Parts {
    const bits = this.commonBits(...vectors);
    return this.zip(
      vectors.map((reg) => this.parts(reg, bits)),
      compute,
    );
  }

  zip(all: readonly Parts[], compute: (type: LLT, ...parts: Reg[]) => Reg): Parts {
    const [{ lanes, bits, regs }] = all;
    return {
      lanes,
      bits,
      regs: regs.map((_, i) => compute(partType(lanes, bits), ...all.map((each) => each.regs[i]))),
    };
  }

  /** Where each lane is. */
  picks(reg: Reg, bits = this.commonBits(reg)): readonly Lane[] {
    const selection = this.selections.get(reg);
    if (selection && (selection.bits === bits || this.constantMask(reg))) return selection.picks;
    const def = defOf(this.regs, reg);
    if (def?.opcode === G.IMPLICIT_DEF) return times(def.type(0).lanes, () => undefined);
    if (def?.opcode === G.BUILD_VECTOR && isNative(def.type(0))) {
      const picks = def.regs(1).map((scalar) => this.laneOf(scalar));
      if (new Set(picks).add(undefined).size <= 2 || constantLanes(this.regs, reg)) return picks;
    }
    return placesIn(this.parts(reg, bits));
  }

  /** A scalar that was taken from a vector is still there. */
  laneOf(scalar: Reg): Lane {
    const { regs } = this;
    if (isUndefined(regs, scalar)) return undefined;
    const def = defOf(regs, scalar);
    const index =
      def?.opcode === G.EXTRACT_VECTOR_ELT && isNative(def.type(1)) ? Number(regs.constant(def.reg(2))) : NaN;
    return def && index >= 0 && index < def.type(1).lanes ? { part: def.reg(1), index } : scalar;
  }

  gather({ bits, picks }: Selection): Parts {
    const type = partType(picks.length, bits);
    const part = (n: number): Reg =>
      gather(
        this.b,
        type,
        times(type.lanes, (i) => picks[n * type.lanes + i]),
      );
    return { lanes: picks.length, bits, regs: times(partCount(picks.length, bits), part) };
  }

  private constantMask(reg: Reg): readonly Lane[] | undefined {
    const picks = isMask(this.regs.type(reg)) ? this.selections.get(reg)?.picks : undefined;
    const isConstant = (lane: Lane): boolean =>
      typeof lane !== 'object' && (!lane || scalarConstant(this.regs, lane) !== undefined);
    return picks?.every(isConstant) ? picks : undefined;
  }

  /** The parts are built where the vector is defined, for all its readers. */
  private hold(reg: Reg): Parts {
    const { b } = this;
    const type = this.regs.type(reg);
    if (isNative(type)) return { lanes: type.lanes, bits: type.elementBits, regs: [reg] };
    const { block, cursor, position, debugLocation } = b;
    const [def, selection] = [this.regs.def(reg) as Instr, this.selections.get(reg)];
    if (selection) b.before(def);
    else b.after(def);
    const parts = this.gather(selection ?? { bits: laneBitsOf(type), picks: b.unmerge(type.element, reg) });
    Object.assign(b.at(block, cursor), { position, debugLocation });
    this.held.set(reg, parts);
    return parts;
  }
}

export function placesIn({ lanes, bits, regs }: Parts): Lane[] {
  const each = partType(lanes, bits).lanes;
  return times(lanes, (i) => ({ part: regs[Math.floor(i / each)], index: i % each }));
}
