// Importing this module gives vitest's `expect` the matcher `toMatchChecks`.
import { expect } from 'vitest';
import { fileCheck } from './file-check.js';
import type { FileCheckOptions } from './options.js';

declare module 'vitest' {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- a merged declaration repeats the type parameters
  interface Matchers<T> {
    /** Passes if the text passes FileCheck's directives in `checks`. */
    toMatchChecks(checks: string, options?: FileCheckOptions): void;
  }
}

expect.extend({
  toMatchChecks(received: unknown, checks: string, options?: FileCheckOptions) {
    if (typeof received !== 'string' && !(received instanceof Uint8Array)) {
      throw new TypeError(`toMatchChecks checks a string or a Uint8Array, not ${typeof received}`);
    }
    const { status, report } = fileCheck(checks, received, options);
    // Checks that cannot be run must not satisfy `.not`.
    if (status === 2) throw new Error(report);
    return { pass: status === 0, message: () => (status === 0 ? 'expected the text to fail its checks' : report) };
  },
});
