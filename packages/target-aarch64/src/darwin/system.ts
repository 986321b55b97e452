// Which triples are for macOS, and for which version.
import type { Triple } from '@gisel/core';

const SYSTEM = /^(macosx?|darwin)([\d.]*)$/;
/** The first that runs on arm64. */
const OLDEST = 11;

export const isDarwin = ({ system }: Triple): boolean => SYSTEM.test(system);

/** Darwin 20 is the kernel of macOS 11, and Darwin 25 that of macOS 26, which followed 15. */
const fromKernel = (major: number): number => (major < 25 ? major - 9 : major + 1);

export function macOSVersion({ system, systemVersion }: Triple): string {
  const [, name, given] = SYSTEM.exec(system + systemVersion) ?? [];
  const version = name === 'darwin' ? String(fromKernel(parseInt(given))) : given;
  return parseInt(version) >= OLDEST ? version : String(OLDEST);
}

export const DARWIN_LAYOUT = 'e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-n32:64-S128-Fn32';
