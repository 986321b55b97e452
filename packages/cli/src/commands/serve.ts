// `gisel serve`: stays resident, and compiles for the commands that have GISEL_SERVER set.
import { createServer, type Socket } from 'node:net';
import { availableParallelism } from 'node:os';
import type { ToolIO } from '@gisel/filecheck/runner';
import { count, joined, parseCommandLine, text, VERSION } from '../command-line.js';
import { CommandExit } from '../errors.js';
import { SIGNALS } from '../interrupts.js';
import { ThreadPool } from '../jobs/thread-pool.js';
import { Installation } from '../serve/installation.js';
import { MOST_COMMANDS } from '../serve/limits.js';
import { type Listening, listenPrivately } from '../serve/listen.js';
import { serveClient } from '../serve/session.js';
import { OTHER_VERSION, type Request } from '../serve/wire.js';

const IDLE_SECONDS = 900;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const SYNTAX = {
  name: 'serve',
  description: 'Stays warm, and compiles for each gisel llc and gisel build that has GISEL_SERVER set to its socket.',
  operands: '',
  flags: {
    socket: text('path', 'where to listen'),
    idle: count(`end after this many seconds without a client, or with 0 never (default: ${IDLE_SECONDS})`),
    j: joined(count('use at most this many threads (default: one for each core)')),
  },
};

export async function run(args: readonly string[], io: ToolIO): Promise<number> {
  const { socket: path, idle = IDLE_SECONDS, j } = parseCommandLine(SYNTAX, args, io).flags;
  if (!path) throw new CommandExit('say where to listen, with --socket=PATH');
  const installation = new Installation();
  const pool = new ThreadPool(j || availableParallelism());
  const clients = new Set<Socket>();
  const server = createServer();
  let timer: NodeJS.Timeout | undefined;
  let listening: Listening | undefined;

  /** The server ends when its last client has. */
  function stopListening(): void {
    listening?.remove();
    server.close();
  }
  function stop(): void {
    stopListening();
    for (const client of clients) client.destroy();
  }
  function watchIdleness(): void {
    clearTimeout(timer);
    if (clients.size === 0 && idle > 0) timer = setTimeout(stop, Math.min(1000 * idle, LONGEST_TIMER_MS)).unref();
  }
  function refusalOf({ version, root }: Request): string | undefined {
    if (installation.isUnchanged())
      return version === VERSION && root === installation.root ? undefined : OTHER_VERSION;
    io.stderr('gisel serve: note: gisel has changed on disk, so this server ends\n');
    stopListening();
    return OTHER_VERSION;
  }

  server.on('connection', (client) => {
    // Whoever comes before the socket is in its place is no client.
    if (!listening) return void client.destroy();
    clients.add(client);
    client.on('close', () => {
      clients.delete(client);
      watchIdleness();
    });
    watchIdleness();
    const full = clients.size > MOST_COMMANDS ? `the server has its limit of ${MOST_COMMANDS} clients` : undefined;
    void serveClient(client, { pool, secrets: listening.secrets, refusalOf: (request) => full ?? refusalOf(request) });
  });
  // A connection that cannot be accepted, for want of descriptors, is closed, and its client compiles by itself.
  server.on('error', () => undefined);
  const closed = new Promise((resolve) => server.on('close', resolve));
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    listening = await listenPrivately(server, path);
    watchIdleness();
    await closed;
    return 0;
  } finally {
    for (const signal of SIGNALS) process.off(signal, stop);
    stop();
    pool.close();
  }
}
