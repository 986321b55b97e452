// llc's own passes judge our waits and no-ops: they must find nothing to add.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../../../test/support/tools.js';
import { describeAddition, finishedMir, judge, withWaits } from '../scripts/hazard-judge.mjs';
import { randomSequences } from '../scripts/random-sequences.mjs';
import { cpus } from '../src/processors.js';

const WAVE64 = '+wavefrontsize64';
const generationOf = (cpu: string) => Number(/^gfx(1\d|\d)/.exec(cpu)![1]);

/** The other names are older ones for the same chips. */
const machines = Object.keys(cpus)
  .filter((cpu) => cpu.startsWith('gfx'))
  .flatMap((cpu) => (generationOf(cpu) < 10 ? [''] : ['', WAVE64]).map((features) => ({ cpu, features })));

const firstLike = (cpu: string) => Object.keys(cpus).find((other) => cpus[other] === cpus[cpu]);

const program = readFileSync(join(import.meta.dirname, 'programs/waits.ll'), 'utf8');
const triple = (cpu: string) => (generationOf(cpu) === 6 ? 'amdgcn--amdpal' : 'amdgcn-amd-amdhsa');
const additions = (mir: string, machine) => judge(mir, machine).map(describeAddition);

function sequencesFor({ cpu, features }, seed: number, count: number) {
  const generation = generationOf(cpu);
  const waveSize = generation < 10 || features ? 64 : 32;
  return randomSequences(seed, count, {
    generation,
    waveSize,
    cdna: ['gfx908', 'gfx90a', 'gfx942', 'gfx950'].indexOf(cpu) + 1,
  });
}

describeWith(['llc-22'], 'llc as the judge', () => {
  test.each(machines.map((machine, seed) => ({ ...machine, seed })))('adds nothing on $cpu $features', (machine) => {
    const { cpu, features, seed } = machine;
    const options = { cpu, features, triple: triple(cpu) };
    expect(additions(finishedMir(program, 'waits.ll', { ...options, optLevel: seed % 3 }), machine)).toEqual([]);
    if (cpu !== firstLike(cpu)) return;
    const count = process.env.GISEL_THOROUGH ? 1000 : 40;
    expect(additions(withWaits(sequencesFor(machine, seed, count), options), machine)).toEqual([]);
  });

  test.each([
    ['gfx900', '', / +S_WAITCNT \d+\n/g, ''],
    ['gfx900', '', /S_WAITCNT 3952/g, 'S_WAITCNT 3953'],
    ['gfx900', '', / +S_NOP \d+\n/g, ''],
    ['gfx1100', WAVE64, / +S_WAITCNT_DEPCTR 65437\n/g, ''],
    ['gfx1100', WAVE64, /S_WAITCNT_DEPCTR 65437/g, 'S_WAITCNT_DEPCTR 65438'],
  ])('finds on %s %s that %s has become "%s"', (cpu, features, from, to) => {
    const mir = withWaits(sequencesFor({ cpu, features }, 1, 150), { cpu, features });
    expect(judge(mir.replace(from, to), { cpu, features }).length).toBeGreaterThan(0);
  });
});
