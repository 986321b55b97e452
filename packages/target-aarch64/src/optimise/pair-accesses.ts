// Makes `ldp` and `stp` of two accesses to neighbouring places. It runs before allocation, where no register is in the
// way, and again afterwards for spills and reloads.
import { Builder, type Instr, type MemoryBase, type Pass, type Reg, isPhysical } from '@gisel/core';
import { WHOLE, op } from '../instructions/index.js';
import { resize } from '../registers.js';
import { type OffsetAccess, WINDOW, accessBy, forgetKills, isBarrier, refersTo, overlap } from './accesses.js';

function pairableBy(mi: Instr): OffsetAccess | undefined {
  const access = accessBy(mi);
  if (!access || access.isPair || access.bytes < 4 || access.offset % access.bytes !== 0) return undefined;
  const needsWhole = mi.opcode.name.endsWith(WHOLE) && !isPhysical(mi.reg(0));
  return mi.mem.isSimple && !needsWhole && !mi.subReg(0) ? access : undefined;
}

const isSpillSlot = (base: MemoryBase | undefined): boolean =>
  base?.kind === 'frame-object' && base.type === 'spill-slot';
const isVariable = (base: MemoryBase | undefined): boolean =>
  base?.kind === 'variable' || (base?.kind === 'frame-object' && !base.isFixed);

function mayConflict(access: OffsetAccess, other: Instr): boolean {
  const { opcode, memory } = other;
  if (!opcode.mayLoad && !opcode.mayStore) return false;
  if (memory.length === 0 || !memory.every(({ isSimple }) => isSimple)) return true;
  if (!opcode.mayStore && !access.mi.opcode.mayStore) return false;
  const known = accessBy(other);
  if (known?.base === access.base)
    return (
      known.offset < access.offset + access.bytes && access.offset < known.offset + known.regs.length * known.bytes
    );
  const own = access.mi.mem.base;
  // Two spill slots may have been given one place.
  const isApart = (base: MemoryBase | undefined): boolean =>
    isSpillSlot(base) !== isSpillSlot(own) ||
    (typeof access.base !== 'number' && base !== own && isVariable(base) && isVariable(own));
  return !memory.every(({ base }) => isApart(base));
}

function mayPass(access: OffsetAccess, between: readonly Instr[]): boolean {
  const isStore = access.mi.opcode.mayStore;
  return between.every((mi) => !refersTo(mi, access.regs[0], isStore) && !mayConflict(access, mi));
}

function join(b: Builder, first: OffsetAccess, second: OffsetAccess, place: Instr): Instr {
  const [low, high] = first.offset < second.offset ? [first, second] : [second, first];
  const regOf = ({ mi }: OffsetAccess): Reg => (mi.opcode.name.endsWith(WHOLE) ? resize(mi.reg(0), 32) : mi.reg(0));
  forgetKills(first.mi, second.mi);
  const pair = b
    .before(place)
    .insert(op(`${low.stem.replace('R', 'P')}ui`), [regOf(low), regOf(high), low.base, low.offset]);
  first.mi.erase();
  second.mi.erase();
  return pair.setMemory(low.mi.mem, high.mi.mem);
}

function areNeighbours(first: OffsetAccess, second: OffsetAccess): boolean {
  const { stem, base, bytes, offset, regs, mi } = first;
  const lower = Math.min(offset, second.offset) / bytes;
  const isAdjacent = second.stem === stem && second.base === base && Math.abs(second.offset - offset) === bytes;
  return isAdjacent && lower >= -64 && lower < 64 && (mi.opcode.mayStore || !overlap(regs[0], second.regs[0]));
}

function pairFrom(b: Builder, first: OffsetAccess): void {
  const { base } = first;
  const between: Instr[] = [];
  for (let last = first.mi, mi = last.next; mi && between.length < WINDOW && !isBarrier(mi); mi = mi.next) {
    if (mi.opcode.isDebug) continue;
    if (typeof base === 'number' && refersTo(last, base, true)) return;
    const second = pairableBy(mi);
    if (second && areNeighbours(first, second)) {
      const place = mayPass(second, between) ? first.mi : mayPass(first, between) ? mi : undefined;
      if (place) join(b, first, second, place);
      if (place) return;
    }
    between.push((last = mi));
  }
}

export const pairAccesses = (name: string): Pass => ({
  name,
  run(fn) {
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const access = mi.erased ? undefined : pairableBy(mi);
        if (access) pairFrom(b, access);
      }
    }
  },
});
