import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holdInterrupts } from './interrupts.js';

/** The file appears whole or not at all: it is written under another name, then renamed. */
export function replaceFile(path: string, data: string | Uint8Array, mode?: number): void {
  const draft = join(dirname(path), `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
  holdInterrupts();
  try {
    writeFileSync(draft, data, { flag: 'wx', mode });
    if (mode !== undefined) chmodSync(draft, mode);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}
