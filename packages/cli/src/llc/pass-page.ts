import { statSync } from 'node:fs';
import type { PassListener, Plugin } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import type { Trace } from '@gisel/pass-view';
import { attempt, CommandExit } from '../errors.js';
import { readInput, writeOutput } from '../files.js';
import { pathFrom } from '../paths.js';
import type { Flags } from './flags.js';

/** Serves `-html`. */
export interface PassPage {
  readonly recorder: PassListener & Plugin;
  write(ending: Omit<Trace, 'functions'>): void;
}

/** `-html a.ll` is easily taken for a switch and an input, so only a page may be replaced. */
function checkReplaceable(name: string, io: ToolIO): void {
  if (name === '-' || /\.html?$/i.test(name)) return;
  const existing = attempt(`write ${name}`, () =>
    statSync(pathFrom(io.cwd, name), { bigint: true, throwIfNoEntry: false }),
  );
  if (!existing?.isFile() || existing.size === 0n || name.startsWith('/dev/')) return;
  if (/^<!doctype html/i.test(Buffer.from(readInput(name, io).subarray(0, 16)).toString())) return;
  throw new CommandExit(`-html would replace ${name}, which is not a page: write -html=PAGE.html before the input`);
}

export async function startPassPage(flags: Flags, title: string, io: ToolIO): Promise<PassPage | undefined> {
  const { html, 'filter-print-funcs': only } = flags;
  if (html === undefined) return undefined;
  checkReplaceable(html, io);
  const { PassRecorder, renderPage } = await import('@gisel/pass-view');
  const recorder = new PassRecorder(only.length > 0 ? { only } : {});
  return {
    recorder,
    write: (ending) => writeOutput(html, renderPage({ functions: recorder.functions, ...ending }, title), io),
  };
}
