import { devNull } from 'node:os';
import { isAbsolute, resolve, sep } from 'node:path';

/** `name` as a process in `folder` would find it. `resolve` would cancel `link/..`, which only Windows does. */
export function pathFrom(folder: string, name: string): string {
  if (sep !== '/' && name === '/dev/null') return devNull;
  if (sep !== '/' || !name.includes('..')) return resolve(folder, name);
  return isAbsolute(name) ? name : `${folder}/${name}`;
}
