// Programs go from clang's IR through gisel, are linked against glibc and run under QEMU. gcc's build is the reference.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, giselCommand, mustRun, root, scratchFolder } from '../../../test/support/tools.js';

const TOOLS = ['clang-22', 'mipsel-linux-gnu-gcc', 'mips-linux-gnu-gcc', 'qemu-mipsel', 'qemu-mips'];

/** `clang` chooses the IR, and through its attributes the processor; `llc` is for gisel. */
const BUILDS = [
  { arch: 'mipsel', clang: '-O0 -fno-pic', llc: '-O0' },
  { arch: 'mipsel', clang: '-O2 -fno-pic -march=mips32 -mfp32', llc: '-O0', viaAssembly: true },
  { arch: 'mipsel', clang: '-O3 -fPIC', llc: '-O2 -relocation-model=pic', dynamic: true },
  { arch: 'mipsel', clang: '-O1 -fno-pic -mfp64', llc: '-O0' },
  { arch: 'mips', clang: '-O2 -fno-pic', llc: '-O0' },
  { arch: 'mips', clang: '-O2 -fno-pic -march=mips32', llc: '-O2' },
  { arch: 'mips', clang: '-O0 -fPIC -march=mips32', llc: '-O0 -relocation-model=pic', viaAssembly: true },
];

describeWith(TOOLS, 'under QEMU', () => {
  const folder = scratchFolder();
  let files = 0;
  const fresh = (suffix) => join(folder, `${files++}${suffix}`);
  const program = (name) => join(import.meta.dirname, 'programs', `${name}.c`);
  const common = ['-w', '-ffp-contract=off'];

  function withGcc({ arch }, name, ...flags) {
    const object = fresh('.o');
    mustRun([`${arch}-linux-gnu-gcc`, '-O1', '-fPIC', ...common, ...flags, '-c', program(name), '-o', object]);
    return object;
  }

  function compileIR({ arch, llc, viaAssembly }, ir) {
    const object = fresh('.o');
    const command = [...giselCommand, 'llc', ...llc.split(' '), '-verify-machineinstrs', ir];
    if (!viaAssembly) mustRun([...command, '-filetype=obj', '-o', object]);
    else
      mustRun([`${arch}-linux-gnu-gcc`, '-c', '-xassembler', '-', '-o', object], {
        input: mustRun([...command, '-o', '-']),
      });
    return object;
  }

  function withGisel(build, name, ...flags) {
    const ir = fresh('.ll');
    const target = [`--target=${build.arch}-linux-gnu`, ...build.clang.split(' ')];
    mustRun(['clang-22', ...target, ...common, ...flags, '-S', '-emit-llvm', program(name), '-o', ir]);
    return compileIR(build, ir);
  }

  function execute({ arch, dynamic }, ...objects) {
    const executable = fresh('');
    mustRun([`${arch}-linux-gnu-gcc`, dynamic ? '-pie' : '-static', ...objects, '-lm', '-latomic', '-o', executable]);
    return mustRun([`qemu-${arch}`, '-L', `/usr/${arch}-linux-gnu`, executable]);
  }

  const references = new Map();
  function reference({ arch }, name, ...variants) {
    const key = `${arch} ${name}`;
    if (!references.has(key))
      references.set(key, execute({ arch }, ...variants.map((flags) => withGcc({ arch }, name, ...flags))));
    expect(references.get(key)).not.toBe('');
    return references.get(key);
  }

  for (const build of BUILDS) {
    const title = `${build.arch}, clang ${build.clang}${build.viaAssembly ? ', through assembly' : ''}`;

    test.each(['arithmetic', 'control', 'linkage'])(`%s: ${title}`, (name) => {
      expect(execute(build, withGisel(build, name))).toBe(reference(build, name, []));
    });

    test(`calls to and from gcc's code: ${title}`, () => {
      const mixed = execute(build, withGisel(build, 'calls', '-DFIRST'), withGcc(build, 'calls'));
      expect(mixed).toBe(reference(build, 'calls', ['-DFIRST'], []));
    });
  }

  test.each(['mipsel', 'mips'])('objects passed by value, and results too large for registers: %s', (arch) => {
    const ir = fresh('.ll');
    writeFileSync(
      ir,
      `target triple = "${arch}-linux-gnu"\n${readFileSync(join(import.meta.dirname, 'programs/by-value.ll'), 'utf8')}`,
    );
    const build = { arch, llc: '-O0' };
    expect(execute(build, compileIR(build, ir), withGcc(build, 'by-value'))).toBe(
      '7 1 3 7\n1 100 101 -5\n3 2 1 5 11 4\n',
    );
  });

  test('the sample that `npm start` compiles', () => {
    expect(execute(BUILDS[0], compileIR(BUILDS[0], join(root, 'examples/collatz.ll')))).toBe('111 steps\n');
  });
});
