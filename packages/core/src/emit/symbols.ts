// The symbol of machine code for each thing that has an address in machine IR.
import { type Binding, Expr, type McSymbol } from '../contracts/mc-symbols.js';
import { type GiselError, NO_POSITION, type Position } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import { hasAssemblyEdges } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import type { Addressable, GlobalSymbol } from '../ir/symbols.js';
import { canSpell, isBare, quoted } from '../mc/printer/spelling.js';
import type { SymbolTable } from '../mc/symbol-table.js';
import { unexpanded } from './lowering.js';
import type { Output } from './output.js';
import { isCommon, isDefined } from './sections.js';

const OWN_LABELS = /^((BB|JTI|CPI|EHT)\d+_|tmp|func_(begin|end)|debug_[a-z]+)\d+$/;

/** LLVM IR marks a name that must not be decorated with a first byte of 1. */
const decorated = (prefix: string, name: string): string => (name.charCodeAt(0) === 1 ? name.slice(1) : prefix + name);

/** A declaration leaves it open, as assembly in the module may define the symbol. */
function bindingOf(global: GlobalSymbol): Binding | undefined {
  if (/^(weak|linkonce|extern_weak)/.test(global.linkage)) return 'weak';
  if (global.hasLocalLinkage) return 'local';
  return isDefined(global) && !isCommon(global) ? 'global' : undefined;
}

export class Symbols {
  readonly table: SymbolTable;
  private readonly ofModule = new Map<Addressable, McSymbol>();
  /** Of the function being emitted. */
  private readonly ofFunction = new Map<Addressable, McSymbol>();
  private blocks: (McSymbol | undefined)[] = [];
  private functionIndex = 0;
  /** An object file needs no names for them, unless inline assembly jumps there. */
  private namesBlocks = true;
  private readonly blockName: string;

  constructor(
    private readonly module: Module,
    private readonly out: Output,
  ) {
    this.table = out.symbols;
    this.blockName = `${out.format.privatePrefix}BB`;
  }

  /** `index` is its place among the module's functions. */
  enter(fn: MachineFunction, index: number): void {
    this.functionIndex = index;
    this.namesBlocks = this.out.kind === 'assembly' || hasAssemblyEdges(fn);
    this.blocks = new Array<McSymbol | undefined>(fn.blockLimit);
    this.ofFunction.clear();
  }

  /** A label that is named after the function being emitted. */
  label(before: string, after = ''): McSymbol {
    return this.table.label(`${this.table.prefix}${before}${this.functionIndex}${after}`);
  }

  of(what: Addressable): McSymbol {
    if (what.kind === 'block') return (this.blocks[what.id] ??= this.blockLabel(what.id));
    const symbols = what.kind === 'jump-table' || what.kind === 'pool-constant' ? this.ofFunction : this.ofModule;
    let symbol = symbols.get(what);
    if (!symbol) symbols.set(what, (symbol = this.create(what)));
    return symbol;
  }

  address(what: Addressable, offset: number, modifier: string | undefined, base?: Addressable): Expr {
    const address = new Expr(this.of(what), offset, modifier, base && this.of(base));
    return modifier === undefined && !base
      ? address
      : (this.out.format.rewriteAddress?.(address, this.table) ?? address);
  }

  /** Operand `i`, which must be a block or a symbol. */
  addressIn(mi: Instr, i: number): Expr {
    const reference = mi.objectIf(i, 'symbol');
    if (reference) return this.address(reference.symbol, reference.offset, reference.flag);
    const block = mi.objectIf(i, 'block');
    if (!block) throw unexpanded(mi);
    return new Expr(this.of(block));
  }

  /** Assembly from the input may name any global, and must find it described. */
  describeGlobals(): void {
    for (const global of this.module.globals.values()) this.of(global);
  }

  checkBlockAddresses(): void {
    for (const [what, symbol] of this.ofModule) {
      if (what.kind !== 'block-address' || symbol.isDefined) continue;
      throw this.module.source.error(
        what.function.position,
        `the address of block '${what.name}' is taken, but it has no code`,
      );
    }
  }

  private blockLabel(id: number): McSymbol {
    return this.namesBlocks ? this.label('BB', `_${id}`) : this.table.label(this.blockName);
  }

  /** For a table of the function being emitted. */
  tableLabel(stem: string, index: number): McSymbol {
    const { atomPrefix } = this.out.format;
    if (atomPrefix === undefined) return this.label(stem, `_${index}`);
    return this.table.named(`${atomPrefix}${stem}${this.functionIndex}_${index}`, false);
  }

  private create(what: Exclude<Addressable, { kind: 'block' }>): McSymbol {
    switch (what.kind) {
      case 'jump-table':
        return this.tableLabel('JTI', what.index);
      case 'pool-constant':
        return this.tableLabel('CPI', what.index);
      case 'block-address':
        return this.table.label();
      case 'external':
        return this.table.named(this.spellable(decorated(this.out.format.globalPrefix, what.name), NO_POSITION), false);
      case 'label':
        return this.table.named(this.spellable(what.name, NO_POSITION), false);
      default:
        return this.createGlobal(what);
    }
  }

  private createGlobal(global: GlobalSymbol): McSymbol {
    const { table } = this;
    const name = this.spellable(decorated(this.out.format.globalPrefix, global.name), global.position);
    let symbol: McSymbol;
    const { atomPrefix } = this.out.format;
    if (global.linkage === 'private' && atomPrefix !== undefined) symbol = table.named(atomPrefix + name, false);
    else if (global.linkage === 'private') {
      symbol = table.named(
        !this.isTaken(name) && isBare(name) ? table.prefix + name : `${table.formatPrefix}$${name}`,
        true,
      );
      symbol.isListed = true;
    } else {
      // Quotes do not keep an assembler from reading a register or one of our labels.
      const isLabel =
        this.out.kind === 'assembly' && name.startsWith(table.prefix) && this.isTaken(name.slice(table.prefix.length));
      if (isLabel) throw this.unspellable(name, global.position);
      symbol = table.named(name, false);
    }
    symbol.binding = bindingOf(global);
    if (global.visibility !== 'default') symbol.visibility = global.visibility;
    if (global.threadLocal) symbol.type = 'thread-local';
    this.out.format.describeSymbol?.(symbol, global);
    return symbol;
  }

  /** Whether this means something else after the prefix. */
  private isTaken(name: string): boolean {
    const { out } = this;
    return OWN_LABELS.test(name) || (out.kind === 'assembly' && (out.dialect.reservedNames?.test(name) ?? false));
  }

  private spellable(name: string, position: Position): string {
    if (this.out.kind === 'object' || canSpell(name)) return name;
    throw this.unspellable(name, position);
  }

  private unspellable(name: string, position: Position): GiselError {
    const notes = ['an object file can hold any name'];
    return this.module.source.error(position, `the name ${quoted(name)} cannot be written in assembly`, notes);
  }
}
