import { createPipeline, verifyFunction } from '@gisel/core';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { describe, expect, test } from 'vitest';
import { infoOf } from '../src/function-info.js';
import { gpuOf } from '../src/gpu.js';
import { amdgpu } from '../src/index.js';
import { isInlineConstant } from '../src/inline-constants.js';
import { Op } from '../src/instructions/index.js';
import { commuted } from '../src/operand-legality.js';
import { RC } from '../src/register-classes.js';
import { registers } from '../src/registers.js';

const pipelineFor = (cpu: string, features = '', triple = 'amdgcn') =>
  createPipeline({ target: amdgpu, cpu, features, triple });
const gpuFor = (cpu: string, features?: string, triple?: string) =>
  gpuOf(pipelineFor(cpu, features, triple).machineFor().subtarget);
const reg = (name: string) => registers.named(name)!;
const functionWith = (body: string, fields = '') => `name: f\n${fields}body: |\n  bb.0:\n    ${body}\n`;

describe('subtargets', () => {
  test.each([
    ['pitcairn', 6, 64],
    ['kabini', 7, 64],
    ['stoney', 8, 64],
    ['gfx90c', 9, 64],
    ['gfx1012', 10, 32],
  ])('%s is GFX%i with %i lanes', (cpu, gen, waveSize) => {
    expect(gpuFor(cpu)).toMatchObject({ gen, waveSize });
  });

  test('features override what the processor and the triple imply', () => {
    expect(gpuFor('gfx1030', '+wavefrontsize64').waveSize).toBe(64);
    expect(gpuFor('hawaii').usesFlatForGlobal).toBe(false);
    expect(gpuFor('hawaii', '', 'amdgcn-amd-amdhsa').usesFlatForGlobal).toBe(true);
    expect(gpuFor('hawaii', '-flat-for-global', 'amdgcn-amd-amdhsa').usesFlatForGlobal).toBe(false);
  });

  test('wave sizes that cannot be are refused', () => {
    expect(() => gpuFor('fiji', '+wavefrontsize32')).toThrow(/needs GFX10/);
    expect(() => gpuFor('gfx1030', '+wavefrontsize32,+wavefrontsize64')).toThrow(/exclude each other/);
  });
});

describe('registers', () => {
  test('every register is found by its name', () => {
    for (let each = 0; each < registers.limit; each++) expect(registers.named(registers.info(each).name)).toBe(each);
  });

  test.each(['sgpr1_sgpr2', 'sgpr2_sgpr3_sgpr4_sgpr5', 'vgpr0_vgpr2', 'vgpr255_agpr0', 'vgpr256'])(
    '%s is none',
    (name) => {
      expect(registers.named(name)).toBeUndefined();
    },
  );

  test.each([
    ['vgpr3_vgpr4_vgpr5', 32, 64, 'vgpr4_vgpr5'],
    ['sgpr4_sgpr5_sgpr6_sgpr7', 32, 64, 'noreg'],
    ['vgpr3_vgpr4', 64, 32, 'noreg'],
    ['vgpr3_vgpr4', 48, 16, 'vgpr4_hi16'],
    ['vgpr7', 0, 16, 'vgpr7_lo16'],
    ['vcc', 32, 32, 'vcc_hi'],
  ])('of %s, from bit %i on, %i bits are %s', (whole, offset, bits, part) => {
    expect(registers.subRegister(reg(whole), registers.subRegIndexAt(offset, bits)!)).toBe(reg(part));
  });

  test('tuples overlap where they share a register', () => {
    expect(registers.overlap(reg('vgpr1_vgpr2'), reg('vgpr2_lo16'))).toBe(true);
    expect(registers.overlap(reg('vgpr1_vgpr2'), reg('vgpr3_vgpr4'))).toBe(false);
  });

  test('classes meet in the largest that both include', () => {
    expect(registers.commonSubClass(RC.sreg_32_xm0, RC.sreg_32_xexec)).toBe(RC.sreg_32_xm0_xexec);
    expect(registers.commonSubClass(RC.vs_32, RC.av_32)).toBe(RC.vgpr_32);
  });
});

describe('machineFunctionInfo', () => {
  const read = (fields: string) =>
    parseMIR(functionWith('S_ENDPGM 0', `machineFunctionInfo:\n${fields}`), pipelineFor('fiji'));

  test('what passes change is printed, and what they do not read is kept', () => {
    const module = read('  occupancy: 3\n  mode:\n    ieee: false\n');
    const info = infoOf(module.functions[0]);
    expect(info.mode).toMatchObject({ ieee: false, dx10Clamp: true });
    info.ldsSize = 96;
    expect(printMIR(module)).toMatch(/occupancy: +3[^]*ldsSize: +96/);
  });

  test('a field of the wrong kind is an error at its line', () => {
    expect(() => read('  stackPtrOffsetReg: $vgpr0\n')).toThrow(/:3:.*class sgpr_32/);
    expect(() => read('  ldsSize: many\n')).toThrow(/:3:.*must be a number/);
  });
});

describe('operands', () => {
  test.each([
    [64n, 'i32', true],
    [65n, 'i32', false],
    [0xfffffff0n, 'i32', true],
    [0xfffffff0n, 'i64', false],
    [0xc0800000n, 'f32', true],
    [0xc0800000n, 'f64', false],
    [0x3e22f983n, 'f32', true],
    [0xbe22f983n, 'f32', false],
    [0xb800n, 'f16', true],
    [0x3c003c00n, 'v2f16', false],
  ] as const)('whether %s is inline as %s', (value, type, expected) => {
    expect(isInlineConstant(value, type, gpuFor('gfx900'))).toBe(expected);
  });

  test('a shift commutes only where its twin exists', () => {
    expect(commuted(Op.V_LSHLREV_B32_e32, gpuFor('tahiti'))).toBe(Op.V_LSHL_B32_e32);
    expect(commuted(Op.V_LSHLREV_B32_e32, gpuFor('fiji'))).toBeUndefined();
    expect(commuted(Op.V_CMP_NGE_F32_e64, gpuFor('fiji'))).toBe(Op.V_CMP_NLE_F32_e64);
  });

  const complaints = (cpu: string, instruction: string) =>
    verifyFunction(parseMIR(functionWith(`${instruction}, implicit $exec`), pipelineFor(cpu)).functions[0])
      .map(({ message }) => message)
      .join();

  test.each([
    ['$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr1', /constant bus/],
    ['$vgpr0 = V_AND_B32_e64 100, $vgpr1', /cannot be a literal/],
  ])('%s needs GFX10', (instruction, reason) => {
    expect(complaints('gfx900', instruction)).toMatch(reason);
    expect(complaints('gfx1010', instruction)).toBe('');
  });

  test('one SGPR twice is one value on the bus, and two literals never fit', () => {
    expect(complaints('gfx900', '$vgpr0 = V_AND_B32_e64 $sgpr0, $sgpr0')).toBe('');
    expect(complaints('gfx1010', '$vgpr0 = V_AND_B32_e64 100, 200')).toMatch(/one literal/);
  });
});
