import { preset } from '../../scripts/tsup-preset.mjs';

// Importing one of Node's modules touches all its exports, and so loads streams, promises and more: about 10 ms of
// every start. Asking for it as an object does not. commander wants child_process only for a feature we do not use.
const cheapBuiltins = {
  name: 'cheap-builtins',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: path === 'node:child_process' ? '' : `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

export default preset({
  entry: ['src/index.ts', 'src/test-worker.ts'],
  noExternal: ['commander'],
  // Most of commander is comments.
  minifyWhitespace: true,
  // No hot code here gains from being enclosed.
  plugins: [],
  esbuildPlugins: [cheapBuiltins],
});
