// The small functions that checkers try things on.
import {
  Builder,
  GiselError,
  GlobalFunction,
  type Instr,
  type LLT,
  type Machine,
  MachineFunction,
  Module,
  type PipelineOptions,
  Pseudo,
  type Reg,
  RegFlag,
  SourceFile,
  createPipeline,
  formatBody,
  verifyFunction,
} from '../index.js';
import type { RegBank } from '../target.js';
import { abstractCalls } from './interpret/abstract-calls.js';
import { buildFromWords, buildWords } from './interpret/words.js';

/** An argument that points to `size` bytes. It has no more alignment than `align`, so that a false claim shows. */
interface Buffer {
  readonly size: number;
  readonly align: number;
}

const machines = new WeakMap<PipelineOptions, Machine>();

export function trialMachine(options: PipelineOptions): Machine {
  const plugins = [...(options.plugins ?? []), abstractCalls];
  const machine = machines.get(options) ?? createPipeline({ ...options, plugins }).machineFor();
  machines.set(options, machine);
  return machine;
}

export class TrialFunction {
  readonly fn: MachineFunction;
  readonly b: Builder;
  /** By the number of their argument. */
  readonly buffers = new Map<number, Buffer>();
  /** The types of the arguments and of the results. */
  readonly argumentTypes: LLT[] = [];
  resultTypes: readonly LLT[] = [];
  private readonly args: Reg[] = [];
  private readonly entry: Instr;

  constructor(
    machine: Machine,
    /** It takes and gives its values in words. */
    readonly inWords = false,
  ) {
    const module = new Module(machine, new SourceFile('<check>', ''));
    this.fn = new MachineFunction(module, new GlobalFunction('trial'));
    module.functions.push(this.fn);
    this.b = new Builder(this.fn);
    this.entry = this.b.blank(Pseudo.ABSTRACT_ENTRY);
  }

  argument(type: LLT, bank?: RegBank): Reg {
    const receive = (part: LLT): Reg => {
      const reg = this.fn.regs.create(part, bank);
      this.entry.addReg(reg, RegFlag.Def);
      return reg;
    };
    const reg = this.inWords ? buildFromWords(this.b, type, receive) : receive(type);
    this.args.push(reg);
    this.argumentTypes.push(type);
    return reg;
  }

  /** Makes `reg`, if it is an argument, point to memory. */
  pointTo(reg: Reg, { size, align }: Buffer): void {
    const index = this.args.indexOf(reg);
    const known = this.buffers.get(index) ?? { size, align };
    if (index >= 0) this.buffers.set(index, { size: Math.max(size, known.size), align: Math.max(align, known.align) });
  }

  finish(results: readonly Reg[]): this {
    const { b, inWords } = this;
    this.resultTypes = results.map((reg) => b.typeOf(reg));
    b.insert(
      Pseudo.ABSTRACT_RETURN,
      results.flatMap((reg) => (inWords ? buildWords(b, reg) : reg)),
    );
    return this;
  }

  /** `problem` says what it means if the verifier finds fault. */
  verify(problem: string): void {
    const faults = verifyFunction(this.fn).map(({ message }) => message);
    if (faults.length === 0) return;
    throw new GiselError([{ severity: 'error', message: problem, notes: [...faults, `in\n${formatBody(this.fn)}`] }]);
  }
}
