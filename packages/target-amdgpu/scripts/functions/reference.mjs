// Runs LLVM's tools, and keeps what they make: llc is by far the slowest part of a comparison.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Skip } from './wrapper.mjs';

const CACHE = join(import.meta.dirname, '../../node_modules/.cache/llvm');

/** The tool's output. If it refuses the input, that is a `Skip`. */
export function runTool(tool, flags, input) {
  const digest = createHash('sha1')
    .update([tool, ...flags].join(' '))
    .update(input)
    .digest('hex');
  const [output, refusal] = ['out', 'err'].map((kind) => join(CACHE, `${digest}.${kind}`));
  if (!existsSync(output) && !existsSync(refusal)) {
    const { status, signal, stdout, stderr, error } = spawnSync(tool, [...flags, '-o', '-'], {
      input,
      maxBuffer: 1 << 30,
    });
    if (error?.code === 'ENOENT') throw new Error(`cannot start ${tool}: on Debian, run scripts/install-tools`);
    if (['SIGINT', 'SIGTERM', 'SIGKILL'].includes(signal)) throw new Error(`${tool} was stopped by ${signal}`);
    const draft = join(CACHE, `${digest}.${process.pid}`);
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(draft, status === 0 ? stdout : stderr);
    renameSync(draft, status === 0 ? output : refusal);
  }
  if (existsSync(output)) return readFileSync(output);
  throw new Skip(`${tool} fails: ${readFileSync(refusal, 'utf8').split('\n')[0]}`);
}
