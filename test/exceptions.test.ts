// C++'s exceptions on every processor, in each pipeline. g++'s build on this machine is the reference.
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { describe, expect, test } from 'vitest';
import riscv from '../examples/target-riscv/src/index.js';
import { ThrowingProgram } from '../packages/cli/scripts/fuzz/throwing-program.mjs';
import { executions } from '../packages/cli/scripts/fuzz/executions.mjs';
import { DARWIN, DARWIN_TOOLS, DarwinToolchain } from './support/darwin.js';
import { Toolchain, emulatorOf, toolsFor } from './support/programs.js';
import { describeWith, giselCommand, mustRun, root, scratchFolder } from './support/tools.js';

const TARGETS = { x86_64: x86, aarch64, mipsel: mips, mips, riscv64: riscv };
const ARCHS = Object.keys(TARGETS);
const SOURCE = join(root, 'test/programs/exceptions.cpp');
const RAW = '-O2 -Xclang -disable-llvm-passes';

const irFor = (triple: string, flags: string) =>
  mustRun([
    'clang-22',
    `--target=${triple}`,
    '-std=c++14',
    '-w',
    '-ffp-contract=off',
    ...flags.split(' '),
    '-S',
    '-emit-llvm',
    SOURCE,
    '-o-',
  ]);

const WAYS = [
  { name: 'in one walk', clang: '-O0 -fno-pic', options: { optLevel: 0 } },
  { name: 'in stages at -O0', clang: '-O1 -fPIC', options: { optLevel: 0, verify: true, relocationModel: 'pic' } },
  {
    name: 'at -O2, as assembly',
    clang: '-O2 -fPIC',
    options: { optLevel: 2, verify: true, relocationModel: 'pic' },
    isText: true,
  },
  { name: 'at -O3', clang: `${RAW} -fno-pic`, options: { optLevel: 3, verify: true } },
];

describeWith(
  ['clang-22', ...toolsFor(...ARCHS), ...ARCHS.map((arch) => `${arch}-linux-gnu-g++`), ...DARWIN_TOOLS],
  'exceptions',
  () => {
    const tools = new Toolchain();
    const darwin = new DarwinToolchain();
    const folder = scratchFolder();
    const run = (arch: string, ...args: string[]) =>
      mustRun([...emulatorOf(arch), tools.make('', [`${arch}-linux-gnu-g++`, ...args])]);
    let reference: string;
    const expected = () => (reference ??= run('x86_64', '-std=c++14', '-w', SOURCE));

    describe.each(ARCHS)('%s', (arch) => {
      test.each(WAYS)('$name', ({ clang, options, isText }) => {
        const triple = `${arch}-linux-gnu`;
        const [pipeline, module] = [
          createPipeline({ target: TARGETS[arch], triple, ...options }),
          parseIR(irFor(triple, clang)),
        ];
        const code = tools.save(isText ? pipeline.emitAssembly(module) : pipeline.emitObject(module));
        expect(run(arch, options.relocationModel ? '-pie' : '-no-pie', code)).toBe(expected());
      });
    });

    test('gisel build links them', () => {
      const program = tools.make('', [...giselCommand, 'build', '-', '-lstdc++'], irFor('x86_64-linux-gnu', '-O2'));
      expect(mustRun([program])).toBe(expected());
    });

    test('landing pads are marked for branch protection', () => {
      for (const [arch, flag, mark] of [
        ['x86_64', '-fcf-protection', 'endbr64'],
        ['aarch64', '-mbranch-protection=bti', 'bti\tj'],
      ]) {
        const text = createPipeline({ target: TARGETS[arch], optLevel: 2 }).emitAssembly(
          parseIR(irFor(`${arch}-linux-gnu`, `-O2 ${flag}`)),
        );
        const pads = Array.from(text.matchAll(/\.4byte\t(\.LBB\w+)-/g), ([, label]) => label);
        expect(pads.length).toBeGreaterThan(10);
        for (const pad of pads)
          expect(new RegExp(`^${pad}:.*\\n(?:\\s*(?:[#/]|\\.cfi).*\\n)*\\t(.*)`, 'm').exec(text)[1]).toMatch(
            new RegExp(mark.replace('\t', '\\s')),
          );
      }
    });

    // The loader hands `__eh_frame` to libgcc's unwinder, which cannot read compact encodings.
    test.each([undefined, 'clang'] as const)('on macOS, assembled by %s', (assembler) => {
      const object = darwin.compileIR(
        { arch: 'aarch64', llc: '-O2', assembler },
        irFor(DARWIN, '-O2 -fasynchronous-unwind-tables'),
      );
      expect(darwin.execute(undefined, object)).toBe(expected());
    });

    test("on macOS, compact unwind information names each function's table", () => {
      const ir = irFor(DARWIN, '-O2');
      const tablesOf = (assembler) => {
        const info = mustRun([
          'llvm-objdump-22',
          '--unwind-info',
          darwin.link(darwin.compileIR({ arch: 'aarch64', llc: '-O2', assembler }, ir)),
        ]);
        return info.match(/personality\[\d+\]|function offset=\w+, LSDA offset=\w+|encoding(?:\[\d+\])?=0x5\w+/g);
      };
      expect(tablesOf(undefined).length).toBeGreaterThan(10);
      expect(tablesOf(undefined)).toEqual(tablesOf('clang'));
    });

    test.each(['irtranslator', 'instruction-select', 'regalloc', 'block-placement'])(
      'a compile resumes after %s',
      (pass) => {
        const [pipeline, ir] = [
          createPipeline({ target: mips, optLevel: 2 }),
          irFor('mipsel-linux-gnu', '-O2 -fno-pic'),
        ];
        const stopped = printMIR(pipeline.runPasses(parseIR(ir), { stopAfter: pass }));
        const withoutComments = (text: string) => text.replace(/\s*#.*/g, '');
        expect(withoutComments(pipeline.emitAssembly(parseMIR(stopped, pipeline), { startAfter: pass }))).toBe(
          withoutComments(pipeline.emitAssembly(parseIR(ir))),
        );
      },
    );

    test('random programs throw and catch as in the interpreter', () => {
      const kind = executions([], ThrowingProgram);
      for (let seed = 51; seed <= 62; seed++) expect(kind.run({ seed }, folder, 62)).toBe('accepted');
    });
  },
);
