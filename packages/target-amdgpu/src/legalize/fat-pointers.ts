// A fat pointer is a 32-bit offset with a buffer's descriptor above it. Accesses through one become buffer intrinsics.
import { type Dst, G, type Instr, LLT, type Opcode, type Reg, s32, s64 } from '@gisel/core';
import type { Query, Rewriter, RuleBook } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import type { Gpu } from '../gpu.js';
import { avoidingRisks } from './atomics.js';

const ATOMICS: readonly (readonly [Opcode, string])[] = [
  [G.ATOMICRMW_XCHG, 'swap'],
  [G.ATOMIC_CMPXCHG, 'cmpswap'],
  [G.ATOMICRMW_ADD, 'add'],
  [G.ATOMICRMW_SUB, 'sub'],
  [G.ATOMICRMW_AND, 'and'],
  [G.ATOMICRMW_OR, 'or'],
  [G.ATOMICRMW_XOR, 'xor'],
  [G.ATOMICRMW_MIN, 'smin'],
  [G.ATOMICRMW_MAX, 'smax'],
  [G.ATOMICRMW_UMIN, 'umin'],
  [G.ATOMICRMW_UMAX, 'umax'],
  [G.ATOMICRMW_UINC_WRAP, 'inc'],
  [G.ATOMICRMW_UDEC_WRAP, 'dec'],
];

export function fatPointerRules({ on }: RuleBook, gpu: Gpu): void {
  const sizes = gpu.hasDwordx3 ? [8, 16, 32, 64, 96, 128] : [8, 16, 32, 64, 128];
  const isOneAccess = ({ value, address, memory }: Query<'value' | 'address'>): boolean =>
    address === Pointer.bufferFat &&
    sizes.includes(memory.bits) &&
    (value.bits === memory.bits || !value.isVector) &&
    (memory.isAligned || memory.align >= 4);

  on(G.LOAD, G.SEXTLOAD, G.ZEXTLOAD).custom(load, isOneAccess);
  on(G.STORE).custom(store, isOneAccess);
  for (const [opcode, name] of ATOMICS) {
    // The intrinsic takes the new value of a compare-and-swap first.
    const update = (b: Rewriter, mi: Instr): Instr =>
      access(b, mi, `atomic.${name}`, [mi.reg(0)], mi.regs(2).reverse());
    on(opcode).custom(avoidingRisks(update), { value: [s32, s64], address: Pointer.bufferFat });
  }
  on(G.PTR_ADD).custom(addOffset, { value: Pointer.bufferFat });
  on(G.ADDRSPACE_CAST).custom((b, mi) => b.merge(mi.reg(0), [b.constant(s32, 0), ...b.unmerge(s32, mi.reg(1))]), {
    result: Pointer.bufferFat,
    source: Pointer.bufferResource,
  });

  const isWide = ({ isPointer, bits }: LLT): boolean => isPointer && bits > 64;
  on(G.CONSTANT).custom((b, mi) => recast(b, mi.reg(0), b.constant(integerOf(mi), mi.bigImm(1))), { value: isWide });
  on(G.SELECT).custom(choose, { value: isWide });
  on(G.ICMP).custom(compare, { source: isWide });
}

const integerOf = (mi: Instr, operand = 0): LLT => LLT.scalar(mi.type(operand).bits);
const recast = (b: Rewriter, dst: Dst, source: Reg): Reg => b.merge(dst, b.unmerge(s32, source));

function choose(b: Rewriter, mi: Instr): void {
  const [ifTrue, ifFalse] = mi.regs(2).map((pointer) => recast(b, integerOf(mi), pointer));
  recast(b, mi.reg(0), b.select(integerOf(mi), mi.reg(1), ifTrue, ifFalse));
}

function compare(b: Rewriter, mi: Instr): void {
  const [left, right] = mi.regs(2).map((pointer) => recast(b, integerOf(mi, 2), pointer));
  b.compare(mi.object(1, 'predicate'), mi.reg(0), left, right);
}

function access(b: Rewriter, mi: Instr, operation: string, results: readonly Dst[], data: readonly Reg[]): Instr {
  const [offset, ...descriptor] = b.unmerge(s32, mi.reg(1));
  const operands = [...data, b.merge(s32.withLanes(4), descriptor), offset, b.constant(s32, 0), 0n];
  return b
    .intrinsic(`llvm.amdgcn.raw.buffer.${operation}`, results, operands, 0, G.INTRINSIC_W_SIDE_EFFECTS)
    .setMemory(mi.mem);
}

function load(b: Rewriter, mi: Instr): void {
  const { opcode, mem } = mi;
  const isWhole = mi.type(0).bits === mem.bits;
  const loaded = access(b, mi, 'load', [isWhole ? mi.reg(0) : LLT.scalar(mem.bits)], []).reg(0);
  if (!isWhole) b.unary(opcode === G.SEXTLOAD ? G.SEXT : G.ZEXT, mi.reg(0), loaded);
}

function store(b: Rewriter, mi: Instr): void {
  const { bits } = mi.mem;
  access(b, mi, 'store', [], [mi.type(0).bits === bits ? mi.reg(0) : b.trunc(LLT.scalar(bits), mi.reg(0))]);
}

function addOffset(b: Rewriter, mi: Instr): void {
  const [offset, ...descriptor] = b.unmerge(s32, mi.reg(1));
  b.merge(mi.reg(0), [b.binary(G.ADD, s32, offset, b.resize(G.SEXT, s32, mi.reg(2))), ...descriptor]);
}
