import {
  type CombineOptions,
  type Diagnostic,
  type GlobalFunction,
  type MachineFunction,
  type PassListener,
  type Plugin,
  type Target,
  formatBody,
  formatDiagnostic,
  fromByteString,
} from '@gisel/core';
import { diffLines } from './diff.js';
import { functionStarts } from './function-starts.js';
import { registerUnits } from './registers.js';
import type { FunctionTrace, Message, PassTrace, Trace } from './trace.js';

export interface RecorderOptions {
  /** The names of the functions to record. By default, all. */
  readonly only?: readonly string[];
}

interface History {
  /** Its place in `functions`. */
  readonly index: number;
  readonly passes: PassTrace[];
  /** As the last pass left it. */
  lines: readonly string[];
}

/** Give it to a pipeline as its `listener` and as one of its `plugins`. */
export class PassRecorder implements PassListener, Plugin {
  readonly name = 'pass-recorder';
  readonly functions: FunctionTrace[] = [];
  readonly combines: CombineOptions = { onFire: this.noteRule.bind(this) };
  private readonly rules = new Map<string, number>();
  /** At -O3 the passes go from one function to another and back, and the last ones work on a copy. */
  private readonly histories = new WeakMap<GlobalFunction, History>();
  private readonly symbols: GlobalFunction[] = [];
  private readonly messages: Message[] = [];
  private running: Pick<Message, 'function' | 'pass'> = {};
  private target: Target | undefined;

  constructor(private readonly options: RecorderOptions = {}) {}

  before(pass: string, symbol?: GlobalFunction): void {
    this.rules.clear();
    if (symbol && pass === 'irtranslator') this.histories.delete(symbol);
    this.running = { pass, function: symbol && this.historyOf(symbol)?.index };
  }

  after(pass: string, fn: MachineFunction | undefined): void {
    const history = fn && this.historyOf(fn.symbol);
    if (!history) return;
    this.target = fn.machine.target;
    const lines = formatBody(fn).split('\n').filter(Boolean);
    const rules = [...this.rules].sort(([, a], [, b]) => b - a);
    history.passes.push({ name: pass, hunks: diffLines(history.lines, lines), rules });
    history.lines = lines;
  }

  /** Keeps an error or a warning, with the function and the pass that it came from. */
  report(diagnostic: Diagnostic): void {
    const { severity, line, column } = diagnostic;
    this.messages.push({ severity, text: formatDiagnostic(diagnostic), line, column, ...this.running });
  }

  /** All that was recorded, with the assembly or MIR that came of it, if any did. */
  finish(output?: string): Trace {
    const names = this.symbols.map(({ name }) => name);
    const starts = functionStarts(names, output ?? '');
    const functions = this.functions.map((fn, i) => ({ ...fn, outputLine: starts[i] }));
    const registers = this.target && registerUnits(this.target.registers, functions, output);
    return { functions, output, messages: this.messages, registers };
  }

  private historyOf(symbol: GlobalFunction): History | undefined {
    const known = this.histories.get(symbol);
    if (known) return known;
    const name = fromByteString(symbol.name);
    if (this.options.only?.includes(name) === false) return undefined;
    const history: History = { index: this.functions.length, passes: [], lines: [] };
    this.histories.set(symbol, history);
    this.symbols.push(symbol);
    this.functions.push({ name, passes: history.passes });
    return history;
  }

  private noteRule(rule: string): void {
    this.rules.set(rule, (this.rules.get(rule) ?? 0) + 1);
  }
}
