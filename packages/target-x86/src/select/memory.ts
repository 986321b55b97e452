// Loads and stores of general registers, and instructions that change memory in place.
import { type Builder, G, type Instr, type Opcode, Ordering, type Reg } from '@gisel/core';
import { type Emitter, P, canFoldInto, fitsSigned, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { gprBank, integerClassOf } from '../registers.js';
import { absoluteSymbolIn, constantIn } from './addresses.js';
import { extendingLoad } from './casts.js';
import { compare } from './comparisons.js';
import { foldableLoad, immediateIn, insertAccess, lowPart, uncast, wrapped } from './operands.js';
import { byRoot } from './rule-sources.js';

export interface MemoryForms {
  readonly withRegister: (bits: number) => Opcode;
  readonly withImmediate: (bits: number) => Opcode;
}

export const memoryForms = (stem: string): MemoryForms => ({
  withRegister: bySize(`${stem}_mr`),
  withImmediate: bySize(`${stem}_mi`),
});

const MOV = memoryForms('MOV');
const [XCHG, NEG, NOT] = ['XCHG_rm', 'NEG_m', 'NOT_m'].map(bySize);

const UPDATES = new Map<Opcode, MemoryForms>([
  [G.ADD, memoryForms('ADD')],
  [G.PTR_ADD, memoryForms('ADD')],
  [G.SUB, memoryForms('SUB')],
  [G.AND, memoryForms('AND')],
  [G.OR, memoryForms('OR')],
  [G.XOR, memoryForms('XOR')],
]);

/** Builds the form that takes `source`, at the address and size of `access`. */
export function insertWithSource(b: Builder, forms: MemoryForms, access: Instr, source: Reg): Instr {
  const { bits } = access.mem;
  const symbol = bits === 64 ? absoluteSymbolIn(access, source) : undefined;
  if (symbol) return insertAccess(b, forms.withImmediate(bits), [], access, symbol);
  const constant = immediateIn(access, source);
  return fitsSigned(constant, 32)
    ? insertAccess(b, forms.withImmediate(bits), [], access, wrapped(constant, bits))
    : insertAccess(b, forms.withRegister(bits), [], access, lowPart(b, source, bits));
}

/** A narrow load fills its register, so that it does not wait for what was there. */
const load: Emitter = (b, { root }) => {
  const opcode = extendingLoad(root.opcode === G.SEXTLOAD ? 'sign' : 'zero', root.mem.bits, root.type(0).bits);
  insertAccess(b, opcode, [root.reg(0)], root);
};

/** How many offsets deep two addresses are compared. */
const MAX_DEPTH = 8;

/** Two registers that were computed alike, as the addresses of a load and a store are without optimisation. */
function isSameAddress({ fn: { regs } }: Instr, first: Reg, second: Reg, depth = MAX_DEPTH): boolean {
  if (first === second) return true;
  const [x, y] = [regs.def(first), regs.def(second)];
  if (!x || x.opcode !== y?.opcode || depth === 0) return false;
  if (x.opcode === G.PTR_ADD) return [1, 2].every((i) => isSameAddress(x, x.reg(i), y.reg(i), depth - 1));
  return (
    (x.opcode === G.CONSTANT || x.opcode === G.FRAME_INDEX || x.opcode === G.GLOBAL_VALUE) && x.sameOperand(1, y, 1)
  );
}

/** Returns false unless `store` puts back what `change` makes of the same place. */
function updateInPlace(b: Builder, store: Instr, change: Instr): boolean {
  const forms = UPDATES.get(change.opcode);
  if (!forms || !store.mem.isSimple) return false;
  const { bits } = store.mem;
  for (let i = 1; i <= 2; i++) {
    const old = foldableLoad(uncast(b, change.reg(i)), store);
    if (old?.mem.bits !== bits || !isSameAddress(store, old.reg(1), store.reg(1))) continue;
    const other = change.reg(3 - i);
    const constant = constantIn(change, other);
    const isReversed = change.opcode === G.SUB && i === 2;
    if (isReversed && constant !== 0) return false;
    const unary = isReversed ? NEG : change.opcode === G.XOR && constant === -1 ? NOT : undefined;
    const mi = unary ? insertAccess(b, unary(bits), [], store) : insertWithSource(b, forms, store, other);
    mi.setMemory(store.mem, old.mem);
    return true;
  }
  return false;
}

const store: Emitter = (b, { root, fn }) => {
  const { bits, ordering } = root.mem;
  const value = root.reg(0);
  const def = fn.regs.def(uncast(b, value));
  if (ordering === Ordering.SequentiallyConsistent)
    insertAccess(b, XCHG(bits), [integerClassOf(bits), lowPart(b, value, bits)], root);
  else if (def?.opcode === G.ICMP && bits === 8 && fn.regs.hasOneUse(def.reg(0)) && canFoldInto(def, root))
    insertAccess(b, op('SET_m'), [], root, compare(b, root, def));
  else if (!def || !updateInPlace(b, root, def)) insertWithSource(b, MOV, root, value);
};

export const memoryRules = byRoot(
  [[G.LOAD, G.ZEXTLOAD, G.SEXTLOAD], (root) => [rule(P.op(root, [], { bank: gprBank }), load)]],
  [G.STORE, (root) => [rule(P.op(root, [], { bank: gprBank }), store)]],
);
