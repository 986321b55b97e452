/** The values and blocks of the function that is being read. A use may come before the definition. */
import type { Position } from '@gisel/core';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import { Block, Instruction, type LocalName } from '../model/values.js';
import type { Lexer } from './lexer.js';

/** How far ahead a number may be and still go in the dense table. */
const FARTHEST_NUMBER = 1 << 14;

export class Scope {
  readonly blocks: Block[] = [];
  valueCount = 0;
  private readonly numbered: (Instruction | Block | undefined)[] = [];
  private readonly others = new Map<LocalName, Instruction | Block>();
  private readonly promised: (Instruction | Block)[] = [];
  private nextNumber = 0;

  constructor(private readonly lexer: Lexer) {}

  find(name: LocalName): Instruction | Block | undefined {
    const numbered = typeof name === 'number' && name < this.numbered.length ? this.numbered[name] : undefined;
    return numbered !== undefined || this.others.size === 0 ? numbered : this.others.get(name);
  }

  useValue(name: LocalName, type: IRType, position: Position): Instruction {
    let value = this.find(name);
    if (value === undefined) {
      value = new Instruction(type);
      value.name = name;
      value.position = position;
      this.promised.push(value);
      this.bind(name, value);
    } else if (value instanceof Block || value.type !== type) {
      throw this.mismatch(name, value instanceof Block ? 'label' : value.type.name, type.name, position);
    }
    value.useCount++;
    return value;
  }

  useBlock(name: LocalName, position: Position): Block {
    let block = this.find(name);
    if (block === undefined) {
      block = new Block(name, position);
      this.promised.push(block);
      this.bind(name, block);
    } else if (block instanceof Instruction) {
      throw this.mismatch(name, block.type.name, 'label', position);
    }
    return block;
  }

  /**
   * Numbers an instruction that has been read, and binds its name. Returns the object that stands for it from now on,
   * which is the one that earlier uses hold, if there are any.
   */
  defineValue(written: LocalName | undefined, value: Instruction): Instruction {
    const { position, type } = value;
    value.id = this.valueCount++;
    if (type.kind === 'void') {
      if (written !== undefined) throw this.lexer.error('this instruction gives no value to name', position);
      return value;
    }
    const name = (value.name = this.claim(written, position));
    const earlier = this.find(name);
    if (earlier === undefined) {
      this.bind(name, value);
      return value;
    }
    if (earlier instanceof Block ? earlier.index >= 0 : earlier.id >= 0) throw this.duplicate(name, position);
    if (earlier instanceof Block || earlier.type !== type) {
      throw this.mismatch(name, type.name, earlier instanceof Block ? 'label' : earlier.type.name, earlier.position);
    }
    value.useCount = earlier.useCount;
    return Object.assign(earlier, value);
  }

  defineBlock(written: LocalName | undefined, position: Position): Block {
    const name = this.claim(written, position);
    const earlier = this.find(name);
    if (earlier instanceof Block ? earlier.index >= 0 : earlier !== undefined && earlier.id >= 0) {
      throw this.duplicate(name, position);
    }
    if (earlier instanceof Instruction) throw this.mismatch(name, 'label', earlier.type.name, earlier.position);
    const block = this.useBlock(name, position);
    block.position = position;
    block.index = this.blocks.push(block) - 1;
    return block;
  }

  /** Requires that all names used are defined. */
  close(): void {
    for (let i = 0; i < this.promised.length; i++) {
      const entity = this.promised[i];
      if (entity instanceof Block ? entity.index >= 0 : entity.id >= 0) continue;
      const noun = entity instanceof Block ? 'label' : 'value';
      throw this.lexer.error(`the ${noun} ${showName('%', entity.name ?? '')} is not defined`, entity.position);
    }
  }

  /** What has no name takes the next number. Numbers may be skipped, but must rise. */
  private claim(written: LocalName | undefined, position: Position): LocalName {
    if (typeof written === 'string') return written;
    const number = written ?? this.nextNumber;
    if (number < this.nextNumber) {
      throw this.lexer.error(`numbers must rise: expected %${this.nextNumber} or above, found %${number}`, position);
    }
    this.nextNumber = number + 1;
    return number;
  }

  private bind(name: LocalName, entity: Instruction | Block): void {
    const { numbered } = this;
    if (typeof name === 'string' || name > this.valueCount * 2 + FARTHEST_NUMBER) {
      this.others.set(name, entity);
      return;
    }
    // V8 turns an array with wide gaps into a slow dictionary.
    while (numbered.length <= name) numbered.push(undefined);
    numbered[name] = entity;
  }

  private duplicate(name: LocalName, position: Position): Error {
    return this.lexer.error(`${showName('%', name)} is defined twice`, position);
  }

  private mismatch(name: LocalName, actual: string, wanted: string, position: Position): Error {
    return this.lexer.error(`${showName('%', name)} has type ${actual}, not ${wanted}`, position);
  }
}
