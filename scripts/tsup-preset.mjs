import { bundledLicences } from './bundled-licences.mjs';
import { encloseChunk } from './enclose-chunk.mjs';

/** How every package is bundled: few files, since each one costs start-up time. Types come from `tsc`. */
export function preset(overrides = {}) {
  return {
    entry: ['src/index.ts'],
    format: 'esm',
    target: 'es2023',
    tsconfig: '../../tsconfig.base.json',
    sourcemap: true,
    silent: true,
    removeNodeProtocol: false,
    // Puts the values of constants in place of their names, which spares code that is not yet optimised a load.
    minifySyntax: true,
    plugins: [encloseChunk({ withScript: true })],
    clean: ['!types/**'],
    ...overrides,
    esbuildPlugins: [bundledLicences, ...(overrides.esbuildPlugins ?? [])],
  };
}
