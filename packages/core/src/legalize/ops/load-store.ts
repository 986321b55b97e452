// Loads and stores, in either byte order. No access ever touches a byte that the original did not.
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT } from '../../ir/llt.js';
import type { MemOperand } from '../../ir/memory.js';
import type { Opcode } from '../../ir/opcode.js';
import type { Reg } from '../../ir/register.js';
import { ceilPowerOf2 } from '../../support/math.js';
import { cut, join, partTypes } from '../parts.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { callAtomicLibrary } from './atomic.js';
import { anyExtended, padResult } from './uniform.js';

const extensionOf = (load: Opcode): Opcode => (load === G.SEXTLOAD ? G.SEXT : load === G.ZEXTLOAD ? G.ZEXT : G.ANYEXT);

/** An extending load that extends nothing is a plain one. */
function loadAs(b: Rewriter, opcode: Opcode, type: LLT, address: Reg, access: MemOperand): Reg {
  return b.load(type, address, access, access.bits < type.bits ? opcode : G.LOAD);
}

/** One access for each part of a value that fills its memory. */
const accessInParts: Retyping = (b, mi, part) => {
  const whole = mi.type(0);
  const { mem } = mi;
  needs(!mem.isAtomic, 'an access that is not atomic');
  needs(
    mem.bits === whole.bits && part.bits % 8 === 0,
    'parts of whole bytes, of a value that is neither extended nor truncated',
  );
  const stored = mi.opcode === G.STORE ? cut(b, mi.reg(0), part) : undefined;
  const loaded: Reg[] = [];
  partTypes(whole, part).forEach((type, i) => {
    const offset = b.isBigEndian && !whole.isVector ? whole.bytes - i * part.bytes - type.bytes : i * part.bytes;
    const address = b.addressWithin(mi.reg(1), offset);
    if (stored) b.store(stored[i], address, mem.slice(offset, type));
    else loaded.push(b.load(type, address, mem.slice(offset, type)));
  });
  if (!stored) join(b, mi.reg(0), loaded);
};

const narrowLoad: Retyping = (b, mi, part, role) => {
  const { mem } = mi;
  if (mem.bits === mi.type(0).bits) accessInParts(b, mi, part, role);
  else {
    const loaded = loadAs(b, mi.opcode, mem.bits > part.bits ? LLT.scalar(mem.bits) : part, mi.reg(1), mem);
    b.unary(extensionOf(mi.opcode), mi.reg(0), loaded);
  }
};

const narrowStore: Retyping = (b, mi, part, role) => {
  const { mem } = mi;
  if (mem.bits === mi.type(0).bits) accessInParts(b, mi, part, role);
  else b.store(b.trunc(mem.bits > part.bits ? LLT.scalar(mem.bits) : part, mi.reg(0)), mi.reg(1), mem);
};

const widenStore: Retyping = (b, mi, type) => {
  needs(mi.type(0).isScalar, 'a scalar');
  b.convertSource(mi, 0, type, mi.type(0).bits === 1 ? G.ZEXT : G.ANYEXT);
};

const bitcastAccess: Retyping = (b, mi, type) => {
  needs(mi.mem.bits === type.bits, 'a value that is neither extended nor truncated');
  mi.setMemory(mi.mem.slice(0, type));
  if (mi.opcode === G.STORE) mi.setReg(0, b.bitcast(type, mi.reg(0)));
  else b.bitcast(b.detachResult(mi, 0, type), mi.reg(0));
};

/** The two accesses that stand for one: the first is the largest power of two that is less than the whole. */
function inTwo(mi: Instr): [first: MemOperand, second: MemOperand] {
  const { mem } = mi;
  needs(!mem.isAtomic && mem.bytes > 1, 'an access of several bytes that is not atomic');
  const first = LLT.scalar(ceilPowerOf2(mem.bits) / 2);
  return [mem.slice(0, first), mem.slice(first.bytes, LLT.scalar(mem.bits - first.bits))];
}

/** Stores fill the spare bits of the last byte with zeros, and loads may count on it. */
function loadWholeBytes(b: Rewriter, mi: Instr): void {
  const { mem } = mi;
  const bytes = LLT.scalar(8 * mem.bytes);
  const type = mi.type(0).bits < bytes.bits ? bytes : mi.type(0);
  const dst = type === mi.type(0) ? mi.reg(0) : b.regOf(type);
  const access = mem.slice(0, bytes);
  if (mi.opcode === G.SEXTLOAD) b.sextInReg(dst, b.load(type, mi.reg(1), access), mem.bits);
  else if (mi.opcode === G.LOAD) b.load(dst, mi.reg(1), access);
  else b.insert(G.ASSERT_ZEXT, [dst, loadAs(b, G.ZEXTLOAD, type, mi.reg(1), access), mem.bits]);
  if (dst !== mi.reg(0)) b.trunc(mi.reg(0), dst);
}

function loadInTwo(b: Rewriter, mi: Instr): void {
  const [first, second] = inTwo(mi);
  const result = mi.type(0);
  const type = LLT.scalar(ceilPowerOf2(result.bits));
  const lowAccess = b.isBigEndian ? second : first;
  const [x, y] = [first, second].map((access) => {
    const address = b.addressWithin(mi.reg(1), access.offset - first.offset);
    return b.load(type, address, access, access === lowAccess ? G.ZEXTLOAD : mi.opcode);
  });
  const [low, high] = b.isBigEndian ? [y, x] : [x, y];
  const whole = b.or(type === result ? mi.reg(0) : type, b.withConstant(G.SHL, high, lowAccess.bits), low);
  if (result.isPointer) b.cast(mi.reg(0), whole);
  else if (type !== result) b.trunc(mi.reg(0), whole);
}

function storeWholeBytes(b: Rewriter, mi: Instr): void {
  const { mem } = mi;
  const bytes = LLT.scalar(8 * mem.bytes);
  const value = mi.type(0).bits < bytes.bits ? b.anyext(bytes, mi.reg(0)) : mi.reg(0);
  b.store(b.zextInReg(b.typeOf(value), value, mem.bits), mi.reg(1), mem.slice(0, bytes));
}

function storeInTwo(b: Rewriter, mi: Instr): void {
  const [first, second] = inTwo(mi);
  const integer = mi.type(0).isPointer ? b.cast(LLT.scalar(mi.type(0).bits), mi.reg(0)) : mi.reg(0);
  const low = b.resize(G.ANYEXT, LLT.scalar(ceilPowerOf2(mi.mem.bits)), integer);
  const high = b.withConstant(G.LSHR, low, (b.isBigEndian ? second : first).bits);
  const secondAddress = b.addressWithin(mi.reg(1), first.bytes);
  b.store(b.isBigEndian ? high : low, mi.reg(1), first);
  b.store(b.isBigEndian ? low : high, secondAddress, second);
}

/** Rounds up to whole bytes; failing that, makes two smaller accesses. Vectors go lane by lane, or as their bits. */
function lowering(wholeBytes: Expansion, halves: Expansion): Expansion {
  return (b, mi) => {
    const type = mi.type(0);
    if (!type.isVector) (mi.mem.bits % 8 === 0 ? halves : wholeBytes)(b, mi);
    else if (type.elementBits % 8 === 0) accessInParts(b, mi, type.element, 'value');
    else bitcastAccess(b, mi, LLT.scalar(type.bits), 'value');
  };
}

export const loadsAndStores: Family = [
  recipes([G.LOAD, G.SEXTLOAD, G.ZEXTLOAD], {
    widen: { value: anyExtended },
    narrow: { value: narrowLoad },
    pad: { value: (b, mi, { lanes }) => padResult(b, mi, 0, lanes) },
    lower: lowering(loadWholeBytes, loadInTwo),
  }),
  recipes([G.STORE], {
    widen: { value: widenStore },
    narrow: { value: narrowStore },
    lower: lowering(storeWholeBytes, storeInTwo),
  }),
  recipes([G.LOAD, G.STORE], {
    split: { value: accessInParts },
    bitcast: { value: bitcastAccess },
    libcall: callAtomicLibrary,
  }),
];
