import { getSystemErrorMap } from 'node:util';
import type { GiselError } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';

/** What it takes to tell the user of a failure. */
export type Messages = Pick<ToolIO, 'env' | 'stderr'>;

/** For a fault of ours, as opposed to one in the input. */
export const INTERNAL_ERROR_STATUS = 70;

/** Ends a command with a status, and with a one-line complaint if there is a message. */
export class CommandExit extends Error {
  constructor(
    message: string,
    readonly status = 1,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function describeTrace(fault: unknown, { env }: Messages): string {
  return env.GISEL_TRACE && fault instanceof Error ? `${fault.stack ?? ''}\n` : 'note: GISEL_TRACE=1 shows where\n';
}

/** Runs `action`, and reports a refusal by the system as "cannot `what`: the reason". */
export function attempt<T>(what: string, action: () => T, status = 1): T {
  try {
    return action();
  } catch (error) {
    const { code, errno = 0 } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new CommandExit(`cannot ${what}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}`, status);
  }
}

/** Prints what a compile threw, and gives the exit status. */
export function reportError(speaker: string, { diagnostics, message, cause }: GiselError, io: Messages): number {
  io.stderr(`${diagnostics.at(0)?.file === undefined ? `${speaker}: ` : ''}${message}\n`);
  if (cause === undefined) return 1;
  io.stderr(describeTrace(cause, io));
  return INTERNAL_ERROR_STATUS;
}

/** The same for whatever else ends a command. */
export function reportFailure(speaker: string, error: unknown, io: Messages): number {
  if (error instanceof CommandExit) {
    if (error.message) io.stderr(`${speaker}: error: ${error.message}\n`);
    return error.status;
  }
  io.stderr(`${speaker}: internal error: ${messageOf(error)}\n${describeTrace(error, io)}`);
  return INTERNAL_ERROR_STATUS;
}
