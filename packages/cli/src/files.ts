// Files by the names that a user gives: relative to the command's folder, with `-` for a standard stream.
import { chmodSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { ToolIO } from '@gisel/filecheck/runner';
import { attempt } from './errors.js';

export const displayName = (name: string): string => (name === '-' ? '<stdin>' : name);

export function readInput(name: string, io: ToolIO, failureStatus = 1): Uint8Array {
  return name === '-' ? io.stdin() : attempt(`read ${name}`, () => readFileSync(resolve(io.cwd, name)), failureStatus);
}

/** The file appears whole or not at all: it is written under another name, then renamed. */
export function writeOutput(name: string, data: string | Uint8Array, io: ToolIO): void {
  if (name === '-' || name === '/dev/stdout') return io.stdout(data);
  attempt(`write ${name}`, () => {
    const path = resolve(io.cwd, name);
    const existing = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe must not be replaced.
    if (existing && !existing.isFile()) return writeFileSync(path, data);
    const target = existing ? realpathSync(path) : path;
    const draft = join(dirname(target), `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
    try {
      writeFileSync(draft, data, { flag: 'wx' });
      if (existing) chmodSync(draft, existing.mode);
      renameSync(draft, target);
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  });
}
