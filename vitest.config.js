import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import * as inlineScript from './scripts/inline-script.mjs';

const packages = join(import.meta.dirname, 'packages');

export default defineConfig({
  plugins: [inlineScript.vite],
  // An example in the docs injects a parameter.
  oxc: { decorator: { legacy: true } },
  resolve: {
    // Tests see every package as source, so that they share one copy of core.
    alias: [
      { find: /^@gisel\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@gisel\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2.ts` },
    ],
  },
  test: {
    include: ['{packages,examples}/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['test/support/server.ts'],
    isolate: false,
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
