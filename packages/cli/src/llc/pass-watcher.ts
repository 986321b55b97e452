import { formatBody, fromByteString, type GlobalFunction, type MachineFunction, type PassListener } from '@gisel/core';
import type { Messages } from '../errors.js';
import type { Flags } from './flags.js';

/** Serves `-print-after-all`, `-time-passes` and `-debug-pass`. */
export class PassWatcher implements PassListener {
  /** In the order in which the passes first ran. */
  private readonly milliseconds = new Map<string, number>();
  private readonly created = process.uptime();
  private started = 0;

  constructor(
    private readonly flags: Flags,
    private readonly io: Messages,
    /** It is told of all that this is. */
    private readonly next?: PassListener,
  ) {}

  get isNeeded(): boolean {
    const { flags } = this;
    return this.next !== undefined || Boolean(flags['print-after-all'] || flags['time-passes'] || flags['debug-pass']);
  }

  before(pass: string, symbol?: GlobalFunction): void {
    this.next?.before?.(pass, symbol);
    this.started = process.uptime();
  }

  after(pass: string, fn: MachineFunction | undefined): void {
    this.milliseconds.set(pass, (this.milliseconds.get(pass) ?? 0) + millisecondsSince(this.started));
    this.next?.after?.(pass, fn);
    const only = this.flags['filter-print-funcs'];
    if (fn && this.flags['print-after-all'] && (only.length === 0 || only.includes(fromByteString(fn.name)))) {
      this.io.stderr(`# ${fromByteString(fn.name)} after ${pass}\n${formatBody(fn)}\n`);
    }
  }

  summary(): string {
    const { flags, milliseconds } = this;
    let text = flags['debug-pass'] ? `${['Pass Arguments:', ...milliseconds.keys()].join(' -')}\n` : '';
    if (!flags['time-passes']) return text;
    const total = millisecondsSince(this.created);
    const inPasses = [...milliseconds.values()].reduce((sum, ms) => sum + ms, 0);
    for (const [name, ms] of [...milliseconds, ['outside passes', total - inPasses], ['total', total]] as const) {
      text += `${ms.toFixed(1).padStart(9)} ms ${((100 * ms) / total).toFixed(1).padStart(5)}%  ${name}\n`;
    }
    return text;
  }
}

/** Unlike `performance`, this clock loads no module. */
const millisecondsSince = (uptime: number): number => 1000 * (process.uptime() - uptime);
