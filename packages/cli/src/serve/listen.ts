// Makes a socket that only its owner can ever reach, and takes no path from a file or from a live server.
import { once } from 'node:events';
import { linkSync, lstatSync, realpathSync, rmSync } from 'node:fs';
import { connect, type Server } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { attempt, CommandExit, messageOf } from '../errors.js';

/** The size of `sun_path`, less its final zero. Node would cut a longer name short. */
const LONGEST_PATH = process.platform === 'linux' ? 107 : 103;

const inodeOf = (path: string): bigint | undefined => lstatSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

/** Removes a socket whose server was killed. */
async function clearStale(path: string): Promise<void> {
  const existing = attempt(`listen at ${path}`, () => lstatSync(path, { bigint: true, throwIfNoEntry: false }));
  if (!existing) return;
  if (!existing.isSocket()) throw new CommandExit(`${path} exists, and is not a socket`);
  if (Number(existing.uid) !== process.getuid?.()) throw new CommandExit(`${path} is another user's`);
  const probe = connect({ path });
  const isStale = await once(probe, 'connect').then(
    () => false,
    (error: unknown) => (error as NodeJS.ErrnoException).code === 'ECONNREFUSED',
  );
  probe.destroy();
  if (!isStale) throw new CommandExit(`a server is already listening at ${path}`);
  if (inodeOf(path) === existing.ino) attempt(`replace ${path}`, () => rmSync(path, { force: true }));
}

/**
 * Gives a function that removes the socket, unless another has taken its place. The socket is made under another name
 * and then linked, so that it listens as soon as it exists, and so that Node does not remove its successor.
 */
export async function listenPrivately(server: Server, path: string): Promise<() => void> {
  if (!process.getuid) throw new CommandExit('a server needs Unix-domain sockets, which Node lacks on this system');
  if (Buffer.byteLength(path) > LONGEST_PATH)
    throw new CommandExit(`the path of a socket can have at most ${LONGEST_PATH} bytes`);
  await clearStale(path);
  const folder = attempt(`listen at ${path}`, () => realpathSync.native(dirname(path)));
  const place = join(folder, basename(path));
  // The draft's whole path might be too long.
  attempt(`listen at ${path}`, () => process.chdir(folder));
  const draft = `.gisel-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const umask = process.umask(0o177);
  try {
    await once(server.listen({ path: draft }), 'listening').catch((error: unknown) => {
      throw new CommandExit(`cannot listen at ${path}: ${messageOf(error).replace(/^listen \w+: | \S+$/g, '')}`);
    });
    attempt(`listen at ${path}`, () => linkSync(draft, place));
  } finally {
    process.umask(umask);
    rmSync(draft, { force: true });
    process.chdir('/');
  }
  const inode = inodeOf(place);
  return () => {
    // Once the socket is closed, another may get its number.
    if (server.listening && inodeOf(place) === inode) rmSync(place, { force: true });
  };
}
