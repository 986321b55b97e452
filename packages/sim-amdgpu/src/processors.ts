/** In order, and dense: tables have a column for each. */
export enum Gen {
  GFX8,
  GFX9,
  GFX10,
  GFX11,
}

export interface Processor {
  readonly name: string;
  readonly gen: Gen;
  /** The low byte of an ELF header's flags. */
  readonly machine: number;
}

export const PROCESSORS: readonly Processor[] = [
  { name: 'gfx803', gen: Gen.GFX8, machine: 0x2a },
  { name: 'gfx900', gen: Gen.GFX9, machine: 0x2c },
  { name: 'gfx1030', gen: Gen.GFX10, machine: 0x36 },
  { name: 'gfx1100', gen: Gen.GFX11, machine: 0x41 },
];
