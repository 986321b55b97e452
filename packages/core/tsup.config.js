import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({
  entry: ['src/index.ts', 'src/target.ts'],
  // Loading these two as separate CommonJS trees would double the start-up time.
  noExternal: ['tsyringe', 'reflect-metadata', 'tslib'],
});
