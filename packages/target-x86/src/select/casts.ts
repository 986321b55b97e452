// Extensions and truncations, and the masks that are extensions too.
import { type Builder, G, type Instr, type Opcode, Pseudo, type Reg, s32, s64 } from '@gisel/core';
import { type Emitter, P, type SelectionRule, out, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { gprBank, integerClassOf, sub32 } from '../registers.js';
import { foldableLoad, insertAccess, lowPart } from './operands.js';
import { byRoot, inGpr } from './rule-sources.js';

const x = P.reg('x');
const inGprs = { bank: gprBank };

const extensions = (letters: string): Record<'zero' | 'sign', Record<number, readonly string[]>> => ({
  zero: {
    8: [`MOVZBL_${letters}`, `MOVZBL_${letters}_64`],
    16: [`MOVZWL_${letters}`, `MOVZWL_${letters}_64`],
    32: [`MOVL_${letters}`, `MOVL_${letters}_64`],
    64: ['', `MOVQ_${letters}`],
  },
  sign: {
    8: [`MOVSBL_${letters}`, `MOVSBQ_${letters}`],
    16: [`MOVSWL_${letters}`, `MOVSWQ_${letters}`],
    32: [`MOVL_${letters}`, `MOVSLQ_${letters}`],
  },
});

const [FROM_REGISTER, FROM_MEMORY] = [extensions('rr'), extensions('rm')];

/** The load of `from` bits into a register of `to`. */
export const extendingLoad = (kind: 'zero' | 'sign', from: number, to: number): Opcode =>
  op(FROM_MEMORY[kind][from][to >> 6]);

/** Extends the low `from` bits of `source` into the result of `root`. */
function extend(b: Builder, root: Instr, kind: 'zero' | 'sign', source: Reg, from: number): void {
  const to = root.type(0).bits;
  const load = foldableLoad(source, root);
  if (load?.mem.bits === from) insertAccess(b, extendingLoad(kind, from, to), [root.reg(0)], load);
  else b.insert(op(FROM_REGISTER[kind][from][to >> 6]), [root.reg(0), lowPart(b, source, from)]);
}

const extension =
  (kind: 'zero' | 'sign', from: number): Emitter =>
  (b, m) =>
    extend(b, m.root, kind, m.reg(x), from);

const [SHL, SAR] = [bySize('SHL_ri'), bySize('SAR_ri')];

const signExtensionInRegister: Emitter = (b, { root }) => {
  const [from, { bits }] = [root.imm(2), root.type(0)];
  if (from === 8 || from === 16 || from === 32) extend(b, root, 'sign', root.reg(1), from);
  else {
    const raised = b.insert(SHL(bits), [integerClassOf(bits), root.reg(1), bits - from]).reg(0);
    b.insert(SAR(bits), [root.reg(0), raised, bits - from]);
  }
};

function maskRules(): SelectionRule[] {
  const mask = P.int('k', { min: 0, max: 2 ** 32 - 1 });
  return [
    rule(P.and(x, 0xff, inGprs), extension('zero', 8)),
    rule(P.and(x, 0xffff, inGprs), extension('zero', 16)),
    rule(P.and(x, 0xffffffff, inGpr(64)), extension('zero', 32)),
    rule(
      P.and(x, mask, inGpr(64)),
      out(op('ANDL_ri_64'), x, (m) => m.int(mask) | 0),
    ),
  ];
}

const word = P.reg('x', { ...inGprs, type: s32 });
const toWide = { ...inGprs, type: s64 };

export const castRules = byRoot(
  [G.TRUNC, () => [rule(P.trunc(P.reg('x', toWide), { ...inGprs, type: s32 }), out(Pseudo.EXTRACT_SUBREG, x, sub32))]],
  [G.ANYEXT, () => [rule(P.anyext(word, toWide), out(Pseudo.SUBREG_TO_REG, 0, x, sub32))]],
  [
    G.ZEXT,
    () => [
      rule(P.zext(P.and(x, 0xff), toWide), extension('zero', 8)),
      rule(P.zext(P.and(x, 0xffff), toWide), extension('zero', 16)),
      rule(P.zext(word, toWide), extension('zero', 32)),
    ],
  ],
  [
    G.SEXT,
    () => [
      ...[8, 16].map((from) => rule(P.sext(P.sextInReg(x, from), toWide), extension('sign', from))),
      rule(P.sext(word, toWide), extension('sign', 32)),
    ],
  ],
  [G.SEXT_INREG, (root) => [rule(P.op(root, [], inGprs), signExtensionInRegister)]],
  [G.AND, maskRules],
);
