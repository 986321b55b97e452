// Functions that can be called. Arguments take VGPRs, or SGPRs if they are `inreg`, and then the stack. A result that
// does not fit in the VGPRs goes through memory.
import {
  type Addressable,
  type Builder,
  type Call,
  type CallValue,
  G,
  type GlobalFunction,
  type Instr,
  type MachineFunction,
  type Reg,
  RegFlag,
  type Signature,
} from '@gisel/core';
import { Assignment, type CallContext, type Convention, type RegisterCopy, conventionCalls } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import { budgetOf } from '../frame/budget.js';
import { infoOf, isEntryConvention } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { AG, G_SI_CALL } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { CallMask, RETURN_ADDRESS, STACK_POINTER, preservedBy, sgpr, vgpr } from '../registers.js';
import { WORK_ITEM_VGPR, argumentSgprs, receiveInputs, sendInputs } from './passed-inputs.js';
import { passingOf } from './words.js';

const CONVENTIONS = ['ccc', 'fastcc', 'coldcc', 'spir_func', 'amdgpu_gfx'];

/** It is called from shaders, and so has none of a kernel's inputs. */
const isGraphics = (convention: string): boolean => convention === 'amdgpu_gfx';

function checkConvention(b: Builder, convention: string): void {
  const refuse = (message: string): Error => b.fn.module.source.error(b.position, message);
  if (isEntryConvention(convention)) throw refuse(`a function that is ${convention} cannot be called`);
  if (!CONVENTIONS.includes(convention)) throw refuse(`the calling convention ${convention} is not supported`);
}

export const range = (register: (n: number) => Reg, from: number, end: number): Reg[] =>
  Array.from({ length: end - from }, (_, i) => register(from + i));

/** Words that ask for SGPRs go on to the VGPRs when there are no more. */
export function assign(
  assignment: Assignment,
  fn: MachineFunction,
  value: CallValue,
  sgprs: Reg[],
  vgprs: Reg[],
): void {
  for (const part of value.parts) {
    const passing = passingOf(value, part, gpuOf(fn.subtarget));
    if (!value.byValue) assignment.split(value.inRegister ? [sgprs, vgprs] : [vgprs], passing);
    else {
      assignment.onStack(passing);
      // Even an empty object takes a word.
      if (value.byValue.size === 0) assignment.end += 4;
    }
  }
}

/** The function that a symbol names, by itself or as an alias. */
export function functionBehind(symbol: Addressable): GlobalFunction | undefined {
  const target = symbol.kind === 'alias' ? symbol.aliasee : symbol;
  return target?.kind === 'function' ? target : undefined;
}

const calleeOf = ({ callee }: Call): GlobalFunction | undefined =>
  typeof callee === 'number' ? undefined : functionBehind(callee.symbol);

function placeArguments({ args }: Signature, { fn, callingConvention, call }: CallContext): Assignment {
  const assignment = new Assignment(fn.subtarget);
  let sgprs: Reg[] = [];
  if (isGraphics(callingConvention)) sgprs = range(sgpr, 4, 30);
  else if (args.some((arg) => arg.inRegister)) sgprs = argumentSgprs(fn, call ? calleeOf(call) : fn.symbol);
  const vgprs = range(vgpr, 0, isGraphics(callingConvention) ? 32 : WORK_ITEM_VGPR);
  for (const arg of args) assign(assignment, fn, arg, sgprs, vgprs);
  return assignment;
}

/** The callee's address. The function also notes whom it calls, to add up their resources. */
function targetOf(b: Builder, call: Call): Reg {
  const { callee } = call;
  const known = calleeOf(call);
  const info = infoOf(b.fn);
  checkConvention(b, call.callingConvention);
  if (known) info.callees.add(known);
  else info.callsIndirectly = true;
  return typeof callee === 'number' ? callee : b.insert(G.GLOBAL_VALUE, [Pointer.flat, callee]).reg(0);
}

function reading(regs: readonly Reg[], mi: Instr): Instr {
  for (const reg of regs) mi.addReg(reg, RegFlag.Implicit);
  return mi;
}

export const functionConvention: Convention = {
  stackPointer: STACK_POINTER,
  callSetup: Op.ADJCALLSTACKUP,
  callTeardown: Op.ADJCALLSTACKDOWN,
  invariantArguments: true,
  tailCallsAtO0: true,
  // A loop over the different callees of a wave repeats all that follows the setup.
  preparesBeforeSetup: true,

  stackArea(b) {
    const opcode = gpuOf(b.fn.subtarget).usesFlatScratch ? G.COPY : AG.WAVE_ADDRESS;
    return b.insert(opcode, [Pointer.private, STACK_POINTER]).reg(0);
  },

  placeArguments: (signature, _, context) => placeArguments(signature, context),

  placeResult(result, subtarget, { fn, callingConvention }) {
    const assignment = new Assignment(subtarget);
    const count = isGraphics(callingConvention) ? Math.min(136, budgetOf(fn).vgprs) : 32;
    assign(assignment, fn, result, [], range(vgpr, 0, count));
    return assignment.stackSize === 0 ? assignment.placements : undefined;
  },

  implicitArguments(b, call) {
    const { isEntry, scratchResource } = infoOf(b.fn);
    const copies: RegisterCopy[] = [];
    if (!isGraphics(call.callingConvention)) sendInputs(b, calleeOf(call), copies);
    // Every function that can be called already has the descriptor where its callee wants it.
    if (isEntry && !gpuOf(b.fn.subtarget).usesFlatScratch) copies.push({ to: sgpr(0, 4), from: scratchResource });
    return copies;
  },

  prepareCall(b, call) {
    const { callee, callingConvention } = call;
    const operands = [RETURN_ADDRESS, targetOf(b, call), typeof callee === 'number' ? 0n : callee];
    return (regs) => reading(regs, b.insert(G_SI_CALL, operands).addObject(preservedBy(callingConvention)));
  },

  /**
   * Only at the first block are all the lanes that came in sure to be together. Graphics functions take arguments in
   * registers that they preserve, which the caller's epilogue would overwrite.
   */
  refusesTailCall({ fn, block }, { callee, callingConvention }, { stackSize }) {
    if (typeof callee === 'number') return 'through a pointer';
    if (stackSize > 0) return 'with arguments on the stack';
    if (block.predecessors.length > 0) return 'outside the first block';
    if (infoOf(fn).isEntry) return 'in a kernel or a shader';
    return [callingConvention, fn.symbol.callingConvention].some(isGraphics) ? 'with amdgpu_gfx' : undefined;
  },

  prepareTailCall(b, call) {
    const target = b.copy(b.regOf(RC.ccr_sgpr_64), targetOf(b, call));
    return (regs) => reading(regs, b.insert(Op.SI_TCRETURN, [target, call.callee, 0]).addObject(CallMask.standard));
  },

  buildReturn: (b) => b.insert(Op.SI_RETURN, []),
};

export const functions = conventionCalls(functionConvention);

export function enterFunction(b: Builder, signature: Signature): void {
  checkConvention(b, signature.callingConvention);
  if (!isGraphics(signature.callingConvention)) receiveInputs(b.fn);
  functions.lowerEntry(b, signature);
}
