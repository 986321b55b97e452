// Wrong code, wrong launches and wrong files must not pass for right ones.
import { readFileSync } from 'node:fs';
import { loadCodeObject, SimulatorError, type Launch } from '@gisel/sim-amdgpu';
import { beforeAll, describe, expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { CPUS, kernelFile, seeded, toolchain } from './support.js';

const ir = readFileSync(kernelFile('odd-lanes.ll'), 'utf8');
const numbers = (length = 64) => Uint32Array.from({ length }, (_, i) => i + 1);

function run(object: Uint8Array, launch: Partial<Launch> = {}, data = numbers()) {
  loadCodeObject(object).run({ groups: [1], groupSize: [64], args: [{ buffer: data }], maxSteps: 500, ...launch });
  return data;
}

describeWith(['llc-22', 'llvm-mc-22', 'ld.lld-22'], 'faults', () => {
  const { assemblyOf, assemble, compile, link } = toolchain();

  describe.each(CPUS)('in llc’s code for %s', (cpu) => {
    let assembly: string;
    beforeAll(() => void (assembly = assemblyOf(ir, `-mcpu=${cpu}`)));
    const edited = (from: RegExp, to: string) => assemble(assembly.replace(from, to), cpu);
    const right = numbers().map((x, i) => x << (i & 1));

    test('there are none', () => expect(run(assemble(assembly, cpu))).toEqual(right));

    test.each(['vmcnt', 'lgkmcnt'])('a removed wait for %s', (counter) => {
      const message = new RegExp(
        `^odd\\+0x\\w+ \\(\\w+\\): [sv]\\d+ is read before .*${counter}\\), in wave 0 of group 0,0,0`,
      );
      const wait = `s_waitcnt ${counter}|s_wait_${counter === 'vmcnt' ? 'load' : 'km'}cnt`;
      expect(() => run(edited(new RegExp(`(${wait}).*`), ''))).toThrow(message);
    });

    test('a wrong exec mask changes the lanes that it lets in', () => {
      const everyLane = `s_mov_b${!cpu.startsWith('gfx1') ? '64 exec' : '32 exec_lo'}, -1\ns_cbranch_execz`;
      expect(run(edited(/s_cbranch_execz/, everyLane))).toEqual(numbers().map((x) => 2 * x));
    });
  });

  test('arguments of the wrong type', () => {
    const object = assemble(assemblyOf(ir, '-mcpu=gfx900'), 'gfx900');
    expect(() => loadCodeObject('kernel.o')).toThrow('the code object must be a Uint8Array, not a string');
    expect(() => run(object, { groups: 1 })).toThrow('groups must be an array, not a number');
    expect(() => run(object, { args: [{ buffer: [1] }] })).toThrow('the buffer of argument 1 must be a typed array');
  });

  describe('in code of our own', () => {
    let assembly: string;
    beforeAll(() => void (assembly = assemblyOf(ir, '-mcpu=gfx900')));
    /** The code runs with the buffer's address in s[0:1], and zero in v0. */
    const withCode = (code: string, settings: Record<string, number> = {}) => {
      const [, args] = /s_load_dwordx2 s\[\d+:\d+\], (s\[\d+:\d+\])/.exec(assembly)!;
      const body = `s_load_dwordx2 s[0:1], ${args}, 0; s_waitcnt 0; v_mov_b32 v0, 0; ${code}; s_endpgm`;
      let text = assembly.replace(/^odd:.*?(?=\t\.section)/ms, `odd:\n${body.replaceAll(';', '\n')}\n`);
      for (const [name, value] of Object.entries({ group_segment_fixed_size: 16, ...settings })) {
        text = text.replace(new RegExp(`(amdhsa_${name}) .*`), `$1 ${value}`);
      }
      return assemble(text, 'gfx900');
    };
    const twoLoads = 'global_load_dword v1, v0, s[0:1]; global_load_dword v2, v0, s[0:1]; s_waitcnt vmcnt(1)';
    const mixedLoads = 's_load_dword s2, s[0:1], 0; ds_read_b32 v1, v0; ds_read_b32 v2, v0; s_waitcnt lgkmcnt(1)';

    test.each([
      [`${twoLoads}; v_mov_b32 v0, v1; v_mov_b32 v0, v2`, 'v2 is read before its load'],
      [`${twoLoads}; v_mov_b32 v2, 0`, 'v2 is written before its load'],
      [`${mixedLoads}; v_mov_b32 v0, v1; v_mov_b32 v0, s2`, 's2 is read before its load'],
      ['v_mov_b32 v4, 0', 'v4 is beyond the 4 VGPRs'],
      ['s_mov_b32 s90, 0', 's90 is beyond the'],
      ['s_set_gpr_idx_on 9, gpr_idx(DST); v_mov_b32 v1, 0', 'v10 is beyond the 4 VGPRs'],
      [
        'global_store_dword v0, v0, s[0:1] offset:256',
        'a 4-byte write at offset 256, outside the buffer of argument 1',
      ],
      ['global_load_dword v0, v0, s[0:1] offset:-4', 'a 4-byte read at offset -4, outside the buffer'],
      ['v_mov_b32 v1, 0; flat_load_dword v0, v[0:1]', 'read at 0x0, outside any buffer'],
      ['ds_write_b32 v0, v0 offset:16', 'outside local memory (16 bytes)'],
      ['scratch_store_dword v0, v0, off', "not in this wave's scratch"],
      ['s_getpc_b64 s[0:1]; global_store_dword v0, v0, s[0:1]', 'a write to a read-only part of the code object'],
      ['s_setpc_b64 s[0:1]', '(s_setpc_b64): execution leaves the code'],
      ['.long 0xffffffff', 'unknown instruction 0xffffffff'],
      ['v_cubeid_f32 v0, v0, v0, v0', '(VOP3 opcode 452)'],
      ['s_setreg_imm32_b32 hwreg(1, 0, 2), 3; v_add_f32 v0, v0, v0', 'only rounding to nearest'],
      ['s_trap 2', 'the kernel raised trap 2'],
      ['again: s_branch again', 'the limit of 500 steps is reached'],
    ])('%s', (code, message) => expect(() => run(withCode(code))).toThrow(message));

    test.each([
      [0, [0, 0]],
      [1, [0x01000000, 0]],
      [2, [0, 0x00400000]],
      [3, [0x01000000, 0x00400000]],
    ])('denormal mode %i is no fault, but flushes what it says', (mode, expected) => {
      const code = `v_mov_b32 v1, 0x400000; v_mul_f32 v2, 4.0, v1; v_mov_b32 v1, 0x800000; v_mul_f32 v3, 0.5, v1;
        global_store_dwordx2 v0, v[2:3], s[0:1]`;
      expect([...run(withCode(code, { float_denorm_mode_32: mode })).subarray(0, 2)]).toEqual(expected);
    });
  });

  describe('in the launch or the file', () => {
    let [object, linked]: Uint8Array[] = [];
    beforeAll(() => void ([object, linked] = [compile(ir, '-mcpu=gfx1100'), link()]));

    test.each<[Partial<Launch>, string]>([
      [{ kernel: 'even' }, "there is no kernel 'even'; the kernels are odd"],
      [{ args: [] }, "'odd' takes 1 arguments, not 0"],
      [{ args: [{ value: Uint32Array.of(1) }] }, "argument 1 of 'odd' must be a buffer"],
      [{ groups: [0] }, 'the groups must be one to three whole numbers'],
      [{ groupSize: [64, 64] }, "'odd' allows groups of 1024 work-items, not 4096"],
    ])('%j', (launch, message) => expect(() => run(linked, launch)).toThrow(message));

    test('a fault leaves the buffer as it was', () => {
      const short = numbers(40);
      expect(() => run(linked, {}, short)).toThrow('in wave 1');
      expect(short).toEqual(numbers(40));
    });

    test('buffers may be the same, but may not overlap', () => {
      const two = compile(ir.replace('%data)', '%data, ptr addrspace(1) %other)'), '-mcpu=gfx900');
      const data = numbers();
      expect(run(two, { args: [{ buffer: data }, { buffer: data }] }, data)[1]).toBe(4);
      expect(() => run(two, { args: [{ buffer: data }, { buffer: data.subarray(8) }] })).toThrow('overlaps');
    });

    test('files that cannot be run', () => {
      expect(() => run(Buffer.from(ir))).toThrow('not a code object');
      expect(() => run(linked.subarray(0, 500))).toThrow('malformed code object: the file is cut short');
      expect(() => run(compile(ir, '-mcpu=gfx1010'))).toThrow('is not simulated');
      const calling = ir.replace('ret void', 'call void @absent()\nret void') + 'declare void @absent()';
      expect(() => run(compile(calling, '-mcpu=gfx900'))).toThrow("the symbol 'absent' is not defined");
    });

    test('a damaged file runs or is refused', () => {
      const next = seeded(3);
      const rounds = process.env.GISEL_THOROUGH ? 100_000 : 2000;
      let refused = 0;
      for (let round = 0; round < rounds; round++) {
        const bytes = Uint8Array.from(round % 2 ? object : linked);
        for (let edits = 1 + (next() % 6); edits > 0; edits--) bytes[next() % bytes.length] = next();
        try {
          run(bytes);
        } catch (error) {
          if (!(error instanceof SimulatorError)) throw error;
          refused++;
        }
      }
      expect(refused).toBeGreaterThan(rounds / 10);
    });

    test('random instructions run or are refused', () => {
      const next = seeded(5);
      for (const cpu of CPUS) {
        const marked = assemblyOf(ir, `-mcpu=${cpu}`).replace(/^odd:.*/m, '$&\n.ascii "12345678"');
        const bytes = assemble(
          marked.replace(/(next_free_vgpr) .*/, '$1 256').replace(/(next_free_sgpr) .*/, '$1 96'),
          cpu,
        );
        const at = bytes.indexOf('12345678');
        const outcomes = new Set<string>();
        for (let round = 0; round < (process.env.GISEL_THOROUGH ? 25_000 : 500); round++) {
          for (const word of [0, 4]) bytes.writeUInt32LE(next(), at + word);
          try {
            outcomes.add(run(bytes) && 'ran');
          } catch (error) {
            if (!(error instanceof SimulatorError)) throw error;
            outcomes.add('refused');
          }
        }
        expect(outcomes.size).toBe(2);
      }
    });
  });
});
