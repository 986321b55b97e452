// The whole module as the optimiser sees it: which bodies it holds, what refers to what, and how much it may still copy.
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import { type Addressable, type DataItem, type GlobalFunction, type GlobalSymbol, isGlobal } from '../ir/symbols.js';
import { addTo, addToCount } from '../support/maps.js';
import { calleeOf, callsIn } from './calls/sites.js';
import { Summary } from './calls/inline-cost.js';
import { accessesThrough, isWrite } from '../alias/addresses.js';
import { isDiscardable } from './symbols.js';
import { unwrittenVariables } from './values/constant-data.js';

/** Inlining and unrolling may copy this many instructions for each that the module had, and a few more. */
const GROWTH = 3;
const SPARE = 50_000;

function countInstructions(fn: MachineFunction): number {
  let count = 0;
  for (let block = fn.firstBlock; block; block = block.next) for (let mi = block.first; mi; mi = mi.next) count++;
  return count;
}

const namedIn = (data: readonly DataItem[] = []): Addressable[] =>
  data.flatMap((item) => (item.kind !== 'address' ? [] : item.base ? [item.symbol, item.base] : [item.symbol]));

const namedAtEntry = ({ prefix, prologue }: GlobalFunction): Addressable[] => [
  ...namedIn(prefix),
  ...namedIn(prologue),
];

function symbolUsesIn(fn: MachineFunction): { mi: Instr; symbol: Addressable }[] {
  const uses = [];
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        const symbol = mi.objectIf(i, 'symbol')?.symbol;
        if (symbol) uses.push({ mi, symbol });
      }
    }
  }
  return uses;
}

/** Whether the address that it gives is used for plain reads, and for nothing else. */
function onlyReads(mi: Instr): boolean {
  const accesses = mi.opcode === G.GLOBAL_VALUE ? accessesThrough(mi.fn, [mi.reg(0)]) : undefined;
  return accesses?.every((access) => !isWrite(access) && access.mi.hasSimpleAccesses) ?? false;
}

export class Program {
  /** The bodies whose calls are abstract. The others are only searched for what they refer to. */
  readonly functions = new Map<GlobalFunction, MachineFunction>();
  private readonly summaries = new Map<GlobalFunction, Summary>();
  private readonly optimised = new Set<GlobalFunction>();
  /** What each definition refers to, once for each time. The module itself refers to what must stay. */
  private readonly references = new Map<GlobalSymbol | Module, GlobalSymbol[]>();
  private readonly counts = new Map<GlobalSymbol, number>();
  /** The variables that code may write, or whose addresses go where they cannot be followed. */
  private readonly exposed = new Set<GlobalSymbol>();
  private budget = SPARE;

  constructor(private readonly module: Module) {
    const { globals, constructors, destructors, metadata, assembly } = module;
    for (const symbol of globals.values()) {
      if (symbol.kind === 'variable') this.addOpaque(symbol, namedIn(symbol.data));
      else if (symbol.kind === 'function') this.addOpaque(symbol, namedAtEntry(symbol));
      else if (symbol.aliasee) this.addOpaque(symbol, [symbol.aliasee]);
    }
    this.addOpaque(module, [
      ...[...globals.values()].filter((symbol) => !isDiscardable(symbol)),
      ...[...globals.values()].flatMap((symbol) => (symbol.kind === 'function' && symbol.personality) || []),
      ...[...constructors, ...destructors].flatMap((entry) => [entry.function, entry.key ?? entry.function]),
      ...[...metadata.values()]
        .flat(2)
        .flatMap((item) => (typeof item === 'object' && item && item.kind !== 'type' ? item : [])),
      ...assembly.flatMap(({ text }) => this.namedInAssembly(text)),
    ]);
  }

  /** For a function that the optimiser must leave alone. */
  addOpaqueFunction(fn: MachineFunction): void {
    this.addOpaque(fn.symbol, this.namedInCode(fn));
  }

  /** For when some function cannot be read, and so may refer to anything. */
  keepEverything(): void {
    this.addOpaque(this.module, [...this.module.globals.values()]);
  }

  addFunction(fn: MachineFunction): void {
    this.functions.set(fn.symbol, fn);
    this.budget += GROWTH * countInstructions(fn);
    this.update(fn);
    for (const { mi, symbol } of symbolUsesIn(fn)) {
      if (!onlyReads(mi)) for (const global of this.globalsBehind(symbol)) this.exposed.add(global);
    }
  }

  /** Once every function has been added. */
  findUnwrittenVariables(): void {
    const { module } = this;
    for (const symbol of module.globals.values()) {
      const isOwn =
        symbol.kind === 'variable' &&
        symbol.hasLocalLinkage &&
        !symbol.isExternallyInitialized &&
        symbol.section === undefined;
      if (isOwn && !this.exposed.has(symbol) && !symbol.isUndefined) module.get(unwrittenVariables).add(symbol);
    }
  }

  /** Takes note of what has become of a function. */
  update(fn: MachineFunction): void {
    this.summaries.delete(fn.symbol);
    this.setReferences(fn.symbol, this.namedInCode(fn));
  }

  noteOptimised(fn: MachineFunction): void {
    this.optimised.add(fn.symbol);
    this.update(fn);
  }

  /** The caller's own list is put right by its next `update`. */
  noteInlined(caller: MachineFunction, { symbol }: MachineFunction): void {
    const own = this.references.get(caller.symbol) ?? [];
    for (const named of this.references.get(symbol) ?? []) {
      own.push(named);
      addToCount(this.counts, named, 1);
    }
    const index = own.lastIndexOf(symbol);
    if (index < 0) return;
    own.splice(index, 1);
    addToCount(this.counts, symbol, -1);
    if (this.isDead(symbol)) this.setReferences(symbol, []);
  }

  isOptimised(symbol: GlobalFunction): boolean {
    return this.optimised.has(symbol);
  }

  /** Nothing refers to it any more, so it is not worth optimising. */
  isDead(symbol: GlobalSymbol): boolean {
    return !this.counts.get(symbol) && symbol.comdat === undefined;
  }

  hasOneReference(symbol: GlobalFunction): boolean {
    return symbol.hasLocalLinkage && this.counts.get(symbol) === 1;
  }

  summaryOf(symbol: GlobalFunction | undefined): Summary | undefined {
    const fn = symbol && this.functions.get(symbol);
    if (fn && !this.summaries.has(symbol)) this.summaries.set(symbol, new Summary(fn));
    return fn && this.summaries.get(symbol);
  }

  /** Returns whether the budget allows for copying a body, or that many instructions. */
  spend(what: MachineFunction | number): boolean {
    const count = typeof what === 'number' ? what : countInstructions(what);
    if (count > this.budget) return false;
    this.budget -= count;
    return true;
  }

  /** Each function after those that it might inline, cycles aside. */
  bottomUp(): MachineFunction[] {
    const order: MachineFunction[] = [];
    const seen = new Set<MachineFunction>();
    const calleesOf = (fn: MachineFunction): MachineFunction[] =>
      callsIn(fn).flatMap((call) => {
        const summary = this.summaryOf(calleeOf(call));
        return summary?.isCandidate && !summary.fn.symbol.attributes.has('noreturn') ? summary.fn : [];
      });
    const path = [{ fn: undefined as MachineFunction | undefined, rest: [...this.functions.values()].reverse() }];
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.rest.pop();
      if (!next) {
        if (top.fn) order.push(top.fn);
        path.pop();
      } else if (!seen.has(next)) {
        seen.add(next);
        path.push({ fn: next, rest: calleesOf(next) });
      }
    }
    return order;
  }

  /** Takes the definitions that nothing needs out of the module. A comdat stays or goes whole. */
  removeDeadGlobals(): void {
    const { globals } = this.module;
    const comdats = new Map<string | undefined, GlobalSymbol[]>();
    for (const symbol of globals.values()) if (symbol.comdat !== undefined) addTo(comdats, symbol.comdat, symbol);
    const live = new Set(this.references.get(this.module));
    for (const symbol of live) {
      for (const named of [...(this.references.get(symbol) ?? []), ...(comdats.get(symbol.comdat) ?? [])])
        live.add(named);
      comdats.delete(symbol.comdat);
    }
    for (const [name, symbol] of globals) {
      if (live.has(symbol) || !isDiscardable(symbol)) continue;
      globals.delete(name);
      this.setReferences(symbol, []);
      if (symbol.kind === 'function') this.functions.delete(symbol);
    }
  }

  private addOpaque(owner: GlobalSymbol | Module, named: readonly Addressable[]): void {
    const symbols = named.flatMap((each) => this.globalsBehind(each));
    for (const symbol of symbols) this.exposed.add(symbol);
    this.setReferences(owner, symbols);
  }

  private setReferences(owner: GlobalSymbol | Module, named: GlobalSymbol[]): void {
    for (const symbol of this.references.get(owner) ?? []) addToCount(this.counts, symbol, -1);
    for (const symbol of named) addToCount(this.counts, symbol, 1);
    this.references.set(owner, named);
  }

  private namedInCode(fn: MachineFunction): GlobalSymbol[] {
    return [...symbolUsesIn(fn).map(({ symbol }) => symbol), ...namedAtEntry(fn.symbol)].flatMap((symbol) =>
      this.globalsBehind(symbol),
    );
  }

  private globalsBehind(symbol: Addressable): GlobalSymbol[] {
    if (symbol.kind === 'block-address') return [symbol.function];
    if (symbol.kind === 'pool-constant') return namedIn(symbol.data).flatMap((each) => this.globalsBehind(each));
    // This is the name of a library routine, or the text of inline assembly.
    if (symbol.kind === 'external') return this.namedInAssembly(symbol.name);
    return isGlobal(symbol) ? [symbol] : [];
  }

  private namedInAssembly(text: string): GlobalSymbol[] {
    return (text.match(/[\w.]+/g) ?? []).flatMap((word) => this.module.globals.get(word) ?? []);
  }
}
