// Programs for macOS are linked by ld64.lld, and run under QEMU by a loader of our own. clang's build is the reference.
import { join } from 'node:path';
import { type Build, Toolchain, emulatorOf, toolsFor } from './programs.js';
import { giselCommand, mustRun, root } from './tools.js';

export const DARWIN = 'arm64-apple-macosx13.0';
export const DARWIN_TOOLS = ['clang-22', 'ld64.lld-22', ...toolsFor('aarch64')];

/** The loader takes imports from glibc, so programs take its headers. */
export const darwinClang = [
  'clang-22',
  `--target=${DARWIN}`,
  '-w',
  '-U__nonnull',
  '-ffp-contract=off',
  '-isystem/usr/aarch64-linux-gnu/include',
];

const LINKER =
  'ld64.lld-22 -arch arm64 -platform_version macos 13.0 13.0 -fixup_chains -undefined dynamic_lookup -fatal_warnings';

export class DarwinToolchain extends Toolchain {
  private loader: string | undefined;

  /** clang is the peer here. */
  withGcc(_: Build, source: string, ...flags: string[]) {
    return this.make('.o', [...darwinClang, '-O1', ...flags, '-c', source]);
  }

  withGisel(build: Build, source: string, ...flags: string[]) {
    const own = build.clang?.split(' ') ?? [];
    return this.compileIR(build, mustRun([...darwinClang, ...own, ...flags, '-S', '-emit-llvm', source, '-o-']));
  }

  compileIR({ llc, assembler }: Build, ir: string) {
    const command = [...giselCommand, 'llc', `-mtriple=${DARWIN}`, ...llc.split(' ')];
    if (!assembler) return this.make('.o', [...command, '-filetype=obj'], ir);
    return this.make('.o', [...darwinClang, '-c', this.make('.s', command, ir)]);
  }

  /** What nothing refers to is dropped, so that a reference without a relocation shows. */
  link(...objects: string[]) {
    return this.make('', [...LINKER.split(' '), '-dead_strip', ...objects]);
  }

  execute(_: unknown, ...objects: string[]) {
    const source = join(root, 'test/programs/darwin/loader.c');
    this.loader ??= this.make('', [
      'aarch64-linux-gnu-gcc',
      source,
      '-Wl,--no-as-needed',
      '-lm',
      '-lstdc++',
      '-lgcc_s',
    ]);
    return mustRun([...emulatorOf('aarch64'), this.loader, this.link(...objects)]);
  }
}
