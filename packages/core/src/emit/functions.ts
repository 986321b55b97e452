// Emits the code of finished functions, with their call frame information and lines.
import type { EmitterHook } from '../contracts/streamer.js';
import { Expr } from '../contracts/mc-symbols.js';
import type { Position } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import type { DataItem } from '../ir/symbols.js';
import type { LineWriter, Unwinder } from '../mc/object-format.js';
import { lazy } from '../support/memo.js';
import { BlockLabels, instructionComment } from './comments.js';
import { DwarfUnwinder } from './dwarf-unwinder.js';
import type { ExceptionTable, ExceptionTables } from './exception-tables.js';
import type { DataEmitter } from './globals.js';
import { type FunctionLines, findLines } from './lines.js';
import { Lowering, emitsNothing } from './lowering.js';
import { type Output, asListing } from './output.js';
import type { Sections } from './sections.js';
import type { Symbols } from './symbols.js';
import { Templates, checkFramePointers } from './templates.js';

export class FunctionEmitter {
  private readonly lowering: Lowering;
  private readonly unwinder: Unwinder;
  private readonly templates: () => Templates;

  constructor(
    private readonly module: Module,
    private readonly out: Output,
    private readonly symbols: Symbols,
    private readonly sections: Sections,
    private readonly data: DataEmitter,
    private readonly lineWriters: readonly LineWriter[],
    private readonly exceptions: ExceptionTables,
  ) {
    this.lowering = new Lowering(symbols);
    const dwarf = new DwarfUnwinder(out);
    this.unwinder = out.format.unwinder?.(out, dwarf) ?? dwarf;
    this.templates = lazy(this.createTemplates.bind(this));
  }

  /** `index` is its place among the module's functions. */
  emit(fn: MachineFunction, index: number, hooks: readonly EmitterHook[]): void {
    const { out, symbols } = this;
    const listing = asListing(out);
    const { debugInfo } = this.module;
    const { position, prefix, prologue } = fn.symbol;
    symbols.enter(fn, index);
    const [symbol, end] = [symbols.of(fn.symbol), symbols.label('func_end')];
    const directives = listing?.dialect.functionDirectives?.(fn, listing.nameOf(symbol));
    const lines = debugInfo && findLines(debugInfo, fn);

    symbol.type = 'function';
    out.switchTo(this.sections.of(fn.symbol));
    listing?.line('', `-- Begin function ${fn.name}`);
    listing?.declare(symbol);
    out.align(fn.align);
    listing?.declareType(symbol);
    for (const text of directives?.before ?? []) listing?.directive(text);
    if (prefix) this.prefix(prefix, position);
    listing?.annotate(`@${fn.name}`);
    out.label(symbol, position);
    for (const hook of hooks) hook.beginFunction?.(fn);
    const begin = lines && symbols.label('func_begin');
    if (begin) {
      out.label(begin);
      for (const writer of this.lineWriters) writer.beginFunction?.(fn, lines.start);
      for (const writer of this.lineWriters) writer.locate(lines.start);
    }
    const table = this.exceptions.open(fn);
    const unwinds = this.unwinder.begin(fn, symbol, table?.handler);
    for (const text of directives?.start ?? []) listing?.directive(text);
    if (prologue) this.data.data(prologue, position);
    this.blocks(fn, index, lines, unwinds, table);
    for (const hook of hooks) hook.endFunction?.(fn);
    for (const text of directives?.end ?? []) listing?.directive(text);
    out.label(end);
    out.setSize(symbol, new Expr(end, 0, undefined, symbol));
    if (unwinds) this.unwinder.end(fn);
    if (begin) for (const writer of this.lineWriters) writer.endFunction(fn.symbol, begin, end);
    if (table) this.exceptions.write(fn, table, end);
  }

  /** Where there are atoms, it starts the function's. */
  private prefix(data: readonly DataItem[], position: Position): void {
    if (this.out.format.atomPrefix !== undefined) this.out.label(this.symbols.tableLabel('prefix', 0));
    this.data.data(data, position);
  }

  private blocks(
    fn: MachineFunction,
    index: number,
    lines: FunctionLines | undefined,
    unwinds: boolean,
    table?: ExceptionTable,
  ): void {
    const { out, symbols, lowering } = this;
    const listing = asListing(out);
    const labels = listing && new BlockLabels(listing, fn, index);
    for (let block = fn.firstBlock; block; block = block.next) {
      out.align(block.align);
      if (block.address) {
        listing?.annotate('Block address taken');
        out.label(symbols.of(block.address));
      }
      if (labels) labels.print(block, symbols.of(block));
      else out.label(symbols.of(block));
      for (let mi = block.first; mi; mi = mi.next) {
        if (lines) this.locate(mi, lines);
        table?.note(mi);
        if (emitsNothing(mi)) this.describe(mi, unwinds);
        else if (mi.opcode === Pseudo.INLINEASM) this.inlineAssembly(mi);
        else {
          listing?.annotate(instructionComment(mi));
          out.instruction(lowering.lower(mi));
        }
      }
    }
  }

  private locate(mi: Instr, { rows }: FunctionLines): void {
    const row = rows.get(mi);
    for (const writer of this.lineWriters) {
      writer.reach?.(mi);
      if (row) writer.locate(row);
    }
  }

  private describe(mi: Instr, unwinds: boolean): void {
    const { registers } = this.module.machine.target;
    if (mi.opcode === Pseudo.CFI_INSTRUCTION && unwinds) this.unwinder.step(mi);
    else if (mi.opcode === Pseudo.IMPLICIT_DEF) {
      asListing(this.out)?.line('', `implicit-def: $${registers.info(mi.reg(0)).name}`);
    }
  }

  private inlineAssembly(mi: Instr): void {
    const listing = asListing(this.out);
    checkFramePointers(mi);
    listing?.directive(`${listing.dialect.comment}APP`);
    this.out.assemble(this.templates().linesOf(mi, listing ? '\t' : ''), mi.fn.subtarget);
    listing?.directive(`${listing.dialect.comment}NO_APP`);
  }

  private createTemplates(): Templates {
    this.symbols.describeGlobals();
    return new Templates(this.module.machine, this.symbols);
  }
}
