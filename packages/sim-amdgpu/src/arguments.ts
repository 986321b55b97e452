// Callers in plain JavaScript have no type checker to tell them what the simulator takes.
import { fail } from './errors.js';

function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  if (typeof value !== 'object') return `a ${typeof value}`;
  return `an object of the class ${Object.prototype.toString.call(value).slice('[object '.length, -1)}`;
}

const wrong = (name: string, expected: string, value: unknown): never =>
  fail(`${name} must be ${expected}, not ${describe(value)}`);

function fieldsOf(name: string, value: unknown): Record<string, unknown> {
  const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
  return isRecord ? (value as Record<string, unknown>) : wrong(name, 'an object', value);
}

const itemsOf = (name: string, value: unknown): unknown[] =>
  Array.isArray(value) ? value : wrong(name, 'an array', value);

function checkOptional(name: string, value: unknown, type: 'string' | 'number'): void {
  if (value !== undefined && typeof value !== type) wrong(name, `a ${type}`, value);
}

export function checkBytes(bytes: unknown): void {
  // Unlike `instanceof`, this also knows an array from another realm.
  if (!describe(bytes).endsWith(' Uint8Array')) wrong('the code object', 'a Uint8Array', bytes);
}

export function checkLaunch(launch: unknown): void {
  const { kernel, groups, groupSize, args, maxSteps, stackSize } = fieldsOf('the launch', launch);
  checkOptional('kernel', kernel, 'string');
  checkOptional('maxSteps', maxSteps, 'number');
  checkOptional('stackSize', stackSize, 'number');
  itemsOf('groups', groups);
  itemsOf('groupSize', groupSize);
  itemsOf('args', args).forEach((argument, index) => {
    const name = `argument ${index + 1}`;
    const fields = fieldsOf(name, argument);
    checkOptional(`the local size of ${name}`, fields.local, 'number');
    for (const key of ['buffer', 'value']) {
      if (key in fields && !ArrayBuffer.isView(fields[key]))
        wrong(`the ${key} of ${name}`, 'a typed array', fields[key]);
    }
  });
}
