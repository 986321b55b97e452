/** Decides, once for each form, what the walk does with its instructions. */
import {
  type Leaf,
  type OpenBook,
  type Operation,
  type RegClass,
  Unstampable,
  type Walk,
  WalkValue,
} from '@gisel/core/target';
import type { IRFunction, IRGlobal } from '../model/module.js';
import type { Form } from '../model/records.js';
import type { IRType } from '../model/types.js';
import type { CallSite, Constant, Instruction, Value } from '../model/values.js';
import { predicateOf } from '../translate/arithmetic.js';
import { type CallPassing, callPassing } from '../translate/calls.js';
import { constantOffset } from '../translate/data.js';
import type { ModuleContext } from '../translate/module-context.js';
import { requireMetadata } from '../translate/support.js';
import { Recipes, constantKey } from './recipes.js';

export enum Action {
  /** All its operands are sources of one operation. */
  Apply,
  /** A second operand that is a constant, but no small integer, is part of the operation. */
  Combine,
  /** A last operand that is any constant is part of the operation. */
  Specialise,
  Call,
  Invoke,
  Land,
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
  switch: Action.Switch, ret: Action.Return, unreachable: Action.Nothing, invoke: Action.Invoke, landingpad: Action.Land,
  add: Action.Combine, mul: Action.Combine, and: Action.Combine, or: Action.Combine, xor: Action.Combine,
  shl: Action.Specialise, lshr: Action.Specialise, ashr: Action.Specialise,
  extractelement: Action.Specialise, insertelement: Action.Specialise, shufflevector: Action.Specialise,
};

/** These depend on more of the function than their operands. */
const STAGED = new Set(['indirectbr', 'callbr']);
const STAGED_INTRINSICS = /^llvm\.(objectsize|is\.constant|va_start|stacksave|stackrestore)\b/;
const STAGED_CALLS = ['returns_twice', 'dontcall-warn', 'dontcall-error', 'trap-func-name'];
const HINTS = /^llvm\.(lifetime|assume|experimental\.noalias)\b/;

/** By opcode: those of the readers that a target can often do in one with it. */
const READERS: Readonly<Record<string, readonly string[] | undefined>> = {
  load: ['sext', 'zext'],
  icmp: ['br', 'select', 'zext'],
  fcmp: ['br', 'select'],
};

const SMALL = 2n ** 28n;

/** A step of a `getelementptr` whose index is not a constant. */
export interface Stride {
  readonly operand: number;
  readonly operation: Operation;
}

export class Plan {
  operation: Operation | undefined = undefined;
  /** By callee, by the constants that are exact, or by the reader that it is one with. Null for a call that is only a hint. */
  readonly operations = new Map<IRGlobal | string | Form, Operation | null>();
  /** Of a call: how the values of `operation` travel. */
  passing: CallPassing | undefined = undefined;
  /** Of a comparison: the branches on it, taken if it fails and if it holds. */
  readonly branches: (Operation | undefined)[] = [undefined, undefined];
  offset = 0;
  strides: readonly Stride[] = [];

  constructor(
    readonly action: Action,
    readonly pattern: Instruction,
    readonly readers: readonly string[] | undefined,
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
    if (name.startsWith('llvm.') && pattern.opcode === 'invoke') throw new Unstampable();
    if (HINTS.test(name) && pattern.type.kind === 'void') return null;
    const has = (attribute: string): boolean =>
      site.attributes.has(attribute) || callee?.attributes.has(attribute) === true;
    const mustJump = site.tail === 'musttail' || site.convention === 'tailcc';
    const isStaged = site.bundles.length > 0 || STAGED_CALLS.some(has) || STAGED_INTRINSICS.test(name);
    if (mustJump || isStaged) throw new Unstampable();
    if (name.startsWith('llvm.')) return undefined;
    const passing = callPassing(this.context, pattern, callee);
    if (!callee) return this.recipes.call(pattern, passing, false);
    // A declaration seldom says more than its calls do.
    const isAsBefore =
      plan.passing?.result === passing.result && plan.passing.args.every((each, i) => each === passing.args[i]);
    if (!isAsBefore) [plan.passing, plan.operation] = [passing, this.recipes.call(pattern, passing, true)];
    return plan.operation;
  }

  branchOn({ branches, pattern }: Plan, ifTrue: boolean, { basics }: Walk): Operation {
    return (branches[Number(ifTrue)] ??= basics.branchOnComparison(
      ifTrue ? predicateOf(pattern) : predicateOf(pattern).inverse,
      this.leafOf(pattern.operands[0]),
    ));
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
    for (let list = metadata, field = firstAttachment; list; list = list.next, field++)
      if (list.name === 'dbg') locationField = field;
    const standsAlone =
      pattern.atomic !== undefined || /true|false/.test(pattern.operator) || operands.at(0)?.type.name === 'bfloat';
    const plan = new Plan(
      ACTIONS[opcode] ?? Action.Apply,
      pattern,
      standsAlone ? undefined : READERS[opcode],
      locationField,
    );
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
    if (kind === 'global') return walk.symbol(this.context.addressTaken(constant.value));
    if (kind !== 'expression') throw new Unstampable();
    const expression = constant.value;
    const sourceOf = (operand: Value): WalkValue => this.valueOf(operand as Constant, walk);
    if (expression.opcode !== 'getelementptr') {
      return WalkValue.constant(this.recipes.instruction(expression, []), expression.operands.map(sourceOf));
    }
    const offset = type.kind === 'pointer' ? constantOffset(this.context, expression) : undefined;
    if (offset === undefined) throw new Unstampable();
    return walk.offset(sourceOf(expression.operands[0]), Number(offset), 0, false);
  }
}
