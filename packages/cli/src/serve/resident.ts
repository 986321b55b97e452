// What a server and a worker of Bazel's share: running a command for someone else.
import type { ToolIO } from '@gisel/filecheck/runner';
import { runOn } from '../commands.js';
import { CommandExit, reportFailure } from '../errors.js';
import type { Host } from '../host.js';

/** Gives the exit status. This process's standard input is not the command's. */
export async function runResident(
  args: readonly string[],
  hostFor: (io: ToolIO) => Host,
  caller: Pick<ToolIO, 'cwd' | 'env' | 'stdout' | 'stderr'>,
): Promise<number> {
  const stdin = (): never => {
    throw new CommandExit('a persistent worker has no standard input to compile');
  };
  const io = { ...caller, isTerminal: false, stdin };
  if (args[0] === 'llc' || args[0] === 'build') return runOn(hostFor(io), args, io);
  return reportFailure('gisel', new CommandExit('a persistent worker runs only llc and build'), io);
}
