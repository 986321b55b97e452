// The server's side of one connection: runs a client's command, with the client for its files.
import type { Duplex } from 'node:stream';
import { CommandExit } from '../errors.js';
import type { Files } from '../host.js';
import type { ThreadPool } from '../jobs/thread-pool.js';
import type { Secrets } from './named-pipe.js';
import { runResident } from './resident.js';
import { type Answer, type Call, type ClientMessage, MessageReader, type Request, send } from './wire.js';

/** A connection that asks for nothing must not keep the server from ending. */
const PATIENCE_MS = 10_000;

const toBytes = (data: string | Uint8Array): Uint8Array => (typeof data === 'string' ? Buffer.from(data) : data);

export function serveClient(
  stream: Duplex,
  pool: ThreadPool,
  accepts: (request: Request) => boolean,
  secrets: Secrets | undefined,
): void {
  const reader = new MessageReader<ClientMessage>();
  const departure = new AbortController();
  const unanswered: ((answer: Answer) => void)[] = [];
  const GONE: Answer = ['failed', 'the client has gone', 1];
  let hasAsked = false;
  let isKnown = !secrets;

  async function call(...message: Call): Promise<Uint8Array> {
    send(stream, message);
    const answer = departure.signal.aborted ? GONE : await new Promise<Answer>((resolve) => unanswered.push(resolve));
    if (answer[0] === 'failed') throw new CommandExit(answer[1], answer[2]);
    return answer[1] ?? new Uint8Array();
  }

  const files: Files = {
    checkOutputs: async (inputs, outputs) => {
      await call('checkOutputs', inputs, outputs);
    },
    checkPage: async (name) => {
      await call('checkPage', name);
    },
    read: (name) => call('read', name),
    write: async (name, data, isExecutable) => {
      await call('write', name, toBytes(data), isExecutable);
    },
  };

  async function run(request: Request): Promise<void> {
    if (!accepts(request)) {
      send(stream, ['refused']);
      return;
    }
    const status = await runResident(request.args, () => ({ files, pool, signal: departure.signal }), {
      cwd: request.cwd,
      env: request.env,
      stdout: (data) => send(stream, ['stdout', toBytes(data)]),
      stderr: (data) => send(stream, ['stderr', toBytes(data)]),
    });
    send(stream, ['exit', status]);
  }

  function receive(message: ClientMessage): void {
    if (secrets && message[0] === 'hello' && message[1] === secrets.client) {
      isKnown = true;
      send(stream, ['hello', secrets.server]);
      return;
    }
    if (!isKnown || message[0] === 'hello') throw new Error('the client is a stranger');
    if (message[0] !== 'run') return unanswered.shift()?.(message);
    if (hasAsked) return void stream.destroy();
    hasAsked = true;
    clearTimeout(timer);
    run(message[1]).then(
      () => stream.end(),
      () => stream.destroy(),
    );
  }

  const timer = setTimeout(() => stream.destroy(), PATIENCE_MS);
  stream.on('data', (chunk: Buffer) => {
    try {
      reader.read(chunk).forEach(receive);
    } catch {
      stream.destroy();
    }
  });
  stream.on('error', () => undefined);
  stream.on('close', () => {
    clearTimeout(timer);
    departure.abort();
    for (const resolve of unanswered.splice(0)) resolve(GONE);
  });
}
