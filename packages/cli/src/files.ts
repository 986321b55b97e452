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
function replaceFile(path: string, data: string | Uint8Array, mode?: number): void {
  const draft = join(dirname(path), `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  try {
    writeFileSync(draft, data, { flag: 'wx' });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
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
