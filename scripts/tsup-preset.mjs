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
    clean: ['!types/**'],
    ...overrides,
  };
}
