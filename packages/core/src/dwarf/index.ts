// Describes a module in DWARF 4: a line table, and one compile unit with its functions, variables and types. Only a module
// with debug information loads this.
import type { McSymbol } from '../contracts/mc-symbols.js';
import type { LineRow } from '../contracts/streamer.js';
import type { DebugInfo } from '../ir/debug-info.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Module } from '../ir/module.js';
import type { FileOutput, LineWriter } from '../mc/object-format.js';
import { UnitEncoder } from './encode.js';
import { DwarfFile, DwarfSection } from './file.js';
import { addInstances } from './instances.js';
import { Locator } from './locations.js';
import { Form } from './names.js';
import { OpenFunction } from './open-function.js';
import type { Scope } from './scopes.js';
import { Tree } from './tree.js';

export class DwarfWriter implements LineWriter {
  private readonly file: DwarfFile;
  /** Of all the functions so far. */
  private readonly scopes: Scope[] = [];
  private open: OpenFunction | undefined = undefined;

  constructor(
    module: Module,
    private readonly info: DebugInfo,
    output: FileOutput,
  ) {
    this.file = new DwarfFile(module, output);
  }

  beginFunction(fn: MachineFunction, start: LineRow): void {
    this.open = new OpenFunction(this.file, fn, start, this.info.localsOf(fn));
  }

  locate(row: LineRow): void {
    this.open?.scopes.enter(row);
    this.file.out.locate(row);
  }

  reach(mi: Instr): void {
    this.open?.reach(mi);
  }

  endFunction(_: unknown, begin: McSymbol, end: McSymbol): void {
    const { out } = this.file;
    this.open?.finish(begin, end);
    for (const scope of this.open?.scopes.all ?? []) this.scopes.push(scope);
    if (out.kind === 'object') out.endLines(end);
  }

  finish(): void {
    const { file, info, scopes } = this;
    const globals = info.globals();
    if (scopes.length === 0 && globals.length === 0) return;
    const { out } = file;
    const { debugAbbrev, debugInfo, debugLine } = out.format.sections;
    const [abbreviations, lines] = [
      new DwarfSection(out, debugAbbrev, 'abbrev'),
      new DwarfSection(out, debugLine, 'line'),
    ];
    const code = scopes.flatMap(({ parent, ranges }) => (parent ? [] : ranges));
    const tree = new Tree(file.module.source);
    Object.assign(tree.unit.attributes, {
      producer: info.producer,
      name: info.file,
      comp_dir: info.directory || undefined,
      language: info.language || undefined,
      stmt_list: lines.at(0),
      low_pc: code.length > 0 ? { kind: 'fixed', form: Form.address, size: file.wordSize, value: 0 } : undefined,
      ranges: code.length > 0 ? file.rangeList(code) : undefined,
    });
    const locator = new Locator(file);
    for (const { entry, pieces } of globals) tree.add(entry).attributes.location = locator.variable(pieces);
    for (const entry of info.retained()) tree.add(entry);
    addInstances(file, tree, scopes);

    // Even with no code there must be a line table, as it lists the files.
    if (code.length === 0) out.fileNumber(info.file);
    const encoder = new UnitEncoder(file);
    encoder.encode(tree.unit, abbreviations.at(0));
    abbreviations.write(encoder.abbreviations);
    new DwarfSection(out, debugInfo, 'info').write(encoder.info);
    file.writeLists();
    // The table itself is added after this label, when the file is assembled.
    lines.write();
  }
}
