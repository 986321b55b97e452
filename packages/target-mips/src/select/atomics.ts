// An atomic update is a loop: load linked, compute, store conditional, and again if the store failed. Any other store
// inside could make it fail for ever, so each is one pseudo-instruction until no more spills can be added.
// The legalizer has put fences around those that need them.
import { type Block, Builder, G, type Instr, type Opcode, type Pass, type Reg, RegFlag, s32 } from '@gisel/core';
import { P, type SelectionRule, findLiveIns, rule } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { ZERO, gpr32 } from '../registers.js';
import { isR6 } from '../subtarget.js';

interface Update {
  readonly generic: Opcode;
  readonly pseudo: Opcode;
  /** Builds the value to store, in `next`. */
  readonly compute: (b: Builder, next: Reg, old: Reg, operand: Reg) => void;
}

const apply =
  (opcode: Opcode): Update['compute'] =>
  (b, next, old, operand) =>
    b.insert(opcode, [next, old, operand]);

const exchange: Update['compute'] = (b, next, _, operand) => b.insert(MIPS.OR, [next, operand, ZERO]);

const nand: Update['compute'] = (b, next, old, operand) => {
  b.insert(MIPS.AND, [next, old, operand]);
  b.insert(MIPS.NOR, [next, next, ZERO]);
};

const UPDATES: readonly Update[] = [
  { generic: G.ATOMICRMW_XCHG, pseudo: MIPS.ATOMIC_SWAP_I32_POSTRA, compute: exchange },
  { generic: G.ATOMICRMW_ADD, pseudo: MIPS.ATOMIC_LOAD_ADD_I32_POSTRA, compute: apply(MIPS.ADDu) },
  { generic: G.ATOMICRMW_SUB, pseudo: MIPS.ATOMIC_LOAD_SUB_I32_POSTRA, compute: apply(MIPS.SUBu) },
  { generic: G.ATOMICRMW_AND, pseudo: MIPS.ATOMIC_LOAD_AND_I32_POSTRA, compute: apply(MIPS.AND) },
  { generic: G.ATOMICRMW_NAND, pseudo: MIPS.ATOMIC_LOAD_NAND_I32_POSTRA, compute: nand },
  { generic: G.ATOMICRMW_OR, pseudo: MIPS.ATOMIC_LOAD_OR_I32_POSTRA, compute: apply(MIPS.OR) },
  { generic: G.ATOMICRMW_XOR, pseudo: MIPS.ATOMIC_LOAD_XOR_I32_POSTRA, compute: apply(MIPS.XOR) },
  { generic: G.ATOMIC_CMPXCHG, pseudo: MIPS.ATOMIC_CMP_SWAP_I32_POSTRA, compute: exchange },
];

const SCRATCH = RegFlag.Implicit | RegFlag.Def | RegFlag.Dead | RegFlag.EarlyClobber;

export function atomicRules(): SelectionRule[] {
  return UPDATES.map(({ generic, pseudo }) => {
    const sources = pseudo.operands.slice(pseudo.numDefs).map(({ name }) => P.reg(name));
    return rule(P.op(generic, sources, { type: s32, memory: { bits: 32 } }), (b, { root }) => {
      const loop = b.insert(pseudo, root.regs(0)).setMemory(root.mem);
      loop.setRegFlag(0, RegFlag.EarlyClobber).addReg(b.regOf(gpr32), SCRATCH);
    });
  });
}

export const expandAtomics: Pass = {
  name: 'mips-pseudo',
  run(fn) {
    if (!UPDATES.some(({ pseudo }) => fn.mayContain(pseudo))) return;
    for (let block = fn.lastBlock; block; block = block.prev) {
      // From the end, so that each instruction moves to a new block once at most.
      for (let mi = block.last; mi; mi = mi.prev) {
        const { opcode } = mi;
        const update = opcode.mayLoad && opcode.mayStore && UPDATES.find(({ pseudo }) => pseudo === opcode);
        if (update) expand(mi, update);
      }
    }
  },
};

function expand(mi: Instr, { compute }: Update): void {
  const { fn, block: head } = mi;
  const [loadLinked, storeConditional] = isR6(fn.subtarget) ? [MIPS.LL_R6, MIPS.SC_R6] : [MIPS.LL, MIPS.SC];
  const [old, address] = mi.regs(0, 2);
  const next = mi.reg(mi.numExplicit);
  const compares = mi.opcode === MIPS.ATOMIC_CMP_SWAP_I32_POSTRA;
  const done = head.splitAt(mi.next);
  const loop = fn.createBlock(head);
  const store = compares ? fn.createBlock(loop) : loop;
  const b = new Builder(fn).before(mi);
  const branch = (opcode: Opcode, left: Reg, right: Reg, taken: Block, otherwise: Block): void => {
    b.insert(opcode, [left, right, taken]);
    b.block.addSuccessor(taken);
    b.block.addSuccessor(otherwise);
  };

  head.addSuccessor(loop);
  b.at(loop).insert(loadLinked, [old, address, 0]);
  if (compares) branch(MIPS.BNE, old, mi.reg(2), done, store);
  compute(b.at(store), next, old, mi.reg(mi.numExplicit - 1));
  b.insert(storeConditional, [next, next, address, 0]);
  branch(MIPS.BEQ, next, ZERO, loop, done);
  mi.erase();
  // The store leads back to the load, so it needs a second look.
  for (const block of [done, store, loop, store]) findLiveIns(block);
}
