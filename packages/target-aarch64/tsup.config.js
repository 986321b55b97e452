import { preset } from '../../scripts/tsup-preset.mjs';

export default preset();
