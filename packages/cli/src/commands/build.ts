// `gisel build`: compiles LLVM IR and MIR, and links the results and any object files into an executable.
import type { ToolIO } from '@gisel/filecheck/runner';
import type { InputFile } from '@gisel/link';
import { formatOf } from '@gisel/link/system';
import { joined, parseCommandLine, repeated, text, toggle } from '../command-line.js';
import { CommandExit } from '../errors.js';
import { displayName } from '../files.js';
import type { Host } from '../host.js';
import { Batch } from '../jobs/batch.js';
import { locateExtensions } from '../llc/extensions.js';
import { CODE_FLAGS } from '../llc/flags.js';

export const SYNTAX = {
  name: 'build',
  description:
    'Compiles .ll and .mir files, and links them with object files and shared libraries into an executable. It takes the flags of llc that decide what code is made.',
  operands: '<inputs...>',
  flags: {
    o: text('file', 'the executable (default: a.out, or a.exe for Windows)'),
    l: joined(repeated(text('name', 'use the shared library libNAME, or NAME.dll'))),
    L: joined(repeated(text('folder', 'look for libraries here too, now and, on Linux, when the program starts'))),
    ...CODE_FLAGS,
    mtriple: text('triple', "the target (default: the input's, or else this machine)"),
    // These are here to be refused with a reason.
    shared: toggle(),
    static: toggle(),
    T: joined(text('script')),
  },
};

/** Whatever else is taken for text, whose readers say what to do with other kinds of file. */
const isForLinker = ({ name, bytes }: InputFile): boolean =>
  /\.(o|a|so(\.\d+)*|lds?|obj|lib|dll|def)$/i.test(name) ||
  /^(\x7fELF|!<arch>|d\x86)/.test(String.fromCharCode(...bytes.subarray(0, 7)));

/** Windows runs a file only if it has the extension, so a name with none gets it, as from cc. */
function outputName(given: string | undefined, isForWindows: boolean): string {
  if (given === undefined) return isForWindows ? 'a.exe' : 'a.out';
  return isForWindows && !/\.[^/\\]*$|^(-|nul)$|^\/dev\/|[/\\]$/i.test(given) ? `${given}.exe` : given;
}

export async function run(args: readonly string[], io: ToolIO, host: Host): Promise<number> {
  const { flags, operands } = parseCommandLine(SYNTAX, args, io);
  const refused = flags.shared
    ? 'a shared library'
    : flags.static
      ? 'a static C library'
      : flags.T && 'a linker script';
  if (refused)
    throw new CommandExit(
      `${refused} is left to a real linker: write objects with 'gisel llc -filetype=obj', and give them to cc`,
    );
  const inputs = [...operands, ...locateExtensions(flags.load, io.cwd)];
  if (flags.o !== undefined) await host.files.checkOutputs(inputs, [flags.o]);
  const batch = new Batch('build', operands, flags, io, host);
  const files: InputFile[] = [];
  const status = await batch.forEachInput(async (input, perform, _, index) => {
    const file = (files[index] = { name: displayName(input), bytes: await host.files.read(input) });
    if (isForLinker(file)) return 0;
    const { status, output: bytes } = await perform({ kind: 'object', flags, ...file });
    if (bytes instanceof Uint8Array) files[index] = { name: file.name, bytes };
    return status;
  });
  if (status !== 0) return status;
  const output = outputName(flags.o, formatOf(files) === 'pe');
  if (output !== flags.o) await host.files.checkOutputs(inputs, [output]);
  const linked = await batch.perform({ kind: 'link', files, libraries: flags.l, folders: flags.L });
  if (linked.output !== undefined) await host.files.write(output, linked.output, true);
  return linked.status;
}
