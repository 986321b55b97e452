// Hands a command to a server. The server parses and compiles, and asks this process to read and write. So folders,
// descriptors, the umask and limits are the command's own, and a command that is killed writes nothing later.
import { lstatSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import type { ToolIO } from '@gisel/filecheck/runner';
import manifest from '../../package.json' with { type: 'json' };
import { CommandExit, INTERNAL_ERROR_STATUS, reportFailure } from '../errors.js';
import { sizeOf } from '../files.js';
import { type Files, localFiles } from '../host.js';
import { jobEnvironment } from '../jobs/job.js';
import { TIMEOUT_MS } from './limits.js';
import { type Address, USES_PIPES, isInProfile, readAddress } from './named-pipe.js';
import { type Answer, type Call, FROM_SERVER, MessageReader, OTHER_VERSION, send, type ServerMessage } from './wire.js';

const NO_SERVER = 'no server is listening';
const OTHER_USER = "the server is another user's";

/** A server has files read and written in our name, so it must be our own. Otherwise, this gives the reason. */
function findServer(path: string): Address | string {
  try {
    if (USES_PIPES) return isInProfile(path) ? (readAddress(path) ?? NO_SERVER) : OTHER_USER;
    const link = lstatSync(path);
    const socket = link.isSymbolicLink() ? statSync(path) : link;
    if (!socket.isSocket()) return NO_SERVER;
    return [link, socket].every(({ uid }) => uid === process.getuid?.()) ? { path } : OTHER_USER;
  } catch {
    return NO_SERVER;
  }
}

function answer(files: Files, [name, ...args]: Call): Answer {
  try {
    const result: unknown = Reflect.apply(files[name].bind(files), undefined, args);
    return result instanceof Uint8Array ? ['done', result] : ['done'];
  } catch (error) {
    if (!(error instanceof CommandExit)) throw error;
    return ['failed', error.message, error.status];
  }
}

/** Gives the exit status, or else the reason why the command has yet to be run. */
function converse(path: string, root: string, args: readonly string[], io: ToolIO): Promise<number | string> {
  const address = findServer(path);
  if (typeof address === 'string') return Promise.resolve(address);
  const { secrets } = address;
  return new Promise((resolve, reject) => {
    const files = localFiles(io);
    const reader = new MessageReader(FROM_SERVER);
    const inputs: string[] = [];
    let hasWritten = false;
    let trouble = NO_SERVER;
    let isKnown = !secrets;

    const ask = (): void =>
      send(socket, ['run', { version: manifest.version, root, args, cwd: io.cwd, env: jobEnvironment(io.env) }]);
    const obey = (message: ServerMessage): void => {
      if (socket.destroyed) return;
      if (!isKnown) {
        isKnown = message[0] === 'hello' && message[1] === secrets?.server;
        if (isKnown) ask();
        else giveUp(OTHER_USER);
        return;
      }
      trouble = 'the server ended';
      if (message[0] === 'exit') {
        resolve(message[1]);
        return;
      }
      if (message[0] === 'read') inputs.push(message[1]);
      hasWritten ||= ['write', 'stdout', 'stderr'].includes(message[0]);
      if (message[0] === 'stdout' || message[0] === 'stderr') io[message[0]](message[1]);
      else if (Object.hasOwn(files, message[0])) send(socket, answer(files, message as Call));
      else giveUp(message[0] === 'refused' ? message[1] : OTHER_VERSION);
    };
    const giveUp = (reason: string): void => {
      clearTimeout(timer);
      socket.destroy();
      if (!hasWritten && inputs.every((name) => name !== '-' && canReadAgain(name, io))) resolve(reason);
      else reject(new CommandExit(`${reason} at ${path} before the command was done`, INTERNAL_ERROR_STATUS));
    };

    const socket = connect({ path: address.path });
    const timer = setTimeout(giveUp, TIMEOUT_MS, 'no server answers');
    if (secrets) send(socket, ['hello', secrets.client]);
    else ask();
    socket.on('error', () => undefined).on('close', () => giveUp(trouble));
    socket.on('data', (chunk) => {
      clearTimeout(timer);
      try {
        reader.read(chunk).forEach(obey);
      } catch (error) {
        if (error instanceof CommandExit) reject(error);
        else giveUp(OTHER_VERSION);
      }
    });
  });
}

/** A pipe gives its bytes once, and this process's own descriptors may have moved on. */
const canReadAgain = (name: string, io: ToolIO): boolean => !name.startsWith('/dev/') && sizeOf(name, io) !== undefined;

/** Gives the exit status. Where no server can run the command, it says so and gives nothing. */
export async function askServer(
  path: string,
  root: string,
  args: readonly string[],
  io: ToolIO,
): Promise<number | undefined> {
  const speaker = `gisel ${args[0]}`;
  try {
    const result = await converse(path, root, args, io);
    if (typeof result === 'number') return result;
    io.stderr(`${speaker}: note: ${result} at ${path}, so this command compiles by itself\n`);
    return undefined;
  } catch (error) {
    return reportFailure(speaker, error, io);
  }
}
