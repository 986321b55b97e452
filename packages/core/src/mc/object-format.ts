// What the machine-code layer asks of a format of object files.
import type { FixupKind } from '../contracts/encoding.js';
import type { McSymbol, Section } from '../contracts/mc-symbols.js';
import type { SectionContents } from './section-contents.js';

/** The sections that the compiler itself puts things in. */
export type StandardSections = Readonly<
  Record<
    | ('code' | 'constants' | 'relocatedConstants' | 'data' | 'zeros' | 'threadData' | 'threadZeros')
    | ('constructors' | 'destructors' | 'unwind' | 'comment')
    | ('debugAbbrev' | 'debugInfo' | 'debugRanges' | 'debugLine' | 'debugFrame'),
    Section
  >
>;

/** How a format names and spells sections, in assembly and object files alike. */
export interface SectionScheme {
  readonly sections: StandardSections;
  /** The standard section whose type and flags this name implies. */
  impliedBy(name: string): Section | undefined;
}

export interface ObjectFormat extends SectionScheme {
  canRelocate(kind: FixupKind, modifier: string | undefined): boolean;
}

/** A fixup that is left to the linker. The bias of its kind is in `addend`. */
export interface Relocation {
  readonly offset: number;
  readonly kind: FixupKind;
  readonly modifier: string | undefined;
  readonly symbol: McSymbol;
  readonly addend: number;
}

/** A whole file, with every size and offset settled. Each symbol's size is a number, and any value is a constant. */
export interface ObjectContents {
  readonly sections: readonly SectionContents[];
  readonly symbols: readonly McSymbol[];
  readonly relocations: ReadonlyMap<SectionContents, readonly Relocation[]>;
}
