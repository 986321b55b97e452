import { readdirSync } from 'node:fs';

/** Four threads at this much less priority still get a third of a core that they share with an ordinary one. */
const STEP = 10;
const LOWEST = 19;

/**
 * V8 optimises on up to four threads at once, however few cores there are, and the thread that compiles then waits its
 * turn among them. This puts it first. Only Linux gives each thread a priority of its own.
 */
export function putOtherThreadsLast(): void {
  if (process.platform !== 'linux') return;
  const { getPriority, setPriority } = process.getBuiltinModule('node:os');
  try {
    const priority = Math.min(getPriority() + STEP, LOWEST);
    for (const thread of readdirSync('/proc/self/task').map(Number)) {
      if (thread !== process.pid) setPriority(thread, priority);
    }
  } catch {
    // A sandbox may forbid this, which costs only time.
  }
}
