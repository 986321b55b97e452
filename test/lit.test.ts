// Runs each package's RUN-line tests through `gisel test`.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { giselCommand, root, run } from './support/tools.js';

const folders = ['packages', 'examples']
  .flatMap((parent) => readdirSync(join(root, parent)).map((name) => join(parent, name, 'test', 'lit')))
  .filter((folder) => existsSync(join(root, folder)));

test.each(folders)('%s', (folder) => {
  const { status, stdout, stderr } = run([...giselCommand, 'test', folder], { cwd: root });
  // A test of our own that is unsupported is one that never runs.
  expect(stdout, stdout + stderr).toMatch(/^\d+ passed(, \d+ failed as expected)? in /);
  expect(status).toBe(0);
});
