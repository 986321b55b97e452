/** Describes parameters, calls and returns to the target's calling convention. */
import {
  type Builder,
  type Call,
  type CallValue,
  G,
  InstrFlag,
  type MemoryShape,
  NO_REG,
  type Reg,
  SymbolRef,
  type ValuePart,
} from '@gisel/core';
import { checkCallee } from '@gisel/core/target';
import type { Attributes } from '../model/attributes.js';
import type { IRFunction } from '../model/module.js';
import type { IRType } from '../model/types.js';
import type { Block, CallSite, Instruction, Value } from '../model/values.js';
import { translateAssembly } from './inline-assembly.js';
import { translateIntrinsic } from './intrinsic-calls.js';
import type { ModuleContext } from './module-context.js';
import { checkGuard } from './stack-protector.js';
import { requireSupported } from './support.js';
import { NOTHING, type Result, type Rule, type Translator } from './translator.js';

/** What the attributes of a parameter or a result mean to a calling convention. */
export type Passing = Pick<
  CallValue,
  'extension' | 'byValue' | 'byReference' | 'structReturn' | 'inRegister' | 'staticChain' | 'stackAlign'
>;

const NO_REGS: readonly Reg[] = [];

/** Null for attributes that say nothing about it. */
const passings = (): Map<Attributes, Passing | null> => new Map();

export function passingOf(context: ModuleContext, attributes: Attributes): Passing | null {
  const known = context.get(passings);
  let passing = known.get(attributes);
  if (passing === undefined) known.set(attributes, (passing = readPassing(context, attributes)));
  return passing;
}

function readPassing(context: ModuleContext, attributes: Attributes): Passing | null {
  requireSupported(context, 'parameterAttributes', attributes);
  const object = (name: string): MemoryShape | undefined => {
    const layout = attributes.has(name) ? attributes.type && context.layouts.of(attributes.type) : undefined;
    return layout && { size: layout.size, align: attributes.number('align') || layout.align };
  };
  const passing: Passing = {
    extension: attributes.has('signext') ? 'sign' : attributes.has('zeroext') ? 'zero' : undefined,
    byValue: object('byval'),
    byReference: object('byref'),
    structReturn: attributes.has('sret'),
    inRegister: attributes.has('inreg'),
    staticChain: attributes.has('nest'),
    stackAlign: attributes.number('alignstack') || undefined,
  };
  return Object.values(passing).some(Boolean) ? passing : null;
}

function callValue(
  t: Translator,
  type: IRType,
  regs: readonly Reg[],
  passing: Passing | null,
  source?: Value,
  variadic = false,
): CallValue {
  const { size, align } = t.layouts.of(type);
  const inMemory = passing?.byValue ?? passing?.byReference;
  if (inMemory !== undefined && type.kind !== 'pointer') throw t.error('only a pointer can be byval or byref');
  const leaves = t.layouts.leaves(type);
  const parts = new Array<ValuePart>(leaves.length);
  for (let i = 0; i < leaves.length; i++) {
    const { type, isFloat, isOneLane, offset } = leaves[i];
    parts[i] = { reg: i < regs.length ? regs[i] : NO_REG, type, isFloat, isOneLane, offset };
  }
  return {
    parts,
    size,
    align,
    extension: passing?.extension,
    byValue: passing?.byValue,
    byReference: passing?.byReference,
    structReturn: passing?.structReturn ?? false,
    inRegister: passing?.inRegister ?? false,
    staticChain: passing?.staticChain ?? false,
    isArray: type.kind === 'array',
    stackAlign: passing?.stackAlign,
    variadic,
    unused: source?.kind === 'local' && source.useCount === 0,
  };
}

function ownResult(t: Translator, regs: readonly Reg[]): CallValue | undefined {
  const { valueType, resultAttributes } = t.owner;
  const type = valueType.element;
  return type.kind === 'void' ? undefined : callValue(t, type, regs, passingOf(t.context, resultAttributes));
}

/** A naked function leaves its arguments where they arrive. */
export function translateEntry(t: Translator, parameters: readonly Instruction[], isNaked: boolean): void {
  const { owner, context } = t;
  const args: CallValue[] = [];
  for (const parameter of parameters) {
    const regs = t.freshLeaves(parameter.type);
    const passing = passingOf(context, owner.parameters[args.length].attributes);
    t.define(parameter, regs);
    args.push(callValue(t, parameter.type, regs, passing, parameter));
  }
  const variadic = owner.valueType.variadic && !isNaked;
  const result = ownResult(t, NO_REGS);
  t.fn.calls.lowerEntry(t.prologue, {
    callingConvention: owner.convention,
    variadic,
    args: isNaked ? [] : args,
    result,
  });
}

export const translateReturn: Rule = (t, { operands }, b) => {
  if (t.guard !== undefined) checkGuard(t, t.guard);
  t.fn.calls.lowerReturn(b, ownResult(t, operands.length === 0 ? NO_REGS : t.regs(operands[0])));
  return NOTHING;
};

export const translateCall: Rule = (t, instruction, b) => {
  const { operands } = instruction;
  const site = instruction.call as CallSite;
  const callee = operands[operands.length - 1];
  const global = callee.kind === 'global' ? callee.value : undefined;
  if (site.bundles.length > 0 && global?.name !== 'llvm.assume') {
    for (const bundle of site.bundles) requireSupported(t.context, 'bundles', bundle);
  }
  if (callee.kind === 'asm') return translateAssembly(t, instruction, callee.value, b);
  if (typeof global?.name === 'string' && global.name.startsWith('llvm.')) {
    return translateIntrinsic(t, instruction, global.name, b);
  }
  return translatePlainCall(t, instruction, site, global?.kind === 'variable' ? undefined : global);
};

/** How the values of a call travel. */
export interface CallPassing {
  readonly args: readonly (Passing | null)[];
  readonly result: Passing | null;
}

/**
 * Where the call says nothing about a value, the declaration of a known callee still counts. Unless it `isFinal`, the
 * optimiser may yet remove the call.
 */
export function callPassing(
  context: ModuleContext,
  { operands, call }: Instruction,
  known?: IRFunction,
  isFinal = true,
): CallPassing {
  const site = call as CallSite;
  requireSupported(context, 'conventions', site.convention);
  requireSupported(context, 'callAttributes', site.attributes);
  if (known) requireSupported(context, 'callAttributes', known.attributes);
  const symbol = known && isFinal ? context.symbolOf(known) : undefined;
  if (symbol?.kind === 'function') checkCallee(context.module, symbol, context.position);
  const args = site.argumentAttributes.map((attributes, i) => {
    const isDeclared = known && i < known.parameters.length && known.valueType.members[i] === operands[i].type;
    return passingOf(context, attributes) ?? (isDeclared ? passingOf(context, known.parameters[i].attributes) : null);
  });
  return {
    args,
    result: passingOf(context, site.resultAttributes) ?? (known ? passingOf(context, known.resultAttributes) : null),
  };
}

/** Returns the registers of the result. A callee that is not given is the last operand. */
export function buildCall(
  t: Translator,
  { operands, type, call }: Instruction,
  passing: CallPassing,
  callee: Call['callee'] | undefined,
  tail: Call['tail'],
): readonly Reg[] {
  const site = call as CallSite;
  const regs = type.kind === 'void' ? NO_REGS : t.freshLeaves(type);
  const args: CallValue[] = [];
  for (let i = 0; i < operands.length - 1; i++) {
    const value = operands[i];
    args.push(callValue(t, value.type, t.regs(value), passing.args[i], value, i >= site.fixedCount));
  }
  t.hasReturned = t.fn.calls.lowerCall(t.b, {
    callingConvention: site.convention,
    variadic: site.variadic,
    args,
    result: type.kind === 'void' ? undefined : callValue(t, type, regs, passing.result),
    callee: callee ?? t.reg(operands[operands.length - 1]),
    tail,
    keepsFrame: site.tail === 'notail',
    attributes: site.attributes.all,
  });
  return regs;
}

function translatePlainCall(t: Translator, instruction: Instruction, site: CallSite, known?: IRFunction): Result {
  const { context, b, fn } = t;
  const { type } = instruction;
  const passing = callPassing(context, instruction, known, !fn.abstractCalls);
  if (site.attributes.has('returns_twice') || known?.attributes.has('returns_twice')) {
    fn.properties.exposesReturnsTwice = true;
  }
  const tail = site.tail === 'musttail' ? 'must' : tailOf(t, instruction, site, passing);
  if (tail === 'must' && t.guard) checkGuard(t, t.guard);
  const regs = buildCall(t, instruction, passing, known && new SymbolRef(context.symbolOf(known)), tail);
  if (site.attributes.has('nomerge') || known?.attributes.has('nomerge')) keepApart(b);
  t.dropsExits ||= t.hasReturned && instruction.block?.terminator.opcode === 'br';
  if (type.kind !== 'pointer' || t.hasReturned) return type.kind === 'void' ? NOTHING : regs;
  const align = site.resultAttributes.number('align') || (known?.resultAttributes.number('align') ?? 0);
  return align > 1 ? b.insert(G.ASSERT_ALIGN, [t.fresh(instruction), regs[0], align]).reg(0) : regs[0];
}

/** Between two `tailcc` functions, a `tail` call is guaranteed. */
function tailOf(t: Translator, call: Instruction, site: CallSite, passing: CallPassing): Call['tail'] {
  const { convention, valueType } = t.owner;
  if (site.tail !== 'tail' || t.fn.symbol.attributes.get('disable-tail-calls') === 'true') return undefined;
  const isGuaranteed = convention === 'tailcc' && site.convention === convention && call.type === valueType.element;
  if ((t.guard && !isGuaranteed) || !isInTailPosition(t, call, passing.result)) return undefined;
  return isGuaranteed ? 'must' : 'may';
}

/** The call that was just built must keep a return address of its own. */
function keepApart({ block }: Builder): void {
  let mi = block.last;
  while (mi && !mi.opcode.isCall) mi = mi.prev;
  if (mi) mi.flags |= InstrFlag.NoMerge;
}

/** The block's terminator; or if that is a jump to a block of at most one phi, the terminator of that. */
function exitAfter({ terminator }: Block): Instruction {
  if (terminator.opcode !== 'br' || terminator.targets.length !== 1) return terminator;
  const [next] = terminator.targets;
  const { length, 0: first } = next.instructions;
  return length === 1 || (length === 2 && first.opcode === 'phi') ? next.terminator : terminator;
}

/** All that follows is a return of the result as it is, or of nothing. */
function isInTailPosition(t: Translator, call: Instruction, passing: Passing | null): boolean {
  const { block } = call;
  const exit = block && (t.fn.machine.target.translation?.tailCallsPastJumps ? exitAfter(block) : block.terminator);
  if (!block || exit?.opcode !== 'ret' || block.instructions.at(-2) !== call) return false;
  const returned = exit.operands.at(0);
  const phi = exit.block === block ? undefined : exit.block?.instructions.find((each) => each === returned);
  const value = phi ? phi.operands[phi.targets.indexOf(block)] : returned;
  if (value === undefined || value.kind === 'undef' || value.kind === 'poison') return true;
  const own = passingOf(t.context, t.owner.resultAttributes);
  return value === call && own?.extension === passing?.extension && !own?.inRegister === !passing?.inRegister;
}
