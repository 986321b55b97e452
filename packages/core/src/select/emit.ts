// Turns a match into the instructions of its rule's `Output`.
import type { Builder } from '../ir/builder.js';
import type { Operand } from '../ir/instr-builder.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { MemOperand } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';
import type { Match } from '../pattern/match.js';

import { Output } from '../contracts/selection-rules.js';
import type { RegClass } from '../ir/register-file.js';
import { allocatableIn, operandClass } from './constrain.js';

const NO_MEMORY: readonly MemOperand[] = [];

/** The root itself becomes the outermost instruction, which spares its registers' use lists. */
export function emitOutput(output: Output, b: Builder, m: Match, keepsFlags: boolean): void {
  const { root } = m;
  const { opcode } = output;
  const operands = operandsFor(output);
  for (let i = 0; i < opcode.numDefs; i++)
    operands[i] = root.isDef(i) ? root.reg(i) : resultClass(output, i, undefined, m);
  addSources(operands, output, b, m);
  const memory = memoryOf(output, m);
  const flags = (keepsFlags ? root.flags : 0) | exceptionFlag(output, m);
  const resultsRead = root.numDefs;
  b.replace(root, opcode, operands, flags);
  for (let i = resultsRead; i < opcode.numDefs; i++) root.setRegFlag(i, RegFlag.Dead);
  finish(root, memory);
}

function emitInner(output: Output, wanted: RegClass | undefined, b: Builder, m: Match): Operand {
  const operands = operandsFor(output);
  for (let i = 0; i < output.opcode.numDefs; i++) operands[i] = resultClass(output, i, wanted, m);
  addSources(operands, output, b, m);
  const mi = b.insert(output.opcode, operands, exceptionFlag(output, m));
  finish(mi, memoryOf(output, m));
  return mi.reg(0);
}

/**
 * Emits the sources of `output` that do not wait for flags, and returns a function that emits the rest. A result that
 * `results` has no register for gets a new one.
 */
export function prepareOutput(
  output: Output,
  results: readonly Reg[],
  wanted: RegClass | undefined,
  b: Builder,
  m: Match,
): () => Instr {
  const { opcode, sources, slots } = output;
  const flags = m.fn.machine.target.flags?.register ?? NO_REG;
  const operands = operandsFor(output);
  for (let i = 0; i < opcode.numDefs; i++) operands[i] = results[i] || resultClass(output, i, wanted, m);
  const waiting = new Map<number, () => Instr>();
  sources.forEach((source, n) => {
    const i = opcode.numDefs + n;
    const regClass = opcode.operands.at(i)?.regClass;
    if (slots[n] >= 0) operands[i] = m.operandAt(slots[n], isImmediate(opcode, i));
    else if (typeof source === 'function') operands[i] = source(m, b);
    else if (!(source instanceof Output)) operands[i] = source as Operand;
    else if (dependsOn(source, flags)) waiting.set(i, prepareOutput(source, [], regClass, b, m));
    else operands[i] = emitInner(source, regClass, b, m);
  });
  return () => {
    for (const [i, emit] of waiting) operands[i] = emit().reg(0);
    const mi = b.insert(opcode, operands, exceptionFlag(output, m));
    finish(mi, memoryOf(output, m));
    return mi;
  };
}

const dependsOn = ({ opcode, sources }: Output, reg: Reg): boolean =>
  opcode.reads.includes(reg) || sources.some((source) => source instanceof Output && dependsOn(source, reg));

const isImmediate = ({ immediates }: Opcode, i: number): boolean => ((immediates >> i) & 1) === 1;

const operandsFor = ({ opcode, sources }: Output): Operand[] => new Array<Operand>(opcode.numDefs + sources.length);

/** A result that has no class of its own, as that of a copy, takes the one that its user wants. */
function resultClass({ opcode }: Output, i: number, wanted: RegClass | undefined, m: Match): RegClass {
  const regClass = operandClass(m.fn, opcode.operands[i]) ?? wanted;
  if (!regClass) throw new Error(`a selection rule leaves the register class of ${opcode.name} open`);
  return allocatableIn(m.fn.machine.target.registers, regClass);
}

function addSources(operands: Operand[], { opcode, sources, slots }: Output, b: Builder, m: Match): void {
  const first = opcode.numDefs;
  for (let i = sources.length - 1; i >= 0; i--) {
    const source = sources[i];
    if (slots[i] >= 0) operands[first + i] = m.operandAt(slots[i], isImmediate(opcode, first + i));
    else if (source instanceof Output)
      operands[first + i] = emitInner(source, opcode.operands.at(first + i)?.regClass, b, m);
    else if (typeof source !== 'function') operands[first + i] = source as Operand;
  }
  for (let i = 0; i < sources.length; i++) {
    const source = sources[i];
    if (typeof source === 'function') operands[first + i] = source(m, b);
  }
}

function memoryOf({ opcode }: Output, m: Match): readonly MemOperand[] {
  if (!opcode.mayLoad && !opcode.mayStore) return NO_MEMORY;
  let { memory } = m.root;
  for (let i = 1; i < m.coveredCount; i++) memory = memory.concat(m.covered(i).memory);
  return memory;
}

/** Only the strict floating-point operations, which have side effects, care for exceptions. */
function exceptionFlag({ opcode }: Output, { root }: Match): number {
  return opcode.raisesFloatExceptions && !root.opcode.hasSideEffects ? InstrFlag.NoFloatExceptions : 0;
}

/** A pattern cannot read what an instruction writes on the side, but for the flags, which the selector follows. */
function finish(mi: Instr, memory: readonly MemOperand[]): void {
  mi.memory = memory;
  const { reads, writes } = mi.opcode;
  const first = mi.numOperands - reads.length - writes.length;
  for (let i = 0; i < writes.length; i++) mi.setRegFlag(first + i, RegFlag.Dead);
}
