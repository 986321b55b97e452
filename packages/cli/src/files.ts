// Files by the names that a user gives: relative to the command's folder, with `-` for a standard stream.
import { closeSync, openSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { ToolIO } from '@gisel/filecheck/runner';
import { attempt } from './errors.js';
import { readAll } from './process-io.js';
import { replaceFile } from './replace-file.js';

export const displayName = (name: string): string => (name === '-' ? '<stdin>' : name);

/** How much this process has read. */
export const inputTally = { bytes: 0 };

export function readInput(name: string, io: ToolIO, failureStatus = 1): Uint8Array {
  const readFile = (): Uint8Array => {
    const descriptor = openSync(resolve(io.cwd, name), 'r');
    try {
      return readAll(descriptor, name, failureStatus);
    } finally {
      closeSync(descriptor);
    }
  };
  const input = name === '-' ? io.stdin() : attempt(`read ${name}`, readFile, failureStatus);
  inputTally.bytes += input.length;
  return input;
}

function writeFile(path: string, data: string | Uint8Array): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (!existing) replaceFile(path, data);
  else if (existing.isFile()) replaceFile(realpathSync(path), data, existing.mode);
  // A device or a pipe must not be replaced.
  else writeFileSync(path, data);
}

export function writeOutput(name: string, data: string | Uint8Array, io: ToolIO): void {
  if (name === '-' || name === '/dev/stdout') io.stdout(data);
  else attempt(`write ${name}`, () => writeFile(resolve(io.cwd, name), data));
}
