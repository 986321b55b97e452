// Copies the template. The copy is made beside its place and then renamed, so the folder is whole or as it was.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { GiselError } from '@gisel/core';

export interface ScaffoldOptions {
  /** Folders of installed packages, which are linked into its `node_modules` so that it needs no `npm install`. */
  readonly link?: readonly string[];
}

const TEMPLATE = join(import.meta.dirname, '..', 'template');
/** Stands for the target's name in the template. */
const PLACEHOLDER = 'my-processor';
const NAMED_IN = ['package.json', 'README.md', 'src/index.js'];

/** Writes a working target, named after its folder. Throws a `GiselError` if something is there already. */
export function scaffoldTarget(path: string, { link = [] }: ScaffoldOptions = {}): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isDirectory()) throw new GiselError(`${path} is not a folder`);
  if (existing && readdirSync(path).length > 0) throw new GiselError(`the folder ${path} is not empty`);
  const parent = dirname(existing ? realpathSync.native(path) : path);
  const firstMade = mkdirSync(parent, { recursive: true });
  const folder = existing ? realpathSync.native(path) : join(realpathSync.native(parent), basename(path));
  let staging: string | undefined;
  try {
    staging = mkdtempSync(join(dirname(folder), '.gisel-'));
    const draft = join(staging, 'draft');
    writeFiles(draft, nameFor(folder));
    for (const installed of link) linkPackage(realpathSync(installed), draft, folder);
    if (existing) moveContents(draft, folder);
    else renameSync(draft, folder);
  } catch (error) {
    if (firstMade !== undefined) rmSync(firstMade, { recursive: true, force: true });
    throw error;
  } finally {
    if (staging !== undefined) rmSync(staging, { recursive: true, force: true });
  }
}

/** Fit for a package and for a string in code. */
function nameFor(folder: string): string {
  const words = basename(folder)
    .toLowerCase()
    .replace(/^(gisel-)?target-/, '')
    .match(/[a-z\d]+/g);
  return words?.join('-') ?? PLACEHOLDER;
}

function writeFiles(draft: string, name: string): void {
  cpSync(TEMPLATE, draft, { recursive: true });
  for (const file of NAMED_IN.map((each) => join(draft, each))) {
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(PLACEHOLDER, name));
  }
  // npm would leave this one out of the template.
  writeFileSync(join(draft, '.gitignore'), 'node_modules\nbuild\n');
}

/** Links are relative to where the draft will end up. */
function linkPackage(installed: string, draft: string, folder: string): void {
  const manifest = readFileSync(join(installed, 'package.json'), 'utf8');
  const { name, bin = {} } = JSON.parse(manifest) as { name: string; bin?: Record<string, string> };
  const placeOf = (place: string): string => {
    mkdirSync(dirname(join(draft, 'node_modules', place)), { recursive: true });
    return join(draft, 'node_modules', place);
  };
  const addLink = (place: string, destination: string): void =>
    symlinkSync(relative(dirname(join(folder, 'node_modules', place)), destination), placeOf(place));
  // Windows lets an ordinary user link only to a folder, by its whole path, and starts a command from a batch file.
  const isWindows = process.platform === 'win32';
  if (isWindows) symlinkSync(installed, placeOf(name), 'junction');
  else addLink(name, installed);
  for (const [command, script] of Object.entries(bin)) {
    if (isWindows) writeFileSync(placeOf(`.bin/${command}.cmd`), `@node "%~dp0${join('..', name, script)}" %*\r\n`);
    else addLink(join('.bin', command), join(installed, script));
  }
}

/** An empty folder is filled and not replaced, since a shell may be in it. */
function moveContents(draft: string, folder: string): void {
  const moved: string[] = [];
  try {
    for (const entry of readdirSync(draft)) {
      renameSync(join(draft, entry), join(folder, entry));
      moved.push(join(folder, entry));
    }
  } catch (error) {
    for (const entry of moved) rmSync(entry, { recursive: true, force: true });
    throw error;
  }
}
