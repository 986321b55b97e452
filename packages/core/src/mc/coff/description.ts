import type { RelocationTypes } from '../../contracts/elf.js';
import type { MachineFunction } from '../../ir/function.js';

/** The modifiers that COFF itself uses. A target lists them in `assembly.symbolForms` and in its relocations. */
export const Modifier = { fromImageBase: 'imgrel', fromSection: 'secrel32', sectionNumber: 'secidx' } as const;

/** What a target says about its COFF files. */
export interface CoffDescription {
  /** `IMAGE_FILE_MACHINE_`. */
  readonly machine: number;
  /** Whose linker and runtime the file is for. */
  readonly toolchain: 'gnu' | 'msvc';
  /** As in `ElfFormat`. A distance counts from the end of its field. */
  readonly relocations: Readonly<Record<string, RelocationTypes | undefined>>;
  /**
   * The modifier that asks for a pointer to a symbol in place of the symbol: its entry in the import table if it is
   * `dllimport`, and otherwise a `.refptr` that the file defines.
   */
  readonly pointerModifier: string;
  /** Whether it needs the part of Microsoft's runtime that `_fltused` brings in. */
  usesFloats(fn: MachineFunction): boolean;
}
