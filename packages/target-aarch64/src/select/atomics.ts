// Ordered accesses, updates and fences: single instructions with LSE, and otherwise loops of exclusive accesses.
import {
  type Builder,
  G,
  type Instr,
  type MemOperand,
  type Opcode,
  Ordering,
  Pseudo,
  type Reg,
  type Subtarget,
} from '@gisel/core';
import { type Emitter, P, type SelectionRule, log2, rule } from '@gisel/core/target';
import { ORDERINGS, SIZE_LETTERS } from '../instructions/atomic.js';
import { WHOLE, op, sized } from '../instructions/index.js';
import { BARRIERS } from '../instructions/system.js';
import { CMPXCHG_PAIR } from '../legalize/opcodes.js';
import { generalClassOf, generalLetter, gpr32 } from '../registers.js';
import { resized } from './operands.js';

const { Monotonic, Acquire, Release } = Ordering;

export const isOrdered = ({ ordering }: MemOperand): boolean => ordering > Monotonic;

const sizeLetter = ({ mem }: Instr): string => SIZE_LETTERS[Math.min(3, log2(mem.bytes))];

/** The instruction with the ordering and the size of the access. */
function ordered(stem: string, mi: Instr): Opcode {
  const { ordering, failureOrdering } = mi.mem;
  const acquires = (ordering > Monotonic && ordering !== Release) || failureOrdering > Monotonic;
  const releases = ordering > Acquire || failureOrdering > Acquire;
  return op(stem + ORDERINGS[Number(acquires) + 2 * Number(releases)].toUpperCase() + sizeLetter(mi));
}

export const loadAcquire: Emitter = (b, { root }) => {
  const [{ bits }, result] = [root.type(0), root.reg(0)];
  const isNarrow = root.mem.bits < bits;
  const isSigned = isNarrow && root.opcode === G.SEXTLOAD;
  const name = `LDAR${sizeLetter(root)}${isNarrow && !isSigned && bits === 64 ? WHOLE : ''}`;
  const load = b.insert(op(name), [isSigned ? gpr32 : result, root.reg(1)]).setMemory(root.mem);
  if (isSigned) b.insert(op(`SXT${sizeLetter(root)}${generalLetter(bits)}`), [result, load.reg(0)]);
};

export const storeRelease: Emitter = (b, { root }) => {
  const value = resized(b, root.reg(0), Math.max(32, root.mem.bits));
  b.insert(op(`STLR${sizeLetter(root)}`), [value, root.reg(1)]).setMemory(root.mem);
};

/** Its operands come in the order in which its syntax names them. */
function insertByNames(b: Builder, opcode: Opcode, root: Instr, regs: Readonly<Record<string, Reg | undefined>>): void {
  const spare = generalClassOf(root.type(0).bits);
  b.insert(
    opcode,
    opcode.operands.map(({ name }) => regs[name] ?? spare),
  ).setMemory(root.mem);
}

/** Each with its instruction in LSE, what that needs done to its source, and its loop. */
const UPDATES: readonly (readonly [Opcode, string, string | undefined, string?])[] = [
  [G.ATOMICRMW_XCHG, 'SWP', undefined, 'SWP'],
  [G.ATOMICRMW_ADD, 'LDADD', undefined, 'ADD'],
  [G.ATOMICRMW_SUB, 'LDADD', 'NEG?', 'SUB'],
  [G.ATOMICRMW_AND, 'LDCLR', 'MVN?', 'AND'],
  [G.ATOMICRMW_OR, 'LDSET', undefined, 'ORR'],
  [G.ATOMICRMW_XOR, 'LDEOR', undefined, 'EOR'],
  [G.ATOMICRMW_MAX, 'LDSMAX', undefined],
  [G.ATOMICRMW_MIN, 'LDSMIN', undefined],
  [G.ATOMICRMW_UMAX, 'LDUMAX', undefined],
  [G.ATOMICRMW_UMIN, 'LDUMIN', undefined],
];

const update =
  ([, stem, preparation, loop = '']: (typeof UPDATES)[number]): Emitter =>
  (b, { root, fn }) => {
    const [[Rd, Rn, source], { bits }] = [root.regs(0), root.type(0)];
    const hasLse = fn.subtarget.has('lse');
    const Rs =
      hasLse && preparation ? b.insert(sized(preparation)(bits), [generalClassOf(bits), source, 0]).reg(0) : source;
    insertByNames(b, ordered(hasLse ? stem : `LOOP_${loop}`, root), root, { Rd, Rn, Rs });
  };

const compareExchange: Emitter = (b, { root, fn }) => {
  const [Rd, Rn, Rs, Rt] = root.regs(0);
  insertByNames(b, ordered(fn.subtarget.has('lse') ? 'CAS' : 'LOOP_CAS', root), root, { Rd, Rd_in: Rs, Rn, Rs, Rt });
};

const compareExchangePair: Emitter = (b, { root }) => {
  const [Rd, Re, Rn, Rr, Rs, Rt, Ru] = root.regs(0);
  insertByNames(b, ordered('LOOP_CASP', root), root, { Rd, Re, Rn, Rr, Rs, Rt, Ru });
};

const fence: Emitter = (b, { root }) => {
  const isSingleThread = root.imm(1) === 0;
  if (isSingleThread) b.insert(Pseudo.MEMBARRIER, []);
  else b.insert(op('DMB'), [BARRIERS.indexOf(root.imm(0) === Acquire.valueOf() ? 'ishld' : 'ish')]);
};

export const atomicRules = (subtarget: Subtarget): SelectionRule[] => [
  ...UPDATES.filter((row) => row[3] ?? subtarget.has('lse')).map((row) => rule(P.op(row[0]), update(row))),
  rule(P.op(G.ATOMIC_CMPXCHG), compareExchange),
  rule(P.op(CMPXCHG_PAIR), compareExchangePair),
  rule(P.op(G.FENCE), fence),
];
