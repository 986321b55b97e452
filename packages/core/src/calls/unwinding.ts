// What front ends build for exceptions, in whichever of the forms of ir/exceptions.ts their calls take.
import { registerPool } from '../analysis/register-pool.js';
import { simpleValue } from '../contracts/call-lowering.js';
import { partOf } from '../contracts/target.js';
import { type Block, CERTAIN } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import { type Handler, type TypeInfo, addHandler, addType, selectorFor, unsupportedIn } from '../ir/exceptions.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { LLT, s1, s32 } from '../ir/llt.js';
import { SymbolRef } from '../ir/operand.js';
import { type Reg, RegFlag, isPhysical } from '../ir/register.js';

/** The probability that a call unwinds. */
const RARELY = CERTAIN / 2 ** 20;

/** A block that only one call leads to, and that is still to be ended. */
export interface Landing {
  readonly block: Block;
  readonly exception: Reg;
  readonly selector: Reg;
}

const hasAbstractCalls = ({ entry }: MachineFunction): boolean => entry.first?.opcode === Pseudo.ABSTRACT_ENTRY;

function exceptionRegisters(call: Instr): readonly [Reg, Reg] {
  const registers = call.fn.machine.target.registerUsage?.exceptionRegisters;
  if (!registers) throw unsupportedIn(call.fn, call);
  return registers;
}

export function lastCallIn(block: Block): Instr {
  let mi = block.last as Instr;
  while (!mi.opcode.isCall) mi = mi.prev as Instr;
  return mi;
}

/** Ends the call's block with it, and gives that an edge to `pad`. Returns the block that has the rest. */
export function addUnwindEdge(call: Instr, pad: Block, handler: Handler): Block {
  const { block, fn } = call;
  const b = new Builder(fn).before(call);
  const rest = block.splitAt(call.next);
  const results = call
    .regs(0)
    .filter((reg, i) => call.isDef(i) && isPhysical(reg) && !call.hasRegFlag(i, RegFlag.Dead));
  for (const reg of results) if (!registerPool(fn).isReserved(reg)) rest.addLiveIn(reg);
  for (const reg of exceptionRegisters(call)) {
    if (!results.includes(reg)) call.addReg(reg, RegFlag.Implicit | RegFlag.Def);
    pad.addLiveIn(reg);
  }
  for (let i = 0; i < call.numOperands; i++) {
    const usual = call.objectIf(i, 'register-mask')?.usual;
    if (usual) call.setObject(i, usual);
  }
  addHandler(b.at(block).blank(Pseudo.UNWIND_EDGE).addObject(pad), handler);
  branchRarely(block, pad, rest);
  return rest;
}

export function branchRarely(block: Block, pad: Block, rest: Block): void {
  block.addSuccessor(rest, CERTAIN - RARELY);
  block.addSuccessor(pad, RARELY);
}

/** Makes the call that `b` has just built unwind to a new block. `b` goes on in another, just before that. */
export function buildLanding(b: Builder, handler: Handler): Landing {
  const { fn, block: from } = b;
  const call = lastCallIn(from);
  const block = fn.createBlock(from);
  const [exception, selector] = [fn.machine.dataLayout.pointerType(), s32].map((type) => fn.regs.create(type));
  block.name = from.name;
  if (call.opcode === Pseudo.ABSTRACT_CALL) {
    const rest = from.splitAt(call.next);
    b.branchIf(buildAbstractLanding(b.at(from), handler, exception, selector), block);
    b.branch(rest);
    branchRarely(from, block, rest);
    b.at(rest);
    return { block, exception, selector };
  }
  const rest = addUnwindEdge(call, block, handler);
  b.at(block);
  exceptionRegisters(call).forEach((reg, i) => receive(b, i === 0 ? exception : selector, reg));
  // The unwinder leaves the stack pointer where it was at the call.
  const { callTeardown } = partOf(fn.machine.target, 'frame');
  for (let mi = rest.first; mi; mi = mi.next)
    if (mi.opcode === callTeardown || mi.opcode === G.STACKRESTORE) b.duplicate(mi);
  b.at(rest);
  return { block, exception, selector };
}

/** Returns whether the call threw. */
export function buildAbstractLanding(b: Builder, handler: Handler, exception: Reg, selector: Reg): Reg {
  const mi = b.blank(Pseudo.ABSTRACT_LANDING);
  for (const reg of [b.regOf(s1), exception, selector]) mi.addReg(reg, RegFlag.Def);
  return addHandler(mi, handler).reg(0);
}

function receive(b: Builder, value: Reg, from: Reg): void {
  const { bits } = b.fn.machine.target.registers.info(from);
  if (bits === b.typeOf(value).bits) b.copy(value, from);
  else b.insert(G.TRUNC, [value, b.copy(LLT.scalar(bits), from)]);
}

/** Ends the block: the exception goes on to the caller. */
export function buildResume(b: Builder, exception: Reg, selector: Reg): void {
  const { calls, module } = b.fn;
  if (hasAbstractCalls(b.fn)) b.insert(Pseudo.ABSTRACT_RESUME, [exception, selector]);
  else {
    const callee = new SymbolRef(module.external('_Unwind_Resume'));
    calls.lowerCall(b, {
      callee,
      callingConvention: 'ccc',
      variadic: false,
      args: [simpleValue(b, exception)],
      result: undefined,
    });
  }
}

/** The selector that stands for a type. Inlining may still change it. */
export function buildSelector(b: Builder, result: Reg, type: TypeInfo): Reg {
  if (!hasAbstractCalls(b.fn)) return b.constant(result, selectorFor(b.fn, type));
  return addType(b.blank(Pseudo.ABSTRACT_SELECTOR).addReg(result, RegFlag.Def), type).reg(0);
}
