// Takes the address of a load or store apart: into a base and an offset, a base and an index, or a symbol's page and
// the place within it.
import { type Builder, G, type Instr, type Operand, type Reg, type SymbolRef, isGlobal } from '@gisel/core';
import { log2 } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { formAt } from '../instructions/memory.js';
import { Extend } from '../instructions/operands.js';
import type { AccessForm } from '../instructions/row.js';
import { Flag } from '../operand-flags.js';
import { gpr64 } from '../registers.js';
import { constantIn, extensionBy, nearby, resized, shiftedIn } from './operands.js';
import { isNear } from './symbols.js';

export type Address = readonly [AccessForm, ...Operand[]];

const DEEPEST = 4;

/** The linker divides the place within the page by the size of the access. */
export function inPage(b: Builder, ref: SymbolRef): Address {
  return ['ui', b.insert(op('ADRP'), [gpr64, ref]).reg(0), ref.withFlag(Flag.low)];
}

/** Where several places in one variable are read, its whole address serves them all. */
function ofSymbol(b: Builder, def: Instr, offset: number, bytes: number): Address | undefined {
  const start = def.object(1, 'symbol');
  const ref = start.withOffset(start.offset + offset);
  const isAligned = isGlobal(ref.symbol) && ref.symbol.align >= bytes && ref.offset % bytes === 0;
  return isAligned && isNear(b.fn, ref) && (offset === 0 || b.fn.regs.hasOneUse(def.reg(0)))
    ? inPage(b, ref)
    : undefined;
}

function indexed(b: Builder, user: Instr, base: Reg, index: Reg, bytes: number): Address {
  const shifted = shiftedIn(user, index);
  const isScaled = shifted?.by === log2(bytes);
  const unscaled = isScaled ? shifted.reg : index;
  const extension = extensionBy(nearby(user, unscaled));
  if (extension?.by === Extend.UXTW.valueOf() || extension?.by === Extend.SXTW.valueOf())
    return ['roW', base, resized(b, extension.reg, 32), extension.by + Number(isScaled)];
  return ['roX', base, unscaled, Extend.UXTX + Number(isScaled)];
}

/** For an access of so many bytes, by `user`. */
export function addressOf(b: Builder, user: Instr, pointer: Reg, bytes: number): Address {
  const { regs } = b.fn;
  let [base, offset] = [pointer, 0];
  let def = regs.def(base);
  for (let depth = 0; def?.opcode === G.PTR_ADD && depth < DEEPEST; depth++) {
    const further = offset + constantIn(def, def.reg(2));
    if (!formAt({ bytes }, further)) break;
    [base, offset] = [def.reg(1), further];
    def = regs.def(base);
  }
  const form = formAt({ bytes }, offset) ?? 'ui';
  if (def?.opcode === G.FRAME_INDEX) return [form, def.object(1, 'frame-object'), offset];
  if (def?.opcode === G.GLOBAL_VALUE) return ofSymbol(b, def, offset, bytes) ?? [form, base, offset];
  const isIndexed = offset === 0 && def?.opcode === G.PTR_ADD && nearby(user, base) !== undefined;
  return def && isIndexed ? indexed(b, user, def.reg(1), def.reg(2), bytes) : [form, base, offset];
}

/** Builds the instruction with that stem, whose address follows `before`. */
export const insertAccess = (b: Builder, stem: string, before: Operand, [form, ...operands]: Address): Instr =>
  b.insert(op(stem + form), [before, ...operands]);
