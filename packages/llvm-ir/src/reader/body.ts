/** Reads the body of a function into records. Requires that the rest of the module has been read. */
import { GiselError, type Position } from '@gisel/core';
import type { IRFunction } from '../model/module.js';
import { Form, type Records } from '../model/records.js';
import { showName } from '../model/spelling.js';
import type { IRType } from '../model/types.js';
import { Instruction, type LocalName } from '../model/values.js';
import type { ReaderContext } from './context.js';
import { checkControlFlow } from './control-flow.js';
import { Fillings, FormTree } from './form-tree.js';
import { readInstruction } from './instructions.js';
import { OperandReader } from './operands.js';
import { Scope } from './scope.js';
import { Token } from './tokens.js';

/** Beyond these, instructions are parsed each time. A longer one is unlikely to come again. */
const MOST_FORMS = 1 << 16;
const LONGEST_FORM = 600;

export class BodyReader {
  private readonly tree: FormTree;
  private readonly fillings = new Fillings();
  /** By the id of the type. */
  private readonly parameterForms: (Form | undefined)[] = [];
  private formCount = 0;

  constructor(private readonly context: ReaderContext) {
    this.tree = new FormTree(context.lexer);
  }

  read(owner: IRFunction, start: Position): Records {
    try {
      return this.readBody(owner, start, true);
    } catch (error) {
      if (!(error instanceof GiselError)) throw error;
      // An instruction may go on in the next line, though a known form ends with this one. Only the parser can tell.
      return this.readBody(owner, start, false);
    }
  }

  private readBody(owner: IRFunction, start: Position, matches: boolean): Records {
    const { lexer } = this.context;
    const scope = new Scope(this.context);
    const { records } = scope;
    owner.parameters.forEach(({ name, position }, index) => {
      scope.addInstruction(this.parameterForm(owner.valueType.members[index]), this.fillings, name, position);
    });
    lexer.seek(start);
    lexer.expect(Token.OpenBrace);
    do this.readBlock(scope, owner, matches);
    while (!lexer.is(Token.CloseBrace));
    scope.close();
    for (const { block, position } of owner.blockAddresses.values()) {
      const found = scope.findBlock(block);
      if (!found) throw lexer.error(`the label ${showName('%', block)} is not defined`, position);
      if (found.index === 0) throw lexer.error('the entry block has no address', position);
    }
    checkControlFlow(this.context, records);
    return records;
  }

  private readBlock(scope: Scope, owner: IRFunction, matches: boolean): void {
    const { tree, fillings } = this;
    const { lexer } = this.context;
    const block = scope.addBlock(lexer.token === Token.Label ? lexer.name : undefined, lexer.start);
    lexer.accept(Token.Label);
    for (let phisAllowed = true; ;) {
      let name: LocalName | undefined;
      const { token, start } = lexer;
      if (token === Token.Local) {
        name = lexer.name;
        lexer.next();
        lexer.expect(Token.Equals);
      } else if (token !== Token.Word && this.skipDebugRecord(block.name)) continue;

      const opcodeStart = lexer.start;
      let form = matches ? tree.match(opcodeStart, fillings) : undefined;
      // What a return may be depends on the function.
      if (form?.pattern.opcode === 'ret' && returnedBy(form.pattern) !== owner.valueType.element) form = undefined;
      if (form) lexer.skipTo(tree.end);
      else form = this.parse(opcodeStart, owner, matches);
      if (form.pattern.opcode !== 'phi') phisAllowed = false;
      else if (!phisAllowed) throw lexer.error('a phi must come before the other instructions of its block', start);
      scope.addInstruction(form, fillings, name, start);
      if (form.isTerminator) break;
    }
    block.end = scope.records.forms.length;
  }

  private parse(start: Position, owner: IRFunction, remembers: boolean): Form {
    const { context, fillings } = this;
    const { lexer } = context;
    const reader = new OperandReader(context, owner, fillings);
    lexer.skipTo(start);
    const pattern = readInstruction(reader);
    const end = lexer.previousEnd;
    const isShared =
      remembers && this.formCount < MOST_FORMS && end - start <= LONGEST_FORM && pattern.opcode !== 'switch';
    const form = reader.formOf(pattern, isShared ? this.formCount++ : -1);
    if (isShared) this.tree.add(form, start, end, fillings);
    return form;
  }

  /** Debug records say where variables live, which we do not describe. */
  private skipDebugRecord(block: LocalName): boolean {
    const { lexer } = this.context;
    if (lexer.is(Token.Label) || lexer.is(Token.CloseBrace)) {
      throw lexer.error(`the block ${showName('%', block)} must end in ret, br, switch, indirectbr or unreachable`);
    }
    if (!lexer.is(Token.Hash) || !String(lexer.name).startsWith('dbg_')) return false;
    lexer.next();
    lexer.skipParenthesized();
    return true;
  }

  private parameterForm(type: IRType): Form {
    return (this.parameterForms[type.id] ??= new Form(
      -1,
      Object.assign(new Instruction(type), { opcode: 'argument' }),
      [],
      [],
      false,
    ));
  }
}

const returnedBy = ({ operands, type }: Instruction): IRType => (operands.length > 0 ? operands[0].type : type);
