// What a client and a server say to each other, over any stream of bytes. A message is a line with a JSON array. One of
// its items may be `{ "bytes": N }`, which stands for the N bytes that follow the line.
import type { Writable } from 'node:stream';
import type { ToolIO } from '@gisel/filecheck/runner';
import type { Files } from '../host.js';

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
  Greeting | Call | ['stdout' | 'stderr', Uint8Array] | ['exit', status: number] | ['refused'];

const LONGEST_LINE = 1 << 24;

export function send(stream: Writable, message: ClientMessage | ServerMessage): void {
  const items: readonly unknown[] = message;
  const bytes = items.find((item) => item instanceof Uint8Array);
  const line = `${JSON.stringify(bytes ? items.map((item) => (item === bytes ? { bytes: bytes.length } : item)) : items)}\n`;
  stream.write(bytes ? Buffer.concat([Buffer.from(line), bytes]) : line);
}

export class MessageReader<Message> {
  private line: Buffer[] = [];
  private lineLength = 0;
  /** A message whose bytes have not all come. */
  private partial: { readonly items: unknown[]; readonly bytes: Buffer; filled: number } | undefined;

  /** Gives the messages that a chunk completes. It throws if they are of some other protocol. */
  read(chunk: Buffer): Message[] {
    const messages: Message[] = [];
    for (let rest = chunk; rest.length > 0;) {
      if (!this.partial) rest = this.readLine(rest);
      const { partial } = this;
      if (!partial) break;
      const count = rest.copy(partial.bytes, partial.filled);
      rest = rest.subarray(count);
      if ((partial.filled += count) < partial.bytes.length) break;
      messages.push(partial.items as Message);
      this.partial = undefined;
    }
    return messages;
  }

  /** Gives what follows the line. */
  private readLine(chunk: Buffer): Buffer {
    const end = chunk.indexOf('\n') + 1 || chunk.length;
    this.line.push(chunk.subarray(0, end));
    if ((this.lineLength += end) > LONGEST_LINE) throw new RangeError('a line is too long');
    if (chunk[end - 1] === 0x0a) {
      const items = JSON.parse(Buffer.concat(this.line).toString()) as ({ bytes?: number } | null)[];
      const at = items.findIndex((item) => typeof item?.bytes === 'number');
      const bytes = Buffer.allocUnsafe(items[at]?.bytes ?? 0);
      this.partial = { items: items.map((item, i) => (i === at ? bytes : item)), bytes, filled: 0 };
      this.line = [];
      this.lineLength = 0;
    }
    return chunk.subarray(end);
  }
}
