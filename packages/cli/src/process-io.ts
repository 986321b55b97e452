// The real process as a command's IO. It uses the descriptors directly, as Node's streams are slow to load.
import { fstatSync, readSync, writeSync } from 'node:fs';
import type { ToolIO } from '@gisel/filecheck/runner';
import { attempt } from './errors.js';

const CHUNK_SIZE = 1 << 18;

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

function readAll(descriptor: number): Uint8Array {
  let buffer = Buffer.allocUnsafe(CHUNK_SIZE);
  for (let length = 0; ;) {
    if (length === buffer.length) buffer = Buffer.concat([buffer], 2 * length);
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
      return fstatSync(2).isCharacterDevice() && process.stderr.isTTY;
    },
    stdin: () => attempt('read standard input', () => readAll(0)),
    stdout: (data) => attempt('write to standard output', () => writeAll(1, data)),
    stderr: (data) => attempt('write to standard error', () => writeAll(2, data)),
  };
}
