// Whole kernels: control flow, calls, every kind of memory, atomics and the launch's own values.
import { loadCodeObject, type CodeObject, type KernelArgument } from '@gisel/sim-amdgpu';
import { beforeAll, describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { decode } from '../src/decode/decode.js';
import { nameOfSlot } from '../src/machine/registers.js';
import { BUILDS, CPUS, kernelFile, seeded, toolchain, TRIPLE } from './support.js';

// The last wave of a group is not full.
const ITEMS = 100;
const input = Array.from({ length: 256 }, seeded(7));
const each = (value: (i: number, x: number) => number) => input.slice(0, ITEMS).map((x, i) => value(i, x) >>> 0);
const items = input.slice(0, ITEMS);
const sum = items.reduce((total, x) => total + x);

function descend(depth: number, outer: { own: number }) {
  const frame = { own: depth };
  const below = depth ? descend(depth - 1, frame) : 0;
  frame.own += 3 * below;
  outer.own += frame.own;
  return frame.own ^ depth;
}

/** What each kernel leaves from word 256 on. */
const EXPECTED: Record<string, number[]> = {
  diverge: each((i, first) => {
    let [x, y] = [(first | 1) >>> 0, (input[i ^ 1] % 1000) + 1];
    while (y && x !== 12) [x, y] = [y, x % y];
    return x;
  }),
  reverse: each((i) => input[99 - i] + input[i >> 1] + input[(i >> 1) + 7] + (input[(i + 64) % 100] >>> 16)),
  recurse: each((_, x) => {
    const total = { own: 0 };
    descend(x % 5, total);
    return total.own;
  }),
  anywhere: each((i, x) => [9, 5 + (i & 3), x].reduce((all, word, n) => all + (n === i % 3 ? 3 * word + 1 : word), 0)),
  indirect: each((i, x) => (x & 1 ? i * i : 2 * i) + (i & 1 ? 20 : 10)),
  subscript: each((i) => {
    const row = input.slice(16 * (i & 7)).with(input[0] & 15, i);
    return row[input[1] & 15] + i + row[i & 15];
  }),
  narrow: each((i, x) => {
    const [low, high] = [((x >>> (3 * (i & 7))) << 24) >> 24, input[(i + 1) >> 1] >>> (16 * (i + 1))];
    return ((low + 1) & 0xffff) | ((high + 2) << 16);
  }),
  atomics: [sum, Math.min(...items.map((x) => x | 0)), 5, 1, Math.max(...items), 0, sum, sum / 2 ** 32]
    .map((word) => word >>> 0)
    .concat(each(() => 1)),
  handshake: [7, 8],
  neighbours: each((i) => (i % 16 ? input[i - 1] : 7) + input[i ^ 1] + input[i ^ 3]),
};

function outputOf(object: CodeObject, kernel: string) {
  const data = new Uint32Array(512);
  data.set(input);
  const args: KernelArgument[] = kernel === 'reverse' ? [{ buffer: data }, { local: 2 * ITEMS }] : [{ buffer: data }];
  object.run({ kernel, groups: [1], groupSize: [ITEMS], args, maxSteps: 1e6 });
  return [...data.subarray(256, 256 + EXPECTED[kernel].length)];
}

describeWith(['clang-22', 'llc-22', 'ld.lld-22', 'llvm-objdump-22'], 'programs', () => {
  const { compile, link, disassemble } = toolchain();
  let ir: string;

  beforeAll(() => {
    const flags = ['-cl-std=CL2.0', '-cl-no-stdinc', '-nogpulib', '-O2', '-mcpu=gfx803', '-S', '-emit-llvm', '-o-'];
    const text = mustRun(['clang-22', `--target=${TRIPLE}`, ...flags, kernelFile('programs.cl')]);
    // OpenCL promises that nothing recurses, but one function here does.
    ir = text.replace(/"target-(cpu|features)"="[^"]*"|norecurse/g, '');
  });

  describe.each([...BUILDS, '-mcpu=gfx803 -O0', '-mcpu=gfx1030 -O0'])('from llc %s', (flags) => {
    let [object, linked]: CodeObject[] = [];
    beforeAll(() => {
      object = loadCodeObject(compile(ir, flags));
      linked = loadCodeObject(link());
    });

    test.each(Object.keys(EXPECTED))('%s', (kernel) => expect(outputOf(linked, kernel)).toEqual(EXPECTED[kernel]));

    test('an object file is linked as it is loaded', () =>
      expect(outputOf(object, 'indirect')).toEqual(EXPECTED.indirect));

    test('a grid of three dimensions', () => {
      const data = new Uint32Array(10 * 9 * 10);
      linked.run({ kernel: 'coordinates', groups: [2, 3, 2], groupSize: [5, 3, 5], args: [{ buffer: data }] });
      expect(data).toEqual(data.map((_, i) => (i % 10) + 100 * (Math.floor(i / 10) % 9) + 10000 * Math.floor(i / 90)));
    });

    test('each instruction has the length and the numbered registers that llvm-objdump shows', () => {
      const cpu = CPUS.find((name) => flags.includes(name))!;
      const waveSize = !cpu.startsWith('gfx1') || flags.includes('size64') ? 64 : 32;
      const listing = disassemble(cpu, `--mattr=+wavefrontsize${waveSize}`);
      // Padding is never reached, nor is what follows a trap.
      const lines = [
        ...listing.matchAll(
          /^\t(?!s_code_end|s_sendmsg_rtn|s_sethalt|.*(?:ttmp|MSG_INTERRUPT))(\w.*?)\/\/ \w+:((?: \w{8})+)/gm,
        ),
      ];
      expect(lines.length).toBeGreaterThan(500);
      const differences = lines.filter(([, text, hex]) => {
        const words = hex
          .trim()
          .split(' ')
          .map((word) => parseInt(word, 16));
        const { size, reads, writes } = decode(
          CPUS.indexOf(cpu),
          { waveSize, vgprCount: 256, firstAgpr: 256, sgprCount: 106 },
          (i) => words[i],
        );
        const ours = [...reads, ...writes].filter((slot) => slot < 102 || slot >= 256).map(nameOfSlot);
        const theirs = [...text.matchAll(/\b([sv])\[?(\d+)(?::(\d+))?/g)].flatMap(([, file, first, last = first]) =>
          Array.from({ length: +last - +first + 1 }, (_, i) => file + (+first + i)),
        );
        const asSet = (names: string[]) => [...new Set(names)].sort().join();
        return size !== 4 * words.length || asSet(ours) !== asSet(theirs);
      });
      expect(differences.map(([, text]) => text)).toEqual([]);
    });
  });

  test.each(CPUS)('atomics that are combined across the wave with DPP, on %s', (cpu) => {
    const object = loadCodeObject(compile(ir, `-mcpu=${cpu} -amdgpu-atomic-optimizer-strategy=DPP`));
    expect(outputOf(object, 'atomics')).toEqual(EXPECTED.atomics);
  });

  test.each(['-mcpu=gfx900', '-mcpu=gfx1030'])('scratch instructions, with %s', (flags) => {
    const object = loadCodeObject(compile(ir, `${flags} -mattr=+enable-flat-scratch`));
    for (const kernel of ['recurse', 'narrow']) expect(outputOf(object, kernel)).toEqual(EXPECTED[kernel]);
  });
});
