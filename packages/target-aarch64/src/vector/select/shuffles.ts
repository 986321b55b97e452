// Shuffles: one instruction if the mask has its pattern, at these lanes or at wider ones; else a few moves, or a table.
import { type Builder, G, type Instr, type LLT, type Reg } from '@gisel/core';
import { type Emitter, times } from '@gisel/core/target';
import { laneLetter } from '../../instructions/vector-shapes.js';
import { isUndefined, packLanes } from '../build.js';
import { DUP } from '../opcodes.js';
import { filling } from '../types.js';
import { emitConstant } from './constants.js';
import { type Result, at, emit, enlarged, lowPart, onBytes, sourceOf, splatIn } from './operands.js';

/** A lane of the result. Any lane of a splat will do, so there it has no index. */
type Pick = { readonly source: Reg; readonly index?: number } | undefined;

/** Which lane of two sources of `n` lanes an instruction puts in lane `i`. */
type Pattern = (i: number, n: number) => number;

const PERMUTATIONS = Object.entries<Pattern>({
  ZIP1: (i, n) => (i >> 1) + (i & 1) * n,
  ZIP2: (i, n) => (i >> 1) + (i & 1) * n + n / 2,
  UZP1: (i) => 2 * i,
  UZP2: (i) => 2 * i + 1,
  TRN1: (i, n) => (i & ~1) + (i & 1) * n,
  TRN2: (i, n) => (i | 1) + (i & 1) * n,
});

/** More lanes than this are quicker to look up in a table. */
const MOST_MOVES = 2;

const holds = (pick: Pick, source: Reg, index: number): boolean =>
  !pick || (pick.source === source && (pick.index ?? index) === index);

const sourcesIn = (picks: readonly Pick[]): Reg[] => [...new Set(picks.flatMap((pick) => pick?.source ?? []))];

/** The two sources with which the pattern gives these lanes. */
function match(picks: readonly Pick[], pattern: Pattern): Reg[] | undefined {
  const [n, sources] = [picks.length, sourcesIn(picks)];
  const pairs = sources.flatMap((first) => sources.map((second) => [first, second]));
  return pairs.find((pair) =>
    picks.every((pick, i) => holds(pick, pair[Number(pattern(i, n) >= n)], pattern(i, n) % n)),
  );
}

/** The same shuffle of lanes that are twice as wide, if it is one. */
function paired(picks: readonly Pick[]): Pick[] | undefined {
  const wide = times(picks.length / 2, (i): Pick => {
    const pick = picks[2 * i] ?? picks[2 * i + 1];
    return pick?.index === undefined ? pick : { source: pick.source, index: pick.index >> 1 };
  });
  const agrees = (pick: Pick, i: number): boolean => {
    const { source = 0, index = 0 } = wide[i >> 1] ?? {};
    return holds(pick, source, 2 * index + (i & 1));
  };
  return picks.every(agrees) ? wide : undefined;
}

function inOneInstruction(b: Builder, result: Reg, type: LLT, picks: readonly Pick[]): Reg | undefined {
  const first = picks.find(Boolean);
  const { source = 0, index = 0 } = first ?? {};
  const same = match(picks, (i) => i);
  if (same) return b.copy(result, same[0]);
  if (picks.every((pick) => holds(pick, source, index)))
    return emit(b, at('DUP', type, 'e'), result, enlarged(b, source), index);
  for (const bits of [16, 32, 64]) {
    const reversed = bits > type.elementBits && match(picks, (i) => i ^ (bits / type.elementBits - 1));
    if (reversed) return emit(b, at(`REV${bits}`, type), result, reversed[0]);
  }
  for (const [mnemonic, pattern] of PERMUTATIONS) {
    const sources = match(picks, pattern);
    if (sources) return emit(b, at(mnemonic, type), result, ...sources);
  }
  for (let start = 1; start < type.lanes; start++) {
    const sources = match(picks, (i) => start + i);
    if (sources) return emit(b, onBytes('EXT', type), result, ...sources, start * type.element.bytes);
  }
  return undefined;
}

/** The source that has the most lanes in place already, and the lanes that it lacks. */
function bestBase(picks: readonly Pick[]): { base: Reg; lacking: number[] } {
  const lacking = (base: Reg): number[] => picks.flatMap((pick, i) => (holds(pick, base, i) ? [] : i));
  return sourcesIn(picks)
    .map((base) => ({ base, lacking: lacking(base) }))
    .reduce((best, each) => (each.lacking.length < best.lacking.length ? each : best));
}

function byMoves(b: Builder, result: Reg, type: LLT, picks: readonly Pick[]): void {
  const { base, lacking } = bestBase(picks);
  const move = (sofar: Reg, i: number): Reg => {
    const { source = base, index = 0 } = picks[i] ?? {};
    return emit(b, `INSv${laneLetter(type)}e`, undefined, sofar, i, enlarged(b, source), index);
  };
  lowPart(b, result, lacking.reduce(move, enlarged(b, base)), type.bits);
}

/** `tbl` gives 0 for an index past its table, and `tbx` leaves that byte as it is. */
function byTable(b: Builder, result: Reg, type: LLT, picks: readonly Pick[], isZero: (source: Reg) => boolean): void {
  const size = type.element.bytes;
  const lookUp = (dst: Result, table: Reg, ...kept: Reg[]): Reg => {
    const indices = times(type.bytes, (byte) => {
      const pick = picks[Math.floor(byte / size)];
      return BigInt(pick?.source === table ? (pick.index ?? 0) * size + (byte % size) : 0xff);
    });
    const constant = emitConstant(b, undefined, type.bits, packLanes(indices, 8));
    return emit(b, onBytes(kept.length > 0 ? 'TBX1' : 'TBL1', type), dst, ...kept, enlarged(b, table), constant);
  };
  const sources = sourcesIn(picks);
  const tables = sources.filter((source) => !isZero(source));
  const staying = sources.find((source) => picks.every((pick, i) => pick?.source !== source || holds(pick, source, i)));
  if (tables.length === 1) lookUp(result, tables[0]);
  else if (staying) lookUp(result, sources[Number(sources[0] === staying)], staying);
  else lookUp(result, sources[1], lookUp(undefined, sources[0]));
}

function picksOf(mi: Instr): Pick[] {
  const { lanes } = mi.type(0);
  const isSplat = (reg: Reg): boolean => sourceOf(mi, reg)?.opcode === DUP || !Number.isNaN(splatIn(mi, reg));
  const sources = mi.regs(1, 3).map((reg) => ({ reg, isAny: isUndefined(mi.fn.regs, reg), isSplat: isSplat(reg) }));
  return mi.object(3, 'shuffle-mask').lanes.map((lane) => {
    const source = sources[Number(lane >= lanes)];
    return lane < 0 || source.isAny
      ? undefined
      : { source: source.reg, index: source.isSplat ? undefined : lane % lanes };
  });
}

export const selectShuffle: Emitter = (b, { root }) => {
  const result = root.reg(0);
  let [type, picks] = [root.type(0), picksOf(root)];
  if (!picks.some(Boolean)) {
    b.insert(G.IMPLICIT_DEF, [result]);
    return;
  }
  while (!inOneInstruction(b, result, type, picks)) {
    const wide = type.lanes > 2 ? paired(picks) : undefined;
    if (wide) [type, picks] = [filling(type.bits, 2 * type.elementBits), wide];
    else {
      if (bestBase(picks).lacking.length <= MOST_MOVES) byMoves(b, result, type, picks);
      else byTable(b, result, type, picks, (source) => splatIn(root, source) === 0);
      return;
    }
  }
};
