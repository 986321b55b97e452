// Sections, symbols and addresses as machine code knows them, in no object format's terms.
import type { Visibility } from '../ir/symbols.js';

/** What a section holds. `zeros` take no room in the file, and the three lists are of functions that the loader calls. */
export type SectionType = 'bytes' | 'zeros' | 'note' | 'debug' | 'early-constructors' | 'constructors' | 'destructors';

/** Combine with `|`. */
export enum SectionFlag {
  /** It is in memory when the program runs. */
  Alloc = 0x1,
  Write = 0x2,
  Execute = 0x4,
  /** The linker may merge its equal entries, which are of `entrySize` bytes or, with `Strings`, end in a zero. */
  Merge = 0x8,
  Strings = 0x10,
  ThreadLocal = 0x20,
  /** The linker keeps it even if nothing refers to it. */
  Retain = 0x40,
  /** The linker leaves it out of the program. */
  Exclude = 0x80,
}

/** Two with the same name and group are one section. */
export interface Section {
  readonly name: string;
  /** A number is a type that the processor's ABI adds to the object format. */
  readonly type: SectionType | number;
  /** `SectionFlag`s. */
  readonly flags: number;
  readonly entrySize?: number;
  /** The comdat that it is kept or dropped with. */
  readonly group?: string;
}

export type Binding = 'local' | 'global' | 'weak';
export type SymbolType = 'none' | 'object' | 'function' | 'indirect-function' | 'thread-local';

/** A name for an address or a number. */
export class McSymbol {
  /** Unless something says, it is local if this file defines it, and global if not. */
  binding: Binding | undefined = undefined;
  visibility: Visibility = 'default';
  type: SymbolType = 'none';
  /** @internal Where a label stands, once the object file has it. */
  section: Section | undefined = undefined;
  /** @internal */
  offset = 0;
  /** @internal How many fragments of unsettled size lie before it. */
  fragmentsBefore = 0;
  /** @internal Where the format has atoms: the symbol that begins the one it is in. */
  atom: McSymbol | undefined = undefined;
  /** @internal What `name = value` gave it. */
  value: Expr | bigint | undefined = undefined;
  /** @internal */
  size: Expr | number = 0;
  /** @internal The linker allocates it, in a section that the format or the ABI reserves. */
  common: { readonly align: number; readonly reservedSection?: number } | undefined = undefined;
  /** @internal The symbol table lists it even if it is temporary or undefined. */
  isListed = false;

  /** @internal */
  constructor(
    /** One character is one byte. */
    readonly name: string,
    /** It only marks a place in this file, and stays out of the symbol table if it can. */
    readonly isTemporary: boolean,
  ) {}

  /** @internal */
  get isDefined(): boolean {
    return this.section !== undefined || this.value !== undefined || this.common !== undefined;
  }

  /** As far as is known at this point of the file. */
  get isLocal(): boolean {
    return this.binding === undefined ? this.isDefined || this.isTemporary : this.binding === 'local';
  }
}

/** `symbol + addend - base`, or the part or form of that which `modifier` names. */
export class Expr {
  constructor(
    readonly symbol: McSymbol,
    readonly addend: number = 0,
    /** The flag of a `SymbolRef`. It is a key in `assembly.symbolForms`, and in each row of `elf.relocations`. */
    readonly modifier?: string,
    readonly base?: McSymbol,
  ) {}

  withModifier(modifier: string | undefined): Expr {
    return new Expr(this.symbol, this.addend, modifier, this.base);
  }
}
