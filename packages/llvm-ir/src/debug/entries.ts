/** Makes an entry for each node of debug metadata. What an entry says is read only when a writer asks. */
import type { DebugAttributes, DebugEntry, SourceFile } from '@gisel/core';
import { DESCRIPTIONS, type Description } from './descriptions.js';
import { type Node, nodeOf, numberOf, textOf } from './fields.js';

/** Of parts within parts, such as a variant within a struct. Only a node that contains itself comes near it. */
const DEEPEST_PART = 100;

/** These only change the file, or add an address. */
const WRAPPERS: Readonly<Record<string, string | undefined>> = {
  DILexicalBlockFile: 'scope',
  DIGlobalVariableExpression: 'var',
};

/** A node of any other kind is a part of the one that lists it, and may be listed by many. */
const HAS_SCOPE = /^(subprogram|variable|typedef|(class|structure|union|enumeration)_type)$/;

export class Entry implements DebugEntry {
  readonly kind = 'entry';
  readonly tag: string;
  readonly argument: number | undefined;
  private readonly description: Description;

  constructor(
    readonly entries: Entries,
    readonly node: Node,
    private readonly depth = 0,
  ) {
    const description = Object.hasOwn(DESCRIPTIONS, node.tag) ? DESCRIPTIONS[node.tag] : undefined;
    if (!description) throw entries.source.error(node.position, `!${node.tag || '{...}'} is not supported here`);
    if (depth > DEEPEST_PART) throw entries.source.error(node.position, 'this node contains itself');
    this.description = description;
    this.argument = numberOf(node, 'arg') || undefined;
    this.tag = this.argument ? 'formal_parameter' : textOf(node, 'tag').replace('DW_TAG_', '') || description.tag;
    // DWARF 4 has a static member as a member.
    if (node.tag === 'DIDerivedType' && this.tag === 'variable') this.tag = 'member';
  }

  get position(): number {
    return this.node.position;
  }

  get number(): number | undefined {
    return this.node.number < 0 ? undefined : this.node.number;
  }

  parent(): DebugEntry | undefined {
    // A method's definition stands apart from its class.
    const standsApart = this.tag === 'subprogram' && nodeOf(this.node, 'declaration');
    return standsApart || this.depth > 0 ? undefined : this.link('scope');
  }

  attributes(): DebugAttributes {
    return this.description.attributes(this);
  }

  children(): readonly DebugEntry[] {
    return this.description.children?.(this) ?? [];
  }

  /** The entry that a field refers to. */
  link(field: string): Entry | undefined {
    return this.entries.of(nodeOf(this.node, field));
  }

  /** The entry for a node that this one lists. */
  part(node: Node): Entry {
    const part = new Entry(this.entries, node, this.depth + 1);
    const hasScope = HAS_SCOPE.test(part.tag) || textOf(node, 'flags').includes('StaticMember');
    return (hasScope ? this.entries.of(node) : undefined) ?? part;
  }
}

export class Entries {
  private readonly known = new Map<Node, Entry | undefined>();
  private readonly paths = new Map<Node | undefined, string>();

  constructor(
    readonly source: SourceFile,
    private readonly directory: string,
  ) {}

  /** None for a file or a compile unit. */
  of(node: Node | undefined): Entry | undefined {
    const wrappers = new Set<Node>();
    for (let field; node && !this.known.has(node) && (field = WRAPPERS[node.tag]); node = nodeOf(node, field)) {
      if (wrappers.has(node)) throw this.source.error(node.position, 'this node contains itself');
      wrappers.add(node);
    }
    if (!node || node.tag === 'DIFile' || node.tag === 'DICompileUnit') return undefined;
    const entry = this.known.get(node) ?? new Entry(this, node);
    for (const each of wrappers.add(node)) this.known.set(each, entry);
    return entry;
  }

  /** Of the file that a node names, or ''. */
  pathOf(node: Node | undefined): string {
    const file = nodeOf(node, 'file');
    let path = this.paths.get(file);
    if (path !== undefined) return path;
    const [name, folder] = [textOf(file, 'filename'), textOf(file, 'directory')];
    const standsAlone = name === '' || folder === '' || folder === this.directory || /^([A-Za-z]:)?[/\\]/.test(name);
    this.paths.set(file, (path = standsAlone ? name : `${folder}/${name}`));
    return path;
  }
}
