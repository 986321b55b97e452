import { type Pass, createPipeline, verifyFunction } from '@gisel/core';
import { parseMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { describe, expect, test } from 'vitest';
import { describeWith, run } from '../../../test/support/tools.js';

const pipeline = createPipeline({ target: mips });

const VALUES = { bit: 's1', half: 's16', word: 's32', long: 's64', ptr: 'p0', pair: '<2 x s32>', quad: '<4 x s32>' };

/** A function whose entry block starts by defining each of `VALUES` that `lines` uses. */
function functionOf(lines: string, fields = '') {
  const values = Object.entries(VALUES).filter(([name]) => lines.includes(`%${name}`));
  const body = [...values.map(([name, type]) => `%${name}:_(${type}) = G_IMPLICIT_DEF`), ...lines.split('\n')];
  const indented = body.map((line) => `  ${line.startsWith('bb.') ? '' : '  '}${line}\n`);
  return `name: f\ntracksRegLiveness: true\n${fields}\nbody: |\n  bb.0:\n${indented.join('')}`;
}

const faultsOf = (text: string) => verifyFunction(parseMIR(text, pipeline).functions[0]);

const DIAMOND = 'G_BRCOND %bit, %bb.2\nbb.1:\n%0:_(s32) = G_CONSTANT i32 1\nbb.2:\n';

/** The last line is the faulty one, unless another is marked with `;!`. */
const FAULTS: [lines: string, message: string, fields?: string][] = [
  ['%0:_(s32) = G_ADD %word', 'takes 3 operands'],
  ['%0:_(s32) = G_ADD %word, %word, %word', 'has no operand 3'],
  ['G_FNEG %word, %word', 'must be a result'],
  ['%0:_(s32) = G_SEXT_INREG %word, %word', 'cannot be a register'],
  ['%0:_(s32) = G_ADD %word, $zero', 'must be a virtual register'],
  ['%0:_(s32) = G_ADD %word, %long', 'must have the type of operand 0, s32'],
  ['%0:gpr32 = G_ADD %word, %word', 'has no type'],
  ['%0:_(s32) = G_FNEG undef %word', "cannot be 'undef'"],
  ['%0:_(s64) = COPY %word', 'must keep the type'],
  ['$v0 = COPY %long', 'must keep the type and the size'],
  ['%0:_(s64) = G_FCONSTANT float 1.0', 'as wide as its result'],
  ['%0:_(s16) = G_ZEXT %word', 'wider than its source'],
  ['%0:_(s16) = G_TRUNC %pair', 'as many lanes'],
  ['%0:_(s32) = G_BITCAST %ptr', 'between a pointer and another type'],
  ['%0:_(s32) = G_PTRTOINT %word', 'needs a pointer'],
  ['%0:_(p0) = G_PTR_ADD %ptr, %long', 'as wide as the indices'],
  ['%0:_(s32) = G_SEXT_INREG %word, 32', 'below the width'],
  ['%0:_(s1) = G_ICMP intpred(eq), %pair, %pair', 'as many lanes'],
  ['%0:_(<4 x s32>) = G_SELECT %pair, %quad, %quad', 'one for each lane'],
  ['%0:_(<2 x s32>) = G_SHL %pair, %word', 'two vectors or none'],
  ['%0:_(s64) = G_MERGE_VALUES %half, %half', 'exactly fill'],
  ['%0:_(s32), %1:_(s16) = G_UNMERGE_VALUES %long', 'must have the type of operand 0'],
  ['%0:_(<4 x s32>) = G_BUILD_VECTOR %word, %word', 'one source for each lane'],
  ['%0:_(s32) = G_EXTRACT %long, 33', 'within the whole'],
  ['%0:_(s32) = G_EXTRACT_VECTOR_ELT %pair, %long', 'lane numbers'],
  ['%0:_(<2 x s32>) = G_SHUFFLE_VECTOR %pair, %pair, shufflemask(0, 4)', 'names lanes'],
  ['%0:_(s32) = G_LOAD %ptr', 'exactly one memory operand'],
  ['%0:_(s32) = G_LOAD %ptr :: (load (s64))', 'no larger than its value'],
  ['%0:_(s32) = G_SEXTLOAD %ptr :: (load (s32))', 'narrower than its result'],
  ['G_STORE %word, %ptr :: (store acquire (s32))', 'cannot acquire'],
  ['%0:_(s32) = G_LOAD %ptr :: (store (s32))', 'does not store'],
  ['G_MEMCPY %ptr, %ptr, %word, 0 :: (load (s8)), (store (s8))', 'a store and a load'],
  ['%0:_(s32) = G_INTRINSIC %word', 'needs an intrinsic'],

  ['%0:_(s32) = G_FNEG %1:_(s32)', '%1 is never defined'],
  [`${DIAMOND}%1:_(s32) = G_FNEG %0`, 'not every path'],
  ['bb.1:\n%0:_(s32) = G_FNEG %1 ;!\n%1:_(s32) = G_IMPLICIT_DEF', 'used before it is defined'],
  ['%0:gpr32 = LUi 1\n$v0 = COPY killed %0\n$v1 = COPY %0', "after it was marked 'killed'"],
  [`${DIAMOND}%1:_(s32) = G_PHI %word, %bb.0`, 'no value for its predecessor bb.1'],
  [`${DIAMOND}%1:_(s32) = G_PHI %0, %bb.0, %0, %bb.1`, 'the end of bb.0'],
  [`${DIAMOND}%1:_(s32) = G_PHI %word, %bb.0, %long, %bb.1`, 'must have the type'],
  ['bb.1:\n%0:_(s32) = G_PHI %word, %bb.0, %word, %bb.1', 'bb.1 is not a predecessor'],
  ['bb.1:\n%0:_(s32) = G_FNEG %word\n%1:_(s32) = G_PHI %word, %bb.0', 'a phi must come before'],
  ['RetRA\n$v0 = LUi 1', 'only terminators may follow'],
  ['successors: %bb.2\n$v0 = LUi 1 ;!\nbb.1:\nbb.2:', 'has no branch'],
  ['successors: %bb.1, %bb.1\nG_BR %bb.1 ;!\nbb.1:', 'twice as a successor'],
  ['successors: %bb.1\nB %bb.2, implicit-def $at ;!\nbb.1:\nbb.2:', 'not a successor'],

  ['$v0 = COPY $a0', '$a0 holds no value'],
  ['liveins: $a0\n$v0 = COPY killed $a0\n$v1 = COPY $a0', '$a0 holds no value'],
  ['liveins: $t0, $s0\nJAL &g, csr_o32, implicit-def $ra\n$v0 = COPY $s0\n$v1 = COPY $t0', '$t0 holds no value'],
  ['%0:fgr32 = LUi 1', 'needs gpr32'],
  ['$f0 = LUi 1', 'is not in gpr32'],
  ['%0:gprb(s32) = LUi 1', 'has no class'],
  ['%0:gpr32 = LUi 1\n$v0 = COPY %0.sub_hi', 'has no part sub_hi'],
  ['$v0 = LWL $zero, 0, $zero', 'is tied to operand 0'],

  ['%0:_(s32) = G_IMPLICIT_DEF', 'has no bank', 'regBankSelected: true'],
  ['%0:gpr32(s32) = G_IMPLICIT_DEF', 'is generic, but the function is selected', 'selected: true'],
  ['%0:gprb(s32) = COPY $zero', 'has no class, but the function is selected', 'selected: true'],
];

test.each(FAULTS)('%j', (lines, message, fields) => {
  const text = functionOf(lines, fields);
  const all = text.trimEnd().split('\n');
  const line = all.findIndex((each) => each.endsWith(';!')) + 1 || all.length;
  expect(faultsOf(text)).toMatchObject([{ line, message: expect.stringContaining(message) }]);
});

describeWith(['llc-22'], 'llc', () => {
  test('rejects each of these too', () => {
    const accepted = FAULTS.filter(([lines, , fields]) => {
      const command = ['llc-22', '-mtriple=mipsel', '-x', 'mir', '-run-pass=none', '-disable-symbolication', '-o', '-'];
      return !/Bad machine code/.test(run(command, { input: functionOf(lines, fields) }).stderr);
    });
    expect(accepted).toEqual([]);
  }, 60_000);
});

test('every fault is reported, in the order of the lines', () => {
  const text = functionOf('$v0 = COPY $a0\n%0:_(s32) = G_FNEG %1:_(s32)\n%2:_(s16) = G_ZEXT %0');
  expect(faultsOf(text).map(({ line }) => line)).toEqual([6, 7, 8]);
});

test('only a function that tracks liveness must define what it reads', () => {
  const text = functionOf('$v0 = COPY $a0\n%0:_(s32) = G_FNEG %1:_(s32)');
  expect(faultsOf(text.replace('tracksRegLiveness: true', ''))).toEqual([]);
});

describe('the driver', () => {
  const sound = functionOf('%0:_(s32) = G_FNEG %word');
  const duplicate: Pass = {
    name: 'duplicate',
    run: ({ entry }) => void entry.last.setReg(0, entry.first.reg(0)),
  };
  const runWith = (options: object, text = sound) => {
    const custom = createPipeline({
      target: mips,
      plugins: [{ name: 'test', passes: { onRequest: [duplicate] } }],
      ...options,
    });
    return () => custom.runPasses(parseMIR(text, custom, { file: 'f.mir' }), ['duplicate']);
  };

  test('always verifies machine IR that it is given', () => {
    expect(runWith({}, functionOf('%0:_(s16) = G_FNEG %word'))).toThrow(/^f.mir:7:5: error: %word is s32/);
  });

  test('verifies after a pass on request, and names the pass', () => {
    expect(runWith({})).not.toThrow();
    expect(runWith({ verify: true })).toThrow(/f.mir:7:5: error: %word is defined twice[^]*the pass 'duplicate'/);
  });

  test("adds the target's own rules", () => {
    const verifyInstr = (mi, report) => mi.opcode.name === 'G_FNEG' && report('no negation here');
    expect(runWith({ target: { ...mips, verifyInstr } })).toThrow('f.mir:7:5: error: no negation here');
  });
});
