import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustRun, root } from '../../../test/support/tools.js';

test("the README's example runs", () => {
  const [, input] = /```js\n([^]*?)```/.exec(readFileSync(join(import.meta.dirname, '../README.md'), 'utf8'));
  // The CLI's package depends on all that the example imports.
  expect(mustRun([process.execPath, '--input-type=module'], { input, cwd: join(root, 'packages/cli') })).toContain(
    'G_AND',
  );
});
