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
const MOST_HOLES = 1 << 20;
const LONGEST_FORM = 600;

export class BodyReader {
  private readonly tree: FormTree;
  private readonly scope: Scope;
  private readonly fillings = new Fillings();
  /** By the id of the type. */
  private readonly parameterForms: (Form | undefined)[] = [];
  private formCount = 0;
  private holeCount = 0;
  private hasSeenExceptions = false;

  constructor(private readonly context: ReaderContext) {
    this.tree = new FormTree(context.lexer);
    this.scope = new Scope(context);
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
    let records: Records;
    try {
      this.readBlocks(owner, start, matches);
    } finally {
      records = this.scope.take();
    }
    checkControlFlow(this.context, records, this.hasSeenExceptions);
    return records;
  }

  private readBlocks(owner: IRFunction, start: Position, matches: boolean): void {
    const { scope } = this;
    const { lexer } = this.context;
    owner.parameters.forEach(({ name, position }, index) => {
      scope.addInstruction(this.parameterForm(owner.valueType.members[index]), this.fillings, name, position);
    });
    lexer.seek(start);
    lexer.expect(Token.OpenBrace);
    do this.readBlock(owner, matches);
    while (!lexer.is(Token.CloseBrace));
    scope.resolve();
    for (const { block, position } of owner.blockAddresses.values()) {
      const found = scope.findBlock(block);
      if (!found) throw lexer.error(`the label ${showName('%', block)} is not defined`, position);
      if (found.index === 0) throw lexer.error('the entry block has no address', position);
    }
  }

  private readBlock(owner: IRFunction, matches: boolean): void {
    const { tree, fillings, scope } = this;
    const { lexer } = this.context;
    const hasLabel = lexer.is(Token.Label);
    const block = scope.addBlock(hasLabel ? lexer.name : undefined, lexer.start);
    let at = hasLabel ? lexer.end : lexer.start;
    for (let phisAllowed = true; ;) {
      let form = matches ? tree.matchLine(at, fillings) : undefined;
      let name: LocalName | undefined = tree.name;
      let { start } = tree;
      if (form && suits(form, owner)) at = tree.end;
      else {
        lexer.skipTo(at);
        while (!lexer.is(Token.Local) && !lexer.is(Token.Word) && this.skipDebugRecord(block.name));
        start = lexer.start;
        name = lexer.is(Token.Local) ? lexer.takeName(Token.Local, 'a name') : undefined;
        if (name !== undefined) lexer.expect(Token.Equals);
        const opcodeStart = lexer.start;
        form = matches ? tree.match(opcodeStart, fillings) : undefined;
        if (form && suits(form, owner)) at = tree.end;
        else {
          form = this.parse(opcodeStart, owner, matches);
          at = lexer.previousEnd;
          if (form === undefined) continue;
        }
      }
      if (!form.isPhi) phisAllowed = false;
      else if (!phisAllowed) throw lexer.error('a phi must come before the other instructions of its block', start);
      scope.addInstruction(form, fillings, name, start);
      if (form.isTerminator) break;
    }
    block.end = scope.count;
    lexer.skipTo(at);
  }

  /** Gives nothing for a call that stands for a debug record, as before LLVM 19. */
  private parse(start: Position, owner: IRFunction, remembers: boolean): Form | undefined {
    const { context, fillings } = this;
    const { lexer } = context;
    const reader = new OperandReader(context, owner, fillings);
    lexer.skipTo(start);
    const pattern = readInstruction(reader);
    if (
      pattern.call &&
      pattern.type.kind === 'void' &&
      String(fillings.names[0]).startsWith('llvm.dbg.') &&
      fillings.count > 0
    ) {
      this.scope.debugRecords.push(fillings.starts[0]);
      return undefined;
    }
    const end = lexer.previousEnd;
    this.hasSeenExceptions ||= pattern.opcode === 'invoke' || pattern.opcode === 'landingpad';
    const hasRoom = this.formCount < MOST_FORMS && this.holeCount < MOST_HOLES;
    const isShared = remembers && hasRoom && end - start <= LONGEST_FORM && pattern.opcode !== 'switch';
    if (isShared) this.holeCount += fillings.count;
    const form = reader.formOf(pattern, isShared ? this.formCount++ : -1);
    if (isShared) this.tree.add(form, start, end, fillings);
    return form;
  }

  private skipDebugRecord(block: LocalName): boolean {
    const { lexer } = this.context;
    if (lexer.is(Token.Label) || lexer.is(Token.CloseBrace)) {
      throw lexer.error(`the block ${showName('%', block)} must end in ret, br or another terminator`);
    }
    if (!lexer.is(Token.Hash) || !String(lexer.name).startsWith('dbg_')) return false;
    this.scope.debugRecords.push(lexer.start);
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

/** What a return may be depends on the function. */
const suits = ({ isReturn, pattern }: Form, owner: IRFunction): boolean =>
  !isReturn || (pattern.operands.at(0) ?? pattern).type === owner.valueType.element;
