// Callers in plain JavaScript have no type checker to tell them what an entry point takes.
import { GiselError } from '../diagnostics.js';

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (ArrayBuffer.isView(value)) return 'bytes';
  if (value instanceof Promise) return 'a promise';
  if (Array.isArray(value)) return 'an array';
  return typeof value === 'object' ? 'an object of another kind' : `a ${typeof value}`;
}

export const wrongArgument = (name: string, expected: string, value: unknown): GiselError =>
  new GiselError(`${name} must be ${expected}, not ${describe(value)}`);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const hasMethod = (value: unknown, name: string): boolean =>
  isRecord(value) && typeof value[name] === 'function';

/** `types` has the `typeof` of each option, or 'array'. Any may be left out. */
export function checkOptions(options: unknown, types: Readonly<Record<string, string>>): void {
  if (!isRecord(options)) throw wrongArgument('the options', 'an object', options);
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(types, name))
      throw new GiselError(`there is no option '${name}'; the options are ${Object.keys(types).join(', ')}`);
    const type = types[name];
    const actual = Array.isArray(value) ? 'array' : value === null ? 'null' : typeof value;
    if (value !== undefined && actual !== type)
      throw wrongArgument(name, `${/^[ao]/.test(type) ? 'an' : 'a'} ${type}`, value);
  }
}
