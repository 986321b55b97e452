/** The names of the function that is being read. It writes records, with what each name stands for. */
import type { Position } from '@gisel/core';
import { type Form, type Hole, Records, SMALL_INTEGER, Tag, Takes, operandField } from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import { Block, type Constant, type LocalName } from '../model/values.js';
import type { ReaderContext } from './context.js';
import type { Fillings } from './form-tree.js';
import { Token } from './tokens.js';

/** How far ahead a number may be and still go in the dense table. */
const FARTHEST_NUMBER = 1 << 14;

/** The index of an instruction, or the complement of that of a block. */
type Entity = number;
const UNKNOWN: Entity = -(2 ** 29);

/** A use that comes before the definition. */
interface ForwardUse {
  readonly name: LocalName;
  readonly hole: Hole;
  readonly field: number;
  readonly position: Position;
}

export class Scope {
  readonly records = new Records();
  private readonly numbered: Entity[] = [];
  private readonly others = new Map<LocalName, Entity>();
  private readonly forwardUses: ForwardUse[] = [];
  private nextNumber = 0;

  constructor(private readonly context: ReaderContext) {}

  findBlock(name: LocalName): Block | undefined {
    const entity = this.find(name);
    return entity < 0 && entity !== UNKNOWN ? this.records.blocks[~entity] : undefined;
  }

  addBlock(written: LocalName | undefined, position: Position): Block {
    const { blocks, forms } = this.records;
    const block = new Block(this.define(written, ~blocks.length, position), blocks.length, forms.length);
    blocks.push(block);
    return block;
  }

  addInstruction(form: Form, fillings: Fillings, written: LocalName | undefined, position: Position): void {
    const { records } = this;
    const { fields } = records;
    const { holes, fixed } = form;
    const start = fields.length;
    for (let i = 0; i < fixed.length; i++) {
      const constant = fixed[i];
      fields.push(constant === undefined ? -1 : this.constant(constant));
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
    const hasValue = form.pattern.type.kind !== 'void';
    if (!hasValue && written !== undefined) throw this.error('this instruction gives no value to name', position);
    records.names.push(hasValue ? this.define(written, records.forms.length, position) : undefined);
    records.forms.push(form);
    records.starts.push(start);
    records.positions.push(position);
    records.useCounts.push(0);
    records.leavesBlock.push(0);
  }

  /** Requires that all names used are defined. */
  close(): void {
    for (let i = 0; i < this.forwardUses.length; i++) {
      const { name, hole, field, position } = this.forwardUses[i];
      if (this.use(name, hole, field, position)) continue;
      throw this.error(
        `the ${hole.takes === Takes.Label ? 'label' : 'value'} ${showName('%', name)} is not defined`,
        position,
      );
    }
  }

  private find(name: LocalName): Entity {
    const entity = typeof name === 'number' && name < this.numbered.length ? this.numbered[name] : UNKNOWN;
    return entity !== UNKNOWN || this.others.size === 0 ? entity : (this.others.get(name) ?? UNKNOWN);
  }

  /** Fills the field, unless the name is not defined yet. */
  private use(name: LocalName, { takes, type }: Hole, field: number, position: Position): boolean {
    const { forms, fields, useCounts } = this.records;
    const entity = this.find(name);
    if (entity === UNKNOWN) return false;
    if (entity < 0 && takes === Takes.Label) fields[field] = ~entity;
    else if (entity >= 0 && forms[entity].pattern.type === type) {
      fields[field] = operandField(Tag.Local, entity);
      useCounts[entity]++;
    } else {
      const actual = entity < 0 ? 'label' : forms[entity].pattern.type.name;
      throw this.error(
        `${showName('%', name)} has type ${actual}, not ${takes === Takes.Label ? 'label' : type.name}`,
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
    return operandField(Tag.Constant, this.records.constants.push(constant) - 1);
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
    if (name > this.records.forms.length * 2 + FARTHEST_NUMBER) others.set(name, entity);
    else {
      while (numbered.length < name) numbered.push(UNKNOWN);
      numbered.push(entity);
    }
    return name;
  }

  private error(message: string, position: Position): Error {
    return this.context.lexer.error(message, position);
  }
}
