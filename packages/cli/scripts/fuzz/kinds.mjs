// Each kind makes an input from a seed, and runs it. It answers 'accepted' or 'refused', and throws at a fault.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { fileCheck } from '@gisel/filecheck';
import { runTests } from '@gisel/filecheck/runner';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { SimulatorError, loadCodeObject } from '@gisel/sim-amdgpu';
import { ASSEMBLY_KINDS } from './assembly.mjs';
import { executions } from './executions.mjs';
import { LINKER_KINDS } from './linker-inputs.mjs';
import { once, optionsFor, outcomeOf, pipelineFor } from './machines.mjs';
import { midLevel } from './mid-level.mjs';
import { mutateBytes, mutateText } from './mutate.mjs';
import { REQUEST_KINDS } from './requests.mjs';
import { CHECKED, CHECKS, REDIRECTS, RUN_LINES, sampleIR, sampleMIR } from './samples.mjs';
import { forGpu, stressModule, withOddTypes } from './stress.mjs';
import { ThrowingProgram } from './throwing-program.mjs';

const mutated = ({ text, machine }, random) => ({
  data: mutateText(text, random),
  machine: { ...machine, optLevel: random.pick([0, 2]) },
});

/** The instructions. A reader numbers registers, blocks and stack objects afresh, so they are numbered by first mention. */
function canonicalBody(mir) {
  const numbers = new Map();
  return mir.slice(mir.lastIndexOf('\nbody:')).replace(/(%|bb\.|(?:fixed-)?stack\.)\d+/g, (name, kind) => {
    if (!numbers.has(name)) numbers.set(name, kind + numbers.size);
    return numbers.get(name);
  });
}

function checkRoundTrip(module, pipeline, when) {
  const printed = printMIR(module);
  let again;
  try {
    again = printMIR(parseMIR(printed, pipeline));
  } catch (error) {
    throw new Error(`the MIR ${when} cannot be read: ${error.message}`);
  }
  const [before, after] = [printed, again].map((text) => canonicalBody(text).split('\n'));
  const line = (before.length > after.length ? before : after).findIndex((_, i) => before[i] !== after[i]);
  if (line >= 0) throw new Error(`the MIR ${when} changes when it is read:\n${before[line]}\n${after[line]}`);
}

const NAME_ENDINGS = ['', '', ' b', '\\22', '\\0A', '#;', "'", '\\5C', 'é', '\\FF', ': {', '$(x)'];

/** Changes that mostly leave IR valid: other constants, operations and widths, and awkward names. */
function vary(text, random) {
  const [width, ending] = [random.pick(['i32', 'i32', 'i32', 'i16', 'i64', 'i37']), random.pick(NAME_ENDINGS)];
  return text
    .replace(/(?<== )(?:add|sub|mul|and|xor|shl|lshr)(?= i)/g, () => random.pick(['add', 'mul', 'or', 'ashr', 'udiv']))
    .replace(/(?<=\bi32 %[\w.]+, )\d+$/gm, () => random.below(2 ** random.below(32)))
    .replace(/\bi32\b/g, width)
    .replace(/(?<=[%@])(?!llvm\.)[a-z][\w.]*|^[a-z][\w.]*(?=:)/gm, (name) => `"${name}${ending}"`);
}

function roundTrip({ data, machine }) {
  const reader = pipelineFor(machine);
  const after = (pass, fn) => {
    fn.module.functions.splice(0, Infinity, fn);
    checkRoundTrip(fn.module, reader, `after ${pass}`);
  };
  return outcomeOf(() => createPipeline({ ...optionsFor(machine), listener: { after } }).runPasses(parseIR(data), {}));
}

const codeObject = (cpu) =>
  once(cpu, () => {
    const kernel = readFileSync(new URL('../../../sim-amdgpu/test/kernels/odd-lanes.ll', import.meta.url), 'utf8');
    const data = '@n = addrspace(1) global i32 1\n@p = addrspace(1) global ptr addrspace(1) @n\n';
    return pipelineFor({ triple: 'amdgcn-amd-amdhsa', cpu }).emitObject(parseIR(data + kernel));
  });

async function runLines({ data }, folder) {
  // Writing over a file makes some file systems wait for the disk.
  rmSync(join(folder, 'fuzz.test'), { force: true });
  // A damaged redirect could write anywhere. A test that needs a missing tool is read, but not run.
  writeFileSync(join(folder, 'fuzz.test'), data.includes('>') ? `RUN: missing-tool\n${data}` : data);
  const toolbox = { tools: new Map(), features: ['gisel'] };
  const [{ outcome, reason, output }] = await runTests(['fuzz.test'], { cwd: folder, env: {}, toolbox });
  if (output !== undefined && !/^exit status|^E[A-Z]+: /.test(reason)) throw new Error(reason);
  return outcome === 'passed' ? 'accepted' : 'refused';
}

/** All these modules are valid, so here a refusal is a fault too. */
const stress = (change) => ({
  make: (random, seed) => ({
    data: change(stressModule(seed), random),
    cpu: random.pick(['gfx803', 'gfx900', 'gfx1030']),
    isFlat: random.below(2) === 0,
  }),
  run({ data, cpu, isFlat }) {
    for (const optLevel of [0, 2]) {
      for (const triple of ['x86_64-linux-gnu', 'aarch64-linux-gnu', 'mipsel-linux-gnu'])
        pipelineFor({ triple, optLevel, verify: true }).emitObject(parseIR(data));
      pipelineFor({ triple: 'amdgcn-amd-amdhsa', cpu, optLevel, verify: true }).emitObject(
        parseIR(forGpu(data, isFlat)),
      );
    }
    return 'accepted';
  },
});

export const KINDS = {
  programs: executions(),
  exceptions: executions([], ThrowingProgram),
  'mid-level': midLevel(),
  ir: {
    make: (random) => ({ ...mutated(sampleIR(random), random), lazy: random.below(2) === 0 }),
    run: ({ data, machine, lazy }) => outcomeOf(() => pipelineFor(machine).emitObject(parseIR(data, { lazy }))),
  },
  mir: {
    make: (random) => mutated(sampleMIR(random), random),
    run({ data, machine }) {
      const pipeline = pipelineFor(machine);
      return outcomeOf(() => printMIR(pipeline.runPasses(parseMIR(data, pipeline), [])));
    },
  },
  checks: {
    make: (random) => ({
      data: mutateText(CHECKS, random),
      input: random.below(3) === 0 ? mutateText(CHECKED, random) : CHECKED,
      options: { strictWhitespace: !random.below(8), ignoreCase: !random.below(8), verbosity: random.below(3) },
    }),
    run: ({ data, input, options }) => (fileCheck(data, input, options).status === 0 ? 'accepted' : 'refused'),
  },
  'run-lines': {
    make: (random) => ({ data: mutateText((random.below(4) === 0 ? REDIRECTS : '') + RUN_LINES, random) }),
    run: runLines,
  },
  loader: {
    make: (random) => ({ data: mutateBytes(codeObject(random.pick(['gfx803', 'gfx900', 'gfx1030'])), random) }),
    run({ data }) {
      const launch = { groups: [1], groupSize: [4], args: [{ buffer: new Uint8Array(16) }], maxSteps: 1000 };
      return outcomeOf(() => loadCodeObject(data).run(launch), SimulatorError);
    },
  },
  ...ASSEMBLY_KINDS,
  ...LINKER_KINDS,
  ...REQUEST_KINDS,
  'round-trip': {
    make(random) {
      const { text, machine } = sampleIR(random);
      return { data: vary(text, random), machine: { ...machine, optLevel: random.pick([0, 2]) } };
    },
    run: roundTrip,
  },
  stress: stress((text) => text),
  'odd-stress': stress(withOddTypes),
};
