// `npm run rules [PATTERN]`: tests and proves every rule, or those whose names match, and says how far each has got.
import { GiselError } from '@gisel/core';
import { checkRule } from '@gisel/core/check';
import { Prover } from '@gisel/prover';
import { registeredRules } from './registered.mjs';

/** Strongest first. A rule is as strong as its weakest rewrite. */
const LEVELS = ['proved', 'proved at some widths', 'tested exhaustively', 'tested by example'];

const widthsWith = (verdicts, wanted) => [...verdicts].flatMap(([width, each]) => (each === wanted ? width : []));

function judge({ exhaustiveWidths }, { verdicts }) {
  const [proved, late] = ['proved', 'out of time'].map((verdict) => widthsWith(verdicts, verdict));
  const rest = late.length > 0 ? `, out of time at ${late.join(' ')}` : '';
  if (proved.length > 0) return { level: late.length > 0 ? 1 : 0, text: `proved at ${proved.join(' ')}${rest}` };
  if (exhaustiveWidths.length > 0) return { level: 2, text: `exhaustive at ${exhaustiveWidths.join(' ')}${rest}` };
  return { level: 3, text: `by example${rest}` };
}

async function examine(prover, { rule, options }) {
  const reports = checkRule(rule, options);
  const proofs = await prover.prove(rule);
  const wrong = proofs.findIndex(({ counterexample }) => counterexample !== undefined);
  if (wrong >= 0) throw new GiselError(`rewrite ${wrong + 1} of '${rule.name}' fails ${proofs[wrong].counterexample}`);
  return reports.map((report, i) => judge(report, proofs[i]));
}

const wanted = new RegExp(process.argv[2] ?? '');
const counts = LEVELS.map(() => ({ rules: 0, rewrites: 0 }));
const prover = await Prover.open();
for (const entry of registeredRules.filter(({ rule }) => wanted.test(rule.name))) {
  try {
    const judgements = await examine(prover, entry);
    for (const { level } of judgements) counts[level].rewrites++;
    counts[Math.max(...judgements.map(({ level }) => level))].rules++;
    const texts = judgements.map(({ text }) => text);
    const summary = [...new Set(texts)].map((text) => `${texts.filter((each) => each === text).length} ${text}`);
    console.log(`${entry.owner.padEnd(7)}${entry.rule.name.padEnd(28)}${summary.join('; ')}`);
  } catch (error) {
    if (!(error instanceof GiselError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
await prover.close();

const row = (label, rules, rewrites) =>
  console.log(label.padEnd(22) + `${rules}`.padStart(6) + `${rewrites}`.padStart(10));
const total = (column) => counts.reduce((sum, count) => sum + count[column], 0);
console.log();
row('', 'rules', 'rewrites');
LEVELS.forEach((label, i) => row(label, counts[i].rules, counts[i].rewrites));
row('total', total('rules'), total('rewrites'));
