// Runs the two sides: gisel in this process, and LLVM's tools, whose answers are kept, as they take most of the time.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { runCommand } from '@gisel/cli';
import { missingTool, run } from '../measure.js';

export interface Output {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

type Data = string | Uint8Array;

const CACHE = fileURLToPath(new URL('../node_modules/.cache/llvm', import.meta.url));
/** Any other signal came from outside, and says nothing about the input. */
const CRASH = /^SIG(?:ABRT|SEGV|ILL|TRAP|BUS|FPE)$/;

export async function gisel(args: readonly string[], input: Data): Promise<Output> {
  const [stdout, stderr]: Buffer[][] = [[], []];
  const status = await runCommand(args, {
    cwd: process.cwd(),
    env: {},
    isTerminal: false,
    stdin: () => Buffer.from(input),
    stdout: (data) => stdout.push(Buffer.from(data)),
    stderr: (data) => stderr.push(Buffer.from(data)),
  });
  return { status, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() };
}

let version: string | undefined;

export const llvmVersion = (): string =>
  (version ??= /version (\S+)/.exec(run(['llc-22', '--version']).stdout)?.[1] ?? '');

function start([tool, ...args]: readonly string[], input: Data): Promise<Output> {
  const options = { env: { PATH: process.env.PATH, LLVM_DISABLE_SYMBOLIZATION: '1' }, maxBuffer: Infinity };
  return new Promise((done, fail) => {
    const child = execFile(tool, args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') fail(missingTool(tool));
      else if (error?.signal && !CRASH.test(error.signal)) fail(new Error(`${tool} was stopped by ${error.signal}`));
      else done({ status: child.exitCode ?? -1, stdout, stderr });
    });
    // A tool that refuses its flags reads nothing.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

/** `alsoRead` is the contents of a file that the command names. */
export async function llvm(command: readonly string[], input: Data, alsoRead: Data = ''): Promise<Output> {
  const header = JSON.stringify([llvmVersion(), command, input.length]);
  const entry = join(CACHE, createHash('sha1').update(header).update(input).update(alsoRead).digest('hex'));
  if (existsSync(entry)) return JSON.parse(gunzipSync(readFileSync(entry)).toString()) as Output;
  const output = await start(command, input);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(`${entry}.${process.pid}`, gzipSync(JSON.stringify(output), { level: 1 }));
  renameSync(`${entry}.${process.pid}`, entry);
  return output;
}
