// The real process as a command's IO. It uses the descriptors directly, as Node's streams are slow to load.
import { fstatSync, readSync, writeSync } from 'node:fs';
import type { ToolIO } from '@gisel/filecheck/runner';
import { attempt, CommandExit } from './errors.js';

const CHUNK_SIZE = 1 << 18;
export const MAX_INPUT_BYTES = 1 << 28;

/** Gives the number of bytes moved, or 0 once the other end is gone. A descriptor that is not ready is waited for. */
function transfer(move: () => number): number {
  for (;;) {
    try {
      return move();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EPIPE' || code === 'EOF' || code === 'ECONNRESET') return 0;
      if (code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** A file that is too large is not read at all, and a stream no further than the limit. */
export function readAll(descriptor: number, name: string, failureStatus = 1): Uint8Array {
  // After a plain stat of a pipe, Node's next import does not follow links, and so loads a second copy of core.
  const size = Number(fstatSync(descriptor, { bigint: true }).size);
  let buffer = Buffer.allocUnsafe(Math.min(size, MAX_INPUT_BYTES) + CHUNK_SIZE);
  for (let length = 0; ;) {
    if (Math.max(size, length) > MAX_INPUT_BYTES) {
      throw new CommandExit(`${name} is larger than the limit of ${MAX_INPUT_BYTES / 2 ** 20} MiB`, failureStatus);
    }
    if (length === buffer.length) buffer = Buffer.concat([buffer], Math.min(2 * length, MAX_INPUT_BYTES + 1));
    const count = transfer(() => readSync(descriptor, buffer, length, buffer.length - length, null));
    if (count === 0) return buffer.subarray(0, length);
    length += count;
  }
}

function writeAll(descriptor: number, data: string | Uint8Array): void {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let offset = 0, count = 1; offset < bytes.length && count > 0; offset += count) {
    count = transfer(() => writeSync(descriptor, bytes, offset));
  }
}

export function processIO(): ToolIO {
  return {
    cwd: process.cwd(),
    env: process.env,
    get isTerminal() {
      return fstatSync(2, { bigint: true }).isCharacterDevice() && process.stderr.isTTY;
    },
    stdin: () => attempt('read standard input', () => readAll(0, 'standard input')),
    stdinDescriptor: 0,
    stdout: (data) => attempt('write to standard output', () => writeAll(1, data)),
    stderr: (data) => attempt('write to standard error', () => writeAll(2, data)),
  };
}
