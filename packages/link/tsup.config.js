import { preset } from '../../scripts/tsup-preset.mjs';

export default preset({ entry: ['src/index.ts', 'src/elf.ts', 'src/pe.ts', 'src/system.ts'] });
