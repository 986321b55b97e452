// Describes a module to the runtime that will load it. Functions are noted as they are emitted, and all is written at
// the end of the module, when it is known what each entry point's callees need.
import type { GlobalFunction, GlobalSymbol, GlobalVariable, MachineFunction, Module, Subtarget } from '@gisel/core';
import {
  type AssemblyStreamer,
  type EmitterHook,
  type ModuleOutput,
  type ObjectStreamer,
  READ_ONLY,
} from '@gisel/core/target';
import { isShared } from '../address-spaces.js';
import { infoOf, isEntryConvention, isKernel } from '../function-info.js';
import { gpuOf, isHsaOrPal } from '../gpu.js';
import { DESCRIPTOR_SIZE, descriptorDirectives, descriptorVariable } from './descriptor.js';
import { hsaMetadata } from './hsa-metadata.js';
import { mesaHeader } from './mesa-header.js';
import { type Tree, littleEndian, metadataNote, noteSection, toYaml } from './notes.js';
import type { Program } from './program.js';
import { type Usage, measure, resolve } from './resources.js';
import { MESA_CONFIG, mesaConfig, palMetadata } from './shader-registers.js';
import { codeObjectVersion, subtargetsOf, targetId } from './target-id.js';

/** What differs between assembly and an object file. */
interface Writer {
  descriptor(kernel: Program, version: number): void;
  metadata(directive: string, tree: Tree): void;
  config(words: readonly number[]): void;
  header(words: readonly number[]): void;
  /** A variable in LDS that the driver's linker places. */
  sharedSymbol(variable: GlobalVariable): void;
}

/** What a stack of unknown depth is given beyond its known part. From version 5 on, the runtime chooses that. */
function assumedStack(module: Module): number {
  const { triple, options } = module.machine;
  const isFixed = triple.system === 'amdhsa' && codeObjectVersion(module) === 4;
  return Number(options.settings['amdgpu-assume-dynamic-stack-object-size'] ?? (isFixed ? 16384 : 0));
}

class ModuleDescription implements EmitterHook {
  private readonly system: string;
  private readonly usages = new Map<GlobalFunction, Usage>();
  private readonly described: (Omit<Program, 'resources'> & { readonly usage: Usage })[] = [];
  private readonly isMeasured: boolean;

  constructor(
    private readonly module: Module,
    private readonly writer: Writer,
  ) {
    this.system = module.machine.triple.system;
    // A library of functions has nothing to describe.
    this.isMeasured = [...module.globals.values()].some(
      (symbol) => symbol.kind === 'function' && this.describes(symbol),
    );
  }

  private describes(symbol: GlobalFunction): boolean {
    if (this.system === 'amdhsa') return isKernel(symbol);
    const { callingConvention } = symbol;
    return isEntryConvention(callingConvention) || (this.system === 'amdpal' && callingConvention === 'amdgpu_gfx');
  }

  /** The header cannot wait, so a callee that comes later in the module counts as unknown. */
  beginFunction(fn: MachineFunction): void {
    const { module } = this;
    const { symbol } = fn;
    if (this.system !== 'mesa3d' || !isKernel(symbol)) return;
    const gpu = gpuOf(fn.subtarget);
    const resources = resolve(measure(fn), this.usages, gpu);
    if (resources.hasDynamicStack) resources.stackSize += assumedStack(module);
    this.writer.header(mesaHeader({ symbol, info: infoOf(fn), gpu, resources }, codeObjectVersion(module)));
  }

  addFunction(fn: MachineFunction): void {
    if (!this.isMeasured) return;
    const { symbol } = fn;
    const [info, gpu, usage] = [infoOf(fn), gpuOf(fn.subtarget), measure(fn)];
    const limit = gpu.ldsCapacity;
    if (info.ldsSize > limit)
      throw fn.error(undefined, `'${fn.name}' needs ${info.ldsSize} bytes of local memory, but there are ${limit}`);
    this.usages.set(symbol, usage);
    if (this.describes(symbol)) this.described.push({ symbol, info, gpu, usage });
  }

  /** Variables in LDS and GDS take no room in the file. */
  addGlobal(symbol: GlobalSymbol): boolean {
    if (symbol.kind !== 'variable' || !isShared(symbol)) return false;
    if (symbol.data && !symbol.isUndefined)
      throw this.module.source.error(
        symbol.position,
        `'${symbol.name}' is in local memory, which cannot be given a first value`,
      );
    if (symbol.linkage === 'external' && !isHsaOrPal(this.module.machine)) this.writer.sharedSymbol(symbol);
    return true;
  }

  finish(): void {
    const { module, writer, system, usages } = this;
    const programs = this.described.map((each) => ({ ...each, resources: resolve(each.usage, usages, each.gpu) }));
    for (const { resources } of programs) if (resources.hasDynamicStack) resources.stackSize += assumedStack(module);
    if (system === 'amdhsa') {
      const version = codeObjectVersion(module);
      for (const kernel of programs) writer.descriptor(kernel, version);
      const target = targetId(subtargetsOf(module));
      writer.metadata('amdgpu_metadata', hsaMetadata(module, programs, target));
    } else if (system === 'amdpal') writer.metadata('amdgpu_pal_metadata', palMetadata(programs));
    else for (const program of programs) writer.config(mesaConfig(program));
  }
}

export function fileHeader(subtargets: readonly Subtarget[]): string[] {
  const target = targetId(subtargets);
  return target && isHsaOrPal(subtargets[0].machine) ? [`.amdgcn_target "${target}"`] : [];
}

function assemblyWriter(module: Module, output: ModuleOutput, out: AssemblyStreamer): Writer {
  if (module.machine.triple.system === 'amdhsa')
    out.directive(`.amdhsa_code_object_version ${codeObjectVersion(module)}`);
  return {
    descriptor(kernel, version) {
      const name = out.nameOf(output.symbolOf(kernel.symbol));
      // The directive takes no escapes.
      if (name.includes('\\'))
        throw module.source.error(kernel.symbol.position, `the kernel's name ${name} cannot be written in assembly`);
      out.switchTo(READ_ONLY);
      out.align(DESCRIPTOR_SIZE);
      out.directive(`.amdhsa_kernel ${name}`);
      for (const text of descriptorDirectives(kernel, version)) out.directive(`\t${text}`);
      out.directive('.end_amdhsa_kernel');
    },
    metadata(directive, tree) {
      out.directive(`.${directive}`);
      for (const text of ['---', ...toYaml(tree), '...']) out.line(text);
      out.directive(`.end_${directive}`);
    },
    config(words) {
      out.switchTo(MESA_CONFIG);
      for (let i = 0; i < words.length; i += 2)
        out.directive(`.long\t0x${words[i].toString(16)}, 0x${words[i + 1].toString(16)}`);
    },
    header(words) {
      for (const word of words) out.directive(`.long\t0x${word.toString(16)}`);
    },
    sharedSymbol(variable) {
      const name = out.nameOf(output.symbolOf(variable));
      out.directive(`.globl\t${name}`);
      out.directive(`.amdgpu_lds ${name}, ${variable.size}, ${variable.align}`);
    },
  };
}

const LDS_SECTION_INDEX = 0xff00;

function objectWriter(module: Module, output: ModuleOutput, out: ObjectStreamer): Writer {
  return {
    descriptor(kernel, version) {
      output.variable(descriptorVariable(kernel, version));
      // The descriptor holds the distance to the code, so no other shared object may take the kernel's place.
      if (kernel.symbol.visibility === 'default') output.symbolOf(kernel.symbol).visibility = 'protected';
    },
    metadata(_, tree) {
      out.switchTo(noteSection(module.machine.triple.system === 'amdhsa'));
      out.align(4);
      output.data(metadataNote(tree));
    },
    config(words) {
      out.switchTo(MESA_CONFIG);
      output.data([littleEndian(words)]);
    },
    header: (words) => output.data([littleEndian(words)]),
    sharedSymbol(variable) {
      out.reserve(output.symbolOf(variable), variable.size, variable.align, LDS_SECTION_INDEX);
    },
  };
}

export function describeModule(module: Module, output: ModuleOutput): EmitterHook {
  const { out } = output;
  return new ModuleDescription(
    module,
    out.kind === 'assembly' ? assemblyWriter(module, output, out) : objectWriter(module, output, out),
  );
}
