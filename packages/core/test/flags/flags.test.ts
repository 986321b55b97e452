import { createPipeline, formatBody } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { expect, test } from 'vitest';
import { emulate } from './emulator.js';
import { randomProgram } from './random-program.js';
import { flagsTarget } from './target.js';

const compilerFor = (optLevel: number, target = flagsTarget) => {
  const pipeline = createPipeline({ target, optLevel, verify: true });
  return (ir: string) => pipeline.runPasses(parseIR(ir), {}).functions[0];
};

test.each([0, 2])('random programs compute the same at -O%i, with few variables and with many', (optLevel) => {
  const compile = compilerFor(optLevel);
  const seen = new Set<string>();
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 60); seed++) {
    const { ir, input, expected } = randomProgram(seed, seed % 2 ? 4 : 12);
    const fn = compile(ir);
    expect(emulate(fn, input), `seed ${seed}:\n${ir}\n${formatBody(fn)}`).toEqual(expected);
    for (const mi of fn.blocks().flatMap((block) => block.instructions())) {
      if (mi.memory.at(0)?.base?.kind === 'frame-object') seen.add(mi.opcode.name);
    }
  }
  const folded = ['ADD_RM_64', 'ADD_MI_32', 'CMP_MR_32', 'CMP_RM_64', 'CMOV_RM_64'];
  expect([...seen]).toEqual(expect.arrayContaining(optLevel > 0 ? folded : ['MOV_RM_32']));
}, 600000);
