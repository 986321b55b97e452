// Combines of extensions and truncations with what feeds them.
import { ValueTracker } from '../../analysis/value-tracker.js';
import { eraseWithDeadSources, isExtension } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { allOnes } from '../../support/math.js';
import type { ArtifactCombiner } from './combiner.js';
import { findBits } from './trace.js';

export function combineExtension(c: ArtifactCombiner, mi: Instr): boolean {
  const inner = c.sourceDef(mi, 1);
  if (!inner) return false;
  const { opcode } = mi;
  if (inner.opcode === G.TRUNC) {
    if (opcode === G.ZEXT) return maskInPlace(c, mi, inner.reg(1), G.ANYEXT);
    if (opcode === G.SEXT) return extendSignInPlace(c, mi, inner.reg(1));
    if (inner.type(1) === mi.type(0)) return c.forward(mi.reg(0), inner.reg(1));
    return c.redefined(c.b.resize(G.ANYEXT, mi.reg(0), inner.reg(1)));
  }
  if (isExtension(inner.opcode)) return combineTwoExtensions(c, mi, inner);
  if (inner.opcode === G.IMPLICIT_DEF) return extendUndefined(c, mi);
  return inner.opcode === G.CONSTANT && castConstant(c, mi, inner);
}

function combineTwoExtensions(c: ArtifactCombiner, mi: Instr, inner: Instr): boolean {
  if (mi.opcode !== G.ANYEXT && inner.opcode === G.ANYEXT) return false;
  if (mi.opcode !== G.ZEXT) return c.redefined(c.b.unary(inner.opcode, mi.reg(0), inner.reg(1)));
  if (inner.opcode === G.SEXT) return maskInPlace(c, mi, inner.reg(1), G.SEXT);
  const middle = mi.reg(1);
  mi.setReg(1, inner.reg(1));
  const unused = c.regs.useCount(middle) === 0 && c.regs.def(middle);
  if (unused) eraseWithDeadSources(unused);
  return c.redefined(mi.reg(0));
}

const resized = (c: ArtifactCombiner, extension: Opcode, type: LLT, value: Reg): Reg =>
  c.regs.type(value) === type ? value : c.b.resize(extension, type, value);

const isComparison = (mi: Instr | undefined): boolean => mi?.opcode === G.ICMP || mi?.opcode === G.FCMP;

/** zext (trunc x) is x & mask, and so is zext (sext x) once x is as wide as the result. */
function maskInPlace(c: ArtifactCombiner, mi: Instr, source: Reg, extension: Opcode): boolean {
  const type = mi.type(0);
  if (c.isUnsupported(G.AND, type) || lacksConstants(c, type)) return false;
  const value = resized(c, extension, type, source);
  // Comparisons are by far the most common case, and need no analysis.
  if (type.isScalar && isComparison(c.regs.def(value))) return c.forward(mi.reg(0), value);
  const mask = allOnes(mi.type(1).elementBits);
  if ((ValueTracker.of(c.b.fn).knownBits(value).zeros | mask) === allOnes(type.elementBits))
    return c.forward(mi.reg(0), value);
  c.b.withConstant(G.AND, value, mask, mi.reg(0));
  return true;
}

/** sext (trunc x) is sext_inreg x. */
function extendSignInPlace(c: ArtifactCombiner, mi: Instr, source: Reg): boolean {
  const type = mi.type(0);
  if (c.isUnsupported(G.SEXT_INREG, type)) return false;
  const bits = mi.type(1).elementBits;
  const value = resized(c, G.ANYEXT, type, source);
  if (ValueTracker.of(c.b.fn).signBits(value) > type.elementBits - bits) return c.forward(mi.reg(0), value);
  c.b.sextInReg(mi.reg(0), value, bits);
  return true;
}

function lacksConstants(c: ArtifactCombiner, type: LLT): boolean {
  const { element } = type;
  return c.isUnsupported(G.CONSTANT, element) || (type.isVector && c.isUnsupported(G.BUILD_VECTOR, type, element));
}

/** The new bits of a zero or sign extension are not free to be anything, but 0 suits both. */
function extendUndefined(c: ArtifactCombiner, mi: Instr): boolean {
  const type = mi.type(0);
  if (mi.opcode !== G.ANYEXT) return !lacksConstants(c, type) && c.forward(mi.reg(0), c.b.constant(type, 0));
  return c.b.legality.isLegal(G.IMPLICIT_DEF, [type]) && c.forward(mi.reg(0), c.b.undef(type));
}

function castConstant(c: ArtifactCombiner, mi: Instr, constant: Instr): boolean {
  if (!c.b.legality.isLegal(G.CONSTANT, [mi.type(0)])) return false;
  const value = constant.bigImm(1);
  return c.redefined(c.b.constant(mi.reg(0), mi.opcode === G.ZEXT ? BigInt.asUintN(mi.type(1).bits, value) : value));
}

export function combineTrunc(c: ArtifactCombiner, mi: Instr): boolean {
  const inner = c.sourceDef(mi, 1);
  if (!inner) return false;
  if (inner.opcode === G.CONSTANT) return castConstant(c, mi, inner);
  if (inner.opcode === G.MERGE_VALUES) return truncateMerge(c, mi, inner);
  if (inner.opcode === G.TRUNC) return c.redefined(c.b.trunc(mi.reg(0), inner.reg(1)));
  const found = findBits(c.b, mi.reg(0));
  return found !== undefined && c.forward(mi.reg(0), found);
}

/** Only the low parts of the merge matter. */
function truncateMerge(c: ArtifactCombiner, mi: Instr, merge: Instr): boolean {
  const type = mi.type(0);
  const part = merge.type(1);
  if (!type.isScalar || !part.isScalar) return false;
  if (type === part) return c.forward(mi.reg(0), merge.reg(1));
  if (type.bits < part.bits)
    return !c.isUnsupported(G.TRUNC, type, part) && c.redefined(c.b.trunc(mi.reg(0), merge.reg(1)));
  if (type.bits % part.bits !== 0 || c.isUnsupported(G.MERGE_VALUES, type, part)) return false;
  return c.redefined(c.b.merge(mi.reg(0), merge.regs(1, 1 + type.bits / part.bits)));
}
