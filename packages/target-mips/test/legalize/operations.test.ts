import { testOperations } from '../../../../test/support/operations.js';
import { Toolchain } from '../../../../test/support/programs.js';
import { describeWith } from '../../../../test/support/tools.js';
import { BUILDS, TOOLS } from './builds.js';

describeWith([...TOOLS, 'opt-22'], 'operations that MIPS lacks', () => {
  testOperations(new Toolchain(), BUILDS);
});
