// What makes and reads booleans. The scalar unit's one flag, SCC, shows here as a word that is 0 or 1; the vector unit
// reads and writes lane masks.
import { type Builder, G, type Instr, s1, s32 } from '@gisel/core';
import type { BankRewrite, BankRowsFor } from '@gisel/core/target';
import type { Gpu } from '../gpu.js';
import { Op } from '../instructions/index.js';
import {
  bankAt,
  into,
  isDouble,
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

const readsScc =
  (operand: number): BankRewrite =>
  (mi, b) =>
    widenSource(mi, into(b, sgpr), operand, G.ZEXT);

function carriesInScc(mi: Instr, b: Builder): void {
  if (mi.numOperands > 4) widenSource(mi, into(b, sgpr), 4, G.ZEXT);
  widenResult(mi, b, 1);
}

function selectWords(mi: Instr, b: Builder): void {
  const [ifTrue, ifFalse] = [wordsOf(b, mi.reg(2), vgpr), wordsOf(b, mi.reg(3), vgpr)];
  const word = wordOf(mi.type(0));
  into(b, vgpr);
  replaceWithParts(
    mi,
    b,
    ifTrue.map((each, i) => b.select(word, mi.reg(1), each, ifFalse[i], mi.flags)),
  );
}

/** Logic on booleans that are the lowest bits of words. */
function onWords(mi: Instr, b: Builder): void {
  into(b, bankAt(mi, 0));
  widenSource(mi, b, 1, G.ANYEXT);
  widenSource(mi, b, 2, G.ANYEXT);
  widenResult(mi, b, 0);
}

/** Only the result becomes a lane mask, and not each source. */
function onScalarsToMask(mi: Instr, b: Builder): void {
  const [left, right] = mi.regs(1).map((source) => into(b, sgpr).anyext(s32, source));
  b.replace(mi, G.TRUNC, [mi.reg(0), b.binary(mi.opcode, s32, left, right)]);
}

/** Unless its result is settled, logic stays in VGPRs once a source is there. */
const isLogicInVgprs = (mi: Instr): boolean =>
  bankAt(mi, 0) ? bankAt(mi, 0) === vgpr : bankAt(mi, 1) === vgpr || bankAt(mi, 2) === vgpr;

export function conditionRows(on: BankRowsFor, gpu: Gpu): void {
  const hasScalarForm = (mi: Instr): boolean => {
    const { bits } = mi.type(2);
    return bits === 32 || (bits === 64 && gpu.hasScalarCompareEq64 && mi.object(1, 'predicate').isEquality);
  };
  on(G.ICMP).map([sgpr], { if: (mi) => isScalar(mi) && hasScalarForm(mi), rewrite: (mi, b) => widenResult(mi, b, 0) });
  on(G.ICMP, G.FCMP, G.IS_FPCLASS).map([vcc, vgpr], { types: { result: s1 } });

  on(G.UADDO, G.USUBO, G.UADDE, G.USUBE, G.SADDE, G.SSUBE)
    .map([sgpr], { if: isScalar, rewrite: carriesInScc })
    .map([vgpr, vcc, vgpr, vgpr, vcc], { types: { carry: s1 } });

  const byMask = { condition: s1 };
  on(G.SELECT)
    .map([sgpr], { if: (mi) => isScalar(mi, 1), rewrite: readsScc(1) })
    .map([vgpr, vcc, undefined], { types: byMask, if: isDouble, rewrite: selectWords })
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
