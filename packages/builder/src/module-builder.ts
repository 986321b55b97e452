// A whole program: its functions and variables. It can be given to any number of pipelines, for any targets.
import {
  type DebugInfo,
  type FunctionBody,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  type Linkage,
  type Machine,
  type MachineFunction,
  Module,
  type ModuleSource,
  NO_POSITION,
  type Position,
  SourceFile,
  type Visibility,
  toByteString,
} from '@gisel/core';
import { isPowerOf2 } from '@gisel/core/target';
import { FunctionBuilder } from './function-builder.js';
import { type Data, type Initializer, layOutData } from './initializer.js';
import { Layouts } from './layout.js';
import { Recording } from './recording.js';
import { type ModuleContext, Translation } from './translation.js';
import { optionsFault, signatureFault, typeFault } from './type-faults.js';
import { type ScalarType, type Signature, type Type, array, type ptr, u8 } from './types.js';
import { Address, Callee, Value } from './value.js';

export interface GlobalOptions {
  /** By default `external`: other object files can use it. */
  readonly linkage?: Linkage;
  readonly visibility?: Visibility;
  readonly section?: string;
  /** In bytes. */
  readonly align?: number;
  /** Where it is in the source text. */
  readonly position?: Position;
}

export interface ModuleOptions {
  /** The file that the program comes from, and its text, for errors to point into. */
  readonly file?: string;
  readonly text?: string;
  /** Writes the positions in the text as a line table, for debuggers and profilers. */
  readonly lineTables?: boolean;
}

export interface VariableOptions extends GlobalOptions {
  /** It is never written. */
  readonly constant?: boolean;
  readonly threadLocal?: boolean;
}

export interface FunctionOptions extends GlobalOptions {
  /** As LLVM IR names them, such as `target-cpu`. One with no value maps to ''. */
  readonly attributes?: Readonly<Record<string, string>>;
}

type Values<Types extends readonly ScalarType[]> = { -readonly [I in keyof Types]: Value<Types[I]> };

export type Params<S extends Signature> = Values<S['params']>;

interface Variable {
  readonly type: Type;
  readonly data: Data | undefined;
  readonly isDefined: boolean;
  readonly options: VariableOptions;
}

interface Func {
  readonly options: FunctionOptions;
  body?: { readonly recording: Recording; readonly params: readonly Value[] };
}

// prettier-ignore
const LINKAGES: readonly Linkage[] = [
  'external', 'internal', 'private', 'weak', 'weak_odr', 'linkonce', 'linkonce_odr', 'common', 'extern_weak',
  'available_externally',
];
const GLOBAL_OPTIONS = {
  linkage: LINKAGES,
  visibility: ['default', 'hidden', 'protected'],
  section: 'string',
  align: 'number',
  position: 'number',
};
const FUNCTION_OPTIONS = { ...GLOBAL_OPTIONS, attributes: 'object' };
const VARIABLE_OPTIONS = { ...GLOBAL_OPTIONS, constant: 'boolean', threadLocal: 'boolean' };

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function describeSource(source: SourceFile): DebugInfo {
  const file = toByteString(source.name);
  return {
    file,
    directory: '',
    producer: 'gisel',
    language: 0,
    startOf: ({ position }) => ({ file, ...source.locate(Math.max(position, 0)) }),
    lineOf: ({ position }) => (position === NO_POSITION ? undefined : { file, ...source.locate(position) }),
  };
}

export class ModuleBuilder implements ModuleSource {
  readonly triple = undefined;
  private readonly source: SourceFile;
  private readonly names = new Set<string>();
  private readonly variables = new Map<Address, Variable>();
  private readonly functions = new Map<Callee, Func>();
  private readonly strings = new Map<string, Value<typeof ptr>>();

  constructor(private readonly options: ModuleOptions = {}) {
    this.source = new SourceFile(options.file ?? 'module', options.text ?? '');
  }

  /** Unless `define` gives it a body, the linker must find it elsewhere. */
  declareFunction<const S extends Signature>(name: string, signature: S, options: FunctionOptions = {}): Callee<S> {
    const callee = new Callee(
      this.claim(name, options, signatureFault(signature) ?? optionsFault(options, FUNCTION_OPTIONS)),
      signature,
    );
    this.functions.set(callee, { options });
    return callee;
  }

  /** `build` runs at once. */
  define<S extends Signature>(callee: Callee<S>, build: (f: FunctionBuilder<S>, ...params: Params<S>) => void): void {
    const entry = this.functions.get(callee);
    if (!entry) throw this.source.error(NO_POSITION, `'${callee.name}' is no function of this module`);
    const recording = new Recording(callee.name, this.source);
    recording.position = entry.options.position ?? NO_POSITION;
    if (entry.body) throw recording.error('it has a body already');
    const params = callee.signature.params.map((type) => {
      const param: Value = new Value(type, (t) => t.resultOf(param));
      return param;
    });
    build(new FunctionBuilder(recording, callee.signature), ...(params as Params<S>));
    entry.body = { recording, params };
  }

  /** Declares and defines. A function that calls itself needs the two steps apart. */
  defineFunction<const S extends Signature>(
    name: string,
    signature: S,
    build: (f: FunctionBuilder<S>, ...params: Params<S>) => void,
    options?: FunctionOptions,
  ): Callee<S> {
    const callee = this.declareFunction(name, signature, options);
    this.define(callee, build);
    return callee;
  }

  /** The address of a variable that the linker must find elsewhere. */
  declareVariable(name: string, type: Type, options: VariableOptions = {}): Value<typeof ptr> {
    return this.addVariable(name, { type, data: undefined, isDefined: false, options });
  }

  /** The address of a new variable. Without `initial`, it starts as zeros. */
  defineVariable<T extends Type>(
    name: string,
    type: T,
    initial?: Initializer<NoInfer<T>>,
    options: VariableOptions = {},
  ): Value<typeof ptr> {
    return this.addVariable(name, { type, data: initial, isDefined: true, options });
  }

  /** The address of `text` as constant UTF-8, with a zero after it. */
  string(text: string): Value<typeof ptr> {
    let address = this.strings.get(text);
    if (!address) {
      let number = this.strings.size;
      while (this.names.has(`.str.${number}`)) number++;
      const data = utf8(text);
      const options = { linkage: 'private', constant: true } as const;
      address = this.defineVariable(`.str.${number}`, array(data.length + 1, u8), data, options);
      this.strings.set(text, address);
    }
    return address;
  }

  open(machine: Machine): { module: Module; bodies: FunctionBody[] } {
    const module = new Module(machine, this.source);
    if (this.options.lineTables) module.debugInfo = describeSource(this.source);
    const layouts = new Layouts(machine.dataLayout);
    const symbols = new Map<Address, GlobalSymbol>();
    const context: ModuleContext = { module, layouts, symbolOf: (address) => symbols.get(address) };
    const bodies = new Map<GlobalFunction, FunctionBody>();
    for (const [callee, { options, body }] of this.functions) {
      const symbol = this.createSymbol(GlobalFunction, module, callee, options, body !== undefined);
      symbol.callingConvention = callee.signature.callingConvention ?? 'ccc';
      symbol.attributes = new Map(Object.entries(options.attributes ?? {}));
      symbols.set(callee, symbol);
      if (!body) continue;
      symbol.hasBody = true;
      const translate = (): MachineFunction =>
        new Translation(context, body.recording, symbol).run(callee.signature, body.params);
      bodies.set(symbol, { symbol, isUnchecked: true, translate });
    }
    for (const [address, { type, isDefined, options }] of this.variables) {
      const symbol = this.createSymbol(GlobalVariable, module, address, options, isDefined);
      const { size, align } = layouts.of(type);
      if (size >= 2 ** machine.dataLayout.pointerType().bits) {
        throw this.source.error(symbol.position, `'${address.name}' has ${size} bytes, too many for the address space`);
      }
      symbol.size = size;
      symbol.align = options.align ?? align;
      symbol.addressSpace = machine.dataLayout.globalAddressSpace;
      symbol.constant = options.constant ?? false;
      symbol.threadLocal = options.threadLocal ? 'general-dynamic' : undefined;
      symbols.set(address, symbol);
    }
    this.initialize(context);
    module.preview = (symbol) => bodies.get(symbol)?.translate();
    return { module, bodies: [...bodies.values()] };
  }

  private initialize(context: ModuleContext): void {
    for (const [address, { type, data, isDefined }] of this.variables) {
      const symbol = context.symbolOf(address) as GlobalVariable;
      const error = (message: string): Error => this.source.error(symbol.position, `in '${address.name}': ${message}`);
      const symbolOf = (other: Address): GlobalSymbol => {
        const found = context.symbolOf(other);
        if (!found) throw error(`'${other.name}' belongs to another module`);
        const { machine } = context.module;
        const refusal = machine.target.calls?.refuseAddress?.(found, machine);
        if (refusal !== undefined) throw error(refusal);
        return found;
      };
      if (isDefined) symbol.data = layOutData({ layouts: context.layouts, symbolOf, error }, type, data);
    }
  }

  private createSymbol<Kind extends GlobalSymbol>(
    Class: new (name: string) => Kind,
    module: Module,
    { name }: Address,
    { linkage = 'external', visibility = 'default', section, align = 1, position = NO_POSITION }: GlobalOptions,
    isDefined: boolean,
  ): Kind {
    const symbol = new Class(toByteString(name));
    Object.assign(symbol, { linkage, visibility, align, position, section: section && toByteString(section) });
    if (symbol.hasLocalLinkage && !isDefined)
      throw this.source.error(position, `'${name}' is ${linkage}, so it must be defined`);
    symbol.dsoLocal = isDefined && module.machine.options.relocationModel === 'static';
    module.globals.set(symbol.name, symbol);
    return symbol;
  }

  private addVariable(name: string, variable: Variable): Address {
    const { type, data, options } = variable;
    const fault =
      typeFault(type) ??
      optionsFault(options, VARIABLE_OPTIONS) ??
      (options.linkage === 'common' && data ? 'a common variable starts as zeros' : undefined);
    const address = new Address(this.claim(name, options, fault));
    this.variables.set(address, variable);
    return address;
  }

  private claim(name: string, { position = NO_POSITION, align = 1 }: GlobalOptions, fault: string | undefined): string {
    if (typeof name !== 'string' || name === '' || name.includes('\0'))
      throw this.source.error(position, 'a name may not be empty or hold a zero');
    if (fault) throw this.source.error(position, `in '${name}': ${fault}`);
    if (this.names.has(name)) throw this.source.error(position, `there is already a global named '${name}'`);
    if (!isPowerOf2(align)) throw this.source.error(position, `the alignment ${align} is no power of two`);
    this.names.add(name);
    return name;
  }
}
