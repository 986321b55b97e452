// How a target says what bytes an instruction is.
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import type { McInst, McOperand } from './mc-inst.js';
import type { Expr } from './mc-symbols.js';

/**
 * A run of bits: its width, then a constant, the name of an operand, or a function that works it out. `lowBit` is the
 * bit of that number at which the run starts: by default 0, or the first that an immediate's `step` leaves free.
 */
export type Field = readonly [width: number, value: number | string | ((inst: McInst) => number), lowBit?: number];

/**
 * One of:
 * - fields, high bits first, that make a number of any whole count of bytes, which is written in the target's byte order;
 * - other instructions as assembly, with operands by name, as in `addi {rd}, {rs}, 0`;
 * - a function that writes the bytes.
 */
export type Encoding = readonly Field[] | string | ((inst: McInst, out: CodeWriter) => void);

/** An encoding that only some operands can have. */
export interface ShortForm {
  readonly encoding: Encoding;
  when?(inst: McInst): boolean;
}

/**
 * Fields as a manual writes them, high bits first. `0110` is a constant, `rd:5` is the low five bits of an operand, and
 * `imm[12|10:5]` is its bit 12 and then its bits 10 to 5.
 */
export function fields(text: string): Field[] {
  return text.split(' ').flatMap((word): Field[] => {
    if (/^[01]+$/.test(word)) return [[word.length, parseInt(word, 2)]];
    const match = /^(\w+)(?::(\d+)|\[([\d:|]+)\])$/.exec(word);
    if (!match) throw new Error(`'${word}' is no field, in '${text}'`);
    const runs = match.at(3)?.split('|');
    if (!runs) return [[Number(match[2]), match[1]]];
    return runs.map((run): Field => {
      const [high, low = high] = run.split(':').map(Number);
      return [high - low + 1, match[1], low];
    });
  });
}

/** How an operand holds an address. */
export interface FixupSpec {
  /** Its row in the object format's table of relocations. Without one, the address must be known before linking. */
  readonly name?: string;
  /** It holds the distance from the bytes that it is in. */
  readonly pcRelative?: boolean;
  /** Is added to every address, here and in a relocation: -4 where the processor measures from 4 bytes further on. */
  readonly bias?: number;
  /** The fields hold it in units of this many bytes. */
  readonly step?: number;
  /** The number whose bits the fields take, if that is not the address or distance itself. */
  readonly adjust?: (value: number) => number;
}

/** A way to put an address into bytes that are written already. Core makes these for fields. */
export interface FixupKind extends Omit<FixupSpec, 'step' | 'adjust'> {
  /** How many bytes it patches. */
  readonly size: number;
  /** The values that fit. */
  readonly range: { readonly min: number; readonly max: number; readonly step?: number };
  /** Why a value that is in range still cannot be used, if it cannot. */
  readonly refuses?: (value: number) => string | undefined;
  /** What it sets in those bytes, read as one number. By default, the value itself. */
  readonly bits?: (value: number) => number | bigint;
}

/** Where a function that encodes puts an instruction. */
export interface CodeWriter {
  /** In the target's byte order. */
  integer(size: number, value: number | bigint): void;
  /** The bytes that are written next will take this address. */
  fixup(kind: FixupKind, address: Expr): void;
  /** Another of the target's instructions. */
  instruction(opcode: Opcode, operands: readonly McOperand[]): void;
  /** Instructions as assembly, with this one's operands by name. */
  assemble(text: string): void;
}

/** A part or form of an address, such as its high half. */
export interface Modifier {
  /** What it makes of a number. Without this, only a linker can work it out. */
  readonly value?: (address: number) => number;
  /** Where a relocation has no addend of its own, what the instruction holds for one. By default, as for a number. */
  readonly addend?: (addend: number) => number;
  /** It applies to thread-local variables. */
  readonly threadLocal?: boolean;
}

/** What the stack is like on entry to a function, for call frame information. */
export interface EntryState {
  readonly stackPointer: Reg;
  /** The register that holds it; or, where a call pushes it, DWARF's number for it and how many bytes it takes. */
  readonly returnAddress: Reg | { readonly dwarf: number; readonly pushedBytes: number };
}

/** What holds of a processor's code in assembly and in every object format. */
export interface MachineCode {
  /** For rows that have none of their own. */
  readonly encoding?: Encoding;
  /** By the flag of a `SymbolRef`. One that only a linker can work out need not be listed. */
  readonly modifiers?: Readonly<Record<string, Modifier | undefined>>;
  /** The instructions that pad code, as bytes, longest first. By default, zeros. */
  readonly nops?: readonly (readonly number[])[];
  /** Without it, an object file has no call frame information. */
  readonly entryState?: EntryState;
}
