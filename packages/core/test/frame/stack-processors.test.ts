import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { checkTarget } from '@gisel/target-kit';
import { describe, expect, test } from 'vitest';
import { SAMPLE_NAMES, SAMPLE_RESULT, sampleFrames } from '../../../../test/support/unwinding.js';
import { RED_ZONE, StackSimulator, pairing, pushing } from './stack-processors.js';

const PAGE = 256;
const PROBES = `"probe-stack"="inline-asm" "stack-probe-size"="${PAGE}"`;
const RECORDS = '"frame-pointer"="all"';

const compile = (target, text, options = {}) =>
  createPipeline({ target, verify: true, ...options }).emitAssembly(parseIR(text));
const instructionsOf = (assembly, name = 'f') =>
  new RegExp(`^${name}:.*?\\.size`, 'ms')
    .exec(assembly)[0]
    .match(/^\t\w[^;\n]*/gm)
    .map((line) => line.trim().replace('\t', ' '));

describe.each([pushing, pairing])('$name', (target) => {
  test.each([0, 2].flatMap((level) => ['', PROBES, RECORDS].map((attributes) => [level, attributes])))(
    'runs, and unwinds from every instruction, at -O%i %s',
    (optLevel, attributes) => {
      const simulator = new StackSimulator(compile(target, sampleFrames(16, PAGE, attributes), { optLevel }), target);
      expect(simulator.run('run', 3, attributes === RECORDS)).toBe(SAMPLE_RESULT);
      const { entered, widestGap } = simulator.checker;
      expect([...entered]).toEqual(expect.arrayContaining(SAMPLE_NAMES));
      expect(widestGap <= PAGE).toBe(attributes === PROBES);
      if (attributes === RECORDS) expect(simulator.longestChain).toBe(3);
    },
  );

  test.each([0, 2])('passes unnamed arguments at -O%i', (optLevel) => {
    const text = `
      define i16 @second(i16 %n, ...) {
        %list = alloca ptr
        call void @llvm.va_start.p0(ptr %list)
        va_arg ptr %list, i16
        %r = va_arg ptr %list, i16
        ret i16 %r
      }
      define i16 @f(i16 %n) {
        %r = call i16 (i16, ...) @second(i16 1, i16 2, i16 %n)
        ret i16 %r
      }`;
    expect(new StackSimulator(compile(target, text, { optLevel }), target).run('f', 77)).toBe(77);
  });

  test('is shrink-wrapped', () => {
    const assembly = compile(target, sampleFrames(16, PAGE, ''));
    for (const name of ['early', 'twoRegions', 'tail', 'dynamic', 'large']) {
      const code = instructionsOf(assembly, name);
      const firstOnStack = code.findIndex((line) => /^(push|stp)|w7/.test(line));
      expect(code.slice(0, firstOnStack).join(), name).toMatch(/b(eq|ne)z/);
    }
  });
});

test('a pushed return address passes the check of a target', () => {
  expect(checkTarget({ target: pushing }).findings).toEqual([]);
});

test.each(['isolate-frames', 'prologepilog', 'block-placement'])('MIR keeps all there is to know after %s', (pass) => {
  const pipeline = createPipeline({ target: pushing, verify: true });
  const source = parseIR(sampleFrames(16, PAGE, PROBES));
  const mir = printMIR(pipeline.runPasses(source, { stopAfter: pass }));
  expect(mir).toContain(pass === 'isolate-frames' ? '/* frame-boundary */' : 'frame-destroy CFI_INSTRUCTION');
  expect(pipeline.emitAssembly(parseMIR(mir, pipeline), { startAfter: pass })).toBe(pipeline.emitAssembly(source));
});

test.each([
  ['holds a small object', RED_ZONE, '', '', 0],
  ['holds part of a larger one', RED_ZONE + 6, '', '', 6],
  ['can be turned off', 4, 'noredzone', '', 4],
  ['is not used around a call', 4, '', 'call void @f()', 4],
])('the red zone %s', (_, size, attributes, call, allocated) => {
  const text = `define void @f() ${attributes} {
    %object = alloca [${size} x i8]
    store volatile i8 1, ptr %object
    ${call}
    ret void
  }`;
  const moves = instructionsOf(compile(pushing, text)).filter((line) => line.startsWith('addiw w7'));
  expect(moves).toEqual(allocated === 0 ? [] : [`addiw w7, w7, -${allocated}`, `addiw w7, w7, ${allocated}`]);
});

test.each([
  [{ prologue: (frame) => frame.allocate(frame.size) }, 'has a prologue that does not save $w5'],
  [{ prologue: (frame) => frame.saved(frame.saves) }, 'saves a register below the stack pointer'],
  [{ prologue: (frame) => (frame.allocate(frame.size), frame.store(frame.saves)) }, 'does not set the frame pointer'],
  [{ epilogue: (frame) => frame.release(frame.entryDepth) }, 'has an epilogue that does not restore $w5'],
  [{ epilogue: (frame) => frame.load(frame.saves) }, 'has an epilogue that does not end at depth 2'],
])('a mistake in a frame is an error: %#', (mistake, message) => {
  const target = { ...pushing, frame: { ...pushing.frame, ...mistake } };
  expect(() => compile(target, `define void @f() ${RECORDS} { ret void }`)).toThrow(message);
});

test('a target without probes refuses to make them', () => {
  const target = { ...pushing, frame: { ...pushing.frame, probes: undefined } };
  expect(() => compile(target, `\ndefine void @f() ${PROBES} { ret void }`)).toThrow(/:2:\d+: error: .*'probe-stack'/);
});

test('a system may require probes', () => {
  const probes = { ...pushing.frame.probes, areRequired: () => true };
  const text = 'define void @f() { %object = alloca [9000 x i8]\n store volatile i8 0, ptr %object\n ret void }';
  expect(instructionsOf(compile({ ...pushing, frame: { ...pushing.frame, probes } }, text))).toContain('touch');
});
