// The table of commands. Each is a function from arguments and IO to an exit status, and is loaded when it is named.
import type { ToolIO } from '@gisel/filecheck/runner';
import { VERSION } from './command-line.js';
import { CommandExit, messageOf } from './errors.js';

interface CommandEntry {
  readonly summary: string;
  load(): Promise<{ readonly run: (args: readonly string[], io: ToolIO) => number | Promise<number> }>;
}

const COMMANDS = new Map<string, CommandEntry>([
  ['filecheck', { summary: 'check text against CHECK lines', load: () => import('./commands/filecheck.js') }],
  ['test', { summary: 'run the RUN lines of files and folders', load: () => import('./commands/test.js') }],
  ['update-checks', { summary: 'rewrite the CHECK lines of tests', load: () => import('./commands/update-checks.js') }],
]);

/** A fault of ours, as opposed to one in the input. */
const INTERNAL_ERROR_STATUS = 70;

function usage(): string {
  const rows = [...COMMANDS].map(([name, { summary }]) => `  ${name.padEnd(16)}${summary}\n`);
  return `Usage: gisel <command> [options]\n\nCommands:\n${rows.join('')}\nEach command has --help.\n`;
}

/** Runs a command and reports its complaints. What it still throws is a crash. */
export async function invoke(name: string, args: readonly string[], io: ToolIO): Promise<number> {
  const command = COMMANDS.get(name);
  if (!command) {
    io.stderr(`gisel: error: there is no command '${name}'\n\n${usage()}`);
    return 1;
  }
  try {
    return await (await command.load()).run(args, io);
  } catch (error) {
    if (!(error instanceof CommandExit)) throw error;
    if (error.message) io.stderr(`gisel ${name}: error: ${error.message}\n`);
    return error.status;
  }
}

/** Runs the command line that follows `gisel`, and gives its exit status. */
export async function runCommand(args: readonly string[], io: ToolIO): Promise<number> {
  const [name = '--help', ...rest] = args;
  try {
    if (/^(?:--?version|--?help|-h|help)$/.test(name)) {
      io.stdout(name.endsWith('version') ? `${VERSION}\n` : usage());
      return 0;
    }
    return await invoke(name, rest, io);
  } catch (error) {
    const trace = io.env.GISEL_TRACE && error instanceof Error ? error.stack : undefined;
    io.stderr(`gisel: internal error: ${trace ?? `${messageOf(error)}\nnote: set GISEL_TRACE=1 to see where`}\n`);
    return INTERNAL_ERROR_STATUS;
  }
}
