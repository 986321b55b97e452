/** A module of LLVM IR as it was written: nothing here depends on a target or a data layout. */
import type { Linkage, Position, SourceFile } from '@gisel/core';
import type { Attributes } from './attributes.js';
import type { ConstantTable } from './constants.js';
import type { Records } from './records.js';
import type { IRType, TypeTable } from './types.js';
import type { BlockAddress, Body, Constant, LocalName } from './values.js';

/** `!{...}`, or a specialised node such as `!DILocation(line: 3)`. */
export interface MetadataNode {
  readonly kind: 'node';
  /** The N of `!N`; -1 for a node that is written in place. */
  readonly number: number;
  position: Position;
  /** 'DILocation' and so on; '' for a plain tuple. */
  tag: string;
  operands: readonly Metadata[];
  /** The field name of each operand of a specialised node. */
  fields: readonly string[];
}

const NONE: readonly never[] = [];

export const newNode = (number: number, position: Position): MetadataNode => ({
  kind: 'node',
  number,
  position,
  tag: '',
  operands: NONE,
  fields: NONE,
});

/** Strings, numbers and enumerators (`DW_TAG_member`) are all text. Only debug records name a function's local values. */
export type Metadata = MetadataNode | Constant | string | null | { readonly kind: 'local'; readonly name: LocalName };

export interface DebugRecord {
  /** 'declare', 'value' and so on. */
  readonly name: string;
  /** Its location is the last. */
  readonly operands: readonly Metadata[];
}

export interface NamedMetadata {
  readonly nodes: readonly Metadata[];
  readonly position: Position;
}

/** A list of `!name !N`. */
export interface MetadataAttachment {
  readonly name: string;
  readonly node: MetadataNode;
  readonly next: MetadataAttachment | undefined;
}

export function findMetadata(list: MetadataAttachment | undefined, name: string): MetadataNode | undefined {
  while (list !== undefined && list.name !== name) list = list.next;
  return list?.node;
}

export type IRLinkage = Linkage | 'appending';

export type IRThreadLocalModel = 'generaldynamic' | 'localdynamic' | 'initialexec' | 'localexec';

export interface IRComdat {
  readonly name: string;
  /** 'any', 'nodeduplicate' and so on. */
  selection: string;
}

/** A function, a variable or an alias. */
export class IRGlobal {
  /** 'undefined' only while the module is being read. */
  kind: 'function' | 'variable' | 'alias' | 'ifunc' | 'undefined' = 'undefined';
  /** What is stored at the address; a function's signature. */
  valueType: IRType;
  linkage: IRLinkage = 'external';
  visibility: 'default' | 'hidden' | 'protected' = 'default';
  dsoLocal = false;
  /** The address is not significant. */
  unnamedAddress = false;
  threadLocal: IRThreadLocalModel | undefined = undefined;
  constant = false;
  section: string | undefined = undefined;
  comdat: IRComdat | undefined = undefined;
  /** In bytes; 0 if not given. */
  align = 0;
  /** A variable's contents or an alias's target. */
  initializer: Constant | undefined = undefined;
  metadata: MetadataAttachment | undefined = undefined;
  /** A function's calling convention. */
  convention = 'ccc';
  resultAttributes: Attributes;
  parameters: readonly IRParameter[] = [];
  personality: Constant | undefined = undefined;
  /** Where a function's body starts; undefined for a declaration. */
  bodyStart: Position | undefined = undefined;
  /** A function's data before and after its entry point. */
  prefix: Constant | undefined = undefined;
  prologue: Constant | undefined = undefined;
  /** The other keywords, such as `ifunc` and `gc`, each with its string or ''. */
  clauses: readonly (readonly [keyword: string, value: string])[] = [];
  /** The blocks of this function whose addresses are taken, anywhere in the module. */
  readonly blockAddresses = new Map<LocalName, BlockAddress>();

  constructor(
    /** A number for a global such as `@0`. */
    readonly name: string | number,
    /** The type of the address. */
    readonly type: IRType,
    public position: Position,
    public attributes: Attributes,
  ) {
    this.valueType = type;
    this.resultAttributes = attributes;
  }
}

export type IRFunction = IRGlobal;

export interface IRParameter {
  readonly name: LocalName | undefined;
  readonly attributes: Attributes;
  readonly position: Position;
}

export interface IRModule {
  readonly source: SourceFile;
  readonly sourceFileName: string | undefined;
  readonly triple: string | undefined;
  readonly dataLayout: { readonly text: string; readonly position: Position } | undefined;
  /** The lines of `module asm`. */
  readonly assembly: readonly { readonly text: string; readonly position: Position }[];
  /** In the order of the text. */
  readonly globals: readonly IRGlobal[];
  readonly namedMetadata: ReadonlyMap<string, NamedMetadata>;
  readonly metadata: ReadonlyMap<number, MetadataNode>;
  readonly types: TypeTable;
  readonly constants: ConstantTable;
  findGlobal(name: string | number): IRGlobal | undefined;
  /** The body of a function that has one. In a lazy module each call reads it anew. */
  records(owner: IRFunction): Records;
  /** The same as a graph, which is made anew for each call. */
  body(owner: IRFunction): Body;
  /** Reads one of a body's `debugRecords`. */
  debugRecord(position: Position): DebugRecord;
}

export const asNode = (value: Metadata | undefined): MetadataNode | undefined =>
  typeof value === 'object' && value?.kind === 'node' ? value : undefined;

export const asInteger = (value: Metadata | undefined): bigint | undefined =>
  typeof value === 'object' && value?.kind === 'integer' ? value.value : undefined;

/** The integers among the operands of the attachment of that name. */
export const integersIn = (list: MetadataAttachment | undefined, name: string): bigint[] | undefined =>
  findMetadata(list, name)?.operands.flatMap((operand) => asInteger(operand) ?? []);
