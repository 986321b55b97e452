import { preset } from '../../scripts/tsup-preset.mjs';

// Importing one of Node's modules touches all its exports, and so loads streams, promises and more: about 10 ms of
// every start. Asking for it as an object does not. commander wants child_process only for a feature we do not use.
const cheapBuiltins = {
  name: 'cheap-builtins',
  setup(build) {
    const filter = build.initialOptions.format === 'cjs' ? /^node:child_process$/ : /^node:/;
    build.onResolve({ filter }, ({ path }) => ({ path, namespace: 'builtin' }));
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: path === 'node:child_process' ? '' : `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

const common = {
  noExternal: ['commander'],
  // Most of commander is comments.
  minifyWhitespace: true,
  // No hot code here gains from being enclosed.
  plugins: [],
  esbuildPlugins: [cheapBuiltins],
};
const script = { ...common, format: 'cjs', clean: false };

export default [
  preset({
    ...common,
    entry: ['src/index.ts', 'src/test-worker.ts', 'src/llc-worker.ts', 'src/job-worker.ts', 'src/protocols.ts'],
    clean: ['!types/**', '!*.cjs', '!*.cjs.map'],
  }),
  preset({ ...script, entry: ['src/launch.ts'], external: ['@gisel/cli'] }),
  preset({
    ...script,
    entry: ['src/index.ts'],
    define: { 'import.meta.dirname': '__dirname' },
    // What it imports must come from the script loader too.
    esbuildOptions: (options) => void (options.supported = { 'dynamic-import': false }),
  }),
];
