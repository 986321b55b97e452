// Plays a recording back as generic machine IR for one target.
import {
  type Block,
  Builder,
  type FrameObject,
  G,
  type GlobalSymbol,
  type LLT,
  type MachineFunction,
  MemFlag,
  MemOperand,
  type MemoryShape,
  type Module,
  type Opcode,
  type Reg,
  SymbolRef,
  s8,
} from '@gisel/core';
import { CallPlan } from './call-plan.js';
import type { SourceDescription } from './debug-info.js';
import type { Layouts } from './layout.js';
import { Locals } from './locals.js';
import type { BlockOptions } from './memory.js';
import type { Label, Recording } from './recording.js';
import { isScalar } from './type-faults.js';
import { type AnySignature, type ScalarType, type Type, usize } from './types.js';
import { type Address, type Literal, type Value, literalFault } from './value.js';

export interface ModuleContext {
  readonly module: Module;
  readonly layouts: Layouts;
  readonly description: SourceDescription | undefined;
  /** None for a global of another module. */
  symbolOf(address: Address): GlobalSymbol | undefined;
  personality(): GlobalSymbol;
}

export class Translation {
  readonly b: Builder;
  readonly layouts: Layouts;
  readonly locals: Locals;
  /** That of the function itself. */
  readonly plan: CallPlan;
  /** Where its result goes, if that is not registers. */
  resultAddress: Reg | undefined = undefined;
  private readonly regs = new Map<Value<Type>, Reg>();
  private readonly objects = new Map<number | undefined, FrameObject>();
  private readonly blocks = new Map<Label, Block>();

  constructor(
    private readonly context: ModuleContext,
    private readonly recording: Recording,
    fn: MachineFunction,
    private readonly signature: AnySignature,
  ) {
    this.b = new Builder(fn);
    this.b.position = fn.symbol.position;
    this.layouts = context.layouts;
    this.locals = new Locals(this.b);
    this.plan = this.planFor(signature);
  }

  run(params: readonly Value<Type>[]): MachineFunction {
    const { b, recording } = this;
    const { fn } = b;
    const order = recording.reachable();
    const reached = new Set(order);
    for (const label of recording.labels) {
      if (reached.has(label)) this.blocks.set(label, label === order[0] ? fn.entry : fn.createBlock());
    }
    for (const label of order)
      if (!this.blocks.has(label)) throw recording.error('a label is never entered', label.position);

    this.plan.enter(this).forEach((reg, i) => this.define(params[i], reg));
    const { result, results = result ? [result] : [] } = this.signature;
    for (const label of order) {
      b.at(this.block(label));
      for (const step of label.steps) {
        b.position = step.position;
        b.debugLocation = step.scope && this.context.description?.locate(step.scope, step.position);
        step.run(this);
      }
      if (label.successors) continue;
      if (results.length > 0) throw this.error(`it can end without returning a value of type ${results[0].name}`);
      this.plan.return(this, []);
    }
    b.debugLocation = undefined;
    this.locals.finish();
    return fn;
  }

  /** `extra` are the types of the arguments for a `...`. */
  planFor(signature: AnySignature, extra: readonly Type[] = []): CallPlan {
    return new CallPlan(this.b.fn, this.layouts, signature, extra, (message) => this.error(message));
  }

  /** That of the register of a value. An aggregate's holds its address. */
  type(type: Type): LLT {
    return isScalar(type) ? this.layouts.register(type) : this.layouts.dataLayout.pointerType();
  }

  build(values: readonly Value<Type>[]): Reg[] {
    return values.map((value) => value.build(this));
  }

  block(label: Label): Block {
    return this.blocks.get(label) as Block;
  }

  jump(target: Label): void {
    this.b.branch(this.block(target));
    this.b.block.addSuccessor(this.block(target));
  }

  personality(): GlobalSymbol {
    return this.context.personality();
  }

  define(value: Value<Type>, reg: Reg): Reg {
    this.regs.set(value, reg);
    return reg;
  }

  /** The register of an operation's result, or of a parameter. */
  resultOf(value: Value<Type>): Reg {
    const reg = this.regs.get(value);
    if (reg === undefined) throw this.error('a value is used where it has not been computed: keep it in a local');
    return reg;
  }

  constant(type: ScalarType, literal: Literal): Reg {
    const register = this.type(type);
    const fault = literalFault(type, register.bits, literal);
    if (fault) throw this.error(fault);
    if (type.kind === 'float') return this.b.fconstant(register, literal as number);
    return this.b.constant(register, BigInt(literal));
  }

  symbolOf(address: Address): GlobalSymbol {
    const symbol = this.context.symbolOf(address);
    if (!symbol) throw this.error(`'${address.name}' belongs to another module`);
    return symbol;
  }

  addressOf(address: Address): Reg {
    const symbol = this.symbolOf(address);
    const { machine } = this.b.fn;
    const refusal = machine.calls.refuseAddress?.(symbol, machine);
    if (refusal !== undefined) throw this.error(refusal);
    const type = this.layouts.dataLayout.pointerType(symbol.addressSpace);
    return this.asGeneric(this.b.insert(G.GLOBAL_VALUE, [type, new SymbolRef(symbol)]).reg(0));
  }

  /** On a GPU, the stack and the globals have address spaces of their own. */
  asGeneric(pointer: Reg): Reg {
    const generic = this.layouts.dataLayout.pointerType();
    return this.b.typeOf(pointer) === generic ? pointer : this.b.unary(G.ADDRSPACE_CAST, generic, pointer);
  }

  /** The address of new room in the frame; or with the index of a named variable, of the room that it has. */
  allocate({ size, align }: MemoryShape, origin?: number): Reg {
    const { allocaPointer } = this.layouts.dataLayout;
    if (size >= 2 ** (allocaPointer.bits - 1)) throw this.error(`${size} bytes do not fit on the stack`);
    const object = this.objects.get(origin) ?? this.b.fn.frame.createObject(Math.max(size, 1), align);
    if (origin !== undefined) this.objects.set((object.origin = origin), object);
    return this.asGeneric(this.b.frameIndex(allocaPointer, object));
  }

  /** Unoptimised, a scalar with a name stays in the frame, where a debugger can see and change it. */
  homeOf(type: Type, origin: number | undefined): Reg | undefined {
    const hasHome = origin !== undefined && this.b.fn.machine.options.optLevel === 0;
    return hasHome ? this.allocate(this.layouts.of(type), origin) : undefined;
  }

  load(type: Type, address: Reg, access: MemOperand = this.plainAccess(MemFlag.Load, type, address)): Reg {
    if (isScalar(type)) return this.b.load(this.type(type), address, access);
    const copy = this.allocate(this.layouts.of(type));
    this.copy(type, copy, address, access);
    return copy;
  }

  store(
    type: Type,
    value: Reg,
    address: Reg,
    access: MemOperand = this.plainAccess(MemFlag.Store, type, address),
  ): void {
    if (isScalar(type)) this.b.store(value, address, access);
    else this.copy(type, address, value, access);
  }

  blockOperation(opcode: Opcode, to: Reg, source: Reg, size: Reg, { align = 1, volatile }: BlockOptions): void {
    const { b } = this;
    const access = (kind: MemFlag, pointer: Reg): MemOperand =>
      new MemOperand({
        flags: volatile ? kind | MemFlag.Volatile : kind,
        type: s8,
        baseAlign: align,
        addressSpace: b.typeOf(pointer).addressSpace,
      });
    const read = opcode.mayLoad ? [access(MemFlag.Load, source)] : [];
    b.insert(opcode, [to, source, size, 0]).setMemory(access(MemFlag.Store, to), ...read);
  }

  error(message: string): Error {
    return this.recording.error(message, this.b.position);
  }

  private plainAccess(flags: MemFlag, type: Type, address: Reg): MemOperand {
    const { addressSpace } = this.b.typeOf(address);
    return new MemOperand({ flags, type: this.type(type), baseAlign: this.layouts.of(type).align, addressSpace });
  }

  private copy(type: Type, to: Reg, from: Reg, access: MemOperand): void {
    const { size, align } = this.layouts.of(type);
    const options = { align: Math.min(align, access.align), volatile: access.has(MemFlag.Volatile) };
    if (size > 0) this.blockOperation(G.MEMCPY, to, from, this.constant(usize, size), options);
  }
}
