import { createPipeline, formatBody, Service } from '@gisel/core';
import { combineGroup, combinerPass } from '@gisel/core/target';
import { parseMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';

/** A function of these lines, after `%x` and `%y` have taken the arguments. */
const mir = (...lines) =>
  ['---', 'name: f', 'body: |', '  bb.0:', '%x:_(s32) = COPY $a0', '%y:_(s32) = COPY $a1', ...lines]
    .map((line, i) => (i < 4 ? line : `    ${line}`))
    .join('\n');

export function parse(...lines) {
  const pipeline = createPipeline({ target: mips });
  const [fn] = pipeline.runPasses(parseMIR(mir(...lines), pipeline), []).functions;
  const reg = (name) => [...fn.regs.names].find(([, each]) => each === name)[0];
  return { fn, reg, def: (name) => fn.regs.def(reg(name)) };
}

/** Runs a pass called `test-combiner`, with the rules given, or else the groups. */
export function runCombiner(lines, { rules = [], groups = [], stage = 'beforeLegalize', plugins = [], ...options }) {
  const pass = combinerPass({ name: 'test-combiner', stage, groups: [combineGroup('test', () => rules), ...groups] });
  const owner = { name: 'test', passes: { [stage]: [pass] } };
  const pipeline = createPipeline({ target: mips, verify: true, plugins: [owner, ...plugins], ...options });
  const [fn] = pipeline.runPasses(parseMIR(mir(...lines), pipeline), [pass.name]).functions;
  return { body: formatBody(fn), fired: Object.fromEntries(pipeline.services.get(Service.Combiner).fireCounts) };
}
