// The one walk over a module. It takes finished functions one at a time, then adds the module's data, and gives all of
// it to the assembly printer or to an object file.
import type { EmitterHook } from '../contracts/streamer.js';
import { partOf } from '../contracts/target.js';
import * as dwarfWriter from '../dwarf/index.js';
import type { MachineFunction } from '../ir/function.js';
import type { Subtarget } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import { ObjectBuilder } from '../mc/object-builder.js';
import type { LineWriter } from '../mc/object-format.js';
import { openFormat } from '../mc/open-format.js';
import { AssemblyPrinter } from '../mc/printer/assembly-printer.js';
import { needsUnwindInfo } from '../contracts/frame-attributes.js';
import { ExceptionTables } from './exception-tables.js';
import { FunctionEmitter } from './functions.js';
import { DataEmitter } from './globals.js';
import { type Output, asListing } from './output.js';
import { Sections, isDefined } from './sections.js';
import { Symbols } from './symbols.js';

export abstract class ModuleEmitter<Result, Out extends Output = Output> {
  protected readonly symbols: Symbols;
  protected mayUnwind = false;
  private readonly functions: FunctionEmitter;
  private readonly data: DataEmitter;
  private readonly exceptions: ExceptionTables;
  private readonly hooks: readonly EmitterHook[];
  private readonly lineWriters: readonly LineWriter[];
  private readonly subtargets = new Set<Subtarget>();

  constructor(
    protected readonly module: Module,
    protected readonly out: Out,
  ) {
    const sections = new Sections(module, out.format);
    this.symbols = new Symbols(module, out);
    this.data = new DataEmitter(module, out, this.symbols, sections);
    const dwarf = module.debugInfo && new dwarfWriter.DwarfWriter(module, module.debugInfo, this.data);
    this.lineWriters = dwarf ? (out.format.lineWriters?.(this.data, dwarf) ?? [dwarf]) : [];
    this.exceptions = new ExceptionTables(this.data, this.symbols, sections);
    this.functions = new FunctionEmitter(
      module,
      out,
      this.symbols,
      sections,
      this.data,
      this.lineWriters,
      this.exceptions,
    );
    const own = out.format.emitterHook?.(this.data);
    this.hooks = [...(module.machine.target.emitterHooks?.(module, this.data) ?? []), ...(own ? [own] : [])];
    if (module.assembly.length > 0) this.moduleAssembly();
  }

  /** `index` is its place among the module's functions. */
  addFunction(fn: MachineFunction, index: number): void {
    this.subtargets.add(fn.subtarget);
    this.mayUnwind ||= needsUnwindInfo(fn);
    this.functions.emit(fn, index, this.hooks);
    this.data.tables(fn);
    for (const hook of this.hooks) hook.addFunction?.(fn);
    asListing(this.out)?.line('', '-- End function');
    this.out.flush();
  }

  finish(): Result {
    const { module, out, data, hooks } = this;
    const { machine, sourceName } = module;
    for (const global of module.globals.values())
      if (!hooks.some((hook) => hook.addGlobal?.(global))) data.global(global);
    data.initializers();
    this.exceptions.finish();
    for (const hook of hooks) hook.finish?.();
    for (const writer of this.lineWriters) writer.finish();
    for (const producer of module.producers) out.identify(producer);
    out.format.endFile?.(out);
    const subtargets = this.subtargets.size > 0 ? [...this.subtargets] : [machine.subtarget];
    return this.write(sourceName.slice(sourceName.lastIndexOf('/') + 1), subtargets);
  }

  /** `subtargets` are those of the module's functions, or else the machine's own. */
  protected abstract write(fileName: string, subtargets: readonly Subtarget[]): Result;

  /** Front ends name the processor on each function, so this is taken to be for that of the first. */
  private moduleAssembly(): void {
    const { module, out } = this;
    const first = [...module.globals.values()].filter((global) => global.kind === 'function').find(isDefined);
    this.symbols.describeGlobals();
    out.switchTo(out.format.sections.code);
    out.assemble(module.assembly, first ? module.machine.subtargetOf(first, module.source) : module.machine.subtarget);
    asListing(out)?.forgetSection();
  }
}

export class AssemblyEmitter extends ModuleEmitter<string, AssemblyPrinter> {
  constructor(module: Module) {
    super(module, new AssemblyPrinter(module.machine, module.source, openFormat(module)));
  }

  /** The header comes last, when it is known what the functions need. */
  protected write(fileName: string, subtargets: readonly Subtarget[]): string {
    const { dialect, format } = this.out;
    return this.out.finish([...(dialect.fileHeader?.(subtargets) ?? []), ...format.header(fileName, this.mayUnwind)]);
  }
}

export class ObjectEmitter extends ModuleEmitter<Uint8Array, ObjectBuilder> {
  constructor(module: Module) {
    const { machine, source } = module;
    if (!machine.target.objectFormat) partOf(machine.target, 'elf');
    super(module, new ObjectBuilder(machine, source, openFormat(module)));
  }

  protected write(fileName: string, subtargets: readonly Subtarget[]): Uint8Array {
    const { out } = this;
    this.symbols.checkBlockAddresses();
    return out.format.write(out.finish(), fileName, subtargets);
  }
}
