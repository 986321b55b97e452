import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { aarch64 } from '@gisel/target-aarch64';
import { expect, test } from 'vitest';
import { describeWith, mustRun, run } from '../../../test/support/tools.js';

const featuresOf = (options) =>
  createPipeline({ target: aarch64, ...options }).runPasses(parseIR(''), []).machine.subtarget.features;

test.each(['aarch64-pc-windows-msvc', 'aarch64-linux-gnu_ilp32', 'aarch64-linux-pauthtest'])('refuses %s', (triple) => {
  expect(() => featuresOf({ triple })).toThrow(`the ABI of '${triple}'`);
});

test.each(['aarch64', 'aarch64-none-elf', 'aarch64-linux-android', 'aarch64-unknown-linux5.10.0-musl', 'arm64-linux'])(
  'accepts %s',
  (triple) => expect(featuresOf({ triple })).toContain('neon'),
);

test.each(['-neon', '-fp-armv8', '+reserve-x1', '+harden-sls-blr', '+call-saved-x9'])('refuses %s', (features) => {
  expect(() => featuresOf({ features })).toThrow(`the feature '${features.slice(1)}'`);
});

describeWith(['llc-22'], "LLVM's names", () => {
  const namesOf = (kind: 'CPUs' | 'features') =>
    run(['llc-22', '-mtriple=aarch64', '-mattr=help'], { input: '' })
      .stderr.split('Available ')
      .find((part) => part.startsWith(kind))
      .match(/(?<=^ {2})\S+/gm);

  test('every feature is known', () => {
    const names = namesOf('features');
    expect(names.length).toBeGreaterThan(300);
    expect(names.filter((name) => !(name in aarch64.features))).toEqual([]);
  });

  test('each processor has LSE if it has in LLVM', () => {
    const cpus = namesOf('CPUs');
    const input = cpus.map(
      (cpu, n) => `define i32 @f${n}(ptr %p) "target-cpu"="${cpu}" {
      %x = atomicrmw add ptr %p, i32 1 monotonic
      ret i32 %x
    }`,
    );
    const functions = mustRun(['llc-22', '-mtriple=aarch64'], { input: input.join('\n') })
      .split(/^f\d+:/m)
      .slice(1);
    expect(cpus.length).toBeGreaterThan(80);
    expect(cpus.filter((cpu) => featuresOf({ cpu }).has('lse'))).toEqual(
      cpus.filter((_, n) => functions[n].includes('ldadd')),
    );
  });
});
