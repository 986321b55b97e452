// Call lowering for any target that can say where each value travels.
import type { Aggregate, AggregatePassing, AggregateRole } from '../contracts/aggregates.js';
import {
  type Call,
  type CallLowering,
  type CallValue,
  type MemoryShape,
  type Signature,
  type ValuePart,
  simpleValue,
} from '../contracts/call-lowering.js';
import type { ArgumentLayout, Convention, Placement, RegisterCopy, VaListField } from '../contracts/convention.js';
import { preservingMask } from '../contracts/register-usage.js';
import { requireSupport } from '../contracts/support.js';
import type { GiselError } from '../diagnostics.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT } from '../ir/llt.js';
import type { Machine } from '../ir/machine.js';
import { MemFlag } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import { NO_REG, type Reg, RegFlag } from '../ir/register.js';
import { type GlobalSymbol, isGlobal } from '../ir/symbols.js';
import { alignUp } from '../support/math.js';
import { moveReturnAddress, popArguments } from './callee-pops.js';
import {
  copyToFrame,
  receive,
  send,
  sendInPlace,
  sendObject,
  copyByValue,
  transferResult,
  usesStack,
} from './transfer.js';
import { copyList, startList } from './variadic.js';

/** Makes a target's `calls`. Core splits, extends, copies and stores the values, and decides on tail calls. */
export const conventionCalls = <Layout extends ArgumentLayout>(convention: Convention<Layout>): CallLowering =>
  new ConventionCalls(convention);

/** What a function was given on entry. */
interface Received {
  /** Its `structReturn` argument, be that a declared or a hidden one. */
  resultAddress: Reg;
  result: CallValue | undefined;
  stackSize: number;
  /** How much of that it releases, if its convention has it do so. */
  popped: number | undefined;
  vaList: readonly VaListField[] | undefined;
}

const received: (fn: MachineFunction) => Received = () => ({
  resultAddress: NO_REG,
  result: undefined,
  stackSize: 0,
  popped: undefined,
  vaList: undefined,
});

const NOWHERE: readonly Placement[] = [];

const unsupported = (b: Builder, what: string): GiselError =>
  b.fn.module.source.error(b.position, `${what} is not supported by the ${b.fn.machine.target.name} target`);

const isByPointer = ({ byPointer }: Placement): boolean => byPointer === true;
const isStructReturn = ({ structReturn }: CallValue): boolean => structReturn === true;
const resultAddressOf = ({ args }: Signature): Reg => args.find(isStructReturn)?.parts[0].reg ?? NO_REG;

/** Puts first the address of a result that does not fit in registers. */
function withHiddenArgument<S extends Signature>(b: Builder, signature: S, address: Reg): S {
  return { ...signature, args: [{ ...simpleValue(b, address), structReturn: true }, ...signature.args] };
}

/** The function then has a frame pointer, and moves the stack pointer around each call. */
function saveStackPointer(b: Builder): Reg {
  b.fn.frame.createObject(0, 1, 'variable-sized');
  return b.insert(G.STACKSAVE, [b.fn.machine.dataLayout.allocaPointer]).reg(0);
}

/** Realigning the frame would not do, as a dynamic `alloca` moves the pointer on from there. */
function alignStackPointer(b: Builder, align: number): void {
  const { allocaPointer } = b.fn.machine.dataLayout;
  b.insert(G.DYN_STACKALLOC, [allocaPointer, b.constant(LLT.scalar(allocaPointer.bits), 0), align]);
}

class ConventionCalls<Layout extends ArgumentLayout> implements CallLowering {
  constructor(private readonly convention: Convention<Layout>) {}

  lowerEntry(b: Builder, signature: Signature): void {
    const { convention } = this;
    const { fn } = b;
    if (!this.placeResult(fn, signature.result, undefined))
      signature = withHiddenArgument(b, signature, fn.regs.create(fn.machine.dataLayout.allocaPointer));
    const layout = this.placeArguments(b, signature, undefined);
    for (const placement of layout.placements) {
      for (const reg of placement.regs) fn.addLiveIn(reg);
      receive(b, placement, convention);
    }
    const own = fn.get(received);
    own.resultAddress = resultAddressOf(signature);
    own.result = signature.result;
    own.stackSize = layout.stackSize;
    own.popped = this.poppedSize(signature, layout);
    if (signature.variadic) own.vaList = convention.receiveVariadic?.(b, layout);
  }

  lowerReturn(b: Builder, result: CallValue | undefined): void {
    const { convention } = this;
    const { fn } = b;
    const to = convention.structReturnRegister?.(fn.subtarget);
    const { resultAddress, popped } = fn.get(received);
    const placements = this.placeResult(fn, result, undefined);
    if (!placements && result) transferResult(b, result, resultAddress, MemFlag.Store);
    const handsBack =
      to !== undefined &&
      resultAddress !== NO_REG &&
      !preservingMask(fn.machine, fn.symbol.callingConvention)?.preserves(to);
    const opcode = popped ? convention.poppingReturn?.(popped) : undefined;
    if (popped && !opcode) moveReturnAddress(b, popped);
    const regs = this.sendAll(b, placements ?? NOWHERE, handsBack ? [{ to, from: resultAddress }] : []);
    if (popped && !opcode) popArguments(b, popped);
    const mi = popped && opcode ? b.insert(opcode, [popped]) : convention.buildReturn(b);
    for (const reg of regs) mi.addReg(reg, RegFlag.Implicit);
  }

  lowerCall(b: Builder, call: Call): boolean {
    const { convention } = this;
    const { fn } = b;
    const { result } = call;
    const results = this.placeResult(fn, result, call);
    if (call.tail && this.lowerTailCall(b, call, results !== undefined)) return true;
    let address = NO_REG;
    if (result && !results) {
      address = b.frameIndex(fn.machine.dataLayout.allocaPointer, fn.frame.createObject(result.size, result.align));
      call = withHiddenArgument(b, call, address);
    }

    const layout = this.placeArguments(b, call, call);
    const { align = 1 } = layout;
    const realigns = align > fn.frame.stackAlign && fn.machine.target.frame !== undefined;
    const popped = this.poppedSize(call, layout);
    const stackSize = alignUp(popped ?? layout.stackSize, realigns ? align : 1);
    if (align > fn.frame.stackAlign && !realigns) fn.frame.maxAlign = Math.max(fn.frame.maxAlign, align);
    // After a tail call in a callee that pops, an unwinder cannot tell where the stack pointer was.
    const before = realigns || popped !== undefined ? saveStackPointer(b) : NO_REG;
    if (realigns) alignStackPointer(b, align);
    // Copies come first, as each may be a call itself.
    const placements = layout.placements.some(isByPointer)
      ? layout.placements.map((each) => (each.byPointer ? copyToFrame(b, each) : each))
      : layout.placements;
    // Frames may not nest in MIR. A call that puts nothing on the stack makes do with the one that is open.
    const hasFrame = !call.nested || placements.some(usesStack);
    if (hasFrame && !convention.preparesBeforeSetup) b.insert(convention.callSetup, [stackSize, 0]);
    const emitCall = convention.prepareCall(b, this.pastStubs(b, call, layout), layout);
    const copies = convention.implicitArguments?.(b, call, layout) ?? [];
    if (hasFrame && convention.preparesBeforeSetup) b.insert(convention.callSetup, [stackSize, 0]);
    const mi = emitCall(this.sendAll(b, placements, copies));
    for (const placement of results ?? NOWHERE) {
      for (const reg of placement.regs) mi.addReg(reg, RegFlag.Implicit | RegFlag.Def);
      receive(b, placement, convention);
    }
    if (hasFrame) b.insert(convention.callTeardown, [stackSize, popped ?? 0]);
    if (before !== NO_REG) b.insert(G.STACKRESTORE, [before]);
    if (result && !results) transferResult(b, result, address, MemFlag.Load);
    return false;
  }

  lowerVaStart(b: Builder, list: Reg): boolean {
    const fields = b.fn.get(received).vaList;
    if (fields) startList(b, list, fields);
    return fields !== undefined;
  }

  lowerVaCopy(b: Builder, to: Reg, from: Reg): boolean {
    const type = this.convention.vaList?.(b.fn.subtarget);
    if (type) copyList(b, to, from, type);
    return type !== undefined;
  }

  lowerVaArg(b: Builder, list: Reg, part: ValuePart): boolean {
    const type = this.convention.vaList?.(b.fn.subtarget);
    if (!type) return false;
    if (!type.next) throw unsupported(b, `the 'va_arg' instruction`);
    type.next(b, list, part);
    return true;
  }

  vaListShape({ subtarget }: MachineFunction): MemoryShape | undefined {
    return this.convention.vaList?.(subtarget);
  }

  classify(
    fn: MachineFunction,
    aggregate: Aggregate,
    role: AggregateRole,
    before: Signature,
  ): AggregatePassing | undefined {
    return this.convention.classify?.(aggregate, role, (pieces) => {
      const values = pieces.map((piece): CallValue => {
        const { bytes } = piece.type;
        return {
          parts: [{ ...piece, reg: NO_REG, offset: 0 }],
          size: bytes,
          align: bytes,
          variadic: role === 'variadic',
        };
      });
      const context = { fn, callingConvention: before.callingConvention, call: undefined };
      const { placements } = this.convention.placeArguments(
        { ...before, args: [...before.args, ...values] },
        fn.subtarget,
        context,
      );
      return placements.filter(({ value }) => values.includes(value));
    });
  }

  resultPlacement(fn: MachineFunction, value: CallValue): Placement | undefined {
    const placement = this.placeResult(fn, value)?.at(0);
    return placement && placement.regs.length > 0 && !placement.byPointer && !usesStack(placement)
      ? placement
      : undefined;
  }

  private placeArguments(b: Builder, signature: Signature, call: Call | undefined): Layout {
    const { fn } = b;
    const { callingConvention, variadic } = signature;
    if (callingConvention !== 'ccc')
      requireSupport('conventions', callingConvention, '', { module: fn.module, position: b.position });
    if (variadic && !this.convention.receiveVariadic) throw unsupported(b, 'a variadic function');
    if (variadic && callingConvention === 'tailcc') throw unsupported(b, `a variadic 'tailcc' function`);
    return this.convention.placeArguments(signature, fn.subtarget, { fn, callingConvention, call });
  }

  private poppedSize({ callingConvention }: Signature, layout: Layout): number | undefined {
    return callingConvention === 'tailcc' ? this.convention.poppedSize?.(layout) : undefined;
  }

  private placeResult(fn: MachineFunction, result?: CallValue, call?: Call): readonly Placement[] | undefined {
    if (!result) return NOWHERE;
    const { callingConvention } = call ?? fn.symbol;
    return this.convention.placeResult(result, fn.subtarget, { fn, callingConvention, call });
  }

  private lowerTailCall(b: Builder, call: Call, returnsInRegisters: boolean): boolean {
    const { convention } = this;
    const { fn } = b;
    const must = call.tail === 'must';
    const isWanted = fn.machine.options.optLevel > 0 || convention.tailCallsAtO0 === true;
    if (!must && (!isWanted || !returnsInRegisters || fn.properties.exposesReturnsTwice)) return false;
    if (!convention.prepareTailCall) {
      if (must) throw unsupported(b, `a 'musttail' call`);
      return false;
    }
    if (!returnsInRegisters) call = withHiddenArgument(b, call, fn.get(received).resultAddress);
    const layout = this.placeArguments(b, call, call);
    const obstacle =
      this.tailCallObstacle(fn, call, layout) ?? convention.refusesTailCall?.(b, call, layout, fn.get(received).result);
    if (obstacle !== undefined) {
      if (must) throw fn.module.source.error(b.position, `a 'musttail' call is not supported ${obstacle}`);
      return false;
    }
    // An object is read before any argument is overwritten.
    const placements = layout.placements.map((each) =>
      each.value.byValue ? copyByValue(b, each, each.value.byValue) : each,
    );
    const emitJump = convention.prepareTailCall(b, this.pastStubs(b, call, layout), layout);
    const copies = convention.implicitArguments?.(b, call, layout) ?? [];
    const { popped } = fn.get(received);
    const shift = (popped ?? 0) - (this.poppedSize(call, layout) ?? 0);
    if (popped !== undefined) moveReturnAddress(b, shift);
    for (const each of placements) sendInPlace(b, { ...each, offset: each.offset + shift }, copies);
    for (const { to, from } of copies) b.copy(to, from);
    const jump = emitJump(copies.map(({ to }) => to));
    if (shift !== 0) popArguments(new Builder(fn).before(jump), shift);
    return true;
  }

  /** The callee takes over the stack area that this function was given, and nothing else of its frame remains. */
  private tailCallObstacle(fn: MachineFunction, call: Call, layout: Layout): string | undefined {
    const own = fn.get(received);
    const { placements, stackSize } = layout;
    const { callingConvention } = fn.symbol;
    if (preservingMask(fn.machine, callingConvention)) return `in a ${callingConvention} function`;
    const pops = this.poppedSize(call, layout) !== undefined;
    if (pops !== (own.popped !== undefined)) return 'between two calling conventions';
    const objects = placements.filter(({ value }) => value.byValue);
    if (objects.some(({ regs }) => call.tail !== 'must' || regs.length > 0)) return `with a 'byval' argument`;
    if (placements.some(isByPointer)) return 'with an argument that is passed by pointer';
    if (stackSize > own.stackSize && !pops) return 'with more arguments on the stack than its caller has';
    if (call.tail === 'must') return call.variadic ? 'in a variadic function' : undefined;
    if (placements.some(usesStack)) return 'with arguments on the stack';
    const owesAddress =
      own.resultAddress !== NO_REG && this.convention.structReturnRegister?.(fn.subtarget) !== undefined;
    return owesAddress && resultAddressOf(call) !== own.resultAddress ? `with another 'sret' address` : undefined;
  }

  /** In static code a library's function has the address of its stub, and a call through a pointer cannot go round that. */
  refuseAddress(symbol: GlobalSymbol, { options }: Machine): string | undefined {
    if (symbol.kind !== 'function' || symbol.callingConvention !== 'fastcc' || !this.convention.survivesStubs) return;
    if (symbol.hasBody || symbol.bindsLocally || options.relocationModel === 'pic') return;
    const remedy = 'declare it dso_local, or use ccc or -relocation-model=pic';
    return `a pointer to the fastcc function '${symbol.name}' cannot reach a shared library: ${remedy}`;
  }

  private pastStubs(b: Builder, call: Call, { placements }: Layout): Call {
    const { convention } = this;
    const { callee } = call;
    if (!convention.survivesStubs || typeof callee === 'number') return call;
    const { symbol } = callee;
    if (!isGlobal(symbol) || symbol.bindsLocally) return call;
    if (placements.every(({ regs }) => regs.every((reg) => convention.survivesStubs?.(reg)))) return call;
    const { machine, module } = b.fn;
    if (machine.options.relocationModel === 'pic')
      return { ...call, callee: b.insert(G.GLOBAL_VALUE, [machine.dataLayout.pointerType(), callee]).reg(0) };
    if (symbol.kind !== 'function' || symbol.hasBody) return call;
    // Here even the address of a library's function is that of a stub.
    throw module.source.error(b.position, `this ${call.callingConvention} call cannot reach a shared library`, [
      `declare '${symbol.name}' dso_local, or use ccc or -relocation-model=pic`,
    ]);
  }

  /** Returns the physical registers. They are written last, since what prepares a value may itself become a call. */
  private sendAll(b: Builder, placements: readonly Placement[], copies: RegisterCopy[]): Reg[] {
    const listed: Reg[] = [];
    for (let i = 0; i < copies.length; i++) listed.push(copies[i].to);
    for (let i = 0; i < placements.length; i++) {
      const placement = placements[i];
      const { byValue } = placement.value;
      if (byValue) sendObject(b, placement, byValue, this.convention, copies, this.objectCopy(b, placement));
      else send(b, placement, this.convention, copies);
      if (!placement.unlisted) for (const reg of placement.regs) listed.push(reg);
    }
    for (let i = 0; i < copies.length; i++) b.copy(copies[i].to, copies[i].from);
    return listed;
  }

  /** `memcpy` can help to fill the stack area only if its own arguments do not go there. */
  private objectCopy(b: Builder, { part }: Placement): Opcode {
    const pointer = simpleValue(b, part.reg);
    const args = [pointer, pointer, pointer];
    const call: Call = { callee: part.reg, callingConvention: 'ccc', variadic: false, args, result: undefined };
    return this.placeArguments(b, call, call).placements.some(usesStack) ? G.MEMCPY_INLINE : G.MEMCPY;
  }
}
