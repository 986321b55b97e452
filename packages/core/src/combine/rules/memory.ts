// Accesses that become smaller ones.
import { mayMoveDownTo, touchesMemory } from '../../analysis/mobility.js';
import { combine, combineGroup } from '../../contracts/combine-rules.js';
import type { Site } from '../../contracts/combine-site.js';
import { WITHIN_OBJECT } from '../../ir/builder.js';
import { G } from '../../ir/generic-opcodes.js';
import { LLT, s32 } from '../../ir/llt.js';
import type { MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import { load, op, reg } from '../../pattern/terms.js';
import { alignmentAt, isPowerOf2 } from '../../support/math.js';
import { address, c, inner, isPointer, v2s32, z } from './slots.js';

/** In bytes. A longer copy is left to the legalizer, which makes a loop. */
const LONGEST_COPY = 4096;

/** Pieces have 8 bytes where both ends are aligned for that, and otherwise one. */
function expandCopy(site: Site): boolean {
  const { root, b, fn } = site;
  const size = site.known.knownBits(site.reg(z)).constant;
  if (size === undefined || size > LONGEST_COPY || root.memory.length !== 2) return false;
  const [written, read] = root.memory;
  let bytes = Math.min(written.align, read.align) >= 8 ? 8 : 1;
  for (let offset = 0; offset < size; offset += bytes) {
    while (offset + bytes > size) bytes /= 2;
    const type = LLT.scalar(8 * bytes);
    const indices = new Map<LLT, Reg>();
    const advanced = (base: Reg): Reg => {
      if (offset === 0) return base;
      const indexType = fn.machine.dataLayout.indexType(b.typeOf(base).addressSpace);
      const index = indices.get(indexType) ?? b.constant(indexType, offset);
      indices.set(indexType, index);
      return b.ptrAdd(b.typeOf(base), base, index, WITHIN_OBJECT);
    };
    const value = b.load(type, advanced(root.reg(1)), read.slice(offset, type));
    b.store(value, advanced(root.reg(0)), written.slice(offset, type));
  }
  return site.done();
}

/** The access for any one lane of the load `inner`, if that can stand alone. */
function laneAccess(site: Site): MemOperand | undefined {
  const { resultType } = site;
  const whole = site.instr(inner);
  const { mem } = whole;
  if (!mem.isSimple || mem.bits !== whole.type(0).bits || resultType.bits % 8 !== 0) return undefined;
  const baseAlign = alignmentAt(mem.align, resultType.bytes);
  const access = mem.with({ type: resultType, base: undefined, offset: 0, baseAlign, metadata: undefined });
  const isFast = baseAlign >= resultType.bytes && site.mayBuild(G.LOAD, [resultType, whole.type(1)], access);
  return isFast ? access : undefined;
}

function loadLane(site: Site): boolean {
  const { b, resultType } = site;
  const whole = site.instr(inner);
  const lane = site.int(c);
  const access = laneAccess(site);
  if (!access || lane < 0 || lane >= whole.type(0).lanes) return false;
  const pointer = whole.type(1);
  const offset = b
    .before(whole)
    .constant(site.fn.machine.dataLayout.indexType(pointer.addressSpace), lane * resultType.bytes);
  b.load(site.result, b.insert(G.PTR_ADD, [pointer, whole.reg(1), offset]).reg(0), access);
  return site.done();
}

/** How many instructions a load may be moved past. */
const FARTHEST = 7;

/** An index that is poison or out of range spoils only the result, so the address must stay within the vector. */
function loadChosenLane(site: Site): boolean {
  const { b, resultType } = site;
  const whole = site.instr(inner);
  const access = laneAccess(site);
  if (!access || !mayMoveDownTo(whole, site.root, FARTHEST, touchesMemory)) return false;
  const { lanes } = whole.type(0);
  const type = site.fn.machine.dataLayout.indexType(whole.type(1).addressSpace);
  const index = b.resize(G.ZEXT, s32, b.unary(G.FREEZE, site.type(z), site.reg(z)));
  const lane = b.binary(isPowerOf2(lanes) ? G.AND : G.UMIN, s32, index, b.constant(s32, lanes - 1));
  const offset = b.resize(G.ZEXT, type, b.mul(s32, lane, b.constant(s32, resultType.bytes)));
  b.load(site.result, b.ptrAdd(whole.type(1), whole.reg(1), offset), access);
  return site.done();
}

export const memory = combineGroup('memory_combines', () => {
  const source = reg('source', { type: isPointer });
  return [
    combine('inline_memcpy', {
      match: op(G.MEMCPY_INLINE, [address, source, z]),
      when: [(site) => site.stage === 'beforeLegalize'],
      apply: expandCopy,
      examples: [
        op(G.MEMCPY_INLINE, [address, source, 3]),
        op(G.MEMCPY_INLINE, [address, source, 13], { memory: { align: 8 } }),
      ],
    }),
    combine(
      'load_one_lane',
      {
        match: op(G.EXTRACT_VECTOR_ELT, [op(G.LOAD, [], { as: inner, oneUse: true }), c]),
        apply: loadLane,
        examples: [op(G.EXTRACT_VECTOR_ELT, [load(address, { type: v2s32 }), 1])],
      },
      {
        match: op(G.EXTRACT_VECTOR_ELT, [op(G.LOAD, [], { as: inner, oneUse: true }), z]),
        when: [(site) => site.stage === 'beforeLegalize'],
        apply: loadChosenLane,
        examples: [op(G.EXTRACT_VECTOR_ELT, [load(address, { type: v2s32 }), z])],
      },
    ),
  ];
});
