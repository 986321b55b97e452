// One `gisel serve` for the whole run. Execution tests compile hundreds of programs, and a cold process for each would
// spend most of its time warming up. Until the server listens, a command compiles by itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), 'gisel-test-'));
  const socket = (process.env.GISEL_TEST_SERVER = join(folder, 'socket'));
  const command = join(import.meta.dirname, '../../packages/cli/bin/gisel.js');
  const server = spawn(process.execPath, [command, 'serve', `--socket=${socket}`], { stdio: 'ignore' });
  const ended = once(server, 'exit');
  return async () => {
    server.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
}
