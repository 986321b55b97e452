// Traps, prefetches and the cycle counter.
import { G, RegFlag } from '@gisel/core';
import { type Emitter, P, out, rule } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { RAX, RDX, gr64 } from '../registers.js';
import { AddressMode } from './addresses.js';
import { byRoot } from './rule-sources.js';

/** By locality. */
const PREFETCHES = ['PREFETCHNTA_m', 'PREFETCHT2_m', 'PREFETCHT1_m', 'PREFETCHT0_m'];

/** There is none for the instruction cache. */
const prefetch: Emitter = (b, { root, fn }) => {
  const name = root.imm(1) === 1 && fn.subtarget.has('prfchw') ? 'PREFETCHW_m' : PREFETCHES[root.imm(2)];
  if (root.imm(3) === 1) b.insert(op(name), AddressMode.of(root.reg(0), root).operands);
};

const cycleCounter: Emitter = (b, { root }) => {
  b.insert(op('RDTSC'), [])
    .addReg(RAX, RegFlag.Implicit | RegFlag.Def)
    .addReg(RDX, RegFlag.Implicit | RegFlag.Def);
  const [low, high] = [RAX, RDX].map((reg) => b.copy(gr64, reg));
  b.insert(op('ORQ_rr'), [root.reg(0), low, b.insert(op('SHLQ_ri'), [gr64, high, 32]).reg(0)]);
};

export const systemRules = byRoot(
  [[G.TRAP, G.UBSANTRAP], (root) => [rule(P.op(root), out(op('UD2')))]],
  [G.DEBUGTRAP, (root) => [rule(P.op(root), out(op('INT3')))]],
  [G.PREFETCH, (root) => [rule(P.op(root), prefetch)]],
  [G.READCYCLECOUNTER, (root) => [rule(P.op(root), cycleCounter)]],
);
