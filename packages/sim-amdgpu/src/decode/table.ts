// Where rows sit in the opcode spaces. A row gives its opcode for GFX8, GFX9, GFX10 and GFX11; the last one given holds
// for the later generations, and `_` marks one that lacks the instruction. A row has the oldest of its mnemonics.
import type { Gen } from '../processors.js';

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
  readonly opcodes: readonly number[];
}

export interface Row {
  readonly name: string;
  readonly places: readonly Place[];
}

export const _ = NaN;

export const placesIn =
  (encoding: Encoding) =>
  (...opcodes: number[]): Place[] => [{ encoding, opcodes }];

export const offsetBy = (places: readonly Place[], distance: number): Place[] =>
  places.map(({ encoding, opcodes }) => ({ encoding, opcodes: opcodes.map((opcode) => opcode + distance) }));

export const opcodeIn = ({ opcodes }: Place, gen: Gen): number => opcodes[Math.min(gen, opcodes.length - 1)];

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
