// Compiles functions with llc and with gisel, and runs both on the simulator. Equal bytes agree. Where they differ, the
// interpreter is asked whether the IR allows both. Every function gets exactly one verdict.
import { createPipeline } from '@gisel/core';
import { POISON } from '@gisel/core/check';
import { parseIR, readIRModule } from '@gisel/llvm-ir';
import { SimulatorError, loadCodeObject } from '@gisel/sim-amdgpu';
import { amdgpu } from '@gisel/target-amdgpu';
import { Judge, allows, translatorFor } from './judge.mjs';
import { fillRecords, readLane } from './records.mjs';
import { runTool } from './reference.mjs';
import { CASES, Skip, kernelsOf, launch, layOut } from './wrapper.mjs';

export const Verdict = {
  Same: 'give the same bytes',
  Allowed: 'differ only as the IR allows',
  Skipped: 'are skipped',
  Theirs: "have our result allowed, but not llc's",
  Wrong: 'are WRONG',
};

const TRIPLE = 'amdgcn-amd-amdhsa';
const BATCH = 64;

const hex = (lane) => (lane === POISON ? lane : `0x${lane.toString(16)}`);
const isSame = (a, b) => Buffer.compare(a, b) === 0;
const firstLine = ({ message }) => message.split('\n')[0];
const seedOf = (name) => [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0);

const failure = (name, error) => ({
  name,
  verdict: error instanceof Skip ? Verdict.Skipped : Verdict.Wrong,
  detail: firstLine(error),
});

/** For HSA, llc refuses `amdgpu_gfx`, and its callers and callees disagree about `inreg`. Neither changes a result. */
const withPlainCalls = (text) => text.replace(/ (amdgpu_gfx|inreg)\b/g, '');

/** What goes wrong with llc's code says nothing about ours. */
function ofTheirs(action) {
  try {
    return action();
  } catch (error) {
    throw error instanceof SimulatorError ? new Skip(`llc's code does not run: ${error.message}`) : error;
  }
}

/** Puts a case that has a meaning in the place of each that has none, and might fault or write to another's record. */
function dropUndefinedCases(judge, records) {
  const { size, groupSize, parameters } = judge.layout;
  const together = parameters.some(({ isUniform }) => isUniform) ? groupSize : 1;
  const cases = Array.from({ length: CASES }, (_, i) => judge.interpret(records.subarray(i * size, (i + 1) * size)));
  const isDefined = (first) => cases.slice(first, first + together).every(Boolean);
  const good = cases.findIndex((_, i) => i % together === 0 && isDefined(i));
  if (good < 0) throw new Skip('its behaviour is undefined on all the arguments tried');
  for (let i = 0; i < CASES; i += together)
    if (!isDefined(i)) records.copyWithin(i * size, good * size, (good + together) * size);
}

function describeArguments({ parameters }, record) {
  const lanesOf = ({ offset, lanes, bytes }) =>
    Array.from({ length: lanes }, (_, i) => hex(readLane(record, offset + i * bytes, bytes)));
  return parameters.map(({ fields }) => fields.flatMap(lanesOf).join(' ') || 'memory').join(', ');
}

function judgeDifferences(judge, records, theirs, ours) {
  const { layout, outputs } = judge;
  let finding = { verdict: Verdict.Allowed };
  let hasDefinedLane = false;
  for (let at = 0; at < records.length; at += layout.size) {
    const [record, their, our] = [records, theirs, ours].map((each) => each.subarray(at, at + layout.size));
    hasDefinedLane ||= isSame(their, our);
    if (isSame(their, our)) continue;
    const rest = our.slice();
    for (const { offset, bytes } of outputs) rest.set(their.subarray(offset, offset + bytes), offset);
    if (!isSame(rest, their)) return { verdict: Verdict.Wrong, detail: 'it writes outside its result and its memory' };

    const lane = (side, i) => readLane(side, outputs[i].offset, outputs[i].bytes);
    const differing = [...outputs.keys()].filter((i) => lane(their, i) !== lane(our, i));
    const refused = (side, seen) => differing.find((i) => !allows(seen[i], lane(side, i), outputs[i]));
    // One fault of llc's is enough, and each costs every run of the interpreter.
    const sides = finding.verdict === Verdict.Theirs ? [our] : [our, their];
    const seen = judge.outcomes(record, (sofar) => sides.every((side) => refused(side, sofar) === undefined));
    hasDefinedLane ||= seen.some((lanes) => !lanes.includes(POISON));
    const describe = (verdict, i) => ({
      verdict,
      detail: `${outputs[i].name} is ${hex(lane(our, i))}, llc's is ${hex(lane(their, i))} and the interpreter's is ${hex(seen[i][0])}, for (${describeArguments(layout, record)})`,
    });
    const [ourFault, theirFault] = sides.map((side) => refused(side, seen));
    if (ourFault !== undefined) return describe(Verdict.Wrong, ourFault);
    if (theirFault !== undefined) finding = describe(Verdict.Theirs, theirFault);
  }
  if (!hasDefinedLane) throw new Skip('its result is poison on all the arguments tried');
  return finding;
}

export class Comparison {
  constructor({ cpu, features = '', optLevel = 2, seed = 0, verify = false }) {
    const processor = { cpu, features, triple: TRIPLE };
    this.seed = seed;
    this.flags = [`-O${optLevel}`, `-mtriple=${TRIPLE}`, `-mcpu=${cpu}`, `-mattr=${features}`, '-filetype=obj'];
    this.pipeline = createPipeline({ target: amdgpu, ...processor, optLevel, verify });
    this.translator = translatorFor(processor);
  }

  /** Gives `{ name, verdict, detail }` for each of `names`. */
  *run(library, names = [...library.definitions.keys()]) {
    for (let i = 0; i < names.length; i += BATCH) yield* this.batch(library, names.slice(i, i + BATCH));
  }

  /** A batch that either side cannot compile is halved, until the function at fault is alone. */
  *batch(library, names) {
    const findings = [];
    const layouts = [];
    let objects;
    try {
      const ir = readIRModule(library.moduleOf(names), { lazy: true });
      for (const name of names) {
        try {
          layouts.push(layOut(ir.findGlobal(/^\d+$/.test(name) ? Number(name) : name.replaceAll('"', '')), name));
        } catch (error) {
          findings.push(failure(name, error));
        }
      }
      if (layouts.length > 0)
        objects = this.compile(library.moduleOf(layouts.map(({ name }) => name)) + kernelsOf(layouts));
    } catch (error) {
      if (names.length === 1) return yield failure(names[0], error);
      yield* this.batch(library, names.slice(0, names.length >> 1));
      return yield* this.batch(library, names.slice(names.length >> 1));
    }
    yield* findings;
    for (const [index, layout] of layouts.entries()) {
      try {
        yield { name: layout.name, ...this.compare(library, layout, objects, index) };
      } catch (error) {
        yield failure(layout.name, error);
      }
    }
  }

  compile(text) {
    const theirs = ofTheirs(() => loadCodeObject(runTool('llc-22', this.flags, withPlainCalls(text))));
    return { theirs, ours: loadCodeObject(this.compileOurs(text)) };
  }

  compileOurs(text) {
    return this.pipeline.emitObject(parseIR(text, { lazy: true }));
  }

  compare(library, layout, { theirs, ours }, index) {
    const records = fillRecords(layout, seedOf(layout.name) + this.seed);
    const runBoth = () => [
      ofTheirs(() => launch(theirs, index, layout, records)),
      launch(ours, index, layout, records),
    ];
    let outputs, fault;
    try {
      outputs = runBoth();
      if (isSame(...outputs)) return { verdict: Verdict.Same };
    } catch (error) {
      fault = error;
    }
    const judge = new Judge(library.moduleOf([layout.name]), layout, this.translator);
    if (fault || layout.pointers.length > 0) {
      try {
        dropUndefinedCases(judge, records);
      } catch (error) {
        throw error instanceof Skip ? error : (fault ?? error);
      }
      outputs = runBoth();
    }
    return isSame(...outputs) ? { verdict: Verdict.Same } : judgeDifferences(judge, records, ...outputs);
  }
}
