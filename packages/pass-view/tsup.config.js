import { preset } from '../../scripts/tsup-preset.mjs';

// The command's script loader finds only this project's packages.
export default preset({ noExternal: ['diff'] });
