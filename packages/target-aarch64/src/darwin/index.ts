// The parts of the target that differ on macOS.
import type { Triple } from '@gisel/core';
import * as macho from '@gisel/core/macho';
import {
  type FrameLowering,
  type RuntimeLibrary,
  type SupportTable,
  type SystemParts,
  refused,
} from '@gisel/core/target';
import { frame } from '../frame.js';
import { support } from '../support.js';
import { darwinAssembly } from './assembly.js';
import { indirectFunctions } from './indirect-functions.js';
import { completeModule } from './initializers.js';
import { machO } from './macho.js';
import { TLS_WRAPPER, darwinRegisterUsage } from './tls-wrappers.js';

/** A frame must not step over the guard page below a thread's stack. */
const darwinFrame: FrameLowering = {
  ...frame,
  chainsFrames: true,
  probes: frame.probes && { ...frame.probes, areRequired: () => true },
};

const darwinSupport: SupportTable = {
  ...support,
  functionAttributes: {
    ...support.functionAttributes,
    'darwin-stkchk-strong-link': 'hint',
  },
  conventions: { ...support.conventions, [TLS_WRAPPER]: 'obeyed' },
  moduleFlags: {
    ...support.moduleFlags,
    '"SDK Version"': (version) => (/^\d+(\.\d+){0,2}$/.test(version) ? 'obeyed' : refused('give up to three numbers')),
    'darwin.target_variant.*': refused('compile without -darwin-target-variant'),
  },
};

/** A `long double` is a double, so libSystem has nothing for an fp128. Compilers' runtimes have what is exact. */
const TRANSCENDENTAL = 'pow exp exp2 exp10 log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh';

const library = (): RuntimeLibrary => ({
  routines: {
    exp10: '__exp10',
    exp10f: '__exp10f',
    ...Object.fromEntries(TRANSCENDENTAL.split(' ').map((stem) => [`${stem}f128`, null])),
  },
});

export const darwinParts = (triple: Triple): SystemParts => ({
  requiresPic: true,
  support: darwinSupport,
  library,
  registerUsage: darwinRegisterUsage,
  frame: darwinFrame,
  completeModule,
  objectFormat: macho.machOFormat(machO(triple)),
  assembly: darwinAssembly,
  emitterHooks: (module, output) => [indirectFunctions(module, output)],
});
