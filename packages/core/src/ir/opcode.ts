import type { RegClass } from './register-file.js';
import type { Reg } from './register.js';

export type Trait =
  /** Works on typed virtual registers, and must be selected. */
  | 'generic'
  | 'terminator'
  | 'branch'
  /** Control never reaches the next instruction. */
  | 'barrier'
  | 'return'
  | 'call'
  | 'load'
  | 'store'
  | 'side-effects'
  | 'convergent'
  /** Its first two sources may be exchanged. */
  | 'commutative'
  /** Takes more operands than it lists. */
  | 'variadic'
  /** Every register operand but the last is a result. */
  | 'variadic-defs'
  | 'phi'
  /** Emits no code. */
  | 'meta'
  /** Describes the program to a debugger, and must not change what is compiled. */
  | 'debug';

export interface OperandSpec {
  readonly name: string;
  /** A 'use' reads a register, or whatever else the target allows there. An 'imm' is never a register. */
  readonly kind: 'def' | 'use' | 'imm';
  /** In a generic instruction, operands of one role have one type. */
  readonly role?: string;
  readonly regClass?: RegClass;
  /** The name of the result that must get the same register as this source. */
  readonly tiedTo?: string;
  /** This result is written before the sources are read. */
  readonly earlyClobber?: boolean;
}

/** What every pass knows of an instruction. Targets add their own columns. */
export interface OpcodeRow {
  /** Results first. */
  readonly operands: readonly OperandSpec[];
  readonly traits?: readonly Trait[];
  readonly raisesFloatExceptions?: boolean;
  /** Registers that it uses without naming them. */
  readonly reads?: readonly Reg[];
  readonly writes?: readonly Reg[];
}

const NONE: readonly never[] = [];
const MOST_LISTED = 30;

/** An instruction's description. Compare opcodes with `===`, and index tables with `id`. */
export class Opcode<Role extends string = string> {
  readonly operands: readonly OperandSpec[];
  readonly reads: readonly Reg[];
  readonly writes: readonly Reg[];
  readonly numDefs: number;
  /** The distinct roles of a generic instruction, in the order of its operands. */
  readonly roles: readonly Role[];
  /** For each role, the first operand that has it. */
  readonly roleOperands: readonly number[];
  /** @internal A bit for each listed operand that is an immediate. Specs have many shapes, which makes them slow to read. */
  readonly immediates: number;
  /** Some operand is tied or early-clobber. */
  readonly hasConstraints: boolean;
  readonly isGeneric: boolean;
  readonly isTerminator: boolean;
  readonly isBranch: boolean;
  readonly isBarrier: boolean;
  readonly isReturn: boolean;
  readonly isCall: boolean;
  readonly mayLoad: boolean;
  readonly mayStore: boolean;
  readonly hasSideEffects: boolean;
  readonly isConvergent: boolean;
  readonly isCommutative: boolean;
  readonly isVariadic: boolean;
  readonly hasVariadicDefs: boolean;
  readonly isPhi: boolean;
  readonly isMeta: boolean;
  readonly isDebug: boolean;
  readonly raisesFloatExceptions: boolean;
  /** It matters only for its results, unless it makes a volatile or atomic load. */
  readonly isRemovable: boolean;
  private operandNames: readonly string[] | undefined = undefined;

  /** @internal */
  constructor(
    readonly id: number,
    readonly name: string,
    { operands, traits = NONE, reads = NONE, writes = NONE, raisesFloatExceptions = false }: OpcodeRow,
  ) {
    if (operands.length > MOST_LISTED) throw new RangeError(`${name} lists more than ${MOST_LISTED} operands`);
    this.operands = operands;
    this.reads = reads;
    this.writes = writes;
    const roles: Role[] = [];
    const roleOperands: number[] = [];
    this.numDefs = 0;
    this.immediates = 0;
    this.hasConstraints = false;
    for (let i = 0; i < operands.length; i++) {
      const { kind, role, tiedTo, earlyClobber } = operands[i];
      if (kind === 'def') this.numDefs++;
      if (kind === 'imm') this.immediates |= 1 << i;
      if (tiedTo !== undefined || earlyClobber) this.hasConstraints = true;
      if (role === undefined || roles.includes(role as Role)) continue;
      roles.push(role as Role);
      roleOperands.push(i);
    }
    this.roles = roles;
    this.roleOperands = roleOperands;
    this.isGeneric = traits.includes('generic');
    this.isReturn = traits.includes('return');
    this.isBranch = traits.includes('branch');
    this.isTerminator = this.isReturn || this.isBranch || traits.includes('terminator');
    this.isBarrier = this.isReturn || traits.includes('barrier');
    this.isCall = traits.includes('call');
    this.mayLoad = traits.includes('load');
    this.mayStore = traits.includes('store');
    this.hasSideEffects = traits.includes('side-effects');
    this.isConvergent = traits.includes('convergent');
    this.isCommutative = traits.includes('commutative');
    this.isPhi = traits.includes('phi');
    this.hasVariadicDefs = traits.includes('variadic-defs');
    this.isVariadic = this.isPhi || this.hasVariadicDefs || traits.includes('variadic');
    this.raisesFloatExceptions = raisesFloatExceptions;
    this.isDebug = traits.includes('debug');
    this.isMeta = this.isDebug || traits.includes('meta');
    this.isRemovable = !(this.hasSideEffects || this.mayStore || this.isCall || this.isTerminator || this.isDebug);
  }

  /** The index of the operand with that name, or -1. */
  operandIndex(name: string): number {
    return (this.operandNames ??= namesOf(this.operands)).indexOf(name);
  }
}

const namesOf = (operands: readonly OperandSpec[]): string[] => Array.from(operands, ({ name }) => name);

type Words<Text extends string> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
type RolesIn<Signature extends string> = Exclude<Words<Signature>, '=' | '' | `#${string}` | `*${string}`>;

/** A row that remembers its roles for the type checker. */
export interface TypedRow<Role extends string> extends OpcodeRow {
  readonly operands: readonly (OperandSpec & { readonly role?: Role })[];
}

export type OpcodeOf<Row> = Opcode<Row extends TypedRow<infer Role> ? Role : string>;

/**
 * A row from a signature such as `value = value amount`. A word is a register and its type's role,
 * `#name` is an operand that is no register, and `*name` is a register of any type.
 */
export function signature<const Signature extends string>(
  text: Signature,
  ...traits: Trait[]
): TypedRow<RolesIn<Signature>> {
  const words = text.split(' ').filter(Boolean);
  const numDefs = words.indexOf('=');
  const operands = words
    .filter((word) => word !== '=')
    .map((word, i): OperandSpec => {
      if (word.startsWith('#')) return { name: word.slice(1), kind: 'imm' };
      const kind = i < numDefs ? 'def' : 'use';
      return word.startsWith('*') ? { name: word.slice(1), kind } : { name: word, kind, role: word };
    });
  return { operands, traits } as TypedRow<RolesIn<Signature>>;
}

/** The row of a generic instruction: one of core's, or one that a target adds. */
export const generic = <const Signature extends string>(
  text: Signature,
  ...traits: Trait[]
): TypedRow<RolesIn<Signature>> => signature(text, 'generic', ...traits);
