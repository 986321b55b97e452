// The server's side of one connection: runs a client's command, with the client for its files.
import type { Duplex } from 'node:stream';
import { CommandExit, messageOf } from '../errors.js';
import type { Files } from '../host.js';
import type { ThreadPool } from '../jobs/thread-pool.js';
import { TIMEOUT_MS } from './limits.js';
import type { Secrets } from './named-pipe.js';
import { runResident } from './resident.js';
import {
  type Answer,
  type Call,
  type ClientMessage,
  FROM_CLIENT,
  MessageReader,
  ProtocolError,
  type Request,
  type ServerMessage,
  send,
} from './wire.js';

export interface ServerContext {
  readonly pool: ThreadPool;
  readonly secrets?: Secrets;
  /** Why the server does not run this, if it does not. */
  refusalOf(request: Request): string | undefined;
}

const GONE: Answer = ['failed', 'the client has gone', 1];

const toBytes = (data: string | Uint8Array): Uint8Array => (typeof data === 'string' ? Buffer.from(data) : data);

/** Settles once the connection has closed and its command has ended. */
export async function serveClient(stream: Duplex, context: ServerContext): Promise<void> {
  const { pool, secrets } = context;
  const reader = new MessageReader(FROM_CLIENT);
  const disconnection = new AbortController();
  const { signal } = disconnection;
  const unanswered: ((answer: Answer) => void)[] = [];
  let command: Promise<void> | undefined;
  let isKnown = !secrets;

  /** Whatever the client sends from now on is dropped, and it is cut off if it does not close its own end. */
  function end(last: ServerMessage): void {
    if (!stream.writable) return;
    if (isKnown) send(stream, last);
    stream.end();
    abandon();
    clearTimeout(timer);
    timer = setTimeout(() => stream.destroy(), TIMEOUT_MS);
  }

  function abandon(): void {
    disconnection.abort();
    for (const resolve of unanswered.splice(0)) resolve(GONE);
  }

  async function call(...message: Call): Promise<Uint8Array> {
    send(stream, message);
    const answer = signal.aborted ? GONE : await new Promise<Answer>((resolve) => unanswered.push(resolve));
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
    const refusal = context.refusalOf(request);
    if (refusal !== undefined) {
      end(['refused', refusal]);
      return;
    }
    const status = await runResident(request.args, () => ({ files, pool, signal }), {
      cwd: request.cwd,
      env: request.env,
      stdout: (data) => send(stream, ['stdout', toBytes(data)]),
      stderr: (data) => send(stream, ['stderr', toBytes(data)]),
    });
    end(['exit', status]);
  }

  function receive(message: ClientMessage): void {
    if (message[0] === 'hello' && !isKnown && message[1] === secrets?.client) {
      isKnown = true;
      send(stream, ['hello', secrets.server]);
    } else if (message[0] === 'run' && isKnown && !command) {
      clearTimeout(timer);
      command = run(message[1]).catch(() => void stream.destroy());
    } else if (message[0] !== 'hello' && message[0] !== 'run' && unanswered.length > 0) unanswered.shift()?.(message);
    else throw new ProtocolError('a message is out of turn');
  }

  // A connection that asks for nothing must not keep the server from ending.
  let timer = setTimeout(end, TIMEOUT_MS, ['refused', `no request came in ${TIMEOUT_MS / 1000} seconds`]);
  stream.on('data', (chunk: Buffer) => {
    try {
      if (stream.writable) reader.read(chunk).forEach(receive);
    } catch (error) {
      end(['refused', error instanceof ProtocolError ? error.message : `internal error: ${messageOf(error)}`]);
    }
  });
  await new Promise((resolve) => stream.on('error', () => undefined).on('close', resolve));
  clearTimeout(timer);
  abandon();
  await command;
}
