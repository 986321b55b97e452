import { GiselError } from '../diagnostics.js';
import type { Block } from './block.js';
import { FloatConstant, floatFormatOfSize } from './float.js';
import { foldBinary, foldComparison, foldUnary } from './fold.js';
import type { FrameObject } from './frame.js';
import { G } from './generic-opcodes.js';
import { type Dst, InstrBuilder, type Operand } from './instr-builder.js';
import { type Instr, InstrFlag } from './instr.js';
import { LLT } from './llt.js';
import type { MemOperand } from './memory.js';
import type { Opcode } from './opcode.js';
import type { Predicate } from './predicate.js';
import { type Reg, RegFlag } from './register.js';

/** The flags of an addition to a pointer that does not leave its object. */
export const WITHIN_OBJECT = InstrFlag.NoUnsignedWrap | InstrFlag.InBounds;

/**
 * Builds generic machine IR. A method takes where its result goes, then its sources, and returns the result's register.
 * While the function has a CSE table, operations on constants are folded.
 */
export class Builder extends InstrBuilder {
  typeOf(dst: Dst): LLT {
    return dst instanceof LLT ? dst : this.fn.regs.type(this.regOf(dst));
  }

  /** The value is cut to the width of the type. In a vector, every lane has it. */
  constant(dst: Dst, value: number | bigint): Reg {
    const type = this.typeOf(dst);
    if (type.isVector) return this.splat(dst, this.constant(type.element, value));
    const fits = typeof value === 'number' && type.bits >= 32 && value === (value | 0);
    return this.build(G.CONSTANT, [dst, fits ? value : BigInt.asIntN(type.bits, BigInt(value))]).reg(0);
  }

  fconstant(dst: Dst, value: number | FloatConstant): Reg {
    const type = this.typeOf(dst);
    if (type.isVector) return this.splat(dst, this.fconstant(type.element, value));
    if (typeof value !== 'number') return this.build(G.FCONSTANT, [dst, value]).reg(0);
    const format = floatFormatOfSize(type.bits);
    if (!format) throw new GiselError(`there is no floating-point format of ${type.bits} bits`);
    return this.fconstant(dst, FloatConstant.of(format, value));
  }

  undef(dst: Dst): Reg {
    return this.build(G.IMPLICIT_DEF, [dst]).reg(0);
  }

  copy(dst: Dst, source: Reg): Reg {
    return this.insert(G.COPY, [dst, source]).reg(0);
  }

  frameIndex(dst: Dst, object: FrameObject): Reg {
    return this.insert(G.FRAME_INDEX, [dst, object]).reg(0);
  }

  unary(opcode: Opcode, dst: Dst, source: Reg, flags = 0): Reg {
    return foldUnary(this, opcode, dst, source) ?? this.build(opcode, [dst, source], flags).reg(0);
  }

  binary(opcode: Opcode, dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return foldBinary(this, opcode, dst, a, b) ?? this.build(opcode, [dst, a, b], flags).reg(0);
  }

  ternary(opcode: Opcode, dst: Dst, a: Reg, b: Reg, c: Reg, flags = 0): Reg {
    return this.build(opcode, [dst, a, b, c], flags).reg(0);
  }

  add(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.ADD, dst, a, b, flags);
  }

  sub(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.SUB, dst, a, b, flags);
  }

  mul(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.MUL, dst, a, b, flags);
  }

  and(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.AND, dst, a, b, flags);
  }

  or(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.OR, dst, a, b, flags);
  }

  xor(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.XOR, dst, a, b, flags);
  }

  shl(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.SHL, dst, a, b, flags);
  }

  lshr(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.LSHR, dst, a, b, flags);
  }

  ashr(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.ASHR, dst, a, b, flags);
  }

  ptrAdd(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.PTR_ADD, dst, a, b, flags);
  }

  fadd(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.FADD, dst, a, b, flags);
  }

  fsub(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.FSUB, dst, a, b, flags);
  }

  fmul(dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    return this.binary(G.FMUL, dst, a, b, flags);
  }

  anyext(dst: Dst, source: Reg): Reg {
    return this.unary(G.ANYEXT, dst, source);
  }

  sext(dst: Dst, source: Reg): Reg {
    return this.unary(G.SEXT, dst, source);
  }

  zext(dst: Dst, source: Reg): Reg {
    return this.unary(G.ZEXT, dst, source);
  }

  trunc(dst: Dst, source: Reg): Reg {
    return this.unary(G.TRUNC, dst, source);
  }

  bitcast(dst: Dst, source: Reg): Reg {
    return this.unary(G.BITCAST, dst, source);
  }

  not(dst: Dst, source: Reg): Reg {
    return this.xor(dst, source, this.constant(this.typeOf(dst), -1));
  }

  sextInReg(dst: Dst, source: Reg, bits: number): Reg {
    return foldUnary(this, G.SEXT_INREG, dst, source, bits) ?? this.build(G.SEXT_INREG, [dst, source, bits]).reg(0);
  }

  /** Extends with `extension`, truncates or copies, as the sizes ask. */
  resize(extension: Opcode, dst: Dst, source: Reg): Reg {
    const growth = this.typeOf(dst).bits - this.typeOf(source).bits;
    return this.unary(growth > 0 ? extension : growth < 0 ? G.TRUNC : G.COPY, dst, source);
  }

  /** The same bits as another type of the same size. */
  cast(dst: Dst, source: Reg): Reg {
    const to = this.typeOf(dst);
    const from = this.typeOf(source);
    if (to === from) return this.copy(dst, source);
    if (from.element.isPointer === to.element.isPointer) return this.bitcast(dst, source);
    return this.unary(from.element.isPointer ? G.PTRTOINT : G.INTTOPTR, dst, source);
  }

  /** G_ICMP or G_FCMP, as the predicate asks. */
  compare(predicate: Predicate, dst: Dst, a: Reg, b: Reg, flags = 0): Reg {
    const opcode = predicate.domain === 'float' ? G.FCMP : G.ICMP;
    return foldComparison(this, predicate, dst, a, b) ?? this.build(opcode, [dst, predicate, a, b], flags).reg(0);
  }

  select(dst: Dst, condition: Reg, ifTrue: Reg, ifFalse: Reg, flags = 0): Reg {
    return this.ternary(G.SELECT, dst, condition, ifTrue, ifFalse, flags);
  }

  /** Joins parts of one type, lowest first: a merge, a vector of lanes, or a concatenation. */
  merge(dst: Dst, parts: readonly Reg[]): Reg {
    const joinsVectors = this.typeOf(parts[0]).isVector;
    const opcode = !this.typeOf(dst).isVector ? G.MERGE_VALUES : joinsVectors ? G.CONCAT_VECTORS : G.BUILD_VECTOR;
    return this.build(opcode, [dst, ...parts]).reg(0);
  }

  /** Cuts `source` into parts of one type, or into the registers given, lowest first. */
  unmerge(parts: LLT | readonly Reg[], source: Reg): Reg[] {
    const operands: Operand[] =
      parts instanceof LLT ? new Array<Operand>(this.typeOf(source).bits / parts.bits).fill(parts) : parts.slice();
    const count = operands.push(source) - 1;
    return this.build(G.UNMERGE_VALUES, operands).regs(0, count);
  }

  splat(dst: Dst, lane: Reg): Reg {
    return this.merge(dst, new Array<Reg>(this.typeOf(dst).lanes).fill(lane));
  }

  /** `base` plus a constant number of bytes; `base` itself if that is 0. */
  offsetPointer(base: Reg, offset: number, flags = 0): Reg {
    if (offset === 0) return base;
    const type = this.typeOf(base);
    const index = this.constant(this.fn.machine.dataLayout.indexType(type.addressSpace), offset);
    return this.ptrAdd(type, base, index, flags);
  }

  /** The same, where that is a part of the object that `base` points to. */
  addressWithin(base: Reg, offset: number): Reg {
    return this.offsetPointer(base, offset, WITHIN_OBJECT);
  }

  load(dst: Dst, address: Reg, access: MemOperand, opcode: Opcode = G.LOAD): Reg {
    const mi = this.insert(opcode, [dst, address]);
    mi.memory = [access];
    return mi.reg(0);
  }

  store(value: Reg, address: Reg, access: MemOperand): Instr {
    const mi = this.insert(G.STORE, [value, address]);
    mi.memory = [access];
    return mi;
  }

  /** The edge is the caller's to add. */
  branch(target: Block): Instr {
    return this.insert(G.BR, [target]);
  }

  branchIf(condition: Reg, target: Block): Instr {
    return this.insert(G.BRCOND, [condition, target]);
  }

  /** Immediate arguments are bigints. `opcode` says whether it has side effects or is convergent. */
  intrinsic(
    name: string,
    results: readonly Dst[],
    args: readonly Operand[],
    flags = 0,
    opcode: Opcode = G.INTRINSIC,
  ): Instr {
    const mi = this.blank(opcode, flags);
    for (const result of results) mi.addReg(this.regOf(result), RegFlag.Def);
    mi.addObject({ kind: 'intrinsic', name });
    for (const arg of args) {
      if (typeof arg === 'bigint') mi.addImm(arg);
      else if (typeof arg === 'number' || !('kind' in arg)) mi.addReg(this.regOf(arg));
      else mi.addObject(arg);
    }
    return mi;
  }
}
