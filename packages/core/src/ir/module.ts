import type { GiselError, Position, SourceFile } from '../diagnostics.js';
import { type ByteString, toByteString } from '../support/byte-string.js';
import { Extensible } from '../support/memo.js';
import type { DebugInfo } from './debug-info.js';
import type { MachineFunction } from './function.js';
import type { Machine } from './machine.js';
import type { MemOperand } from './memory.js';
import type { ExternalSymbol, GlobalFunction, GlobalSymbol, MetadataTuple } from './symbols.js';

/** What a pipeline compiles. */
export interface ModuleSource {
  /** The triple that the input itself asks for. */
  readonly triple: string | undefined;
  /** Lays out the globals for `machine`. Functions follow one at a time, so that one is in memory at once. */
  open(machine: Machine): { readonly module: Module; readonly bodies: readonly FunctionBody[] };
}

export interface FunctionBody {
  readonly symbol: GlobalFunction;
  /** It comes as machine IR, and not from a translator that has checked its own input. */
  readonly isUnchecked?: boolean;
  /** It hands the argument of `translate` to the function that it makes, and so can be optimised at -O3. */
  readonly takesCalls?: boolean;
  /** @internal The name under which `translate` is watched, if it is not the first step. */
  readonly firstPass?: string;
  translate(abstractCalls?: Machine['calls']): MachineFunction;
  /** @internal The function as another thread has compiled it, if one has. */
  compiled?(): MachineFunction | undefined;
}

/** A function that runs before or after `main`. Lower priorities are constructed first. */
export interface StaticInitializer {
  readonly priority: number;
  readonly function: GlobalSymbol;
  /** The entry is dropped if the linker drops this. */
  readonly key?: GlobalSymbol;
}

/** One translation unit in machine IR. Passes change its functions in place. */
export class Module extends Extensible implements ModuleSource {
  readonly globals = new Map<string, GlobalSymbol>();
  readonly functions: MachineFunction[] = [];
  readonly constructors: StaticInitializer[] = [];
  readonly destructors: StaticInitializer[] = [];
  /** Module flags with a plain value, such as `PIE Level`. */
  readonly flags = new Map<string, number | string>();
  /** Named metadata, if the target `describesFunctions`. */
  readonly metadata = new Map<string, readonly MetadataTuple[]>();
  /** The compilers that made it, for the `.comment` section. */
  readonly producers: string[] = [];
  /** What it asks of the linker, where the object format can say that. One character is one byte. */
  readonly linkerOptions: string[] = [];
  /** The names of the scopes that G_FENCE gives by number. '' is the whole system. */
  readonly syncScopes: string[] = ['singlethread', ''];
  /** Assembly that stands outside any function. One character is one byte. */
  readonly assembly: { readonly text: string; readonly position: Position }[] = [];
  debugInfo: DebugInfo | undefined = undefined;
  /** It asks for what is not supported, so passes may run on it but nothing can be emitted. */
  refusal: GiselError | undefined = undefined;
  /** The file that the front end compiled. */
  sourceName: ByteString;
  /** @internal The LLVM IR that it was made from, which MIR embeds. */
  irText: ByteString | undefined = undefined;
  /** Another function, to read and not to change, for what depends on the whole module. A lazy one is translated anew. */
  preview: (symbol: GlobalFunction) => MachineFunction | undefined = this.findFunction.bind(this);
  /** False where the front end promises, by the types that it gave them, that two accesses never meet. */
  typesMayAlias: ((a: MemOperand, b: MemOperand) => boolean) | undefined = undefined;
  /** @internal The machine for functions that are marked `optnone`, where that is another. */
  unoptimised: (() => Machine) | undefined = undefined;
  private readonly externals = new Map<string, ExternalSymbol>();

  constructor(
    readonly machine: Machine,
    readonly source: SourceFile,
  ) {
    super();
    this.sourceName = toByteString(source.name);
  }

  get triple(): string {
    return this.machine.triple.text;
  }

  external(name: string): ExternalSymbol {
    let symbol = this.externals.get(name);
    if (!symbol) this.externals.set(name, (symbol = { kind: 'external', name }));
    return symbol;
  }

  private findFunction(symbol: GlobalFunction): MachineFunction | undefined {
    return this.functions.find((fn) => fn.symbol === symbol);
  }

  open(): { module: Module; bodies: FunctionBody[] } {
    return {
      module: this,
      bodies: this.functions.map((fn) => ({ symbol: fn.symbol, isUnchecked: true, translate: () => fn })),
    };
  }
}
