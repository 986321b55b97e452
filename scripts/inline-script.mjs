// `import text from './entry.ts?script'` gives that file and all that it imports as the text of one script for a page.
import { join } from 'node:path';

const SUFFIX = /\?script$/;

async function moduleFor(id) {
  const { build } = await import('vite');
  const lib = { entry: id.replace(SUFFIX, ''), formats: ['iife'], name: 'script' };
  const [{ output }] = await build({ configFile: false, logLevel: 'error', build: { lib, write: false } });
  return `export default ${JSON.stringify(output[0].code)};`;
}

/** For the bundles. */
export const esbuild = {
  name: 'inline-script',
  setup(build) {
    const namespace = 'script';
    build.onResolve({ filter: SUFFIX }, ({ path, resolveDir }) => ({ path, namespace, pluginData: resolveDir }));
    build.onLoad({ filter: SUFFIX, namespace }, async ({ path, pluginData: folder }) => ({
      contents: await moduleFor(join(folder, path)),
    }));
  },
};

/** For the tests, which import the source. */
export const vite = { name: 'inline-script', load: { filter: { id: SUFFIX }, handler: moduleFor } };
