// What the commands in this folder share.
import { parseArgs } from 'node:util';

/** `defaults` has a string for each option that takes a value, and `false` for each switch. */
export function readArguments(defaults) {
  const options = Object.entries(defaults).map(([name, value]) => [name, { type: typeof value, default: value }]);
  return parseArgs({ allowPositionals: true, options: Object.fromEntries(options) });
}

/** `main` gives the exit status. If it throws, that is 2. */
export function runMain(main) {
  try {
    process.exitCode = main();
  } catch (error) {
    console.error(error.message);
    process.exitCode = 2;
  }
}
