// Call frame information, in DWARF's encoding: for a table that is loaded, as `.eh_frame` is, or for `.debug_frame`.
import type { EntryState } from '../../contracts/encoding.js';
import { type Origin, errorAt } from '../../contracts/mc-inst.js';
import { Expr, type McSymbol, SectionFlag } from '../../contracts/mc-symbols.js';
import { GiselError, NO_POSITION, type SourceFile } from '../../diagnostics.js';
import type { CfiDirective } from '../../ir/operand.js';
import type { RegisterFile } from '../../ir/register-file.js';
import type { Reg } from '../../ir/register.js';
import { DATA_FIXUPS, RELATIVE_FIXUPS } from '../fixups.js';
import type { SectionContents } from '../section-contents.js';
import type { FrameTables } from '../streamer.js';

/** A directive, which holds from its label on. */
interface FrameStep {
  readonly label: McSymbol;
  readonly name: string;
  readonly operands: readonly number[];
  readonly origin: Origin;
}

export interface FunctionFrame {
  readonly tables: FrameTables;
  readonly start: McSymbol;
  readonly end: McSymbol;
  readonly steps: FrameStep[];
}

/**
 * The operands of each directive, as `r` for a register and `o` for an offset, and its opcode. Offsets take the signed
 * form, in units of one byte. The two with a relative offset become the directive that has an absolute one.
 */
export const FRAME_DIRECTIVES: Readonly<Record<string, readonly [operands: string, opcode: number] | undefined>> = {
  restore: ['r', 0x06],
  undefined: ['r', 0x07],
  same_value: ['r', 0x08],
  register: ['rr', 0x09],
  remember_state: ['', 0x0a],
  restore_state: ['', 0x0b],
  def_cfa_register: ['r', 0x0d],
  offset: ['ro', 0x11],
  rel_offset: ['ro', 0x11],
  def_cfa: ['ro', 0x12],
  def_cfa_offset: ['o', 0x13],
  adjust_cfa_offset: ['o', 0x13],
  negate_ra_state: ['', 0x2d],
};

const ADVANCE_SHORT = 0x40;
/** The opcodes that advance by one, two and four bytes follow this. */
const ADVANCE = 0x02;
const [PC_RELATIVE, SIGNED_WORD] = [0x10, 0x0b];

export function dwarfNumber(registers: RegisterFile, reg: Reg): number {
  const { dwarf, name } = registers.info(reg);
  if (dwarf === undefined) throw new GiselError(`$${name} has no number in call frame information`);
  return dwarf;
}

export const dwarfOperands = (registers: RegisterFile, { register, offset }: CfiDirective): number[] =>
  [register && dwarfNumber(registers, register), offset].filter((each) => each !== undefined);

interface Context {
  readonly registers: RegisterFile;
  readonly source: SourceFile;
  readonly wordSize: number;
  readonly entry: EntryState;
  /** Distances take as many bytes as addresses, and not four. */
  readonly isWide?: boolean;
}

export class FrameTable {
  private readonly isLoaded: boolean;
  /** From the stack pointer on entry to the canonical frame address. */
  private readonly entryOffset: number;

  /** Starts with the entry that every function's refers to, at the label `start`. */
  constructor(
    private readonly section: SectionContents,
    private readonly start: McSymbol,
    private readonly context: Context,
  ) {
    const { registers, entry, wordSize } = context;
    const { stackPointer, returnAddress } = entry;
    const { dwarf, pushedBytes } =
      typeof returnAddress === 'number'
        ? { dwarf: dwarfNumber(registers, returnAddress), pushedBytes: 0 }
        : returnAddress;
    this.isLoaded = (section.flags & SectionFlag.Alloc) !== 0;
    this.entryOffset = pushedBytes;
    section.alignTo(wordSize);
    section.define(start);
    const out = section.bytes;
    const length = out.skip(4);
    out.integer(4, this.isLoaded ? 0 : -1).integer(1, 1);
    out.string(this.isLoaded ? 'zR' : '');
    out.variable(1, false).variable(1, true).integer(1, dwarf);
    if (this.isLoaded) out.variable(1, false).integer(1, PC_RELATIVE | (context.isWide ? 0 : SIGNED_WORD));
    this.write('def_cfa', [dwarfNumber(registers, stackPointer), pushedBytes], NO_POSITION);
    if (pushedBytes > 0) this.write('offset', [dwarf, -pushedBytes], NO_POSITION);
    this.endEntry(length);
  }

  /** Requires that its labels be settled. */
  add({ start, end, steps }: FunctionFrame): void {
    const { section, isLoaded } = this;
    const out = section.bytes;
    const size = isLoaded && !this.context.isWide ? 4 : this.context.wordSize;
    const length = out.skip(4);
    if (!isLoaded) section.addFixup(DATA_FIXUPS[4], new Expr(this.start), NO_POSITION);
    out.integer(4, isLoaded ? out.length - this.start.offset : 0);
    section.addFixup((isLoaded ? RELATIVE_FIXUPS : DATA_FIXUPS)[size], new Expr(start), NO_POSITION);
    out.integer(size, 0).integer(size, end.offset - start.offset);
    if (isLoaded) out.variable(0, false);
    this.writeSteps(start, steps);
    this.endEntry(length);
  }

  private writeSteps(start: McSymbol, steps: readonly FrameStep[]): void {
    let reached = start.offset;
    let frameOffset = this.entryOffset;
    const remembered: number[] = [];
    for (const { label, name, operands, origin } of steps) {
      if (label.section !== start.section)
        throw errorAt(this.context.source, origin, `'.cfi_${name}' is in another section than its function`);
      this.advance(label.offset - reached);
      reached = label.offset;
      const last = operands.at(-1) ?? 0;
      if (name === 'def_cfa' || name === 'def_cfa_offset') frameOffset = last;
      else if (name === 'remember_state') remembered.push(frameOffset);
      else if (name === 'restore_state') frameOffset = remembered.pop() ?? frameOffset;

      if (name === 'escape') this.section.bytes.append(operands);
      else if (name === 'adjust_cfa_offset') this.write(name, [(frameOffset += last)], origin);
      else this.write(name, name === 'rel_offset' ? [operands[0], last - frameOffset] : operands, origin);
    }
  }

  private advance(distance: number): void {
    const out = this.section.bytes;
    const form = distance < 0x100 ? 0 : distance < 0x10000 ? 1 : 2;
    if (distance >= ADVANCE_SHORT) out.integer(1, ADVANCE + form).integer(1 << form, distance);
    else if (distance > 0) out.integer(1, ADVANCE_SHORT | distance);
  }

  private write(name: string, operands: readonly number[], origin: Origin): void {
    const row = FRAME_DIRECTIVES[name];
    if (!row) throw errorAt(this.context.source, origin, `'.cfi_${name}' is not supported in an object file`);
    const out = this.section.bytes.integer(1, row[1]);
    operands.forEach((operand, i) => out.variable(operand, row[0][i] === 'o'));
  }

  private endEntry(length: number): void {
    const out = this.section.bytes;
    out.set(length, 4, out.align(this.context.wordSize) - length - 4);
  }
}
