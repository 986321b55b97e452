// Legality for a scalar processor, of which a target says only what it has beyond the basics.
import { G } from '../ir/generic-opcodes.js';
import type { LLT } from '../ir/llt.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import { scalarDefaults } from '../legalize/defaults.js';
import type { Expansion } from '../contracts/rewriter.js';
import type { Access, LegalityRules } from '../contracts/legality-rules.js';
import { isPowerOf2, log2 } from '../support/math.js';
import { partOf } from '../contracts/target.js';
import { startVariadic } from './varargs.js';

/**
 * `integers` are the types that the processor computes in, from the narrowest to its word. The target must select, on
 * each: constants, addition, subtraction, multiplication, logic, shifts, comparisons, selects, branches, aligned loads
 * and stores, and casts from one to another. `own` comes first, and adds the rest of what it has: G_UMULH on words, and
 * G_ATOMIC_CMPXCHG if there are atomics, are the only ones that nothing else can stand in for.
 */
export function scalarLegality(integers: readonly LLT[], own?: LegalityRules): LegalityRules {
  return (rules, subtarget) => {
    const { byDefault: on } = rules;
    const { dataLayout, target } = subtarget.machine;
    const [least, word, pointer] = [integers[0], integers[integers.length - 1], dataLayout.pointerType()];
    const values = [...integers, pointer];
    const isWhole = ({ bits, isAligned }: Access): boolean => bits >= 8 && isPowerOf2(bits) && isAligned;
    own?.(rules, subtarget);

    on(G.CONSTANT, G.IMPLICIT_DEF, G.FREEZE, G.PHI).legal({ value: values }).atLeast('value', least);
    on(G.ADD, G.SUB, G.MUL, G.AND, G.OR, G.XOR).legal({ value: integers }).atLeast('value', least);
    on(G.SHL, G.LSHR, G.ASHR)
      .legal({ value: integers, amount: integers })
      .atLeast('amount', least)
      .atLeast('value', least, { amount: integers });
    on(G.ICMP)
      .legal({ result: integers, source: values })
      .atLeast('source', least)
      .atLeast('result', least, { source: values });
    on(G.SELECT)
      .legal({ value: values, condition: integers })
      .atLeast('value', least)
      .atLeast('condition', least, { value: values });
    on(G.SMIN, G.SMAX, G.UMIN, G.UMAX, G.ABS).lower({ value: integers }).atLeast('value', least);
    on(G.ANYEXT, G.ZEXT, G.SEXT, G.TRUNC).legal({ result: integers, source: integers });

    on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD)
      .legal({ value: values, address: pointer, memory: isWhole })
      .atLeast('value', least);
    on(G.FRAME_INDEX, G.GLOBAL_VALUE, G.CONSTANT_POOL, G.BLOCK_ADDR, G.JUMP_TABLE).legal({ value: pointer });
    on(G.PTR_ADD).legal({ value: pointer, offset: word });
    on(G.INTTOPTR).legal({ result: pointer, source: word });
    on(G.PTRTOINT).legal({ result: word, source: pointer });

    on(G.BRCOND).legal({ condition: integers }).atLeast('condition', least);
    on(G.BR, G.BRINDIRECT, G.TRAP, G.FENCE).legal();
    on(G.BRJT).custom(jumpThroughTable);
    on(G.VASTART).custom(startVariadic);
    scalarDefaults(rules, { word, stackPointer: partOf(target, 'frame').stackPointer });
  };
}

/** Each entry is the address of its block. */
const jumpThroughTable: Expansion = (b, mi) => {
  const type = mi.type(0);
  const entry = b.ptrAdd(type, mi.reg(0), b.withConstant(G.SHL, mi.reg(2), log2(type.bytes)));
  const access = new MemOperand({ flags: MemFlag.Load | MemFlag.Invariant, type, baseAlign: type.bytes });
  b.insert(G.BRINDIRECT, [b.load(type, entry, access)]);
};
