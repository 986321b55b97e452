// Floating-point constants from a pool, and accesses at the sum of two registers.
import { G, type Opcode, type Subtarget, SymbolRef, s32, s64 } from '@gisel/core';
import {
  type Emitter,
  type Match,
  P,
  type SelectionRule,
  formatFloat,
  out,
  poolAccess,
  poolConstant,
  rule,
} from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { fprBank, gpr32 } from '../registers.js';
import { upperPart } from '../select/addresses.js';
import { isFp64, isR2, isR6 } from '../subtarget.js';

export function floatAccessRules(subtarget: Subtarget): SelectionRule[] {
  const value = P.float('value');
  // Two instructions load any constant, and only some can be built in as few. A NaN's text may not tell all its bits.
  const hasAny =
    (bits: bigint) =>
    (m: Match): boolean =>
      (m.float(value).bits & bits) !== 0n && !Number.isNaN(m.float(value).value);
  return [
    rule(P.op(G.FCONSTANT, [value], { type: s32 }), fromPool(MIPS.LWC1), hasAny(0xffffn)),
    rule(P.op(G.FCONSTANT, [value], { type: s64 }), fromPool(isFp64(subtarget) ? MIPS.LDC164 : MIPS.LDC1), hasAny(-1n)),
    ...(isR2(subtarget) && !isR6(subtarget) ? indexedAccesses(isFp64(subtarget)) : []),
  ];
}

const fromPool =
  (load: Opcode): Emitter =>
  (b, { fn, root }) => {
    const type = root.type(0);
    const value = root.object(1, 'float');
    const ref = new SymbolRef(poolConstant(fn, type.bytes, value.bits, formatFloat(value)));
    b.insert(load, [root.reg(0), upperPart(b, gpr32, ref), ref.withFlag(Flag.low)]).setMemory(poolAccess(type));
  };

function indexedAccesses(wideFpu: boolean): SelectionRule[] {
  const [base, index] = [P.reg('base'), P.reg('index')];
  const address = P.custom(
    'indexed',
    [base, index],
    (reg, m) => {
      const { regs } = m.fn;
      const sum = regs.def(reg);
      if (sum?.opcode !== G.PTR_ADD || regs.constant(sum.reg(2)) !== undefined) return false;
      // A sum that is needed anyway, or made outside a loop, is best left in its one register.
      if (!regs.hasOneUse(reg) || sum.block !== m.root.block) return false;
      m.bindReg(base, sum.reg(1));
      m.bindReg(index, sum.reg(2));
      return true;
    },
    { size: 7 },
  );
  const accesses = [
    { type: s32, load: MIPS.LWXC1, store: MIPS.SWXC1 },
    { type: s64, load: wideFpu ? MIPS.LDXC164 : MIPS.LDXC1, store: wideFpu ? MIPS.SDXC164 : MIPS.SDXC1 },
  ];
  return accesses.flatMap(({ type, load, store }) => {
    const value = P.reg('value', { type, bank: fprBank });
    const memory = { bits: type.bits };
    return [
      rule(P.load(address, { type, bank: fprBank, memory }), out(load, base, index)),
      rule(P.store(value, address, { memory }), out(store, value, base, index)),
    ];
  });
}
