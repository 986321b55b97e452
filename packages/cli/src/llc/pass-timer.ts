/** Adds up the time of each pass, for `-time-passes`. */
export class PassTimer {
  private readonly totals = new Map<string, number>();
  private readonly created = performance.now();
  private started = 0;

  start(): void {
    this.started = performance.now();
  }

  stop(pass: string): void {
    this.totals.set(pass, (this.totals.get(pass) ?? 0) + performance.now() - this.started);
  }

  report(): string {
    const total = performance.now() - this.created;
    const inPasses = [...this.totals.values()].reduce((sum, ms) => sum + ms, 0);
    const rows: [string, number][] = [...this.totals, ['outside passes', total - inPasses], ['total', total]];
    const format = ([name, ms]: [string, number]): string =>
      `${ms.toFixed(1).padStart(9)} ms ${((100 * ms) / total).toFixed(1).padStart(5)}%  ${name}\n`;
    return rows.map(format).join('');
  }
}
