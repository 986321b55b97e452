import { join, resolve, sep } from 'node:path';
import { encloseChunk } from '../../scripts/enclose-chunk.mjs';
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

const isIn = (folder, place) => (place + sep).startsWith(resolve('src', folder) + sep);

/** These folders are files of their own, which are imported as namespaces, so that they can stay unloaded. */
const LAZY = ['mid-level', 'dwarf'];

const withoutLazyFolders = {
  name: 'without-lazy-folders',
  setup(build) {
    build.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) => {
      const name = LAZY.find((folder) => isIn(folder, join(resolveDir, path)));
      return name && { path: `./${name}.js`, external: true };
    });
  },
};

/** Bundles these folders alone. They find what they take from the rest of core in './target.js'. */
const apart = (...folders) => ({
  name: 'apart',
  setup(build) {
    build.onResolve({ filter: /^\.\.\// }, ({ path, resolveDir }) =>
      folders.some((folder) => isIn(folder, join(resolveDir, path)))
        ? undefined
        : { path: './target.js', external: true },
    );
  },
});

/** Each has a folder in src/mc and an entry point. A target imports it as a namespace, so that it can stay unloaded. */
const FORMATS = ['coff', 'macho'];

export default [
  preset({
    entry: ['src/index.ts', 'src/target.ts'],
    // Loading these two as separate CommonJS trees would double the start-up time.
    noExternal: ['tsyringe', 'reflect-metadata', 'tslib'],
    // tsyringe's build with classes is the smaller.
    esbuildOptions: (options) => void (options.mainFields = ['es2015', 'module', 'main']),
    clean: [
      '!types/**',
      '!check.*',
      '!divergence.*',
      '!latency.*',
      '!threads.*',
      ...[...LAZY, ...FORMATS].map((name) => `!${name}.*`),
    ],
    esbuildPlugins: [withoutLazyFolders],
    // Each target uses only some of its parts, and a user's bundler can drop the others.
    plugins: [encloseChunk({ withScript: true, except: 'target.js' })],
  }),
  preset({
    entry: { 'mid-level': 'src/mid-level/index.ts' },
    esbuildPlugins: [apart('mid-level', 'alias', 'ssa')],
    clean: false,
  }),
  preset({ entry: { dwarf: 'src/dwarf/index.ts' }, esbuildPlugins: [apart('dwarf')], clean: false }),
  preset({ entry: ['src/latency.ts'], esbuildPlugins: [apart('latency', 'alias', 'ssa')], clean: false }),
  ...FORMATS.map((name) => preset({ entry: [`src/${name}.ts`], esbuildPlugins: [apart(`mc/${name}`)], clean: false })),
  preset({
    entry: ['src/check.ts', 'src/divergence.ts', 'src/threads.ts'],
    esbuildPlugins: [besideCore],
    clean: false,
  }),
];
