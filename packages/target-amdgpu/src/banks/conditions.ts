// What makes and reads booleans. The scalar unit's one flag, SCC, shows here as a word that is 0 or 1; the vector unit
// reads and writes lane masks.
import { type Builder, G, type Instr, s1, s32 } from '@gisel/core';
import type { BankRewrite, BankRowsFor } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { Op } from '../instructions/index.js';
import {
  bankAt,
  into,
  is64Bit,
  isScalar,
  replaceWithParts,
  sgpr,
  vcc,
  vgpr,
  widenResult,
  widenSource,
  wordOf,
  wordsOf,
} from './common.js';
import { comparesScalarFloats } from './floats.js';

const readsScc =
  (operand: number): BankRewrite =>
  (b, mi) =>
    widenSource(into(b, sgpr), mi, operand, G.ZEXT);

function carriesInScc(b: Builder, mi: Instr): void {
  if (mi.numOperands > 4) widenSource(into(b, sgpr), mi, 4, G.ZEXT);
  widenResult(b, mi, 1);
}

function selectWords(b: Builder, mi: Instr): void {
  const [ifTrue, ifFalse] = [wordsOf(b, mi.reg(2), vgpr), wordsOf(b, mi.reg(3), vgpr)];
  const word = wordOf(mi.type(0));
  into(b, vgpr);
  replaceWithParts(
    b,
    mi,
    ifTrue.map((each, i) => b.select(word, mi.reg(1), each, ifFalse[i], mi.flags)),
  );
}

/** Logic on booleans that are the lowest bits of words. */
function onWords(b: Builder, mi: Instr): void {
  into(b, bankAt(mi, 0));
  widenSource(b, mi, 1, G.ANYEXT);
  widenSource(b, mi, 2, G.ANYEXT);
  widenResult(b, mi, 0);
}

/** Only the result becomes a lane mask, and not each source. */
function onScalarsToMask(b: Builder, mi: Instr): void {
  const [left, right] = mi.regs(1).map((source) => into(b, sgpr).anyext(s32, source));
  b.replace(mi, G.TRUNC, [mi.reg(0), b.binary(mi.opcode, s32, left, right)]);
}

/** Unless its result is settled, logic stays in VGPRs once a source is there. */
const isLogicInVgprs = (mi: Instr): boolean =>
  bankAt(mi, 0) ? bankAt(mi, 0) === vgpr : bankAt(mi, 1) === vgpr || bankAt(mi, 2) === vgpr;

export function hasScalarComparison(mi: Instr, gpu: Gpu): boolean {
  const { bits } = mi.type(2);
  return bits === 32 || (bits === 64 && gpu.hasScalarCompareEq64 && mi.object(1, 'predicate').isEquality);
}

export function conditionRows(on: BankRowsFor, gpu: Gpu): void {
  on(G.ICMP).map([sgpr], {
    if: (mi) => isScalar(mi) && hasScalarComparison(mi, gpu),
    rewrite: (b, mi) => widenResult(b, mi, 0),
  });
  if (gpu.hasScalarFloats)
    on(G.FCMP).map([sgpr], { if: comparesScalarFloats, rewrite: (b, mi) => widenResult(b, mi, 0) });
  on(G.ICMP, G.FCMP, G.IS_FPCLASS).map([vcc, vgpr], { types: { result: s1 } });

  on(G.UADDO, G.USUBO, G.UADDE, G.USUBE, G.SADDE, G.SSUBE)
    .map([sgpr], { if: isScalar, rewrite: carriesInScc })
    .map([vgpr, vcc, vgpr, vgpr, vcc], { types: { carry: s1 } });

  const byMask = { condition: s1 };
  on(G.SELECT)
    .map([sgpr], { if: (mi) => isScalar(mi, 1), rewrite: readsScc(1) })
    .map([vgpr, vcc, undefined], { types: byMask, if: is64Bit, rewrite: selectWords })
    .map([vgpr, vcc, vgpr], { types: byMask });
  on(G.BRCOND)
    .map([sgpr], { if: isScalar, rewrite: readsScc(0) })
    .map([vcc], { types: byMask })
    // Divergent branches are marked by now, so all lanes agree on what is still a plain branch.
    .map([sgpr], { types: { condition: s32 } });

  on(Op.SI_BRANCH_LANES).map([vcc], { if: (mi) => mi.fn.regs.typeIf(mi.reg(0)) === s1 });
  on(Op.SI_KEEP_MASK, Op.SI_JOIN_MASK).map([vcc]);
  on(Op.SI_KEEP_VALUE).map([vgpr, undefined]);

  const booleans = { value: s1 };
  on(G.AND, G.OR, G.XOR)
    .map([sgpr], { types: booleans, if: isScalar, rewrite: onWords })
    .map([vgpr, undefined], { types: booleans, if: isLogicInVgprs, rewrite: onWords })
    .map([vcc], { types: booleans })
    .alternative([vcc, sgpr], { types: booleans, cost: 2, rewrite: onScalarsToMask });
}
