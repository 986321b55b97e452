// What a target says about its assembly language, which core both prints and reads.
import type { GiselError } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import type { Machine, Subtarget } from '../ir/machine.js';
import type { RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';
import type { InstructionSet } from './instructions.js';
import type { McInst, McOperand } from './mc-inst.js';
import type { Expr } from './mc-symbols.js';
import type { Opcode } from '../ir/opcode.js';
import type { Streamer } from './streamer.js';

export interface OperandPrinter {
  /** The usual text of a register, an immediate or an address. */
  operand(inst: McInst, index: number): string;
  register(reg: Reg): string;
  expression(address: Expr): string;
}

/** Reads one statement. A method that finds nothing leaves the place as it was; all skip the spaces before it. */
export interface AssemblyParser {
  /** The processor that instructions are assembled for. A directive may change it. */
  subtarget: Subtarget;
  /** The place in the statement. Set it to go back. */
  at: number;
  readonly atEnd: boolean;
  /** Takes this text, in either case, unless it is only the start of a longer word. */
  accept(text: string): boolean;
  expect(text: string): void;
  /** Takes what a sticky expression matches. */
  match(pattern: RegExp): RegExpExecArray | undefined;
  /** Takes all that is left. */
  rest(): string;
  register(regClass: RegClass): Reg | undefined;
  expression(): bigint | Expr | undefined;
  /** An expression as far as its first binary operator. */
  primary(): bigint | Expr | undefined;
  /** An expression that must be there, and be a number. */
  integer(): number;
  /** An instruction from this statement. Operands that are not given are 0. */
  instruction(opcode: Opcode, operands?: readonly McOperand[]): McInst;
  /** An error at this place. */
  error(message: string): GiselError;
}

/** The text of a kind of operand. One that stands for several, as an address may, reaches those after `index`. */
export interface OperandSyntax {
  print(inst: McInst, index: number, printer: OperandPrinter): string;
  /** Sets the operand and returns true, if the text is of this kind. */
  parse(parser: AssemblyParser, inst: McInst, index: number): boolean;
}

/** What a target adds to the assembler of one file. It may keep the modes that its directives set. */
export interface AssemblerHooks {
  /** By name, with the dot. They come before core's own; one that returns false leaves the statement to those. */
  readonly directives?: Readonly<Record<string, ((parser: AssemblyParser) => boolean | undefined) | undefined>>;
  /** An instruction in the usual syntax, while a directive has chosen another. */
  respell?(text: string, parser: AssemblyParser): string | undefined;
  /** Runs after each instruction that the text has. */
  afterInstruction?(inst: McInst): void;
}

/** Directives are whole lines, without indentation. */
export interface AssemblyDialect {
  readonly comment: string;
  /** Parts the statements of one line. By default a semicolon. */
  readonly separator?: string;
  /** Begins the names that stay out of the symbol table. By default the object format's: `.L` in ELF. */
  readonly privatePrefix?: string;
  /** Names that would read as something else, such as a register, with that prefix before them. */
  readonly reservedNames?: RegExp;
  /** The processor's ABI has no call frame information. */
  readonly omitsUnwindInfo?: boolean;
  /** Its assemblers take only addresses in `.cfi_personality` and `.cfi_lsda`, which the linker makes distances of. */
  readonly hasAbsoluteHandlers?: boolean;
  /** By modifier: how an address is written, with `{}` in its place, or the `@suffix` that its name takes. */
  readonly symbolForms?: Readonly<Record<string, string>>;
  /** By modifier: the directive for data that holds such an address, where `symbolForms` has no form for it. */
  readonly dataDirectives?: Readonly<Record<string, { readonly name: string; readonly size: number } | undefined>>;
  /** `subtargets` are those of the module's functions, or else the machine's own. */
  fileHeader?(subtargets: readonly Subtarget[]): readonly string[];
  /** What goes before a function's label, after it, and at its end. */
  functionDirectives?(fn: MachineFunction, name: string): Record<'before' | 'start' | 'end', readonly string[]>;

  /** For instructions whose rows have no `syntax`: the text of one, or nothing if it has none. */
  printInstruction?(inst: McInst, printer: OperandPrinter): string | undefined;
  /** Likewise: reads what follows the mnemonic. It gives nothing for a mnemonic that it does not know. */
  parseInstruction?(mnemonic: string, parser: AssemblyParser): McInst | undefined;

  /** The assembler takes every row, whether the processor has it or not. */
  readonly ignoresFeatures?: boolean;
  /** Rows that only the assembler reads: macros, other spellings, and instructions that the compiler never selects. */
  assemblerRows?(): InstructionSet;
  /** The mnemonics that a word may stand for, as `add` does for `addl`. The operands must fit just one of them. */
  mnemonicsFor?(word: string): readonly string[];
  /** Mnemonics, of rows with no operands, that another instruction may follow in the same statement. */
  readonly prefixes?: readonly string[];
  /** The name that the register file has for a register that the text calls something else. */
  registerAlias?(name: string): string | undefined;
  /** The bytes of a `.word`. By default 4. */
  readonly wordSize?: number;
  /** `.align` takes bytes, and not a power of two. */
  readonly alignsInBytes?: boolean;
  assemblerHooks?(out: Streamer, machine: Machine): AssemblerHooks;
}
