// Shorthand for floating-point expansions, in which nearly every step has the type and the flags of the original.
import {
  type Dst,
  G,
  type Instr,
  type InstrFlag,
  type LLT,
  type Opcode,
  type Predicate,
  type Reg,
  s1,
  s32,
} from '@gisel/core';
import type { Expansion, Rewriter } from '@gisel/core/target';
import { type FloatMode, infoOf } from '../function-info.js';
import { type Gpu, gpuOf } from '../gpu.js';

/** A method takes its sources, and last, if it is not to make a new register, where its result goes. */
export class FloatBuilder {
  constructor(
    readonly b: Rewriter,
    readonly type: LLT,
    readonly flags = 0,
  ) {}

  get gpu(): Gpu {
    return gpuOf(this.b.fn.subtarget);
  }

  get mode(): FloatMode {
    return infoOf(this.b.fn).mode;
  }

  /** Builds without flags. */
  get plain(): FloatBuilder {
    return new FloatBuilder(this.b, this.type);
  }

  /** Builds at another type. */
  at(type: LLT): FloatBuilder {
    return new FloatBuilder(this.b, type, this.flags);
  }

  has(flag: InstrFlag): boolean {
    return (this.flags & flag) !== 0;
  }

  constant(value: number): Reg {
    return this.b.fconstant(this.type, value);
  }

  unary(opcode: Opcode, x: Reg, dst: Dst = this.type): Reg {
    return this.b.unary(opcode, dst, x, this.flags);
  }

  binary(opcode: Opcode, x: Reg, y: Reg, dst: Dst = this.type): Reg {
    return this.b.binary(opcode, dst, x, y, this.flags);
  }

  neg(x: Reg): Reg {
    return this.unary(G.FNEG, x);
  }

  add(x: Reg, y: Reg, dst?: Dst): Reg {
    return this.binary(G.FADD, x, y, dst);
  }

  sub(x: Reg, y: Reg, dst?: Dst): Reg {
    return this.binary(G.FSUB, x, y, dst);
  }

  mul(x: Reg, y: Reg, dst?: Dst): Reg {
    return this.binary(G.FMUL, x, y, dst);
  }

  /** x * y + z, rounded once. */
  fma(x: Reg, y: Reg, z: Reg, dst: Dst = this.type): Reg {
    return this.b.ternary(G.FMA, dst, x, y, z, this.flags);
  }

  /** x * y + z, rounded twice. */
  mulAdd(x: Reg, y: Reg, z: Reg, dst?: Dst): Reg {
    return this.add(this.mul(x, y), z, dst);
  }

  test(predicate: Predicate, x: Reg, y: Reg): Reg {
    return this.b.compare(predicate, this.type.withElement(s1), x, y, this.flags);
  }

  select(condition: Reg, ifTrue: Reg, ifFalse: Reg, dst: Dst = this.type): Reg {
    return this.b.select(dst, condition, ifTrue, ifFalse, this.flags);
  }

  /** Selects between two constants. */
  either(condition: Reg, ifTrue: number, ifFalse: number): Reg {
    return this.select(condition, this.constant(ifTrue), this.constant(ifFalse));
  }

  /** An llvm.amdgcn intrinsic. */
  call(name: string, sources: readonly Reg[], dst: Dst = this.type): Reg {
    return this.b.intrinsic(`llvm.amdgcn.${name}`, [dst], sources, this.flags).reg(0);
  }

  /** The 32-bit form of an intrinsic, on a half. No half is a denormal there. */
  inSinglePrecision(name: string, x: Reg, dst: Dst): Reg {
    const single = this.at(s32);
    return this.unary(G.FPTRUNC, single.call(name, [single.unary(G.FPEXT, x)]), dst);
  }
}

/** An expansion of an instruction with one result, given that and its sources. It builds at the type of the result. */
export function floatExpansion(expand: (f: FloatBuilder, dst: Reg, ...sources: Reg[]) => unknown): Expansion {
  return (b, mi) => expand(builderFor(b, mi), mi.reg(0), ...mi.regs(mi.intrinsic ? 2 : 1));
}

export const builderFor = (b: Rewriter, mi: Instr): FloatBuilder => new FloatBuilder(b, mi.type(0), mi.flags);
