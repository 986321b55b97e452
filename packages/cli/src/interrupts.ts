// A signal that ends the process at once would leave a draft behind. While Node listens for one, it waits for the
// event loop instead, and so for the end of any synchronous work.
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

let hold: Promise<void> | undefined;

/** Puts off interrupts until the event loop has turned. A command that exits before that has done all its work. */
export function holdInterrupts(): void {
  hold ??= new Promise((resolve) => {
    const held = SIGNALS.filter((signal) => process.listenerCount(signal) === 0);
    const release = (received?: NodeJS.Signals): void => {
      for (const signal of held) process.off(signal, release);
      // Windows reports a closed console as SIGHUP, but cannot send that.
      if (received) process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : received);
      hold = undefined;
      resolve();
    };
    for (const signal of held) process.on(signal, release);
    // Between two of these, the loop is sure to look for signals.
    setImmediate(() => setImmediate(release));
  });
}

/** For a command that has more to do after writing a file. */
export async function allowInterrupts(): Promise<void> {
  await hold;
}
