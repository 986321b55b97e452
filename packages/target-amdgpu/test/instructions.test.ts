import { createPipeline } from '@gisel/core';
import { describe, expect, test } from 'vitest';
import { describeWith, run } from '../../../test/support/tools.js';
import { gpuOf } from '../src/gpu.js';
import { amdgpu } from '../src/index.js';
import { formOf, isAvailable, opcodeNamed } from '../src/instructions/index.js';
import { opcodeNames as names } from './support/instances.js';

const gpuNamed = (cpu: string) => gpuOf(createPipeline({ target: amdgpu, cpu }).machineFor().subtarget);

const IMAGES = ['LOAD_V4_V2', 'STORE_V1_V3', 'SAMPLE_C_L_V4_V4', 'GET_RESINFO_V4_V1'].flatMap((name) => [
  `IMAGE_${name}`,
  `IMAGE_${name}_gfx10`,
]);
const opcodes = [...names, ...IMAGES].map(opcodeNamed);

describe('the instruction tables', () => {
  test('give each name to one row', () => {
    expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
  });

  test('pair each commuted row with one that leads back to it', () => {
    for (const opcode of opcodes) {
      const { base, suffix, row } = formOf(opcode)!;
      if (typeof row.swapped === 'string') expect(formOf(opcodeNamed(row.swapped + suffix))!.row.swapped).toBe(base);
    }
  });
});

/** An instruction whose registers are undefined and whose fields are 0. */
function instance(opcode, gpu, line: number) {
  const operands = opcode.operands.map((operand, i) => {
    if (operand.kind === 'imm') return opcode.isBranch ? '%bb.0' : '0';
    const regClass = operand.regClass ?? gpu.laneMaskClass;
    const name = { vs_32: 'vgpr_32', vs_64: 'vreg_64' }[regClass.name] ?? regClass.name;
    const flags = operand.kind === 'use' ? 'undef ' : operand.earlyClobber ? 'early-clobber ' : '';
    // Our allocator aligns tuples by itself, where llc has classes for that.
    const aligned = gpu.alignsVectorTuples && /^(vreg|areg|av)_(?!32$)/.test(name) ? '_align2' : '';
    return `${flags}%${line * 20 + i}:${name}${aligned}`;
  });
  const nameOf = (reg) => `$${amdgpu.registers.info(reg).name}`;
  const sources = [
    ...operands.slice(opcode.numDefs),
    ...opcode.writes.map((reg) => `implicit-def ${nameOf(reg)}`),
    ...opcode.reads.map((reg) => `implicit ${nameOf(reg)}`),
  ];
  return `${opcode.numDefs ? `${operands.slice(0, opcode.numDefs).join(', ')} = ` : ''}${opcode.name} ${sources.join(', ')}`;
}

/** What llc says of operand lists, as opposed to the values in them. */
const ABOUT_SHAPE =
  /Too few|Extra explicit|Explicit (operand|definition)|Expected a (non-)?register|Illegal virtual|tied/i;

const NOT_IN_LLVM = /^SI_(SPILL_|KEEP_|BRANCH_LANES|JOIN_MASK|DRAIN|WAVE_REDUCE)/;

describeWith(['llc-22'], 'every opcode has the operands that llc expects', () => {
  test.each(['hawaii', 'fiji', 'gfx908', 'gfx950', 'gfx1030', 'gfx1201'])('on %s', (cpu) => {
    const gpu = gpuNamed(cpu);
    const lines = opcodes
      .filter((opcode) => isAvailable(opcode, gpu) && !NOT_IN_LLVM.test(opcode.name))
      // We give it v0, where llc names a pair so as to have an even register.
      .filter(({ name }) => !(gpu.alignsVectorTuples && name.startsWith('DS_GWS')))
      .sort((a, b) => Number(a.isTerminator) - Number(b.isTerminator))
      .map((opcode, i) => instance(opcode, gpu, i));
    const input = `---\nname: all\nbody: |\n  bb.0:\n    ${lines.join('\n    ')}\n...\n`;
    const { stderr } = run(
      ['llc-22', '-mtriple=amdgcn', `-mcpu=${cpu}`, '-run-pass=none', '-disable-symbolication', '-x', 'mir', '-o', '-'],
      {
        input,
      },
    );
    expect(lines.length).toBeGreaterThan(1000);
    expect(stderr.match(/^error: .*/m)).toBeNull();
    expect(stderr).toContain('Bad machine code'); // The images have no memory operand: the verifier has run.
    const complaints = [...stderr.matchAll(/Bad machine code: (.*) \*\*\*\n.*\n.*\n- instruction: (.*)/g)];
    expect(complaints.filter(([, reason]) => ABOUT_SHAPE.test(reason)).map((each) => each.slice(1).join(': '))).toEqual(
      [],
    );
  });
});
