// The table of commands. Each is a function from arguments and IO to an exit status, and is loaded when it is named.
import type { ToolIO } from '@gisel/filecheck/runner';
import { VERSION } from './command-line.js';
import { CommandExit, reportFailure } from './errors.js';
import { type Host, localFiles } from './host.js';

interface CommandEntry {
  readonly summary: string;
  load(): Promise<{ readonly run: (args: readonly string[], io: ToolIO, host: Host) => number | Promise<number> }>;
}

const COMMANDS = new Map<string, CommandEntry>([
  ['llc', { summary: 'compile LLVM IR or MIR', load: () => import('./commands/llc.js') }],
  ['build', { summary: 'compile and link an executable', load: () => import('./commands/build.js') }],
  ['serve', { summary: 'stay warm, and compile for other commands', load: () => import('./commands/serve.js') }],
  ['run', { summary: 'run an AMDGPU kernel on the simulator', load: () => import('./commands/run.js') }],
  ['target', { summary: 'start a new target, or check one', load: () => import('./commands/target.js') }],
  ['filecheck', { summary: 'check text against CHECK lines', load: () => import('./commands/filecheck.js') }],
  ['test', { summary: 'run the RUN lines of files and folders', load: () => import('./commands/test.js') }],
  ['update-checks', { summary: 'rewrite the CHECK lines of tests', load: () => import('./commands/update-checks.js') }],
]);

function usage(): string {
  const rows = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(16)}${summary}\n`);
  return `Usage: gisel <command> [options]\n\nCommands:\n${rows.join('')}\nEach command has --help.\n`;
}

/** Runs the command line that follows `gisel`, and gives its exit status. */
export function runCommand(args: readonly string[], io: ToolIO): Promise<number> {
  return runOn({ files: localFiles(io) }, args, io);
}

export async function runOn(host: Host, args: readonly string[], io: ToolIO): Promise<number> {
  const [name = '--help', ...rest] = args;
  const command = COMMANDS.get(name);
  try {
    if (command) return await (await command.load()).run(rest, io, host);
    if (/^--?version$/.test(name)) io.stdout(`${VERSION}\n`);
    else if (/^(?:-{0,2}help|-h)$/.test(name)) io.stdout(usage());
    else throw new CommandExit(`there is no command '${name}'; the commands are ${[...COMMANDS.keys()].join(', ')}`);
    return 0;
  } catch (error) {
    return reportFailure(command ? `gisel ${name}` : 'gisel', error, io);
  }
}
