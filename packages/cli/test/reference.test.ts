import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { G } from '@gisel/core';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { root } from '../../../test/support/tools.js';
import { SYNTAX as build } from '../src/commands/build.js';
import { SYNTAX as filecheck } from '../src/commands/filecheck.js';
import { SYNTAX as run } from '../src/commands/run.js';
import { SYNTAX as serve } from '../src/commands/serve.js';
import { CHECK_SYNTAX, NEW_SYNTAX } from '../src/commands/target.js';
import { SYNTAX as runTests } from '../src/commands/test.js';
import { SYNTAX as updateChecks } from '../src/commands/update-checks.js';
import { SYNTAX as llc } from '../src/llc/flags.js';
import { workspace } from './support.js';

const PAGE = join(root, 'docs/reference.md');
const MARK = '<!-- generated -->';
const COMMANDS = [
  llc,
  { ...build, flags: { o: build.flags.o, l: build.flags.l, L: build.flags.L, mtriple: build.flags.mtriple } },
  serve,
  run,
  NEW_SYNTAX,
  CHECK_SYNTAX,
  filecheck,
  runTests,
  updateChecks,
];

const WHICH_OTHERS_WORK = 'Of these, only `-passes` (which is `-run-pass`) and those that name rules have an effect.';

const [written] = readFileSync(PAGE, 'utf8').split(MARK);
const code = (text) => `\`${text}\``;
const table = (head, rows) =>
  [head, head.map(() => '-'), ...rows]
    .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n');

function describeCommand({ name, operands, description, flags }) {
  const all = Object.entries(flags).map(([flag, { placeholder, isJoined, help }]) => [
    code(`-${flag}${placeholder ? `${isJoined ? '' : '='}<${placeholder}>` : ''}`),
    help,
  ]);
  const listed = all.filter(([, help]) => help);
  const others = all.filter(([, help]) => !help).map(([flag]) => flag);
  return [
    `### ${code(`gisel ${name} ${operands}`.trim())}`,
    description,
    ...(listed.length > 0 ? [table(['Flag', 'Meaning'], listed)] : []),
    ...(others.length > 0
      ? [`For the sake of LLVM's tests, it also accepts ${others.join(', ')}. ${WHICH_OTHERS_WORK}`]
      : []),
  ];
}

function describeOpcodes() {
  const traits = {
    mayLoad: 'loads',
    mayStore: 'stores',
    hasSideEffects: 'effects',
    isBranch: 'branch',
    isConvergent: 'convergent',
    isCommutative: 'commutative',
  };
  const groups = new Map();
  for (const opcode of Object.values(G).filter(({ isGeneric }) => isGeneric)) {
    const words = opcode.operands.map(({ role, name }) => role ?? `#${name}`);
    if (opcode.isVariadic) words.splice(opcode.hasVariadicDefs ? 1 : words.length, 0, '...');
    if (opcode.numDefs > 0) words.splice(opcode.hasVariadicDefs ? 2 : opcode.numDefs, 0, '=');
    const has = Object.entries(traits).flatMap(([key, word]) => (opcode[key] ? word : []));
    const key = [words.length > 0 ? code(words.join(' ')) : 'None', has.join(', ')].join('\t');
    groups.set(key, [...(groups.get(key) ?? []), code(opcode.name)]);
  }
  return [
    '## Generic opcodes',
    "`G_ADD` in MIR is `G.ADD` in code, and means what it does in LLVM. Results come before `=`. Each word is a register's role: operands of one role have one type, and legality rules name types by role. `#` marks an operand that is no register.",
    '<!-- prettier-ignore -->\n' +
      table(
        ['Operands', 'Traits', 'Opcodes'],
        [...groups].map(([key, names]) => [...key.split('\t'), names.join(', ')]),
      ),
  ];
}

test('the tables of flags and opcodes are current', async () => {
  const page = [written + MARK, ...COMMANDS.flatMap(describeCommand), ...describeOpcodes()].join('\n\n');
  await expect(await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE })).toMatchFileSnapshot(PAGE);
});

test('it has every command', async () => {
  const { stdout } = await workspace().gisel(['--help']);
  const names = Array.from(stdout.matchAll(/^ {2}(\S+)/gm), ([, name]) => name);
  expect(new Set(COMMANDS.map(({ name }) => name.split(' ')[0]))).toEqual(new Set(names));
});

test('it has every part of a target', () => {
  const source = readFileSync(join(root, 'packages/core/src/contracts/target.ts'), 'utf8');
  const parts = /^export interface Target \{(.*?)^\}/ms.exec(source)[1].match(/(?<=^ {2}(readonly )?)\w+(?=[?:(])/gm);
  expect(parts.filter((part) => !written.includes(code(part)))).toEqual([]);
});

test.each([
  ['@gisel/core', () => import('@gisel/core')],
  ['@gisel/core/target', () => import('@gisel/core/target')],
])('what it lists for %s is exported', async (name, load) => {
  const section = written.split(`### ${code(name)}\n`)[1].split('\n#')[0];
  const names = section.match(/^\| `[^|]*/gm).flatMap((cell) => cell.match(/\w+/g));
  expect(Object.keys(await load())).toEqual(expect.arrayContaining(names));
});
