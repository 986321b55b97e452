// Runs every TypeScript example in the READMEs and the docs. A comment `// ... text ...` names text that it must print.
import { existsSync, readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { giselCommand, isX86Linux, mustRun, root, scratchFolder } from './support/tools.js';

const inFolder = (folder: string) => readdirSync(join(root, folder)).map((name) => `${folder}/${name}`);
const pages = [
  'README.md',
  'CONTRIBUTING.md',
  ...inFolder('docs'),
  ...inFolder('packages').map((folder) => `${folder}/README.md`),
].filter((page) => page.endsWith('.md') && existsSync(join(root, page)));
const examples = pages.flatMap((page) =>
  [...readFileSync(join(root, page), 'utf8').matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
    page,
    index,
    code,
  })),
);

const scratch = scratchFolder();

test.for(examples)('example $index of $page prints what it says', async ({ page, index, code }, { skip }) => {
  if (code.includes('node:child_process') && !isX86Linux) skip('it runs a program for x86-64 Linux');
  const file = join(root, 'test', `.example-${page.replace(/\W/g, '-')}-${index}.ts`);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  writeFileSync(file, code);
  process.chdir(scratch);
  try {
    await import(file);
    const printed = log.mock.calls.join('\n').replace(/[ \t]+/g, ' ');
    const promised = [...code.matchAll(/\/\/ \.\.\. (.*) \.\.\.$/gm)].map(([, text]) => text);
    expect(promised).not.toEqual([]);
    for (const text of promised) expect(printed).toContain(text);
  } finally {
    process.chdir(root);
    log.mockRestore();
    rmSync(file);
  }
});

test('the README links every page of the docs', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  for (const page of inFolder('docs')) expect(readme).toContain(`(${page})`);
});

test("the README's figures are those of the page that gives their methods", () => {
  const [readme, performance] = ['README.md', 'docs/performance.md'].map((page) =>
    readFileSync(join(root, page), 'utf8').match(/\b\d+\.\d+x/g),
  );
  expect(readme).not.toBeNull();
  expect(performance).toEqual(expect.arrayContaining(readme));
});

test.each(pages)('%s needs nothing beside the repository, and its npm scripts exist', (page) => {
  const text = readFileSync(join(root, page), 'utf8');
  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  expect(text).not.toMatch(/\.\.\/shared\b/);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(text.match(/(?<=npm run )[\w-]+/g) ?? []));
});

test.each(pages)('the links of %s lead somewhere', (page) => {
  const anchorsOf = (file: string) =>
    Array.from(readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const prose = readFileSync(join(root, page), 'utf8').replace(/^```.*?^```/gms, '');
  const links = [...prose.matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const file = path ? join(root, page, '..', path) : join(root, page);
    return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.runIf(isX86Linux)("the README's commands print a greeting, and assembly", () => {
  const commands = readFileSync(join(root, 'README.md'), 'utf8').match(/(?<=^npm start -- ).*/gm);
  symlinkSync(join(root, 'examples'), join(scratch, 'examples'));
  const printed = commands.map((line) => mustRun(['sh', '-c', `"$0" "$1" ${line}`, ...giselCommand], { cwd: scratch }));
  expect(printed).toEqual(['Hello, world!\n', expect.stringMatching(/\tbl\tprintf\n/)]);
});

test('`npm start` prints the assembly of the sample', () => {
  expect(mustRun([process.execPath, join(root, 'scripts/run.mjs'), 'start'])).toMatch(/^steps:.*^\tjal\tprintf$/ms);
});
