import { mkdirSync, readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** An esbuild plugin. It writes the licences of the libraries that a bundle takes in to dist/THIRD-PARTY.txt. */
export const bundledLicences = {
  name: 'bundled-licences',
  setup(build) {
    build.initialOptions.metafile = true;
    build.onEnd(({ metafile }) => {
      const folders = new Set(Object.keys(metafile?.inputs ?? {}).flatMap((path) => PACKAGE_FOLDER.exec(path) ?? []));
      const texts = [...folders].sort().flatMap((folder) =>
        readdirSync(folder)
          .filter((file) => /^licen[cs]e/i.test(file))
          .map((file) => `# ${folder.replace(/.*node_modules\//, '')}\n\n${readFileSync(join(folder, file), 'utf8')}`),
      );
      if (texts.length === 0) return;
      mkdirSync('dist', { recursive: true });
      writeFileSync('dist/THIRD-PARTY.txt', texts.join('\n\n'));
    });
  },
};
