/** The state of one function's translation: which registers hold each value, and which block stands for each block. */
import {
  type Block as MachineBlock,
  Builder,
  type GiselError,
  type Instr,
  type LLT,
  type MachineFunction,
  NO_REG,
  type Reg,
} from '@gisel/core';
import type { TranslationRules } from '@gisel/core/target';
import type { IRFunction } from '../model/module.js';
import type { IRType } from '../model/types.js';
import type { Block, Body, Constant, Instruction, Value } from '../model/values.js';
import type { TypeLayouts } from './layout.js';
import type { ModuleContext } from './module-context.js';
import type { Pointee } from './pointees.js';
import { RegisterList } from './register-list.js';
import type { Guard } from './stack-protector.js';

/** The register of a result, or those of an aggregate's leaves. */
export type Result = Reg | readonly Reg[] | RegisterList;

/** The result of an instruction that has none. */
export const NOTHING: Result = NO_REG;

/** Builds one instruction's code with `b`. */
export type Rule = (t: Translator, instruction: Instruction, b: Builder) => Result;

export class Translator {
  readonly layouts: TypeLayouts;
  readonly rules: TranslationRules;
  readonly optimize: boolean;
  /** Builds arguments and constants, in a block that ends up in front of the first one. */
  readonly prologue: Builder;
  readonly b: Builder;
  /** By the index of the IR block. */
  readonly blocks: MachineBlock[] = [];
  /** By the id of the pointer. */
  readonly pointees: (Pointee | undefined)[];
  /** Phis get their operands once every block has been translated. */
  readonly openPhis: { readonly phi: Instruction; readonly parts: readonly Instr[] }[] = [];
  /** By landing pad that several invokes lead to: the phis of the exception and the selector. */
  readonly landingPhis = new Map<Block, readonly Instr[]>();
  /** The outputs of each `callbr`. See edge-values.ts. */
  readonly edgeValues: ReadonlyMap<MachineBlock, Reg>[] = [];
  /** A tail call has ended the current block. */
  hasReturned = false;
  /** One has taken the place of a jump to a block that returns. */
  dropsExits = false;
  /** Branches on constants lose an edge, and blocks that are left without one stay empty. See constant-intrinsics.ts. */
  dropsEdges: boolean | undefined = undefined;
  guard: Guard | undefined = undefined;
  private readonly registers: Int32Array;
  private readonly aggregates = new Map<Value, RegisterList>();
  private readonly constants = new Map<Constant, Reg>();

  constructor(
    readonly context: ModuleContext,
    readonly owner: IRFunction,
    readonly body: Body,
    readonly fn: MachineFunction,
    private readonly buildConstant: (t: Translator, constant: Constant, b: Builder) => Reg,
  ) {
    this.layouts = context.layouts;
    this.rules = fn.machine.target.translation ?? {};
    this.optimize = fn.machine.options.optLevel > 0;
    this.prologue = new Builder(fn);
    this.b = new Builder(fn);
    this.registers = new Int32Array(body.valueCount);
    this.pointees = new Array<Pointee | undefined>(body.valueCount);
  }

  define(instruction: Instruction, result: Result): void {
    if (typeof result === 'number') this.registers[instruction.id] = result;
    else if (result instanceof RegisterList) this.aggregates.set(instruction, result);
    else if (instruction.type.isAggregate) this.aggregates.set(instruction, RegisterList.of(result));
    else this.registers[instruction.id] = result[0];
  }

  /** The register of a value that is not an aggregate. */
  reg(value: Value): Reg {
    if (value.kind === 'local') return this.registers[value.id];
    let reg = this.constants.get(value);
    if (reg === undefined) {
      this.prologue.position = this.context.position;
      this.constants.set(value, (reg = this.buildConstant(this, value, this.prologue)));
    }
    return reg;
  }

  /** A value for a register that no instruction of the IR defines. */
  temporary(type: IRType, reg: Reg): Value {
    const value: Constant = { kind: 'undef', type, id: -1, value: undefined };
    this.constants.set(value, reg);
    return value;
  }

  /** The registers of any value, one for each leaf. */
  regs(value: Value): readonly Reg[] {
    return value.type.isAggregate ? this.aggregate(value).slice() : [this.reg(value)];
  }

  aggregate(value: Value): RegisterList {
    let list = this.aggregates.get(value);
    if (!list) this.aggregates.set(value, (list = RegisterList.of(value.kind === 'local' ? [] : this.members(value))));
    return list;
  }

  private members(value: Constant): Reg[] {
    const { type } = value;
    const regs: Reg[] = [];
    const memberCount = this.layouts.leaves(type).length === 0 ? 0 : type.length;
    for (let i = 0; i < memberCount; i++) {
      const member = this.context.ir.constants.member(value, i);
      if (member === undefined) throw this.error(`a constant expression of type ${type.name} is not supported`);
      for (const reg of this.regs(member)) regs.push(reg);
    }
    return regs;
  }

  /** The function's one register for an integer constant. */
  integer(bits: number, value: number | bigint): Reg {
    const { constants, types } = this.context.ir;
    return this.reg(constants.integer(types.integer(bits), value));
  }

  typeOf(value: Value): LLT {
    return this.layouts.registerType(value.type);
  }

  /** A register for the result of an instruction, or for a constant. */
  fresh(value: Value): Reg {
    return this.fn.regs.create(this.typeOf(value));
  }

  freshLeaves(type: IRType): Reg[] {
    if (!type.isAggregate) return [this.fn.regs.create(this.layouts.registerType(type))];
    const regs: Reg[] = [];
    for (const leaf of this.layouts.leaves(type)) regs.push(this.fn.regs.create(leaf.type));
    return regs;
  }

  block(block: Block): MachineBlock {
    return this.blocks[block.index];
  }

  /** A block that continues the current one's IR block, placed after `previous`. */
  createBlock(previous: MachineBlock): MachineBlock {
    const block = this.fn.createBlock(previous);
    block.name = previous.name;
    return block;
  }

  error(message: string): GiselError {
    return this.context.error(message);
  }
}
