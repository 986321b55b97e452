// Checks the mid-level optimiser: after every pass that changes a function, the interpreter runs it, and must find what it
// did before the first.
import { createPipeline, verifyFunction } from '@gisel/core';
import { Interpreter, Thrown, abstractCalls } from '@gisel/core/check';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { x86 } from '@gisel/target-x86';
import { DECLARATIONS, external, throwingProgram } from './throwing-program.mjs';
import { BYTES, unoptimisedProgram } from './unoptimised-program.mjs';

const MACHINES = [{ target: x86 }, { target: mips, triple: 'mips-linux-gnu' }];
const ARGUMENTS = [
  [2n, 5n],
  [0xffff_fffdn, 1n],
];

/** What it returns or throws, and what it leaves in memory. In the last call, its pointer names the global. */
export function behaviourOf(fn) {
  const interpreter = new Interpreter(fn.module, { external });
  const { memory } = interpreter;
  const buffer = memory.allocate(BYTES, 8);
  buffer.write(
    0,
    Uint8Array.from({ length: BYTES }, (_, i) => (i % 4 === 0 ? i : 0)),
  );
  const [[state]] = interpreter.call('address_of_state');
  const pointers = [BigInt(buffer.address), state];
  const results = ARGUMENTS.map(([a, b], i) => {
    try {
      return interpreter.call(fn, [[a], [b], [pointers[i]]]);
    } catch (error) {
      if (!(error instanceof Thrown)) throw error;
      return `${interpreter.run.symbolAt(error.type).name} ${[0, 3].map((at) => memory.find(error.exception, 4).byte(at))}`;
    }
  });
  const bytesOf = (object) => Array.from({ length: BYTES }, (_, i) => object.byte(i));
  return [...results, ...bytesOf(buffer), ...bytesOf(memory.find(state, BYTES))].map(String).join();
}

/** Differs once an instruction has been made, changed, erased or moved to another block. */
const stampOf = (fn) => `${fn.edits} ${fn.blocks().map((block) => block.instructions().length)}`;

/** A kind for the fuzzer. `onChange` hears of each pass that has been checked, and may tamper with the function first. */
export function midLevel(onChange = () => {}) {
  const known = new WeakMap();
  const after = (pass, fn) => {
    if (!/^f\d/.test(fn.name) || (pass !== 'irtranslator' && !known.has(fn))) return;
    const [before, stamp] = [known.get(fn), stampOf(fn)];
    if (before?.stamp === stamp) return;
    // It may call itself, and is not listed until its translation has been watched.
    if (!before) fn.module.functions.push(fn);
    onChange(pass, fn);
    const [fault] = verifyFunction(fn);
    const behaviour = fault?.message ?? behaviourOf(fn);
    if (before && behaviour !== before.behaviour)
      throw new Error(`${pass} makes ${fn.name} give ${behaviour}\nand not ${before.behaviour}`);
    known.set(fn, { stamp, behaviour });
  };
  const pipelines = MACHINES.map((machine) =>
    createPipeline({ ...machine, optLevel: 3, plugins: [abstractCalls], listener: { after } }),
  );
  return {
    make: (random) => ({
      data: random.below(3) ? unoptimisedProgram(random) : DECLARATIONS + throwingProgram(random),
      machine: random.below(MACHINES.length),
    }),
    run({ data, machine }) {
      pipelines[machine].runPasses(parseIR(data), { stopAfter: 'irtranslator' });
      return 'accepted';
    },
  };
}
