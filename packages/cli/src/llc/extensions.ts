// Finds the target for a triple, and loads what `-load` names. Only the target that is used is imported.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GiselError, type Plugin, type Target, Triple } from '@gisel/core';
import { CommandExit, messageOf } from '../errors.js';
import { pathFrom } from '../paths.js';

export interface Extensions {
  readonly targets: Target[];
  readonly plugins: Plugin[];
}

/** By the start of the triples that they take. The first is for input that names no triple. */
const BUILT_IN_TARGETS: readonly { readonly name: string; readonly family: RegExp; load(): Promise<Target> }[] = [
  { name: 'mips', family: /^mips/, load: async () => (await import('@gisel/target-mips')).mips },
  { name: 'amdgpu', family: /^amdgcn/, load: async () => (await import('@gisel/target-amdgpu')).amdgpu },
  { name: 'x86', family: /^x86_64/, load: async () => (await import('@gisel/target-x86')).x86 },
  { name: 'aarch64', family: /^(aarch64|arm64)/, load: async () => (await import('@gisel/target-aarch64')).aarch64 },
];

/** Without a triple, a target that was loaded is the one meant. */
export async function findTarget(triple: string | undefined, loaded: readonly Target[]): Promise<Target> {
  if (triple === undefined) return loaded.at(0) ?? BUILT_IN_TARGETS[0].load();
  const { architecture } = new Triple(triple);
  const target =
    loaded.find(({ architectures }) => architectures.includes(architecture)) ??
    BUILT_IN_TARGETS.find(({ family }) => family.test(architecture))?.load();
  if (target) return target;
  const all = [...loaded, ...(await Promise.all(BUILT_IN_TARGETS.map((entry) => entry.load())))];
  const known = all.flatMap(({ architectures }) => architectures);
  const notes = [`choose one of ${known.join(', ')} with -mtriple, or add a target with -load`];
  throw new GiselError([{ severity: 'error', message: `there is no target for the triple '${triple}'`, notes }]);
}

/** A file, a package's folder, or a package as the user's folder sees it. */
function locate(name: string, cwd: string): string {
  const given = pathFrom(cwd, name);
  const isFolder = statSync(given, { throwIfNoEntry: false })?.isDirectory();
  const path = isFolder === undefined ? given : realpathSync.native(given);
  if (isFolder === false) return path;
  // Not imported, as it is slow to load.
  const { createRequire } = process.getBuiltinModule('node:module');
  const manifest = join(path, 'package.json');
  if (!isFolder || !existsSync(manifest)) {
    return createRequire(join(cwd, 'index.js')).resolve(isFolder && /^[./]/.test(name) ? path : name);
  }
  // Node reads a package's `exports` only when it is asked for by name, which it can be from within.
  const require = createRequire(manifest);
  const { name: ownName, exports } = require(manifest) as { name?: string; exports?: unknown };
  return require.resolve(exports === undefined ? path : (ownName ?? path));
}

const cannotLoad = (name: string, error: unknown): CommandExit =>
  new CommandExit(`cannot load ${name}: ${messageOf(error).split('\n')[0]}`);

/** The file that each name leads to. */
export function locateExtensions(names: readonly string[], cwd: string): string[] {
  return names.map((name) => {
    try {
      return locate(name, cwd);
    } catch (error) {
      throw cannotLoad(name, error);
    }
  });
}

async function importDefault(name: string, cwd: string): Promise<unknown> {
  try {
    return ((await import(pathToFileURL(locate(name, cwd)).href)) as { default?: unknown }).default;
  } catch (error) {
    throw cannotLoad(name, error);
  }
}

export async function loadExtensions(names: readonly string[], cwd: string): Promise<Extensions> {
  const extensions: Extensions = { targets: [], plugins: [] };
  for (const name of names) {
    const value = await importDefault(name, cwd);
    if (typeof value !== 'object' || value === null || !('name' in value)) {
      throw new CommandExit(`cannot load ${name}: its default export must be a plugin or a target, with a name`);
    }
    if ('architectures' in value) extensions.targets.push(value as Target);
    else extensions.plugins.push(value as Plugin);
  }
  return extensions;
}

/** One that is built in, or else what `-load` would find. */
export async function targetNamed(name: string, cwd: string): Promise<Target> {
  const builtIn = BUILT_IN_TARGETS.find((entry) => entry.name === name);
  const target = builtIn ? await builtIn.load() : (await loadExtensions([name], cwd)).targets.at(0);
  if (!target) throw new CommandExit(`${name} is a plugin, not a target`);
  return target;
}
