// Matches a list of terms by following every path at once, in time proportional to states times input.
// Threads are kept in order of POSIX preference: the earliest start, then the longest first term, the longest
// second, and so on. Two threads in one state have the same future, so the first to arrive keeps it.
import type { ByteString } from '../source.js';
import type { Anchor, ByteSet, Term } from './syntax.js';

type State = { visit: number } & (
  | { readonly kind: 'byte'; readonly byte: number; readonly next: State }
  | { readonly kind: 'set'; readonly set: ByteSet; readonly next: State }
  | { readonly kind: 'anchor'; readonly anchor: Anchor; readonly next: State }
  | { readonly kind: 'fork'; readonly targets: State[] }
  | { readonly kind: 'end-of-term'; readonly next: State | undefined }
);

/** Where each term that a thread has entered began, the latest first. */
interface Trail {
  readonly position: number;
  readonly start: number;
  readonly earlier: Trail | undefined;
}

const isWordAt = (text: ByteString, position: number): boolean => /\w/.test(text.charAt(position));

export function anchorHolds(anchor: Anchor, text: ByteString, position: number): boolean {
  if (anchor === 'line-start') return position === 0 || text[position - 1] === '\n';
  if (anchor === 'line-end') return position === text.length || text[position] === '\n';
  const isStart = anchor === 'word-start';
  return isWordAt(text, position) === isStart && isWordAt(text, position - 1) !== isStart;
}

const fork = (...targets: State[]): State & { kind: 'fork' } => ({ visit: 0, kind: 'fork', targets });

function compileAll(terms: readonly Term[], next: State): State {
  return terms.reduceRight((following, term) => compile(term, following), next);
}

function compileRepeat(min: number, max: number, next: State, compileBody: (next: State) => State): State {
  let entry = next;
  if (max === Infinity) {
    const loop = (entry = fork(next));
    loop.targets.push(compileBody(loop));
  } else {
    for (let i = min; i < max; i++) entry = fork(compileBody(entry), next);
  }
  for (let i = 0; i < min; i++) entry = compileBody(entry);
  return entry;
}

function compile(term: Term, next: State): State {
  switch (term.kind) {
    case 'text':
      for (let i = term.text.length; i-- > 0;) next = { visit: 0, kind: 'byte', byte: term.text.charCodeAt(i), next };
      return next;
    case 'anchor':
      return { visit: 0, kind: 'anchor', anchor: term.anchor, next };
    case 'choice':
      return { visit: 0, kind: 'fork', targets: term.branches.map((branch) => compileAll(branch, next)) };
    case 'run':
      return compileRepeat(term.min, term.max, next, (next) => ({ visit: 0, kind: 'set', set: term.set, next }));
    case 'repeat':
      return compileRepeat(term.min, term.max, next, (next) => compileAll(term.body, next));
  }
}

export class Automaton {
  private readonly entry: State;
  private visit = 0;
  private text: ByteString = '';
  private position = 0;
  /** The threads that wait for the byte at `position`. */
  private states: State[] = [];
  private trails: Trail[] = [];
  /** Set when the threads of the trail in hand reach the end of their term. */
  private endOfTerm: (State & { kind: 'end-of-term' }) | undefined;
  /** The best thread that has matched every term, ending at `position`. */
  private accepted: Trail | undefined;
  private readonly pending: State[] = [];

  constructor(terms: readonly Term[]) {
    let entry: State | undefined;
    for (const term of terms.toReversed()) entry = compile(term, { visit: 0, kind: 'end-of-term', next: entry });
    this.entry = entry ?? fork();
  }

  /** The first match at or after `from`: where each term starts, then where the last one ends. */
  search(text: ByteString, from: number): number[] | undefined {
    let best: Trail | undefined;
    this.reset(text, from);
    for (;;) {
      if (!best) this.startThread();
      best = this.accepted ?? best;
      if (this.position === text.length || (best && this.states.length === 0)) break;
      this.step(best?.start ?? Infinity);
    }
    const bounds: number[] = [];
    for (let trail = best; trail; trail = trail.earlier) bounds.push(trail.position);
    return best && bounds.reverse();
  }

  /** Reports the end of every match that starts at `from`, shortest first. Returns the number of steps taken. */
  forEachEnd(text: ByteString, from: number, report: (end: number) => void): number {
    let steps = 0;
    this.reset(text, from);
    this.startThread();
    for (;;) {
      if (this.accepted) report(this.position);
      steps += this.states.length;
      if (this.position === text.length || this.states.length === 0) return steps;
      this.step(from);
    }
  }

  private reset(text: ByteString, position: number): void {
    this.text = text;
    this.position = position;
    this.visit++;
    this.states = [];
    this.trails = [];
    this.accepted = undefined;
  }

  private startThread(): void {
    const trail = { position: this.position, start: this.position, earlier: undefined };
    this.follow(this.entry, trail);
    this.enterNextTerms(trail);
  }

  private step(latestStart: number): void {
    const { states, trails } = this;
    const byte = this.text.charCodeAt(this.position);
    this.reset(this.text, this.position + 1);
    for (let i = 0; i < states.length && trails[i].start <= latestStart; i++) {
      const state = states[i];
      if ((state.kind === 'byte' && state.byte === byte) || (state.kind === 'set' && state.set[byte] === 1)) {
        this.follow(state.next, trails[i]);
      }
      // Staying in a term is preferred to leaving it, so leaving waits for the last thread of this trail.
      if (trails.at(i + 1) !== trails[i]) this.enterNextTerms(trails[i]);
    }
  }

  private enterNextTerms(trail: Trail): void {
    while (this.endOfTerm) {
      const { next } = this.endOfTerm;
      this.endOfTerm = undefined;
      trail = { position: this.position, start: trail.start, earlier: trail };
      if (next) this.follow(next, trail);
      else this.accepted = trail;
    }
  }

  /** Goes from `first` to every state of the same term that can be reached without reading a byte. */
  private follow(first: State, trail: Trail): void {
    const { pending } = this;
    for (let state: State | undefined = first; state; state = pending.pop()) {
      if (state.visit === this.visit) continue;
      state.visit = this.visit;
      if (state.kind === 'fork') for (const target of state.targets) pending.push(target);
      else if (state.kind === 'end-of-term') this.endOfTerm = state;
      else if (state.kind !== 'anchor') {
        this.states.push(state);
        this.trails.push(trail);
      } else if (anchorHolds(state.anchor, this.text, this.position)) pending.push(state.next);
    }
  }
}
