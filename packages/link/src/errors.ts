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

const MOST_SHOWN = 20;

export function throwAny(problems: readonly Diagnostic[]): void {
  const more = problems.length > MOST_SHOWN ? [problem(undefined, `and ${problems.length - MOST_SHOWN} more`)] : [];
  if (problems.length > 0) throw new GiselError([...problems.slice(0, MOST_SHOWN), ...more]);
}
