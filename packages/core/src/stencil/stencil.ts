// A stencil is the selected code of one operation, with holes for registers, constants and addresses. Its registers are
// variables: the inputs, then the outputs, then temporaries. It refers to nothing of the function that it was cut from.
import type { FrameObject } from '../ir/frame.js';
import type { Packed } from '../ir/instr.js';
import type { MemOperand } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { RegClass, RegisterMask, SubRegIndex } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

export interface RegisterHole {
  readonly operand: number;
  readonly variable: number;
  readonly regClass: RegClass;
  readonly part: SubRegIndex | undefined;
  /** The variable is needed no further. */
  isLast: boolean;
}

export enum Filling {
  /** `scale` times the source's number, plus `addend`. */
  Immediate,
  /** The source's symbol, with the offset and flag that the operand has. */
  Symbol,
  SourceObject,
  /** Where a branch goes if it is taken, and if it is not. */
  Target,
  Otherwise,
  /** The function's counterpart of the frame object or the pool constant that the operand names. */
  OwnObject,
  PoolConstant,
}

export interface Hole {
  readonly filling: Filling;
  readonly operand: number;
  readonly source: number;
  readonly scale: number;
  readonly addend: number;
}

/** The values of a source's number for which an immediate is right. */
export interface Limit {
  readonly source: number;
  readonly min: number;
  readonly max: number;
  /** `number + phase` is a multiple of it. */
  readonly step: number;
  readonly phase: number;
}

/** A physical register that holds a value for so many further steps. */
export interface FixedRegister {
  readonly reg: Reg;
  span: number;
}

/** One instruction. */
export interface Step {
  readonly opcode: Opcode;
  readonly flags: number;
  readonly memory: readonly MemOperand[];
  /** A register that is a hole has only its flags here. */
  readonly operands: readonly Packed[];
  readonly reads: readonly RegisterHole[];
  readonly writes: readonly RegisterHole[];
  readonly holes: readonly Hole[];
  /** The allocatable registers that it writes by name. */
  readonly clobbers: readonly FixedRegister[];
  readonly mask: RegisterMask | undefined;
  readonly writesEarly: boolean;
}

export interface Stencil {
  readonly steps: readonly Step[];
  /** By input: whether any step reads it. */
  readonly isRead: readonly boolean[];
  readonly outputs: readonly RegClass[];
  readonly temporaries: readonly RegClass[];
  readonly limits: readonly Limit[];
  /** What it finds in registers at the start of a function. */
  readonly liveIns: readonly FixedRegister[];
  readonly objects: readonly FrameObject[];
  readonly hasCall: boolean;
  /** The size of its calls' arguments on the stack; -1 if it sets up no call. */
  readonly callFrameSize: number;
  readonly frameAlign: number;
  /** What must have run at the start of the function. The last `carried` outputs of that are the last inputs of this. */
  readonly preamble: Stencil | undefined;
  readonly carried: number;
  /** Equal for preambles that compute the same. */
  readonly text: string;
  /** What the target noted on the function while it made this, and so would miss in one that is stamped. */
  readonly notes: readonly unknown[];
}
