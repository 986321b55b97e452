/**
 * Constants, instructions and blocks. All constants have one shape and all instructions another, which keeps the code
 * that walks operands fast.
 */
import { NO_POSITION, type Position } from '@gisel/core';
import { shortList } from '@gisel/core/target';
import type { Attributes } from './attributes.js';
import type { IRFunction, IRGlobal, Metadata, MetadataAttachment } from './module.js';
import type { IRType } from './types.js';

/** The name of a local value or block, or its number if it has none. */
export type LocalName = string | number;

export interface BlockAddress {
  readonly owner: IRFunction;
  readonly block: LocalName;
  readonly position: Position;
}

export interface InlineAssembly {
  readonly template: string;
  readonly constraints: string;
  readonly sideEffects: boolean;
  readonly isIntelDialect: boolean;
}

export interface ConstantPayloads {
  /** Unsigned. */
  integer: bigint;
  /** The bits, in the type's own format. */
  float: bigint;
  /** A null pointer, or a vector or an aggregate of zeros. */
  zero: undefined;
  undef: undefined;
  poison: undefined;
  /** The members of a struct, an array or a vector. */
  elements: readonly Constant[];
  bytes: Uint8Array;
  /** A long array of integers, unsigned. */
  numbers: Uint32Array;
  global: IRGlobal;
  blockaddress: BlockAddress;
  /** An operation on constants, which belongs to no block. */
  expression: Instruction;
  metadata: Metadata;
  asm: InlineAssembly;
}

export interface ConstantOf<Kind extends keyof ConstantPayloads> {
  readonly kind: Kind;
  readonly type: IRType;
  readonly id: number;
  readonly value: ConstantPayloads[Kind];
}

export type Constant = { [Kind in keyof ConstantPayloads]: ConstantOf<Kind> }[keyof ConstantPayloads];
export type Value = Constant | Instruction;

export type AtomicOrdering = 'unordered' | 'monotonic' | 'acquire' | 'release' | 'acq_rel' | 'seq_cst';

export interface Atomicity {
  readonly ordering: AtomicOrdering;
  /** For `cmpxchg` only. */
  readonly failureOrdering: AtomicOrdering | undefined;
  /** '' is the whole system. */
  readonly scope: string;
}

export interface CallSite {
  /** 'ccc' unless the call says otherwise. */
  readonly convention: string;
  /** 'tail', 'musttail', 'notail' or ''. */
  readonly tail: string;
  readonly attributes: Attributes;
  readonly resultAttributes: Attributes;
  readonly argumentAttributes: readonly Attributes[];
  /** The number of arguments before the `...` of a variadic callee, or else of all arguments. */
  readonly fixedCount: number;
  readonly variadic: boolean;
  /** The tags of the operand bundles. */
  readonly bundles: readonly string[];
}

const NONE: readonly never[] = [];

/** An instruction, which is also the value that it defines. A function's parameters have the opcode 'argument'. */
export class Instruction {
  readonly kind = 'local';
  /** As LLVM IR spells it; '' for a hole in a form. */
  opcode = '';
  /** Dense within the function, and in the order of the text. */
  id = -1;
  name: LocalName | undefined = undefined;
  position: Position = NO_POSITION;
  block: Block | undefined = undefined;
  /** In the order of the text, but for a call's callee, which comes last. A switch's case values follow its condition. */
  operands: readonly Value[] = NONE;
  /** A terminator's successors (a switch's default first), or where each operand of a phi comes from. */
  targets: readonly Block[] = NONE;
  /** Core's `InstrFlag`s. */
  flags = 0;
  volatile = false;
  /** The predicate of a comparison, or the operation of an `atomicrmw`. */
  operator = '';
  /** What `alloca` allocates, or what `getelementptr` steps over. */
  elementType: IRType;
  /** The path of `extractvalue` and `insertvalue`. */
  indices: readonly number[] = NONE;
  /** In bytes; 0 if not given. */
  align = 0;
  atomic: Atomicity | undefined = undefined;
  call: CallSite | undefined = undefined;
  metadata: MetadataAttachment | undefined = undefined;
  useCount = 0;

  constructor(public type: IRType) {
    this.elementType = type;
  }
}

export class Block {
  /** Past the index of its last instruction. */
  end = 0;
  /** These two have an entry for each edge. */
  successors: readonly Block[] = NONE;
  readonly predecessors: Block[] = shortList();
  reachable = false;
  /** Only in a `Body`. */
  instructions: readonly Instruction[] = NONE;

  constructor(
    readonly name: LocalName,
    /** Its place in the function. */
    readonly index: number,
    /** The index of its first instruction. */
    readonly start = 0,
  ) {}

  get terminator(): Instruction {
    return this.instructions[this.instructions.length - 1];
  }
}

/** A function body that has passed every check, as a graph. */
export interface Body {
  readonly parameters: readonly Instruction[];
  readonly blocks: readonly Block[];
  /** The reachable blocks, in reverse post-order. */
  readonly order: readonly Block[];
  /** One more than the greatest `Instruction.id`. */
  readonly valueCount: number;
}
