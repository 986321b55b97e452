// The ways to give types to the parts of a pattern. Parts that must have one type form a class, and a search gives each
// class a type from a pool. The verifier and the interpreter say which instructions are well formed.
import {
  FloatPredicate,
  G,
  GiselError,
  IntPredicate,
  LLT,
  type Machine,
  type Opcode,
  type Operand,
  s1,
  verifyFunction,
} from '../index.js';
import { type Node, type Term, isImmediate, isSlot, resultCount, roleOf, subterms, typeFits } from '../target.js';
import { Interpreter } from './interpret/interpreter.js';
import { UndefinedBehavior } from './interpret/step.js';
import { TrialFunction } from './trial-function.js';

/** None for an immediate, and for an instruction without a result. */
export type Typing = (term: Term) => LLT | undefined;

export interface TypePool {
  readonly values: readonly LLT[];
  readonly pointers: readonly LLT[];
  /** For what is only ever a shift amount. By default, `values`. */
  readonly amounts?: readonly LLT[];
}

const POINTER_ROLES = new Map<Opcode, string>([
  [G.PTR_ADD, 'value'],
  [G.PTRMASK, 'value'],
  [G.PTRTOINT, 'source'],
  [G.INTTOPTR, 'result'],
]);

class TypeClass {
  readonly members: Term[] = [];
  /** The roles in which its members stand. */
  readonly roles = new Set<string>();
  type: LLT | undefined = undefined;
}

const registerOperands = (node: Node): Term[] => node.operands.filter((_, i) => !isImmediate(node, i));

function classify(root: Node): Map<Term, TypeClass> {
  const nodes = subterms(root).filter((term) => term.kind === 'node');
  const parents = new Map<unknown, unknown>();
  const find = (key: unknown): unknown => (parents.has(key) ? find(parents.get(key)) : key);
  const keyOf = (term: Term): unknown => find(isSlot(term) ? term.name : term);
  const unite = (a: Term, b: Term): unknown => keyOf(a) !== keyOf(b) && parents.set(keyOf(a), keyOf(b));
  const places = nodes.flatMap((node) => {
    const { operands, hasVariadicDefs } = node.opcode;
    const roleAt = (role: string | undefined): string => (node.opcode === G.COPY ? undefined : role) ?? 'value';
    const own = node.operands.flatMap((term, i) =>
      isImmediate(node, i) ? [] : [{ term, role: roleAt(roleOf(node, i)) }],
    );
    if (resultCount(node) > 0)
      own.push({ term: node, role: roleAt(operands.at(hasVariadicDefs ? 0 : (node.result ?? 0))?.role) });
    for (const { term, role } of own) {
      unite(term, own.find((other) => other.role === role)?.term ?? term);
      if (term.like) unite(term, term.like);
    }
    if (node.as) unite(node, node.as);
    const holdsPointers = (role: string): boolean => POINTER_ROLES.get(node.opcode) === role;
    return own.map(({ term, role }) => ({ term, role: holdsPointers(role) ? 'pointer' : role }));
  });
  const byKey = new Map<unknown, TypeClass>();
  const classes = new Map<Term, TypeClass>();
  for (const { term, role } of places) {
    const found = byKey.get(keyOf(term)) ?? new TypeClass();
    byKey.set(keyOf(term), found);
    found.members.push(term);
    found.roles.add(role);
    classes.set(term, found);
  }
  return classes;
}

function candidates({ members, roles }: TypeClass, pool: TypePool, machine: Machine): readonly LLT[] {
  const accepted = (types: readonly LLT[]): LLT[] =>
    types.filter((each) => members.every(({ type }) => !type || typeFits(type, each)));
  const named = members.find(({ type }) => typeof type === 'object')?.type;
  if (typeof named === 'object') return accepted([named].flat());
  const { dataLayout, target } = machine;
  if (roles.has('index')) return [LLT.scalar(target.translation?.laneIndexBits ?? dataLayout.pointerType().bits)];
  if (roles.has('address') || roles.has('destination')) return [dataLayout.pointerType()];
  if (roles.has('pointer')) return accepted(pool.pointers);
  if (roles.has('condition')) return accepted(pool.values.filter(({ element }) => element === s1));
  const values = accepted(roles.size === 1 && roles.has('amount') ? (pool.amounts ?? pool.values) : pool.values);
  const onlyPointers = members.some(
    ({ type }) => typeof type === 'function' && type(dataLayout.pointerType()) && !type(s1),
  );
  return values.length === 0 && onlyPointers ? [dataLayout.pointerType()] : values;
}

/** Builds one instruction of a pattern, given its operands after the results. Returns its results. */
export function buildNode(
  { b }: TrialFunction,
  node: Node,
  type: LLT | undefined,
  operands: Operand[],
  flags = 0,
): number[] {
  const results = type ? new Array<LLT>(resultCount(node)).fill(type) : [];
  const mi =
    node.intrinsic === undefined
      ? b.insert(node.opcode, [...results, ...operands], flags)
      : b.intrinsic(node.intrinsic, results, operands, flags, node.opcode);
  return mi.regs(0, results.length);
}

export const predicatesOf = ({ opcode }: Node): Operand[] =>
  Object.values(opcode === G.FCMP ? FloatPredicate : IntPredicate);

function isWellFormed(machine: Machine, node: Node, typing: Typing): boolean {
  if (node.opcode.mayLoad || node.opcode.mayStore) {
    const { bits = 0 } = typing(node) ?? {};
    const stored = typeof node.memory?.bits === 'number' ? node.memory.bits : 0;
    return bits % 8 === 0 && (stored === 0 || stored < bits);
  }
  const trial = new TrialFunction(machine);
  const operands = node.operands.map((term, i): Operand => {
    if (!isImmediate(node, i)) return trial.argument(typing(term) as LLT);
    if (term.kind === 'int-literal' || term.kind === 'object-literal') return term.value;
    return term.kind === 'object' ? predicatesOf(node)[0] : 1n;
  });
  const { fn, argumentTypes } = trial.finish(buildNode(trial, node, typing(node), operands));
  if (verifyFunction(fn).length > 0) return false;
  try {
    new Interpreter(fn.module).call(
      fn,
      argumentTypes.map(({ lanes }) => new Array<bigint>(lanes).fill(1n)),
    );
    return true;
  } catch (error) {
    if (!(error instanceof GiselError) || error.message.includes('has not been told')) throw error;
    return error instanceof UndefinedBehavior;
  }
}

const verdicts = (): Map<string, boolean> => new Map();

/** Constants cannot fill every type. */
function canHold(term: Term, type: LLT): boolean {
  return term.kind === 'float' || term.kind === 'float-literal' ? [16, 32, 64].includes(type.elementBits) : true;
}

export function typingsOf(root: Node, pool: TypePool, machine: Machine): Typing[] {
  const classes = classify(root);
  const order = [...new Set(classes.values())];
  const nodes = subterms(root).filter((term) => term.kind === 'node');
  const current: Typing = (term) => classes.get(term)?.type;
  const partsOf = (node: Node): Term[] => [node, ...registerOperands(node)].filter((term) => classes.has(term));
  const fits = (node: Node): boolean => {
    const literals = node.operands.map((term, i) =>
      isImmediate(node, i) && term.kind === 'int-literal' ? term.value : '',
    );
    const key = [
      node.intrinsic ?? node.opcode.name,
      resultCount(node),
      node.memory?.bits,
      ...literals,
      ...partsOf(node).map(current),
    ].join();
    const known = machine.get(verdicts);
    if (!known.has(key)) known.set(key, isWellFormed(machine, node, current));
    return known.get(key) === true;
  };
  const options = order.map((each) =>
    candidates(each, pool, machine).filter((type) => each.members.every((term) => canHold(term, type))),
  );
  const lastClassOf = (node: Node): number =>
    Math.max(...partsOf(node).map((term) => order.indexOf(classes.get(term) as TypeClass)));
  const settled = order.map((_, i) => nodes.filter((node) => lastClassOf(node) === i));
  const found: Typing[] = [];
  const assign = (i: number): void => {
    if (i === order.length) {
      const types = new Map([...classes].map(([term, { type }]) => [term, type]));
      found.push((term) => types.get(term));
      return;
    }
    for (const type of options[i]) {
      order[i].type = type;
      if (settled[i].every(fits)) assign(i + 1);
    }
  };
  assign(0);
  return found;
}
