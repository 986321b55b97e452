// Every rule of the project, each with the options that it is checked with.
import { neutralPipelines } from '@gisel/core/check';
import { Combines } from '@gisel/core/target';
import { amdgpu, amdgpuCombines } from '@gisel/target-amdgpu';
import { mips, mipsCombines } from '@gisel/target-mips';
import { x86, x86Combines } from '@gisel/target-x86';

const gpus = [
  { target: amdgpu, cpu: 'gfx900' },
  { target: amdgpu, cpu: 'tahiti', settings: { 'denormal-fp-math': 'preserve-sign', 'fp-contract': 'fast' } },
];
const mipses = ['mipsel-linux-gnu', 'mips-linux-gnu'].map((triple) => ({ target: mips, triple }));

/** Generic rules that fire only where a target asks for them. */
const ASKED_FOR = ['fuse_multiply_add'];

/** These put the hardware's estimate in the place of an exact result, and may be this many units in the last place off. */
const ULPS = { divide_by_sqrt: 1 };

const entries = (owner, groups, pipelinesFor) =>
  groups.flatMap((group) =>
    group.rules.map((rule) => ({ owner, rule, options: { pipelines: pipelinesFor(rule), ulps: ULPS[rule.name] } })),
  );

export const registeredRules = [
  ...entries('core', Object.values(Combines), ({ name }) => (ASKED_FOR.includes(name) ? gpus : neutralPipelines())),
  ...entries('x86', x86Combines, () => [{ target: x86 }]),
  ...entries('mips', mipsCombines, () => mipses),
  ...entries('amdgpu', amdgpuCombines, () => gpus),
];
