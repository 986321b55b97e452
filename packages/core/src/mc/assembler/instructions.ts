// Reads an instruction by the same `syntax` that prints it. The first row that fits, and that the processor has, wins.
import type { AssemblyDialect } from '../../contracts/assembly.js';
import type { InstructionRow, InstructionSet, MachineOperandSpec } from '../../contracts/instructions.js';
import type { McInst } from '../../contracts/mc-inst.js';
import type { GiselError } from '../../diagnostics.js';
import type { Subtarget } from '../../ir/machine.js';
import type { Opcode } from '../../ir/opcode.js';
import { encodingOf } from '../encoder.js';
import { inRange, rangeOf } from '../fields.js';
import { piecesOf, spellingsOf } from '../printer/instructions.js';
import { type Parser, REGISTER_NAME } from './parser.js';

/** One way to write one row. */
interface Candidate {
  readonly opcode: Opcode;
  readonly row: InstructionRow;
  /** The operands that this spelling implies. */
  readonly given: Readonly<Record<string, number>>;
  /** After the mnemonic: tokens, and the indices of operands. */
  readonly pieces: readonly (string | number)[];
}

/** Why a candidate does not fit, and how far it got. */
interface Mismatch {
  readonly at: number;
  readonly message: string;
}

const wordsOf = (entry: string | readonly string[] | undefined): readonly string[] => [entry ?? []].flat();

export class InstructionReader {
  private readonly byMnemonic = new Map<string, Candidate[]>();

  constructor(
    instructions: InstructionSet,
    private readonly dialect: AssemblyDialect,
  ) {
    for (const set of [instructions, dialect.assemblerRows?.()]) {
      for (const opcode of set?.listed() ?? []) {
        const row = set?.row(opcode);
        if (!row || encodingOf(row) === undefined) continue;
        for (const { when, syntax } of spellingsOf(row))
          if (!syntax.includes('\n')) this.add(opcode, row, syntax, when);
      }
    }
  }

  /** Gives nothing for a mnemonic that no row has. */
  read(mnemonic: string, parser: Parser): McInst | undefined {
    const start = parser.at;
    const own = this.dialect.parseInstruction?.(mnemonic, parser);
    if (own) {
      parser.expectEnd();
      return own;
    }
    const mismatches: Mismatch[] = [];
    const exact = this.match(mnemonic, parser, start, mismatches);
    if (exact) return exact;
    const matches = (this.dialect.mnemonicsFor?.(mnemonic) ?? []).flatMap(
      (each) => this.match(each, parser, start, mismatches) ?? [],
    );
    parser.rest();
    if (matches.length === 1) return matches[0];
    parser.at = start - mnemonic.length;
    if (matches.length > 1)
      throw parser.error(`'${mnemonic}' could be any of ${matches.map(({ opcode }) => opcode.name).join(', ')}`);
    if (mismatches.length === 0) {
      parser.at = start;
      return undefined;
    }
    const { at, message } = mismatches.reduce((furthest, each) => (each.at > furthest.at ? each : furthest));
    if (at !== Infinity) parser.at = at;
    throw parser.error(message);
  }

  private match(mnemonic: string, parser: Parser, start: number, mismatches: Mismatch[]): McInst | undefined {
    for (const candidate of this.byMnemonic.get(mnemonic) ?? []) {
      parser.at = start;
      const inst = parser.instruction(candidate.opcode, [], candidate.row);
      const message = fill(inst, candidate, parser);
      if (message !== undefined) mismatches.push({ at: parser.at, message });
      else if (isAvailable(candidate.row, parser.subtarget)) return inst;
      else mismatches.push({ at: Infinity, message: `the processor has no instruction '${mnemonic}' of this form` });
    }
    return undefined;
  }

  /** A keyword within the mnemonic makes one mnemonic of each word. */
  private add(opcode: Opcode, row: InstructionRow, syntax: string, given: Candidate['given']): void {
    const [mnemonic] = syntax.split(/\s/);
    const name = /\{(\w+)\}/.exec(mnemonic)?.[1];
    if (name !== undefined) {
      row.operands[opcode.operandIndex(name)].keywords?.forEach((entry, value) => {
        for (const word of wordsOf(entry))
          this.add(opcode, row, syntax.replace(`{${name}}`, word), { ...given, [name]: value });
      });
      return;
    }
    const pieces = piecesOf(opcode, syntax.slice(mnemonic.length)).flatMap((piece): (string | number)[] =>
      typeof piece === 'number' ? [piece] : (piece.match(/[$%]?[\w.]+(?:\(\d\))?|\S/g) ?? []),
    );
    const candidates = this.byMnemonic.get(mnemonic) ?? [];
    candidates.push({ opcode, row, given, pieces });
    this.byMnemonic.set(mnemonic, candidates);
  }
}

export function unknownInstruction(mnemonic: string, parser: Parser): GiselError {
  parser.at -= mnemonic.length;
  return parser.error(`unknown instruction '${mnemonic}'`);
}

/** Sets every operand of `inst`, or says what is wrong. */
function fill(inst: McInst, { opcode, row, given, pieces }: Candidate, parser: Parser): string | undefined {
  const { operands } = row;
  for (const name in given) {
    const i = opcode.operandIndex(name);
    if (operands[i].kind === 'imm') inst.setValue(i, given[name]);
    else inst.setReg(i, given[name]);
  }
  for (let n = 0; n < pieces.length; n++) {
    const piece = pieces[n];
    // An offset of 0 may be left out before brackets, or written where the instruction has none.
    if (piece === '(' && typeof pieces[n - 1] !== 'number') parser.match(/0(?=\s*\()/y);
    const isOptional = pieces.at(n + 1) === '(';
    const fault = typeof piece === 'string' ? takeToken(parser, piece) : takeOperand(parser, inst, piece, isOptional);
    if (fault !== undefined) return fault;
  }
  if (!parser.atEnd) return 'expected the end of the instruction';
  operands.forEach(({ tiedTo, regClass, kind }, i) => {
    if (inst.isReg(i) || kind === 'imm' || pieces.includes(i)) return;
    const tied =
      tiedTo === undefined
        ? operands.findIndex((other) => other.tiedTo === operands[i].name)
        : opcode.operandIndex(tiedTo);
    if (tied >= 0 && inst.isReg(tied)) inst.setReg(i, inst.reg(tied));
    else if (regClass?.members.length === 1) inst.setReg(i, regClass.members[0]);
  });
  return undefined;
}

function takeToken(parser: Parser, token: string): string | undefined {
  // The mark of an immediate may be left out.
  if (parser.accept(token) || token === '#') return undefined;
  const { at, context } = parser;
  const name = parser.match(REGISTER_NAME)?.[0];
  if (name !== undefined && context.canonical(name) === context.canonical(token)) return undefined;
  parser.at = at;
  return `expected '${token}'`;
}

function takeOperand(parser: Parser, inst: McInst, index: number, isOptional: boolean): string | undefined {
  const spec = inst.row.operands[index];
  const { at } = parser;
  if (spec.syntax) {
    if (spec.syntax.parse(parser, inst, index)) return undefined;
    parser.at = at;
    return `expected the operand '${spec.name}'`;
  }
  if (spec.kind !== 'imm' && spec.regClass) {
    const reg = parser.register(spec.regClass);
    if (reg === undefined) return `expected a register of class ${spec.regClass.name}`;
    inst.setReg(index, reg);
    return undefined;
  }
  const keyword = spec.keywords?.findIndex((entry) => wordsOf(entry).some((word) => parser.accept(word))) ?? -1;
  const value = keyword >= 0 ? BigInt(keyword) : (parser.expression() ?? (isOptional ? 0n : undefined));
  if (value === undefined) return 'expected an expression';
  inst.setValue(index, typeof value === 'bigint' ? BigInt.asIntN(64, value) : value);
  const fault =
    typeof value === 'bigint'
      ? rangeFault(inst.imm(index), spec)
      : spec.range && !spec.fixup && !value.base
        ? 'expected a number'
        : undefined;
  // Just inside the operand, so that this counts as further than a row that wanted something else there.
  if (fault !== undefined) parser.at = Math.min(parser.at, at + 1);
  return fault;
}

function rangeFault(value: number, spec: MachineOperandSpec): string | undefined {
  const range = rangeOf(spec);
  if (inRange(value, range)) return undefined;
  return `expected ${range.step > 1 ? `a multiple of ${range.step}` : 'a number'} from ${range.min} to ${range.max}`;
}

const isAvailable = ({ requires }: InstructionRow, subtarget: Subtarget): boolean =>
  !requires || subtarget.machine.target.assembly?.ignoresFeatures === true || requires(subtarget);
