/**
 * Translates one function to generic machine IR. Blocks keep the order of the text, and are filled in reverse
 * post-order, so that every operand but a phi's has its register already. Blocks that cannot be reached are left out.
 */
import {
  type Block as MachineBlock,
  type Builder,
  G,
  type GlobalFunction,
  type Machine,
  MachineFunction,
  type Reg,
  SymbolRef,
} from '@gisel/core';
import { CseTable, requireFunctionSupport } from '@gisel/core/target';
import { type IRFunction, findMetadata } from '../model/module.js';
import type { Block, Body, Constant, Instruction } from '../model/values.js';
import { translateAddress } from './address.js';
import { ARITHMETIC_RULES } from './arithmetic.js';
import { ATOMIC_RULES } from './atomics.js';
import { BRANCH_RULES } from './branches.js';
import { translateCall, translateEntry, translateReturn } from './calls.js';
import { COMPOSITE_RULES } from './composites.js';
import { joinEdgeValues } from './edge-values.js';
import { EXCEPTION_RULES } from './exceptions.js';
import { translateAssemblyGoto } from './inline-assembly.js';
import { MEMORY_RULES } from './memory.js';
import type { ModuleContext } from './module-context.js';
import { floatOf } from './operands.js';
import { completePhis, translatePhi } from './phis.js';
import { placeGuard } from './stack-protector.js';
import { requireMetadata } from './support.js';
import { type Result, type Rule, Translator } from './translator.js';

const RULES = new Map<string, Rule>(
  Object.entries({
    ...ARITHMETIC_RULES,
    ...ATOMIC_RULES,
    ...BRANCH_RULES,
    ...COMPOSITE_RULES,
    ...EXCEPTION_RULES,
    ...MEMORY_RULES,
    getelementptr: translateAddress,
    call: translateCall,
    callbr: translateAssemblyGoto,
    ret: translateReturn,
    phi: translatePhi,
  }),
);

export function translateFunction(
  context: ModuleContext,
  owner: IRFunction,
  symbol: GlobalFunction,
  abstractCalls?: Machine['calls'],
): MachineFunction {
  context.position = owner.position;
  requireFunctionSupport(context.module, symbol);
  const body = context.ir.body(owner);
  // The optimiser knows no edges from inline assembly, and leaves alone a function whose calls are lowered.
  const calls =
    abstractCalls && body.order.every(({ terminator }) => terminator.opcode !== 'callbr') ? abstractCalls : undefined;
  const fn = new MachineFunction(context.module, symbol, calls);
  fn.frame.maxAlign = owner.attributes.number('alignstack') || 1;
  const t = new Translator(context, owner, body, fn, buildConstant);
  createBlocks(t, body);
  fn.cse = new CseTable(fn, t.optimize ? 'all' : 'constants');
  t.prologue.position = owner.position;
  const isNaked = owner.attributes.has('naked');
  translateEntry(t, body.parameters, isNaked);
  if (!isNaked) t.guard = placeGuard(t, body);
  const firstAddedId = fn.blockLimit;
  const hasLocations = findMetadata(owner.metadata, 'dbg') !== undefined;
  for (let i = 0; i < body.order.length; i++) translateBlock(t, body.order[i], hasLocations);
  completePhis(t, firstAddedId);
  for (const definitions of t.edgeValues) joinEdgeValues(definitions);
  if (isNaked && body.parameters.some((parameter) => t.regs(parameter).some((reg) => fn.regs.useCount(reg) > 0))) {
    throw fn.error(
      undefined,
      `'${fn.name}' is naked, so only its inline assembly can read its arguments, where they arrive`,
    );
  }
  fn.cse = undefined;
  joinPrologue(t.prologue.block, t.block(body.blocks[0]));
  return fn;
}

/** Builds only the entry, which shows where the parameters arrive. Gives the registers of each. */
export function translateParameters(
  context: ModuleContext,
  owner: IRFunction,
  fn: MachineFunction,
): (readonly Reg[])[] {
  const body = context.ir.body(owner);
  const t = new Translator(context, owner, body, fn, buildConstant);
  translateEntry(t, body.parameters, false);
  return body.parameters.map((parameter) => t.regs(parameter));
}

function createBlocks(t: Translator, { blocks }: Body): void {
  const { blockAddresses } = t.owner;
  for (let index = 0; index < blocks.length; index++) {
    const { name, reachable } = blocks[index];
    const taken = blockAddresses.size > 0 ? blockAddresses.get(name) : undefined;
    // Data may hold the address of a block that never runs. It stays, empty.
    if (!reachable && taken === undefined) continue;
    const block = (t.blocks[index] = t.fn.createBlock());
    block.name = String(name);
    block.address = taken && t.context.addressOf(taken);
  }
}

function translateBlock(t: Translator, block: Block, hasLocations: boolean): void {
  const { b, context } = t;
  const { instructions } = block;
  b.at(t.block(block));
  const mayBeCutOff = t.dropsEdges === true || (t.dropsExits && block.terminator.opcode === 'ret');
  if (mayBeCutOff && b.block.predecessors.length === 0) return;
  t.hasReturned = false;
  for (let i = 0; i < instructions.length && !(t.hasReturned as boolean); i++) {
    const instruction = instructions[i];
    context.position = b.position = instruction.position;
    if (instruction.metadata !== undefined) requireMetadata(context, instruction.metadata);
    if (hasLocations) {
      const number = findMetadata(instruction.metadata, 'dbg')?.number ?? -1;
      b.debugLocation = number < 0 ? undefined : { text: `!${number}` };
    }
    t.define(instruction, translate(t, instruction, b));
  }
}

export function translate(t: Translator, instruction: Instruction, b: Builder): Result {
  const rule = RULES.get(instruction.opcode);
  if (rule === undefined) throw t.error(`'${instruction.opcode}' is not supported`);
  return rule(t, instruction, b);
}

export function buildConstant(t: Translator, constant: Constant, b: Builder): Reg {
  if (constant.kind === 'expression') {
    const result = translate(t, constant.value, b);
    return typeof result === 'number' ? result : result.slice()[0];
  }
  const { type } = constant;
  const reg = t.fresh(constant);
  switch (constant.kind) {
    case 'integer':
      return b.constant(reg, constant.value);
    case 'float':
      return b.fconstant(reg, floatOf(t, constant));
    case 'undef':
    case 'poison':
      return b.undef(reg);
    case 'global':
      return b.insert(G.GLOBAL_VALUE, [reg, new SymbolRef(t.context.addressTaken(constant.value))]).reg(0);
    case 'blockaddress':
      return b.insert(G.BLOCK_ADDR, [reg, new SymbolRef(t.context.addressOf(constant.value))]).reg(0);
    case 'zero': {
      if (type.kind === 'pointer') return b.constant(reg, 0);
      const zero = t.reg(t.context.ir.constants.filled('zero', type.element));
      return type.count === 1 ? b.copy(reg, zero) : b.splat(reg, zero);
    }
    case 'elements': {
      const lanes = constant.value.map((lane) => t.reg(lane));
      return type.count === 1 ? b.copy(reg, lanes[0]) : b.merge(reg, lanes);
    }
    default:
      throw t.error(`a constant of type ${type.name} cannot be held in a register`);
  }
}

const listingKeys = (): Map<Reg, string> => new Map();

/** MIR lists live-in registers by name, with numbers in their natural order and compound names last. */
function listingKey(machine: Machine, reg: Reg): string {
  const keys = machine.get(listingKeys);
  let key = keys.get(reg);
  if (key === undefined) {
    const { name } = machine.target.registers.info(reg);
    keys.set(reg, (key = `${name.split('_').length} ${name}`.replace(/\d+/g, (digits) => digits.padStart(4))));
  }
  return key;
}

function joinPrologue(prologue: MachineBlock, first: MachineBlock): void {
  const { fn, liveIns } = prologue;
  const start = first.first;
  while (prologue.first) prologue.first.moveTo(first, start);
  liveIns.sort((a, b) => (listingKey(fn.machine, a) < listingKey(fn.machine, b) ? -1 : 1));
  for (const reg of liveIns) first.addLiveIn(reg);
  fn.eraseBlock(prologue);
}
