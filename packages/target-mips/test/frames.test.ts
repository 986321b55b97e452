// Frames and branches too large for one instruction to span, executed under QEMU.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const lines = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join('\n');
const sum = (count, term) => Array.from({ length: count }, (_, n) => term(n)).reduce((a, b) => a + b) | 0;

const STATIC = { triple: 'mipsel-linux-gnu', cpu: 'mips32' };
const PIC = { triple: 'mips-linux-gnu', cpu: 'mips32r2', relocationModel: 'pic' };
const R6 = { triple: 'mipsel-linux-gnu', cpu: 'mips32r6', relocationModel: 'pic', qemu: 'mips32r6-generic' };
const MSA = { triple: 'mipsel-linux-gnu', cpu: 'mips32r5', features: '+msa,+fp64,+nan2008', qemu: 'P5600' };

/** Returns its second argument, after storing it through the first. */
const HELPER = `
define internal i32 @put(ptr %p, i32 %value) noinline {
  store volatile i32 %value, ptr %p
  ret i32 %value
}`;

describeWith(['llvm-mc-22', 'ld.lld-22', 'qemu-mips', 'qemu-mipsel'], 'on a bare processor', () => {
  const folder = scratchFolder();
  const [start, object, executable] = ['start.o', 'code.o', 'program'].map((name) => join(folder, name));

  /** What `run(3)` returns, from LLVM IR or from selected MIR. */
  function execute({ qemu, viaAssembly, ...options }, text) {
    const pipeline = createPipeline({ target: mips, optLevel: 0, verify: true, ...options });
    const isMir = text.startsWith('name:');
    const source = () => (isMir ? parseMIR(text, pipeline) : parseIR(text));
    const range = isMir ? { startBefore: 'phi-node-elimination' } : undefined;
    const assembler = ['llvm-mc-22', `-triple=${options.triple}`, `-mcpu=${options.cpu}`, '-filetype=obj'];
    if (options.features) assembler.push(`-mattr=${options.features}`);
    mustRun([...assembler, join(import.meta.dirname, 'programs/bare-start.s'), '-o', start]);
    if (viaAssembly) mustRun([...assembler, '-o', object], { input: pipeline.emitAssembly(source(), range) });
    else writeFileSync(object, pipeline.emitObject(source(), range));
    mustRun(['ld.lld-22', start, object, '-o', executable]);

    const [architecture] = options.triple.split('-');
    const { status, stdout } = spawnSync(`qemu-${architecture}`, [...(qemu ? ['-cpu', qemu] : []), executable], {
      timeout: 20_000,
    });
    expect(status).toBe(0);
    return architecture.endsWith('el') ? stdout.readInt32LE() : stdout.readInt32BE();
  }

  const FILLER = 34_000;
  const filler = `
    %count = load volatile i32, ptr %cell
    ${lines(FILLER, (n) => `%f${n} = add i32 ${n === 0 ? '%count' : `%f${n - 1}`}, %i`)}
    store volatile i32 %f${FILLER - 1}, ptr %cell`;

  test.each([STATIC, PIC, { ...PIC, viaAssembly: true }, R6])('branches across 128 KiB: %o', (options) => {
    // Forwards and backwards, with and without a condition, taken and not taken.
    const text = `
      define i32 @run(i32 %three) {
      entry:
        %cell = alloca i32
        store volatile i32 0, ptr %cell
        br label %test
      head:
        %skips = icmp eq i32 %i, %three
        br i1 %skips, label %latch, label %body
      body:
        ${filler}
        br label %latch
      latch:
        %next = add i32 %i, 1
        br label %test
      test:
        %i = phi i32 [ 0, %entry ], [ %next, %latch ]
        %more = icmp ne i32 %i, 6
        br i1 %more, label %head, label %done
      done:
        %result = load volatile i32, ptr %cell
        ret i32 %result
      }`;
    expect(execute(options, text)).toBe(FILLER * (1 + 2 + 4 + 5));
  });

  const FRAMES = [
    { size: 32_700, align: 4 },
    { size: 200_000, align: 4 },
    { size: 64, align: 256 },
    { size: 70_000, align: 65_536 },
  ].flatMap((frame) => [false, true].map((dynamic) => ({ ...frame, dynamic })));

  test.each(FRAMES)('a frame with every register in use: %o', ({ size, align, dynamic }) => {
    const LIVE = 32;
    const text = `${HELPER}
      define internal i32 @big(i32 %a, i32 %b, i32 %c, i32 %d, i32 %onStack) noinline {
        %far = alloca i32
        %block = alloca [${size} x i8], align ${align}
        %moving = alloca i32${dynamic ? ', i32 %a' : ''}
        call i32 @put(ptr %block, i32 1000)
        call i32 @put(ptr %moving, i32 20000)
        store volatile i32 %a, ptr %far
        ${lines(LIVE, (n) => `%r${n} = load volatile i32, ptr %far\n%v${n} = add i32 %r${n}, ${n}`)}
        store volatile i32 %onStack, ptr %far
        %s0 = load volatile i32, ptr %far
        ${lines(LIVE, (n) => `%s${n + 1} = add i32 %s${n}, %v${n}`)}
        %first = load volatile i32, ptr %block
        %second = load volatile i32, ptr %moving
        %address = ptrtoint ptr %block to i32
        %misalignment = and i32 %address, ${align - 1}
        %t1 = add i32 %s${LIVE}, %first
        %t2 = add i32 %t1, %second
        %t3 = add i32 %t2, %misalignment
        ret i32 %t3
      }
      define i32 @run(i32 %three) {
        %result = call i32 @big(i32 %three, i32 0, i32 0, i32 0, i32 300000)
        ret i32 %result
      }`;
    for (const options of [STATIC, PIC]) expect(execute(options, text)).toBe(321_000 + sum(LIVE, (n) => 3 + n));
  });

  test.each([4, 64])('an argument of 40,000 bytes, beside an object aligned to %i', (align) => {
    const text = `${HELPER}
      define internal i32 @last(ptr byval([10000 x i32]) align 4 %copy, i32 %after) noinline {
        %end = getelementptr i32, ptr %copy, i32 9999
        %value = load i32, ptr %end
        %total = add i32 %value, %after
        ret i32 %total
      }
      define i32 @run(i32 %three) {
        %array = alloca [10000 x i32], align ${align}
        %end = getelementptr i32, ptr %array, i32 9999
        call i32 @put(ptr %end, i32 40)
        %result = call i32 @last(ptr byval([10000 x i32]) align 4 %array, i32 %three)
        ret i32 %result
      }`;
    expect(execute(STATIC, text)).toBe(43);
  });

  test('more vectors across a call than a vector load can reach', () => {
    const LIVE = 600;
    const text = `${HELPER}
      define i32 @run(i32 %three) {
        %cell = alloca [4 x i32], align 16
        call i32 @put(ptr %cell, i32 %three)
        %v0 = load volatile <4 x i32>, ptr %cell
        ${lines(LIVE, (n) => `%v${n + 1} = add <4 x i32> %v${n}, %v0`)}
        call i32 @put(ptr %cell, i32 0)
        ${lines(LIVE, (n) => `%s${n + 1} = add <4 x i32> ${n === 0 ? '%v0' : `%s${n}`}, %v${n + 1}`)}
        store volatile <4 x i32> %s${LIVE}, ptr %cell
        %result = load volatile i32, ptr %cell
        ret i32 %result
      }`;
    expect(execute(MSA, text)).toBe(sum(LIVE + 1, (n) => 3 * (n + 1)));
  });

  const FPU_MODES = [
    { cpu: 'mips32', features: '' },
    { cpu: 'mips32', features: '+fpxx,+nooddspreg' },
    { cpu: 'mips32r2', features: '+fpxx,+nooddspreg' },
    { cpu: 'mips32r2', features: '+fp64' },
    { cpu: 'mips32r2', features: '+fp64,+nooddspreg' },
  ].flatMap((mode) => ['mipsel', 'mips'].map((arch) => ({ ...mode, triple: `${arch}-linux-gnu` })));

  test.each(FPU_MODES)('doubles to and from their halves: %o', (options) => {
    const suffix = options.features.includes('fp64') ? '_64' : '';
    const double = suffix ? 'fgr64' : 'afgr64';
    // 2 + 3 ulp, doubled: the exponent grows by one and the low half stays.
    const text = `name: run
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $a0
    %0:gpr32 = COPY $a0
    %1:gpr32 = LUi 16384
    %2:${double} = BuildPairF64${suffix} %0, %1
    %3:${double} = FADD_D${suffix ? 64 : 32} %2, %2, implicit $fcr31
    %4:gpr32 = ExtractElementF64${suffix} %3, 0
    %5:gpr32 = ExtractElementF64${suffix} %3, 1
    %6:gpr32 = SUBu %5, %4
    $v0 = COPY %6
    RetRA implicit $v0
`;
    expect(execute(options, text)).toBe(0x40100000 - 3);
  });

  test('two products that are wanted in hi and lo at once, deep in a frame', () => {
    const text = `name: run
tracksRegLiveness: true
stack:
  - { id: 0, size: 100000, alignment: 4 }
body: |
  bb.0:
    liveins: $a0
    %0:gpr32 = COPY $a0
    %1:gpr32 = LUi 49152
    %2:acc64 = PseudoMULTu %0, %1
    %3:acc64 = PseudoMULTu %0, %0
    %4:gpr32 = PseudoMFLO %3
    %5:gpr32 = PseudoMFHI %2
    %6:gpr32 = PseudoMFLO %2
    %7:gpr32 = ADDu %4, %5
    %8:gpr32 = ADDu %7, %6
    $v0 = COPY %8
    RetRA implicit $v0
`;
    expect(execute(STATIC, text)).toBe(9 + 2 + 0x40000000);
  });
});
