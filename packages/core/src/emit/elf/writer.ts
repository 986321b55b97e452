// Turns a module into a relocatable ELF object.
import { NO_POSITION, type Position } from '../../diagnostics.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Module } from '../../ir/module.js';
import type { Addressable, DataItem, GlobalSymbol, GlobalVariable } from '../../ir/symbols.js';
import { fitsSigned } from '../../support/math.js';
import type { Subtarget } from '../../ir/machine.js';
import { partOf } from '../../contracts/target.js';
import {
  emitsNothing,
  isCommon,
  isWeak,
  needsAssembler,
  needsUnwindInfo,
  plainName,
  resolveAlias,
  sourceFileName,
} from '../common.js';
import { findLines } from '../debug/lines.js';
import { DebugSections, type LineStep } from '../debug/object-sections.js';
import type { ElfFormat, Emitter, ObjectOutput, Supplement } from '../formats.js';
import { COMMENT, STACK_NOTE, Sections, holdsZeros, isDefined } from '../sections.js';
import { Encoder, type Fixup, inField } from './encoder.js';
import { Binding, COMMON, ElfFile, type ElfSection, type ElfSymbol, SymbolType } from './file.js';
import { EH_FRAME, type UnwindStep, UnwindTable } from './unwind.js';

/** GNU's linker honours `SectionFlag.Retain` only in a file that is marked with this. */
const GNU_ABI = [3];

const VISIBILITIES = { default: 0, hidden: 2, protected: 3 };

/** Something that has no symbol of its own: a block, a jump table or a pooled constant. */
interface Spot {
  readonly section: ElfSection;
  readonly offset: number;
}

/** An address in data. It waits for the end, when a difference of two symbols may turn out to be a constant. */
interface DataAddress extends Spot {
  readonly item: Extract<DataItem, { kind: 'address' }>;
  readonly position: Position;
}

export class ElfWriter implements Emitter<Uint8Array> {
  private readonly format: ElfFormat;
  private readonly wordSize: number;
  private readonly file: ElfFile;
  private readonly sections: Sections;
  private readonly encoder: Encoder;
  private readonly symbols = new Map<Addressable, ElfSymbol>();
  private readonly addresses: DataAddress[] = [];
  private readonly subtargets = new Set<Subtarget>();
  private readonly supplements: readonly Supplement[];
  private readonly unwindTables = new Map<ElfSection, UnwindTable>();
  private readonly debug: DebugSections | undefined;

  constructor(private readonly module: Module) {
    const { target, dataLayout } = module.machine;
    this.format = partOf(target, 'elf');
    this.wordSize = dataLayout.pointerType().bytes;
    this.file = new ElfFile(
      this.format,
      this.format.explicitAddends(module.machine),
      this.wordSize,
      !dataLayout.isBigEndian,
      sourceFileName(module),
    );
    this.sections = new Sections(module);
    this.encoder = new Encoder(target, this.format);
    this.supplements = this.format.supplements?.(module, this.output()) ?? [];
    this.debug =
      module.debugInfo &&
      new DebugSections(
        module.debugInfo,
        this.file,
        this.wordSize,
        this.refer.bind(this),
        this.format.debugSectionType,
      );
    this.followModuleAssembly();
  }

  addFunction(fn: MachineFunction): void {
    this.subtargets.add(fn.subtarget);
    const section = this.file.section(this.sections.of(fn.symbol));
    const { bytes } = section;
    const start = section.alignTo(fn.align, this.format.codeFill);
    const blockOffsets = new Uint32Array(fn.blockLimit);
    const fixups = this.encoder.begin(bytes);
    const steps: UnwindStep[] = [];
    const { debug } = this;
    const lines = debug && findLines(debug.info, fn);
    const lineSteps: LineStep[] = lines ? [{ offset: 0, row: lines.start }] : [];
    for (let block = fn.firstBlock; block; block = block.next) {
      const offset = (blockOffsets[block.id] = section.alignTo(block.align, this.format.codeFill));
      if (block.address) this.define(block.address, section, offset, 0);
      for (let mi = block.first; mi; mi = mi.next) {
        const row = lines?.rows.get(mi);
        if (row) lineSteps.push({ offset: bytes.length - start, row });
        if (!emitsNothing(mi)) this.encoder.encode(mi);
        else if (mi.opcode === Pseudo.CFI_INSTRUCTION)
          steps.push({ offset: bytes.length - start, directive: mi.object(0, 'cfi') });
      }
    }
    const size = bytes.length - start;
    this.define(fn.symbol, section, start, size).type = SymbolType.Function;
    if (needsUnwindInfo(fn)) this.addUnwindInfo({ section, offset: start }, size, steps, undefined);
    if (debug) this.addUnwindInfo({ section, offset: start }, size, steps, debug);
    if (lines) debug.addFunction(section, start, size, lineSteps);

    const tables = this.addTables(fn, section, blockOffsets);
    for (const fixup of fixups) {
      const { symbol } = fixup;
      this.resolve(
        fixup,
        section,
        symbol.kind === 'block' ? { section, offset: blockOffsets[symbol.id] } : tables.get(symbol),
      );
    }
    for (const supplement of this.supplements) supplement.addFunction?.(fn);
  }

  finish(): Uint8Array {
    const { module, file, wordSize } = this;
    const defined = [...module.globals.values()].filter(
      (symbol) => !this.supplements.some((supplement) => supplement.addGlobal?.(symbol)) && isDefined(symbol),
    );
    for (const symbol of defined) if (symbol.kind === 'variable') this.addVariable(symbol);
    for (const symbol of defined) {
      if (symbol.kind !== 'alias') continue;
      const { base, offset } = resolveAlias(module, symbol);
      const { section, value, size, type } = this.symbolOf(base);
      Object.assign(this.symbolOf(symbol), { section, type, value: value + offset, size: Math.max(0, size - offset) });
    }
    for (const { section, function: symbol } of this.sections.initializers()) {
      this.addData(
        file.section(section),
        wordSize,
        [{ kind: 'address', size: wordSize, symbol, offset: 0 }],
        symbol.position,
      );
    }
    for (const supplement of this.supplements) supplement.finish?.();
    for (const address of this.addresses) this.resolveAddress(address);
    for (const [symbol, { section }] of this.symbols) {
      if (section !== 0 || symbol.kind !== 'block-address') continue;
      throw module.source.error(
        symbol.function.position,
        `the address of block '${symbol.name}' is taken, but it has no code`,
      );
    }

    this.debug?.finish();
    for (const producer of module.producers) file.section(COMMENT).bytes.string(producer);
    file.section(STACK_NOTE);
    const subtargets = this.subtargets.size > 0 ? [...this.subtargets] : [module.machine.subtarget];
    for (const { section, align, bytes } of this.format.extraSections?.(subtargets) ?? []) {
      this.addData(file.section(section), align, [{ kind: 'bytes', bytes }], NO_POSITION);
    }
    const retains = [...module.globals.values()].some(({ retained }) => retained);
    return file.write(this.format.flags(subtargets), this.format.osAbi?.(module) ?? (retains ? GNU_ABI : []));
  }

  /** C++ libraries name a symbol this way to have its definition linked. Nothing else can be done without an assembler. */
  private followModuleAssembly(): void {
    const { module } = this;
    for (const { text, position } of module.assembly) {
      const name = /^\s*\.globa?l\s+([\w.$]+)\s*$/.exec(text)?.[1];
      if (name === undefined || module.globals.get(name)?.hasLocalLinkage)
        throw needsAssembler(module, position, 'module-level inline assembly');
      this.file.named(name);
    }
  }

  private output(): ObjectOutput {
    return {
      addVariable: (variable) => {
        this.addVariable(variable);
      },
      addData: (header, align, items, fill) => {
        const section = this.file.section(header);
        section.alignTo(align, fill);
        return this.addData(section, align, items, NO_POSITION);
      },
      protect: (symbol) => {
        this.symbolOf(symbol).visibility ||= VISIBILITIES.protected;
      },
      defineReserved: (variable, index, value) => {
        this.define(variable, index, value, variable.size).type = SymbolType.Object;
      },
    };
  }

  private addTables(fn: MachineFunction, code: ElfSection, blockOffsets: Uint32Array): Map<Addressable, Spot> {
    const spots = new Map<Addressable, Spot>();
    if (fn.constantPool.length + fn.jumpTables.length === 0) return spots;
    const { format, wordSize } = this;
    const section = this.file.section(this.sections.tablesOf(fn.symbol));
    for (const constant of fn.constantPool) {
      spots.set(constant, {
        section,
        offset: this.addData(section, constant.align, constant.data, fn.symbol.position),
      });
    }
    const type = format.jumpTableRelocation?.(fn.machine) ?? format.absolute[wordSize];
    for (const table of fn.jumpTables) {
      spots.set(table, { section, offset: section.alignTo(wordSize) });
      for (const { id } of table.targets) {
        const spot = { section, offset: section.bytes.skip(wordSize) };
        this.relocateData(spot, wordSize, type, code.symbol, blockOffsets[id], fn.symbol.position);
      }
    }
    return spots;
  }

  /** For debuggers if `debug` is given, or else for the program itself. */
  private addUnwindInfo(
    start: Spot,
    size: number,
    steps: readonly UnwindStep[],
    debug: DebugSections | undefined,
  ): void {
    const { format, wordSize, unwindTables } = this;
    if (!format.unwind) return;
    const section = debug?.section('frame') ?? this.file.section(EH_FRAME);
    section.alignTo(wordSize);
    const { registers } = this.module.machine.target;
    const table =
      unwindTables.get(section) ?? new UnwindTable(section.bytes, registers, wordSize, format.unwind, !debug);
    unwindTables.set(section, table);
    const offset = table.addFunction(size, steps);
    if (debug) {
      this.refer(section, offset - 4, 4, section, 0);
      this.refer(section, offset, wordSize, start.section, start.offset);
    } else
      this.relocateData({ section, offset }, 4, format.relative[4], start.section.symbol, start.offset, NO_POSITION);
  }

  private refer(section: ElfSection, offset: number, size: number, to: ElfSection, addend: number): void {
    this.relocateData({ section, offset }, size, this.format.absolute[size], to.symbol, addend, NO_POSITION);
  }

  private resolve(
    { mi, offset, place, relocation, symbol, addend }: Fixup,
    section: ElfSection,
    spot: Spot | undefined,
  ): void {
    const { type, field = Number, pcRelative } = relocation;
    addend += spot?.offset ?? 0;
    let value = this.file.explicitAddends ? 0 : field(addend);
    if (pcRelative && spot?.section === section) {
      value = field(addend - offset);
      if (!fitsSigned(value, place.width)) throw mi.fn.error(mi, `the target of ${mi.opcode.name} is out of its reach`);
    } else section.relocations.push({ offset, type, symbol: spot?.section.symbol ?? this.symbolOf(symbol), addend });
    section.bytes.set(offset, 4, section.bytes.word(offset) | inField(place, value));
  }

  private addVariable(variable: GlobalVariable): void {
    const { size, align, data = [], position } = variable;
    let symbol: ElfSymbol;
    if (isCommon(variable)) symbol = this.define(variable, COMMON, align, Math.max(1, size));
    else {
      const section = this.file.section(this.sections.of(variable));
      const isZeros = holdsZeros(section.header);
      symbol = this.define(variable, section, this.addData(section, align, isZeros ? [] : data, position), size);
      if (isZeros) section.zeros += size;
    }
    if (!variable.threadLocal) symbol.type = SymbolType.Object;
  }

  /** Returns where it starts. */
  private addData(section: ElfSection, align: number, items: readonly DataItem[], position: Position): number {
    const start = section.alignTo(align);
    for (const item of items) {
      if (item.kind === 'bytes') section.bytes.append(item.bytes);
      else {
        const offset = section.bytes.skip(item.size);
        if (item.kind === 'address') this.addresses.push({ section, offset, item, position });
      }
    }
    return start;
  }

  private resolveAddress(address: DataAddress): void {
    const { section, offset, item, position } = address;
    const { absolute, relative } = this.format;
    const symbol = this.symbolOf(item.symbol);
    const base = item.base && this.symbolOf(item.base);
    if (!base) this.relocateData(address, item.size, absolute[item.size], symbol, item.offset, position);
    else if (base.section === symbol.section && typeof base.section !== 'number') {
      section.bytes.set(offset, item.size, symbol.value + item.offset - base.value);
    } else {
      const type = base.section === section ? relative[item.size] : undefined;
      this.relocateData(address, item.size, type, symbol, item.offset + offset - base.value, position);
    }
  }

  private relocateData(
    { section, offset }: Spot,
    size: number,
    type: number | undefined,
    symbol: ElfSymbol,
    addend: number,
    position: Position,
  ): void {
    if (type === undefined) {
      throw this.module.source.error(
        position,
        `no relocation can give this ${size}-byte expression in '${symbol.name}'`,
      );
    }
    if (!this.file.explicitAddends) section.bytes.set(offset, size, addend);
    section.relocations.push({ offset, type, symbol, addend });
  }

  private define(what: Addressable, section: ElfSection | number, value: number, size: number): ElfSymbol {
    return Object.assign(this.symbolOf(what), { section, value, size });
  }

  private symbolOf(what: Addressable): ElfSymbol {
    let symbol = this.symbols.get(what);
    if (!symbol) this.symbols.set(what, (symbol = this.createSymbol(what)));
    return symbol;
  }

  private createSymbol(what: Addressable): ElfSymbol {
    switch (what.kind) {
      case 'variable':
      case 'function':
      case 'alias':
        return this.createGlobal(what);
      case 'external':
      case 'label':
        return this.file.named(what.name);
      default:
        return this.file.addSymbol(`.Ltmp${this.symbols.size}`);
    }
  }

  private createGlobal(global: GlobalSymbol): ElfSymbol {
    const name = plainName(global.name);
    const symbol = global.linkage === 'private' ? this.file.addSymbol(`.L${name}`) : this.file.named(name);
    symbol.binding = global.hasLocalLinkage ? Binding.Local : isWeak(global) ? Binding.Weak : Binding.Global;
    symbol.visibility = VISIBILITIES[global.visibility];
    if (global.threadLocal) symbol.type = SymbolType.ThreadLocal;
    return symbol;
  }
}
