import { fileCheck } from '@gisel/filecheck';
import type { ToolIO } from '@gisel/filecheck/runner';
import { choice, count, joined, parseCommandLine, repeated, text, toggle } from '../command-line.js';
import { CommandExit } from '../errors.js';
import { displayName, readInput } from '../files.js';

/** Where one of these is given twice, the value that comes first here wins. */
const DUMP_MODES = ['help', 'always', 'fail', 'never'] as const;
const DUMP_FILTERS = ['all', 'annotation-full', 'annotation', 'error'] as const;

export const SYNTAX = {
  name: 'filecheck',
  description: 'Checks standard input against the directives in a file. Flags are also read from FILECHECK_OPTS.',
  operands: '[check-file]',
  flags: {
    'input-file': text('file', 'check this file in place of standard input'),
    'check-prefix': repeated(text('prefix', 'use the directives with this prefix (default: CHECK)'), ','),
    'check-prefixes': repeated(text('a,b', 'use several prefixes'), ','),
    'comment-prefixes': repeated(text('a,b', 'ignore the rest of a line after these (default: COM,RUN)'), ','),
    'allow-unused-prefixes': toggle('accept a prefix that no directive has'),
    D: joined(repeated(text('name=value', 'define a variable; -D#name=expression defines a number'))),
    'implicit-check-not': repeated(text('pattern', 'forbid this wherever no directive matches it')),
    'match-full-lines': toggle('make each pattern cover a whole line'),
    'strict-whitespace': toggle('tell spaces, tabs and runs of them apart'),
    'ignore-case': toggle('do not tell upper from lower case'),
    'enable-var-scope': toggle('forget variables at each label, unless they begin with $'),
    'allow-empty': toggle('accept empty input'),
    'allow-deprecated-dag-overlap': toggle('let the matches of -DAG directives overlap'),
    'dump-input': repeated(choice(DUMP_MODES, 'when to list the input (default: fail)')),
    'dump-input-filter': repeated({ ...choice(DUMP_FILTERS, `list ${DUMP_FILTERS.join(', ')}`), placeholder: 'lines' }),
    'dump-input-context': repeated(count('list this many lines around those (default: 5)')),
    v: toggle('also report matches'),
    vv: toggle('also report matches passed over, and what is rightly absent'),
    color: toggle('use colours (default: on a terminal)'),
  },
};

const DUMP_HELP = `The listing shows numbered lines of the input. Under a line, ^~~~ marks a match and ^ the start of a search,
followed by the directive, its line in the check file and what became of it. "..." stands for lines left out.
-v and -vv mark more; -dump-input-filter and -dump-input-context choose the lines.
`;

const CANNOT_CHECK = 2;

export function run(args: readonly string[], io: ToolIO): number {
  const inherited = io.env.FILECHECK_OPTS?.match(/(?:[^\s'"]|'[^']*'|"[^"]*")+/g) ?? [];
  const unquoted = inherited.map((word) => word.replace(/(['"])(.*?)\1/g, '$2'));
  const { flags, operands } = parseCommandLine(SYNTAX, [...unquoted, ...args], io);
  const dumpInput = DUMP_MODES.find((mode) => flags['dump-input'].includes(mode));
  if (dumpInput === 'help') {
    io.stdout(DUMP_HELP);
    return 0;
  }
  if (operands.length === 0) throw new CommandExit('name the file that holds the checks', CANNOT_CHECK);

  const [checkFile, inputFile] = [operands[0], flags['input-file'] ?? '-'];
  const { status, report } = fileCheck(readInput(checkFile, io, CANNOT_CHECK), readInput(inputFile, io, CANNOT_CHECK), {
    checkFile: displayName(checkFile),
    inputFile: displayName(inputFile),
    checkPrefixes: [...flags['check-prefix'], ...flags['check-prefixes']],
    commentPrefixes: flags['comment-prefixes'],
    defines: flags.D,
    implicitCheckNot: flags['implicit-check-not'],
    matchFullLines: flags['match-full-lines'],
    strictWhitespace: flags['strict-whitespace'],
    ignoreCase: flags['ignore-case'],
    enableVarScope: flags['enable-var-scope'],
    allowEmpty: flags['allow-empty'],
    allowUnusedPrefixes: flags['allow-unused-prefixes'],
    allowDeprecatedDagOverlap: flags['allow-deprecated-dag-overlap'],
    verbosity: flags.vv ? 2 : flags.v ? 1 : 0,
    dumpInput,
    dumpInputFilter: DUMP_FILTERS.find((filter) => flags['dump-input-filter'].includes(filter)),
    dumpInputContext: flags['dump-input-context'].toSorted((a, b) => b - a).at(0),
    color: flags.color ?? (io.isTerminal && !io.env.NO_COLOR),
  });
  io.stderr(report);
  return status;
}
