import { readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { pathFrom } from './paths.js';

const TEST_FILE = /\.(?:ll|mir|test)$/;
/** By LLVM's custom, `Inputs` holds the files that tests read. */
const SKIPPED_FOLDER = /^(?:\..*|Inputs|node_modules)$/;

const inside = (folder: string, name: string): string =>
  folder === '.' ? name : folder.endsWith(sep) ? folder + name : folder + sep + name;

/** The tests under a folder, in a fixed order. A file is a test whatever its name. */
export function findTests(path: string, cwd: string): string[] {
  const within = (folder: string): string[] =>
    readdirSync(pathFrom(cwd, folder), { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap((entry) => {
        if (entry.isDirectory()) return SKIPPED_FOLDER.test(entry.name) ? [] : within(inside(folder, entry.name));
        return TEST_FILE.test(entry.name) ? [inside(folder, entry.name)] : [];
      });
  return statSync(pathFrom(cwd, path)).isDirectory() ? within(path) : [path];
}
