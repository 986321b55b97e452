// Plays a recording back as generic machine IR for one target.
import {
  type Block,
  Builder,
  type CallValue,
  G,
  type GlobalFunction,
  type GlobalSymbol,
  type LLT,
  MachineFunction,
  type Module,
  NO_REG,
  type Reg,
  SymbolRef,
} from '@gisel/core';
import type { Layouts } from './layout.js';
import { Locals } from './locals.js';
import type { Label, Recording } from './recording.js';
import type { ScalarType, Signature } from './types.js';
import { type Address, type Literal, type Value, literalFault } from './value.js';

export interface ModuleContext {
  readonly module: Module;
  readonly layouts: Layouts;
  /** None for a global of another module. */
  symbolOf(address: Address): GlobalSymbol | undefined;
}

/** The ABIs of 64-bit RISC machines keep a 32-bit integer sign-extended, even an unsigned one. */
const ALWAYS_SIGN_EXTENDED = 32;

export class Translation {
  readonly b: Builder;
  readonly layouts: Layouts;
  readonly locals: Locals;
  private readonly regs = new Map<Value, Reg>();
  private readonly blocks = new Map<Label, Block>();

  constructor(
    private readonly context: ModuleContext,
    private readonly recording: Recording,
    symbol: GlobalFunction,
  ) {
    this.b = new Builder(new MachineFunction(context.module, symbol));
    this.layouts = context.layouts;
    this.locals = new Locals(this.b);
  }

  run(signature: Signature, params: readonly Value[]): MachineFunction {
    const { b, recording } = this;
    const { fn } = b;
    const order = recording.reachable();
    const reached = new Set(order);
    for (const label of recording.labels) {
      if (reached.has(label)) this.blocks.set(label, label === order[0] ? fn.entry : fn.createBlock());
    }
    for (const label of order)
      if (!this.blocks.has(label)) throw recording.error('a label is never entered', label.position);

    const args = params.map((param) => this.passed(param.type, this.define(param, b.regOf(this.type(param.type)))));
    const { callingConvention = 'ccc', variadic = false, result } = signature;
    fn.calls.lowerEntry(b, {
      callingConvention,
      variadic,
      args,
      result: result && this.passed(result, NO_REG),
    });
    for (const label of order) {
      b.at(this.block(label));
      for (const step of label.steps) {
        b.position = step.position;
        step.run(this);
      }
      if (label.successors) continue;
      if (result) throw this.error(`it can end without returning a value of type ${result.name}`);
      fn.calls.lowerReturn(b, undefined);
    }
    this.locals.finish();
    return fn;
  }

  type(type: ScalarType): LLT {
    return this.layouts.register(type);
  }

  block(label: Label): Block {
    return this.blocks.get(label) as Block;
  }

  define(value: Value, reg: Reg): Reg {
    this.regs.set(value, reg);
    return reg;
  }

  /** The register of an operation's result, or of a parameter. */
  resultOf(value: Value): Reg {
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

  /** An argument or a result, as a calling convention wants it described. */
  passed(type: ScalarType, reg: Reg, variadic = false): CallValue {
    const register = this.type(type);
    const { size, align } = this.layouts.of(type);
    const isFloat = type.kind === 'float';
    const isSigned = type.kind === 'signed' || register.bits === ALWAYS_SIGN_EXTENDED;
    const extension = isFloat || type.kind === 'pointer' ? undefined : isSigned ? 'sign' : 'zero';
    return { parts: [{ reg, type: register, isFloat, offset: 0 }], size, align, extension, variadic };
  }

  error(message: string): Error {
    return this.recording.error(message, this.b.position);
  }
}
