import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { describeWith, mustRun, run } from '../../../test/support/tools.js';

const featuresOf = (options) =>
  createPipeline({ target: x86, ...options }).runPasses(parseIR(''), []).machine.subtarget.features;

test.each([
  'x86_64-pc-windows-itanium',
  'x86_64-pc-cygwin',
  'x86_64-apple-macosx11.0',
  'x86_64-linux-gnux32',
  'x86_64-unknown-uefi',
])('refuses %s', (triple) => expect(() => featuresOf({ triple })).toThrow(`which '${triple}' does not use`));

test.each([
  'x86_64',
  'x86_64-elf',
  'x86_64-w64-mingw32',
  'x86_64-windows-gnu',
  'x86_64-pc-windows-msvc19.33.0',
  'x86_64-unknown-none',
  'x86_64-redhat-linux',
  'x86_64-unknown-linux5.10.0-musl',
  'x86_64-unknown-freebsd14.0',
])('accepts %s', (triple) => expect(featuresOf({ triple })).toContain('sse2'));

test.each(['-sse', '-sse2', '-x87', '-cmov', '+soft-float', '+retpoline-indirect-calls'])('refuses %s', (features) => {
  expect(() => featuresOf({ features })).toThrow(/the feature '(sse2|x87|cmov|soft-float|retpoline-indirect-calls)'/);
});

describeWith(['clang-22', 'llc-22'], "LLVM's names", () => {
  test('every feature is known', () => {
    const help = run(['llc-22', '-mtriple=x86_64', '-mattr=help'], { input: '' }).stderr;
    const names = help.split('Available features')[1].match(/(?<=^ {2})\S+/gm);
    expect(names.length).toBeGreaterThan(150);
    expect(names.filter((name) => !(name in x86.features))).toEqual([]);
  });

  /** Those that a processor or another feature brings here. */
  const IMPLIED = new Set([x86.cpus, x86.features].flatMap((table) => Object.values(table).flat()));
  const implied = (names) => [...names].filter((name) => IMPLIED.has(name)).sort();

  test('each processor and feature brings what it does in clang', () => {
    const listed = run(['clang-22', '--target=x86_64', '-march=none', '-fsyntax-only', '-xc', '-'], {
      input: '',
    }).stderr;
    const cpus = /values are: (.*)/.exec(listed)[1].split(', ');
    const features = Object.keys(x86.features).filter(
      (name) => x86.features[name].length > 0 && !/-(256|512)$|512(er|pf)/.test(name),
    );
    const options = [...cpus.map((cpu) => ({ cpu })), ...features.map((name) => ({ features: name }))];
    const input = options
      .map(
        ({ cpu, features }, n) =>
          `__attribute__((target("${features ? `${features},no-popcnt` : `arch=${cpu}`}"))) void f${n}(void) {}`,
      )
      .join('\n');
    const ir = mustRun(['clang-22', '--target=x86_64', '-S', '-emit-llvm', '-xc', '-', '-o-'], { input });
    expect(cpus.length).toBeGreaterThan(60);
    options.forEach((each, n) => {
      const group = new RegExp(`@f${n}\\(\\) (#\\d+)`).exec(ir)[1];
      const theirs = new RegExp(`attributes ${group} .*"target-features"="(.*?)"`).exec(ir)[1].match(/(?<=\+)[^,]+/g);
      expect(implied(featuresOf(each)), JSON.stringify(each)).toEqual(implied(theirs));
    });
  });
});
