// Starts the `gisel` command, and loads no more than its way of running needs. A plain compile goes to a server if one is
// named, and otherwise runs the packages as scripts. Whatever may load a plugin runs them as the ES modules that the
// plugin will import. No process does both, so it has one copy of core.
import { expandFlagFile } from './launch/flag-file.js';
import { processIO } from './process-io.js';

const isResident = (args: readonly string[]): boolean => args[0] === 'serve' || args.includes('--persistent_worker');

const isPlainCompile = (args: readonly string[]): boolean =>
  (args[0] === 'llc' || args[0] === 'build') && !isResident(args) && !args.some((arg) => /^--?load\b/.test(arg));

/** `root` is the folder of this package. */
export async function launch(given: readonly string[], root: string): Promise<void> {
  const args = expandFlagFile(given);
  if (!isPlainCompile(args)) {
    const { main } = await import('@gisel/cli');
    if (!isResident(args)) (await import('./launch/v8-flags.js')).tuneV8('large');
    await main(args);
    return;
  }
  const server = process.env.GISEL_SERVER;
  if (server) process.exitCode = await (await import('./serve/client.js')).askServer(server, root, args, processIO());
  if (process.exitCode === undefined) await (await import('./launch/plain-compile.js')).compileHere(args, root);
  // All is written. Left to end by itself, Node would first finish collecting garbage and optimising.
  process.exit();
}
