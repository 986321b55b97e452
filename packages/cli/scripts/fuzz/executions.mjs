// Runs random programs on the interpreter, and compiled for each target at -O0, -O2 and -O3. Linking and starting QEMU cost
// more than a compile, so a group of seeds shares one module. The group also chooses the processors.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPipeline } from '@gisel/core';
import { Interpreter, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { loadCodeObject } from '@gisel/sim-amdgpu';
import { aarch64 } from '@gisel/target-aarch64';
import { amdgpu } from '@gisel/target-amdgpu';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import riscv from '../../../../examples/target-riscv/dist/index.js';
import { PROCESSORS } from '../../../target-amdgpu/scripts/compare.mjs';
import { DECLARATIONS, external } from './throwing-program.mjs';
import { LANES, RandomProgram } from './random-program.mjs';

const GROUP = 50;
/** The verifier would double the time, so it checks one group in this many. */
const VERIFIED = 7;
/** There are about a hundred pipelines, whose tables would together outgrow the heap. They last this many groups. */
const PIPELINE_LIFE = 20;
const TOOL_MS = 20_000;

const MIPS_VARIANTS = [
  { cpu: 'mips32r2' },
  { cpu: 'mips32', relocationModel: 'pic' },
  { cpu: 'mips32r2', features: '+fp64' },
];
const X86_VARIANTS = [
  {},
  { cpu: 'x86-64-v2', relocationModel: 'pic' },
  { cpu: 'x86-64-v2', features: '+bmi,+bmi2,+lzcnt' },
];
const AARCH64_VARIANTS = [{}, { cpu: 'neoverse-n1', relocationModel: 'pic' }, { features: '+strict-align' }];
const TARGETS = [
  { target: mips, triple: 'mipsel-linux-gnu', variants: MIPS_VARIANTS },
  { target: mips, triple: 'mips-linux-gnu', variants: MIPS_VARIANTS },
  { target: riscv, triple: 'riscv64-linux-gnu', variants: [{}, { relocationModel: 'pic' }] },
  { target: x86, triple: 'x86_64-linux-gnu', variants: X86_VARIANTS },
  { target: aarch64, triple: 'aarch64-linux-gnu', variants: AARCH64_VARIANTS },
  { target: amdgpu, triple: 'amdgcn-amd-amdhsa', variants: PROCESSORS },
];

const groupOf = (seed) => Math.floor((seed - 1) / GROUP);
const isBigEndian = ({ triple }) => triple.startsWith('mips-');

const buildsOf = (group) =>
  TARGETS.flatMap(({ variants, ...machine }) =>
    [0, 2, 3].map((optLevel) => ({
      ...machine,
      ...variants.at(group % variants.length),
      optLevel,
      verify: group % VERIFIED === 0,
    })),
  );

function flagsOf({ target, triple, optLevel, cpu, features, relocationModel, verify }) {
  const flags = [target === riscv && '-load=./examples/target-riscv', `-mtriple=${triple}`, `-O${optLevel}`];
  flags.push(cpu && `-mcpu=${cpu}`, features && `-mattr=${features}`, verify && '-verify-machineinstrs');
  return [...flags, relocationModel && `-relocation-model=${relocationModel}`].filter(Boolean).join(' ');
}

const translators = TARGETS.slice(0, 2).map(({ target, triple }) =>
  createPipeline({ target, triple, optLevel: 0, plugins: [abstractCalls] }),
);

/** The bytes that a program must leave, in each byte order. */
function interpret({ name, plain, bytes, throws }) {
  return translators.map((translator) => {
    const interpreter = new Interpreter(
      translator.runPasses(parseIR((throws ? DECLARATIONS : '') + plain), ['irtranslator']),
      { external },
    );
    const out = interpreter.memory.allocate(LANES * bytes, 16);
    out.write(0, new Uint8Array(out.size));
    for (let lane = 0n; lane < LANES; lane++) interpreter.call(name, [[BigInt(out.address)], [lane]]);
    // Poison is no number, and so agrees with nothing.
    return Array.from({ length: out.size }, (_, i) => Number(out.byte(i)));
  });
}

function simulate(programs, pipeline) {
  const code = loadCodeObject(pipeline.emitObject(parseIR(programs.map(({ kernel }) => kernel).join(''))));
  return programs.map(({ name, bytes }) => {
    const buffer = new Uint8Array(LANES * bytes);
    code.run({ kernel: name, groups: [1], groupSize: [LANES], args: [{ buffer }], maxSteps: 1e7 });
    return buffer;
  });
}

const RUNNER = `
declare i32 @fwrite(ptr, i32, i32, ptr)
@stdout = external global ptr
define void @run(ptr %program, i32 %bytes) {
  %out = alloca i8, i32 %bytes, align 16
  call void @llvm.memset(ptr %out, i8 0, i32 %bytes, i1 false)
  ${Array.from({ length: LANES }, (_, lane) => `call void %program(ptr %out, i32 ${lane})`).join('\n  ')}
  %file = load ptr, ptr @stdout
  call i32 @fwrite(ptr %out, i32 1, i32 %bytes, ptr %file)
  ret void
}
`;

function emulate(programs, pipeline, { triple, target }, folder) {
  const [{ throws }] = programs;
  const calls = programs.map(({ name, bytes }) => `call void @run(ptr @${name}, i32 ${LANES * bytes})\n`);
  const main = `define i32 @main() {\n${calls.join('')}ret i32 0\n}`;
  const source = parseIR([...programs.map(({ plain }) => plain), RUNNER, main, throws ? DECLARATIONS : ''].join(''));
  const [code, executable] = [target.elf ? 'code.o' : 'code.s', 'code'].map((name) => join(folder, name));
  writeFileSync(code, target.elf ? pipeline.emitObject(source) : pipeline.emitAssembly(source));
  const tool = (name, ...args) => execFileSync(name, args, { cwd: folder, timeout: TOOL_MS, stdio: 'pipe' });
  tool(`${triple}-gcc`, '-static', '-Wl,--no-relax', code, ...(throws ? ['-lstdc++'] : []), '-lm', '-o', executable);
  const printed = tool(`qemu-${triple.split('-')[0]}`, executable);
  let end = 0;
  return programs.map(({ bytes }) => printed.subarray(end, (end += LANES * bytes)));
}

function difference(program, build, actual) {
  const { bytes, expected } = program;
  const masks = program.masks(isBigEndian(build));
  const wanted = expected[Number(isBigEndian(build))];
  const at = wanted.findIndex((byte, i) => i >= actual.length || byte !== (actual[i] & masks[i % bytes]));
  return at < 0
    ? undefined
    : `lane ${Math.floor(at / bytes)} leaves ${actual[at]} at offset ${at % bytes}, not ${wanted[at]}`;
}

/** For each program, what is wrong with it, if anything. A module that fails as a whole is halved. */
function faultsOf(programs, build, pipeline, folder) {
  try {
    const outputs = (build.target === amdgpu ? simulate : emulate)(programs, pipeline, build, folder);
    return programs.map((program, i) => difference(program, build, outputs[i]));
  } catch (error) {
    if (programs.length === 1) return [error.message.split('\n').slice(0, 2).join(' ')];
    const halves = [programs.slice(0, programs.length >> 1), programs.slice(programs.length >> 1)];
    return halves.flatMap((half) => faultsOf(half, build, pipeline, folder));
  }
}

/** A kind for the fuzzer. `plugins` join every compile. */
export function executions(plugins = [], Program = RandomProgram) {
  const pipelines = new Map();
  const found = new Map();

  function runGroup(first, last, folder) {
    if (groupOf(first) % PIPELINE_LIFE === 0) pipelines.clear();
    const programs = [];
    for (let seed = first; seed <= last && groupOf(seed) === groupOf(first); seed++) {
      const program = new Program(seed);
      found.set(seed, (program.faults = []));
      try {
        programs.push(Object.assign(program, { expected: interpret(program) }));
      } catch (error) {
        program.faults.push(`the interpreter: ${error.message}`);
      }
    }
    for (const build of programs.length > 0 ? buildsOf(groupOf(first)) : []) {
      if (build.target === amdgpu && !programs[0].kernel) continue;
      const flags = flagsOf(build);
      const pipeline = pipelines.get(flags) ?? createPipeline({ ...build, plugins });
      // At -O0 a group fills a pipeline with stencils that no other group needs.
      if (build.optLevel > 0) pipelines.set(flags, pipeline);
      faultsOf(programs, build, pipeline, folder).forEach((fault, i) => {
        if (!fault) return;
        const { name, kernel, faults } = programs[i];
        const file = build.target === amdgpu ? join(folder, `${name}-kernel.ll`) : '';
        if (file) writeFileSync(file, kernel);
        faults.push(`${flags}${file && ` ${file}`}: ${fault}`);
      });
    }
  }

  return {
    // The first seed of a group does the work of all.
    timeoutSeconds: 600,
    make: (_, seed) => ({ data: new Program(seed).plain, seed }),
    run({ seed }, folder, last = seed) {
      if (!found.has(seed)) runGroup(seed, last, folder);
      const faults = found.get(seed);
      found.delete(seed);
      if (faults.length > 0) throw new Error(faults.join('\n'));
      return 'accepted';
    },
  };
}
