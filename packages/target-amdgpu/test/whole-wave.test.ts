// Operations over a wave, of which some lanes are not active, against the same on the host.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';
import { describeAddition, finishedMir, judge } from '../scripts/hazard-judge.mjs';
import { WAVE64, launch, llcObject, ourObject, waveSizeOf } from './support/launch.js';

const MACHINES = [{ cpu: 'gfx900' }, { cpu: 'gfx942' }, { cpu: 'gfx1100', features: WAVE64 }, { cpu: 'gfx1201' }];
const program = readFileSync(join(import.meta.dirname, 'programs/whole-wave.ll'), 'utf8');

const inputsOf = (machine) => Array.from({ length: waveSizeOf(machine) }, (_, lane) => ((lane * 37 + 11) % 101) + 1);
const takesPart = (lane: number) => lane % 3 !== 0;

/** From the inputs of the lanes that take part, and for which `test` holds. */
const EXPECTED = {
  called: (of, lane) => of((other) => other <= lane && other >> 4 === lane >> 4).reduce((sum, x) => sum + x),
  looped: (of, lane) => Math.min(...of((other) => other >> 5 === lane >> 5)),
  shared: (of) => 1000 + of(() => true).filter((x) => x > 50).length,
};

function expectResults(object: Uint8Array, machine, kernels = Object.keys(EXPECTED)) {
  const inputs = inputsOf(machine);
  const of = (test) => inputs.filter((_, lane) => takesPart(lane) && test(lane));
  for (const kernel of kernels) {
    const out = new Int32Array(inputs.length);
    launch(object, kernel, inputs.length, Int32Array.from(inputs), out);
    expect([...out], kernel).toEqual(inputs.map((x, lane) => (takesPart(lane) ? EXPECTED[kernel](of, lane) : 5 * x)));
  }
}

describe('whole-wave mode', () => {
  test.each(MACHINES)('on $cpu', (machine) => {
    for (const level of [0, 2]) expectResults(ourObject(program, machine, level), machine);
  });
});

const REDUCTIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  min: (a, b) => (a < b ? a : b),
  max: (a, b) => (a > b ? a : b),
  umin: (a, b) => (BigInt.asUintN(64, a) < BigInt.asUintN(64, b) ? a : b),
  umax: (a, b) => (BigInt.asUintN(64, a) > BigInt.asUintN(64, b) ? a : b),
};
const CASES = [
  ...Object.keys(REDUCTIONS).flatMap((name) => ['i32', 'i64'].map((type) => [name, type, 'sext', 'trunc'])),
  ...['fadd', 'fsub', 'fmin', 'fmax'].map((name) => [name, 'float', 'sitofp', 'fptosi']),
];

/** Every active lane stores each result. */
const reductions = `
  define amdgpu_kernel void @reduce(ptr addrspace(1) %in, ptr addrspace(1) %out) {
    %lane = call i32 @llvm.amdgcn.workitem.id.x()
    %from = getelementptr i16, ptr addrspace(1) %in, i32 %lane
    %x = load i16, ptr addrspace(1) %from
    %third = urem i32 %lane, 3
    %takesPart = icmp ne i32 %third, 0
    br i1 %takesPart, label %part, label %exit
  part:
    ${CASES.map(
      ([name, type, widen, narrow], i) => `
    %x${i} = ${widen} i16 %x to ${type}
    %all${i} = call ${type} @llvm.amdgcn.wave.reduce.${name}.${type.replace('float', 'f32')}(${type} %x${i}, i32 0)
    %short${i} = ${narrow} ${type} %all${i} to i16
    %to${i} = getelementptr i16, ptr addrspace(1) %out, i32 ${i}
    store i16 %short${i}, ptr addrspace(1) %to${i}`,
    ).join('')}
    br label %exit
  exit:
    ret void
  }`;

function expectReductions(object: Uint8Array, machine) {
  const inputs = inputsOf(machine).map((x) => 2 * x - 91);
  const active = inputs.filter((_, lane) => takesPart(lane)).map(BigInt);
  const out = new Int16Array(CASES.length);
  launch(object, 'reduce', inputs.length, Int16Array.from(inputs), out);
  const reduce = (name) => Number((name === 'sub' ? [0n, ...active] : active).reduce(REDUCTIONS[name]));
  expect([...out]).toEqual(CASES.map(([name]) => reduce(name.replace(/^f/, ''))));
}

describe('reductions', () => {
  test.each(MACHINES)('on $cpu', (machine) => {
    for (const level of [0, 2]) expectReductions(ourObject(reductions, machine, level), machine);
  });
});

describeWith(['llc-22'], 'with llc', () => {
  const folder = scratchFolder();

  test.each([MACHINES[1], MACHINES[3]])('its code for $cpu gives the same, and it adds no wait to ours', (machine) => {
    expectResults(llcObject(program, machine, folder), machine, ['called']);
    expectReductions(llcObject(reductions, machine, folder), machine);
    expect(judge(finishedMir(program, 'whole-wave.ll', machine), machine).map(describeAddition)).toEqual([]);
  });
});
