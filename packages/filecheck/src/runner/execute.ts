// Runs pipelines in this thread. Each command runs to its end before the next starts, and a pipe is a list of chunks.
// A pipeline fails if any command in it does.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { BUILTINS } from './builtins.js';
import { pathFrom } from './paths.js';
import { formatRedirect, quoteWord, ScriptError, type Command, type Pipeline } from './shell.js';
import type { TestEnvironment, Tool, Toolbox } from './tool.js';

type Chunk = string | Uint8Array;
type Sink = (data: Chunk) => void;

const NULL_DEVICE = '/dev/null';

const join = (chunks: readonly Chunk[]): Buffer =>
  Buffer.concat(chunks.map((chunk) => (typeof chunk === 'string' ? Buffer.from(chunk) : chunk)));

interface Invocation {
  readonly tool: Tool;
  readonly args: readonly string[];
  readonly isNegated: boolean;
}

/** Throws if the tool is missing. `not --crash` is `not`, since what aborts LLVM's tools is a plain error in ours. */
export function findTool({ words }: Command, { tools }: Toolbox): Invocation {
  let [index, isNegated] = [0, false];
  for (; words[index] === 'not'; isNegated = !isNegated) index += words[index + 1] === '--crash' ? 2 : 1;
  if (index === words.length) throw new ScriptError("expected a command after 'not'");
  const tool = tools.get(words[index]) ?? BUILTINS.get(words[index]);
  if (!tool) throw new ScriptError(`needs ${words[index]}`, 'unsupported');
  return { tool, args: words.slice(index + 1), isNegated };
}

/** The same pipelines for a POSIX shell. */
export function formatPipelines(pipelines: readonly Pipeline[], toolbox: Toolbox): string {
  const formatCommand = (command: Command): string => {
    const { tool, args, isNegated } = findTool(command, toolbox);
    const text = [...[...tool.command, ...args].map(quoteWord), ...command.redirects.map(formatRedirect)].join(' ');
    return isNegated ? `(! ${text})` : text;
  };
  return pipelines
    .map(({ after, commands }, i) => (i > 0 ? `${after} ` : '') + commands.map(formatCommand).join(' | '))
    .join(' ');
}

export class Shell {
  private readonly unredirected: Chunk[] = [];

  constructor(private readonly environment: TestEnvironment) {}

  /** What has been written to standard error, and to standard output by `run`, without a redirect. */
  get log(): string {
    return join(this.unredirected).toString();
  }

  /** Gives the exit status of the last pipeline that runs. */
  async run(pipelines: readonly Pipeline[]): Promise<number> {
    let status = 0;
    for (const { after, commands } of pipelines) {
      if (after !== ';' && (after === '&&') !== (status === 0)) continue;
      const result = await this.capture(commands);
      this.unredirected.push(result.output);
      status = result.status;
    }
    return status;
  }

  async capture(commands: readonly Command[]): Promise<{ status: number; output: Buffer }> {
    let output = join([]);
    for (const command of commands) {
      const chunks: Chunk[] = [];
      const status = await this.runCommand(command, output, (data) => chunks.push(data));
      output = join(chunks);
      // The commands after a failure could only add noise to it.
      if (status !== 0) return { status, output };
    }
    return { status: 0, output };
  }

  private async runCommand(command: Command, piped: Uint8Array, pipe: Sink): Promise<number> {
    const { cwd, env, toolbox } = this.environment;
    const { tool, args, isNegated } = findTool(command, toolbox);
    let input = piped;
    const sinks: Record<string, Sink> = { 1: pipe, 2: (data) => this.unredirected.push(data) };
    for (const { descriptor, operator, target } of command.redirects) {
      const path = pathFrom(cwd, target);
      if (operator === '<') input = target === NULL_DEVICE ? join([]) : readFileSync(path);
      else if (operator === '>&') sinks[descriptor] = sinks[target];
      else if (target === NULL_DEVICE) sinks[descriptor] = () => undefined;
      else {
        writeFileSync(path, '', { flag: operator === '>' ? 'w' : 'a' });
        sinks[descriptor] = (data) => appendFileSync(path, data);
      }
    }
    const io = { cwd, env, isTerminal: false, stdin: () => input, stdout: sinks[1], stderr: sinks[2] };
    const status = await tool.run(args, io);
    return isNegated ? Number(status === 0) : status;
  }
}
