import { preset } from '../../scripts/tsup-preset.mjs';

// `yaml` is some seventy CommonJS files for Node, which take about 100 ms to load. Its browser build, bundled, takes few.
export default preset({ noExternal: ['yaml'], platform: 'browser' });
