import { alignmentAt } from '../support/math.js';
import { NO_REG, type Reg } from './register.js';

export type FrameObjectType = 'default' | 'spill-slot' | 'variable-sized';

/** A piece of a function's stack frame. It is its own operand. */
export class FrameObject {
  readonly kind = 'frame-object';
  /** From the caller's stack pointer before the call. Known from the start if fixed, else once the frame is laid out. */
  offset = 0;
  name = '';
  /** The front end's number for the variable in it, by which debug information finds it. */
  origin: number | undefined = undefined;
  immutable = false;
  aliased = false;
  /** Takes no room. */
  removed = false;
  /** The register that the prologue saves here. */
  calleeSaved: Reg = NO_REG;

  /** @internal */
  constructor(
    /** Its place in `Frame.fixed` or `Frame.objects`. */
    readonly index: number,
    readonly isFixed: boolean,
    public type: FrameObjectType,
    public size: number,
    public align: number,
  ) {}
}

export class Frame {
  /** Objects whose place the calling convention decides, in the order of their making. */
  readonly fixed: FrameObject[] = [];
  readonly objects: FrameObject[] = [];
  /** From the caller's stack pointer to that of the body, so with a pushed return address and without a red zone. */
  stackSize = 0;
  maxAlign = 1;
  /** The largest area for outgoing arguments, once it is known. */
  maxCallFrameSize: number | undefined = undefined;
  hasCalls = false;
  adjustsStack = false;
  hasVariableSizedObjects = false;
  frameAddressTaken = false;
  returnAddressTaken = false;
  isLaidOut = false;

  /** @internal */
  constructor(readonly stackAlign: number) {}

  createObject(size: number, align: number, type: FrameObjectType = 'default'): FrameObject {
    const object = new FrameObject(this.objects.length, false, type, size, align);
    this.objects.push(object);
    this.maxAlign = Math.max(this.maxAlign, align);
    if (type === 'variable-sized') this.hasVariableSizedObjects = true;
    return object;
  }

  /** `offset` is from the caller's stack pointer before the call. */
  createFixedObject(size: number, offset: number, contents: 'mutable' | 'immutable'): FrameObject {
    const object = new FrameObject(this.fixed.length, true, 'default', size, alignmentAt(this.stackAlign, offset));
    object.offset = offset;
    object.immutable = contents === 'immutable';
    this.fixed.push(object);
    return object;
  }
}
