// The driver. It alone times, verifies and names the pass that failed.
import { Service, type Services } from '../contracts/services.js';
import type { Target } from '../contracts/target.js';
import type { Legalizer } from '../contracts/legalizer.js';
import { RULE_CHOICE } from '../combine/rule-choice.js';
import { GiselError } from '../diagnostics.js';
import { AssemblyEmitter, type ModuleEmitter, ObjectEmitter } from '../emit/module-emitter.js';
import { MachineFunction } from '../ir/function.js';
import type { FunctionBody, Module, ModuleSource } from '../ir/module.js';
import { hasMethod, wrongArgument } from '../support/arguments.js';
import { lazy } from '../support/memo.js';
import * as midLevel from '../mid-level/index.js';
import type { Machine } from '../ir/machine.js';
import { TargetMachine } from './machine.js';
import { requireFunctionSupport } from '../contracts/support.js';
import { verifyFunction, verifyLegality } from '../verify/verify.js';
import { compose } from './compose.js';
import { InternalFault } from './internal-fault.js';
import { OneWalk, mayMixLevels, mayWalk } from './one-walk.js';
import { Unstampable } from '../stencil/operation.js';
import { isWalkable } from '../stencil/walk.js';
import { checkPipelineOptions, codegenOptions } from './options.js';
import type { CodegenOptions, PipelineOptions } from '../contracts/options.js';
import { PASS_LIST, type PassList, TRANSLATE, runPass } from './pass-list.js';
import type { Pass, PassRange } from '../contracts/pass.js';

/** A compiler for one target and one set of options. It can be used any number of times. */
export interface Pipeline {
  readonly target: Target;
  readonly services: Services;
  /** In the order in which they run. */
  readonly passNames: readonly string[];
  /** @internal As in its options. */
  readonly keepGoing: boolean;
  /** The machine that an input with this triple is compiled for. */
  machineFor(inputTriple?: string): Machine;
  /** Without a range, machine IR goes on from the stage that it has reached. */
  emitAssembly(source: ModuleSource, range?: PassRange): string;
  /** A relocatable object, in the triple's format. Even with `keepGoing`, it throws rather than leave a function out. */
  emitObject(source: ModuleSource, range?: PassRange): Uint8Array;
  /** Runs the named passes, or a stretch of the list, and returns the machine IR. */
  runPasses(source: ModuleSource, passes: readonly string[] | PassRange): Module;
}

const EMIT = 'emit';

export function createPipeline(options: PipelineOptions): Pipeline {
  checkPipelineOptions(options);
  const driver = new Driver(options);
  // A wrong triple, processor, feature or rule is reported now, not at the first use.
  driver.machineFor();
  driver.services.get(RULE_CHOICE).checkNames(driver.services.get(PASS_LIST).passes);
  return driver;
}

class Driver implements Pipeline {
  readonly target: Target;
  readonly services: Services;
  private readonly codegen: CodegenOptions;
  private readonly list: PassList;
  private readonly legalizer: Legalizer;
  private readonly machines = new Map<string, Machine>();
  /** The same pipeline at -O0, for functions that are marked `optnone`. */
  private twin: Driver | undefined = undefined;

  constructor(private readonly options: PipelineOptions) {
    this.target = options.target;
    this.codegen = codegenOptions(options);
    this.services = compose(options, this.codegen);
    this.list = this.services.get(PASS_LIST);
    this.legalizer = this.services.get(Service.Legalizer);
  }

  get passNames(): string[] {
    return [TRANSLATE, ...this.list.passes.map((pass) => pass.name)];
  }

  get keepGoing(): boolean {
    return this.options.keepGoing ?? false;
  }

  machineFor(inputTriple?: string): Machine {
    const triple = this.options.triple ?? inputTriple ?? this.target.defaultTriple;
    let machine = this.machines.get(triple);
    if (!machine)
      this.machines.set(triple, (machine = new TargetMachine(this.target, triple, this.codegen, this.services)));
    return machine;
  }

  emitAssembly(source: ModuleSource, range: PassRange = {}): string {
    return this.emit(source, range, (module) => new AssemblyEmitter(module)).output;
  }

  emitObject(source: ModuleSource, range: PassRange = {}): Uint8Array {
    const { output, failures } = this.emit(source, range, (module) => new ObjectEmitter(module));
    if (failures > 0) throw new GiselError(`no object file is made, as ${failures} of its functions did not compile`);
    return output;
  }

  runPasses(source: ModuleSource, which: readonly string[] | PassRange): Module {
    const passes = isList(which) ? this.list.named(which) : this.list.within(which);
    const { module, bodies: given, walk } = this.open(source, !isList(which) && isWhole(which));
    const bodies = isList(which) ? given : this.optimise(module, given);
    bodies.forEach((body, i) => (module.functions[i] = this.compile(module, body, walk, () => passes)));
    module.functions.length = bodies.length;
    return module;
  }

  private emit<Output>(
    source: ModuleSource,
    range: PassRange,
    createEmitter: (module: Module) => ModuleEmitter<Output>,
  ): { output: Output; failures: number } {
    const { listener } = this.options;
    const passes = this.list.within(range);
    const resumes = range.startBefore === undefined && range.startAfter === undefined;
    const { module, bodies: given, walk } = this.open(source, isWhole(range));
    checkSupport(module, given);
    const bodies = this.optimise(module, given);
    const added = module.machine.target.completeModule?.(module) ?? [];
    checkEveryBodyIsGiven(module, [...bodies, ...added]);
    const emitter = createEmitter(module);
    let failures = 0;
    [...bodies, ...added].forEach((body, index) => {
      if (body.symbol.linkage === 'available_externally') return;
      const fn = this.compile(module, body, walk, (each) => {
        if (index >= bodies.length) return this.list.within({});
        return resumes ? stillNeeded(passes, each) : passes;
      });
      if (fn.properties.failedISel) {
        failures++;
        return;
      }
      fn.properties.finished = true;
      listener?.before?.(EMIT, body.symbol);
      try {
        fn.renumberBlocks();
        emitter.addFunction(fn, index);
      } catch (thrown) {
        throw thrown instanceof GiselError ? thrown : new InternalFault(thrown, EMIT, module, body.symbol);
      }
      listener?.after?.(EMIT, undefined);
    });
    listener?.before?.(EMIT);
    try {
      const output = emitter.finish();
      listener?.after?.(EMIT, undefined);
      return { output, failures };
    } catch (thrown) {
      throw thrown instanceof GiselError ? thrown : new InternalFault(thrown, EMIT, module);
    }
  }

  /** `runsAll` says that every pass is asked for, which leaves it open how the result is reached. */
  private open(source: ModuleSource, runsAll: boolean): ReturnType<ModuleSource['open']> & { walk?: () => OneWalk } {
    const { module, bodies } = checkSource(source).open(this.machineFor(source.triple));
    if (!runsAll || !mayMixLevels(this.options) || !bodies.some((body) => isWalkable(body))) return { module, bodies };
    const unoptimised = (): Machine =>
      this.codegen.optLevel === 0
        ? module.machine
        : (this.twin ??= new Driver({ ...this.options, optLevel: 0 })).machineFor(source.triple);
    module.unoptimised = lazy(unoptimised);
    return { module, bodies, walk: mayWalk(this.options) ? lazy(() => new OneWalk(module, unoptimised())) : undefined };
  }

  /** At -O3, the bodies that the mid-level optimiser leaves. */
  private optimise(module: Module, bodies: readonly FunctionBody[]): readonly FunctionBody[] {
    if (this.codegen.optLevel < 3 || this.codegen.matchLLVM) return bodies;
    const step = <Result>(name: string, { symbol }: Pick<FunctionBody, 'symbol'>, run: () => Result): Result => {
      try {
        this.options.listener?.before?.(name, symbol);
        return run();
      } catch (thrown) {
        throw thrown instanceof GiselError ? thrown : new InternalFault(thrown, name, module, symbol);
      }
    };
    return midLevel.optimiseModule(module, bodies, {
      translate: (body, calls) =>
        step(TRANSLATE, body, () => {
          const fn = body.translate(calls);
          this.finishPass(TRANSLATE, fn, { isInput: body.isUnchecked });
          return fn;
        }),
      runPass: (name, fn, run) =>
        step(name, fn, () => {
          const result = run(fn);
          this.finishPass(name, fn, {});
          return result;
        }),
    });
  }

  private compile(
    module: Module,
    body: FunctionBody,
    walk: (() => OneWalk) | undefined,
    passesFor: (fn: MachineFunction) => readonly Pass[],
  ): MachineFunction {
    const compiled = body.compiled?.();
    if (compiled) return compiled;
    if (!module.unoptimised || (this.codegen.optLevel > 0 && !body.symbol.attributes.has('optnone'))) {
      return this.runAll(module, body, () => body.translate(), passesFor);
    }
    if (walk && isWalkable(body) && walk().isPossible) {
      try {
        return this.runAll(
          module,
          body,
          () => walk().run(body),
          () => walk().latePasses,
        );
      } catch (thrown) {
        if (!(thrown instanceof Unstampable)) throw thrown;
      }
    }
    return this.runAll(
      module,
      body,
      () => body.translate(),
      () => (this.twin ?? this).list.passes,
    );
  }

  private runAll(
    module: Module,
    body: FunctionBody,
    start: () => MachineFunction,
    passesFor: (fn: MachineFunction) => readonly Pass[],
  ): MachineFunction {
    const { listener, keepGoing } = this.options;
    let fn: MachineFunction | undefined;
    let running = body.firstPass ?? TRANSLATE;
    let passes: readonly Pass[] | undefined;
    let done = 0;
    try {
      listener?.before?.(running, body.symbol);
      fn = start();
      // Machine IR that was read or built by hand is input like any other, and so is always checked.
      this.finishPass(running, fn, { isInput: body.isUnchecked && !fn.properties.finished });
      if (fn.properties.failedISel) return fn;
      for (passes = passesFor(fn); done < passes.length; done++) {
        const pass = passes[done];
        running = pass.name;
        listener?.before?.(running, body.symbol);
        runPass(pass, fn);
        this.finishPass(running, fn, pass);
      }
      return fn;
    } catch (thrown) {
      if (thrown instanceof Unstampable) throw thrown;
      const earlier = passes?.slice(0, done).map((pass) => pass.name) ?? [];
      const error =
        thrown instanceof GiselError ? thrown : new InternalFault(thrown, running, module, body.symbol, earlier);
      if (!keepGoing) throw error;
      for (const diagnostic of error.diagnostics) module.machine.diagnostics.report(diagnostic);
      fn ??= new MachineFunction(module, body.symbol);
      fn.observer = fn.cse = undefined;
      fn.properties.failedISel = true;
      return fn;
    }
  }

  private finishPass(name: string, fn: MachineFunction, step: Pick<Pass, 'provides'> & { isInput?: boolean }): void {
    this.options.listener?.after?.(name, fn);
    const { isInput } = step;
    if (!isInput && !this.codegen.verify) return;
    let faults = verifyFunction(fn);
    if (faults.length === 0 && step.provides === 'legalized') faults = verifyLegality(fn, this.legalizer);
    if (faults.length === 0) return;
    const blame = isInput ? [] : [`the pass '${name}' left the function this way`];
    throw new GiselError(faults.map((fault) => ({ ...fault, notes: [...(fault.notes ?? []), ...blame] })));
  }
}

/** A .mir file may define a function in its IR alone, and the output would then lack it. */
function checkEveryBodyIsGiven(module: Module, bodies: readonly FunctionBody[]): void {
  if (!bodies.every((body) => body.isUnchecked)) return;
  const given = new Set(bodies.map((body) => body.symbol));
  for (const symbol of module.globals.values()) {
    if (symbol.kind !== 'function' || !symbol.hasBody || given.has(symbol)) continue;
    if (symbol.linkage === 'available_externally') continue;
    throw module.source.error(symbol.position, `'${symbol.name}' is defined, but has no machine function to emit`);
  }
}

/** Machine IR can be read and transformed whatever it asks for, but its output would drop what is refused. */
function checkSupport(module: Module, bodies: readonly FunctionBody[]): void {
  if (module.refusal) throw module.refusal;
  for (const { isUnchecked, symbol } of bodies) if (isUnchecked) requireFunctionSupport(module, symbol);
}

function stillNeeded(passes: readonly Pass[], fn: MachineFunction): readonly Pass[] {
  const { properties } = fn;
  if (properties.finished) return [];
  if (properties.selected && fn.frame.isLaidOut) {
    const advice = 'say which pass ran last, with -start-after';
    throw fn.error(
      undefined,
      `the frame of '${fn.name}' is built, and MIR does not record the later stages: ${advice}`,
    );
  }
  const isAllocated = properties.selected && properties.noVRegs && !properties.isSSA;
  if (isAllocated) return passes.slice(passes.findIndex(({ name }) => name.startsWith('regalloc')) + 1);
  return passes.slice(passes.findLastIndex(({ provides }) => provides && properties[provides]) + 1);
}

const isWhole = (range: PassRange): boolean => Object.values(range).every((end) => end === undefined);

const isList = (passes: readonly string[] | PassRange): passes is readonly string[] => Array.isArray(passes);

function checkSource(source: ModuleSource): ModuleSource {
  if (hasMethod(source, 'open')) return source;
  throw wrongArgument('the source', 'a module, as parseIR and parseMIR give', source);
}
