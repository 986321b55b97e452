// What -g writes, as gdb and llvm-dwarfdump read it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ModuleSource, type PipelineOptions, createPipeline } from '@gisel/core';
import { build } from '@gisel/link';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { aarch64 } from '@gisel/target-aarch64';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import riscv from '../examples/target-riscv/src/index.js';
import { debug, lineOf } from './support/debugger.js';
import { describeNatively, describeWith, giselCommand, mustRun, root, scratchFolder } from './support/tools.js';

const folder = scratchFolder();
const [object, program] = [join(folder, 'a.o'), join(folder, 'program')];
const [SHAPES, CLASSES, MOVES] = ['shapes.c', 'classes.cc', 'moves.ll'].map((name) =>
  join(root, 'test/programs/debugging', name),
);
const X86 = { target: x86, triple: 'x86_64-linux-gnu' };

const clang = (source: string, triple: string, flags: string, version = 22) =>
  mustRun([`clang-${version}`, `--target=${triple}`, ...flags.split(' '), '-S', '-emit-llvm', source, '-o-']);

/** What the optimiser of -O3 may work on. */
const RAW = '-O1 -Xclang -disable-llvm-passes';

function buildNatively(source: ModuleSource, optLevel: 0 | 2 | 3 = 0) {
  writeFileSync(program, build(createPipeline({ ...X86, optLevel }), source), { mode: 0o700 });
}

describeNatively(['clang-22', 'clang-16', 'gdb'], 'gdb', () => {
  const stop = (mark: string) => [`break ${lineOf(SHAPES, mark)}`];

  test.each([22, 16])('sees the variables of a C program from clang %i', (version) => {
    buildNatively(parseIR(clang(SHAPES, X86.triple, '-g', version)));
    const stops = ['in block', 'in area', 'in doubled', 'in unusual'].flatMap(stop);
    const [block, area, doubled, unusual] = debug(program, stops, [
      ['print result'],
      ['backtrace', 'print result', 'print size', 'print *of', 'print calls', 'print table', 'print per_thread'],
      ['backtrace', 'info locals'],
      ['print copy', 'print aligned', 'print row', 'whatis unusual'],
    ]);
    expect(block).toEqual(['2.5']);
    expect(area).toEqual([
      `#0 area (of=ADDRESS, scale=2) at ${lineOf(SHAPES, 'in area')}`,
      `#1 main () at ${lineOf(SHAPES, 'calls area')}`,
      '12',
      '{x = 3, y = 4}',
      '{corners = {{x = 1, y = 2}, {x = 4, y = 6}}, colour = RED, filled = 1, depth = -7, ' +
        '{name = ADDRESS "box", other = ADDRESS}, next = 0x0, measure = ADDRESS <area>}',
      '11',
      '{{1, 2, 3}, {4, 5, 6}}',
      '77',
    ]);
    expect(doubled).toEqual([
      `#0 doubled (half=24) at ${lineOf(SHAPES, 'in doubled')}`,
      `#1 area (of=ADDRESS, scale=2) at ${lineOf(SHAPES, 'calls doubled')}`,
      `#2 main () at ${lineOf(SHAPES, 'calls area')}`,
      'whole = 48',
    ]);
    expect(unusual).toEqual([
      '{first = 9, rest = {0.5, 1.5, 0, 0, 0, 0, 0, 0}}',
      '31',
      '{0, 1, 4, 9}',
      'type = int (struct big, int, ...)',
    ]);
  });

  test.each([
    ['clang', '-O2', 2],
    ['gisel', RAW, 3],
  ] as const)('sees the calls that %s has inlined', (_, flags, optLevel) => {
    buildNatively(parseIR(clang(SHAPES, X86.triple, `-g ${flags}`)), optLevel);
    const [frames] = debug(program, stop('in doubled'), [['backtrace']]);
    expect(frames.map((frame) => frame.replace(/ \(.*\)/, ''))).toEqual([
      `#0 doubled at ${lineOf(SHAPES, 'in doubled')}`,
      `#1 area at ${lineOf(SHAPES, 'calls doubled')}`,
      `#2 main at ${lineOf(SHAPES, 'calls area')}`,
    ]);
  });

  test('sees the classes and namespaces of C++', () => {
    buildNatively(parseIR(clang(CLASSES, X86.triple, '-g -fno-exceptions -fno-rtti')));
    const [seen] = debug(
      program,
      [`break ${lineOf(CLASSES, 'in eat')}`],
      [['frame', 'print weight', 'print this->id', 'print count', 'up-silently', 'print field', 'print visitors']],
    );
    expect(seen.toSpliced(1, 1)).toEqual([
      `#0 zoo::Animal<double, 4>::eat (this=ADDRESS, meal=@ADDRESS: 2, size=zoo::Size::large) at ${lineOf(CLASSES, 'in eat')}`,
      ...['3.5', '4', '12', '&zoo::Named::id', '3'],
    ]);
  });

  test('follows an argument from its register, and reads variants, pieces and constants', () => {
    buildNatively(parseIR(readFileSync(MOVES)));
    const [entry, later, last] = debug(
      program,
      ['break look', 'break moves.rs:4', 'break moves.rs:5'],
      [['info args'], ['print chosen', 'print pair', 'print limit', 'print changing'], ['print chosen']],
    );
    expect(entry).toEqual(['chosen = Choice::Some(-3)']);
    expect(later).toEqual(['Choice::Some(-3)', 'Pair {low: 1, high: 2}', '-9', '<optimized out>']);
    expect(last).toEqual(['Choice::Some(-3)']);
  });
});

describeWith(['clang-22', 'llvm-mc-22', 'llvm-dwarfdump-22'], 'DWARF', () => {
  const TARGETS: (PipelineOptions & { triple: string; features?: string })[] = [
    X86,
    { target: aarch64, triple: 'aarch64-linux-gnu' },
    { target: aarch64, triple: 'arm64-apple-macos13' },
    { target: mips, triple: 'mips-linux-gnu' },
    { target: riscv, triple: 'riscv64-linux-gnu' },
    { target: x86, triple: 'x86_64-w64-mingw32' },
  ];

  /** All but addresses and offsets in sections, which an assembler may choose otherwise. */
  function verified(bytes?: Uint8Array) {
    if (bytes) writeFileSync(object, bytes);
    expect(mustRun(['llvm-dwarfdump-22', '--verify', object])).toMatch(/No errors/);
    return mustRun(['llvm-dwarfdump-22', '--debug-info', '--diff', object]).replace(/(DW_OP_addr|const\du) \w+/g, '$1');
  }

  /** Without the labels and directives, which -g adds to. */
  const instructions = (assembly: string) => assembly.match(/^\t[a-z].*/gm)?.map((line) => line.replace(/tmp\d+/g, ''));

  test.each(TARGETS)('is sound on $triple, in objects and assembly, and changes no code', (options) => {
    const { triple } = options;
    for (const [flags, optLevel] of [
      ['-O0', 0],
      [RAW, 3],
    ] as const) {
      const pipeline = createPipeline({ ...options, optLevel, relocationModel: 'pic' });
      const ir = parseIR(clang(SHAPES, triple, `-g ${flags}`));
      const direct = verified(pipeline.emitObject(ir));
      expect(direct).toMatch(/DW_TAG_inlined_subroutine\s+DW_AT_abstract_origin\s+\("doubled"\)/);
      if (optLevel === 0) expect(direct).toMatch(/\("size"\)(\s+DW_AT.*)*\s+DW_AT_location\s+\(DW_OP_fbreg/);
      const input = pipeline.emitAssembly(ir);
      const features = triple.startsWith('riscv') ? ['-mattr=+m,+a,+f,+d,+c'] : [];
      mustRun(['llvm-mc-22', `-triple=${triple}`, ...features, '-filetype=obj', '-o', object], { input });
      expect(verified()).toBe(direct);
      expect(instructions(input)).toEqual(instructions(pipeline.emitAssembly(parseIR(clang(SHAPES, triple, flags)))));
    }
  });

  test.each([
    ['-O0', 0, ['irtranslator', 'regallocfast', 'prologepilog']],
    [RAW, 3, ['legalizer']],
  ] as const)('survives MIR, from clang %s', (flags, optLevel, passes) => {
    const pipeline = createPipeline({ ...X86, optLevel });
    const ir = parseIR(clang(SHAPES, X86.triple, `-g ${flags}`));
    const whole = verified(pipeline.emitObject(ir, { startAfter: 'irtranslator' }));
    expect(whole).toContain('DW_TAG_inlined_subroutine');
    for (const pass of passes) {
      const mir = printMIR(pipeline.runPasses(ir, { stopAfter: pass }));
      expect(verified(pipeline.emitObject(parseMIR(mir, pipeline), { startAfter: pass }))).toBe(whole);
    }
  });

  test('describes a module that has only data', () => {
    writeFileSync(join(folder, 'data.c'), 'struct pair { int low, high; } only = {1, 2};');
    const ir = parseIR(clang(join(folder, 'data.c'), X86.triple, '-g'));
    expect(verified(createPipeline(X86).emitObject(ir))).toMatch(/DW_OP_addr[^]*"only"[^]*data\.c[^]*"high"/);
  });
});

test.each([
  ['scope: !5, line: 2)', 'scope: !6, line: 2)', /go round in a circle/],
  ['name: "Pair", size', 'name: "Pair", scope: !30, size', /go round in a circle/],
  ['column: 1, scope: !5)', 'column: 1, scope: !5, inlinedAt: !50)', /inlined at itself/],
  ['!22 = !{!23, !24}', '!22 = !{!21}', /contains itself/],
  ['DW_ATE_signed', 'DW_ATE_roman', /'roman' is not supported/],
])('metadata with %s made into %s is an error with a place', (from, to, message) => {
  const text = readFileSync(MOVES, 'utf8');
  expect(text).toContain(from);
  const compile = () => createPipeline(X86).emitObject(parseIR(text.replace(from, to), { file: 'moves.ll' }));
  expect(compile).toThrow(message);
  expect(compile).toThrow(/^moves\.ll:\d+:\d+: error/);
});

test('the command loads none of it for a module without debug information', () => {
  const spy = `const fs = require('fs'), read = fs.readFileSync;
    fs.readFileSync = (path, ...rest) => (/(dwarf|debug)\\.cjs$/.test(path) && console.log('loaded'), read(path, ...rest));
    process.argv.splice(1, 0, ${JSON.stringify(giselCommand[1])}); require(process.argv[1]);`;
  const loads = (input: string) =>
    mustRun([process.execPath, '-e', spy, 'llc', '-O0', `-mtriple=${X86.triple}`], { input }).match(/^loaded/gm)
      ?.length;
  expect(['define void @f() { ret void }', readFileSync(MOVES, 'utf8')].map(loads)).toEqual([undefined, 2]);
});
