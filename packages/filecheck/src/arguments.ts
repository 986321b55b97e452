// Callers in plain JavaScript have no type checker to tell them what `fileCheck` takes.
import type { FileCheckOptions } from './options.js';

type Kind = 'a string' | 'a boolean' | 'a number' | 'an array of strings';

const OPTION_KINDS: Record<keyof FileCheckOptions, Kind> = {
  checkFile: 'a string',
  inputFile: 'a string',
  checkPrefixes: 'an array of strings',
  commentPrefixes: 'an array of strings',
  defines: 'an array of strings',
  implicitCheckNot: 'an array of strings',
  matchFullLines: 'a boolean',
  strictWhitespace: 'a boolean',
  ignoreCase: 'a boolean',
  enableVarScope: 'a boolean',
  allowEmpty: 'a boolean',
  allowUnusedPrefixes: 'a boolean',
  allowDeprecatedDagOverlap: 'a boolean',
  verbosity: 'a number',
  dumpInput: 'a string',
  dumpInputFilter: 'a string',
  dumpInputContext: 'a number',
  color: 'a boolean',
};

function kindOf(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (ArrayBuffer.isView(value) && 'BYTES_PER_ELEMENT' in value && value.BYTES_PER_ELEMENT === 1) return 'bytes';
  if (value instanceof Promise) return 'a promise';
  if (!Array.isArray(value)) return typeof value === 'object' ? 'an object' : `a ${typeof value}`;
  return value.every((item) => typeof item === 'string') ? 'an array of strings' : 'an array of other things';
}

function check(name: string, value: unknown, ...kinds: string[]): void {
  if (!kinds.includes(kindOf(value)))
    throw new TypeError(`${name} must be ${kinds.join(' or ')}, not ${kindOf(value)}`);
}

export function checkArguments(checks: unknown, input: unknown, options: FileCheckOptions): void {
  check('the checks', checks, 'a string', 'bytes');
  check('the input', input, 'a string', 'bytes');
  check('the options', options, 'an object');
  for (const [name, kind] of Object.entries(OPTION_KINDS)) {
    const value = options[name as keyof FileCheckOptions];
    if (value !== undefined) check(name, value, kind);
  }
}
