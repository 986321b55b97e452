/** Decides, once for each form, what the walk does with its instructions. */
import type { Predicate } from '@gisel/core';
import { type Leaf, type OpenBook, type Operation, type RegClass, Unstampable, type Walk, WalkValue } from '@gisel/core/target';
import type { IRFunction, IRGlobal } from '../model/module.js';
import type { Form } from '../model/records.js';
import type { IRType } from '../model/types.js';
import type { CallSite, Constant, Instruction } from '../model/values.js';
import { predicateOf } from '../translate/arithmetic.js';
import { type CallPassing, callPassing } from '../translate/calls.js';
import { evaluate } from '../translate/data.js';
import type { ModuleContext } from '../translate/module-context.js';
import { requireMetadata } from '../translate/support.js';
import { Recipes, constantKey } from './recipes.js';

export enum Action {
  /** All its operands are sources of one operation. */
  Apply,
  /** Each operand that is `exact` and a constant makes it another operation. */
  Specialise,
  Call,
  Address,
  Allocate,
  Phi,
  Branch,
  Switch,
  Return,
  Nothing,
}

// prettier-ignore
const ACTIONS: Readonly<Record<string, Action | undefined>> = {
  call: Action.Call, getelementptr: Action.Address, alloca: Action.Allocate, phi: Action.Phi, br: Action.Branch,
  switch: Action.Switch, ret: Action.Return, unreachable: Action.Nothing,
  shl: Action.Specialise, lshr: Action.Specialise, ashr: Action.Specialise,
  extractelement: Action.Specialise, insertelement: Action.Specialise, shufflevector: Action.Specialise,
};

/** These depend on more of the function than their operands. */
const STAGED = new Set(['indirectbr', 'invoke', 'landingpad', 'resume']);
const STAGED_INTRINSICS = /^llvm\.(objectsize|is\.constant|va_start|stacksave|stackrestore)\b/;
const STAGED_CALLS = ['returns_twice', 'dontcall-warn', 'dontcall-error', 'trap-func-name'];
const HINTS = /^llvm\.(lifetime|dbg|assume|experimental\.noalias)\b/;

const SMALL = 2n ** 28n;

/** A step of a `getelementptr` whose index is not a constant. */
export interface Stride {
  readonly operand: number;
  readonly operation: Operation;
}

export class Plan {
  operation: Operation | undefined = undefined;
  /** By callee, or by the constants that are exact. Null for a call that is only a hint. */
  readonly operations = new Map<IRGlobal | string | number, Operation | null>();
  /** Of a call: how the values of `operation` travel. */
  passing: CallPassing | undefined = undefined;
  /** Of a comparison: the branches on it, taken if it fails and if it holds. */
  readonly branches: (Operation | undefined)[] = [undefined, undefined];
  offset = 0;
  strides: readonly Stride[] = [];

  constructor(
    readonly action: Action,
    readonly pattern: Instruction,
    /** Of a comparison that a branch can do itself. */
    readonly predicate: Predicate | undefined,
    /** The field that has its `!dbg`, or -1. */
    readonly locationField: number,
  ) {}
}

/** For one module and one book of stencils. */
export class Planner {
  readonly recipes: Recipes;
  /** By the id of the form. */
  private readonly plans: (Plan | undefined)[] = [];
  private readonly classes = new Map<IRType, readonly RegClass[]>();
  private readonly constants = new Map<Constant, WalkValue>();

  constructor(
    private readonly context: ModuleContext,
    private readonly book: OpenBook,
    anyOwner: IRFunction,
  ) {
    this.recipes = new Recipes(context, book, anyOwner);
  }

  planFor(form: Form, walk: Walk): Plan {
    const { plans } = this;
    if (form.id < 0) return this.createPlan(form, walk);
    while (plans.length <= form.id) plans.push(undefined);
    return (plans[form.id] ??= this.createPlan(form, walk));
  }

  valueOf(constant: Constant, walk: Walk): WalkValue {
    let value = this.constants.get(constant);
    if (!value) this.constants.set(constant, (value = this.createValue(constant, walk)));
    return value;
  }

  /** Undefined for an intrinsic that makes code, and null for one that makes none. */
  callOf(plan: Plan, callee: IRGlobal | undefined): Operation | null | undefined {
    const { pattern } = plan;
    const site = pattern.call as CallSite;
    const name = String(callee?.name);
    if (HINTS.test(name) && pattern.type.kind === 'void') return null;
    const isStaged = (attribute: string): boolean => site.attributes.has(attribute) || callee?.attributes.has(attribute) === true;
    if (site.tail === 'musttail' || site.bundles.length > 0 || STAGED_CALLS.some(isStaged) || STAGED_INTRINSICS.test(name)) throw new Unstampable();
    if (name.startsWith('llvm.')) return undefined;
    const passing = callPassing(this.context, pattern, callee);
    if (!callee) return this.recipes.call(pattern, passing, false);
    // A declaration seldom says more than its calls do.
    const isAsBefore = plan.passing?.result === passing.result && plan.passing.args.every((each, i) => each === passing.args[i]);
    if (!isAsBefore) [plan.passing, plan.operation] = [passing, this.recipes.call(pattern, passing, true)];
    return plan.operation;
  }

  branchOn({ branches, predicate, pattern }: Plan, ifTrue: boolean, { basics }: Walk): Operation {
    const taken = predicate as Predicate;
    return (branches[Number(ifTrue)] ??= basics.branchOnComparison(ifTrue ? taken : taken.inverse, this.leafOf(pattern.operands[0])));
  }

  classesOf(type: IRType): readonly RegClass[] {
    let classes = this.classes.get(type);
    if (!classes) this.classes.set(type, (classes = this.book.classesOf(this.recipes.leaves(type))));
    return classes;
  }

  leafOf({ type }: Pick<Instruction, 'type'>): Leaf {
    return this.recipes.leaves(type)[0];
  }

  private createPlan({ pattern, firstAttachment }: Form, walk: Walk): Plan {
    const { opcode, operands, metadata } = pattern;
    if (STAGED.has(opcode) || operands.at(-1)?.kind === 'asm') throw new Unstampable();
    requireMetadata(this.context, metadata);
    let locationField = -1;
    for (let list = metadata, field = firstAttachment; list; list = list.next, field++) if (list.name === 'dbg') locationField = field;
    const isComparison = (opcode === 'icmp' || (opcode === 'fcmp' && !/true|false/.test(pattern.operator))) && operands[0].type.name !== 'bfloat';
    const plan = new Plan(ACTIONS[opcode] ?? Action.Apply, pattern, isComparison ? predicateOf(pattern) : undefined, locationField);
    if (plan.action === Action.Address) this.planAddress(plan, walk);
    return plan;
  }

  private planAddress(plan: Plan, { basics }: Walk): void {
    const { layouts } = this.context;
    const { operands, elementType, type: result } = plan.pattern;
    const strides: Stride[] = [];
    if (result.kind !== 'pointer') throw new Unstampable();
    for (let operand = 1, type = elementType; operand < operands.length; operand++) {
      const index = operands[operand];
      const known = index.kind === 'integer' ? Number(BigInt.asIntN(index.type.bits, index.value)) : undefined;
      if (operand > 1 && type.kind === 'struct') {
        plan.offset += layouts.offsetOf(type, known as number);
        type = type.at(known as number);
        continue;
      }
      if (operand > 1) type = type.element;
      const { size } = layouts.of(type);
      if (Math.abs((known ?? 1) * size) >= SMALL) throw new Unstampable();
      if (known !== undefined) plan.offset += known * size;
      else strides.push({ operand, operation: basics.element(this.leafOf(plan.pattern), this.leafOf(index), size) });
    }
    plan.strides = strides;
  }

  private createValue(constant: Constant, walk: Walk): WalkValue {
    const { kind, type } = constant;
    if (kind === 'integer' || (kind === 'zero' && type.kind === 'pointer')) {
      const value = BigInt.asIntN(type.bits, constant.value ?? 0n);
      if (value > -SMALL && value < SMALL) return WalkValue.integer(Number(value));
    }
    const key = constantKey(constant);
    if (key !== undefined) return WalkValue.constant(this.recipes.constant(constant, key));
    if (type.kind !== 'pointer') throw new Unstampable();
    const { symbol, base, offset } = evaluate(this.context, constant);
    if (base ?? symbol?.kind === 'block-address') throw new Unstampable();
    const signed = BigInt.asIntN(this.leafOf(constant).type.bits, offset);
    if (!symbol) return WalkValue.constant(walk.basics.exactInteger(this.leafOf(constant), signed));
    if (symbol.addressSpace !== type.addressSpace) throw new Unstampable();
    return walk.offset(walk.symbol(symbol), Number(signed), 0, false);
  }
}
