import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';

const TEST_FILE = /\.(?:ll|mir|test)$/;
/** By LLVM's custom, `Inputs` holds the files that tests read. */
const SKIPPED_FOLDER = /^(?:\..*|Inputs|node_modules)$/;

/** The tests under a folder, in a fixed order. A file is a test whatever its name. */
export function findTests(path: string, cwd: string): string[] {
  const within = (folder: string): string[] =>
    readdirSync(resolve(cwd, folder), { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        if (entry.isDirectory()) return SKIPPED_FOLDER.test(entry.name) ? [] : within(join(folder, entry.name));
        return TEST_FILE.test(entry.name) ? [join(folder, entry.name)] : [];
      });
  return statSync(resolve(cwd, path)).isDirectory() ? within(path) : [path];
}
