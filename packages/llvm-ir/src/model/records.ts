/**
 * A function body as it is read. Most instructions differ from an earlier one only in their operands, so each is a form,
 * which many share, and a record: a few numbers that fill the form's holes.
 */
import type { Position } from '@gisel/core';
import type { IRType } from './types.js';
import type { Block, Constant, Instruction, LocalName } from './values.js';

/** What may be written in a hole. Combine with `|`. */
export enum Takes {
  Local = 1,
  Integer = 2,
  Global = 4,
  Label = 8,
  Node = 16,
  /** With `Global`: it may name an intrinsic that nothing declares. */
  Callee = 32,
}

/** The place of an operand, a label or the number of a metadata node. */
export interface Hole {
  readonly takes: number;
  readonly type: IRType;
  /** Which field of the record it fills. */
  field: number;
}

/** A record has a field for each operand, then for each target, then for each attachment, and last for any other hole. */
export class Form {
  readonly firstTarget: number;
  readonly firstAttachment: number;
  /** These three repeat what the pattern says, nearer at hand. */
  readonly type: IRType;
  readonly isPhi: boolean;
  readonly isReturn: boolean;

  constructor(
    /** Dense among the module's forms that are shared, or else -1. */
    readonly id: number,
    /** An operand that is a hole is an instruction with no opcode. */
    readonly pattern: Instruction,
    /** In the order of the text. */
    readonly holes: readonly Hole[],
    /** By field: an operand that is part of the form. */
    readonly fixed: readonly (Constant | undefined)[],
    readonly isTerminator: boolean,
  ) {
    this.firstTarget = pattern.operands.length;
    this.firstAttachment = this.firstTarget + pattern.targets.length;
    this.type = pattern.type;
    this.isPhi = pattern.opcode === 'phi';
    this.isReturn = pattern.opcode === 'ret';
  }
}

/** What the field of an operand holds, in its low two bits. The rest is a number. */
export enum Tag {
  /** The index of the instruction that defines it. */
  Local,
  /** Its value, sign-extended. */
  Integer,
  /** An index into `constants`. */
  Constant,
}

export const SMALL_INTEGER = 2 ** 28;

export const operandField = (tag: Tag, number: number): number => (number << 2) | tag;
// eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- two bits hold a tag
export const tagOf = (field: number): Tag => field & 3;
export const numberIn = (field: number): number => field >> 2;

/** The index of an instruction, or the complement of that of a block. */
export type Entity = number;
export const NO_ENTITY: Entity = -1 << 29;

export class Records {
  /** The reachable blocks, in reverse post-order. */
  order: readonly Block[] = [];

  /** The first lists are by instruction, in the order of the text. Parameters come first, as instructions of no block. */
  constructor(
    readonly forms: readonly Form[],
    /** Where its record starts in `fields`. */
    readonly starts: Int32Array,
    readonly positions: Int32Array,
    readonly useCounts: Int32Array,
    /** 1 if another block reads it. A phi reads in the block that the value comes from. */
    readonly leavesBlock: Int32Array,
    readonly fields: Int32Array,
    readonly constants: readonly Constant[],
    readonly blocks: readonly Block[],
    /** Where each starts in the text. They are no instructions, and nothing that makes code reads them. */
    readonly debugRecords: readonly Position[],
    /** What each name stands for: the dense numbers, and all others. */
    private readonly numbered: Int32Array,
    private readonly others: ReadonlyMap<LocalName, Entity>,
  ) {}

  /** By instruction. */
  names(): (LocalName | undefined)[] {
    const { forms, numbered, others } = this;
    const names = new Array<LocalName | undefined>(forms.length).fill(undefined);
    for (let name = 0; name < numbered.length; name++) if (numbered[name] >= 0) names[numbered[name]] = name;
    for (const [name, entity] of others) if (entity >= 0) names[entity] = name;
    return names;
  }
}
