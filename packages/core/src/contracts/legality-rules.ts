// How a target says what is legal: for each opcode, a chain of rules of which the first that matches decides.
// A rule sees only the types of the roles and the shape of the access, which is what lets decisions be remembered.
import { LLT } from '../ir/llt.js';
import type { Subtarget } from '../ir/machine.js';
import type { Ordering } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import { type TypeTest, typeFits } from '../pattern/term.js';
import { alignUp, ceilPowerOf2 } from '../support/math.js';
import type { Action } from './legalizer.js';
import type { Expansion } from './rewriter.js';

/** An instruction that touches no memory has an access of 0 bits. */
export interface Access {
  readonly type: LLT | undefined;
  readonly bits: number;
  /** In bytes. */
  readonly align: number;
  /** At a multiple of its own size. */
  readonly isAligned: boolean;
  readonly ordering: Ordering;
  readonly isAtomic: boolean;
}

export type Query<Role extends string = string> = Readonly<Record<Role, LLT>> & {
  readonly opcode: Opcode;
  readonly memory: Access;
};

/** A test for each role that matters, or one of the whole query. `false` lets `hasFeature && {...}` turn a rule off. */
export type Condition<Role extends string = string> =
  | false
  | ((query: Query<Role>) => boolean)
  | (Readonly<Partial<Record<Role, TypeTest>>> & { readonly memory?: (access: Access) => boolean });

export type NewType<Role extends string = string> = LLT | ((query: Query<Role>) => LLT);

export interface Rule {
  readonly action: Action;
  /** It matches if any of these holds, or if there are none. */
  readonly conditions: readonly Condition[];
  /** Must also hold of the role's type. */
  readonly guard?: (type: LLT) => boolean;
  readonly role?: string;
  readonly type?: NewType;
  readonly expansion?: Expansion;
}

/** Each method adds rules to the end of the chain. One with no condition always matches. */
export class RuleChain<Role extends string> {
  /** @internal */
  constructor(private readonly append: (rule: Rule) => void) {}

  legal(...when: Condition<Role>[]): this {
    return this.add('legal', when);
  }

  /** Expresses it by simpler operations. */
  lower(...when: Condition<Role>[]): this {
    return this.add('lower', when);
  }

  /** Calls the routine of the C library, or of the compiler's runtime, that does the same. */
  libcall(...when: Condition<Role>[]): this {
    return this.add('libcall', when);
  }

  custom(expansion: Expansion, ...when: Condition<Role>[]): this {
    return this.add('custom', when, { expansion });
  }

  unsupported(...when: Condition<Role>[]): this {
    return this.add('unsupported', when);
  }

  /** Works on more bits, in each lane. */
  widen(role: Role, type: NewType<Role>, ...when: Condition<Role>[]): this {
    return this.retype('widen', role, type, when);
  }

  /** Works on parts of fewer bits. */
  narrow(role: Role, type: NewType<Role>, ...when: Condition<Role>[]): this {
    return this.retype('narrow', role, type, when);
  }

  /** Works on fewer lanes at a time. */
  split(role: Role, type: NewType<Role>, ...when: Condition<Role>[]): this {
    return this.retype('split', role, type, when);
  }

  /** Adds undefined lanes. */
  pad(role: Role, type: NewType<Role>, ...when: Condition<Role>[]): this {
    return this.retype('pad', role, type, when);
  }

  /** Works on the same bits as another type. */
  bitcast(role: Role, type: NewType<Role>, ...when: Condition<Role>[]): this {
    return this.retype('bitcast', role, type, when);
  }

  /** Widens a smaller scalar. */
  atLeast(role: Role, least: LLT, ...when: Condition<Role>[]): this {
    return this.retype('widen', role, least, when, (type) => type.isScalar && type.bits < least.bits);
  }

  /** Narrows a larger scalar. */
  atMost(role: Role, most: LLT, ...when: Condition<Role>[]): this {
    return this.retype('narrow', role, most, when, (type) => type.isScalar && type.bits > most.bits);
  }

  clamp(role: Role, least: LLT, most: LLT = least): this {
    return this.atLeast(role, least).atMost(role, most);
  }

  /** Widens a scalar whose size is no power of two, to one of at least `leastBits`. */
  roundToPowerOf2(role: Role, leastBits = 1): this {
    const wider: NewType<Role> = (query) => LLT.scalar(Math.max(ceilPowerOf2(query[role].bits), leastBits));
    return this.retype('widen', role, wider, [], (type) => type.isScalar && ceilPowerOf2(type.bits) !== type.bits);
  }

  /** Widens a scalar to a whole number of `unit`s. */
  roundToMultiple(role: Role, unit: LLT): this {
    const wider: NewType<Role> = (query) => LLT.scalar(alignUp(query[role].bits, unit.bits));
    return this.retype('widen', role, wider, [], (type) => type.isScalar && type.bits % unit.bits !== 0);
  }

  /** Brings a scalar of any size to `unit`: rounds it up, then cuts it into parts. */
  fit(role: Role, unit: LLT): this {
    return this.roundToMultiple(role, unit).atMost(role, unit);
  }

  /** Works on a vector lane by lane. */
  scalarize(role: Role, ...when: Condition<Role>[]): this {
    const element: NewType<Role> = (query) => query[role].element;
    return this.retype('split', role, element, when, (type) => type.isVector);
  }

  /** Widens a smaller scalar, or the lanes of a vector of them. */
  lanesAtLeast(role: Role, least: LLT, ...when: Condition<Role>[]): this {
    const wider: NewType<Role> = (query) => query[role].withElement(least);
    return this.retype('widen', role, wider, when, (type) => type.elementBits < least.bits);
  }

  /** Splits a vector that has the elements of `most`, and more of them. */
  noLongerThan(role: Role, most: LLT): this {
    return this.retype('split', role, most, [], (type) => type.element === most.element && type.lanes > most.lanes);
  }

  /** Pads a vector that has the elements of `least`, and fewer of them. */
  noShorterThan(role: Role, least: LLT): this {
    const isShort = (type: LLT): boolean => type.isVector && type.element === least.element && type.lanes < least.lanes;
    return this.retype('pad', role, least, [], isShort);
  }

  private retype(
    action: Action,
    role: Role,
    type: NewType<Role>,
    when: Condition<Role>[],
    guard?: Rule['guard'],
  ): this {
    return this.add(action, when, { role, type: type as NewType, guard });
  }

  private add(action: Action, when: Condition<Role>[], details?: Partial<Rule>): this {
    const conditions = when.filter((condition) => condition !== false) as Condition[];
    if (conditions.length > 0 || when.length === 0) this.append({ action, conditions, ...details });
    return this;
  }
}

export interface RuleBook {
  /** The chain of these opcodes. It continues what earlier calls gave each of them. */
  readonly on: <Opcodes extends readonly Opcode[]>(...opcodes: Opcodes) => RuleChain<Opcodes[number]['roles'][number]>;
  /** The same for rules that are only a last resort: it is no fault if earlier ones leave them nothing to match. */
  readonly byDefault: RuleBook['on'];
  /** An intrinsic that has no expansion, and whose opcode has no rule that matches, is legal. */
  readonly intrinsic: (name: string, expansion: Expansion) => void;
  /** The same for a family of intrinsics that is too large to list. */
  readonly intrinsics: (expansionOf: (name: string) => Expansion | undefined) => void;
  /**
   * Casts, merges and the like that neither combining nor a rule removes are computed by shifting and masking these. So
   * are legal ones that are left at the end with a result that `lacksRegister`.
   */
  readonly assembleIn: (word: LLT, lacksRegister?: (type: LLT) => boolean) => void;
}

/** Runs once for each subtarget. */
export type LegalityRules = (rules: RuleBook, subtarget: Subtarget) => void;

export function matches({ conditions, guard, role }: Rule, query: Query): boolean {
  if (guard && role !== undefined && !guard(query[role])) return false;
  return conditions.length === 0 || conditions.some((condition) => holds(condition, query));
}

function holds(condition: Condition, query: Query): boolean {
  if (typeof condition !== 'object') return condition && condition(query);
  return (
    (condition.memory?.(query.memory) ?? true) &&
    query.opcode.roles.every((role) => passes(condition[role], query[role]))
  );
}

const passes = (test: TypeTest | undefined, type: LLT): boolean => test === undefined || typeFits(test, type);
