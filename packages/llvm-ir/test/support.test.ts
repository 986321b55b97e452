// Each thing to which LLVM gives a meaning is obeyed, a hint, or refused at its line with advice.
import { describe, expect, test } from 'vitest';
import { GiselError, createPipeline } from '@gisel/core';
import { obeyedIf, refused } from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import riscv from '../../../examples/target-riscv/src/index.js';
import { treatmentOf } from '../../core/src/contracts/support.js';
import { ATTRIBUTE_KEYWORDS } from '../src/reader/attributes.js';

const compile = (text, options = {}) => createPipeline({ target: mips, ...options }).emitAssembly(parseIR(text));

function diagnose(text, options = {}) {
  try {
    compile(text, options);
  } catch (error) {
    if (error instanceof GiselError) return error.diagnostics[0];
    throw error;
  }
  return undefined;
}

const defined = (attributes) => `\ndefine void @f() ${attributes} { ret void }`;
const flagged = (name, value) => `!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"${name}", ${value}}`;
const calling = (call, declaration = 'void @g()') => `declare ${declaration} define void @f() {\n${call} ret void }`;
const reading = (name, type, attributes = '') =>
  `define ${type} @f() ${attributes} {\n%r = call ${type} @llvm.read_register(metadata !{!"${name}"}) ret ${type} %r }`;

test('every keyword attribute has a row', () => {
  const machine = createPipeline({ target: mips }).machineFor();
  const words = Object.values(ATTRIBUTE_KEYWORDS).join(' ').split(/\s+/);
  const kinds = ['functionAttributes', 'parameterAttributes'] as const;
  expect(words.filter((word) => !kinds.some((kind) => treatmentOf(machine, kind, word)))).toEqual([]);
});

describe('is refused on line 2, with advice', () => {
  test.each([
    ['"zero-call-used-regs"="all"', defined('"zero-call-used-regs"="all"')],
    ['patchable-function-prefix', defined('"patchable-function-prefix"="2"')],
    ['xray', defined('"function-instrument"="xray-always"')],
    ['mips16', defined('"mips16"')],
    ['big-endian', '\ntarget datalayout = "E-p:32:32"'],
    ['64-bit', '\ntarget datalayout = "e-m:e-p270:32:32-i64:64"'],
    ['denormal', defined('"denormal-fp-math"="preserve-sign"')],
    ['speculative_load_hardening', defined('speculative_load_hardening')],
    ['kcfi_type', defined('!kcfi_type !{i32 1}')],
    ['ghccc', '\ndefine ghccc void @f() { ret void }'],
    ['swiftcc', calling('call swiftcc void @g()')],
    ['no_caller_saved_registers', calling('call void @g()', 'void @g() "no_caller_saved_registers"')],
    ['nest', calling('call void @g(ptr nest null)', 'void @g(ptr)')],
    ['deopt', calling('call void @llvm.donothing() ["deopt"()]')],
    ['pcsections', calling('call void @g(), !pcsections !{!"s"}')],
    ['partition', '\n@v = global i32 0, partition "p"'],
    ['sanitize_memtag', '\n@v = global i32 0, sanitize_memtag'],
    ['exclude', '\n@v = global i32 0, section "s", !exclude !{}'],
    ['n32', flagged('target-abi', '!"n32"')],
    ['override-stack-alignment', flagged('override-stack-alignment', 'i32 64')],
    ['stack-protector-guard', flagged('stack-protector-guard', '!"tls"')],
    ['llvm.dependent-libraries', '\n!llvm.dependent-libraries = !{!0} !0 = !{!"m"}'],
    ['$4', reading('$4', 'i32')],
  ])('%s', (word, text) => {
    const message = expect.stringContaining(word.split('=')[0].replaceAll('"', ''));
    expect(diagnose(text)).toMatchObject({ line: 2, message, notes: [expect.any(String)] });
  });

  test.each([
    ['lp64', flagged('target-abi', '!"lp64"')],
    ['Code Model', flagged('Code Model', 'i32 4')],
    ['code_model', '\n@v = global i32 0, code_model "large"'],
    ['zfinx', defined('"target-features"="+zfinx"')],
    ['reserve-x10', defined('"target-features"="+reserve-x10"')],
    ['x8', defined('"target-features"="+reserve-x8" "frame-pointer"="all"')],
    ['sifive-s51', defined('"target-cpu"="sifive-s51"')],
    ['s2', reading('s2', 'i64')],
    ['t6', reading('t6', 'i64')],
  ])('on RISC-V: %s', (word, text) => {
    expect(diagnose(text, { target: riscv })).toMatchObject({ line: 2, message: expect.stringContaining(word) });
  });

  test.each(['mips16', 'micromips', 'single-float', 'gp64', 'use-indirect-jump-hazard'])('on MIPS: +%s', (name) => {
    expect(diagnose(defined(`"target-features"="+${name}"`))).toMatchObject({
      line: 2,
      message: expect.stringContaining(name),
    });
    expect(diagnose(defined(`"target-features"="-${name}"`))).toBeUndefined();
  });
});

test.each([
  defined('"my-own-mark"="1" sanitize_address "patchable-function-entry"="0" "denormal-fp-math"="dynamic,dynamic"'),
  defined('"target-features"="+mips1,+mips2,+mips3_32,+mips5_32r2,+dspr2,+mt,-mips3,-mips64r6,-cnmips,-long-calls"'),
  'declare void @f() "interrupt"="sw0"',
  flagged('my-own-flag', 'i32 1'),
  flagged('target-abi', '!""'),
  flagged('target-abi', '[3 x i8] c"o32"'),
  flagged('Code Model', 'i32 4'),
  '!llvm.linker.options = !{}',
  `define void @f() personality ptr @f { ret void
    dead: invoke void @f() to label %dead unwind label %pad
    pad: %e = landingpad { ptr, i32 } cleanup catch ptr null resume { ptr, i32 } %e }`,
])('passes: %s', (text) => expect(diagnose(text)).toBeUndefined());

test("a target's rows come before core's", () => {
  const functionAttributes = { safestack: 'obeyed', 'own-*': refused('no'), 'own-mode': obeyedIf(['a'], 'use a') };
  const options = { target: { ...mips, support: { functionAttributes } } };
  expect(diagnose(defined('safestack "own-mode"="a"'), options)).toBeUndefined();
  expect(diagnose(defined('"own-mode"="b"'), options)?.notes).toEqual(['use a']);
  expect(diagnose(defined('"own-other"'), options)?.notes).toEqual(['no']);
});

test.each([defined('safestack'), `${defined('')}\n${flagged('kcfi', 'i32 1')}`])(
  'MIR that asks for what is refused is read, but not emitted: %s',
  (ir) => {
    const pipeline = createPipeline({ target: mips });
    const mir = `--- |${ir.replaceAll('\n', '\n  ')}\n...\n---\nname: f\nbody: |\n  bb.0:\n    RetRA\n...\n`;
    expect(printMIR(pipeline.runPasses(parseMIR(mir, pipeline), ['legalizer']))).toContain('RetRA');
    expect(() => pipeline.emitAssembly(parseMIR(mir, pipeline))).toThrow('is not supported');
  },
);

describe('is obeyed', () => {
  test('-ftrap-function', () => {
    expect(compile(calling('call void @llvm.trap() "trap-func-name"="stop"'))).toMatch(/jal\s+stop/);
  });

  test("C's error and warning attributes", () => {
    expect(diagnose(calling('call void @g()', 'void @g() "dontcall-error"="too big"'))?.message).toContain('too big');
    const seen = [];
    compile(calling('call void @g()', 'void @g() "dontcall-warn"="slow"'), { onDiagnostic: (each) => seen.push(each) });
    expect(seen).toMatchObject([{ severity: 'warning', line: 2, message: '@g should not be called: slow' }]);
  });

  test("the name of the stack's guard", () => {
    const text = `${defined('sspreq')}\n${flagged('stack-protector-guard-symbol', '!"canary"')}`;
    expect(compile(text)).toContain('%lo(canary)');
  });

  test('nomerge', () => {
    const callsWith = (attribute) =>
      compile(`declare void @g() define void @f(i1 %c) { br i1 %c, label %a, label %b
        ${['a', 'b'].map((label) => `${label}: ${`call void @g() ${attribute} `.repeat(3)} ret void`).join('\n')} }`).match(
        /jal\s+g/g,
      );
    expect([callsWith('').length, callsWith('nomerge').length]).toEqual([3, 6]);
  });

  test('the medany code model', () => {
    const text = '@v = dso_local global i32 0 define ptr @f() { ret ptr @v }';
    expect(compile(text, { target: riscv })).toContain('%hi(v)');
    expect(compile(`${text}\n${flagged('Code Model', 'i32 3')}`, { target: riscv })).toMatch(/lla\s+a0, v/);
    expect(compile(text, { target: riscv, settings: { 'code-model': 'medium' } })).toMatch(/lla\s+a0, v/);
  });

  test('a variable whose name only looks like a list of the compiler', () => {
    expect(compile('@llvm.cmdline = private constant [2 x i8] c"-g", section ".llvmcmd"')).toContain('.llvmcmd');
  });

  const fuses = (body, mode) =>
    compile(`define double @f(double %a, double %b, double %c) { ${body} ret double %r }`, {
      target: amdgpu,
      cpu: 'gfx1030',
      settings: { 'fp-contract': mode },
    }).includes('v_fma');
  const pair = (flags, between = 'bitcast double %p to double') =>
    `%p = fmul ${flags} double %a, %b %q = ${between} %r = fadd ${flags} double %q, %c`;

  test.each([
    [pair(''), [false, false, true]],
    [pair('contract'), [false, true, true]],
    ['%r = call double @llvm.fmuladd.f64(double %a, double %b, double %c)', [false, true, true]],
    [pair('fast', 'call double @llvm.arithmetic.fence.f64(double %p)'), [false, false, false]],
  ])('-fp-contract off, on and fast: %s', (body, expected) => {
    expect(['off', 'on', 'fast'].map((mode) => fuses(body, mode))).toEqual(expected);
  });
});

describe.each([mips, riscv, amdgpu])('constrained intrinsics on $name', (target) => {
  const [round, raise] = ['metadata !"round.dynamic"', 'metadata !"fpexcept.strict"'];
  test.each(['half', 'float', 'double', '<2 x float>'])('%s', (type) => {
    const like = (lane) => type.replace(/half|float|double/, lane);
    const [x, y, n] = [`${type} %x`, `${type} %y`, `${like('i32')} %n`];
    const calls = [
      [type, 'fmuladd', x, y, x, round],
      [like('i1'), 'fcmp', x, y, 'metadata !"ult"'],
      [like('i1'), 'fcmps', x, y, 'metadata !"one"'],
      [like('i32'), 'fptoui', x],
      [type, 'sitofp', n, round],
      [type, 'floor', x],
      [type, 'maxnum', x, y],
      [type, 'minimum', x, y],
    ].map(
      ([result, name, ...args], i) => `%r${i} = call ${result} @llvm.experimental.constrained.${name}(${args}, ${raise})
        store volatile ${result} %r${i}, ptr %p`,
    );
    const text = `define void @f(${x}, ${y}, ${n}, ptr %p) strictfp { ${calls.join('\n')} ret void }`;
    for (const optLevel of [0, 2]) {
      expect(
        diagnose(text, { target, optLevel, verify: true, cpu: target === amdgpu ? 'gfx900' : '' }),
      ).toBeUndefined();
    }
  });
});
