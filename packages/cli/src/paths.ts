// A path means what the system takes it to mean. Node's `resolve`, `join` and plain `realpath` work on the text, and so
// cancel `link/..` and drop a final slash.
import { type BigIntStats, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';

/** RUN lines say /dev/null on every system. */
export const isNullDevice = (name: string): boolean => name === '/dev/null' || (sep !== '/' && /^nul$/i.test(name));

/** `name` as a process in `folder` would find it. Windows itself works on the text. */
export function pathFrom(folder: string, name: string): string {
  if (sep !== '/') return isNullDevice(name) ? '\\\\.\\nul' : resolve(folder, name);
  return name === '' || isAbsolute(name) ? name : `${folder}/${name}`;
}

/** Where a file that is opened for writing ends up, whether it exists or not. */
export function destinationOf(path: string): string {
  if (statSync(path, { bigint: true, throwIfNoEntry: false })) return realpathSync.native(path);
  const folder = realpathSync.native(path.endsWith(sep) || path === '' ? path : dirname(path));
  const isDangling = lstatSync(path, { bigint: true, throwIfNoEntry: false }) !== undefined;
  return isDangling ? destinationOf(pathFrom(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** Equal for all names of one regular file. A device or a pipe has none. */
export const identityOf = (stats: BigIntStats): string | undefined =>
  stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
