// Runs the examples in docs/testing.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../../test/support/tools.js';
import { workspace } from './support.js';

const { write, gisel } = workspace();
const page = readFileSync(join(root, 'docs/testing.md'), 'utf8');
const examples = (language: string) =>
  Array.from(page.matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm')), (match) => match[1]);

test('the first test gets the checks shown, and passes', async () => {
  const [before, after] = examples('llvm');
  const path = write('twice.ll', before);
  await gisel(['update-checks', 'twice.ll']);
  expect(readFileSync(path, 'utf8')).toBe(after);
  expect((await gisel(['test', 'twice.ll'])).stdout).toMatch(/^1 passed/);
});

test('the library example holds', async () => {
  expect.hasAssertions();
  await import(write('example.js', examples('js')[0]));
});
