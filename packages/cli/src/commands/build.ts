// `gisel build`: compiles LLVM IR and MIR, and links the results and any object files into an executable.
import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { GiselError, Triple, createPipeline, formatDiagnostic } from '@gisel/core';
import type { ToolIO } from '@gisel/filecheck/runner';
import { type InputFile, checkLinkable, link } from '@gisel/link';
import { systemLibraries } from '@gisel/link/system';
import { type FlagValues, joined, parseCommandLine, repeated, text, toggle } from '../command-line.js';
import { CommandExit, attempt, reportError } from '../errors.js';
import { checkOutputs, displayName, readInput, writeOutput } from '../files.js';
import { type Extensions, findTarget, loadExtensions, locateExtensions } from '../llc/extensions.js';
import { CODE_FLAGS } from '../llc/flags.js';
import { largeFunctions } from '../llc/large-functions.js';
import { choicesOf, chooseTriple } from '../llc/pipeline-options.js';
import { readSource } from '../llc/source.js';
import { pathFrom } from '../paths.js';

export const SYNTAX = {
  name: 'build',
  description:
    'Compiles .ll and .mir files, and links them with object files and shared libraries into an executable. It takes the flags of llc that decide what code is made.',
  operands: '<inputs...>',
  flags: {
    o: text('file', 'the executable (default: a.out)'),
    l: joined(repeated(text('name', 'use the shared library libNAME'))),
    L: joined(repeated(text('folder', 'look for libraries here too, now and when the program starts'))),
    ...CODE_FLAGS,
    mtriple: text('triple', "the target (default: the input's, or else this machine)"),
    // These are here to be refused with a reason.
    shared: toggle(),
    static: toggle(),
    T: joined(text('script')),
  },
};

type Flags = FlagValues<typeof SYNTAX.flags>;

const ARCHITECTURES: Readonly<Record<string, string | undefined>> = { x64: 'x86_64', arm64: 'aarch64' };
const SYSTEMS: Readonly<Record<string, string | undefined>> = {
  linux: 'linux-gnu',
  darwin: 'apple-darwin',
  win32: 'w64-mingw32',
};

const hostTriple = (): string =>
  `${ARCHITECTURES[process.arch] ?? process.arch}-${SYSTEMS[process.platform] ?? process.platform}`;

async function compile(
  { name, bytes }: InputFile,
  flags: Flags,
  { targets, plugins }: Extensions,
  io: ToolIO,
): Promise<InputFile> {
  const triple = chooseTriple(flags, bytes, hostTriple()) ?? hostTriple();
  checkLinkable(new Triple(triple));
  const pipeline = createPipeline({
    ...choicesOf(flags, triple),
    target: await findTarget(triple, targets),
    plugins,
    listener: largeFunctions,
    onDiagnostic: (diagnostic) => io.stderr(`${formatDiagnostic(diagnostic)}\n`),
  });
  return { name, bytes: pipeline.emitObject(await readSource(name, bytes, flags, pipeline)) };
}

/** Whatever else is taken for text, whose readers say what to do with other kinds of file. */
const isForLinker = ({ name, bytes }: InputFile): boolean =>
  /\.(o|a|so(\.\d+)*|lds?)$/.test(name) || /^(\x7fELF|!<arch>)/.test(String.fromCharCode(...bytes.subarray(0, 7)));

export async function run(args: readonly string[], io: ToolIO): Promise<number> {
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
  const output = flags.o ?? 'a.out';
  checkOutputs([...operands, ...locateExtensions(flags.load, io.cwd)], [output], io);
  try {
    const extensions = await loadExtensions(flags.load, io.cwd);
    const files: InputFile[] = [];
    const folders = flags.L.map((folder) => pathFrom(io.cwd, folder));
    for (const name of operands) {
      const file = { name: displayName(name), bytes: readInput(name, io) };
      files.push(isForLinker(file) ? file : await compile(file, flags, extensions, io));
    }
    // The loader does not know where these came from.
    const given = operands.filter((name) => /\.so(\.\d+)*$/.test(name)).map((name) => dirname(pathFrom(io.cwd, name)));
    const runPaths = [...folders, ...given].map((folder) =>
      attempt(`read ${folder}`, () => realpathSync.native(folder)),
    );
    const options = { libraries: flags.l, findLibrary: systemLibraries(folders), runPaths: [...new Set(runPaths)] };
    writeOutput(output, link(files, options), io, true);
    return 0;
  } catch (error) {
    if (!(error instanceof GiselError)) throw error;
    return reportError('build', error, io);
  }
}
