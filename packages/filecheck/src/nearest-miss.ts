// Guesses which line a failed directive was meant for: the one that shares the most pairs of adjacent characters
// with the pattern's plain text. That is linear, and does not mind the gaps that regular expressions leave.
import type { Span } from './pattern.js';
import { foldCase, type ByteString } from './source.js';

const LEAST_SIMILARITY = 0.4;
/** Of two lines that are about as similar, the nearer one is likelier. */
const COST_PER_LINE = 0.002;
const MOST_LINES = 300;

function pairsOf(text: ByteString): Set<string> {
  const folded = foldCase(text);
  const pairs = new Set<string>();
  for (let i = 1; i < folded.length; i++) pairs.add(folded.slice(i - 1, i + 1));
  return pairs;
}

export function nearestMiss(outline: ByteString, input: ByteString, range: Span): Span | undefined {
  const wanted = pairsOf(outline);
  let best: Span | undefined;
  let bestScore = -Infinity;
  let start = range.start;
  for (const [distance, line] of input.slice(range.start, range.end).split('\n', MOST_LINES).entries()) {
    const pairs = [...pairsOf(line.trim())];
    const shared = pairs.filter((pair) => wanted.has(pair)).length;
    // What the line lacks counts for more than what it has besides, since a pattern may cover part of a line.
    const similarity = shared / (0.75 * wanted.size + 0.25 * pairs.length);
    const score = similarity - distance * COST_PER_LINE;
    if (similarity >= LEAST_SIMILARITY && score > bestScore) {
      best = { start: start + line.search(/[^ \t]/), end: start + line.length };
      bestScore = score;
    }
    start += line.length + 1;
  }
  return best;
}
