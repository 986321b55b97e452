// A value of the function that is being walked. Constants and addresses take no register until something needs one.
import type { FrameObject } from '../ir/frame.js';
import type { Instr } from '../ir/instr.js';
import type { RegClass } from '../ir/register-file.js';
import { NO_REG, type Reg } from '../ir/register.js';
import type { Addressable } from '../ir/symbols.js';
import type { SpillSlot } from '../transform/spill-slot.js';
import type { Operation } from './operation.js';
import type { RegisterHole } from './stencil.js';

export enum Kind {
  /** It fills one register, of the class `regClass`. */
  Register,
  /** It takes several, its `parts`. */
  Tuple,
  /** `number` */
  Integer,
  /** Any other constant, which is the result of `formula`. */
  Constant,
  /** `object`, plus `number`. */
  Frame,
  /** `base`, plus `number`. Each use of it is one of the base. */
  Offset,
  /** `symbol`, whose mode is `number`. */
  Symbol,
}

/** An operation on constants. */
interface Formula {
  readonly operation: Operation;
  readonly sources: readonly Value[];
}

/** All kinds have one class, so that the code that reads them sees one shape. */
export class Value {
  reg: Reg = NO_REG;
  slot: SpillSlot | undefined = undefined;
  /** The slot holds it. */
  isStored = false;
  /** The last stencil that it was a variable of. */
  neededBy = 0;
  /** Until it is first read: the operand that writes it, which can still be given another register. */
  def: Instr | undefined = undefined;
  defHole: RegisterHole | undefined = undefined;
  defTime = 0;

  constructor(
    readonly kind: Kind,
    private readonly detail: RegClass | readonly Value[] | Formula | FrameObject | Value | Addressable | undefined,
    readonly number: number,
    /** How many reads the walk has yet to meet. */
    public uses: number,
    /** It is stored as soon as it is defined, as blocks start with nothing in registers. */
    public leavesBlock: boolean,
  ) {}

  static integer(number: number): Value {
    return new Value(Kind.Integer, undefined, number | 0, 0, false);
  }

  static constant(operation: Operation, sources: readonly Value[] = []): Value {
    return new Value(Kind.Constant, { operation, sources }, 0, 0, false);
  }

  static frame(object: FrameObject, offset = 0): Value {
    return new Value(Kind.Frame, object, offset | 0, 0, false);
  }

  /** One that is yet to be computed. */
  static inRegisters(classes: readonly RegClass[], uses: number, leavesBlock: boolean): Value {
    if (classes.length === 1) return new Value(Kind.Register, classes[0], 0, uses, leavesBlock);
    const parts = new Array<Value>(classes.length);
    for (let i = 0; i < classes.length; i++) parts[i] = new Value(Kind.Register, classes[i], 0, uses, leavesBlock);
    return new Value(Kind.Tuple, parts, 0, 0, false);
  }

  get regClass(): RegClass {
    return this.detail as RegClass;
  }

  get parts(): readonly Value[] {
    return this.detail as readonly Value[];
  }

  get formula(): Formula {
    return this.detail as Formula;
  }

  get object(): FrameObject {
    return this.detail as FrameObject;
  }

  get base(): Value {
    return this.detail as Value;
  }

  get symbol(): Addressable {
    return this.detail as Addressable;
  }

  /** Of a value that is computed. */
  get registers(): readonly Value[] {
    return this.kind === Kind.Tuple ? this.parts : [this];
  }
}
