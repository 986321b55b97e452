// The template, broken in many ways at once: one run must report them all.
import { G, createPipeline, s32, s64 } from '@gisel/core';
import { InstructionSet, P, combine, combineGroup, combinerPass, out, rule } from '@gisel/core/target';
import { checkTarget, formatReport } from '@gisel/target-kit';
import { beforeAll, expect, test } from 'vitest';
import { triedOpcodes } from '../src/check/forms.js';
import { isWellFormed } from '../src/check/trial-function.js';
import { trialsFor } from '../src/check/trials.js';
import sound from '../template/src/index.js';
import { ADD, AND } from '../template/src/instructions.js';
import { bank } from '../template/src/registers.js';

const [x, y] = [P.reg('x'), P.reg('y')];

const instructions = new InstructionSet();
for (const opcode of sound.instructions.opcodes.slice(instructions.opcodes.length)) {
  instructions.addRow(opcode.name, sound.instructions.row(opcode));
}
// prettier-ignore
const ENCODINGS = {
  FIRST: [[6, 1], [26, 'n']],
  TWIN: [[6, 1], [26, 'n']],
  SPECIAL_CASE: [[6, 1], [26, 0]],
  SHORT: [[6, 2], [25, 'n']],
  OVERFULL: [[6, 64], [26, 'n']],
};
for (const [name, encoding] of Object.entries(ENCODINGS)) {
  instructions.addRow(name, { operands: [{ name: 'n', kind: 'imm' }], encoding });
}

const combines = combineGroup('broken', () => [
  combine('there', { match: P.op(G.ABDS, [x, y]), build: P.op(G.ABDU, [x, y]) }),
  combine('back', { match: P.op(G.ABDU, [x, y]), build: P.op(G.ABDS, [x, y]) }),
  combine('too-late', { match: P.op(G.ABDS, [x, 0]), build: x }),
]);

const broken = {
  ...sound,
  instructions,
  legality(rules, subtarget) {
    const { on } = rules;
    on(G.FSIN, G.FCOS).unsupported();
    on(G.BSWAP, G.BITREVERSE, G.FSQRT).legal({ value: s32 });
    on(G.BSWAP).lower({ value: s32 });
    on(G.SMULH).custom((b) => b.noSuchMethod(), { value: s64 });
    on(G.FTAN).custom((b, mi) => b.insert(G.FATAN, mi.regs(0)), { value: s32 });
    on(G.FATAN).custom((b, mi) => b.insert(G.FTAN, mi.regs(0)), { value: s32 });
    sound.legality(rules, subtarget);
  },
  banks: {
    ...sound.banks,
    rows: (on, subtarget) => sound.banks.rows((...all) => on(...all.filter((each) => each !== G.FSQRT)), subtarget),
  },
  selection: {
    rules: () => [
      ...sound.selection.rules(),
      rule(P.op(G.BITREVERSE), (b, { root }) => b.unary(G.BITREVERSE, root.reg(0), root.reg(1))),
      rule(P.op(G.ROTL, [x, y]), out(ADD, x, y)),
      rule(P.and(x, y), out(AND, x, y)),
    ],
  },
  passes: () => ({ beforeLegalize: [combinerPass({ name: 'broken', stage: 'beforeLegalize', groups: [combines] })] }),
  checking: {
    omissions: () => [
      ...sound.checking.omissions(),
      { of: [G.FCOS], where: ([type]) => type !== s64, because: 'only doubles matter' },
      { of: [G.ADD, 'OVERFULL'], because: 'it was hard' },
    ],
    encodings: () => ['one', 'other'].map((name) => ({ name, format: 'own', mask: 0xff, bits: 7 })),
  },
};

let report;
beforeAll(() => {
  report = checkTarget({ target: broken });
});

const found = (kind) => report.findings.filter((finding) => finding.kind === kind);

test.each([
  ['legality', 'G_FSIN', '{ value: s32 }', 'on(G.FSIN).legal({ value: s32 })'],
  ['banks', 'G_FSQRT', '{ value: s32 }', 'on(G.FSQRT).map('],
  ['selection', 'G_BSWAP', `{ value: s32 } in ${bank.name}`, 'P.op(G.BSWAP'],
  ['failure', 'G_SMULH', '{ value: s64 }', 'mend'],
  ['cycle', /G_FA?TAN/, "G_FATAN { value: s32 }: run the target's expansion; G_FTAN", 'condition'],
  ['cycle', 'back, there', 'do not settle', 'guard'],
  ['cycle', 'G_BITREVERSE', 'selecting G_BITREVERSE', 'condition'],
  ['idle-rule', 'G_BSWAP: lower', '"legal if { value: s32 }" comes first', 'move it up'],
  ['idle-rule', 'too-late', '"there" comes first', 'put it before'],
  ['idle-rule', 'G_ROTL(x, y) for ADD', 'G_ROTL is never legal', 'on(G.ROTL).legal('],
  ['idle-rule', /^G_AND\(rs1.* for AND$/, '"G_AND(x, y) for AND" comes first', 'put it before'],
  ['encoding', 'TWIN', 'FIRST also matches 0x4000000', 'correct the bits'],
  ['encoding', 'SHORT', 'make 31 bits', 'mend'],
  ['encoding', 'other', 'one also matches own 0x7', 'correct the bits'],
  ['stale-omission', 'G_ADD', 'it was hard', 'take it out'],
])('%s: %s', (kind, subject, detail, advice) => {
  expect(found(kind)).toContainEqual({
    kind,
    subject: typeof subject === 'string' ? expect.stringContaining(subject) : expect.stringMatching(subject),
    cases: expect.arrayContaining([expect.stringContaining(detail)]),
    advice: expect.stringContaining(advice),
  });
});

test('what is sound or declared is not reported', () => {
  expect(
    found('encoding')
      .map(({ subject }) => subject)
      .sort(),
  ).toEqual(['SHORT', 'TWIN', 'other']);
  expect(found('idle-rule')).toHaveLength(4);
  expect(found('stale-omission')).toHaveLength(1);
  expect(found('legality').find(({ subject }) => subject === 'G_FCOS').cases).toEqual(['{ value: s64 }']);
});

test('the report is short unless it is asked for in full', () => {
  expect(formatReport(report)).toMatch(
    /^Cannot be legalized:\n.* {2}G_FSIN\n( {4}\{[^\n]*\n){3} {4}and \d+ more\n {4}fix: /s,
  );
  expect(formatReport(report, { verbose: true })).toMatch(/only doubles matter \(\d+ cases\)/);
  expect(formatReport(report, { verbose: true })).not.toMatch(/and \d+ more/);
});

test('every opcode has a trial that the verifier accepts', () => {
  const machine = createPipeline({ target: { ...sound, checking: { addressSpaces: [0, 1] } } }).machineFor();
  const trials = trialsFor(machine, { isLegal: () => false });
  const isTried = (opcode) => trials.some((trial) => trial.opcode === opcode && isWellFormed(machine, trial));
  expect(
    triedOpcodes()
      .filter((opcode) => !isTried(opcode))
      .map(({ name }) => name),
  ).toEqual([]);
});
