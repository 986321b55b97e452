// Windows has named pipes in place of sockets. Node cannot tell who made one, and anyone may take the name of one that
// has closed. So the socket's path holds a file that names the pipe, with a secret for each side to show the other. It
// must be in the user's profile, which Windows keeps from other users.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';

export interface Secrets {
  readonly client: string;
  readonly server: string;
}

/** Where a server listens. A socket needs no secrets. */
export interface Address {
  readonly path: string;
  readonly secrets?: Secrets;
}

export const USES_PIPES: boolean = process.platform === 'win32';

const PIPES = '\\\\.\\pipe\\';
const FILE = /^gisel-([\da-f]{32}) ([\da-f]{32}) ([\da-f]{32})\n$/;
const LONGEST_FILE = 128;

export function isInProfile(path: string): boolean {
  const { homedir } = process.getBuiltinModule('node:os');
  const route = relative(realpathSync.native(homedir()), realpathSync.native(path));
  return !isAbsolute(route) && route.split(sep)[0] !== '..';
}

const addressOf = ([name, client, server]: readonly string[]): Address => ({
  path: `${PIPES}gisel-${name}`,
  secrets: { client, server },
});

/** Gives nothing for any other file. */
export function readAddress(path: string): Address | undefined {
  const stats = statSync(path);
  const match = stats.isFile() && stats.size <= LONGEST_FILE ? FILE.exec(readFileSync(path, 'latin1')) : null;
  return match ? addressOf(match.slice(1)) : undefined;
}

export function newAddress(): { readonly address: Address; readonly file: string } {
  const { randomBytes } = process.getBuiltinModule('node:crypto');
  const words = [0, 1, 2].map(() => randomBytes(16).toString('hex'));
  return { address: addressOf(words), file: `gisel-${words.join(' ')}\n` };
}
