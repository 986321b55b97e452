// One instruction: results, flags, opcode, operands, what trails them, and memory operands.
import { type Builder, G, type Instr, InstrFlag, type MemOperand, Pseudo, type Reg, RegFlag } from '@gisel/core';
import { MirKeywords, annotationsOf, formatInteger, formatReg, formatSymbol, lazy } from '@gisel/core/target';
import { readCfi } from './cfi.js';
import { readTypedInteger } from './literals.js';
import { readMemOperand } from './memory.js';
import { acceptObject, acceptSymbol, readMetadata } from './operands.js';
import { type RegisterOperand, readRegisterOperand, startsRegisterOperand } from './registers.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

const flagsByWord = lazy(() => new Map<string, number>(MirKeywords.instruction));

function readLabel(scope: FunctionScope, scanner: Scanner): string {
  const symbol = scanner.next === '<' ? acceptSymbol(scope, scanner) : undefined;
  if (!symbol) throw scanner.expected("a label, as '<mcsymbol name>'");
  return formatSymbol(symbol);
}

const readNumber = (_: FunctionScope, scanner: Scanner): string => String(scanner.unsigned('a number'));

/** What may follow the operands. Each reader starts after its keyword. */
const TRAILERS = new Map([
  ['pre-instr-symbol', readLabel],
  ['post-instr-symbol', readLabel],
  ['heap-alloc-marker', readMetadata],
  ['pcsections', readMetadata],
  ['mmra', readMetadata],
  ['cfi-type', readNumber],
  ['debug-instr-number', readNumber],
  ['debug-location', readMetadata],
]);

const atOperandsEnd = (scanner: Scanner): boolean =>
  scanner.atLineEnd || scanner.next === ':' || scanner.next === '{' || scanner.next === '}';

/** Whether the next operand names a sub-register. */
function takesSubRegIndex({ opcode, numOperands }: Instr): boolean {
  if (opcode === Pseudo.REG_SEQUENCE) return numOperands % 2 === 0;
  const takesOne =
    opcode === Pseudo.INSERT_SUBREG || opcode === Pseudo.EXTRACT_SUBREG || opcode === Pseudo.SUBREG_TO_REG;
  return takesOne && numOperands === opcode.operands.length - 1;
}

/** Appends the instruction at the builder's place. */
export function readInstr(scope: FunctionScope, scanner: Scanner, builder: Builder): Instr {
  builder.position = scanner.position;
  const results: RegisterOperand[] = [];
  if (scanner.next === '%' || scanner.next === '$' || startsRegisterOperand(scanner.peekWord())) {
    do results.push(readRegisterOperand(scope, scanner, RegFlag.Def));
    while (scanner.accept(','));
    scanner.expect('=');
  }

  let flags = 0;
  let { position } = scanner;
  let word = scanner.word('an instruction');
  for (let flag; (flag = flagsByWord().get(word)) !== undefined; word = scanner.word('an instruction')) {
    flags |= flag;
    position = scanner.position;
  }
  const opcode = scope.fn.machine.target.instructions.named(word);
  if (!opcode) throw scope.unknown('instruction', word, position);

  const mi = builder.blank(opcode, flags);
  scanner.comment = '';
  const operands = new OperandReader(scope, scanner, mi);
  for (const result of results) operands.addRegister(result);
  if (!atOperandsEnd(scanner)) {
    do operands.read();
    while (scanner.accept(',') && !atOperandsEnd(scanner));
    if (!atOperandsEnd(scanner)) throw scanner.expected("',' or the end of the instruction");
  }
  operands.finish();
  if (opcode === Pseudo.COPY && scanner.comment === MirKeywords.frameBoundary) mi.flags |= InstrFlag.FrameBoundary;

  if (scanner.accept('::')) {
    const memory: MemOperand[] = [];
    do memory.push(readMemOperand(scope, scanner));
    while (scanner.accept(','));
    mi.memory = memory;
  }
  return mi;
}

class OperandReader {
  /** Inline assembly has implicit operands among the others. They are marked last, so that they keep their places. */
  private implicits: number[] | undefined = undefined;

  constructor(
    private readonly scope: FunctionScope,
    private readonly scanner: Scanner,
    private readonly mi: Instr,
  ) {}

  read(): void {
    const { scope, scanner } = this;
    const word = scanner.next === '%' ? '' : scanner.peekWord();
    const readTrailer = TRAILERS.get(word);
    if (scanner.atDigit || scanner.next === '-') this.readImmediate();
    else if (scanner.next === '$' || startsRegisterOperand(word))
      this.addRegister(readRegisterOperand(scope, scanner, 0));
    else if (/^i\d+$/.test(word)) this.readTypedImmediate();
    else if (readTrailer && scanner.accept(word)) this.addTrailer(word, readTrailer(scope, scanner));
    else this.readObjectOrVirtual(word);
  }

  addRegister({ reg, flags, subReg, tiedDef, position }: RegisterOperand): void {
    const { mi } = this;
    if (mi.opcode === Pseudo.INLINEASM && flags & RegFlag.Implicit) {
      (this.implicits ??= []).push(mi.numOperands);
      flags &= ~RegFlag.Implicit;
    }
    const index = flags & RegFlag.Implicit ? mi.numOperands : mi.numExplicit;
    const isEarlyClobber = flags & RegFlag.Def && mi.opcode.operands.at(index)?.earlyClobber;
    mi.addReg(reg, isEarlyClobber ? flags | RegFlag.EarlyClobber : flags, subReg);
    if (tiedDef < 0) return;
    if (!mi.isDef(tiedDef) || !mi.isUse(index)) {
      throw this.scanner.error("'tied-def' joins a source to an earlier result, by its index", position);
    }
    mi.tie(tiedDef, index);
  }

  finish(): void {
    const { mi, implicits } = this;
    if (implicits) for (const index of implicits) mi.setRegFlag(index, RegFlag.Implicit);
    // What a call reads and writes depends on its convention.
    if (mi.opcode.isCall) return;
    for (const reg of mi.opcode.writes) this.requireImplicit(reg, true);
    for (const reg of mi.opcode.reads) this.requireImplicit(reg, false);
  }

  /** Both may start with `%`. */
  private readObjectOrVirtual(word: string): void {
    const { scope, scanner, mi } = this;
    const object = mi.opcode === Pseudo.CFI_INSTRUCTION ? readCfi(scope, scanner) : acceptObject(scope, scanner);
    if (object) mi.addObject(object);
    else if (scanner.next === '%') this.addRegister(readRegisterOperand(scope, scanner, 0));
    else if (word !== '') throw scope.unknown('register mask or kind of operand', word, scanner.position);
    else throw scanner.expected('an operand');
  }

  private requireImplicit(reg: Reg, isDef: boolean): void {
    const { mi } = this;
    const { registers } = mi.fn.machine.target;
    for (let i = mi.numOperands - 1; i >= 0 && mi.hasRegFlag(i, RegFlag.Implicit); i--) {
      if (mi.isDef(i) !== isDef) continue;
      if (mi.reg(i) === reg || (mi.reg(i) < registers.limit && registers.overlap(mi.reg(i), reg))) return;
    }
    const operand = `${isDef ? 'implicit-def' : 'implicit'} ${formatReg(mi.fn, reg)}`;
    throw this.scanner.error(`${mi.opcode.name} needs the operand '${operand}'`);
  }

  private readImmediate(): void {
    const { scanner, mi } = this;
    const { position } = scanner;
    if (mi.opcode === G.CONSTANT) throw scanner.expected("a constant with its type, as 'i32 7'");
    scanner.comment = '';
    const value = scanner.integer();
    if (value !== BigInt.asIntN(64, value) && value !== BigInt.asUintN(64, value)) {
      throw scanner.error('an immediate has at most 64 bits', position);
    }
    const constraint = mi.opcode === Pseudo.INLINEASM ? /^[-a-z]+:(\w+)/.exec(scanner.comment)?.[1] : undefined;
    if (constraint !== undefined) {
      const { constraints } = annotationsOf(mi.fn);
      constraints.set(mi, Object.assign(constraints.get(mi) ?? [], { [mi.numOperands]: constraint }));
    }
    const index = takesSubRegIndex(mi) ? mi.fn.machine.target.mir?.numberedSubRegister?.(Number(value)) : undefined;
    if (index) mi.addObject(index);
    else mi.addImm(BigInt.asIntN(64, value));
  }

  private readTypedImmediate(): void {
    const { scanner, mi } = this;
    const { position } = scanner;
    const { bits, value } = readTypedInteger(scanner);
    if (mi.opcode !== G.CONSTANT) {
      mi.addObject({ kind: 'opaque', text: formatInteger(bits, value) });
      return;
    }
    const type = mi.fn.regs.typeIf(mi.reg(0));
    if (type && type.bits !== bits) {
      throw scanner.error(`a constant of ${bits} bits cannot define a register of type ${type.toString()}`, position);
    }
    mi.addImm(value);
  }

  private addTrailer(word: string, text: string): void {
    const { mi } = this;
    if (word === 'debug-location') mi.debugLocation = { text };
    else {
      const { trailers } = annotationsOf(mi.fn);
      trailers.set(mi, [...(trailers.get(mi) ?? []), `${word} ${text}`]);
    }
  }
}
