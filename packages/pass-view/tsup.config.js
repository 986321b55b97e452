import * as inlineScript from '../../scripts/inline-script.mjs';
import { preset } from '../../scripts/tsup-preset.mjs';

// The command's script loader finds only this project's packages.
export default preset({
  entry: ['src/index.ts', 'src/view.ts'],
  noExternal: ['@jest/diff-sequences'],
  esbuildPlugins: [inlineScript.esbuild],
});
