// Compiles files, and lists the waits and no-ops that llc would add to the finished code.
import { readFileSync } from 'node:fs';
import { readArguments, runMain } from './command.mjs';
import { describeAddition, finishedMir, judge } from './hazard-judge.mjs';

const USAGE = `usage: npm run check-hazards -- [OPTIONS] FILE.ll|FILE.mir...
  --cpu NAME      gfx900 by default
  --features LIST as for -mattr, such as +wavefrontsize64
  --opt N         the level (2)
  --show N        how many additions to show for each file (3)`;

function main() {
  const { values, positionals: files } = readArguments({ cpu: 'gfx900', features: '', opt: '2', show: '3' });
  const [optLevel, show] = [values.opt, values.show].map(Number);
  if (files.length === 0 || ![optLevel, show].every(Number.isInteger)) throw new Error(USAGE);
  const options = { cpu: values.cpu, features: values.features, optLevel };
  let total = 0;
  for (const file of files) {
    const additions = judge(finishedMir(readFileSync(file, 'utf8'), file, options), options);
    if (additions.length > 0) console.log(`${file}: llc adds ${additions.length}`);
    for (const addition of additions.slice(0, show)) console.log(describeAddition(addition));
    total += additions.length;
  }
  console.log(`llc adds ${total} instructions to ${files.length} files`);
  return total > 0 ? 1 : 0;
}

runMain(main);
