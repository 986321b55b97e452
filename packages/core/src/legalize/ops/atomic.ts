// Atomic operations that a processor lacks: as loops around a compare-and-exchange, within a larger word, or as calls.
import { type LibraryValue, callLibrary, libraryOf, unsignedValue } from '../../calls/library.js';
import type { Expansion, Rewriter } from '../../contracts/rewriter.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { LLT, s1 } from '../../ir/llt.js';
import { MemFlag, MemOperand, Ordering } from '../../ir/memory.js';
import type { Opcode } from '../../ir/opcode.js';
import { IntPredicate } from '../../ir/predicate.js';
import type { Reg } from '../../ir/register.js';
import { allOnes, isPowerOf2 } from '../../support/math.js';
import { type Family, type Retyping, needs, recipes } from '../recipe.js';
import { StackSlot } from './stack-slot.js';

const { eq, ne, uge, ugt } = IntPredicate;

/** What an update stores, given what it found and its operand. */
type Update = (b: Rewriter, old: Reg, x: Reg, type: LLT) => Reg;

const by =
  (opcode: Opcode): Update =>
  (b, old, x, type) =>
    b.binary(opcode, type, old, x);

/** Each update, with its name in the library if it has one. */
const UPDATES = new Map<Opcode, readonly [Update, string?]>([
  [G.ATOMICRMW_XCHG, [(_b, _old, x) => x, 'exchange']],
  [G.ATOMICRMW_ADD, [by(G.ADD), 'fetch_add']],
  [G.ATOMICRMW_SUB, [by(G.SUB), 'fetch_sub']],
  [G.ATOMICRMW_AND, [by(G.AND), 'fetch_and']],
  [G.ATOMICRMW_NAND, [(b, old, x, type) => b.not(type, b.and(type, old, x)), 'fetch_nand']],
  [G.ATOMICRMW_OR, [by(G.OR), 'fetch_or']],
  [G.ATOMICRMW_XOR, [by(G.XOR), 'fetch_xor']],
  [G.ATOMICRMW_MAX, [by(G.SMAX)]],
  [G.ATOMICRMW_MIN, [by(G.SMIN)]],
  [G.ATOMICRMW_UMAX, [by(G.UMAX)]],
  [G.ATOMICRMW_UMIN, [by(G.UMIN)]],
  [G.ATOMICRMW_FADD, [by(G.FADD)]],
  [G.ATOMICRMW_FSUB, [by(G.FSUB)]],
  [G.ATOMICRMW_FMAX, [by(G.FMAXNUM)]],
  [G.ATOMICRMW_FMIN, [by(G.FMINNUM)]],
  [G.ATOMICRMW_FMAXIMUM, [by(G.FMAXIMUM)]],
  [G.ATOMICRMW_FMINIMUM, [by(G.FMINIMUM)]],
  [G.ATOMICRMW_USUB_SAT, [by(G.USUBSAT)]],
  [G.ATOMICRMW_USUB_COND, [(b, old, x, type) => b.select(type, b.test(uge, old, x), b.sub(type, old, x), old)]],
  [
    G.ATOMICRMW_UINC_WRAP,
    [(b, old, x, type) => b.select(type, b.test(uge, old, x), b.constant(type, 0), b.withConstant(G.ADD, old, 1))],
  ],
  [
    G.ATOMICRMW_UDEC_WRAP,
    [
      (b, old, x, type) =>
        b.select(type, b.or(s1, b.test(eq, old, 0n), b.test(ugt, old, x)), x, b.withConstant(G.SUB, old, 1)),
    ],
  ],
]);

export const ATOMIC_UPDATES = [...UPDATES.keys()] as Opcode<'value' | 'address'>[];

function updated(b: Rewriter, mi: Instr, old: Reg): Reg {
  const row = UPDATES.get(mi.opcode);
  needs(row, 'an atomic update');
  return row[0](b, old, mi.reg(2), mi.type(0));
}

function compareExchange(b: Rewriter, address: Reg, expected: Reg, desired: Reg, access: MemOperand): Reg {
  const failureOrdering = access.failureOrdering === Ordering.NotAtomic ? Ordering.Monotonic : access.failureOrdering;
  const mi = b.insert(G.ATOMIC_CMPXCHG, [b.typeOf(expected), address, expected, desired]);
  return mi.setMemory(access.with({ failureOrdering })).reg(0);
}

const plain = (access: MemOperand, flags: MemFlag): MemOperand =>
  access.with({
    flags,
    ordering: Ordering.NotAtomic,
    failureOrdering: Ordering.NotAtomic,
    syncScope: '',
    targetFlags: undefined,
  });

/** A first guess at what is in memory. It need not be atomic, as the exchange checks it. */
const peek = (b: Rewriter, type: LLT, address: Reg, access: MemOperand): Reg =>
  b.load(type, address, plain(access, MemFlag.Load));

/** Stores `change` of what is in memory, trying until nothing came between. Returns what was there. */
function changeInLoop(
  b: Rewriter,
  mi: Instr,
  type: LLT,
  address: Reg,
  access: MemOperand,
  change: (old: Reg) => Reg,
): Reg {
  return b.loop(mi, [peek(b, type, address, access)], ([guess]) => {
    const found = compareExchange(b, address, guess, change(guess), access);
    return { next: [found], again: b.test(ne, found, guess) };
  })[0];
}

export const updateInLoop: Expansion = (b, mi) => {
  const type = mi.type(0);
  const bits = LLT.scalar(type.bits);
  b.cast(
    mi.reg(0),
    changeInLoop(b, mi, bits, mi.reg(1), mi.mem.slice(0, bits), (old) =>
      b.cast(bits, updated(b, mi, b.cast(type, old))),
    ),
  );
};

const lowerWithSuccess: Expansion = (b, mi) => {
  const [result, success, address, expected, desired] = mi.regs(0);
  const found = b
    .insert(G.ATOMIC_CMPXCHG, [mi.type(0), address, expected, desired])
    .setMemory(mi.mem)
    .reg(0);
  b.compare(eq, success, found, expected);
  b.copy(result, found);
};

/** For memory that nothing else can reach: a plain load and a plain store. */
export const updateAlone: Expansion = (b, mi) => {
  const [result, address, expected, desired] = mi.regs(0);
  const old = peek(b, mi.type(0), address, mi.mem);
  const value =
    mi.opcode === G.ATOMIC_CMPXCHG
      ? b.select(mi.type(0), b.test(eq, old, expected), desired, old)
      : updated(b, mi, old);
  b.store(value, address, plain(mi.mem, MemFlag.Store));
  b.copy(result, old);
};

/** The aligned word around the bytes that an atomic operation touches. */
class EnclosingWord {
  readonly address: Reg;
  readonly access: MemOperand;
  private readonly shift: Reg;
  private readonly otherBits: Reg;

  constructor(
    private readonly b: Rewriter,
    private readonly mi: Instr,
    private readonly word: LLT,
  ) {
    const { mem } = mi;
    const integer = b.cast(LLT.scalar(mi.type(1).bits), mi.reg(1));
    this.address = b.cast(mi.type(1), b.withConstant(G.AND, integer, -word.bytes));
    this.access = mem.with({ type: word, base: undefined, offset: 0, baseAlign: word.bytes, metadata: undefined });
    const offset = b.withConstant(G.AND, b.resize(G.ZEXT, word, integer), word.bytes - 1);
    this.shift = b.withConstant(
      G.SHL,
      b.isBigEndian ? b.withConstant(G.XOR, offset, word.bytes - mem.bytes) : offset,
      3,
    );
    this.otherBits = b.not(word, b.shl(word, b.constant(word, allOnes(mem.bits)), this.shift));
  }

  field(whole: Reg): Reg {
    return this.b.trunc(this.mi.type(0), this.b.lshr(this.word, whole, this.shift));
  }

  withField(whole: Reg, field: Reg): Reg {
    const { b, word } = this;
    return b.or(word, b.and(word, whole, this.otherBits), b.shl(word, b.zext(word, field), this.shift));
  }
}

/** Works on the `word` that holds the value, and leaves the rest of that word as it is. */
export function atomicWithin(word: LLT): Expansion {
  return (b, mi) => {
    needs(mi.type(0).isScalar && mi.mem.align >= mi.mem.bytes, 'an aligned scalar');
    const around = new EnclosingWord(b, mi, word);
    const { address, access } = around;
    const change = (old: Reg): Reg => around.withField(old, updated(b, mi, around.field(old)));
    if (mi.opcode !== G.ATOMIC_CMPXCHG) {
      b.copy(mi.reg(0), around.field(changeInLoop(b, mi, word, address, access, change)));
      return;
    }
    // A failure that only the neighbouring bytes caused is tried again.
    const [last] = b.loop(mi, [peek(b, word, address, access)], ([guess]) => {
      const expected = around.withField(guess, mi.reg(2));
      const found = compareExchange(b, address, expected, around.withField(guess, mi.reg(3)), access);
      return {
        next: [found],
        again: b.and(s1, b.test(ne, found, expected), b.test(eq, around.field(found), mi.reg(2))),
      };
    });
    b.copy(mi.reg(0), around.field(last));
  };
}

/** C's `memory_order` for each ordering that is more than relaxed. */
const MEMORY_ORDERS = new Map([
  [Ordering.Acquire, 2],
  [Ordering.Release, 3],
  [Ordering.AcquireRelease, 4],
  [Ordering.SequentiallyConsistent, 5],
]);

/** It joins the function's other constants, as it would if the program had made the call itself. */
function memoryOrder(b: Rewriter, mi: Instr, ordering: Ordering): Reg {
  const { entry } = b.fn;
  let cursor = entry.first;
  while (cursor?.opcode === G.COPY) cursor = cursor.next;
  const order = b.at(entry, cursor).constant(libraryOf(b.fn.subtarget).int, MEMORY_ORDERS.get(ordering) ?? 0);
  b.before(mi);
  return order;
}

/** libatomic's routines for one size. What it has no routine for becomes a loop. */
export const callAtomicLibrary: Expansion = (b, mi) => {
  const { opcode, mem } = mi;
  needs(
    isPowerOf2(mem.bytes) && mem.bytes <= 16 && mem.align >= mem.bytes,
    'an aligned access of 1, 2, 4, 8 or 16 bytes',
  );
  const order = (ordering: Ordering): Reg => memoryOrder(b, mi, ordering);
  const call = (stem: string, result: Reg | undefined, ...args: LibraryValue[]): void =>
    callLibrary(b, `__atomic_${stem}_${mem.bytes}`, result, [mi.reg(1), ...args]);
  const stem = UPDATES.get(opcode)?.[1];
  if (stem !== undefined) call(stem, mi.reg(0), unsignedValue(mi.reg(2)), order(mem.ordering));
  else if (opcode === G.LOAD) call('load', mi.reg(0), order(mem.ordering));
  else if (opcode === G.STORE) call('store', undefined, unsignedValue(mi.reg(0)), order(mem.ordering));
  else if (opcode === G.ATOMIC_CMPXCHG) {
    const expected = new StackSlot(b, mi.type(0)).store(mi.reg(2));
    call(
      'compare_exchange',
      undefined,
      expected.address,
      unsignedValue(mi.reg(3)),
      order(mem.ordering),
      order(mem.failureOrdering),
    );
    expected.load(mi.reg(0));
  } else updateInLoop(b, mi);
};

const bitcastValue: Retyping = (b, mi, type) => {
  for (let i = 2; i < mi.numOperands; i++) mi.setReg(i, b.cast(type, mi.reg(i)));
  mi.setMemory(mi.mem.slice(0, type));
  b.cast(b.detachResult(mi, 0, type), mi.reg(0));
};

export const atomics: Family = [
  recipes(ATOMIC_UPDATES, { lower: updateInLoop, libcall: callAtomicLibrary }),
  recipes([G.ATOMIC_CMPXCHG, G.ATOMICRMW_XCHG], { bitcast: { value: bitcastValue }, libcall: callAtomicLibrary }),
  recipes([G.ATOMIC_CMPXCHG_WITH_SUCCESS], { lower: lowerWithSuccess }),
];
