import { existsSync, readFileSync } from 'node:fs';

/** As Bazel has it, a last argument `@FILE` stands for the lines of FILE. What is no such file is an ordinary argument. */
export function expandFlagFile(args: readonly string[]): readonly string[] {
  const last = args.at(-1);
  if (!last?.startsWith('@') || existsSync(last)) return args;
  try {
    const lines = new TextDecoder().decode(readFileSync(last.slice(1))).split(/\r?\n/);
    return [...args.slice(0, -1), ...lines.filter((line) => line !== '')];
  } catch {
    return args;
  }
}
