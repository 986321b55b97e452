import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { preset } from '../../scripts/tsup-preset.mjs';

const MID_LEVEL = resolve('src/mid-level');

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

/** The mid-level optimiser is a file of its own, which finds what it takes from the lower floors in './target.js'. */
const midLevelApart = {
  name: 'mid-level-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) => {
      const [from, to] = [resolveDir, join(resolveDir, path)].map((place) => place.startsWith(MID_LEVEL));
      return from === to ? undefined : { path: to ? './mid-level.js' : './target.js', external: true };
    });
  },
};

/** Each has a folder in src/mc and an entry point. A target imports it as a namespace, so that it can stay unloaded. */
const FORMATS = ['coff', 'macho'].filter((name) => existsSync(`src/${name}.ts`));

/** A format finds what it takes from the rest of core in './target.js'. */
const formatApart = (name) => ({
  name: 'format-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) =>
      join(resolveDir, path).startsWith(resolve('src/mc', name)) ? undefined : { path: './target.js', external: true },
    );
  },
});

export default [
  preset({
    entry: ['src/index.ts', 'src/target.ts'],
    // Loading these two as separate CommonJS trees would double the start-up time.
    noExternal: ['tsyringe', 'reflect-metadata', 'tslib'],
    clean: [
      '!types/**',
      '!check.*',
      '!divergence.*',
      '!threads.*',
      '!mid-level.*',
      ...FORMATS.map((name) => `!${name}.*`),
    ],
    esbuildPlugins: [midLevelApart],
  }),
  preset({ entry: { 'mid-level': 'src/mid-level/index.ts' }, esbuildPlugins: [midLevelApart], clean: false }),
  ...FORMATS.map((name) => preset({ entry: [`src/${name}.ts`], esbuildPlugins: [formatApart(name)], clean: false })),
  preset({
    entry: ['src/check.ts', 'src/divergence.ts', 'src/threads.ts'],
    esbuildPlugins: [besideCore],
    clean: false,
  }),
];
