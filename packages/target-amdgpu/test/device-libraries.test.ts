// HIP kernels that clang has linked with ROCm's device libraries.
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { launch, ourObject, waveSizeOf } from './support/launch.js';

const LIBRARIES = '/usr/lib/x86_64-linux-gnu/amdgcn/bitcode';

/** Debian's libraries are older than some processors, which take the settings of their nearest kin. */
function linked(cpu: string, kin: string) {
  const settings = [
    'daz_opt_off',
    'finite_only_off',
    'unsafe_math_off',
    'correctly_rounded_sqrt_on',
    'abi_version_500',
  ];
  settings.push(`isa_version_${kin}`, `wavefrontsize64_${waveSizeOf({ cpu }) === 64 ? 'on' : 'off'}`);
  const libraries = ['ocml', 'ockl', ...settings.map((setting) => `oclc_${setting}`)];
  return mustRun([
    ...[
      'clang-22',
      '-x',
      'hip',
      '--cuda-device-only',
      `--offload-arch=${cpu}`,
      '-nogpuinc',
      '-nogpulib',
      '-O2',
      '-S',
      '-emit-llvm',
    ],
    ...libraries.flatMap((name) => ['-Xclang', '-mlink-builtin-bitcode', '-Xclang', join(LIBRARIES, `${name}.bc`)]),
    ...[join(import.meta.dirname, 'programs/services.hip'), '-o', '-'],
  ]);
}

describeWith(['clang-22', 'llvm-mc-22', join(LIBRARIES, 'ockl.bc')], 'HIP with the device libraries', () => {
  test.each([
    ['gfx90a', '90a'],
    ['gfx1201', '1030'],
  ])('compiles printf and malloc for %s, and computes as the host does', (cpu, kin) => {
    const ir = linked(cpu, kin);
    const assembly = createPipeline({ target: amdgpu, cpu }).emitAssembly(parseIR(ir));
    for (const needed of ['hidden_hostcall_buffer', 'hidden_heap_v1', 's_sendmsg']) expect(assembly).toContain(needed);
    mustRun(['llvm-mc-22', '-triple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, '-filetype=null'], { input: assembly });

    const out = new Float64Array(waveSizeOf({ cpu }));
    launch(ourObject(ir, { cpu }), 'mathematics', out.length, out);
    const lanes = (out.length * (out.length - 1)) / 2;
    out.forEach((value, lane) => expect(value).toBeCloseTo(Math.sin(lane) + Math.exp(lane / 8) + lanes, 5));
  });
});
