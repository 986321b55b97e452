// Runs generic machine IR. It requires functions that pass the verifier, in SSA form and with `abstractCalls` as their
// convention, and does not change them. Where an instruction may give any bits, it asks `choose`, so that every run is
// one that a processor could make.
import {
  type Block,
  G,
  GiselError,
  type Instr,
  type MachineFunction,
  type Module,
  Pseudo,
  type Reg,
} from '../../index.js';
import { landingOf, typeIn, virtualIndex } from '../../target.js';
import { wordCalls } from './abstract-calls.js';
import { Thrown, land, selectorOf } from './exceptions.js';
import { truth } from './kit.js';
import type { Memory } from './memory.js';
import { type OperationTable, libraryRoutine, operationFor } from './operations.js';
import { variadicPlace, writeObject } from './ops/memory.js';
import { Activation, Run } from './run.js';
import { type Operation, type OperationRow, Step, Trap, UndefinedBehavior } from './step.js';
import { type Lane, POISON, type Value } from './value.js';
import { fromWords, toWords } from './words.js';

export interface InterpreterOptions {
  /** Gives undefined bits, the payloads of NaNs, and whatever else is left open. By default they are 0. */
  readonly choose?: (bits: number) => bigint;
  /** What a function without a body does. By default, only the routines that the legalizer calls are known. */
  readonly external?: (name: string) => Operation | undefined;
  /** Further opcodes and intrinsics. They come before the target's and core's. */
  readonly operations?: readonly OperationRow[];
  /** How many instructions one `call` may run. By default a hundred million. */
  readonly stepLimit?: number;
}

const DEEPEST_CALL = 1000;

type Decoded = readonly [step: Step, operation: Operation | undefined];

export class Interpreter {
  /** @internal */
  readonly run: Run;
  private readonly extra: OperationTable;
  private readonly decoded = new Map<Instr, Decoded>();
  private readonly callees = new Map<string, Operation | undefined>();
  private readonly thrown = new Map<Lane, Thrown>();
  /** What the landing of the last call gives, if that threw. */
  private landed: Value[] | undefined = undefined;
  private stepsLeft = 0;
  private depth = 0;

  constructor(
    private readonly module: Module,
    private readonly options: InterpreterOptions = {},
  ) {
    this.run = new Run(module, options.choose ?? (() => 0n));
    this.extra = new Map(options.operations);
  }

  /** It lasts from one call to the next. */
  get memory(): Memory {
    return this.run.memory;
  }

  /** Throws `UndefinedBehavior`, a `Trap`, or another `GiselError` for what it cannot interpret. */
  call(callee: MachineFunction | string, args: readonly Value[] = []): readonly Value[] {
    const fn = typeof callee === 'string' ? this.bodyOf(callee) : callee;
    if (!fn) throw new GiselError(`the module has no function '${callee as string}'`);
    if (this.depth === 0) this.stepsLeft = this.options.stepLimit ?? 1e8;
    return this.activate(fn, args, undefined);
  }

  private bodyOf(name: string): MachineFunction | undefined {
    return this.module.functions.find((fn) => fn.name === name && fn.firstBlock);
  }

  private activate(fn: MachineFunction, args: readonly Value[], site: Step | undefined): readonly Value[] {
    const { run } = this;
    if (this.depth === DEEPEST_CALL) throw fn.error(undefined, `calls are nested more than ${DEEPEST_CALL} deep`);
    const caller = run.activation;
    const activation = (run.activation = new Activation());
    this.depth++;
    try {
      return this.execute(fn, args, site);
    } finally {
      this.depth--;
      run.activation = caller;
      for (const object of activation.frame.values()) run.memory.free(object);
      for (const object of activation.dynamic) run.memory.free(object);
    }
  }

  private execute(fn: MachineFunction, args: readonly Value[], site: Step | undefined): readonly Value[] {
    const values: Value[] = [];
    for (let block = fn.entry; ;) {
      let next = block.successors.length > 0 ? block.next : undefined;
      for (let mi = block.firstNonPhi; mi; mi = mi.next) {
        if (mi.opcode.isDebug) continue;
        const [step, operation] = this.decode(mi);
        if (this.stepsLeft-- === 0) throw step.error('the program has reached its limit of steps');
        const sources = step.sourceRegs.map((reg) => this.read(fn, reg, values));
        if (mi.opcode === Pseudo.ABSTRACT_RETURN) return sources;
        if (!operation && mi.opcode.isBranch) {
          const target = this.branchTarget(sources, step);
          if (!target) continue;
          next = target;
          break;
        }
        const results = operation ? operation(sources, step) : this.control(sources, step, args, site);
        step.resultRegs.forEach((reg, i) => (values[virtualIndex(reg)] = results[i]));
      }
      if (!next)
        throw new UndefinedBehavior(fn.error(block.last, 'undefined behaviour: a block has no way out').diagnostics);
      enter(next, block, values);
      block = next;
    }
  }

  /** Each of several readers of G_IMPLICIT_DEF or G_ANYEXT may see other bits. */
  private read({ regs }: MachineFunction, reg: Reg, values: readonly Value[]): Value {
    const def = regs.def(reg);
    const isOpen = def?.opcode === G.IMPLICIT_DEF || def?.opcode === G.ANYEXT;
    if (!isOpen || regs.hasOneUse(reg)) return values[virtualIndex(reg)];
    const [step, operation] = this.decode(def);
    return (operation as Operation)(
      step.sourceRegs.map((source) => values[virtualIndex(source)]),
      step,
    )[0];
  }

  private decode(mi: Instr): Decoded {
    let decoded = this.decoded.get(mi);
    if (!decoded) this.decoded.set(mi, (decoded = [new Step(mi, this.run), operationFor(mi, this.extra)]));
    return decoded;
  }

  /** None if the branch is not taken. */
  private branchTarget(sources: readonly Value[], step: Step): Block | undefined {
    const { mi } = step;
    if (mi.opcode === G.BR) return mi.object(0, 'block');
    step.require(mi.opcode.isGeneric, 'a generic opcode');
    const [choice] = sources[sources.length - 1];
    let target: Block | undefined;
    if (mi.opcode === G.BRCOND) {
      const holds = truth(choice, step.sources[0]);
      if (holds === false) return undefined;
      if (holds === true) target = mi.object(1, 'block');
    } else if (choice !== POISON) {
      const symbol = mi.opcode === G.BRJT ? mi.object(1, 'symbol').symbol : this.run.symbolAt(choice);
      if (symbol?.kind === 'jump-table') target = symbol.targets.at(Number(choice));
      else target = mi.block.successors.find(({ address }) => address && address === symbol);
    }
    if (!target) throw step.undefinedBehavior('a branch on poison, or to none of its targets');
    return target;
  }

  private control(
    sources: readonly Value[],
    step: Step,
    args: readonly Value[],
    site: Step | undefined,
  ): readonly Value[] {
    const { mi } = step;
    switch (mi.opcode) {
      case Pseudo.ABSTRACT_ENTRY:
        return this.receive(step, args, site);
      case Pseudo.ABSTRACT_CALL:
        return this.invoke(sources, step);
      case Pseudo.ABSTRACT_LANDING:
        return this.landed ?? [[0n], [POISON], [POISON]];
      case Pseudo.ABSTRACT_SELECTOR:
        return [[selectorOf(this.run, typeIn(mi, 1))]];
      case Pseudo.ABSTRACT_RESUME:
        throw this.thrown.get(sources[0][0]) ?? step.undefinedBehavior('what is resumed was never thrown');
      case G.TRAP:
      case G.DEBUGTRAP:
      case G.UBSANTRAP:
        throw new Trap(step.error('the program has trapped').diagnostics);
      default:
        throw step.error(`the interpreter has not been told what ${mi.intrinsic ?? mi.opcode.name} does`);
    }
  }

  private receive(step: Step, args: readonly Value[], site: Step | undefined): readonly Value[] {
    const { results, mi } = step;
    const fits = results.every(({ lanes, elementBits }, i) => {
      const arg = args.at(i);
      return arg?.length === lanes && arg.every((lane) => lane === POISON || lane >> BigInt(elementBits) === 0n);
    });
    if (!fits) throw step.error(`'${mi.fn.name}' takes unsigned arguments of the types (${results.join(', ')})`);
    if (!mi.isImm(results.length)) return args;

    const { dataLayout } = mi.fn.machine;
    const types = site?.sources.slice(results.length) ?? [];
    let end = 0;
    const places = types.map((type) => {
      const place = variadicPlace(step, end, type, dataLayout.alignOf(type).abi);
      end = place[1];
      return place[0];
    });
    const { memory, activation } = this.run;
    const area = memory.allocate(end, dataLayout.stackAlign, dataLayout.allocaAddressSpace);
    types.forEach((type, i) => writeObject(area, places[i], args[results.length + i], type, step.isBigEndian));
    activation.dynamic.push((activation.variadic = area));
    return args;
  }

  private invoke(sources: readonly Value[], step: Step): readonly Value[] {
    try {
      const results = this.dispatch(sources, step);
      this.landed = undefined;
      return results;
    } catch (error) {
      const landing = landingOf(step.mi);
      if (!(error instanceof Thrown) || !landing || !(this.landed = land(this.run, landing, error))) throw error;
      this.thrown.set(error.exception, error);
      return step.results.map(({ lanes }) => new Array<Lane>(lanes).fill(POISON));
    }
  }

  private dispatch(sources: readonly Value[], step: Step): readonly Value[] {
    const { run } = this;
    const direct = step.mi.objectIf(step.results.length, 'symbol')?.symbol;
    const address = direct ? run.addressOf(direct) : sources[0][0];
    const callee = address === POISON ? undefined : run.symbolAt(address);
    if (callee?.kind !== 'function' && callee?.kind !== 'external')
      throw step.undefinedBehavior('a call of no function');
    const operation = this.calleeNamed(callee.name);
    if (!operation) throw step.error(`the interpreter has not been told what '${callee.name}' does`);
    const types = wordCalls.get(step.mi);
    if (types) {
      const results = operation(fromWords(sources, types.sources), step.withTypes(types.results, types.sources));
      return types.results.flatMap((type, i) => toWords(results[i], type, () => step.choose(32)));
    }
    if (direct) return operation(sources, step);
    return operation(sources.slice(1), step.withTypes(step.results, step.sources.slice(1)));
  }

  private calleeNamed(name: string): Operation | undefined {
    if (!this.callees.has(name)) {
      const fn = this.bodyOf(name);
      const body: Operation | undefined = fn && ((args, site) => this.activate(fn, args, site));
      this.callees.set(name, body ?? this.options.external?.(name) ?? libraryRoutine(name));
    }
    return this.callees.get(name);
  }
}

/** The phis of a block all read before any writes. */
function enter(block: Block, from: Block, values: Value[]): void {
  const incoming: [number, Value][] = [];
  for (let phi = block.first; phi?.opcode.isPhi; phi = phi.next) {
    let i = 1;
    while (phi.object(i + 1, 'block') !== from) i += 2;
    incoming.push([virtualIndex(phi.reg(0)), values[virtualIndex(phi.reg(i))]]);
  }
  for (const [index, value] of incoming) values[index] = value;
}
