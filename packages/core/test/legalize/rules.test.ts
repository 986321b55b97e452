// The rule language, its queries and its errors, on MIPS's registers with rules of the test's own.
import { G, LLT, Service, createPipeline, s8, s16, s32, s64 } from '@gisel/core';
import { type LegalityRules, needs } from '@gisel/core/target';
import '@gisel/filecheck/vitest';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';

const pipelineWith = (legality: LegalityRules) => createPipeline({ target: { ...mips, legality }, explainRules: true });

function legalize(body: string, legality: LegalityRules) {
  const pipeline = pipelineWith(legality);
  const lines = `%0:_(s32) = COPY $a0\n${body}\n$v0 = COPY %1`.split('\n').map((line) => `    ${line.trim()}`);
  const mir = `---\nname: f\nbody: |\n  bb.0:\n${lines.join('\n')}\n...\n`;
  return printMIR(pipeline.runPasses(parseMIR(mir, pipeline, { file: 'f.mir' }), ['legalizer']));
}

function legalityOf(rules: LegalityRules) {
  const pipeline = pipelineWith(rules);
  return pipeline.services.get(Service.Legalizer).legality(pipeline.machineFor().subtarget);
}

describe('decisions', () => {
  test('the first rule that matches wins, across calls of `on`', () => {
    const legality = legalityOf(({ on }) => {
      on(G.SHL).legal({ value: [s16, s32], amount: s32 }, false && { value: s8 });
      on(G.SHL, G.LSHR).clamp('amount', s32).scalarize('value').fit('value', s32);
    });
    const decide = (...types) => legality.decide(G.SHL, types);
    expect(decide(s16, s32).action).toBe('legal');
    expect(decide(s8, s64)).toMatchObject({ action: 'narrow', role: 'amount', type: s32 });
    expect(decide(s8, s32)).toMatchObject({ action: 'widen', role: 'value', type: s32 });
    expect(decide(LLT.scalar(33), s32)).toMatchObject({ action: 'widen', type: s64 });
    expect(decide(LLT.vector(3, s8), s32)).toMatchObject({ action: 'split', type: s8 });
    expect(legality.decide(G.LSHR, [s32, s32]).action).toBe('unsupported');
  });

  test('a rule is asked once about each set of types and access', () => {
    let asked = 0;
    const legality = legalityOf(({ on }) => on(G.LOAD).legal(({ memory }) => ++asked > 0 && memory.isAligned));
    const isLegal = (align) => legality.isLegal(G.LOAD, [s32, LLT.pointer(0, 32)], { type: s32, align, ordering: 0 });
    expect([4, 2, 4, 2].map(isLegal)).toEqual([true, false, true, false]);
    expect(asked).toBe(2);
  });
});

describe('actions', () => {
  test('padding adds undefined lanes, and splitting leaves a shorter rest', () => {
    const body = `%2:_(<3 x s32>) = G_BUILD_VECTOR %0, %0, %0
      %3:_(<3 x s32>) = G_ADD %2, %2
      %4:_(<3 x s32>) = G_MUL %3, %3
      %5:_(s32), %6:_(s32), %1:_(s32) = G_UNMERGE_VALUES %4`;
    const [two, four] = [2, 4].map((lanes) => LLT.vector(lanes, s32));
    const output = legalize(body, ({ on }) => {
      on(G.BUILD_VECTOR, G.UNMERGE_VALUES, G.IMPLICIT_DEF).legal();
      on(G.ADD).legal({ value: four }).pad('value', four);
      on(G.MUL)
        .legal({ value: [s32, two] })
        .split('value', two);
    });
    expect(output).toMatchChecks(`
      CHECK: [[UNDEF:%[0-9]+]]:_(s32) = G_IMPLICIT_DEF
      CHECK-NEXT: (<4 x s32>) = G_BUILD_VECTOR %0(s32), %0(s32), %0(s32), [[UNDEF]]
      CHECK: (<4 x s32>) = G_ADD
      CHECK-NEXT: , [[THIRD:%[0-9]+]]:_(s32), {{%[0-9]+}}:_(s32) = G_UNMERGE_VALUES
      CHECK-NEXT: (s32) = G_MUL [[THIRD]], [[THIRD]]`);
  });

  test('a custom expansion may keep its instruction', () => {
    const output = legalize('%1:_(s32) = G_ADD %0, %0', ({ on }) => on(G.ADD).custom((b) => b.keep()));
    expect(output).toContain('G_ADD %0, %0');
  });
});

describe('errors', () => {
  const sum = '%1:_(s32) = G_ADD %0, %0';

  test('name the line, the instruction, the rules and the rule to add', () => {
    expect(() => legalize(sum, ({ on }) => on(G.ADD).legal({ value: [s8, s16] }))).toThrow(
      /f\.mir:6:.*cannot legalize %1:_\(s32\) = G_ADD[^]*legal if \{ value: \[s8, s16\] \}[^]*on\(G\.ADD\)\.legal\(\{ value: s32 \}\)/,
    );
  });

  test('say that an action has no recipe, or what an expansion needed', () => {
    expect(() => legalize(sum, ({ on }) => on(G.ADD).libcall())).toThrow(
      'call a library, which G_ADD has no recipe for',
    );
    expect(() => legalize(sum, ({ on }) => on(G.ADD).custom(() => needs(false, 'a miracle')))).toThrow(
      'needs a miracle',
    );
  });

  test.each<[string, LegalityRules]>([
    ['a wider type', ({ on }) => on(G.ADD).widen('value', s32)],
    ['a narrower type', ({ on }) => on(G.ADD).narrow('value', s64)],
    ['a type with fewer lanes', ({ on }) => on(G.ADD).split('value', s32)],
    ['a type with more lanes', ({ on }) => on(G.ADD).pad('value', s64)],
    ['another type of the same size', ({ on }) => on(G.ADD).bitcast('value', s32)],
    ['a type of at most', ({ on }) => on(G.ADD).widen('value', ({ value }) => LLT.scalar(2 * value.bits))],
  ])('say that a rule needs %s', (need, rules) => expect(() => legalize(sum, rules)).toThrow(`needs ${need}`));

  test('come from artifacts that are assembled and taken apart in turn', () => {
    const rules: LegalityRules = (book, subtarget) => {
      book.on(G.UNMERGE_VALUES).unsupported();
      mips.legality(book, subtarget);
    };
    const body = '%2:_(s64) = COPY $d6\n%3:_(s64) = G_ADD %2, %2\n%1:_(s32) = G_TRUNC %3';
    expect(() => legalize(body, rules)).toThrow(/cannot legalize .*G_UNMERGE_VALUES/);
  });

  test('come from an expansion that builds its own instruction again', () => {
    const rules: LegalityRules = ({ on }) =>
      on(G.ADD).custom((b, mi) => b.copy(mi.reg(0), b.add(s32, mi.reg(1), mi.reg(2))));
    expect(() => legalize(sum, rules)).toThrow('does not end');
  });

  test('show the steps of a cycle', () => {
    const rules: LegalityRules = ({ on }) => on(G.AND).widen('value', s64, { value: s32 }).narrow('value', s32);
    expect(() => legalize('%1:_(s32) = G_AND %0, %0', rules)).toThrow(
      /does not end(?=[^]*G_AND \{ value: s32 \}: widen 'value' to s64)(?=[^]*narrow 'value' to s32)/,
    );
  });
});
