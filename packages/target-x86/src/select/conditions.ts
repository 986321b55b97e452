// What reads the flags: branches, conditional moves, and conditions as values.
import { type Builder, G, type Reg } from '@gisel/core';
import { type Emitter, P, out, rule } from '@gisel/core/target';
import { bySize, op } from '../instructions/index.js';
import { type Condition, invert } from '../instructions/row.js';
import { gprBank, gr8 } from '../registers.js';
import { compare, setFlags } from './comparisons.js';
import { bitsIn, foldableWhole, insertAccess } from './operands.js';
import { byRoot } from './rule-sources.js';

const [CMOV_RR, CMOV_RM] = [bySize('CMOV_rr'), bySize('CMOV_rm')];

/** Puts 1 in `result` if `condition` holds of the flags, and otherwise 0. */
export function materialize(b: Builder, result: Reg, condition: Condition): void {
  const extension = op(bitsIn(b, result) === 64 ? 'MOVZBL_rr_64' : 'MOVZBL_rr');
  b.insert(extension, [result, b.insert(op('SET_r'), [gr8, condition]).reg(0)]);
}

const value: Emitter = (b, { root }) => materialize(b, root.reg(0), compare(b, root, root));

const branch: Emitter = (b, { root }) => {
  b.insert(op('J'), [setFlags(b, root, root.reg(0)), root.object(1, 'block')]);
};

const conditionalMove: Emitter = (b, { root }) => {
  const [result, condition, ifTrue, ifFalse] = root.regs(0);
  const { bits } = root.type(0);
  const holds = setFlags(b, root, condition);
  const load = foldableWhole(ifTrue, root) ?? foldableWhole(ifFalse, root);
  if (!load) b.insert(CMOV_RR(bits), [result, ifFalse, ifTrue, holds]);
  else if (load.reg(0) === ifTrue) insertAccess(b, CMOV_RM(bits), [result, ifFalse], load, holds);
  else insertAccess(b, CMOV_RM(bits), [result, ifTrue], load, invert(holds));
};

const [target, x] = [P.object('target'), P.reg('x')];

export const conditionRules = byRoot(
  [G.ICMP, (root) => [rule(P.op(root, [], { bank: gprBank }), value)]],
  [G.SELECT, (root) => [rule(P.op(root, [], { bank: gprBank }), conditionalMove)]],
  [G.BRCOND, (root) => [rule(P.op(root), branch)]],
  [G.BR, (root) => [rule(P.op(root, [target]), out(op('JMP'), target))]],
  [G.BRINDIRECT, (root) => [rule(P.op(root, [x]), out(op('JMPQ_r'), x))]],
);
