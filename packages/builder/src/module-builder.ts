// A whole program: its functions and variables. It can be given to any number of pipelines, for any targets.
import {
  type FunctionBody,
  GiselError,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  type Linkage,
  type Machine,
  MachineFunction,
  Module,
  type ModuleSource,
  NO_POSITION,
  type Pipeline,
  type Position,
  SourceFile,
  type Visibility,
  toByteString,
} from '@gisel/core';
import { hasMethod, isPowerOf2, wrongArgument } from '@gisel/core/target';
import { CallPlan } from './call-plan.js';
import { SourceDescription } from './debug-info.js';
import { FunctionBuilder } from './function-builder.js';
import { type Data, type Initializer, layOutData } from './initializer.js';
import { Layouts } from './layout.js';
import { printModule } from './print/module.js';
import { Recording } from './recording.js';
import { type ModuleContext, Translation } from './translation.js';
import { callbackFault, nameFault, optionsFault, shown, signatureFault, typeFault } from './type-faults.js';
import { type AnySignature, type Type, array, i32, type ptr, u8 } from './types.js';
import { Address, Callee, Value, type Values } from './value.js';

export interface GlobalOptions {
  /** By default `external`: other object files can use it. */
  readonly linkage?: Linkage;
  readonly visibility?: Visibility;
  /** On Windows: it comes from a DLL, as a variable of one must say under Microsoft's linker; or its own DLL offers it. */
  readonly dllStorage?: 'import' | 'export';
  readonly section?: string;
  /** In bytes. */
  readonly align?: number;
  /** Where it is in the source text. */
  readonly position?: Position;
  /** What debuggers call it, if not by the name of its symbol. */
  readonly sourceName?: string;
}

export interface ModuleOptions {
  /** The file that the program comes from, and its text, for errors to point into. */
  readonly file?: string;
  readonly text?: string;
  /** Writes the positions in the text as a line table, for debuggers and profilers. */
  readonly lineTables?: boolean;
  /** The routine that matches exceptions with handlers. By default that of C++, `__gxx_personality_v0`. */
  readonly personality?: string;
  /** Writes those, and describes the variables that have names, and their types. */
  readonly debugInfo?: boolean;
}

export interface VariableOptions extends GlobalOptions {
  /** It is never written. */
  readonly constant?: boolean;
  readonly threadLocal?: boolean;
}

export interface FunctionOptions extends GlobalOptions {
  /** At -O3: `always` wherever that is possible, `never`, or with `hint` a little more readily than others. */
  readonly inline?: 'always' | 'never' | 'hint';
  /** As LLVM IR names them, such as `target-cpu`. One with no value maps to ''. */
  readonly attributes?: Readonly<Record<string, string>>;
}

export type Params<S extends AnySignature> = Values<S['params']>;

interface Variable {
  readonly type: Type;
  readonly data: Data | undefined;
  readonly isDefined: boolean;
  readonly options: VariableOptions;
}

interface Func {
  readonly options: FunctionOptions;
  body?: { readonly recording: Recording; readonly params: readonly Value<Type>[] };
}

// prettier-ignore
const LINKAGES: readonly Linkage[] = [
  'external', 'internal', 'private', 'weak', 'weak_odr', 'linkonce', 'linkonce_odr', 'common', 'extern_weak',
  'available_externally',
];
const GLOBAL_OPTIONS = {
  linkage: LINKAGES,
  visibility: ['default', 'hidden', 'protected'],
  dllStorage: ['import', 'export'],
  section: 'string',
  align: 'number',
  position: 'number',
  sourceName: 'string',
};
const INLINING = { always: 'alwaysinline', never: 'noinline', hint: 'inlinehint' };
const MODULE_OPTIONS = {
  file: 'string',
  text: 'string',
  lineTables: 'boolean',
  personality: 'string',
  debugInfo: 'boolean',
};
const FUNCTION_OPTIONS = { ...GLOBAL_OPTIONS, inline: Object.keys(INLINING), attributes: 'object' };
const VARIABLE_OPTIONS = { ...GLOBAL_OPTIONS, constant: 'boolean', threadLocal: 'boolean' };

const PERSONALITY: AnySignature = { params: [], result: i32, variadic: true };

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function attributesFault({ attributes = {} }: FunctionOptions): string | undefined {
  const isMap =
    (attributes as unknown) !== null && Object.values(attributes).every((value) => typeof value === 'string');
  return isMap && !Array.isArray(attributes) ? undefined : "'attributes' must map names to strings";
}

const commonFault = ({ linkage }: VariableOptions, data: Data | undefined): string | undefined =>
  linkage === 'common' && data ? 'a common variable starts as zeros' : undefined;

const nameOf = (given: unknown): string => (given instanceof Address ? `'${given.name}'` : shown(given));

export class ModuleBuilder implements ModuleSource {
  readonly triple = undefined;
  private readonly source: SourceFile;
  private readonly names = new Set<string>();
  private readonly variables = new Map<Value, Variable & { readonly address: Address }>();
  private readonly functions = new Map<Callee<AnySignature>, Func>();
  private readonly strings = new Map<string, Value<typeof ptr>>();
  private readonly personality: string;
  private unwinds = false;

  constructor(private readonly options: ModuleOptions = {}) {
    const fault = optionsFault(options, MODULE_OPTIONS);
    if (fault) throw new GiselError(fault);
    this.personality = options.personality ?? '__gxx_personality_v0';
    this.source = new SourceFile(options.file ?? 'module', options.text ?? '');
  }

  /** Unless `define` gives it a body, the linker must find it elsewhere. */
  declareFunction<const S extends AnySignature>(name: string, signature: S, options: FunctionOptions = {}): Callee<S> {
    const fault = signatureFault(signature) ?? optionsFault(options, FUNCTION_OPTIONS) ?? attributesFault(options);
    const callee = new Callee(this.claim(name, options, fault), signature);
    this.functions.set(callee, { options });
    return callee;
  }

  /** `build` runs at once. */
  define<S extends AnySignature>(
    callee: Callee<S>,
    build: (f: FunctionBuilder<S>, ...params: Params<S>) => void,
  ): void {
    const entry = this.functions.get(callee);
    if (!entry) throw this.source.error(NO_POSITION, `${nameOf(callee)} is no function of this module`);
    const recording = new Recording(callee.name, this.source);
    recording.position = entry.options.position ?? NO_POSITION;
    if (entry.body) throw recording.error('it has a body already');
    recording.check(callbackFault(build));
    const params = callee.signature.params.map((type) => {
      const param: Value<Type> = new Value(type, (t) => t.resultOf(param));
      return param;
    });
    build(new FunctionBuilder(recording, callee.signature), ...(params as Params<S>));
    recording.isFinished = true;
    entry.body = { recording, params };
    this.unwinds ||= recording.hasRegions;
  }

  /** Declares and defines. A function that calls itself needs the two steps apart. */
  defineFunction<const S extends AnySignature>(
    name: string,
    signature: S,
    build: (f: FunctionBuilder<S>, ...params: Params<S>) => void,
    options?: FunctionOptions,
  ): Callee<S> {
    const callee = this.declareFunction(name, signature, options);
    this.define(callee, build);
    return callee;
  }

  /** The address of a variable that the linker must find elsewhere, unless `initialize` gives it contents. */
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

  /** Defines a variable that was declared. Variables that hold each other's addresses need the two steps apart. */
  initialize(address: Value, initial: Data): void {
    const variable = this.variables.get(address);
    if (!variable) throw this.source.error(NO_POSITION, `${nameOf(address)} is no variable of this module`);
    const fault = variable.isDefined ? 'it is defined already' : commonFault(variable.options, initial);
    if (fault) throw this.source.error(variable.options.position ?? NO_POSITION, `in ${nameOf(address)}: ${fault}`);
    this.variables.set(address, { ...variable, data: initial, isDefined: true });
  }

  /** The address of `text` as constant UTF-8, with a zero after it. */
  string(text: string): Value<typeof ptr> {
    if (typeof text !== 'string') throw this.source.error(NO_POSITION, `expected a string, not ${shown(text)}`);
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

  /** The module as LLVM IR for the pipeline's target, on which sizes and the passing of structs depend. */
  printIR(pipeline: Pipeline): string {
    if (!hasMethod(pipeline, 'machineFor')) throw wrongArgument('the argument of printIR', 'a pipeline', pipeline);
    const { module, bodies } = this.open(pipeline.machineFor());
    const layouts = new Layouts(module.machine.dataLayout);
    const signatures = new Map(
      [...this.functions.keys()].map(({ name, signature }) => [toByteString(name), signature]),
    );
    return printModule(module, bodies, (symbol) => {
      const fn = new MachineFunction(module, symbol);
      const fail = (message: string): Error => fn.error(undefined, message);
      return new CallPlan(fn, layouts, signatures.get(symbol.name) ?? PERSONALITY, [], fail).shape;
    });
  }

  open(machine: Machine): { module: Module; bodies: FunctionBody[] } {
    const module = new Module(machine, this.source);
    const layouts = new Layouts(machine.dataLayout);
    const { lineTables, debugInfo = false } = this.options;
    const description = lineTables || debugInfo ? new SourceDescription(this.source, layouts, debugInfo) : undefined;
    module.debugInfo = description;
    const symbols = new Map<Address, GlobalSymbol>();
    const context: ModuleContext = {
      module,
      layouts,
      description,
      symbolOf: (address) => symbols.get(address),
      personality: () => module.globals.get(toByteString(this.personality)) as GlobalSymbol,
    };
    const bodies = new Map<GlobalFunction, FunctionBody>();
    for (const [callee, { options, body }] of this.functions) {
      const symbol = this.createSymbol(GlobalFunction, module, callee, options, body !== undefined);
      symbol.callingConvention = callee.signature.callingConvention ?? 'ccc';
      const hints = options.inline ? { [INLINING[options.inline]]: '' } : {};
      symbol.attributes = new Map(Object.entries({ ...options.attributes, ...hints }));
      symbols.set(callee, symbol);
      if (!body) continue;
      symbol.hasBody = true;
      description?.addFunction(symbol, options.sourceName ?? callee.name, callee.signature, body.recording);
      const translate = (calls?: Machine['calls']): MachineFunction =>
        new Translation(context, body.recording, new MachineFunction(module, symbol, calls), callee.signature).run(
          body.params,
        );
      bodies.set(symbol, { symbol, isUnchecked: true, takesCalls: true, translate });
    }
    for (const { address, type, isDefined, options } of this.variables.values()) {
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
      if (isDefined) description?.addVariable(symbol, options.sourceName ?? address.name, type);
    }
    if (this.unwinds && !this.names.has(this.personality)) {
      const routine = new GlobalFunction(toByteString(this.personality));
      module.globals.set(routine.name, routine);
    }
    this.layOutVariables(context);
    module.preview = (symbol) => bodies.get(symbol)?.translate();
    return { module, bodies: [...bodies.values()] };
  }

  private layOutVariables(context: ModuleContext): void {
    for (const { address, type, data, isDefined } of this.variables.values()) {
      const symbol = context.symbolOf(address) as GlobalVariable;
      const error = (message: string): Error => this.source.error(symbol.position, `in '${address.name}': ${message}`);
      const symbolOf = (other: Address): GlobalSymbol => {
        const found = context.symbolOf(other);
        if (!found) throw error(`'${other.name}' belongs to another module`);
        if (found.threadLocal)
          throw error(`'${other.name}' has an address for each thread, so no data can start with it`);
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
    {
      linkage = 'external',
      visibility = 'default',
      dllStorage,
      section,
      align = 1,
      position = NO_POSITION,
    }: GlobalOptions,
    isDefined: boolean,
  ): Kind {
    const symbol = new Class(toByteString(name));
    Object.assign(symbol, {
      linkage,
      visibility,
      dllStorage,
      align,
      position,
      section: section && toByteString(section),
    });
    if (symbol.hasLocalLinkage && !isDefined)
      throw this.source.error(position, `'${name}' is ${linkage}, so it must be defined`);
    if (dllStorage && (symbol.hasLocalLinkage || visibility === 'hidden'))
      throw this.source.error(
        position,
        `'${name}' is ${symbol.hasLocalLinkage ? linkage : visibility}, so no other DLL can see it`,
      );
    if (dllStorage === 'import' && isDefined)
      throw this.source.error(position, `'${name}' is imported, so it cannot be defined`);
    symbol.dsoLocal = isDefined && module.machine.options.relocationModel === 'static';
    module.globals.set(symbol.name, symbol);
    return symbol;
  }

  private addVariable(name: string, variable: Variable): Address {
    const { type, data, options } = variable;
    const fault = typeFault(type) ?? optionsFault(options, VARIABLE_OPTIONS) ?? commonFault(options, data);
    const address = new Address(this.claim(name, options, fault));
    this.variables.set(address, { ...variable, address });
    return address;
  }

  private claim(name: string, options: GlobalOptions, fault: string | undefined): string {
    const { position = NO_POSITION, align = 1, sourceName = name } = Object(options) as GlobalOptions;
    if (typeof name !== 'string' || name === '' || name.includes('\0'))
      throw this.source.error(position, 'a name may not be empty or hold a zero');
    fault ??= nameFault(sourceName);
    if (fault) throw this.source.error(position, `in '${name}': ${fault}`);
    if (this.names.has(name)) throw this.source.error(position, `there is already a global named '${name}'`);
    if (!isPowerOf2(align)) throw this.source.error(position, `the alignment ${align} is no power of two`);
    this.names.add(name);
    return name;
  }
}
