import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({ entry: ['src/index.ts', 'src/probe.ts', 'src/warm.ts'], plugins: [] });
