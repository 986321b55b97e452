// Call frame information, in DWARF's encoding: for a table that is loaded, as `.eh_frame` is, or for `.debug_frame`.
import type { EntryState, FixupKind } from '../../contracts/encoding.js';
import { type Origin, errorAt } from '../../contracts/mc-inst.js';
import { Expr, type McSymbol, SectionFlag } from '../../contracts/mc-symbols.js';
import { GiselError, NO_POSITION, type SourceFile } from '../../diagnostics.js';
import type { CfiDirective } from '../../ir/operand.js';
import type { RegisterFile } from '../../ir/register-file.js';
import type { Reg } from '../../ir/register.js';
import { DATA_FIXUPS, RELATIVE_FIXUPS } from '../fixups.js';
import type { SectionContents } from '../section-contents.js';
import type { FrameTables } from '../streamer.js';
import type { SymbolTable } from '../symbol-table.js';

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

/** DW_EH_PE_*: an unsigned word; a distance from the field, as wide as an address or a signed word; a slot's address, and a distance to one. */
export const PointerEncoding = {
  word: 0x03,
  wideDistance: 0x10,
  distance: 0x1b,
  slot: 0x80,
  indirect: 0x9b,
  omitted: 0xff,
} as const;

export const distanceEncoding = (isWide = false): number =>
  isWide ? PointerEncoding.wideDistance : PointerEncoding.distance;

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
  /** The common information entries (CIEs), by personality. */
  private readonly commonEntries = new Map<McSymbol | undefined, McSymbol>();

  constructor(
    private readonly section: SectionContents,
    private readonly symbols: SymbolTable,
    private readonly context: Context,
  ) {
    const { returnAddress } = context.entry;
    this.isLoaded = (section.flags & SectionFlag.Alloc) !== 0;
    this.entryOffset = typeof returnAddress === 'number' ? 0 : returnAddress.pushedBytes;
    section.alignTo(context.wordSize);
  }

  /** Requires that its labels be settled. */
  add({ start, end, steps, tables }: FunctionFrame): void {
    const { section, isLoaded, commonEntries } = this;
    const handler = isLoaded ? tables.handler : undefined;
    const common = commonEntries.get(handler?.personality.symbol) ?? this.addCommonEntry(handler?.personality);
    const out = section.bytes;
    const size = isLoaded && !this.context.isWide ? 4 : this.context.wordSize;
    const length = out.skip(4);
    if (isLoaded) out.integer(4, out.length - common.offset);
    else this.address(DATA_FIXUPS[4], new Expr(common));
    this.address((isLoaded ? RELATIVE_FIXUPS : DATA_FIXUPS)[size], new Expr(start));
    out.integer(size, end.offset - start.offset);
    if (isLoaded) out.variable(handler ? size : 0, false);
    if (handler) this.address(RELATIVE_FIXUPS[size], new Expr(handler.table));
    this.writeSteps(start, steps);
    this.endEntry(length);
  }

  private addCommonEntry(personality: Expr | undefined): McSymbol {
    const { section, isLoaded, entryOffset } = this;
    const { registers, entry, isWide } = this.context;
    const { stackPointer, returnAddress } = entry;
    const dwarf = typeof returnAddress === 'number' ? dwarfNumber(registers, returnAddress) : returnAddress.dwarf;
    const start = this.symbols.label();
    this.commonEntries.set(personality?.symbol, start);
    section.define(start);
    const out = section.bytes;
    const length = out.skip(4);
    out.integer(4, isLoaded ? 0 : -1).integer(1, 1);
    out.string(personality ? 'zPLR' : isLoaded ? 'zR' : '');
    out.variable(1, false).variable(1, true).integer(1, dwarf);
    // The size of what follows, and then a field for each letter
    if (isLoaded) out.variable(personality ? 7 : 1, false);
    if (personality) {
      out.integer(1, PointerEncoding.indirect);
      this.address(RELATIVE_FIXUPS[4], personality);
      out.integer(1, distanceEncoding(isWide));
    }
    if (isLoaded) out.integer(1, distanceEncoding(isWide));
    this.write('def_cfa', [dwarfNumber(registers, stackPointer), entryOffset], NO_POSITION);
    if (entryOffset > 0) this.write('offset', [dwarf, -entryOffset], NO_POSITION);
    this.endEntry(length);
    return start;
  }

  private address(kind: FixupKind, target: Expr): void {
    this.section.addFixup(kind, target, NO_POSITION);
    this.section.bytes.integer(kind.size, 0);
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
