// Legality for a scalar processor, of which a target says only what it has beyond the basics.
import { libraryOf } from '../calls/library.js';
import type { Access, LegalityRules, RuleBook } from '../contracts/legality-rules.js';
import type { Expansion } from '../contracts/rewriter.js';
import { partOf } from '../contracts/target.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT } from '../ir/llt.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import { scalarDefaults } from '../legalize/defaults.js';
import { isPowerOf2, log2 } from '../support/math.js';
import { startVariadic } from './varargs.js';

/**
 * `integers` are the types that the processor computes in, from the narrowest to its word. The target must select, on
 * each: constants, addition, subtraction, multiplication, logic, shifts, comparisons, selects, branches, aligned loads
 * and stores, and casts from one to another. `own` comes first, and adds the rest of what it has: G_UMULH on words, and
 * G_ATOMIC_CMPXCHG if there are atomics, are the only ones that nothing else can stand in for.
 *
 * A pointer may be two words, in a register that has them as sub-registers. The target then also selects constants,
 * G_PTR_ADD, loads and stores of that size; all other work on pointers is done word by word.
 */
export function scalarLegality(integers: readonly LLT[], own?: LegalityRules): LegalityRules {
  return (rules, subtarget) => {
    const { byDefault: on } = rules;
    const { dataLayout, target } = subtarget.machine;
    const [least, word, pointer] = [integers[0], integers[integers.length - 1], dataLayout.pointerType()];
    const address = LLT.scalar(pointer.bits);
    const isPaired = address.bits > word.bits;
    // Code may have an address space of its own. Such pointers are held and moved like others, but not read through.
    const isAddress = ({ isPointer, bits }: LLT): boolean => isPointer && bits === pointer.bits;
    const values = (type: LLT): boolean => integers.includes(type) || (!isPaired && isAddress(type));
    const isWhole = ({ bits, isAligned }: Access): boolean => bits >= 8 && isPowerOf2(bits) && isAligned;
    own?.(rules, subtarget);
    if (isPaired) pairedPointers(rules, word, pointer, isAddress);

    on(G.CONSTANT, G.IMPLICIT_DEF, G.FREEZE, G.ARITH_FENCE, G.PHI).legal({ value: values }).atLeast('value', least);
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
    on(G.FRAME_INDEX, G.GLOBAL_VALUE, G.CONSTANT_POOL, G.BLOCK_ADDR, G.JUMP_TABLE).legal({ value: isAddress });
    on(G.PTR_ADD).legal({ value: pointer, offset: address });
    on(G.INTTOPTR).legal({ result: isAddress, source: address });
    on(G.PTRTOINT).legal({ result: address, source: isAddress });

    on(G.BRCOND).legal({ condition: integers }).atLeast('condition', least);
    on(G.BR, G.BRINDIRECT, G.TRAP, G.FENCE).legal();
    on(G.BRJT).custom(jumpThroughTable);
    on(G.VASTART).custom(startVariadic);
    scalarDefaults(rules, {
      word,
      address,
      int: libraryOf(subtarget).int,
      stackPointer: partOf(target, 'frame').stackPointer,
    });
  };
}

/**
 * Rules to precede `scalarLegality`'s, where pointers of every address space are words that can be read through, and
 * `isOneAccess` says which loads and stores the processor has, at what alignment.
 */
export function flatMemory(integers: readonly LLT[], isOneAccess: (access: Access) => boolean): LegalityRules {
  const [least, word] = [integers[0], integers[integers.length - 1]];
  const isAddress = ({ isPointer, bits }: LLT): boolean => isPointer && bits === word.bits;
  const isWord = (type: LLT): boolean => integers.includes(type) || isAddress(type);
  const reinterpret: Expansion = (b, mi) => b.cast(mi.reg(0), b.cast(word, mi.reg(1)));
  return ({ on }) => {
    on(G.LOAD, G.STORE, G.SEXTLOAD, G.ZEXTLOAD)
      .legal({ value: isWord, address: isAddress, memory: isOneAccess })
      .atLeast('value', least)
      .lower({ value: least, memory: ({ isAtomic }) => !isAtomic });
    on(G.PTR_ADD).legal({ value: isAddress, offset: word });
    on(G.ADDRSPACE_CAST).custom(reinterpret, { result: isAddress, source: isAddress });
    on(G.PREFETCH).legal({ address: isAddress });
  };
}

function pairedPointers({ byDefault: on }: RuleBook, word: LLT, pointer: LLT, isAddress: (type: LLT) => boolean): void {
  const pair = LLT.scalar(pointer.bits);
  on(G.CONSTANT, G.IMPLICIT_DEF, G.FREEZE, G.PHI).legal({ value: isAddress }, { value: pair });
  on(G.MERGE_VALUES).legal({ result: pair, source: word });
  on(G.UNMERGE_VALUES).legal({ result: word, source: pair });
  on(G.LOAD, G.STORE).legal({ value: isAddress, address: pointer, memory: ({ align }) => align >= word.bytes });
  on(G.SELECT).custom(selectAsIntegers, { value: isAddress });
}

const selectAsIntegers: Expansion = (b, mi) => {
  const type = LLT.scalar(mi.type(0).bits);
  b.cast(mi.reg(0), b.select(type, mi.reg(1), b.cast(type, mi.reg(2)), b.cast(type, mi.reg(3))));
};

/** Each entry is the address of its block. */
const jumpThroughTable: Expansion = (b, mi) => {
  const type = mi.type(0);
  const entry = b.ptrAdd(type, mi.reg(0), b.withConstant(G.SHL, mi.reg(2), log2(type.bytes)));
  const access = new MemOperand({ flags: MemFlag.Load | MemFlag.Invariant, type, baseAlign: type.bytes });
  b.insert(G.BRINDIRECT, [b.load(type, entry, access)]);
};
