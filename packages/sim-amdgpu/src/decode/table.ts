// Where rows sit in the opcode spaces. A row has the oldest of its mnemonics.
import { Gen } from '../processors.js';

export type Encoding =
  | 'sop1'
  | 'sop2'
  | 'sopk'
  | 'sopc'
  | 'sopp'
  | 'smem'
  | 'vop1'
  | 'vop2'
  | 'vopc'
  | 'vop3'
  | 'vop3p'
  | 'vopd'
  | 'ds'
  | 'flat'
  | 'mubuf';

export interface Place {
  readonly encoding: Encoding;
  /** By `Gen`. NaN in one that lacks the instruction. */
  readonly opcodes: readonly number[];
}

export interface Row {
  readonly name: string;
  readonly places: readonly Place[];
}

const GENERATIONS = ['gfx8', 'gfx9', 'gfx90a', 'gfx942', 'gfx950', 'gfx10', 'gfx11', 'gfx115', 'gfx12'] as const;

/** An opcode holds from its generation until a descendant is named. `null` drops the instruction. */
export type ByGeneration = Readonly<Partial<Record<(typeof GENERATIONS)[number], number | null>>>;

function inEachGeneration(changes: ByGeneration): number[] {
  const opcodes: number[] = [];
  GENERATIONS.forEach((name, gen) => {
    const parent = name === 'gfx10' ? Gen.GFX9 : gen - 1;
    opcodes.push((name in changes ? changes[name] : opcodes.at(parent)) ?? NaN);
  });
  return opcodes;
}

/** A plain number is the opcode in every generation. */
export const placesIn =
  (encoding: Encoding) =>
  (opcode: number | ByGeneration): Place[] => [
    { encoding, opcodes: inEachGeneration(typeof opcode === 'number' ? { gfx8: opcode } : opcode) },
  ];

export const offsetBy = (places: readonly Place[], distance: number): Place[] =>
  places.map(({ encoding, opcodes }) => ({ encoding, opcodes: opcodes.map((opcode) => opcode + distance) }));

export const mapOpcodes = (places: readonly Place[], change: (opcode: number, gen: Gen) => number): Place[] =>
  places.map(({ encoding, opcodes }) => ({ encoding, opcodes: opcodes.map(change) }));

export const opcodeIn = ({ opcodes }: Place, gen: Gen): number => opcodes[gen];

/** Rows by generation, encoding and opcode. They are made on first use. */
export class Table<R extends Row> {
  private readonly indices: (Map<string, R> | undefined)[] = [];

  constructor(readonly rows: () => readonly R[]) {}

  find(gen: Gen, encoding: Encoding, opcode: number): R | undefined {
    const index = (this.indices[gen] ??= new Map(
      this.rows().flatMap((row) => row.places.map((place) => [`${place.encoding} ${opcodeIn(place, gen)}`, row])),
    ));
    return index.get(`${encoding} ${opcode}`);
  }
}
