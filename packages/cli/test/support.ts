import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCommand } from '@gisel/cli';
import { scratchFolder } from '../../../test/support/tools.js';

/** A folder of files, and `gisel` run in this process from that folder. */
export function workspace() {
  const cwd = scratchFolder();
  const write = (name: string, contents: string | Uint8Array) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), contents);
    return join(cwd, name);
  };
  const gisel = async (args: string[], input: string | Uint8Array = '', env = {}) => {
    const [out, err]: Buffer[][] = [[], []];
    const status = await runCommand(args, {
      cwd,
      env,
      isTerminal: false,
      stdin: () => Buffer.from(input),
      stdout: (data) => out.push(Buffer.from(data)),
      stderr: (data) => err.push(Buffer.from(data)),
    });
    const bytes = Buffer.concat(out);
    return { status, bytes, stdout: bytes.toString(), stderr: Buffer.concat(err).toString() };
  };
  return { cwd, write, gisel };
}
