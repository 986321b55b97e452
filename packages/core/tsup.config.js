import { existsSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { preset } from '../../scripts/tsup-preset.mjs';

/** These folders are files of their own, which are imported as namespaces, so that they can stay unloaded. */
const APART = ['mid-level', 'dwarf'];
const apartAt = (place) => APART.find((name) => `${place}${sep}`.startsWith(`${resolve('src', name)}${sep}`));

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

/** Each finds what it takes from the lower floors in './target.js'. */
const foldersApart = {
  name: 'folders-apart',
  setup(build) {
    build.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) => {
      const [from, to] = [resolveDir, join(resolveDir, path)].map(apartAt);
      return from === to ? undefined : { path: `./${to ?? 'target'}.js`, external: true };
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
      ...[...APART, ...FORMATS].map((name) => `!${name}.*`),
    ],
    esbuildPlugins: [foldersApart],
  }),
  ...APART.map((name) =>
    preset({ entry: { [name]: `src/${name}/index.ts` }, esbuildPlugins: [foldersApart], clean: false }),
  ),
  ...FORMATS.map((name) => preset({ entry: [`src/${name}.ts`], esbuildPlugins: [formatApart(name)], clean: false })),
  preset({
    entry: ['src/check.ts', 'src/divergence.ts', 'src/threads.ts'],
    esbuildPlugins: [besideCore],
    clean: false,
  }),
];
