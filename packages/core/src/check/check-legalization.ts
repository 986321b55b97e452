// Checks what the legalizer makes of one instruction, against the interpreter.
import {
  G,
  LLT,
  MemFlag,
  MemOperand,
  type MemOperandFields,
  type Machine,
  type ObjectOperand,
  type Opcode,
  type PipelineOptions,
  type Reg,
  Service,
} from '../index.js';
import { ceilPowerOf2 } from '../target.js';
import { Refinement, type RefinementOptions } from './refinement.js';
import { Sampler } from './samples.js';
import { TrialFunction, trialMachine } from './trial-function.js';

/** A result or an argument of a type, a register that holds a constant, an immediate, or any other operand. */
export type CaseOperand = LLT | { readonly type: LLT; readonly constant: bigint } | bigint | ObjectOperand;

export interface LegalizationCase {
  readonly opcode: Opcode;
  /** As in MIR, results first. */
  readonly operands: readonly CaseOperand[];
  /** `InstrFlag`s. */
  readonly flags?: number;
  /** Of a load, store or atomic. By default the access is as large as its value, and naturally aligned. */
  readonly memory?: Partial<MemOperandFields>;
}

export interface LegalizationOptions extends RefinementOptions {
  /** How many inputs are tried: all, if there are no more than this. By default 1,024. */
  readonly samples?: number;
  readonly seed?: number;
}

const BLOCK_OPERATIONS: readonly Opcode[] = [G.MEMCPY, G.MEMCPY_INLINE, G.MEMMOVE, G.MEMSET, G.MEMSET_INLINE];
const BLOCK_SIZE = 80;

function build(
  machine: Machine,
  { opcode, operands, flags, memory }: LegalizationCase,
  inWords: boolean,
): TrialFunction {
  const trial = new TrialFunction(machine, inWords);
  const { b } = trial;
  const name = operands.findIndex((each) => typeof each === 'object' && 'kind' in each && each.kind === 'intrinsic');
  const numDefs = name >= 0 ? name : opcode.hasVariadicDefs ? operands.length - 1 : opcode.numDefs;
  const built = operands.map((operand, i) => {
    if (operand instanceof LLT) return i < numDefs ? operand : trial.argument(operand);
    return typeof operand === 'object' && 'constant' in operand ? b.constant(operand.type, operand.constant) : operand;
  });
  const mi = b.insert(opcode, built, flags);
  const access = (pointer: Reg, direction: number, type: LLT | undefined): MemOperand => {
    const { addressSpace } = b.typeOf(pointer);
    const baseAlign = ceilPowerOf2((memory?.type ?? type)?.bytes ?? 1);
    const operand = new MemOperand({ flags: direction, type, baseAlign, addressSpace, ...memory });
    trial.pointTo(pointer, { size: operand.bytes || BLOCK_SIZE, align: operand.align });
    return operand;
  };
  const direction = (opcode.mayLoad ? MemFlag.Load : 0) | (opcode.mayStore ? MemFlag.Store : 0);
  if (BLOCK_OPERATIONS.includes(opcode)) {
    const directions = opcode.mayLoad ? [MemFlag.Store, MemFlag.Load] : [MemFlag.Store];
    mi.setMemory(...directions.map((each, i) => access(mi.reg(i), each, undefined)));
  } else if (direction !== 0 && opcode.operandIndex('address') >= 0) {
    mi.setMemory(access(mi.reg(opcode.operandIndex('address')), direction, mi.type(0)));
  }
  return trial.finish(mi.regs(0, numDefs));
}

/**
 * Runs the pipeline's legalizer on a function of one instruction, and requires the result to refine it. Throws a
 * `Counterexample` if it does not, and another `GiselError` if the instruction cannot be made legal. Returns whether
 * every input was tried.
 */
export function checkLegalization(
  pipeline: PipelineOptions,
  instruction: LegalizationCase,
  options: LegalizationOptions = {},
): 'exhaustive' | 'sampled' {
  const { samples = 1024, seed = 1 } = options;
  const machine = trialMachine(pipeline);
  const [original, legal] = [false, true].map((inWords) => build(machine, instruction, inWords));
  const title = `the legalization of ${instruction.opcode.name}`;
  original.verify(`this ${instruction.opcode.name} is malformed`);
  machine.services.get(Service.Legalizer).run(legal.fn);
  legal.verify(`${title} is malformed`);

  const refinement = new Refinement(title, original, legal, new Sampler(seed), options);
  const isSmall = refinement.inputCount(false) <= samples;
  if (isSmall) refinement.checkAll(false);
  else refinement.checkSamples(samples, false);
  return isSmall ? 'exhaustive' : 'sampled';
}
