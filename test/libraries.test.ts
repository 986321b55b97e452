// Programs that use the standard libraries of C++, Rust and Zig must print what their own compilers' builds do. They take
// minutes, so they run only with LIBRARIES=1.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Toolchain, emulatorOf } from './support/programs.js';
import { describeNatively, giselCommand, mustRun, root, scratchFolder } from './support/tools.js';

const source = (language: string) => join(root, 'test/programs/front-ends', `library.${language}`);

describe.runIf(process.env.LIBRARIES)('standard libraries', () => {
  const tools = new Toolchain();
  const folder = scratchFolder();
  const [ir, theirs, ours] = ['program.ll', 'theirs', 'ours'].map((name) => join(folder, name));
  const compile = (arch: string, level: string) => {
    const target = arch === 'riscv64' ? ['-load=./examples/target-riscv'] : [];
    return tools.make('.o', [...giselCommand, 'llc', ...target, level, '-relocation-model=pic', '-filetype=obj', ir]);
  };
  const expectSameOutput = (arch: string, program: string) => {
    const [expected, printed] = [theirs, program].map((each) => mustRun([...emulatorOf(arch), each]));
    expect(expected.split('\n').length).toBeGreaterThan(5);
    expect(printed).toBe(expected);
  };

  const CPP = [
    ['x86_64', '-O0'],
    ['x86_64', '-O2'],
    ['aarch64', '-O2'],
    ['mipsel', '-O0'],
    ['riscv64', '-O2'],
  ];
  describeNatively(['clang-22', ...CPP.map(([arch]) => `${arch}-linux-gnu-g++`)], 'C++20', () => {
    test.each(CPP)('%s %s', (arch, level) => {
      const clang = ['clang-22', `--target=${arch}-linux-gnu`, '-std=c++20', '-w', '-fPIC', '-ffp-contract=off', level];
      const link = (object: string, to: string) => mustRun([`${arch}-linux-gnu-g++`, object, '-latomic', '-o', to]);
      mustRun([...clang, '-S', '-emit-llvm', source('cpp'), '-o', ir]);
      link(tools.make('.o', [...clang, '-mllvm', '-mips-tail-calls', '-c', ir]), theirs);
      link(compile(arch, level), ours);
      expectSameOutput(arch, ours);
    });
  });

  describeNatively(['rustc', 'gcc'], 'Rust', () => {
    test.each([
      ['-Copt-level=0 -g', '-O0'],
      ['-Copt-level=3', '-O2'],
    ])('%s', (flags, level) => {
      // This brings the library's own code into the IR.
      const rustc = ['rustc', '--edition=2024', '-Clto=fat', '-Ccodegen-units=1', ...flags.split(' ')];
      mustRun([...rustc, source('rs'), `--emit=llvm-ir=${ir},link=${theirs}`], { cwd: folder });
      expectSameOutput('x86_64', tools.make('', ['gcc', compile('x86_64', level), '-lm']));
    });
  });

  describeNatively(['zig'], 'Zig', () => {
    test.each([
      ['x86_64', 'Debug', '-O0', '-target x86_64-linux -mcpu x86_64_v3'],
      ['x86_64', 'ReleaseFast', '-O2', '-target x86_64-linux-gnu -lc'],
      ['aarch64', 'ReleaseFast', '-O2', '-target aarch64-linux'],
    ])('%s %s', (arch, mode, level, flags) => {
      const zig = ['zig', 'build-exe', '-fllvm', '-O', mode, ...flags.split(' ')];
      const options = { cwd: folder, timeout: 600_000 };
      mustRun([...zig, source('zig'), `-femit-bin=${theirs}`], options);
      mustRun([...zig, source('zig'), `-femit-llvm-ir=${ir}`, '-fno-emit-bin'], options);
      mustRun([...zig, compile(arch, level), `-femit-bin=${ours}`], options);
      expectSameOutput(arch, ours);
    });
  });
});
