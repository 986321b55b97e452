import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({ entry: ['src/index.ts', 'src/runner.ts', 'src/vitest.ts'] });
