// Call lowering for any target that can say where each value travels.
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import { MemFlag, MemOperand } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';
import { alignmentAt } from '../support/math.js';
import type { Subtarget } from '../ir/machine.js';
import {
  type Call,
  type CallLowering,
  type CallValue,
  type Signature,
  simpleValue,
} from '../contracts/call-lowering.js';
import { type Placement, type RegisterCopy, receive, send, sendInPlace } from './placement.js';

export interface ArgumentLayout {
  readonly placements: readonly Placement[];
  /** Where the next argument would go in the stack area. */
  readonly end: number;
  /** The size of the stack area that a caller must make. */
  readonly stackSize: number;
}

/** What a target says of its calling convention. `conventionCalls` does the rest. */
export interface Convention {
  readonly stackPointer: Reg;
  /** The instructions that open and close a call, each with the size of its stack area. */
  readonly callSetup: Opcode;
  readonly callTeardown: Opcode;
  placeArguments(signature: Signature, subtarget: Subtarget): ArgumentLayout;
  /** None if it does not fit in registers. The caller then passes a place for it as a first argument. */
  placeResult(result: CallValue, subtarget: Subtarget): readonly Placement[] | undefined;
  /** Runs before the arguments are moved. It returns what builds the call itself, once they have been. */
  prepareCall(b: Builder, call: Call): (argumentRegs: readonly Reg[]) => Instr;
  /**
   * Likewise for a jump to the callee in place of a return: an instruction that is both a call and a return. No
   * register that it reads may be callee-saved, since the epilogue goes in front of it.
   */
  prepareTailCall?(b: Builder, call: Call): (argumentRegs: readonly Reg[]) => Instr;
  buildReturn(b: Builder): Instr;
  /** Makes the unnamed arguments reachable, on entry to a variadic function. */
  receiveVariadic(b: Builder, layout: ArgumentLayout): void;
}

export const conventionCalls = (convention: Convention): CallLowering => new ConventionCalls(convention);

/** Where this function's result goes, if not in registers. */
const resultAddress: (fn: MachineFunction) => { reg: Reg } = () => ({ reg: NO_REG });

const usesStack = ({ regs, piece, part }: Placement): boolean => regs.length * piece.bits < part.type.bits;

class ConventionCalls implements CallLowering {
  constructor(private readonly convention: Convention) {}

  lowerEntry(b: Builder, signature: Signature): void {
    const { fn } = b;
    if (signature.result && !this.convention.placeResult(signature.result, fn.subtarget)) {
      const address = (fn.get(resultAddress).reg = fn.regs.create(fn.machine.dataLayout.allocaPointer));
      signature = withHiddenArgument(b, signature, address);
    }
    const layout = this.convention.placeArguments(signature, fn.subtarget);
    for (const placement of layout.placements) {
      for (const reg of placement.regs) fn.addLiveIn(reg);
      receive(b, placement);
    }
    if (signature.variadic) this.convention.receiveVariadic(b, layout);
  }

  lowerReturn(b: Builder, result: CallValue | undefined): void {
    const placements = result ? this.convention.placeResult(result, b.fn.subtarget) : [];
    if (!placements && result) transferResult(b, result, b.fn.get(resultAddress).reg, MemFlag.Store);
    const regs = this.sendAll(b, placements ?? []);
    const mi = this.convention.buildReturn(b);
    for (const reg of regs) mi.addReg(reg, RegFlag.Implicit);
  }

  lowerCall(b: Builder, call: Call): boolean {
    const { convention } = this;
    const { fn } = b;
    if (call.tail && this.lowerTailCall(b, call)) return true;
    const { result } = call;
    const results = result ? convention.placeResult(result, fn.subtarget) : [];
    let address = NO_REG;
    if (result && !results) {
      address = b.frameIndex(fn.machine.dataLayout.allocaPointer, fn.frame.createObject(result.size, result.align));
      call = withHiddenArgument(b, call, address);
    }

    const { placements, stackSize } = convention.placeArguments(call, fn.subtarget);
    // Frames may not nest in MIR. A call that puts nothing on the stack makes do with the one that is open.
    const hasFrame = !call.nested || placements.some(usesStack);
    if (hasFrame) b.insert(convention.callSetup, [stackSize, 0]);
    const buildCall = convention.prepareCall(b, call);
    const mi = buildCall(this.sendAll(b, placements));
    for (const placement of results ?? []) {
      for (const reg of placement.regs) mi.addReg(reg, RegFlag.Implicit | RegFlag.Def);
      receive(b, placement);
    }
    if (hasFrame) b.insert(convention.callTeardown, [stackSize, 0]);
    if (result && !results) transferResult(b, result, address, MemFlag.Load);
    return false;
  }

  /**
   * The callee takes over the stack area that this function was given. Only `musttail` promises that the area is large
   * enough, so any other tail call must have all of its arguments in registers.
   */
  private lowerTailCall(b: Builder, call: Call): boolean {
    const { convention } = this;
    const { fn } = b;
    const must = call.tail === 'must';
    if (!must && (fn.machine.options.optLevel === 0 || fn.properties.exposesReturnsTwice)) return false;
    const refuse = (what: string): false => {
      if (must) throw fn.module.source.error(b.position, `a 'musttail' call is not supported ${what}`);
      return false;
    };
    if (!convention.prepareTailCall) return refuse(`by the ${fn.machine.target.name} target`);
    if (call.args.some(({ byValue }) => byValue)) return refuse(`with a 'byval' argument`);
    if (must && call.variadic) return refuse('in a variadic function');
    if (call.result && !convention.placeResult(call.result, fn.subtarget)) {
      if (!must) return false;
      call = withHiddenArgument(b, call, fn.get(resultAddress).reg);
    }
    const { placements } = convention.placeArguments(call, fn.subtarget);
    if (!must && placements.some(usesStack)) return false;
    const buildJump = convention.prepareTailCall(b, call);
    const copies: RegisterCopy[] = [];
    for (const placement of placements) sendInPlace(b, placement, copies);
    for (const { to, from } of copies) b.copy(to, from);
    buildJump(copies.map(({ to }) => to));
    return true;
  }

  /** Returns the physical registers. They are written last, since what prepares a value may itself become a call. */
  private sendAll(b: Builder, placements: readonly Placement[]): Reg[] {
    const copies: RegisterCopy[] = [];
    const listed: Reg[] = [];
    for (let i = 0; i < placements.length; i++) {
      const first = copies.length;
      send(b, placements[i], this.convention.stackPointer, copies);
      if (!placements[i].unlisted) for (let j = first; j < copies.length; j++) listed.push(copies[j].to);
    }
    for (let i = 0; i < copies.length; i++) b.copy(copies[i].to, copies[i].from);
    return listed;
  }
}

/** Puts first the address of a result that does not fit in registers. */
export function withHiddenArgument<S extends Signature>(b: Builder, signature: S, address: Reg): S {
  return { ...signature, args: [{ ...simpleValue(b, address), structReturn: true }, ...signature.args] };
}

/** Moves such a result to or from its place in memory. */
export function transferResult(b: Builder, result: CallValue, base: Reg, flags: MemFlag.Load | MemFlag.Store): void {
  const { addressSpace } = b.typeOf(base);
  for (const { reg, type, offset } of result.parts) {
    const access = new MemOperand({ flags, type, baseAlign: alignmentAt(result.align, offset), addressSpace });
    const address = b.offsetPointer(base, offset);
    if (flags === MemFlag.Load) b.load(reg, address, access);
    else b.store(reg, address, access);
  }
}
