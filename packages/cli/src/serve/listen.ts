// Makes a socket that only its owner can ever reach, and takes no path from a file or from a live server.
import { once } from 'node:events';
import { linkSync, lstatSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { connect, type Server } from 'node:net';
import { basename, dirname, join, parse } from 'node:path';
import { attempt, CommandExit, messageOf } from '../errors.js';
import { type Secrets, USES_PIPES, isInProfile, newAddress, readAddress } from './named-pipe.js';

/** The size of `sun_path`, less its final zero. Node would cut a longer name short. */
const LONGEST_PATH = process.platform === 'linux' ? 107 : 103;

const inodeOf = (path: string): bigint | undefined => lstatSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

/** Removes a socket whose server was killed. */
async function clearStale(path: string): Promise<void> {
  const existing = attempt(`listen at ${path}`, () => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
  if (!existing) return;
  const address = USES_PIPES ? attempt(`listen at ${path}`, () => readAddress(path)) : existing.isSocket() && { path };
  if (!address) throw new CommandExit(`${path} exists, and is not a socket`);
  if (!USES_PIPES && Number(existing.uid) !== process.getuid?.()) throw new CommandExit(`${path} is another user's`);
  const probe = connect({ path: address.path });
  const isStale = await once(probe, 'connect').then(
    () => false,
    (error: unknown) => (error as NodeJS.ErrnoException).code === (USES_PIPES ? 'ENOENT' : 'ECONNREFUSED'),
  );
  probe.destroy();
  if (!isStale) throw new CommandExit(`a server is already listening at ${path}`);
  if (inodeOf(path) === existing.ino) attempt(`replace ${path}`, () => rmSync(path, { force: true }));
}

export interface Listening {
  readonly secrets: Secrets | undefined;
  /** Removes the socket, unless another has taken its place. */
  remove(): void;
}

/**
 * The socket is made under another name and then linked, so that it listens as soon as it exists, and so that Node does
 * not remove its successor.
 */
export async function listenPrivately(server: Server, path: string): Promise<Listening> {
  if (!USES_PIPES && Buffer.byteLength(path) > LONGEST_PATH)
    throw new CommandExit(`the path of a socket can have at most ${LONGEST_PATH} bytes`);
  const folder = attempt(`listen at ${path}`, () => realpathSync.native(dirname(path)));
  if (USES_PIPES && !isInProfile(folder))
    throw new CommandExit(
      `${path} must be in your profile's folder, as %LOCALAPPDATA%\\gisel is, to be kept from other users`,
    );
  await clearStale(path);
  const place = join(folder, basename(path));
  // The draft's whole path might be too long.
  attempt(`listen at ${path}`, () => process.chdir(folder));
  const draft = `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const pipe = USES_PIPES ? newAddress() : undefined;
  const umask = process.umask(0o177);
  try {
    await once(server.listen({ path: pipe?.address.path ?? draft }), 'listening').catch((error: unknown) => {
      throw new CommandExit(`cannot listen at ${path}: ${messageOf(error).replace(/^listen \w+: | \S+$/g, '')}`);
    });
    attempt(`listen at ${path}`, () => {
      if (pipe) writeFileSync(draft, pipe.file, { flag: 'wx' });
      linkSync(draft, place);
    });
  } finally {
    process.umask(umask);
    rmSync(draft, { force: true });
    process.chdir(parse(folder).root);
  }
  const inode = inodeOf(place);
  return {
    secrets: pipe?.address.secrets,
    remove() {
      // Once the socket is closed, another may get its number.
      if (server.listening && inodeOf(place) === inode) rmSync(place, { force: true });
    },
  };
}
