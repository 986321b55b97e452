/** What each kind of metadata node says, in DWARF's attributes. */
import type { DebugAttributes, DebugEntry, DebugOperation, DebugValue } from '@gisel/core';
import { type Metadata, asNode } from '../model/module.js';
import type { Entry } from './entries.js';
import {
  type Node,
  asInteger,
  fieldOf,
  flagsOf,
  isTrue,
  listOf,
  nodeOf,
  numberOf,
  operationsOf,
  textOf,
} from './fields.js';

export interface Description {
  /** Unless the node gives another. */
  readonly tag: string;
  attributes(entry: Entry): DebugAttributes;
  children?(entry: Entry): readonly DebugEntry[];
}

const BY_FLAG = new Map<string, DebugAttributes>(
  Object.entries({
    Public: { accessibility: 1 },
    Protected: { accessibility: 2 },
    Private: { accessibility: 3 },
    Virtual: { virtuality: 1 },
    PureVirtual: { virtuality: 2 },
    TypePassByReference: { calling_convention: 4 },
    TypePassByValue: { calling_convention: 5 },
    StaticMember: { external: true },
    FwdDecl: { declaration: true },
    Artificial: { artificial: true },
    Explicit: { explicit: true },
    Prototyped: { prototyped: true },
    Vector: { GNU_vector: true },
    LValueReference: { reference: true },
    RValueReference: { rvalue_reference: true },
    NoReturn: { noreturn: true },
    EnumClass: { enum_class: true },
    ExportSymbols: { export_symbols: true },
    Deleted: { deleted: true },
    MainSubprogram: { main_subprogram: true },
  }),
);

/** Typedefs and qualifiers nest no deeper than this, unless in a circle. */
const LONGEST_CHAIN = 1000;

const has = (node: Node | undefined, flag: string): boolean => flagsOf(node).includes(flag);
const bytesOf = (node: Node, field: string): number | undefined => Math.ceil(numberOf(node, field) / 8) || undefined;

/** An entry that has no node of its own. */
const plain = (
  { position }: Entry,
  tag: string,
  attributes: DebugAttributes,
  ...children: DebugEntry[]
): DebugEntry => ({
  kind: 'entry',
  tag,
  position,
  attributes: () => attributes,
  children: () => children,
});

/** The name, the place in the source, and the flags. */
function common({ node, entries }: Entry): DebugAttributes {
  const line = numberOf(node, 'line') || undefined;
  const attributes = {
    name: textOf(node, 'name') || undefined,
    linkage_name: textOf(node, 'linkageName').replace(/^\x01/, '') || undefined,
    decl_file: line && (entries.pathOf(node) || undefined),
    decl_line: line,
  };
  for (const flag of flagsOf(node)) Object.assign(attributes, BY_FLAG.get(flag));
  return attributes;
}

function isSigned(type: Node | undefined): boolean {
  for (let i = 0; i < LONGEST_CHAIN && nodeOf(type, 'baseType'); i++) type = nodeOf(type, 'baseType');
  return textOf(type, 'encoding').startsWith('DW_ATE_signed');
}

function constantOf(value: Metadata | undefined, type: Node | undefined): DebugValue {
  if (typeof value !== 'object') return undefined;
  if (value?.kind === 'float') return { kind: 'constant', bits: value.value, size: Math.ceil(value.type.bits / 8) };
  if (value?.kind !== 'integer') return undefined;
  return isSigned(type) ? BigInt.asIntN(value.type.bits, value.value) : value.value;
}

/** A number, a variable, or an expression. */
function boundOf(entry: Entry, field: string): DebugValue {
  const value = fieldOf(entry.node, field);
  const node = asNode(value);
  return node ? (node.tag === 'DIExpression' ? operationsOf(node) : entry.link(field)) : asInteger(value);
}

/** The object's table of virtual functions has the distance to a virtual base, so far before its start. */
const throughTable = (distance: number): DebugOperation[] => [
  ['dup'],
  ['deref'],
  ['constu', distance],
  ['minus'],
  ['deref'],
  ['plus'],
];

function placeOfMember({ node }: Entry): DebugAttributes {
  const offset = numberOf(node, 'offset');
  if (has(node, 'StaticMember'))
    return { declaration: true, const_value: constantOf(fieldOf(node, 'extraData'), nodeOf(node, 'baseType')) };
  if (has(node, 'Virtual')) return { data_member_location: throughTable(offset) };
  if (has(node, 'BitField') || offset % 8 !== 0) return { bit_size: numberOf(node, 'size'), data_bit_offset: offset };
  return { data_member_location: offset / 8 };
}

function derivedType(entry: Entry): DebugAttributes {
  const { tag } = entry;
  if (tag === 'friend') return { friend: entry.link('baseType') };
  return {
    ...common(entry),
    type: entry.link('baseType'),
    containing_type: tag === 'ptr_to_member_type' && entry.link('extraData'),
    ...((tag === 'member' || tag === 'inheritance') && placeOfMember(entry)),
  };
}

function compositeType(entry: Entry): DebugAttributes {
  const { node, tag } = entry;
  const hasSize = tag !== 'array_type' && tag !== 'variant_part' && !has(node, 'FwdDecl');
  return {
    ...common(entry),
    type: entry.link('baseType'),
    byte_size: (hasSize || has(node, 'Vector')) && (bytesOf(node, 'size') ?? 0),
    alignment: hasSize && bytesOf(node, 'align'),
    containing_type: entry.link('vtableHolder'),
    discr: entry.link('discriminator'),
  };
}

function variants(entry: Entry): DebugEntry[] {
  const discriminator = entry.link('discriminator');
  const each = listOf(entry.node, 'elements').map((member) => {
    const value = constantOf(fieldOf(member, 'extraData'), discriminator?.node);
    return plain(entry, 'variant', { discr_value: value }, entry.part(member));
  });
  return discriminator ? [discriminator, ...each] : each;
}

const partsIn = (entry: Entry, ...fields: string[]): Entry[] =>
  fields.flatMap((field) => listOf(entry.node, field)).map((node) => entry.part(node));

const signatureOf = (type: Node | undefined): readonly Metadata[] => nodeOf(type, 'types')?.operands ?? [];
const resultOf = ({ entries }: Entry, type: Node | undefined): DebugValue =>
  entries.of(asNode(signatureOf(type).at(0)));

/** Null stands for `...`. */
const parametersOf = (entry: Entry, type: Node | undefined): DebugEntry[] =>
  signatureOf(type)
    .slice(1)
    .map(asNode)
    .map((each) =>
      each
        ? plain(entry, 'formal_parameter', { type: entry.entries.of(each), artificial: has(each, 'Artificial') })
        : plain(entry, 'unspecified_parameters', {}),
    );

/** Older front ends have fields in place of `spFlags`, and in those a definition is the default. */
const isDefinition = (node: Node): boolean =>
  textOf(node, 'spFlags') === '' ? textOf(node, 'isDefinition') !== 'false' : has(node, 'Definition');

function subprogram(entry: Entry): DebugAttributes {
  const { node } = entry;
  const isVirtual = has(node, 'Virtual') || has(node, 'PureVirtual');
  return {
    ...common(entry),
    specification: entry.link('declaration'),
    type: resultOf(entry, nodeOf(node, 'type')),
    declaration: !isDefinition(node),
    external: !has(node, 'LocalToUnit') && !isTrue(node, 'isLocal'),
    vtable_elem_location: isVirtual && [['constu', numberOf(node, 'virtualIndex')]],
    containing_type: isVirtual && entry.link('containingType'),
  };
}

/** The parameters of a definition are variables, which come with their locations. */
function partsOfSubprogram(entry: Entry): DebugEntry[] {
  const parameters = parametersOf(entry, nodeOf(entry.node, 'type'));
  const unnamed = isDefinition(entry.node) ? parameters.filter(({ tag }) => tag !== 'formal_parameter') : parameters;
  return [...unnamed, ...partsIn(entry, 'templateParams')];
}

function templateValue(entry: Entry): DebugAttributes {
  const { node } = entry;
  return {
    ...typed(entry),
    const_value: constantOf(fieldOf(node, 'value'), nodeOf(node, 'type')),
    GNU_template_name: textOf(node, 'value') || undefined,
  };
}

const typed = (entry: Entry): DebugAttributes => ({ ...common(entry), type: entry.link('type') });

const scalarType = (entry: Entry): DebugAttributes => ({
  ...common(entry),
  encoding: textOf(entry.node, 'encoding').replace('DW_ATE_', '') || undefined,
  byte_size: entry.tag === 'base_type' && (bytesOf(entry.node, 'size') ?? 0),
  bit_size: numberOf(entry.node, 'size') % 8 !== 0 && numberOf(entry.node, 'size'),
});

function subrange(entry: Entry): DebugAttributes {
  const count = boundOf(entry, 'count');
  return {
    lower_bound: boundOf(entry, 'lowerBound'),
    upper_bound: boundOf(entry, 'upperBound'),
    count: count !== -1n && count,
    byte_stride: boundOf(entry, 'stride'),
  };
}

export const DESCRIPTIONS: Readonly<Record<string, Description>> = {
  DIBasicType: { tag: 'base_type', attributes: scalarType },
  DIDerivedType: { tag: 'typedef', attributes: derivedType },
  DICompositeType: {
    tag: 'structure_type',
    attributes: compositeType,
    children: (entry) =>
      entry.tag === 'variant_part' ? variants(entry) : partsIn(entry, 'templateParams', 'elements'),
  },
  DISubroutineType: {
    tag: 'subroutine_type',
    attributes: (entry) => ({
      ...common(entry),
      type: resultOf(entry, entry.node),
      // In C, `int f()` has only the `...`.
      prototyped: signatureOf(entry.node).at(1) !== null,
    }),
    children: (entry) => parametersOf(entry, entry.node),
  },
  DISubrange: { tag: 'subrange_type', attributes: subrange },
  DIEnumerator: {
    tag: 'enumerator',
    attributes: (entry) => ({ ...common(entry), const_value: asInteger(fieldOf(entry.node, 'value')) }),
  },
  DITemplateTypeParameter: { tag: 'template_type_parameter', attributes: typed },
  DITemplateValueParameter: {
    tag: 'template_value_parameter',
    attributes: templateValue,
    children: (entry) => partsIn(entry, 'value'),
  },
  DINamespace: {
    tag: 'namespace',
    attributes: (entry) => ({ ...common(entry), export_symbols: isTrue(entry.node, 'exportSymbols') }),
  },
  DIModule: { tag: 'module', attributes: common },
  DIImportedEntity: {
    tag: 'imported_declaration',
    attributes: (entry) => ({ ...common(entry), import: entry.link('entity') }),
  },
  DISubprogram: { tag: 'subprogram', attributes: subprogram, children: partsOfSubprogram },
  DILexicalBlock: { tag: 'lexical_block', attributes: () => ({}) },
  DILocalVariable: { tag: 'variable', attributes: typed },
  DIGlobalVariable: {
    tag: 'variable',
    attributes: (entry) => ({
      ...typed(entry),
      specification: entry.link('declaration'),
      external: !isTrue(entry.node, 'isLocal'),
      declaration: textOf(entry.node, 'isDefinition') === 'false',
    }),
    children: (entry) => partsIn(entry, 'templateParams'),
  },
};
