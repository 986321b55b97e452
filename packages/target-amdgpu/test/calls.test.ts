// Runs calls on the simulator: within a module, and in both directions between our code and llc's.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun, scratchFolder } from '../../../test/support/tools.js';

const BUILDS = [
  ['gfx803', 2],
  ['gfx900', 0],
  ['gfx900', 2],
  ['gfx1030', 2],
  ['gfx1100', 0],
  ['gfx1100', 2],
] as const;

const compile = (ir: string, cpu: string, optLevel: 0 | 2) =>
  createPipeline({ target: amdgpu, cpu, optLevel, verify: true }).emitObject(parseIR(ir));

const lanes = (count: number, value: (lane: number) => number) => Array.from({ length: count }, (_, i) => value(i));

describe.each(BUILDS)('%s at -O%i', (cpu, optLevel) => {
  const source = readFileSync(join(import.meta.dirname, 'programs', 'calls.ll'), 'utf8');
  let code: ReturnType<typeof loadCodeObject> | undefined;
  function launch(kernel: string, groupSize: number[], more: object[] = [], groups = [1]) {
    const buffer = new Uint32Array(groupSize.reduce((a, b) => a * b));
    code ??= loadCodeObject(compile(source, cpu, optLevel));
    code.run({ kernel, groups, groupSize, args: [{ buffer }, ...more] });
    return [...buffer];
  }

  test('a kernel reads narrow, aggregate and byref arguments', () => {
    const values = [
      Uint8Array.of(3),
      Int16Array.of(-5),
      Uint8Array.of(1),
      Uint8Array.of(7, 0, 0, 0, 0, 1, 0, 0),
      Uint32Array.of(1000, 2000, 3000),
      Uint8Array.of(10, 20),
    ];
    const args = values.map((value) => ({ value }));
    expect(launch('arguments', [1], args)).toEqual([3 - 5 + 1 + 7 + 256 + 3000 + 20]);
  });

  test('ids and hidden arguments reach a function two calls down', () => {
    const expected = lanes(24, (i) => (i % 2) + 10 * ((i >> 1) % 3) + 100 * Math.floor(i / 6) + 1000 * 2 + 10000 * 3);
    expect(launch('ids', [2, 3, 4], [], [1, 1, 3])).toEqual(expected);
  });

  test('each lane recurses to its own depth', () => {
    expect(launch('recursion', [40])).toEqual(lanes(40, (i) => (i * (i + 1)) / 2));
  });

  test('each lane calls through its own pointer', () => {
    expect(launch('pointers', [70])).toEqual(lanes(70, (i) => (i % 2 ? 3 * i : i + 100)));
  });

  test('kernels and their callees agree on where local variables are', () => {
    expect(launch('shares', [8], [{ local: 4 }])).toEqual(lanes(8, (i) => i + 10 * i + 100 * i));
    expect(launch('shares_less', [8])).toEqual(lanes(8, (i) => i + 5));
  });
});

// prettier-ignore
const TYPES = [
  'i1', 'i8', 'i16 signext', 'i8 zeroext', 'half', 'i48', 'double', 'i128', '<3 x i8>', '<2 x i16>', '<3 x half>',
  '<4 x i16>', '<2 x i64>', '<3 x float>', '{ i8, i64, [2 x i16] }', 'ptr addrspace(3)', '[34 x i32]',
];
const [LANES, SLOT] = [5, 144];
const plain = (type: string) => type.replace(/ (signext|zeroext)$/, '');
const asResult = (type: string) => type.replace(/(.*) (signext|zeroext)$/, '$2 $1');

/**
 * Each type is passed in registers, then again after 31 words, and so on the stack. The callee stores the first and
 * returns the second. The last function takes SGPRs and an object, and reads the inputs that come with every call.
 */
function interfaceModules() {
  const [callees, declarations, calls] = [[] as string[], [] as string[], [] as string[]];
  const slot = (i: number, n: number) =>
    `%p${i}.${n} = getelementptr i8, ptr addrspace(1) %mine, i32 ${(4 * i + n) * SLOT}`;
  TYPES.forEach((type, i) => {
    const bare = plain(type);
    const head = `hidden ${asResult(type)} @f${i}(ptr addrspace(1) %out, ${type} %a, [31 x i32] %filler, ${type} %b)`;
    declarations.push(`declare ${head}`);
    callees.push(`define ${head} {\n store ${bare} %a, ptr addrspace(1) %out, align 16\n ret ${bare} %b }`);
    calls.push(
      ...lanes(4, (n) => n).map((n) => slot(i, n)),
      `%a${i} = load ${bare}, ptr addrspace(1) %p${i}.0, align 16`,
      `%b${i} = load ${bare}, ptr addrspace(1) %p${i}.1, align 16`,
      `%r${i} = call ${asResult(type)} @f${i}(ptr addrspace(1) %p${i}.2, ${type} %a${i}, [31 x i32] poison, ${type} %b${i})`,
      `store ${bare} %r${i}, ptr addrspace(1) %p${i}.3, align 16`,
    );
  });
  const last = 'hidden i32 @last(i64 inreg %wide, ptr addrspace(5) byval([3 x i32]) align 8 %object, i32 inreg %word)';
  const callee = `${callees.join('\n')}
    define ${last} {
      %field = getelementptr i32, ptr addrspace(5) %object, i32 2
      %value = load i32, ptr addrspace(5) %field
      store volatile i32 0, ptr addrspace(5) %field
      %high = lshr i64 %wide, 32
      %narrow = trunc i64 %high to i32
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
      %groups = load i32, ptr addrspace(4) %hidden
      %1 = add i32 %value, %narrow
      %2 = add i32 %1, %word
      %3 = add i32 %2, %lane
      %4 = add i32 %3, %groups
      ret i32 %4
    }`;
  const caller = `${declarations.join('\n')}
    declare ${last}
    define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %sums) {
      %object = alloca [3 x i32], align 8, addrspace(5)
      %lane = call i32 @llvm.amdgcn.workitem.id.x()
      %mine = getelementptr [${4 * SLOT * TYPES.length} x i8], ptr addrspace(1) %data, i32 %lane
      ${calls.join('\n')}
      %field = getelementptr i32, ptr addrspace(5) %object, i32 2
      store i32 20000, ptr addrspace(5) %field
      %sum = call i32 @last(i64 inreg ${300n << 32n}, ptr addrspace(5) byval([3 x i32]) align 8 %object, i32 inreg 4000)
      %kept = load volatile i32, ptr addrspace(5) %field
      %total = add i32 %sum, %kept
      %out = getelementptr i32, ptr addrspace(1) %sums, i32 %lane
      store i32 %total, ptr addrspace(1) %out
      ret void
    }`;
  return { caller, callee };
}

// llc gives a kernel only as many registers as its own module's functions use, even if it calls others.
const GREEDY = `
  define void @greedy() "amdgpu-flat-work-group-size"="1,64" {
    call void asm sideeffect "", "~{v191},~{s101}"()
    ret void
  }`;

describeWith(['llc-22', 'ld.lld-22'], "calls to and from llc's code", () => {
  const folder = scratchFolder();
  const { caller, callee } = interfaceModules();
  const paths = new Map<string, string>();

  /** Without a level, llc compiles it. */
  function object(ir: string, cpu: string, optLevel?: 0 | 2) {
    const key = [ir, cpu, optLevel].join();
    if (paths.has(key)) return paths.get(key)!;
    const path = join(folder, `${paths.size}.o`);
    const llc = ['llc-22', '-mtriple=amdgcn-amd-amdhsa', `-mcpu=${cpu}`, '-filetype=obj', '-o', path];
    if (optLevel === undefined) mustRun(llc, { input: ir });
    else writeFileSync(path, compile(ir, cpu, optLevel));
    paths.set(key, path);
    return path;
  }

  function run(...objects: string[]) {
    const linked = join(folder, 'linked.hsaco');
    mustRun(['ld.lld-22', '-shared', ...objects, '-o', linked]);
    // A boolean in memory must be 0 or 1, and the first two slots of each lane hold one.
    const laneBytes = 4 * SLOT * TYPES.length;
    const data = Uint8Array.from({ length: LANES * laneBytes }, (_, i) => {
      const byte = Math.imul(i + 1, 2654435761) >>> 24;
      return i % laneBytes < 2 * SLOT ? byte & 1 : byte;
    });
    const sums = new Uint32Array(LANES);
    const args = [{ buffer: data }, { buffer: sums }];
    loadCodeObject(readFileSync(linked)).run({ kernel: 'k', groups: [1], groupSize: [LANES], args });
    expect([...sums]).toEqual(lanes(LANES, (i) => 44301 + i));
    return TYPES.map((type, i) => {
      const start = (lane: number) => lane * laneBytes + 4 * SLOT * i;
      const slots = lanes(LANES, start).map((at) => Buffer.from(data.subarray(at, at + 4 * SLOT)).toString('hex'));
      return { type, slots };
    });
  }

  test.each(BUILDS)('%s at -O%i', (cpu, optLevel) => {
    // Before GFX11, llc's callers put `inreg` arguments over the descriptor of the stack, where no callee looks for them.
    const forLlc = (ir: string) => (cpu === 'gfx1100' ? ir : ir.replaceAll(' inreg', ''));
    const theirCaller = object(forLlc(caller) + GREEDY, cpu);
    const expected = run(theirCaller, object(forLlc(callee), cpu));
    expect(run(theirCaller, object(forLlc(callee), cpu, optLevel))).toEqual(expected);
    expect(run(object(caller, cpu, optLevel), object(callee, cpu))).toEqual(expected);
  });
});
