// Compares our code for functions with llc's, on the simulator, and lists every function that does not agree.
import { readFileSync } from 'node:fs';
import { readArguments, runMain } from './command.mjs';
import { Comparison, Verdict } from './functions/compare.mjs';
import { Library } from './functions/library.mjs';
import { runTool } from './functions/reference.mjs';

const USAGE = `usage: npm run compare-functions -- [OPTIONS] FILE.ll|FILE.bc...
  --cpu NAME      gfx900 by default
  --features LIST as for -mattr
  --opt N         the level of both compilers (2)
  --every N       takes every Nth function
  --only PATTERN  takes the functions whose names match
  --seed N        other arguments (0)
  --verify        runs the machine verifier too
  --min N         fails if fewer than N functions agree (1)`;

function main() {
  const defaults = { cpu: 'gfx900', features: '', opt: '2', every: '1', only: '', seed: '0', min: '1', verify: false };
  const { values, positionals: files } = readArguments(defaults);
  const [optLevel, every, seed, min] = [values.opt, values.every, values.seed, values.min].map(Number);
  if (files.length === 0 || ![optLevel, every, seed, min].every(Number.isInteger) || every < 1) throw new Error(USAGE);
  const comparison = new Comparison({ ...values, optLevel, seed });
  runTool('llc-22', comparison.flags, '');

  const counts = new Map(Object.values(Verdict).map((verdict) => [verdict, 0]));
  const labels = new Map(Object.entries(Verdict).map(([label, verdict]) => [verdict, label.toLowerCase()]));
  const only = new RegExp(values.only);
  let seen = 0;
  for (const file of files) {
    const bytes = readFileSync(file);
    const library = new Library(String(file.endsWith('.bc') ? runTool('llvm-dis-22', [], bytes) : bytes));
    const names = [...library.definitions.keys()].filter((name) => only.test(name) && seen++ % every === 0);
    for (const { name, verdict, detail } of comparison.run(library, names)) {
      counts.set(verdict, counts.get(verdict) + 1);
      if (detail) console.log(`${labels.get(verdict)}: ${file}: @${name}: ${detail}`);
    }
  }
  const agreeing = counts.get(Verdict.Same) + counts.get(Verdict.Allowed);
  console.log(`${agreeing} of ${Math.ceil(seen / every)} functions agree`);
  for (const [verdict, count] of counts) console.log(`${String(count).padStart(7)} ${verdict}`);
  return counts.get(Verdict.Wrong) > 0 || agreeing < min ? 1 : 0;
}

runMain(main);
