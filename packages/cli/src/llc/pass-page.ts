import type { PassListener, Plugin } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import type { Trace } from '@gisel/pass-view';
import { writeOutput } from '../files.js';
import type { Flags } from './flags.js';

/** Serves `-html`. */
export interface PassPage {
  readonly recorder: PassListener & Plugin;
  write(ending: Omit<Trace, 'functions'>): void;
}

export async function startPassPage(flags: Flags, title: string, io: ToolIO): Promise<PassPage | undefined> {
  const { html, 'filter-print-funcs': only } = flags;
  if (html === undefined) return undefined;
  const { PassRecorder, renderPage } = await import('@gisel/pass-view');
  const recorder = new PassRecorder(only.length > 0 ? { only } : {});
  return {
    recorder,
    write: (ending) => writeOutput(html, renderPage({ functions: recorder.functions, ...ending }, title), io),
  };
}
