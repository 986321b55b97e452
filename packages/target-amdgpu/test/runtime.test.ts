// What we write for the runtime in an object file must be what llvm-mc makes of our directives.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const NAMES = ['123', 'no', 'a b: #c; é', '.end_amdgpu_metadata'];

const KERNELS = `
  @tile = internal addrspace(3) global [300 x i32] poison
  declare void @elsewhere()
  define amdgpu_kernel void @busy(ptr addrspace(1) %out, ptr addrspace(3) %local, i16 %n) "denormal-fp-math-f32"="preserve-sign" {
    store i16 %n, ptr addrspace(3) @tile
    call void @elsewhere()
    ret void
  }
  ${NAMES.map((name) => `define amdgpu_kernel void @"${name}"() { ret void }`).join('\n')}`;

const SHADERS = `
  define amdgpu_ps float @pixel(i32 inreg %i, <2 x float> %unused, <2 x float> %centre) {
    %slot = alloca i32, addrspace(5)
    store volatile i32 %i, ptr addrspace(5) %slot
    %x = extractelement <2 x float> %centre, i32 0
    ret float %x
  }
  ${['vs', 'gs', 'hs', 'ls', 'es', 'cs', 'gfx'].map((stage) => `define amdgpu_${stage} void @${stage}() { ret void }`).join('\n')}`;

const withVersion = (ir: string, version: number) =>
  `${ir}\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 ${version}}`;

describeWith(['llc-22', 'llvm-mc-22', 'llvm-readelf-22', 'ld.lld-22'], 'descriptions for the runtime', () => {
  const folder = scratchFolder();
  const [ours, theirs] = ['ours.o', 'theirs.o'].map((name) => join(folder, name));

  test.each([
    ...['gfx801', 'tonga', 'gfx900', 'gfx906', 'gfx1010', 'gfx1100'].map((cpu) => ['amdhsa', cpu, '', KERNELS]),
    ['amdhsa', 'gfx906', '-xnack,+sramecc', withVersion(KERNELS, 500)],
    ['amdhsa', 'gfx1030', '+wavefrontsize64,+cumode', withVersion(KERNELS, 400)],
    ...['amdpal', 'mesa3d', 'unknown'].flatMap((system) =>
      ['fiji', 'gfx1030'].map((cpu) => [system, cpu, '', SHADERS]),
    ),
  ])('%s on %s %s', (system, cpu, features, ir) => {
    const triple = `amdgcn-amd-${system}`;
    const pipeline = createPipeline({ target: amdgpu, triple, cpu, features });
    writeFileSync(ours, pipeline.emitObject(parseIR(ir)));
    const assemble = ['llvm-mc-22', `-triple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`, '-filetype=obj'];
    mustRun([...assemble, '-o', theirs], { input: pipeline.emitAssembly(parseIR(ir)) });
    const sections = { amdhsa: ['.rodata', '.note'], amdpal: ['.note'] }[system] ?? ['.AMDGPU.config'];
    const described = (object: string) =>
      mustRun(['llvm-readelf-22', '-h', ...sections.flatMap((name) => ['-x', name]), object])
        .split('\n')
        .filter((line) => /ABI|Flags|^0x/.test(line));
    expect(described(ours).length).toBeGreaterThan(6);
    expect(described(ours)).toEqual(described(theirs));
  });

  test.each(['amdhsa', 'amdpal', 'mesa3d'])('relocations on %s have the form of llvm-mc', (system) => {
    const triple = `amdgcn-amd-${system}`;
    const ir = `
      @table = external hidden addrspace(1) global [9 x i32]
      @last = addrspace(1) global ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @table, i32 8)
      define ptr addrspace(1) @start() { ret ptr addrspace(1) @table }`;
    const pipeline = createPipeline({ target: amdgpu, triple, cpu: 'gfx900' });
    writeFileSync(ours, pipeline.emitObject(parseIR(ir)));
    const assemble = ['llvm-mc-22', `-triple=${triple}`, '-mcpu=gfx900', '-filetype=obj', '-o', theirs];
    mustRun(assemble, { input: pipeline.emitAssembly(parseIR(ir)) });
    const relocated = (object: string) =>
      mustRun(['llvm-readelf-22', '-r', '-x', '.text', '-x', '.data', object]).match(
        /'\.rela?\.\w+'|R_AMDGPU.*|^0x.*/gm,
      );
    expect(relocated(ours)).toContain(system === 'amdhsa' ? "'.rela.data'" : "'.rel.data'");
    expect(relocated(ours)).toEqual(relocated(theirs));
  });

  test.each(['fiji', 'gfx1030'])("a kernel for Mesa on %s starts with llc's header", (cpu) => {
    const waivers =
      'dispatch-ptr queue-ptr dispatch-id implicitarg-ptr flat-scratch-init workitem-id-y workitem-id-z workgroup-id-y workgroup-id-z cluster-id-y cluster-id-z';
    const ir = `
      @tile = internal addrspace(3) global [100 x i32] poison
      define amdgpu_kernel void @k(<8 x i32> %wide) ${waivers.replace(/\S+/g, '"amdgpu-no-$&"')} {
        %group = call i32 @llvm.amdgcn.workgroup.id.x()
        %first = extractelement <8 x i32> %wide, i32 0
        %sum = add i32 %group, %first
        store volatile i32 %sum, ptr addrspace(3) @tile
        ret void
      }`;
    const triple = 'amdgcn-mesa-mesa3d';
    writeFileSync(ours, createPipeline({ target: amdgpu, triple, cpu }).emitObject(parseIR(ir)));
    mustRun(['llc-22', `-mtriple=${triple}`, `-mcpu=${cpu}`, '-filetype=obj', '-o', theirs], { input: ir });
    // The counts of registers, at 48 and from 84 on, may differ.
    const header = (object: string) =>
      mustRun(['llvm-readelf-22', '-x', '.text', object])
        .match(/(?<= )[\da-f]{8}(?= )/g)
        .slice(0, 64)
        .map((word, i) => (i === 12 ? word.slice(4) : i === 21 ? '' : word));
    expect(header(ours)).toEqual(header(theirs));
  });

  test('a linked code object has its kernels under their own names', () => {
    const ir = NAMES.map((name) => `define amdgpu_kernel void @"${name}"() { ret void }`).join('\n');
    writeFileSync(ours, createPipeline({ target: amdgpu, cpu: 'gfx900' }).emitObject(parseIR(ir)));
    mustRun(['ld.lld-22', '-shared', ours, '-o', theirs]);
    const code = loadCodeObject(readFileSync(theirs));
    for (const kernel of NAMES)
      expect(code.run({ kernel, groups: [1], groupSize: [1], args: [] }).instructions).toBe(1);
  });
});
