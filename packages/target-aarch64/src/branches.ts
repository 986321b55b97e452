// How core inverts branches, and what becomes of those that do not reach.
import type { Opcode, Pass } from '@gisel/core';
import { type BranchReach, type BranchRules, type McInst, findFarBranches, sizeBound } from '@gisel/core/target';
import { instructions, op } from './instructions/index.js';
import { CONDITIONS, keywords } from './instructions/operands.js';
import type { Row } from './instructions/row.js';

const OPPOSITES = ['CB?W', 'CB?X', 'TB?W', 'TB?X'].map(
  (name) => [op(name.replace('?', 'Z')), op(name.replace('?', 'NZ'))] as const,
);

export const branches: BranchRules = {
  jump: () => op('B'),
  opposites: OPPOSITES,
  conditions: { operand: 'cc', opposites: Array.from({ length: 7 }, (_, n) => [2 * n, 2 * n + 1]) },
};

/** The opposite branch, over a jump that reaches 128 MiB. */
function longForm(near: Opcode, opposite: Opcode): Opcode {
  const row = instructions.row(opposite) as Row;
  const last = row.operands.length - 1;
  const unless = { name: 'cc', ...keywords(CONDITIONS.map((_, n) => CONDITIONS[n ^ 1])) };
  const tested = (inst: McInst): ReturnType<McInst['operand']>[] =>
    near === opposite ? [inst.imm(0) ^ 1] : row.operands.slice(0, last).map((_, i) => inst.operand(i));
  return instructions.addRow(`${near.name}_FAR`, {
    ...row,
    operands: row.operands.map((operand) => (operand.name === 'cc' ? unless : operand)),
    syntax: row.syntax?.replace('{target}', '.+8\nb {target}'),
    encoding(inst, out) {
      out.instruction(opposite, [...tested(inst), 8]);
      out.instruction(op('B'), [inst.operand(last)]);
    },
  });
}

const LONG_FORMS = new Map(
  [...OPPOSITES, ...OPPOSITES.map(([a, b]) => [b, a]), [op('Bcc'), op('Bcc')]].map(([near, opposite]) => [
    near,
    longForm(near, opposite),
  ]),
);

const [TEST_REACH, BRANCH_REACH] = [2 ** 15, 2 ** 20];
const BIT_TESTS = [...LONG_FORMS.keys()].filter(({ name }) => name.startsWith('TB'));
/** That of the loop that exchanges two words. */
const LONGEST_INSTRUCTION = 36;

const reach: BranchReach = {
  rangeOf({ opcode }) {
    const bytes = opcode.name.startsWith('TB') ? TEST_REACH : BRANCH_REACH;
    return LONG_FORMS.has(opcode) ? [-bytes, bytes - 4] : undefined;
  },
  growthOf: () => 4,
  sizeOf: ({ opcode }) => (typeof instructions.row(opcode)?.encoding === 'object' ? 4 : LONGEST_INSTRUCTION),
};

export const lengthenBranches: Pass = {
  name: 'branch-relaxation',
  run(fn) {
    if (sizeBound(fn, LONGEST_INSTRUCTION) < (fn.mayContainAny(BIT_TESTS) ? TEST_REACH : BRANCH_REACH)) return;
    for (const mi of findFarBranches(fn, reach)) mi.setOpcode(LONG_FORMS.get(mi.opcode) ?? mi.opcode);
  },
};
