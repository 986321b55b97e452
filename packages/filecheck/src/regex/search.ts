// Finds the leftmost, longest match of a list of pieces, and gives each piece in turn as much of it as it can take.
// Backtracking needs no set-up and settles an ordinary line in a few steps, so it goes first, on an allowance that
// is linear in the input. When that is spent the automaton takes over. Back-references are beyond any automaton:
// they get a far larger allowance, and then an error.
import { CheckError, type ByteString } from '../source.js';
import { anchorHolds, Automaton } from './automaton.js';
import type { Piece, Term } from './syntax.js';

const ALLOWANCE = { initial: 2000, perByte: 16 };
const ALLOWANCE_WITH_BACK_REFERENCES = { initial: 50_000_000, perByte: 1000 };

const isTerm = (piece: Piece): piece is Term => piece.kind !== 'back-reference';

const automata = new WeakMap<Term, Automaton>();

/** Notes the ways in which a choice or a repeat can match at `position`. Returns the number of steps taken. */
function pushEnds(term: Term, text: ByteString, position: number, next: number, choices: number[]): number {
  let automaton = automata.get(term);
  if (!automaton) automata.set(term, (automaton = new Automaton([term])));
  return automaton.forEachEnd(text, position, (end) => choices.push(next, end));
}

/** Where each piece starts, then where the last one ends. */
export function search(pieces: readonly Piece[], text: ByteString): number[] | undefined {
  const first = pieces[0];
  const isRegular = pieces.every(isTerm);
  const { initial, perByte } = isRegular ? ALLOWANCE : ALLOWANCE_WITH_BACK_REFERENCES;
  const bounds = new Array<number>(pieces.length + 1).fill(0);
  /** Pairs of a piece's index and a position to try it at, the most preferred last. */
  const choices: number[] = [];
  let best: number[] | undefined;
  let steps = 0;

  for (let start = 0; start <= text.length && !best; start++) {
    if (first.kind === 'text' && (start = text.indexOf(first.text, start)) < 0) break;
    choices.push(0, start);
    while (choices.length > 0) {
      if (++steps > initial + perByte * start) {
        if (isRegular) return new Automaton(pieces).search(text, start);
        throw new CheckError('this pattern reuses text from its own line, and has too many ways to match to try them');
      }
      const position = choices.pop() as number;
      const index = choices.pop() as number;
      bounds[index] = position;
      if (index === pieces.length) {
        if (!best || position > best[index]) best = bounds.slice();
        continue;
      }
      const piece = pieces[index];
      switch (piece.kind) {
        case 'text':
          if (text.startsWith(piece.text, position)) choices.push(index + 1, position + piece.text.length);
          break;
        case 'run': {
          const limit = Math.min(text.length, position + piece.max);
          for (let end = position; ; end++, steps++) {
            if (end - position >= piece.min) choices.push(index + 1, end);
            if (end === limit || piece.set[text.charCodeAt(end)] === 0) break;
          }
          break;
        }
        case 'anchor':
          if (anchorHolds(piece.anchor, text, position)) choices.push(index + 1, position);
          break;
        case 'back-reference': {
          const earlier = text.slice(bounds[index - piece.from], bounds[index - piece.to]);
          if (text.startsWith(earlier, position)) choices.push(index + 1, position + earlier.length);
          break;
        }
        default:
          steps += pushEnds(piece, text, position, index + 1, choices);
      }
    }
  }
  return best;
}
