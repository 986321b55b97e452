// Prints a module as assembly, in the layout that LLVM's tests expect.
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { type Loop, findLoops } from '../../analysis/loops.js';
import { MemFlag } from '../../ir/memory.js';
import type { Module } from '../../ir/module.js';
import type { CfiDirective } from '../../ir/operand.js';
import type { GlobalAlias, GlobalVariable } from '../../ir/symbols.js';
import type { Subtarget } from '../../ir/machine.js';
import { partOf } from '../../contracts/target.js';
import { emitsNothing, isCommon, needsUnwindInfo, resolveAlias, sourceFileName } from '../common.js';
import { DebugDirectives } from '../debug/directives.js';
import { findLines } from '../debug/lines.js';
import type { AssemblyDialect, Emitter, Supplement } from '../formats.js';
import { STACK_NOTE, Sections, holdsZeros, isDefined } from '../sections.js';
import { InstructionPrinter } from './instructions.js';
import { Listing } from './listing.js';
import { loopComments } from './loop-comments.js';
import { Names, quoted, withOffset } from './names.js';
import { TemplatePrinter } from './templates.js';

export class AssemblyPrinter implements Emitter<string> {
  private readonly dialect: AssemblyDialect;
  private readonly names: Names;
  private readonly sections: Sections;
  private readonly instructions: InstructionPrinter;
  private readonly out: Listing;
  private readonly supplements: readonly Supplement[];
  private readonly subtargets = new Set<Subtarget>();
  private readonly templates: TemplatePrinter;
  private readonly debug: DebugDirectives | undefined;
  private mayUnwind = false;

  constructor(private readonly module: Module) {
    const { target, dataLayout } = module.machine;
    this.dialect = partOf(target, 'assembly');
    this.names = new Names(module, this.dialect);
    this.sections = new Sections(module);
    this.instructions = new InstructionPrinter(target, this.dialect, this.names);
    this.out = new Listing(this.names, this.dialect.comment);
    this.supplements = this.dialect.supplements?.(module, this.out) ?? [];
    const { prefix } = this.names;
    this.templates = new TemplatePrinter(module, this.out, this.instructions, {
      comment: this.dialect.comment,
      private: prefix,
    });
    this.debug =
      module.debugInfo && new DebugDirectives(module.debugInfo, this.out, prefix, dataLayout.pointerType().bytes);
    if (module.assembly.length > 0) this.templates.printModuleLevel();
  }

  addFunction(fn: MachineFunction, index: number): void {
    const { out, names, debug } = this;
    this.subtargets.add(fn.subtarget);
    names.functionIndex = index;
    const name = names.of(fn.symbol);
    const end = `${names.prefix}func_end${index}`;
    const directives = this.dialect.functionDirectives?.(fn, name);
    const unwinds = !this.dialect.omitsUnwindInfo && (needsUnwindInfo(fn) || debug !== undefined);
    const lines = debug && findLines(debug.info, fn);
    this.mayUnwind ||= needsUnwindInfo(fn);

    out.switchTo(this.sections.of(fn.symbol));
    out.line('', `-- Begin function ${fn.name}`);
    out.declare(fn.symbol, true);
    out.align(fn.align);
    out.directive(`.type\t${name},@function`);
    for (const text of directives?.before ?? []) out.directive(text);
    out.line(`${name}:`, `@${fn.name}`);
    if (lines) debug.beginFunction(index, end, lines.start);
    if (unwinds) out.directive('.cfi_startproc');
    for (const text of directives?.start ?? []) out.directive(text);
    const referenced = referencedBlocks(fn);
    const loops = findLoops(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      this.blockLabel(block, referenced.has(block), loops[block.id]);
      for (let mi = block.first; mi; mi = mi.next) {
        const row = lines?.rows.get(mi);
        if (row) debug?.locate(row);
        this.instruction(mi, unwinds);
      }
    }
    for (const text of directives?.end ?? []) out.directive(text);
    out.line(`${end}:`);
    out.directive(`.size\t${name}, ${end}-${name}`);
    if (unwinds) out.directive('.cfi_endproc');
    this.tables(fn);
    for (const supplement of this.supplements) supplement.addFunction?.(fn);
    out.line('', '-- End function');
    out.flush();
  }

  finish(): string {
    const { out, module } = this;
    for (const symbol of module.globals.values()) {
      if (this.supplements.some((supplement) => supplement.addGlobal?.(symbol))) continue;
      if (!isDefined(symbol)) out.declare(symbol, false);
      else if (symbol.kind === 'variable') this.variable(symbol);
      else if (symbol.kind === 'alias') this.alias(symbol);
    }
    const size = module.machine.dataLayout.pointerType().bytes;
    for (const { section, function: symbol } of this.sections.initializers()) {
      out.switchTo(section);
      out.align(size);
      out.data([{ kind: 'address', size, symbol, offset: 0 }]);
    }
    for (const supplement of this.supplements) supplement.finish?.();
    this.debug?.finish();
    for (const producer of module.producers) out.directive(`.ident\t${quoted(producer)}`);
    out.switchTo(STACK_NOTE);

    // The header comes last, when it is known what the functions need.
    const subtargets = this.subtargets.size > 0 ? [...this.subtargets] : [module.machine.subtarget];
    const header = [...(this.dialect.fileHeader?.(subtargets) ?? []), `.file\t${quoted(sourceFileName(module))}`];
    if (this.debug && !this.dialect.omitsUnwindInfo) {
      header.push(`.cfi_sections ${this.mayUnwind ? '.eh_frame, ' : ''}.debug_frame`);
    }
    return header.map((text) => `\t${text}\n`).join('') + out.toString();
  }

  private blockLabel(block: Block, referenced: boolean, loop: Loop | undefined): void {
    const { out, names } = this;
    out.align(block.align);
    if (block.address) out.line(`${names.of(block.address)}:`, 'Block address taken');
    const labelled = referenced || block.predecessors.some((from) => from !== block.prev || endsInBarrier(from));
    const comments = loop ? loopComments(block, loop, names.functionIndex) : [];
    if (block.name !== undefined && !/^\d+$/.test(block.name)) comments.unshift(`%${block.name}`);
    out.line(labelled ? `${names.of(block)}:` : `${this.dialect.comment} %bb.${block.id}:`, comments.at(0));
    for (let i = 1; i < comments.length; i++) out.line('', comments[i]);
  }

  private instruction(mi: Instr, unwinds: boolean): void {
    const { out } = this;
    if (!emitsNothing(mi)) {
      if (mi.opcode === Pseudo.INLINEASM) this.templates.print(mi);
      else out.line(this.instructions.print(mi), spillComment(mi));
    } else if (mi.opcode === Pseudo.CFI_INSTRUCTION && unwinds) out.directive(this.cfi(mi.object(0, 'cfi')));
    else if (mi.opcode === Pseudo.IMPLICIT_DEF)
      out.line('', `implicit-def: $${this.module.machine.target.registers.info(mi.reg(0)).name}`);
  }

  private cfi({ directive, register, offset }: CfiDirective): string {
    const number = register && this.module.machine.target.registers.info(register).dwarf;
    return `.cfi_${directive} ${[number, offset].filter((field) => field !== undefined).join(', ')}`.trimEnd();
  }

  private tables(fn: MachineFunction): void {
    const { out, names } = this;
    if (fn.constantPool.length + fn.jumpTables.length === 0) return;
    out.switchTo(this.sections.tablesOf(fn.symbol));
    for (const constant of fn.constantPool) {
      out.align(constant.align);
      out.line(`${names.of(constant)}:`);
      out.data(constant.data);
    }
    const size = fn.machine.dataLayout.pointerType().bytes;
    const entry = this.dialect.jumpTableDirective?.(fn.machine) ?? `.${size}byte`;
    for (const table of fn.jumpTables) {
      out.align(size);
      out.line(`${names.of(table)}:`);
      for (const block of table.targets) out.directive(`${entry}\t${names.of(block)}`);
    }
  }

  private variable(symbol: GlobalVariable): void {
    const { out } = this;
    const name = this.names.of(symbol);
    out.directive(`.type\t${name},@object`, `@${symbol.name}`);
    if (isCommon(symbol)) {
      out.declare(symbol, false);
      out.directive(`.comm\t${name},${Math.max(1, symbol.size)},${symbol.align}`);
      return;
    }
    const section = this.sections.of(symbol);
    out.switchTo(section);
    out.declare(symbol, true);
    out.align(symbol.align);
    out.line(`${name}:`);
    out.data(holdsZeros(section) ? [{ kind: 'zeros', size: symbol.size }] : (symbol.data ?? []));
    out.directive(`.size\t${name}, ${symbol.size}`);
    out.flush();
  }

  private alias(symbol: GlobalAlias): void {
    const { base, offset } = resolveAlias(this.module, symbol);
    this.out.declare(symbol, true);
    this.out.line(`${this.names.of(symbol)} = ${withOffset(this.names.of(base), offset)}`);
  }
}

function referencedBlocks(fn: MachineFunction): Set<Block> {
  const blocks = new Set(fn.jumpTables.flatMap((table) => table.targets));
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands; i++) {
        const named = mi.objectIf(i, 'block') ?? mi.objectIf(i, 'symbol')?.symbol;
        if (named?.kind === 'block') blocks.add(named);
      }
    }
  }
  return blocks;
}

function endsInBarrier({ last }: Block): boolean {
  return (last?.has(InstrFlag.Bundled) ? last.prev : last)?.opcode.isBarrier ?? false;
}

function spillComment({ memory }: Instr): string | undefined {
  const access = memory.at(0);
  if (access?.base?.kind !== 'frame-object' || access.base.type !== 'spill-slot') return undefined;
  return `${access.bytes}-byte Folded ${access.has(MemFlag.Load) ? 'Reload' : 'Spill'}`;
}
