import { preset } from '../../scripts/tsup-preset.mjs';

/** Leaves the other two entry points as they are. As equals beside them, these would cut them into more files. */
const besideCore = {
  name: 'beside-core',
  setup(build) {
    build.onResolve({ filter: /\.\.\/(index|target)\.js$/ }, ({ path }) => ({
      path: path.replace(/.*\//, './'),
      external: true,
    }));
  },
};

export default [
  preset({
    entry: ['src/index.ts', 'src/target.ts'],
    // Loading these two as separate CommonJS trees would double the start-up time.
    noExternal: ['tsyringe', 'reflect-metadata', 'tslib'],
    clean: ['!types/**', '!check.*', '!divergence.*', '!threads.*'],
  }),
  preset({
    entry: ['src/check.ts', 'src/divergence.ts', 'src/threads.ts'],
    esbuildPlugins: [besideCore],
    clean: false,
  }),
];
