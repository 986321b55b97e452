import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holdInterrupts } from './interrupts.js';

/** A file's mode: `within` is narrowed by the user's umask. */
export interface Mode {
  readonly exactly?: number;
  readonly within?: number;
}

/** The file appears whole or not at all: it is written under another name, then renamed. */
export function replaceFile(path: string, data: string | Uint8Array, { exactly, within }: Mode = {}): void {
  const draft = join(dirname(path), `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  holdInterrupts();
  try {
    writeFileSync(draft, data, { flag: 'wx', mode: exactly ?? within });
    if (exactly !== undefined) chmodSync(draft, exactly);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
