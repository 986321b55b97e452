// Calls that may unwind to a landing pad. Such a call ends its block, and also defines the two registers in which the
// unwinder hands over the exception and the selector. So a pad is a block like any other, with two live-ins:
//
//   CALL callee, implicit-def exception, implicit-def selector
//   UNWIND_EDGE pad, handler
//
// While calls are abstract, an exception is only more results, on which the code then branches:
//
//   results = ABSTRACT_CALL callee, arguments, signature
//   threw, exception, selector = ABSTRACT_LANDING handler
//
// A handler is a personality and then clauses: 0 for a cleanup, a selector and a type for a catch, and for a filter
// the complement of its length, and that many catches.
import type { GiselError } from '../diagnostics.js';
import { numberIn } from '../support/maps.js';
import type { Block } from './block.js';
import type { MachineFunction } from './function.js';
import { Pseudo } from './generic-opcodes.js';
import { type Instr, InstrFlag } from './instr.js';
import { SymbolRef } from './operand.js';
import type { GlobalSymbol } from './symbols.js';

/** What a personality compares an exception with. None stands for every exception. */
export type TypeInfo = GlobalSymbol | undefined;

export interface Catch {
  readonly kind: 'catch';
  readonly type: TypeInfo;
  /** As it was read from an instruction. */
  readonly selector?: number;
}

/** A filter takes every exception but those that it lists, and gives a negative selector. */
export type Clause =
  Catch | { readonly kind: 'cleanup' } | { readonly kind: 'filter'; readonly allowed: readonly Catch[] };

/** Which exceptions a landing pad takes. The first clause that matches counts, and a cleanup only if none does. */
export interface Handler {
  readonly personality: GlobalSymbol;
  readonly clauses: readonly Clause[];
}

export const unsupportedIn = (fn: MachineFunction, mi: Instr | undefined): GiselError =>
  fn.error(mi, `exception handling is not supported for ${fn.machine.triple.text}`, [
    'compile with -fno-exceptions, or with -C panic=abort',
  ]);

const selectors = (): Map<TypeInfo, number> => new Map();

/** What a landing pad of this function is given for an exception of this type. */
export function selectorFor(fn: MachineFunction, type: TypeInfo): number {
  return numberIn(fn.get(selectors), type) + 1;
}

export const addType = (mi: Instr, type: TypeInfo): Instr => (type ? mi.addObject(new SymbolRef(type)) : mi.addImm(0));

export const typeIn = (mi: Instr, i: number): TypeInfo => mi.objectIf(i, 'symbol')?.symbol as TypeInfo;

export function addClauses(mi: Instr, clauses: readonly Clause[]): Instr {
  for (const clause of clauses) {
    if (clause.kind === 'catch') addType(mi.addImm(selectorFor(mi.fn, clause.type)), clause.type);
    else if (clause.kind === 'filter') addClauses(mi.addImm(~clause.allowed.length), clause.allowed);
    else mi.addImm(0);
  }
  return mi;
}

export const addHandler = (mi: Instr, { personality, clauses }: Handler): Instr =>
  addClauses(addType(mi, personality), clauses);

/** Of an UNWIND_EDGE or an ABSTRACT_LANDING. */
export function handlerOf(mi: Instr): Handler {
  let i = mi.opcode.operands.length;
  const readCatch = (selector: number): Catch => {
    if (selector <= 0 || i >= mi.numOperands) throw mi.fn.error(mi, 'a catch is a positive selector and a type');
    return { kind: 'catch', selector, type: typeIn(mi, i++) };
  };
  const personality = mi.object(i - 1, 'symbol').symbol as GlobalSymbol;
  const clauses: Clause[] = [];
  while (i < mi.numOperands) {
    const head = mi.imm(i++);
    const allowed: Catch[] = [];
    while (allowed.length < ~head) allowed.push(readCatch(mi.imm(i++)));
    clauses.push(head > 0 ? readCatch(head) : head < 0 ? { kind: 'filter', allowed } : { kind: 'cleanup' });
  }
  return { personality, clauses };
}

function unwindEdgeOf(block: Block): Instr | undefined {
  let mi = block.last;
  while (mi && mi.opcode !== Pseudo.UNWIND_EDGE && !mi.opcode.isCall) mi = mi.prev;
  return mi?.opcode === Pseudo.UNWIND_EDGE ? mi : undefined;
}

const writes = (mi: Instr): boolean => mi.opcode.mayStore || mi.regs(0).some((_, i) => mi.isDef(i));

/** The call that an UNWIND_EDGE leads from. None if something between them writes, which the pad would miss. */
export function callBefore(edge: Instr): Instr | undefined {
  let mi = edge.prev;
  while (mi && !mi.opcode.isCall && (mi.has(InstrFlag.Bundled) || !writes(mi))) mi = mi.prev;
  return mi?.opcode.isCall && !mi.opcode.isReturn ? mi : undefined;
}

export const unwindEdgesIn = (fn: MachineFunction): Instr[] =>
  fn.mayContain(Pseudo.UNWIND_EDGE) ? fn.blocks().flatMap((block) => unwindEdgeOf(block) ?? []) : [];

export const landingPadsOf = (fn: MachineFunction): Block[] => unwindEdgesIn(fn).map((edge) => edge.object(0, 'block'));

/** The ABSTRACT_LANDING that goes with an abstract call. */
export function landingOf(call: Instr): Instr | undefined {
  let mi = call.fn.mayContain(Pseudo.ABSTRACT_LANDING) ? call.next : undefined;
  while (mi && mi.opcode !== Pseudo.ABSTRACT_LANDING && !mi.opcode.isCall) mi = mi.next;
  return mi?.opcode === Pseudo.ABSTRACT_LANDING ? mi : undefined;
}
