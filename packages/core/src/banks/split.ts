// Splits a value that has been settled in a bank whose registers are too narrow for it. Each instruction of its chain
// becomes one for each part, and the merges and unmerges at the ends of the chain cancel.
import type { BankRewrite } from '../contracts/bank-rules.js';
import { isTransparent, originOf } from '../ir/artifacts.js';
import type { Builder } from '../ir/builder.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import type { MemOperand } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegBank } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import { times } from '../support/lists.js';

type Split = (b: Builder, mi: Instr, part: LLT, count: number) => void;

/** The rewrite for loads, stores, phis, selects, freezes, undefined values and unmerges that land in `bank`. */
export function splitInBank(bank: RegBank, part: LLT): BankRewrite {
  return (b, mi) => {
    const wide = mi.reg(mi.opcode.hasVariadicDefs ? mi.numOperands - 1 : 0);
    if (b.fn.regs.bank(wide) !== bank) return;
    const split = SPLITS.get(mi.opcode);
    if (!split) throw b.fn.error(mi, `${mi.opcode.name} cannot be split to fit the bank ${bank.name}`);
    b.bank = bank;
    split(b, mi, part, b.typeOf(wide).bits / part.bits);
  };
}

function mergeBehind(b: Builder, wide: Reg): Instr | undefined {
  const def = b.fn.regs.def(originOf(b.fn.regs, wide));
  return def?.opcode === G.MERGE_VALUES ? def : undefined;
}

/** Along a back edge the source is not split yet: its unmerge cancels when the walk gets there. */
const partsOf = (b: Builder, wide: Reg, part: LLT): Reg[] => mergeBehind(b, wide)?.regs(1) ?? b.unmerge(part, wide);

/** Erases `mi`, and the merges, copies and hints that only it read. */
function retire(mi: Instr): void {
  const { regs } = mi.fn;
  mi.erase();
  for (let i = 0; i < mi.numOperands; i++) {
    for (let def = mi.isUse(i) ? regs.def(mi.reg(i)) : undefined; def; def = regs.def(def.reg(1))) {
      const isGlue = def.opcode === G.MERGE_VALUES || isTransparent(def.opcode);
      if (!isGlue || regs.useCount(def.reg(0)) > 0) break;
      def.erase();
      if (def.opcode === G.MERGE_VALUES) break;
    }
  }
}

function replace(b: Builder, mi: Instr, parts: readonly Reg[]): void {
  b.merge(mi.reg(0), parts);
  retire(mi);
}

/** Visits the parts of an access by rising address. `index` counts from the least significant. */
function eachAccess(
  b: Builder,
  mi: Instr,
  part: LLT,
  count: number,
  visit: (index: number, address: Reg, access: MemOperand) => void,
): void {
  const { isBigEndian } = b.fn.machine.dataLayout;
  for (let i = 0; i < count; i++) {
    const address = b.addressWithin(mi.reg(1), i * part.bytes);
    visit(isBigEndian ? count - 1 - i : i, address, mi.mem.slice(i * part.bytes, part));
  }
}

const splitLoad: Split = (b, mi, part, count) => {
  const parts = new Array<Reg>(count);
  eachAccess(b, mi, part, count, (index, address, access) => (parts[index] = b.load(part, address, access)));
  replace(b, mi, parts);
};

const splitStore: Split = (b, mi, part, count) => {
  const parts = partsOf(b, mi.reg(0), part);
  eachAccess(b, mi, part, count, (index, address, access) => b.store(parts[index], address, access));
  retire(mi);
};

const splitSelect: Split = (b, mi, part, count) => {
  const [ifTrue, ifFalse] = [partsOf(b, mi.reg(2), part), partsOf(b, mi.reg(3), part)];
  const parts = times(count, (i) => b.select(part, mi.reg(1), ifTrue[i], ifFalse[i]));
  replace(b, mi, parts);
};

const splitFreeze: Split = (b, mi, part) => {
  const parts = partsOf(b, mi.reg(1), part).map((each) => b.unary(mi.opcode, part, each));
  replace(b, mi, parts);
};

const splitUndefined: Split = (b, mi, part, count) => {
  const parts = times(count, () => b.undef(part));
  replace(b, mi, parts);
};

const splitPhi: Split = (b, mi, part, count) => {
  const phis = times(count, () => b.insert(G.PHI, [part]));
  const parts = phis.map((phi) => phi.reg(0));
  b.after(mi).merge(mi.reg(0), parts);
  for (let i = 1; i < mi.numOperands; i += 2) {
    const from = mi.object(i + 1, 'block');
    const incoming = partsOf(b.at(from, from.firstTerminator), mi.reg(i), part);
    phis.forEach((phi, k) => phi.addReg(incoming[k]).addObject(from));
  }
  retire(mi);
};

const cancelUnmerge: Split = (b, mi, _, count) => {
  const merge = mergeBehind(b, mi.reg(mi.numOperands - 1));
  if (merge?.numOperands !== count + 1 || mi.numOperands !== count + 1) return;
  for (let i = 0; i < count; i++) b.fn.regs.replaceUses(mi.reg(i), merge.reg(i + 1));
  retire(mi);
};

const SPLITS = new Map<Opcode, Split>([
  [G.LOAD, splitLoad],
  [G.STORE, splitStore],
  [G.SELECT, splitSelect],
  [G.FREEZE, splitFreeze],
  [G.ARITH_FENCE, splitFreeze],
  [G.IMPLICIT_DEF, splitUndefined],
  [G.PHI, splitPhi],
  [G.UNMERGE_VALUES, cancelUnmerge],
]);
