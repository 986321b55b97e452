import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, test } from 'vitest';
import { browserPages } from '../../../test/support/browser.js';
import { describeNatively, mustRun, root, scratchFolder } from '../../../test/support/tools.js';

describeNatively(['chromium'], 'in a browser', () => {
  const open = browserPages();
  const path = join(scratchFolder(), 'hello');

  test('a page builds a program that runs here', async () => {
    const lib = { entry: join(import.meta.dirname, 'programs/page.js'), name: 'page', formats: ['iife'] };
    const [{ output }] = await build({
      configFile: false,
      logLevel: 'error',
      build: { write: false, minify: false, lib },
    });
    const page = await open('about:blank');
    await page.addScriptTag({ content: output[0].code });
    const bytes = await page.evaluate(
      (ir) => globalThis.page.compile(ir),
      readFileSync(join(root, 'examples/hello.ll'), 'utf8'),
    );
    writeFileSync(path, Uint8Array.from(bytes), { mode: 0o755 });
    expect(mustRun([path])).toBe('Hello, world!\n');
  });
});
