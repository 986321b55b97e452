// What a client and a server say to each other, over any stream of bytes. A message is a line with a JSON array. One of
// its items may be `{ "bytes": N }`, which stands for the N bytes that follow the line.
import type { Writable } from 'node:stream';
import type { ToolIO } from '@gisel/filecheck/runner';
import type { Files } from '../host.js';
import { MAX_INPUT_BYTES } from '../process-io.js';
import { LONGEST_REQUEST } from './limits.js';
import { type Shape, boolean, bytes, integer, listOf, optional, record, string } from './shapes.js';

export interface Request {
  readonly version: string;
  /** The folder of the client's `@gisel/cli`. */
  readonly root: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: ToolIO['env'];
}

/** The client answers each, in order. */
export type Call = { [Name in keyof Files]: [Name, ...Parameters<Files[Name]>] }[keyof Files];
export type Answer = ['done', Uint8Array?] | ['failed', message: string, status: number];

/** Over a named pipe, the client and then the server begin with their secrets. */
type Greeting = ['hello', secret: string];

export type ClientMessage = Greeting | ['run', Request] | Answer;
export type ServerMessage =
  Greeting | Call | ['stdout' | 'stderr', Uint8Array] | ['exit', status: number] | ['refused', reason: string];

/** What one side may send. */
export interface Protocol<Message extends readonly [string, ...unknown[]]> {
  /** The items that follow each name. */
  readonly messages: Readonly<Record<Message[0], readonly Shape[]>>;
  readonly mostBytes: number;
}

const env = record({ GISEL_TRACE: optional(string), TMPDIR: optional(string) });

export const FROM_CLIENT: Protocol<ClientMessage> = {
  messages: {
    hello: [string],
    run: [record({ version: string, root: string, args: listOf(string), cwd: string, env })],
    done: [optional(bytes)],
    failed: [string, integer],
  },
  mostBytes: MAX_INPUT_BYTES,
};

export const FROM_SERVER: Protocol<ServerMessage> = {
  messages: {
    hello: [string],
    checkOutputs: [listOf(string), listOf(string)],
    checkPage: [string],
    read: [string],
    write: [string, bytes, boolean],
    stdout: [bytes],
    stderr: [bytes],
    exit: [integer],
    refused: [string],
  },
  mostBytes: 2 ** 32,
};

export const OTHER_VERSION = 'the server is of another version or installation';

export class ProtocolError extends Error {}

const tooLarge = (what: string, limit: number): ProtocolError =>
  new ProtocolError(`${what} is larger than the limit of ${limit / 2 ** 20} MiB`);
const unknownMessage = (): ProtocolError => new ProtocolError('a message is of another protocol or version');

function parseLine(line: string): unknown[] {
  try {
    const items: unknown = JSON.parse(line);
    if (Array.isArray(items)) return items;
  } catch {
    // It is no JSON at all.
  }
  throw unknownMessage();
}

const isPlaceholder = record({ bytes: (size) => integer(size) && Number(size) >= 0 });

export function send(stream: Writable, message: ClientMessage | ServerMessage): void {
  if (stream.writableEnded) return;
  const items: readonly unknown[] = message;
  const data = items.find((item) => item instanceof Uint8Array);
  const line = `${JSON.stringify(data ? items.map((item) => (item === data ? { bytes: data.length } : item)) : items)}\n`;
  stream.write(data ? Buffer.concat([Buffer.from(line), data]) : line);
}

export class MessageReader<Message extends readonly [string, ...unknown[]]> {
  private line: Buffer[] = [];
  private lineLength = 0;
  /** A message whose bytes have not all come. */
  private partial: { readonly items: unknown[]; readonly data: Buffer; filled: number } | undefined;

  constructor(private readonly protocol: Protocol<Message>) {}

  /** Gives the messages that a chunk completes. Anything else is a `ProtocolError`. */
  read(chunk: Buffer): Message[] {
    const messages: Message[] = [];
    for (let rest = chunk; rest.length > 0;) {
      if (!this.partial) rest = this.readLine(rest);
      const { partial } = this;
      if (!partial) break;
      const count = rest.copy(partial.data, partial.filled);
      rest = rest.subarray(count);
      if ((partial.filled += count) < partial.data.length) break;
      messages.push(partial.items as unknown as Message);
      this.partial = undefined;
    }
    return messages;
  }

  /** Gives what follows the line. */
  private readLine(chunk: Buffer): Buffer {
    const end = chunk.indexOf('\n') + 1 || chunk.length;
    this.line.push(chunk.subarray(0, end));
    if ((this.lineLength += end) > LONGEST_REQUEST) throw tooLarge('a request', LONGEST_REQUEST);
    if (chunk[end - 1] === 0x0a) {
      this.begin(parseLine(Buffer.concat(this.line).toString()));
      this.line = [];
      this.lineLength = 0;
    }
    return chunk.subarray(end);
  }

  private begin(items: unknown[]): void {
    const { messages, mostBytes } = this.protocol;
    const at = items.findIndex(isPlaceholder);
    const size = at < 0 ? 0 : (items[at] as { bytes: number }).bytes;
    if (size > mostBytes) throw tooLarge('a file', mostBytes);
    const data = Buffer.allocUnsafe(size);
    if (at >= 0) items[at] = data;
    const name = items[0] as Message[0];
    const isKnown = string(name) && Object.hasOwn(messages, name);
    if (!isKnown || !messages[name].every((shape, i) => shape(items[i + 1]))) throw unknownMessage();
    this.partial = { items, data, filled: 0 };
  }
}
