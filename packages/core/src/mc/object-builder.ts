// Builds the contents of an object file, in no format's terms. Instructions are encoded as they come, and fragments and
// fixups are settled after each function, so that little but bytes and relocations is kept.
import type { FixupKind } from '../contracts/encoding.js';
import { type McInst, type Origin, errorAt } from '../contracts/mc-inst.js';
import { Expr, type McSymbol, type Section, SectionFlag } from '../contracts/mc-symbols.js';
import type { AssemblyText, LineRow, ObjectStreamer } from '../contracts/streamer.js';
import { type GiselError, NO_POSITION, type SourceFile } from '../diagnostics.js';
import type { Machine, Subtarget } from '../ir/machine.js';
import { lazy } from '../support/memo.js';
import { Assembler } from './assembler/assembler.js';
import { Bytes } from './bytes.js';
import { FrameTable, type FunctionFrame } from './dwarf/frames.js';
import { LineTable } from './dwarf/line-table.js';
import { Encoder, type EncoderHost } from './encoder.js';
import { DATA_FIXUPS } from './fixups.js';
import type { FileFormat, ObjectContents } from './object-format.js';
import { Resolver } from './resolver.js';
import { type Filler, SectionContents } from './section-contents.js';
import type { FileStreamer, FrameTables } from './streamer.js';
import { SymbolTable } from './symbol-table.js';

export class ObjectBuilder implements ObjectStreamer, FileStreamer, EncoderHost {
  readonly kind = 'object';
  readonly symbols: SymbolTable;
  /** By name and group. */
  private readonly sections = new Map<string, SectionContents>();
  private readonly unsettled = new Set<SectionContents>();
  private readonly encoder: Encoder;
  private readonly resolver: Resolver;
  private readonly assembler: () => Assembler;
  private readonly frameTables = new Map<Section, FrameTable>();
  private readonly lines = new LineTable();
  private frames: FunctionFrame[] = [];
  private openFrame: FunctionFrame | undefined = undefined;
  private entered: SectionContents | undefined = undefined;

  /** Without `relocates`, whatever refers to a place outside its section takes its longest form. */
  constructor(
    readonly machine: Machine,
    readonly source: SourceFile,
    readonly format: FileFormat,
    private readonly relocates = true,
  ) {
    this.symbols = new SymbolTable(format.privatePrefix);
    this.encoder = new Encoder(machine, this);
    this.resolver = new Resolver(machine, source, format);
    this.assembler = lazy(this.createAssembler.bind(this));
  }

  get current(): SectionContents {
    return (this.entered ??= this.contentsOf(this.format.sections.code));
  }

  find(name: string, group?: string): Section | undefined {
    return this.sections.get(keyOf(name, group))?.header;
  }

  symbolNamed(name: string): McSymbol {
    return this.symbols.named(name);
  }

  switchTo(section: Section): void {
    this.entered = this.contentsOf(section);
  }

  align(bytes: number, fill?: { size: number; value: number }, most?: number): void {
    const { current, machine } = this;
    if (bytes === 1) return;
    let filler: Filler | undefined = current.flags & SectionFlag.Execute ? machine.target.machineCode?.nops : undefined;
    if (fill) filler = [[...new Bytes(current.bytes.littleEndian).integer(fill.size, fill.value).contents]];
    current.alignTo(bytes, filler, most);
  }

  label(symbol: McSymbol, origin: Origin = NO_POSITION): void {
    if (!symbol.isTemporary && this.format.atomPrefix !== undefined) this.current.atom = symbol;
    this.current.define(this.fresh(symbol, origin));
  }

  /** A new label at this place. */
  here(): McSymbol {
    const label = this.symbols.label();
    this.current.define(label);
    return label;
  }

  bytes(bytes: Uint8Array, origin: Origin = NO_POSITION): void {
    if (this.current.header.type === 'zeros' && bytes.every((byte) => byte === 0)) this.fill(bytes.length, 1, 0);
    else this.writable(origin).bytes.append(bytes);
  }

  fill(count: number, size: number, value: number | bigint, origin: Origin = NO_POSITION): void {
    const { current } = this;
    if (Number(value) !== 0) {
      const { bytes } = this.writable(origin);
      const start = bytes.length;
      if (count > 0) bytes.integer(size, value);
      if (count > 1) bytes.repeat(start, count);
    } else if (current.header.type === 'zeros') current.zeros += count * size;
    else current.bytes.skip(count * size);
  }

  value(size: number, value: number | bigint | Expr, origin: Origin = NO_POSITION): void {
    if (value instanceof Expr) this.writable(origin).addFixup(DATA_FIXUPS[size], value, origin);
    this.fill(1, size, value instanceof Expr ? 0 : value, origin);
  }

  instruction(inst: McInst): void {
    this.encoder.encode(inst, this.writable(inst.origin));
  }

  common(symbol: McSymbol, size: number, align: number, origin: Origin): void {
    if (symbol.binding !== 'local') {
      Object.assign(this.fresh(symbol, origin), { size, common: { align }, binding: symbol.binding ?? 'global' });
      return;
    }
    const { entered } = this;
    this.switchTo(this.format.sections.zeros);
    this.align(align);
    this.label(symbol, origin);
    this.fill((symbol.size = size), 1, 0);
    this.entered = entered;
  }

  reserve(symbol: McSymbol, size: number, align: number, reservedSection: number): void {
    Object.assign(symbol, { size, type: 'object', binding: 'global', common: { align, reservedSection } });
  }

  assign(symbol: McSymbol, value: Expr | bigint, origin: Origin): void {
    // A name for a value may be given another.
    if (symbol.value === undefined) this.fresh(symbol, origin);
    symbol.value = value;
  }

  setSize(symbol: McSymbol, size: number | Expr): void {
    symbol.size = size;
  }

  beginFrame(tables: FrameTables, origin: Origin): void {
    if (this.openFrame) throw this.error(origin, 'call frame information has begun already');
    const start = this.here();
    this.openFrame = { tables, start, end: start, steps: [] };
  }

  frameDirective(name: string, operands: readonly number[], origin: Origin): void {
    this.frameAt(origin).steps.push({ label: this.here(), name, operands, origin });
  }

  endFrame(origin: Origin): void {
    this.frames.push({ ...this.frameAt(origin), end: this.here() });
    this.openFrame = undefined;
  }

  locate(row: LineRow): void {
    this.lines.add(this.here(), row);
  }

  /** In the line table. */
  fileNumber(file: string): number {
    return this.lines.fileNumber(file);
  }

  /** Ends the code that `locate` has described. */
  endLines(end: McSymbol): void {
    this.lines.endSequence(end);
  }

  /** Afterwards it is back in the section that it was in. */
  assemble(lines: readonly AssemblyText[], subtarget: Subtarget): void {
    const { entered } = this;
    this.assembler().assemble(lines, subtarget);
    this.entered = entered;
  }

  expand(text: string, inst: McInst): readonly (McInst | McSymbol)[] {
    return this.assembler().expand(text, inst);
  }

  canRelocate(kind: FixupKind, modifier: string | undefined): boolean {
    return this.relocates && this.format.canRelocate(kind, modifier);
  }

  identify(producer: string): void {
    const { comment } = this.format.sections;
    if (comment) this.contentsOf(comment).bytes.string(producer);
  }

  flush(): void {
    for (const section of this.unsettled) this.resolver.add(section, section.settle());
    this.unsettled.clear();
    if (this.entered) this.unsettled.add(this.entered);
    const { sections } = this.format;
    for (const frame of this.frames) {
      if (frame.tables.loaded) this.frameTable(sections.unwind)?.add(frame);
      if (frame.tables.debug) this.frameTable(sections.debugFrame)?.add(frame);
    }
    this.frames = [];
  }

  finish(): ObjectContents {
    if (this.openFrame) throw this.error(NO_POSITION, 'a .cfi_startproc has no .cfi_endproc');
    this.flush();
    if (!this.lines.isEmpty) this.lines.write(this.contentsOf(this.format.sections.debugLine), this.wordSize);
    const sections = [...this.sections.values()];
    for (const section of sections) {
      this.resolver.add(section, section.settle());
      if (section.size >= 2 ** (8 * Math.max(4, this.wordSize)))
        throw this.error(NO_POSITION, `the section '${section.header.name}' is larger than the address space`);
    }
    const symbols = [...this.symbols.all];
    return { sections, symbols, relocations: this.resolver.finish(symbols) };
  }

  error(origin: Origin, message: string): GiselError {
    return errorAt(this.source, origin, message);
  }

  private get wordSize(): number {
    return this.machine.dataLayout.pointerType().bytes;
  }

  private createAssembler(): Assembler {
    return new Assembler(this);
  }

  private contentsOf(section: Section): SectionContents {
    const key = keyOf(section.name, section.group);
    let contents = this.sections.get(key);
    if (!contents)
      this.sections.set(key, (contents = new SectionContents(section, !this.machine.dataLayout.isBigEndian)));
    contents.flags |= section.flags;
    this.unsettled.add(contents);
    return contents;
  }

  private writable(origin: Origin): SectionContents {
    const { current } = this;
    if (current.header.type === 'zeros') throw this.error(origin, `'${current.header.name}' can hold only zeros`);
    return current;
  }

  private fresh(symbol: McSymbol, origin: Origin): McSymbol {
    if (symbol.isDefined) throw this.error(origin, `'${symbol.name}' is defined twice`);
    return symbol;
  }

  private frameAt(origin: Origin): FunctionFrame {
    if (this.openFrame) return this.openFrame;
    throw this.error(
      origin,
      'this code has no call frame information to add to: give its function the uwtable attribute',
    );
  }

  private frameTable(section: Section): FrameTable | undefined {
    const { machineCode, registers } = this.machine.target;
    if (!machineCode?.entryState) return undefined;
    let table = this.frameTables.get(section);
    if (!table) {
      const { source, wordSize, format } = this;
      const context = { registers, source, wordSize, entry: machineCode.entryState, isWide: format.hasWideFrames };
      this.frameTables.set(section, (table = new FrameTable(this.contentsOf(section), this.symbols, context)));
    }
    return table;
  }
}

const keyOf = (name: string, group: string | undefined): string => (group === undefined ? name : `${name}\0${group}`);
