// The small functions that checkers try things on.
import {
  Builder,
  GiselError,
  GlobalFunction,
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
import type { Buffer } from './refinement.js';

export function trialMachine(options: PipelineOptions): Machine {
  return createPipeline({ ...options, plugins: [...(options.plugins ?? []), abstractCalls] }).machineFor();
}

export class TrialFunction {
  readonly fn: MachineFunction;
  readonly b: Builder;
  /** By the number of their argument. */
  readonly buffers = new Map<number, Buffer>();
  private readonly entry;

  constructor(machine: Machine) {
    const module = new Module(machine, new SourceFile('<check>', ''));
    this.fn = new MachineFunction(module, new GlobalFunction('trial'));
    module.functions.push(this.fn);
    this.b = new Builder(this.fn);
    this.entry = this.b.blank(Pseudo.ABSTRACT_ENTRY);
  }

  argument(type: LLT, bank?: RegBank): Reg {
    const reg = this.fn.regs.create(type, bank);
    this.entry.addReg(reg, RegFlag.Def);
    return reg;
  }

  /** Makes `reg`, if it is an argument, point to memory. */
  pointTo(reg: Reg, { size, align }: Buffer): void {
    const index = this.entry.regs(0).indexOf(reg);
    const known = this.buffers.get(index) ?? { size, align };
    if (index >= 0) this.buffers.set(index, { size: Math.max(size, known.size), align: Math.max(align, known.align) });
  }

  finish(results: readonly Reg[]): this {
    this.b.insert(Pseudo.ABSTRACT_RETURN, [...results]);
    return this;
  }

  /** `problem` says what it means if the verifier finds fault. */
  verify(problem: string): void {
    const faults = verifyFunction(this.fn).map(({ message }) => message);
    if (faults.length === 0) return;
    throw new GiselError([{ severity: 'error', message: problem, notes: [...faults, `in\n${formatBody(this.fn)}`] }]);
  }
}
