import { encloseChunk } from '../../scripts/enclose-chunk.mjs';
import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({
  entry: ['src/index.ts', 'src/runner.ts', 'src/vitest.ts'],
  plugins: [encloseChunk({ withScript: false })],
});
