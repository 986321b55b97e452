// The systems that executables can be made for.
import type { Triple } from '@gisel/core';
import { errorIn, needsRealLinker } from './errors.js';
import { type InputFile, isCoff, isElf, isModuleDefinition, isPe } from './reader.js';

export type ExecutableFormat = 'elf' | 'pe';

const LINUX = /^(x86_64|aarch64|arm64)-(.*-)?linux(-gnu)?$/;
const WINDOWS = /^x86_64-(.*-)?(mingw32|win32|windows(-(gnu|msvc[\d.]*))?)$/;
const APPLE = /-(apple|darwin|macos)/;

/** glibc has taken these libraries into its own. */
export const WITHIN_C: ReadonlySet<string> = new Set(['pthread', 'dl', 'rt', 'util']);

/** Throws unless executables can be made for this triple, and gives their format. */
export function checkLinkable({ text }: Triple): ExecutableFormat {
  if (LINUX.test(text)) return 'elf';
  if (WINDOWS.test(text)) return 'pe';
  if (!APPLE.test(text)) throw needsRealLinker(undefined, `a program for ${text}`);
  throw errorIn(
    undefined,
    `a program for ${text} is linked by the system's cc, from an object that gisel writes`,
    `gisel llc -mtriple=${text} -filetype=obj program.ll -o program.o`,
    'cc program.o -o program',
  );
}

/** The first file that is for some system decides. */
export function formatOf(files: readonly InputFile[]): ExecutableFormat {
  const isForWindows = ({ name, bytes }: InputFile): boolean =>
    isCoff(bytes) || isPe(bytes) || isModuleDefinition(name);
  const first = files.find((file) => isElf(file.bytes) || isForWindows(file));
  return first && isForWindows(first) ? 'pe' : 'elf';
}
