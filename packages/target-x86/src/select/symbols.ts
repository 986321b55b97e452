// The addresses of symbols.
import { G } from '@gisel/core';
import { type Emitter, P, rule } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { RIP } from '../registers.js';
import { at } from './addresses.js';
import { Reach, reachOf } from './reach.js';
import { byRoot } from './rule-sources.js';

const symbolAddress: Emitter = (b, { root, fn }) => {
  const symbol = root.object(1, 'symbol');
  const reach = reachOf(fn, symbol);
  if (reach === Reach.Absolute) b.insert(op('MOVL_ri_64'), [root.reg(0), symbol]);
  else if (reach === Reach.Relative) b.insert(op('LEAQ_rm'), [root.reg(0), ...at(RIP, symbol)]);
  else b.insert(op('MOVQ_rm'), [root.reg(0), ...at(RIP, symbol.withFlag(Flag.got))]);
};

export const symbolRules = byRoot([
  [G.GLOBAL_VALUE, G.CONSTANT_POOL, G.JUMP_TABLE, G.BLOCK_ADDR],
  (root) => [rule(P.op(root), symbolAddress)],
]);
