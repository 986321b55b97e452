import { testOperations } from '../../../test/support/operations.js';
import { Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

describeWith([...toolsFor('aarch64'), 'opt-22'], 'operations', () => {
  testOperations(new Toolchain(), [
    { arch: 'aarch64', llc: '-O0' },
    { arch: 'aarch64', llc: '-O2' },
    { arch: 'aarch64', llc: '-O2 -mattr=+lse,+strict-align' },
  ]);
});
