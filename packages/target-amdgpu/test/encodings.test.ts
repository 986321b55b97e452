import { createPipeline } from '@gisel/core';
import { describe, expect, test } from 'vitest';
import { assemble as assembleOurselves, readObject } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';
import { sizeOf } from '../src/emit/sizes.js';
import { Gen } from '../src/gpu.js';
import { amdgpu } from '../src/index.js';
import { formOf } from '../src/instructions/index.js';
import { numberOf } from '../src/instructions/row.js';
import { FIRST_LONG_NUMBER } from '../src/instructions/vector-formats.js';
import { assemble, encode, instancesFor, wordsOf } from './support/instances.js';

const ENCODED = ['gfx803', 'gfx900', 'gfx908', 'gfx90a', 'gfx950', 'gfx1010', 'gfx1030', 'gfx1100', 'gfx1201'];

/** The assembler says the name of a form only where it needs to. */
const withoutForm = (mnemonic: string) => mnemonic.replace(/_(e32|e64|sdwa)$/, '');

describeWith(['llvm-mc-22'], 'llvm-mc agrees with the text and the words of every opcode', () => {
  const processors = [...['tahiti', 'hawaii', ...ENCODED].map((cpu) => [cpu, '']), ['gfx1100', '+wavefrontsize64']];
  test.each(processors)('on %s %s', (cpu, features) => {
    const instances = instancesFor(cpu, features);
    const answers = assemble(
      instances.map(({ text }) => text),
      cpu,
      features,
    );
    const faults = instances.flatMap(({ mi, inst, gpu, text }, i) => {
      const { error, mnemonic, words } = answers[i];
      if (error) return `${text}: ${error}`;
      if (withoutForm(mnemonic) !== withoutForm(text.split(' ')[0])) return `${text}: is called ${mnemonic}`;
      if (sizeOf(mi, gpu) !== 4 * words.split(' ').length) return `${text}: is not ${sizeOf(mi, gpu)} bytes`;
      return gpu.gen < Gen.GFX8 || encode(inst) === words ? [] : `${text}: is ${words}, not ${encode(inst)}`;
    });
    expect(instances.length).toBeGreaterThan(5000);
    expect(faults.slice(0, 20)).toEqual([]);
  });
});

describe("our assembler makes the encoder's words of every opcode's text", () => {
  test.each([...ENCODED.map((cpu) => [cpu, '']), ['gfx1100', '+wavefrontsize64']])('on %s %s', (cpu, features) => {
    const instances = [...new Map(instancesFor(cpu, features).map(({ text, inst }) => [text, encode(inst)]))];
    const pipeline = createPipeline({ target: amdgpu, cpu, features });
    const object = assembleOurselves(pipeline, instances.map(([text]) => text).join('\n'));
    const words = wordsOf(readObject(object).sections.get('.text')!);
    let at = 0;
    for (const [text, expected] of instances) {
      const made = words.slice(at, at + expected.length);
      if (made !== expected) expect(made, text).toBe(expected);
      at += expected.length + 1;
    }
    expect(instances.length).toBeGreaterThan(3000);
  });
});

describe('no two operations share an opcode number', () => {
  test.each(ENCODED)('on %s', (cpu) => {
    const owners = new Map<string, Set<string>>();
    for (const { mi, inst, gpu, text, variant } of instancesFor(cpu)) {
      // GFX8 made this another name for the unsigned multiplication.
      if (variant > 0 || mi.opcode.name === 'V_MUL_LO_I32_e64') continue;
      expect(encode(inst), mi.opcode.name).not.toBe('');
      const { row, encoding } = formOf(mi.opcode)!;
      const number = numberOf(row, gpu)!;
      const space =
        encoding.startsWith('vop') && number < FIRST_LONG_NUMBER ? row.format._e32?.(row).encoding : undefined;
      if (encoding === 'sdwa' || encoding === 'dpp') continue;
      const key = `${space ?? encoding} ${number}`;
      owners.set(key, (owners.get(key) ?? new Set<string>()).add(withoutForm(text.split(' ')[0])));
    }
    expect([...owners].filter(([, names]) => names.size > 1)).toEqual([]);
  });
});
