// Bazel's persistent-worker protocol, in JSON: requests on standard input, and a response to each on standard output.
import { availableParallelism } from 'node:os';
import type { ToolIO } from '@gisel/filecheck/runner';
import { CommandExit, messageOf, reportFailure } from '../errors.js';
import { type Host, localFiles } from '../host.js';
import { ThreadPool } from '../jobs/thread-pool.js';
import { pathFrom } from '../paths.js';
import { LONGEST_REQUEST, MOST_COMMANDS } from './limits.js';
import { runResident } from './resident.js';
import { boolean, integer, listOf, optional, record, string } from './shapes.js';

/** A field that has its default value may be left out. */
interface WorkRequest {
  readonly arguments?: readonly string[];
  readonly requestId?: number;
  readonly cancel?: boolean;
  readonly sandboxDir?: string;
}

const isWorkRequest = record({
  arguments: optional(listOf(string)),
  requestId: optional(integer),
  cancel: optional(boolean),
  sandboxDir: optional(string),
});

const notJson = (reason: string): CommandExit => new CommandExit(`a work request is not a JSON object: ${reason}`);

/** Bazel 4 puts nothing between requests, not even a newline, so their braces are counted. */
async function* readRequests(input: AsyncIterable<string>): AsyncGenerator<WorkRequest> {
  /** What earlier chunks held of a request. */
  let begun = '';
  let depth = 0;
  let inString = false;
  let isEscaped = false;
  for await (const chunk of input) {
    let start = 0;
    for (let i = 0; i < chunk.length; i++) {
      const character = chunk[i];
      if (depth === 0) {
        start = i;
        if (character.trim() === '') continue;
        if (character !== '{') throw notJson("set 'requires-worker-protocol' to 'json'");
      }
      if (begun.length + i - start >= LONGEST_REQUEST)
        throw new CommandExit(`a work request is longer than the limit of ${LONGEST_REQUEST} characters`);
      if (isEscaped) isEscaped = false;
      else if (character === '"') inString = !inString;
      else if (inString) isEscaped = character === '\\';
      else if (character === '{') depth++;
      else if (character === '}' && --depth === 0) {
        yield parseRequest(begun + chunk.slice(start, i + 1));
        begun = '';
      }
    }
    if (depth > 0) begun += chunk.slice(start);
  }
  if (depth > 0) throw notJson('it has no end');
}

function parseRequest(text: string): WorkRequest {
  let request: unknown;
  try {
    request = JSON.parse(text);
  } catch (error) {
    throw notJson(messageOf(error));
  }
  if (isWorkRequest(request)) return request as WorkRequest;
  throw new CommandExit("a work request's arguments, requestId, cancel or sandboxDir has the wrong type");
}

/** Each request's arguments follow `startupArgs`. Gives the exit status, once `input` has ended. */
export async function answerRequests(
  input: AsyncIterable<string>,
  startupArgs: readonly string[],
  hostFor: (io: ToolIO) => Host,
  io: ToolIO,
): Promise<number> {
  const underWay = new Map<number, AbortController>();

  async function work({ arguments: args = [], requestId = 0, sandboxDir }: WorkRequest): Promise<void> {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    underWay.set(requestId, cancellation);
    const printed: Uint8Array[] = [];
    const print = (data: string | Uint8Array): void => void printed.push(Buffer.from(data));
    const exitCode = await runResident([...startupArgs, ...args], (own) => ({ ...hostFor(own), signal }), {
      cwd: sandboxDir ? pathFrom(io.cwd, sandboxDir) : io.cwd,
      env: io.env,
      stdout: print,
      stderr: print,
    });
    underWay.delete(requestId);
    const result = signal.aborted ? { wasCancelled: true } : { exitCode, output: Buffer.concat(printed).toString() };
    io.stdout(`${JSON.stringify({ ...result, requestId })}\n`);
  }

  const responses = new Set<Promise<void>>();
  let onResponse = (): void => undefined;
  try {
    for await (const request of readRequests(input)) {
      if (request.cancel) underWay.get(request.requestId ?? 0)?.abort();
      else {
        const response: Promise<void> = work(request).then(() => {
          responses.delete(response);
          onResponse();
        });
        responses.add(response);
      }
      // Further requests wait in the pipe.
      if (responses.size >= MOST_COMMANDS) await new Promise<void>((resolve) => (onResponse = resolve));
    }
    return 0;
  } catch (error) {
    return reportFailure('gisel', error, io);
  } finally {
    await Promise.all(responses);
  }
}

export async function workForBazel(startupArgs: readonly string[], io: ToolIO): Promise<number> {
  const pool = new ThreadPool(availableParallelism());
  try {
    const input = process.stdin.setEncoding('utf8');
    return await answerRequests(input, startupArgs, (own) => ({ files: localFiles(own), pool }), io);
  } finally {
    pool.close();
  }
}
