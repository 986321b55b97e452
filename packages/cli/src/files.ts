// Files by the names that a user gives: relative to the command's folder, with `-` for a standard stream.
import { accessSync, closeSync, constants, fstatSync, openSync, statSync, writeFileSync } from 'node:fs';
import type { ToolIO } from '@gisel/filecheck/runner';
import { attempt, CommandExit } from './errors.js';
import { destinationOf, identityOf, isNullDevice, pathFrom } from './paths.js';
import { readAll } from './process-io.js';
import { replaceFile } from './replace-file.js';

export const displayName = (name: string): string => (name === '-' ? '<stdin>' : name);

/** How much this process has read. */
export const inputTally = { bytes: 0 };

export function readInput(name: string, io: ToolIO, failureStatus = 1): Uint8Array {
  const readFile = (): Uint8Array => {
    const descriptor = openSync(pathFrom(io.cwd, name), 'r');
    try {
      return readAll(descriptor, name, failureStatus);
    } finally {
      closeSync(descriptor);
    }
  };
  const input = name === '-' ? io.stdin() : attempt(`read ${name}`, readFile, failureStatus);
  inputTally.bytes += input.length;
  return input;
}

/** The names of files that this process has open. */
const DESCRIPTOR = /^\/(?:dev\/(?:fd\/\d+|stderr)|proc\/self\/fd\/\d+)$/;

function writeFile(path: string, data: string | Uint8Array, isExecutable: boolean): void {
  const existing = statSync(path, { bigint: true, throwIfNoEntry: false });
  // A device, a pipe or an open file must not be replaced.
  if (existing && (!existing.isFile() || DESCRIPTOR.test(path))) writeFileSync(path, data, { flag: 'a' });
  else {
    if (existing) accessSync(path, constants.W_OK);
    replaceFile(
      destinationOf(path),
      data,
      isExecutable ? { within: 0o777 } : existing && { exactly: Number(existing.mode) },
    );
  }
}

const isStandardOutput = (name: string): boolean => name === '-' || name === '/dev/stdout';

export function writeOutput(name: string, data: string | Uint8Array, io: ToolIO, isExecutable = false): void {
  if (isStandardOutput(name)) io.stdout(data);
  else if (!isNullDevice(name)) attempt(`write ${name}`, () => writeFile(pathFrom(io.cwd, name), data, isExecutable));
}

/** Tells files apart, also those that are yet to be made. A path that leads nowhere is reported when it is used. */
function identify(name: string, { cwd, stdinDescriptor }: ToolIO): string | undefined {
  try {
    if (name === '-')
      return stdinDescriptor === undefined ? undefined : identityOf(fstatSync(stdinDescriptor, { bigint: true }));
    const path = pathFrom(cwd, name);
    const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
    return stats ? identityOf(stats) : destinationOf(path);
  } catch {
    return undefined;
  }
}

/** Refuses an output that would replace an input or another output, by whatever names and links. */
export function checkOutputs(inputs: readonly string[], outputs: readonly (string | undefined)[], io: ToolIO): void {
  const taken = new Map(inputs.map((name) => [identify(name, io), `the input ${displayName(name)}`]));
  for (const name of outputs) {
    const identity =
      name === undefined || isStandardOutput(name) || isNullDevice(name) ? undefined : identify(name, io);
    if (identity === undefined) continue;
    const owner = taken.get(identity);
    if (owner !== undefined) throw new CommandExit(`the output ${name} would replace ${owner}`);
    taken.set(identity, `the output ${name}`);
  }
}

/** `-html a.ll` is easily taken for a switch and an input, so only a page may be replaced. */
export function checkPage(name: string, io: ToolIO): void {
  if (name === '-' || /\.html?$/i.test(name) || name.startsWith('/dev/') || !sizeOf(name, io)) return;
  if (/^<!doctype html/i.test(Buffer.from(readInput(name, io).subarray(0, 16)).toString())) return;
  throw new CommandExit(`-html would replace ${name}, which is not a page: write -html=PAGE.html before the input`);
}

/** Only a regular file has one. */
export function sizeOf(name: string, { cwd }: Pick<ToolIO, 'cwd'>): number | undefined {
  try {
    const stats = name === '-' ? undefined : statSync(pathFrom(cwd, name), { bigint: true });
    return stats?.isFile() ? Number(stats.size) : undefined;
  } catch {
    return undefined;
  }
}
