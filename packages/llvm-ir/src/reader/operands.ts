/** Reads the operands of instructions. */
import type { IRFunction } from '../model/module.js';
import type { IRType } from '../model/types.js';
import type { Block, Value } from '../model/values.js';
import { readConstant } from './constants.js';
import type { ReaderContext } from './context.js';
import type { Lexer } from './lexer.js';
import { readMetadata } from './metadata.js';
import { Scope } from './scope.js';
import { Token } from './tokens.js';
import { readValueType } from './types.js';

export class OperandReader {
  readonly lexer: Lexer;
  readonly scope: Scope;

  constructor(
    readonly context: ReaderContext,
    readonly owner: IRFunction,
  ) {
    this.lexer = context.lexer;
    this.scope = new Scope(context.lexer);
  }

  value(type: IRType): Value {
    const { lexer, context } = this;
    if (type === context.types.metadata) return context.constants.create('metadata', type, readMetadata(context));
    if (lexer.token !== Token.Local) return readConstant(context, type);
    const value = this.scope.useValue(lexer.name, type, lexer.start);
    lexer.next();
    return value;
  }

  typedValue(): Value {
    return this.value(readValueType(this.context));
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
    const { start } = this.lexer;
    return this.scope.useBlock(this.lexer.takeName(Token.Local, 'a block'), start);
  }

  /** `label %name` */
  label(): Block {
    this.lexer.expectWord('label');
    return this.block();
  }

  /** Takes a comma, and says whether it leads to another operand and not to the metadata that ends an instruction. */
  hasMore(): boolean {
    return this.lexer.accept(Token.Comma) && this.lexer.token !== Token.Metadata;
  }
}
