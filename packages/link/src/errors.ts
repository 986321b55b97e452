import { type Diagnostic, GiselError } from '@gisel/core';

export const problem = (file: string | undefined, message: string, ...notes: string[]): Diagnostic => ({
  severity: 'error',
  file,
  message,
  notes,
});

export const errorIn = (file: string | undefined, message: string, ...notes: string[]): GiselError =>
  new GiselError([problem(file, message, ...notes)]);

export const needsRealLinker = (file: string | undefined, what: string): GiselError =>
  errorIn(
    file,
    `${what} is left to a real linker`,
    "write object files with 'gisel llc -filetype=obj', and give them to cc",
  );

export const missingLibrary = (name: string, ...notes: string[]): GiselError =>
  errorIn(undefined, `cannot find the shared library '${name}'`, ...notes);

const MOST_SHOWN = 20;

/** Only those that are shown are described. */
export function throwAny<T>(faults: readonly T[], describe: (fault: T) => Diagnostic): void {
  const more = faults.length > MOST_SHOWN ? [problem(undefined, `and ${faults.length - MOST_SHOWN} more`)] : [];
  if (faults.length > 0) throw new GiselError([...faults.slice(0, MOST_SHOWN).map(describe), ...more]);
}
