// A small `require` for the scripts that each package has beside its modules (see scripts/enclose-chunk.mjs). Unlike
// Node's, it hands V8 the code that earlier runs compiled.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import type { CodeCache } from './code-cache.js';

interface Loaded {
  readonly name: string;
  readonly source: Buffer;
  readonly script: Script;
  /** The kinds of run whose functions came from the cache. */
  readonly workloads: readonly string[];
  readonly module: { exports: unknown };
}

type Wrapper = (module: Loaded['module'], require: (specifier: string) => unknown, folder: string) => void;

/** Finds `@gisel/name` or `@gisel/name/entry`. Node's resolver would first load much of its ES module loader. */
function findScript(specifier: string, importer: string): string {
  const [scope, name, entry = 'index'] = specifier.split('/');
  for (let folder = dirname(importer); folder !== dirname(folder); folder = dirname(folder)) {
    const path = join(folder, 'node_modules', scope, name, 'dist', `${entry}.cjs`);
    if (existsSync(path)) return realpathSync.native(path);
  }
  const module = process.getBuiltinModule('node:module').createRequire(importer).resolve(specifier);
  return module.replace(/\.js$/, '.cjs');
}

export class ScriptLoader {
  private readonly loaded = new Map<string, Loaded>();

  constructor(private readonly cache: CodeCache | undefined) {}

  /** Runs the script at `path`, once, and gives its exports. The cache knows it by `name`. */
  load(path: string, name: string): unknown {
    const known = this.loaded.get(path);
    if (known) return known.module.exports;
    const source = readFileSync(path);
    const entry = this.cache?.read(name, source);
    const wrapped = `(function (module, require, __dirname) {${source.toString()}\n})`;
    const script = new Script(wrapped, { filename: path, cachedData: entry?.code });
    const workloads = entry && !script.cachedDataRejected ? entry.workloads : [];
    const module = { exports: {} };
    this.loaded.set(path, { name, source, script, workloads, module });
    (script.runInThisContext() as Wrapper)(module, (specifier) => this.require(specifier, path, name), dirname(path));
    return module.exports;
  }

  private require(specifier: string, importer: string, importerName: string): unknown {
    if (specifier.startsWith('node:')) return process.getBuiltinModule(specifier);
    // A chunk's file name changes with each build, and would leave an entry in the cache each time.
    if (specifier.startsWith('.'))
      return this.load(join(dirname(importer), specifier), `${importerName}/${this.loaded.size}`);
    // A package is looked for once, so that all get the same core.
    const known = [...this.loaded.values()].find(({ name }) => name === specifier);
    return known ? known.module.exports : this.load(findScript(specifier, importer), specifier);
  }

  /** V8 compiles a function at its first call, so each new kind of run has some to add to those in the cache. */
  updateCache(kindOfRun: string): void {
    const scripts = [...this.loaded.values()];
    const workload = `${scripts.map(({ name }) => name).join(' ')} ${kindOfRun}`;
    for (const { name, source, script, workloads } of scripts) {
      if (workloads.includes(workload)) continue;
      this.cache?.write(name, source, { workloads: [...workloads, workload], code: script.createCachedData() });
    }
  }
}
