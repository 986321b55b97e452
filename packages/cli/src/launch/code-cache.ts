// Keeps V8's compiled code between runs, one file for each script. It never fails: what it cannot read, trust or write
// is a miss. V8 checks neither that code is intact nor that it belongs to its source, and Node's hashes take longer to
// load than these files take to compare. So a file holds a line of JSON, the source itself, and the code twice.
import { accessSync, closeSync, constants, fstatSync, mkdirSync, openSync, readFileSync, type Stats } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { cachedDataVersionTag } from 'node:v8';
import manifest from '../../package.json' with { type: 'json' };
import { replaceFile } from '../replace-file.js';

export interface CacheEntry {
  /** The kinds of run that have contributed to the code. */
  readonly workloads: readonly string[];
  readonly code: Buffer;
}

const WRITABLE_BY_OTHERS = 0o022;

/** Whether only this user can have written it. Windows has no such modes. */
const isPrivate = ({ uid, mode }: Stats): boolean =>
  !process.getuid || (uid === process.getuid() && (mode & WRITABLE_BY_OTHERS) === 0);

function unlessItFails<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

function readPrivateFile(path: string): Buffer | undefined {
  const descriptor = openSync(path, 'r');
  try {
    return isPrivate(fstatSync(descriptor)) ? readFileSync(descriptor) : undefined;
  } finally {
    closeSync(descriptor);
  }
}

/** In the installation, so that it goes when that does; failing that, among the user's caches. */
function chooseFolder(root: string, env: NodeJS.ProcessEnv): string | undefined {
  if (env.GISEL_CACHE) return env.GISEL_CACHE === 'off' ? undefined : env.GISEL_CACHE;
  try {
    accessSync(root, constants.W_OK);
    return join(root, '.code-cache');
  } catch {
    const caches = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(env.HOME ?? '', '.cache');
    return isAbsolute(caches) ? join(caches, 'gisel', manifest.version) : undefined;
  }
}

export class CodeCache {
  private constructor(private readonly folder: string) {}

  /** The cache for this Node, with V8's flags as they are now. `root` is the folder of this package. */
  static open(root: string, env: NodeJS.ProcessEnv, kind: string): CodeCache | undefined {
    const folder = chooseFolder(root, env);
    if (folder === undefined) return undefined;
    return new CodeCache(join(folder, `${process.version}-${process.arch}-${cachedDataVersionTag()}-${kind}`));
  }

  read(name: string, source: Buffer): CacheEntry | undefined {
    return unlessItFails(() => {
      const file = readPrivateFile(this.pathOf(name));
      if (!file) return undefined;
      const sourceStart = file.indexOf('\n') + 1;
      const codeStart = sourceStart + source.length;
      const { workloads, size } = JSON.parse(file.toString('utf8', 0, sourceStart)) as Record<string, unknown>;
      const code = file.subarray(codeStart, codeStart + Number(size));
      const isIntact = code.length === size && code.equals(file.subarray(codeStart + size));
      const isCurrent = source.equals(file.subarray(sourceStart, codeStart));
      return isIntact && isCurrent && Array.isArray(workloads) ? { workloads, code } : undefined;
    });
  }

  write(name: string, source: Buffer, { workloads, code }: CacheEntry): void {
    unlessItFails(() => {
      const header = Buffer.from(`${JSON.stringify({ workloads, size: code.length })}\n`);
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      replaceFile(this.pathOf(name), Buffer.concat([header, source, code, code]), { exactly: 0o600 });
    });
  }

  private pathOf(name: string): string {
    return join(this.folder, name.replace(/^@\w+\//, '').replaceAll('/', '.'));
  }
}
