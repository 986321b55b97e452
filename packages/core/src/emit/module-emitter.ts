// The one walk over a module. It takes finished functions one at a time, then adds the module's data, and gives all of
// it to the assembly printer or to an object file.
import type { EmitterHook } from '../contracts/streamer.js';
import { partOf } from '../contracts/target.js';
import type { MachineFunction } from '../ir/function.js';
import type { Subtarget } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import { STACK_NOTE, elfSections } from '../mc/elf/sections.js';
import { ElfWriter, elfFormat } from '../mc/elf/writer.js';
import { ObjectBuilder } from '../mc/object-builder.js';
import { AssemblyPrinter } from '../mc/printer/assembly-printer.js';
import { quoted } from '../mc/printer/spelling.js';
import { writeCompileUnit } from './compile-unit.js';
import { needsUnwindInfo } from '../contracts/frame-attributes.js';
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
  private readonly hooks: readonly EmitterHook[];
  private readonly subtargets = new Set<Subtarget>();

  constructor(
    protected readonly module: Module,
    protected readonly out: Out,
  ) {
    const sections = new Sections(module, elfSections);
    this.symbols = new Symbols(module, out);
    this.functions = new FunctionEmitter(module, out, this.symbols, sections);
    this.data = new DataEmitter(module, out, this.symbols, sections);
    this.hooks = module.machine.target.emitterHooks?.(module, this.data) ?? [];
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
    const { machine, debugInfo, sourceName } = module;
    const { bounds } = this.functions;
    for (const global of module.globals.values())
      if (!hooks.some((hook) => hook.addGlobal?.(global))) data.global(global);
    data.initializers();
    for (const hook of hooks) hook.finish?.();
    if (debugInfo && bounds.length > 0)
      writeCompileUnit(out, elfSections.sections, debugInfo, bounds, machine.dataLayout.pointerType().bytes);
    for (const producer of module.producers) out.identify(producer);
    out.switchTo(STACK_NOTE);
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
    out.switchTo(elfSections.sections.code);
    out.assemble(module.assembly, first ? module.machine.subtargetOf(first, module.source) : module.machine.subtarget);
    asListing(out)?.forgetSection();
  }
}

export class AssemblyEmitter extends ModuleEmitter<string, AssemblyPrinter> {
  constructor(module: Module) {
    super(module, new AssemblyPrinter(module.machine, module.source));
  }

  /** The header comes last, when it is known what the functions need. */
  protected write(fileName: string, subtargets: readonly Subtarget[]): string {
    const { dialect } = this.out;
    const header = [...(dialect.fileHeader?.(subtargets) ?? []), `.file\t${quoted(fileName)}`];
    if (this.module.debugInfo && !dialect.omitsUnwindInfo)
      header.push(`.cfi_sections ${this.mayUnwind ? '.eh_frame, ' : ''}.debug_frame`);
    return this.out.finish(header);
  }
}

export class ObjectEmitter extends ModuleEmitter<Uint8Array, ObjectBuilder> {
  constructor(module: Module) {
    super(module, new ObjectBuilder(module.machine, module.source, elfFormat(partOf(module.machine.target, 'elf'))));
  }

  protected write(fileName: string, subtargets: readonly Subtarget[]): Uint8Array {
    const { module, out } = this;
    this.symbols.checkBlockAddresses();
    return new ElfWriter(partOf(module.machine.target, 'elf'), module).write(out.finish(), fileName, subtargets);
  }
}
