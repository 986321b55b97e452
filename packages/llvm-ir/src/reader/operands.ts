/**
 * Reads the operands of one instruction. Most become holes, whose contents the parser never sees: so what it has checked
 * holds for every instruction of the same form.
 */
import { type IRFunction, type MetadataAttachment, type MetadataNode, newNode } from '../model/module.js';
import { Form, type Hole, Takes } from '../model/records.js';
import type { IRType } from '../model/types.js';
import { Block, type Constant, Instruction, type Value } from '../model/values.js';
import { readConstant } from './constants.js';
import type { ReaderContext } from './context.js';
import type { Fillings } from './form-tree.js';
import type { Lexer } from './lexer.js';
import { readAttachment, readMetadata } from './metadata.js';
import { Token } from './tokens.js';
import { readValueType } from './types.js';

const TERMINATORS = new Set(['br', 'ret', 'switch', 'unreachable', 'indirectbr', 'invoke', 'callbr', 'resume']);

export class OperandReader {
  readonly lexer: Lexer;
  /** By what stands for each in the pattern. */
  private readonly holes = new Map<Instruction | Block | MetadataNode, Hole>();

  constructor(
    readonly context: ReaderContext,
    readonly owner: IRFunction,
    private readonly fillings: Fillings,
  ) {
    this.lexer = context.lexer;
    fillings.count = 0;
  }

  /** An integer that the type of the result may depend on is `seen`, and so is part of the form. */
  value(type: IRType, integers: 'seen' | 'hole' = 'hole'): Value {
    const { lexer, context } = this;
    const { token } = lexer;
    if (type === context.types.metadata) return context.constants.create('metadata', type, readMetadata(context));
    const other =
      type.kind === 'pointer' ? Takes.Global : type.kind === 'integer' && integers === 'hole' ? Takes.Integer : 0;
    const isHole =
      token === Token.Local ||
      (token === Token.Global && other === Takes.Global) ||
      (token === Token.Integer && other === Takes.Integer);
    return isHole ? this.hole(new Instruction(type), Takes.Local | other, type) : readConstant(context, type);
  }

  callee(type: IRType): Value {
    const isNamed = this.lexer.is(Token.Global) || this.lexer.is(Token.Local);
    return isNamed
      ? this.hole(new Instruction(type), Takes.Local | Takes.Global | Takes.Callee, type)
      : this.value(type);
  }

  typedValue(integers?: 'seen' | 'hole'): Value {
    return this.value(readValueType(this.context), integers);
  }

  /** `, TYPE VALUE` */
  nextValue(): Value {
    this.lexer.expect(Token.Comma);
    return this.typedValue();
  }

  pointer(): Value {
    const { start } = this.lexer;
    const value = this.typedValue();
    if (value.type.kind !== 'pointer') throw this.lexer.error(`expected a pointer, found ${value.type.name}`, start);
    return value;
  }

  /** `%name` */
  block(): Block {
    if (!this.lexer.is(Token.Local)) throw this.lexer.expected('a block');
    return this.hole(new Block('', -1), Takes.Label);
  }

  /** `label %name` */
  label(): Block {
    this.lexer.expectWord('label');
    return this.block();
  }

  /** `!name !N`, put in front of `next`. */
  attachment(next: MetadataAttachment | undefined): MetadataAttachment {
    const { lexer, context } = this;
    const { start, name } = lexer;
    if (lexer.accept(Token.Metadata) && lexer.is(Token.Metadata) && typeof lexer.name === 'number') {
      return { name: String(name), node: this.hole(newNode(lexer.name, lexer.start), Takes.Node), next };
    }
    lexer.skipTo(start);
    return readAttachment(context, next);
  }

  /** Takes a comma, and says whether it leads to another operand and not to the metadata that ends an instruction. */
  hasMore(): boolean {
    return this.lexer.accept(Token.Comma) && this.lexer.token !== Token.Metadata;
  }

  /** Gives each hole its field, once the whole instruction has been read. */
  formOf(pattern: Instruction, id: number): Form {
    const fixed: (Constant | undefined)[] = [];
    const place = (part: Value | Block | MetadataNode): void => {
      const hole = this.holes.get(part as Instruction);
      if (hole) hole.field = fixed.length;
      fixed.push(hole || fixed.length >= pattern.operands.length ? undefined : (part as Constant));
    };
    for (const operand of pattern.operands) place(operand);
    for (const target of pattern.targets) place(target);
    for (let list = pattern.metadata; list; list = list.next) place(list.node);
    for (const [part, { field }] of this.holes) if (field < 0) place(part);
    return new Form(id, pattern, [...this.holes.values()], fixed, TERMINATORS.has(pattern.opcode));
  }

  private hole<Part extends Instruction | Block | MetadataNode>(
    part: Part,
    takes: number,
    type = this.context.types.void,
  ): Part {
    const { lexer } = this;
    this.holes.set(part, { takes, type, field: -1 });
    this.fillings.add(lexer.token, lexer.name, lexer.start, lexer.end);
    lexer.next();
    return part;
  }
}
