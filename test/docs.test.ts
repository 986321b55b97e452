// Runs every TypeScript example in the README and the docs. A comment `// ... text ...` names text that it must print.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { mustRun, root } from './support/tools.js';

const pages = [
  'README.md',
  'docs/plugins.md',
  'docs/pass-view.md',
  'docs/amdgpu.md',
  'docs/embedding.md',
  'docs/rules.md',
  'packages/target-amdgpu/README.md',
];
const examples = pages.flatMap((page) =>
  [...readFileSync(join(root, page), 'utf8').matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => ({
    page,
    index,
    code,
  })),
);

test.each(examples)('example $index of $page prints what it says', async ({ page, index, code }) => {
  const file = join(root, 'test', `.example-${page.replace(/\W/g, '-')}-${index}.ts`);
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  writeFileSync(file, code);
  try {
    await import(file);
    const printed = log.mock.calls.join('\n').replace(/[ \t]+/g, ' ');
    const promised = [...code.matchAll(/\/\/ \.\.\. (.*) \.\.\.$/gm)].map(([, text]) => text);
    expect(promised).not.toEqual([]);
    for (const text of promised) expect(printed).toContain(text);
  } finally {
    log.mockRestore();
    rmSync(file);
  }
});

test('the README links every page of the docs', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  for (const page of readdirSync(join(root, 'docs'))) expect(readme).toContain(`(docs/${page})`);
});

test('`npm start` prints the assembly of the sample', () => {
  expect(mustRun([process.execPath, join(root, 'scripts/run.mjs'), 'start'])).toMatch(/^steps:.*^\tjal\tprintf$/ms);
});
