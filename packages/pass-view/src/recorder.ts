import {
  type CombineOptions,
  type GlobalFunction,
  type MachineFunction,
  type PassListener,
  type Plugin,
  formatBody,
  fromByteString,
} from '@gisel/core';
import { diffArrays } from 'diff';
import type { FunctionTrace, Hunk, PassTrace } from './trace.js';

/** Comparing takes quadratic time in the number of changes. Beyond this many, all lines count as changed. */
const MOST_EDITS = 2000;

export interface RecorderOptions {
  /** The names of the functions to record. By default, all. */
  readonly only?: readonly string[];
}

/** Give it to a pipeline as its `listener` and as one of its `plugins`. */
export class PassRecorder implements PassListener, Plugin {
  readonly name = 'pass-recorder';
  readonly functions: FunctionTrace[] = [];
  readonly combines: CombineOptions = { onFire: this.noteRule.bind(this) };
  private readonly rules = new Map<string, number>();
  /** At -O3 the passes go from one function to another and back, and the last ones work on a copy. */
  private readonly records = new WeakMap<GlobalFunction, { history: PassTrace[]; lines: string[] }>();

  constructor(private readonly options: RecorderOptions = {}) {}

  before(): void {
    this.rules.clear();
  }

  after(pass: string, fn: MachineFunction | undefined): void {
    if (!fn) return;
    const name = fromByteString(fn.name);
    if (this.options.only?.includes(name) === false) return;
    let record = this.records.get(fn.symbol);
    if (!record || pass === 'irtranslator') {
      this.records.set(fn.symbol, (record = { history: [], lines: [] }));
      this.functions.push({ name, passes: record.history });
    }
    const lines = formatBody(fn).split('\n').filter(Boolean);
    const rules = [...this.rules].sort(([, a], [, b]) => b - a);
    record.history.push({ name: pass, hunks: compare(record.lines, lines), rules });
    record.lines = lines;
  }

  private noteRule(rule: string): void {
    this.rules.set(rule, (this.rules.get(rule) ?? 0) + 1);
  }
}

function compare(before: string[], after: string[]): Hunk[] {
  const changes = diffArrays(before, after, { maxEditLength: MOST_EDITS });
  if (!changes) return [{ kept: 0, removed: before.length, added: after }];
  const hunks = [{ kept: 0, removed: 0, added: [] as string[] }];
  for (const { added, removed, value } of changes) {
    const last = hunks[hunks.length - 1];
    if (added) last.added = last.added.concat(value);
    else if (removed) last.removed += value.length;
    else hunks.push({ kept: value.length, removed: 0, added: [] });
  }
  return hunks;
}
