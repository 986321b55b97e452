import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({
  entry: { index: 'src/index.ts', probe: 'src/probe.ts', warm: 'src/warm.ts', conformance: 'src/conformance/main.ts' },
  plugins: [],
});
