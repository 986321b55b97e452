// Emits a module's data: variables, aliases, and the tables of functions.
import { Expr, type McSymbol, type Section } from '../contracts/mc-symbols.js';
import { NO_POSITION, type Position } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import type { Module } from '../ir/module.js';
import type {
  Addressable,
  DataItem,
  GlobalAlias,
  GlobalFunction,
  GlobalSymbol,
  GlobalVariable,
} from '../ir/symbols.js';
import type { FileOutput } from '../mc/object-format.js';
import { quoted } from '../mc/printer/spelling.js';
import { type Output, asListing } from './output.js';
import { type Sections, isCommon, isDefined } from './sections.js';
import type { Symbols } from './symbols.js';

export class DataEmitter implements FileOutput {
  private readonly wordSize: number;

  constructor(
    private readonly module: Module,
    readonly out: Output,
    private readonly symbols: Symbols,
    private readonly sections: Sections,
  ) {
    this.wordSize = module.machine.dataLayout.pointerType().bytes;
  }

  symbolOf(what: Addressable): McSymbol {
    return this.symbols.of(what);
  }

  sectionOf(symbol: GlobalFunction | GlobalVariable): Section {
    return this.sections.of(symbol);
  }

  defines(symbol: GlobalSymbol): boolean {
    return isDefined(symbol);
  }

  data(items: readonly DataItem[], position: Position = NO_POSITION): void {
    const { out, symbols } = this;
    for (const item of items) {
      if (item.kind === 'zeros') out.fill(item.size, 1, 0);
      else if (item.kind === 'bytes') out.bytes(item.bytes);
      else out.value(item.size, symbols.address(item.symbol, item.offset, undefined, item.base), position);
    }
  }

  global(global: GlobalSymbol): void {
    const symbol = this.symbols.of(global);
    if (!isDefined(global)) asListing(this.out)?.declare(symbol);
    else if (global.kind === 'variable') this.variable(global);
    else if (global.kind === 'alias') this.alias(global, symbol);
  }

  variable(variable: GlobalVariable): void {
    const { out } = this;
    const listing = asListing(out);
    const { size, align, data = [], position } = variable;
    const symbol = this.symbols.of(variable);
    if (symbol.type === 'none') symbol.type = 'object';
    listing?.annotate(`@${variable.name}`);
    listing?.declareType(symbol);
    if (isCommon(variable)) {
      listing?.declare(symbol);
      out.common(symbol, Math.max(1, size), align, position);
      return;
    }
    const section = this.sections.of(variable);
    out.switchTo(section);
    listing?.declare(symbol);
    out.align(align);
    out.label(symbol, position);
    this.data(section.type === 'zeros' ? [{ kind: 'zeros', size }] : data, position);
    // An atom of no size would be another name for the next.
    if (size === 0 && out.format.atomPrefix !== undefined) out.fill(1, 1, 0);
    out.setSize(symbol, size);
    listing?.flush();
  }

  routine(global: GlobalSymbol, template: string, operands: readonly GlobalSymbol[]): void {
    const { module, out, symbols } = this;
    const { position } = global;
    const text = template.replace(/\$(\d+)/g, (_, n: string) => quoted(symbols.of(operands[Number(n)]).name));
    out.switchTo(out.format.sections.code);
    asListing(out)?.declare(symbols.of(global));
    out.align(module.machine.codeAlign);
    out.label(symbols.of(global), position);
    out.assemble([{ text: `\t${text}`, position }], module.machine.subtarget);
  }

  /** The lists of functions that run before and after `main`. */
  initializers(): void {
    const { out, wordSize } = this;
    for (const { section, function: global } of this.sections.initializers()) {
      out.switchTo(section);
      out.align(wordSize);
      out.value(wordSize, new Expr(this.symbols.of(global)), global.position);
    }
  }

  /** A function's constants and jump tables. */
  tables(fn: MachineFunction): void {
    const { out, symbols } = this;
    const { position } = fn.symbol;
    if (fn.constantPool.length + fn.jumpTables.length === 0) return;
    out.switchTo(this.sections.tablesOf(fn.symbol));
    for (const constant of fn.constantPool) {
      out.align(constant.align);
      out.label(symbols.of(constant));
      this.data(constant.data, position);
    }
    const { size, modifier, fromTable } = fn.machine.target.jumpTableEntry?.(fn.machine) ?? { size: this.wordSize };
    for (const table of fn.jumpTables) {
      const label = symbols.of(table);
      out.align(size);
      out.label(label);
      for (const block of table.targets)
        out.value(size, new Expr(symbols.of(block), 0, modifier, fromTable ? label : undefined), position);
    }
  }

  /** It names the definition or the indirect function that it comes down to. */
  private alias(alias: GlobalAlias, symbol: McSymbol): void {
    const { module, out } = this;
    let { aliasee: base, offset } = alias;
    for (let steps = 0; base?.kind === 'alias' && !base.isIndirect && steps <= module.globals.size; steps++) {
      offset += base.offset;
      base = base.aliasee;
    }
    if (!base || (base.kind === 'alias' && !base.isIndirect) || !isDefined(base)) {
      throw module.source.error(
        alias.position,
        `the alias '${alias.name}' does not lead to a definition in this module`,
      );
    }
    asListing(out)?.declare(symbol);
    if (alias.isIndirect) {
      symbol.type = 'indirect-function';
      asListing(out)?.declareType(symbol);
    }
    out.assign(symbol, new Expr(this.symbols.of(base), offset), alias.position);
  }
}
