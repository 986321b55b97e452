import { testOperations } from '../../../test/support/operations.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

describeWith([...toolsFor('x86_64'), 'opt-22'], 'operations', () => {
  testOperations(new Toolchain(), [
    { arch: 'x86_64', llc: '-O0' },
    { arch: 'x86_64', llc: '-O2' },
    { arch: 'x86_64', llc: '-O2 -mattr=+popcnt,+lzcnt,+bmi,+bmi2' },
  ]);
});
