// `gisel target new` and `gisel target check`.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { GiselError } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import { checkTarget, scaffoldTarget, formatReport } from '@gisel/target-kit';
import { parseCommandLine, repeated, text, toggle } from '../command-line.js';
import { attempt, CommandExit } from '../errors.js';
import { targetNamed } from '../llc/extensions.js';
import { pathFrom } from '../paths.js';

export const NEW_SYNTAX = {
  name: 'target new',
  description: 'Writes a small working target, with its tests, in a folder that is new or empty.',
  operands: '<folder>',
  flags: {},
};

export const CHECK_SYNTAX = {
  name: 'target check',
  description:
    'Lists all that a target lacks, and exits 1 if there is anything. Name x86, aarch64, mips, amdgpu, a package or a path.',
  operands: '<target>',
  flags: {
    mtriple: text('triple', "the triple (default: the target's)"),
    mcpu: text('name', 'the processor'),
    mattr: repeated(text('+a,-b', 'turn features of the processor on and off')),
    v: toggle('list every case of each finding, and what is left out on purpose'),
  },
};

/** The folders of the core and the command that are running. */
function installedPackages(): string[] {
  const require = createRequire(import.meta.url);
  return ['@gisel/core', '@gisel/cli'].map((name) => join(dirname(require.resolve(name)), '..'));
}

function create(args: readonly string[], io: ToolIO): number {
  const [folder] = parseCommandLine(NEW_SYNTAX, args, io).operands;
  attempt(`write ${folder}`, () => scaffoldTarget(pathFrom(io.cwd, folder), { link: installedPackages() }));
  io.stdout(`Wrote a target in ${folder}. In that folder, "npm test" tests it, and README.md says what to change.\n`);
  return 0;
}

async function check(args: readonly string[], io: ToolIO): Promise<number> {
  const { flags, operands } = parseCommandLine(CHECK_SYNTAX, args, io);
  const target = await targetNamed(operands[0], io.cwd);
  const report = checkTarget({ target, triple: flags.mtriple, cpu: flags.mcpu, features: flags.mattr.join(',') });
  io.stdout(formatReport(report, { verbose: flags.v }));
  return report.findings.length > 0 ? 1 : 0;
}

export async function run([verb = '--help', ...args]: readonly string[], io: ToolIO): Promise<number> {
  try {
    if (verb === 'new') return create(args, io);
    if (verb === 'check') return await check(args, io);
  } catch (error) {
    if (!(error instanceof GiselError)) throw error;
    io.stderr(`gisel target: ${error.message}\n`);
    return 1;
  }
  if (!/^(?:-{0,2}help|-h)$/.test(verb)) throw new CommandExit(`expected new or check, not '${verb}'`);
  for (const { name, operands, description } of [NEW_SYNTAX, CHECK_SYNTAX]) {
    io.stdout(`gisel ${name} ${operands}\n  ${description}\n`);
  }
  return 0;
}
