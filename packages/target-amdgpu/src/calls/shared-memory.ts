// Lays out the LDS that kernels share with the functions that they call.
//
// A variable that a callable function uses has one address in the whole module, above everything else that the kernels
// which can reach it have been given so far. So a function needs no table to find it, and a kernel pays only for what it
// can reach. A kernel's own variables follow, and then the array whose size the launch gives.
//
// Functions are compiled one at a time, so the layout comes from translating, once more, those that kernels can reach.
// That happens only once a callable function uses LDS, or a kernel makes a call in a module that has some.
import {
  G,
  type GlobalFunction,
  type GlobalSymbol,
  type GlobalVariable,
  type MachineFunction,
  type Module,
} from '@gisel/core';
import { alignUp, lazy } from '@gisel/core/target';
import { AddressSpace } from '../address-spaces.js';
import { infoOf, isEntryConvention, reservedBytes } from '../function-info.js';
import { initializerKernels } from '../runtime/initializers.js';
import { functionBehind } from './functions.js';

interface Survey {
  readonly variables: Set<GlobalVariable>;
  readonly callees: ReadonlySet<GlobalFunction>;
  readonly callsUnknown: boolean;
  /** The functions whose addresses it uses other than to call them. */
  readonly exposed: GlobalFunction[];
}

/** An entry point that makes calls, with the variables that it uses itself and through its callees. */
interface Caller {
  readonly own: ReadonlySet<GlobalVariable>;
  readonly reached: Set<GlobalVariable>;
  readonly ownOffsets: Map<GlobalVariable, number>;
  /** Of what has been placed for it. */
  end: number;
}

interface Layout {
  readonly offsets: Map<GlobalVariable, number>;
  readonly callers: Map<GlobalFunction, Caller>;
}

const isLocal = (symbol: GlobalSymbol): symbol is GlobalVariable =>
  symbol.kind === 'variable' && symbol.addressSpace === AddressSpace.Local;

export const isDynamic = ({ linkage, size }: GlobalVariable): boolean => linkage === 'external' && size === 0;

function survey(fn: MachineFunction): Survey {
  const { callees, callsIndirectly } = infoOf(fn);
  const callsUnknown = callsIndirectly || [...callees].some((callee) => !callee.hasBody);
  const result: Survey = { variables: new Set(), callees, callsUnknown, exposed: [] };
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode !== G.GLOBAL_VALUE) continue;
      const { symbol } = mi.object(1, 'symbol');
      if (symbol.kind === 'variable' && isLocal(symbol)) result.variables.add(symbol);
      const target = functionBehind(symbol);
      if (target && !fn.regs.users(mi.reg(0)).every((user) => user.opcode.isCall)) result.exposed.push(target);
    }
  }
  return result;
}

function findCallers(module: Module): Map<GlobalFunction, Caller> {
  const globals = [...module.globals.values()];
  const generated = module.get(initializerKernels).map(({ symbol }) => symbol);
  const functions = [...new Set([...globals.filter((symbol) => symbol.kind === 'function'), ...generated])];
  const callsAny: Survey = { variables: new Set(), callees: new Set(), callsUnknown: true, exposed: [] };
  const surveys = new Map<GlobalFunction, Survey | undefined>(generated.map((symbol) => [symbol, callsAny]));
  const surveyOf = (symbol: GlobalFunction): Survey | undefined => {
    if (!surveys.has(symbol)) {
      const fn = module.preview(symbol);
      surveys.set(symbol, fn && survey(fn));
    }
    return surveys.get(symbol);
  };
  const exposed = lazy(() => [
    ...functions.flatMap((symbol) => surveyOf(symbol)?.exposed ?? []),
    ...[...module.constructors, ...module.destructors].flatMap((entry) => functionBehind(entry.function) ?? []),
    ...globals
      .flatMap((symbol) => (symbol.kind === 'variable' ? (symbol.data ?? []) : []))
      .flatMap((item) => (item.kind === 'address' ? (functionBehind(item.symbol) ?? []) : [])),
  ]);

  const callers = new Map<GlobalFunction, Caller>();
  for (const entry of functions.filter((symbol) => isEntryConvention(symbol.callingConvention))) {
    const reached = new Set<GlobalVariable>();
    const reachable = new Set([entry]);
    for (const symbol of reachable) {
      const found = surveyOf(symbol);
      if (!found || (symbol !== entry && isEntryConvention(symbol.callingConvention))) continue;
      for (const callee of [...found.callees, ...(found.callsUnknown ? exposed() : [])]) reachable.add(callee);
      if (symbol !== entry) for (const variable of found.variables) reached.add(variable);
    }
    if (reached.size > 0)
      callers.set(entry, {
        own: surveyOf(entry)?.variables ?? reached,
        reached,
        ownOffsets: new Map(),
        end: reservedBytes(entry, 'amdgpu-lds-size'),
      });
  }
  return callers;
}

function layOut(module: Module): Layout {
  const callers = findCallers(module);
  const offsets = new Map<GlobalVariable, number>();
  const all = [...callers.values()];
  const place = (variables: readonly GlobalVariable[], align: number, size: number): void => {
    const users = all.filter(({ reached }) => variables.some((variable) => reached.has(variable)));
    const offset = alignUp(
      users.reduce((most, { end }) => Math.max(most, end), 0),
      align,
    );
    for (const user of users) user.end = offset + size;
    for (const variable of variables) offsets.set(variable, offset);
  };
  const variables = [...new Set(all.flatMap(({ reached }) => [...reached]))];
  for (const variable of variables) if (!isDynamic(variable)) place([variable], variable.align, variable.size);
  for (const caller of all) {
    for (const variable of caller.own) {
      if (caller.reached.has(variable) || isDynamic(variable)) continue;
      const offset = alignUp(caller.end, variable.align);
      caller.ownOffsets.set(variable, offset);
      caller.end = offset + variable.size;
    }
  }
  // Arrays of dynamic size all start at one address, where the fixed part of each kernel that reaches one must end.
  const dynamic = [...module.globals.values()].filter(isLocal).filter(isDynamic);
  place(
    variables.filter(isDynamic),
    dynamic.reduce((most, { align }) => Math.max(most, align), 1),
    0,
  );
  return { offsets, callers };
}

const hasLocalVariables = (module: Module): boolean => [...module.globals.values()].some(isLocal);

/**
 * Gives an entry point the variables that its callees use; those that it alone uses are placed as they are met. Any
 * other function notes where its variables are, since a compile that is resumed may no longer see all of their uses.
 */
export function reserveSharedMemory(fn: MachineFunction): void {
  const info = infoOf(fn);
  if (!fn.module.get(hasLocalVariables)) return;
  if (!info.isEntry) {
    for (const variable of survey(fn).variables) {
      const offset = moduleWideOffset(fn.module, variable);
      if (offset !== undefined) info.sharedOffsets.set(variable, offset);
    }
    return;
  }
  if (info.callees.size === 0 && !info.callsIndirectly) return;
  if (fn.module.get(initializerKernels).some(({ symbol }) => symbol === fn.symbol))
    info.ldsSize = endOfNoted(fn.module);
  const { offsets, callers } = fn.module.get(layOut);
  const caller = callers.get(fn.symbol);
  if (!caller) return;
  for (const [variable, offset] of offsets) if (caller.reached.has(variable)) info.sharedOffsets.set(variable, offset);
  for (const [variable, offset] of caller.ownOffsets) info.sharedOffsets.set(variable, offset);
  info.ldsSize = Math.max(info.ldsSize, caller.end);
}

/** The kernels that run constructors are made last, when a resumed compile has only the functions' notes to go by. */
function endOfNoted({ functions }: Module): number {
  return functions
    .flatMap((fn) => (infoOf(fn).isEntry ? [] : [...infoOf(fn).sharedOffsets]))
    .reduce((end, [{ size }, offset]) => Math.max(end, offset + size), 0);
}

/** Where a callable function finds a variable, if any kernel can reach a function that uses it. */
export function moduleWideOffset(module: Module, variable: GlobalVariable): number | undefined {
  return module.get(layOut).offsets.get(variable);
}
