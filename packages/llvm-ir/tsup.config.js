import { preset } from '../../scripts/tsup-preset.mjs';

/** What reads debug metadata is a file of its own. It is imported as a namespace, so that it can stay unloaded. */
const debugApart = {
  name: 'debug-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\.\/debug\// }, () => ({ path: './debug.js', external: true }));
  },
};

export default [
  preset({ esbuildPlugins: [debugApart], clean: ['!types/**', '!debug.*'] }),
  preset({ entry: { debug: 'src/debug/index.ts' }, clean: false }),
];
