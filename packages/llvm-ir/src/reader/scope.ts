/** The names of the function that is being read. It writes records, with what each name stands for. */
import type { Position } from '@gisel/core';
import {
  type Entity,
  type Form,
  type Hole,
  NO_ENTITY,
  Records,
  SMALL_INTEGER,
  Tag,
  Takes,
  operandField,
} from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import { Block, type Constant, type LocalName } from '../model/values.js';
import type { ReaderContext } from './context.js';
import type { Fillings } from './form-tree.js';
import { NumberList } from './number-list.js';
import { Token } from './tokens.js';

/** How far ahead a number may be and still go in the dense table. */
const FARTHEST_NUMBER = 1 << 14;

/** A use that comes before the definition. */
interface ForwardUse {
  readonly name: LocalName;
  readonly hole: Hole;
  readonly field: number;
  readonly position: Position;
}

export class Scope {
  debugRecords: Position[] = [];
  /** These two are longer than what they hold, as they serve one function after another. */
  private readonly forms: Form[] = [];
  private readonly constants: Constant[] = [];
  private constantCount = 0;
  private readonly starts = new NumberList();
  private readonly positions = new NumberList();
  private readonly useCounts = new NumberList();
  private readonly leavesBlock = new NumberList();
  private readonly fields = new NumberList();
  private readonly numbered = new NumberList();
  private others = new Map<LocalName, Entity>();
  private blocks: Block[] = [];
  private forwardUses: ForwardUse[] = [];
  private nextNumber = 0;

  constructor(private readonly context: ReaderContext) {}

  /** Of the instructions so far. */
  get count(): number {
    return this.starts.length;
  }

  findBlock(name: LocalName): Block | undefined {
    const entity = this.find(name);
    return entity < 0 && entity !== NO_ENTITY ? this.blocks[~entity] : undefined;
  }

  addBlock(written: LocalName | undefined, position: Position): Block {
    const { blocks } = this;
    const block = new Block(this.define(written, ~blocks.length, position), blocks.length, this.count);
    blocks.push(block);
    return block;
  }

  addInstruction(form: Form, fillings: Fillings, written: LocalName | undefined, position: Position): void {
    const { holes, fixed } = form;
    const start = this.fields.extend(fixed.length);
    const fields = this.fields.items;
    for (let i = 0; i < fixed.length && holes.length < fixed.length; i++) {
      const constant = fixed[i];
      fields[start + i] = constant === undefined ? -1 : this.constant(constant);
    }
    for (let i = 0; i < holes.length; i++) {
      const hole = holes[i];
      const token = fillings.tokens[i];
      const name = fillings.names[i];
      const field = start + hole.field;
      if (token !== Token.Local) fields[field] = this.other(token, name, hole, fillings.starts[i]);
      else if (!this.use(name, hole, field, fillings.starts[i]))
        this.forwardUses.push({ name, hole, field, position: fillings.starts[i] });
    }
    if (form.type.kind !== 'void') this.define(written, this.count, position);
    else if (written !== undefined) throw this.error('this instruction gives no value to name', position);
    this.forms[this.count] = form;
    this.starts.push(start);
    this.positions.push(position);
    this.useCounts.extend(1);
  }

  /** Requires that all names used are defined. */
  resolve(): void {
    for (let i = 0; i < this.forwardUses.length; i++) {
      const { name, hole, field, position } = this.forwardUses[i];
      if (this.use(name, hole, field, position)) continue;
      throw this.error(
        `the ${hole.takes & Takes.Label ? 'label' : 'value'} ${showName('%', name)} is not defined`,
        position,
      );
    }
  }

  /** Ends this function, and starts the next. */
  take(): Records {
    const { count } = this;
    this.leavesBlock.extend(count);
    const records = new Records(
      this.forms.slice(0, count),
      this.starts.take(),
      this.positions.take(),
      this.useCounts.take(),
      this.leavesBlock.take(),
      this.fields.take(),
      this.constants.slice(0, this.constantCount),
      this.blocks,
      this.debugRecords,
      this.numbered.take(),
      this.others,
    );
    this.others = new Map();
    this.blocks = [];
    this.debugRecords = [];
    this.forwardUses = [];
    this.constantCount = this.nextNumber = 0;
    return records;
  }

  private find(name: LocalName): Entity {
    const entity = typeof name === 'number' && name < this.numbered.length ? this.numbered.items[name] : NO_ENTITY;
    return entity !== NO_ENTITY || this.others.size === 0 ? entity : (this.others.get(name) ?? NO_ENTITY);
  }

  /** Fills the field, unless the name is not defined yet. */
  private use(name: LocalName, { takes, type }: Hole, field: number, position: Position): boolean {
    const { forms, fields, useCounts } = this;
    const entity = this.find(name);
    if (entity === NO_ENTITY) return false;
    if (entity < 0 && takes & Takes.Label) fields.items[field] = ~entity;
    else if (entity >= 0 && forms[entity].type === type) {
      fields.items[field] = operandField(Tag.Local, entity);
      useCounts.items[entity]++;
    } else {
      const actual = entity < 0 ? 'label' : forms[entity].type.name;
      throw this.error(
        `${showName('%', name)} has type ${actual}, not ${takes & Takes.Label ? 'label' : type.name}`,
        position,
      );
    }
    return true;
  }

  /** The field for an integer, a global or a metadata node. */
  private other(token: Token, name: string | number, { takes, type }: Hole, position: Position): number {
    const { context } = this;
    if (token === Token.Integer) return this.integer(type, name);
    if (token === Token.Metadata) return context.useNode(Number(name), position).number;
    if (takes & Takes.Callee) return this.constant(context.useCallee(name, type, position));
    const global = context.useGlobal(name, type, position);
    if (global.type === type) return this.constant(global);
    throw this.error(`${showName('@', name)} has type ${global.type.name}, not ${type.name}`, position);
  }

  /** The value wraps to the width of the type. */
  private integer(type: IRType, written: string | number): number {
    const unused = Math.max(0, 32 - type.bits);
    const value =
      typeof written === 'number' ? (written << unused) >> unused : Number(BigInt.asIntN(type.bits, BigInt(written)));
    if (value > -SMALL_INTEGER && value < SMALL_INTEGER) return operandField(Tag.Integer, value);
    return this.constant(this.context.constants.integer(type, BigInt(written)));
  }

  private constant(constant: Constant): number {
    this.constants[this.constantCount] = constant;
    return operandField(Tag.Constant, this.constantCount++);
  }

  /** What has no name takes the next number. Numbers may be skipped, but must rise. */
  private define(written: LocalName | undefined, entity: Entity, position: Position): LocalName {
    const { numbered, others, nextNumber } = this;
    const name = written ?? nextNumber;
    if (typeof name === 'string') {
      if (others.has(name)) throw this.error(`${showName('%', name)} is defined twice`, position);
      others.set(name, entity);
      return name;
    }
    if (name < nextNumber)
      throw this.error(`numbers must rise: expected %${nextNumber} or above, found %${name}`, position);
    this.nextNumber = name + 1;
    if (name > this.count * 2 + FARTHEST_NUMBER) others.set(name, entity);
    else {
      while (numbered.length < name) numbered.push(NO_ENTITY);
      numbered.push(entity);
    }
    return name;
  }

  private error(message: string, position: Position): Error {
    return this.context.lexer.error(message, position);
  }
}
