// Programs go from clang's IR through gisel, are linked against glibc and run under QEMU. gcc's build is the reference.
import { writeFileSync } from 'node:fs';
import { machine } from 'node:os';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import type { Halves } from './signatures.js';
import { giselCommand, mustRun, root, scratchFolder } from './tools.js';

export interface Build {
  arch: string;
  /** Chooses the IR, and through its attributes the processor. */
  clang?: string;
  /** Of clang. */
  version?: number;
  /** For gisel. */
  llc: string;
  /** What assembles gisel's output. Without one, gisel writes the object. */
  assembler?: 'gcc' | 'clang';
  /** The program is position-independent, or all its code is in a shared library. */
  dynamic?: boolean | 'library';
}

const COMMON = ['-w', '-ffp-contract=off'];
const SHARED = ['arithmetic', 'control', 'linkage'].map((name) => join(root, 'test/programs', `${name}.c`));
const CALLS = join(root, 'test/programs/calls.c');
const EARLY_EXITS = join(root, 'test/programs/early-exits.c');

/** None for the machine's own processor. */
export const emulatorOf = (arch: string) =>
  arch === machine() ? [] : [`qemu-${arch}`, '-L', `/usr/${arch}-linux-gnu`];

export const toolsFor = (...archs: string[]) => archs.flatMap((arch) => [`${arch}-linux-gnu-gcc`, `qemu-${arch}`]);

/** Each step returns the path of what it made. They live as long as the enclosing suite. */
export class Toolchain {
  private readonly folder = scratchFolder();
  private files = 0;
  private readonly references = new Map<string, string>();

  tripleOf(arch: string) {
    return `${arch}-linux-gnu`;
  }

  withGcc({ arch }: Build, source: string, ...flags: string[]) {
    return this.make('.o', [`${this.tripleOf(arch)}-gcc`, '-O1', '-fPIC', ...COMMON, ...flags, '-c', source]);
  }

  withGisel(build: Build, source: string, ...flags: string[]) {
    const target = [`--target=${this.tripleOf(build.arch)}`, ...(build.clang?.split(' ') ?? [])];
    return this.compileIR(
      build,
      mustRun([`clang-${build.version ?? 22}`, ...target, ...COMMON, ...flags, '-S', '-emit-llvm', source, '-o-']),
    );
  }

  compileIR({ arch, llc, assembler }: Build, ir: string) {
    const triple = this.tripleOf(arch);
    const command = [...giselCommand, 'llc', `-mtriple=${triple}`, ...llc.split(' '), '-verify-machineinstrs'];
    if (!assembler) return this.make('.o', [...command, '-filetype=obj'], ir);
    const driver = assembler === 'gcc' ? [`${triple}-gcc`] : ['clang-22', `--target=${triple}`];
    return this.make('.o', [...driver, '-c', this.make('.s', command, ir)]);
  }

  /** For assembly or an object that a test has made itself. */
  save(code: string | Uint8Array) {
    const path = this.pathFor(typeof code === 'string' ? '.s' : '.o');
    writeFileSync(path, code);
    return path;
  }

  /** Returns what the program prints. */
  execute({ arch, dynamic }: Pick<Build, 'arch' | 'dynamic'>, ...objects: string[]) {
    const link = (kind: string, inputs: string[]) =>
      this.make('', [`${arch}-linux-gnu-gcc`, kind, ...inputs, '-lm', '-latomic']);
    const program = link(dynamic ? '-pie' : '-static', dynamic === 'library' ? [link('-shared', objects)] : objects);
    return mustRun([...emulatorOf(arch), program]);
  }

  /** What gcc's build prints. The source is compiled once for each list of flags. */
  reference({ arch }: Build, source: string, ...variants: string[][]) {
    const [key, build] = [`${arch} ${source}`, { arch, llc: '' }];
    if (!this.references.has(key)) {
      this.references.set(key, this.execute(build, ...variants.map((flags) => this.withGcc(build, source, ...flags))));
    }
    expect(this.references.get(key)).not.toBe('');
    return this.references.get(key);
  }

  private pathFor(suffix: string) {
    return join(this.folder, `${this.files++}${suffix}`);
  }

  /** Runs a command that takes `-o`. */
  make(suffix: string, command: string[], input?: string) {
    const output = this.pathFor(suffix);
    mustRun([...command, '-o', output], {
      input,
      cwd: root,
      env: { ...process.env, GISEL_SERVER: process.env.GISEL_TEST_SERVER },
    });
    return output;
  }
}

/**
 * Tests every build on the programs that all targets share, and on a target's own. Those in `halves` are compiled twice,
 * by gisel with -DFIRST and by gcc without, and the two call each other.
 */
export function testPrograms(tools: Toolchain, builds: Build[], own: { whole?: string[]; halves?: string[] } = {}) {
  for (const build of builds) {
    const title = `${build.arch}, clang ${build.clang}${build.assembler ? `, assembled by ${build.assembler}` : ''}`;
    for (const source of [...SHARED, ...(own.whole ?? [])]) {
      test(`${basename(source)}: ${title}`, () => {
        expect(tools.execute(build, tools.withGisel(build, source))).toBe(tools.reference(build, source, []));
      });
    }
    for (const source of [CALLS, ...(own.halves ?? [])]) {
      test(`${basename(source)}, to and from gcc's code: ${title}`, () => {
        const mixed = tools.execute(build, tools.withGisel(build, source, '-DFIRST'), tools.withGcc(build, source));
        expect(mixed).toBe(tools.reference(build, source, ['-DFIRST'], []));
      });
    }
  }
}

/**
 * Tests `source` in each build and as position-independent code, and a program that unwinds from paths without a frame.
 * The linker keeps the dynamic accesses to thread-local variables in a library, and rewrites them in an executable.
 */
export function testLinking(tools: Toolchain, builds: Build[], source: string) {
  const pic = '-relocation-model=pic';
  const library: Build = { arch: builds[0].arch, clang: '-O2 -fPIC', llc: `-O2 ${pic}`, dynamic: 'library' };
  test.each<Build>([
    ...builds,
    library,
    { ...library, dynamic: false },
    { ...library, llc: `-O0 ${pic}`, dynamic: true, assembler: 'clang' },
  ])(`${basename(source)}: $clang, $llc, $dynamic`, (build) => {
    expect(tools.execute(build, tools.withGisel(build, source))).toBe(tools.reference(build, source, ['-O0']));
  });

  test.each([library, ...builds.filter(({ dynamic }) => dynamic)])('early exits run and unwind: $clang', (build) => {
    expect(tools.execute(build, tools.withGisel(build, EARLY_EXITS))).toBe(tools.reference(build, EARLY_EXITS, []));
  });
}

/** gisel's code for each half must work with the other half as `peer` compiles it. */
export function expectAgreement(
  tools: Toolchain,
  build: Build,
  halves: Halves,
  ours: (source: string) => string,
  peer: (source: string) => string,
) {
  const driver = tools.withGcc(build, join(root, 'test/programs/signature-driver.c'));
  const [caller, callee] = [peer(halves.caller), peer(halves.callee)];
  const expected = tools.execute(build, driver, caller, callee);
  expect(expected).toContain('f0\n');
  const compare = (output: string, side: string) => {
    const lines = output.split('\n');
    expected.split('\n').forEach((line, n) => {
      const signature = new RegExp(`.* @?f${n}\\(.*?(?= \\{\\s*($|va_list|SHOW))`, 'm').exec(halves.callee)?.[0];
      expect(lines[n]?.split(' '), `as the ${side} of ${signature}`).toEqual(line.split(' '));
    });
  };
  compare(tools.execute(build, driver, caller, ours(halves.callee)), 'callee');
  compare(tools.execute(build, driver, ours(halves.caller), callee), 'caller');
}
