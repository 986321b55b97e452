// Runs the example in docs/combine-rules.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustRun, root } from '../../../../test/support/tools.js';

test('the plugin on the page makes its rewrite', () => {
  const [, input] = /```js\n([^]*?)```/.exec(readFileSync(join(root, 'docs/combine-rules.md'), 'utf8'));
  // The CLI's package depends on all that the example imports.
  const output = mustRun([process.execPath, '--input-type=module'], { input, cwd: join(root, 'packages/cli') });
  expect(output).toContain("Map(1) { 'multiply_by_mask' => 1 }");
  expect(output).toMatch(/sll[^]*subu/);
  expect(output).not.toMatch(/\bmul\b/);
});
