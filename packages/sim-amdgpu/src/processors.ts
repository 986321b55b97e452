/** Dense: tables have a column for each. CDNA descends from GFX9, and so comes before GFX10. */
export enum Gen {
  GFX8,
  GFX9,
  GFX90A,
  GFX942,
  GFX950,
  GFX10,
  GFX11,
  GFX11_5,
  GFX12,
}

export const isGfx9 = (gen: Gen): boolean => gen >= Gen.GFX9 && gen < Gen.GFX10;
export const isCdna = (gen: Gen): boolean => gen >= Gen.GFX90A && gen < Gen.GFX10;
/** The hardware points each wave at its own scratch memory. */
export const hasArchitectedScratch = (gen: Gen): boolean => gen >= Gen.GFX942 && gen !== Gen.GFX10;

export interface Processor {
  readonly name: string;
  readonly gen: Gen;
  /** The low byte of an ELF header's flags. */
  readonly machine: number;
}

export const PROCESSORS: readonly Processor[] = [
  { name: 'gfx803', gen: Gen.GFX8, machine: 0x2a },
  { name: 'gfx900', gen: Gen.GFX9, machine: 0x2c },
  { name: 'gfx90a', gen: Gen.GFX90A, machine: 0x3f },
  { name: 'gfx942', gen: Gen.GFX942, machine: 0x4c },
  { name: 'gfx950', gen: Gen.GFX950, machine: 0x4f },
  { name: 'gfx1030', gen: Gen.GFX10, machine: 0x36 },
  { name: 'gfx1100', gen: Gen.GFX11, machine: 0x41 },
  { name: 'gfx1150', gen: Gen.GFX11_5, machine: 0x43 },
  { name: 'gfx1151', gen: Gen.GFX11_5, machine: 0x4a },
  { name: 'gfx1200', gen: Gen.GFX12, machine: 0x48 },
  { name: 'gfx1201', gen: Gen.GFX12, machine: 0x4e },
];
