// Bazel's persistent-worker protocol, in JSON: requests on standard input, and a response to each on standard output.
import { availableParallelism } from 'node:os';
import type { ToolIO } from '@gisel/filecheck/runner';
import { CommandExit, messageOf, reportFailure } from '../errors.js';
import { localFiles } from '../host.js';
import { ThreadPool } from '../jobs/thread-pool.js';
import { pathFrom } from '../paths.js';
import { runResident } from './resident.js';

/** A field that has its default value may be left out. */
interface WorkRequest {
  readonly arguments?: readonly string[];
  readonly requestId?: number;
  readonly cancel?: boolean;
  readonly sandboxDir?: string;
}

/** Bazel 4 puts nothing between requests, not even a newline, so their braces are counted. */
async function* readRequests(input: AsyncIterable<string>): AsyncGenerator<WorkRequest> {
  let text = '';
  let depth = 0;
  let inString = false;
  let isEscaped = false;
  for await (const chunk of input) {
    for (const character of chunk) {
      text += character;
      if (isEscaped) isEscaped = false;
      else if (character === '"') inString = !inString;
      else if (inString) isEscaped = character === '\\';
      else if (character === '{') depth++;
      else if (character === '}') depth--;
      if (depth > 0 || text.trim() === '') continue;
      yield parseRequest(text);
      text = '';
    }
  }
  if (text.trim() !== '') parseRequest(text);
}

function parseRequest(text: string): WorkRequest {
  try {
    if (!text.trimStart().startsWith('{')) throw new Error("set 'requires-worker-protocol' to 'json'");
    return JSON.parse(text) as WorkRequest;
  } catch (error) {
    throw new CommandExit(`a work request is not a JSON object: ${messageOf(error)}`);
  }
}

/** Each request's arguments follow `startupArgs`. Gives the exit status, once standard input has ended. */
export async function workForBazel(startupArgs: readonly string[], io: ToolIO): Promise<number> {
  const pool = new ThreadPool(availableParallelism());
  const underWay = new Map<number, AbortController>();

  async function work({ arguments: args = [], requestId = 0, sandboxDir }: WorkRequest): Promise<void> {
    const cancellation = new AbortController();
    const { signal } = cancellation;
    underWay.set(requestId, cancellation);
    const printed: Uint8Array[] = [];
    const print = (data: string | Uint8Array): void => void printed.push(Buffer.from(data));
    const exitCode = await runResident([...startupArgs, ...args], (own) => ({ files: localFiles(own), pool, signal }), {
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
  try {
    for await (const request of readRequests(process.stdin.setEncoding('utf8'))) {
      if (request.cancel) underWay.get(request.requestId ?? 0)?.abort();
      else {
        const response: Promise<void> = work(request).then(() => void responses.delete(response));
        responses.add(response);
      }
    }
    return 0;
  } catch (error) {
    return reportFailure('gisel', error, io);
  } finally {
    await Promise.all(responses);
    pool.close();
  }
}
