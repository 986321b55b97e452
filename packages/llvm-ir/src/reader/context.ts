/** What all parts of the reader share: the lexer, and the module's names, which may be used before they are defined. */
import type { Position, SourceFile } from '@gisel/core';
import { type AttributeGroup, Attributes } from '../model/attributes.js';
import { ConstantTable } from '../model/constants.js';
import { type IRComdat, IRGlobal, type MetadataNode, newNode } from '../model/module.js';
import { showName } from '../model/spelling.js';
import { type IRType, TypeTable } from '../model/types.js';
import type { ConstantOf } from '../model/values.js';
import { Lexer } from './lexer.js';

type Name = string | number;

/** One kind of module-level name. A use creates the entity, and its definition fills it in. */
class Namespace<Entity, Key extends Name = Name> {
  readonly entities = new Map<Key, Entity>();
  private readonly firstUses = new Map<Key, Position>();
  private closed = false;

  constructor(
    private readonly source: SourceFile,
    private readonly noun: string,
    private readonly sigil: string,
  ) {}

  /** Records the first use of a name that is not defined yet. */
  promise(name: Key, position: Position, entity: Entity): Entity {
    this.firstUses.set(name, position);
    if (this.closed) this.close();
    this.entities.set(name, entity);
    return entity;
  }

  /** Returns the entity that earlier uses hold, or else `fresh`. */
  define(name: Key, position: Position, fresh: Entity): Entity {
    const promised = this.entities.get(name);
    if (promised === undefined) this.entities.set(name, fresh);
    else if (!this.firstUses.delete(name)) throw this.source.error(position, `${this.show(name)} is defined twice`);
    return promised ?? fresh;
  }

  /** Requires that all names used, so far and from now on, are defined. */
  close(): void {
    this.closed = true;
    for (const [name, position] of this.firstUses) {
      this.firstUses.clear();
      throw this.source.error(position, `${this.show(name)} is not defined`);
    }
  }

  private show(name: Key): string {
    return `${this.noun} ${showName(this.sigil, name)}`;
  }
}

export class ReaderContext {
  readonly lexer: Lexer;
  readonly types = new TypeTable();
  readonly constants = new ConstantTable();
  readonly noAttributes = new Attributes();
  readonly attributeGroups = new Map<Name, AttributeGroup>();
  readonly namedTypes: Namespace<IRType>;
  readonly globals: Namespace<ConstantOf<'global'>>;
  readonly comdats: Namespace<IRComdat>;
  readonly metadata: Namespace<MetadataNode, number>;
  /** The definitions and declarations, in the order of the text. */
  readonly globalList: IRGlobal[] = [];

  constructor(source: SourceFile) {
    this.lexer = new Lexer(source);
    this.namedTypes = new Namespace(source, 'the type', '%');
    this.globals = new Namespace(source, 'the global', '@');
    this.comdats = new Namespace(source, 'the comdat', '$');
    this.metadata = new Namespace(source, 'the metadata node', '!');
  }

  /** The address of a global. `type` is the type that it must have, or is given, if this is its first mention. */
  useGlobal(name: Name, type: IRType, position: Position): ConstantOf<'global'> {
    return (
      this.globals.entities.get(name) ?? this.globals.promise(name, position, this.newGlobal(name, type, position))
    );
  }

  /** Intrinsics need no declaration. */
  useCallee(name: Name, type: IRType, position: Position): ConstantOf<'global'> {
    const known = this.globals.entities.get(name);
    if (!known && String(name).startsWith('llvm.')) this.defineGlobal('function', name, type, position);
    return known ?? this.useGlobal(name, type, position);
  }

  useNode(number: number, position: Position): MetadataNode {
    return this.metadata.entities.get(number) ?? this.metadata.promise(number, position, newNode(number, position));
  }

  defineGlobal(kind: IRGlobal['kind'], name: Name, type: IRType, position: Position): IRGlobal {
    const global = this.globals.define(name, position, this.newGlobal(name, type, position)).value;
    if (global.type !== type) {
      throw this.lexer.error(`${showName('@', name)} has type ${type.name}, not ${global.type.name}`, global.position);
    }
    global.kind = kind;
    global.position = position;
    this.globalList.push(global);
    return global;
  }

  attributeGroup(number: Name): AttributeGroup {
    let group = this.attributeGroups.get(number);
    if (group === undefined) this.attributeGroups.set(number, (group = { attributes: undefined }));
    return group;
  }

  private newGlobal(name: Name, type: IRType, position: Position): ConstantOf<'global'> {
    return this.constants.create('global', type, new IRGlobal(name, type, position, this.noAttributes));
  }
}
