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
  MemFlag,
  type MachineFunction,
  NO_REG,
  type Reg,
  RegFlag,
  type Signature,
} from '@gisel/core';
import { transferResult, withHiddenArgument } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import { budgetOf } from '../frame/budget.js';
import { infoOf, isEntryConvention } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { G_SI_CALL } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { CallMask, RETURN_ADDRESS, preservedBy, sgpr } from '../registers.js';
import { Assignment, type Outgoing, type Placement, receive, send } from './assignment.js';
import { WORK_ITEM_VGPR, argumentSgprs, receiveInputs, sendInputs } from './passed-inputs.js';

const CONVENTIONS = ['ccc', 'fastcc', 'coldcc', 'spir_func', 'amdgpu_gfx'];

/** It is called from shaders, and so has none of a kernel's inputs. */
const isGraphics = (convention: string): boolean => convention === 'amdgpu_gfx';

function checkConvention(b: Builder, { callingConvention, variadic }: Signature): void {
  const refuse = (message: string): Error => b.fn.module.source.error(b.position, message);
  if (isEntryConvention(callingConvention)) throw refuse(`a function that is ${callingConvention} cannot be called`);
  if (!CONVENTIONS.includes(callingConvention))
    throw refuse(`the calling convention ${callingConvention} is not supported`);
  if (variadic) throw refuse('AMDGPU has no variadic functions');
}

function placeArguments(fn: MachineFunction, signature: Signature, callee: GlobalFunction | undefined): Assignment {
  const gpu = gpuOf(fn.subtarget);
  const assignment = isGraphics(signature.callingConvention)
    ? new Assignment(
        gpu,
        Array.from({ length: 26 }, (_, i) => sgpr(4 + i)),
        32,
      )
    : new Assignment(
        gpu,
        signature.args.some((arg) => arg.inRegister) ? argumentSgprs(fn, callee) : [],
        WORK_ITEM_VGPR,
      );
  for (const arg of signature.args) assignment.add(arg);
  return assignment;
}

/** None if it does not fit. */
function placeResult(fn: MachineFunction, convention: string, result: CallValue | undefined): Placement[] | undefined {
  if (!result) return [];
  const vgprs = isGraphics(convention) ? Math.min(136, budgetOf(fn).vgprs) : 32;
  const { placements, stackSize } = new Assignment(gpuOf(fn.subtarget), [], vgprs).add(result);
  return stackSize === 0 ? placements : undefined;
}

/** Where this function's result goes, if not in registers. */
const resultAddress: (fn: MachineFunction) => { reg: Reg } = () => ({ reg: NO_REG });

export function receiveArguments(b: Builder, placements: readonly Placement[]): void {
  for (const placement of placements) {
    for (const reg of placement.regs) b.fn.addLiveIn(reg);
    receive(b, placement);
  }
}

export function enterFunction(b: Builder, signature: Signature): void {
  const { fn } = b;
  checkConvention(b, signature);
  if (!placeResult(fn, signature.callingConvention, signature.result))
    signature = withHiddenArgument(b, signature, (fn.get(resultAddress).reg = fn.regs.create(Pointer.private)));
  if (!isGraphics(signature.callingConvention)) receiveInputs(fn);
  receiveArguments(b, placeArguments(fn, signature, fn.symbol).placements);
}

/** Physical registers are written last, just before the instruction that `build` makes to read them. */
export function handOver(
  b: Builder,
  placements: readonly Placement[],
  build: () => Instr,
  outgoing: Outgoing = new Map(),
): Instr {
  for (const placement of placements) send(b, placement, outgoing);
  outgoing.forEach((value, reg) => b.copy(reg, value));
  const mi = build();
  for (const reg of outgoing.keys()) mi.addReg(reg, RegFlag.Implicit);
  return mi;
}

export function leaveFunction(b: Builder, result: CallValue | undefined): void {
  const { fn } = b;
  const placements = placeResult(fn, fn.symbol.callingConvention, result);
  if (result && !placements) transferResult(b, result, fn.get(resultAddress).reg, MemFlag.Store);
  handOver(b, placements ?? [], () => b.insert(Op.SI_RETURN, []));
}

/** The function that a symbol names, by itself or as an alias. */
export function functionBehind(symbol: Addressable): GlobalFunction | undefined {
  const target = symbol.kind === 'alias' ? symbol.aliasee : symbol;
  return target?.kind === 'function' ? target : undefined;
}

/**
 * Only at the first block are all the lanes that came in sure to be together. Graphics functions take arguments in
 * registers that they preserve, which the caller's epilogue would overwrite.
 */
function canJump({ fn, block }: Builder, convention: string): boolean {
  const isTogether = block.predecessors.length === 0;
  return isTogether && !infoOf(fn).isEntry && !isGraphics(convention) && !isGraphics(fn.symbol.callingConvention);
}

export function callFunction(b: Builder, call: Call): boolean {
  const { fn } = b;
  const { callee, callingConvention, result } = call;
  checkConvention(b, call);
  const results = placeResult(fn, callingConvention, result);
  let address = NO_REG;
  if (result && !results) {
    address = b.frameIndex(Pointer.private, fn.frame.createObject(result.size, result.align));
    call = withHiddenArgument(b, call, address);
  }

  const isDirect = typeof callee !== 'number';
  const known = isDirect ? functionBehind(callee.symbol) : undefined;
  const info = infoOf(fn);
  if (known) info.callees.add(known);
  else info.callsIndirectly = true;
  const { placements, stackSize } = placeArguments(fn, call, known);
  const target = isDirect ? b.insert(G.GLOBAL_VALUE, [Pointer.flat, callee]).reg(0) : callee;
  const outgoing: Outgoing = new Map();
  if (!isGraphics(callingConvention)) sendInputs(b, known, outgoing);
  // Every function that can be called already has the descriptor where its callee wants it.
  if (info.isEntry && !gpuOf(fn.subtarget).usesFlatScratch) outgoing.set(sgpr(0, 4), info.scratchResource);

  if (call.tail && isDirect && results && stackSize === 0 && canJump(b, callingConvention)) {
    const jumpTarget = b.copy(b.regOf(RC.ccr_sgpr_64), target);
    handOver(
      b,
      placements,
      () => b.insert(Op.SI_TCRETURN, [jumpTarget, callee, 0]).addObject(CallMask.standard),
      outgoing,
    );
    return true;
  }
  if (call.tail === 'must') {
    throw fn.module.source.error(b.position, `this 'musttail' call is not supported`, [
      'it must be direct, in the first block of a function that is not amdgpu_gfx, and pass everything in registers',
    ]);
  }

  b.insert(Op.ADJCALLSTACKUP, [stackSize, 0]);
  const build = (): Instr =>
    b.insert(G_SI_CALL, [RETURN_ADDRESS, target, isDirect ? callee : 0n]).addObject(preservedBy(callingConvention));
  const mi = handOver(b, placements, build, outgoing);
  for (const placement of results ?? []) {
    for (const reg of placement.regs) mi.addReg(reg, RegFlag.Implicit | RegFlag.Def);
    receive(b, placement);
  }
  b.insert(Op.ADJCALLSTACKDOWN, [stackSize, 0]);
  if (result && !results) transferResult(b, result, address, MemFlag.Load);
  return false;
}
