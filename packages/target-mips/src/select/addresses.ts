// The addresses of symbols, frame objects and frames, and jumps through tables.
import {
  type Builder,
  type Dst,
  G,
  MemFlag,
  MemOperand,
  type Reg,
  type Subtarget,
  SymbolRef,
  isGlobal,
  s32,
} from '@gisel/core';
import { type Emitter, type Match, P, type SelectionRule, frameAddressRules, out, rule } from '@gisel/core/target';
import { globalBase } from '../global-base.js';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { gpr32 } from '../registers.js';
import { isPic } from '../subtarget.js';
import { addLow, loadFromGot, loadHigh } from './symbol-parts.js';
import { readThreadPointer, threadLocalAddress } from './thread-local.js';

export function addressRules(subtarget: Subtarget): SelectionRule[] {
  const object = P.object('object');
  const address = isPic(subtarget) ? addressThroughGot : absoluteAddress;
  return [
    rule(P.op(G.FRAME_INDEX, [object]), out(MIPS.ADDiu, object, 0)),
    rule(P.op(G.GLOBAL_VALUE), threadLocalAddress, isThreadLocal),
    ...[G.GLOBAL_VALUE, G.BLOCK_ADDR, G.CONSTANT_POOL].map((opcode) => rule(P.op(opcode), address)),
    rule(P.op(G.JUMP_TABLE), (b, { root }) => upperPart(b, root.reg(0), root.object(1, 'symbol'))),
    rule(P.op(G.BRJT), jumpThroughTable),
    ...frameAddressRules(),
    rule(P.intrinsic('llvm.thread.pointer', []), (b, { root }) => readThreadPointer(b, root.reg(0))),
  ];
}

function isThreadLocal({ root }: Match): boolean {
  const { symbol } = root.object(1, 'symbol');
  return isGlobal(symbol) && symbol.threadLocal !== undefined;
}

/** What `%lo` completes, for a symbol of this module. */
export function upperPart(b: Builder, dst: Dst, ref: SymbolRef): Reg {
  return isPic(b.fn.subtarget) ? loadFromGot(b, dst, ref.withFlag(Flag.got)) : loadHigh(b, dst, ref);
}

const absoluteAddress: Emitter = (b, { root }) => {
  const ref = root.object(1, 'symbol');
  addLow(b, root.reg(0), upperPart(b, gpr32, ref), ref);
};

/** The table has an entry for each symbol that others can see, and one for each page of the rest. */
const addressThroughGot: Emitter = (b, m) => {
  const { symbol, offset, flag } = m.root.object(1, 'symbol');
  const result = m.root.reg(0);
  if (isGlobal(symbol) ? symbol.hasLocalLinkage : symbol.kind !== 'external') absoluteAddress(b, m);
  else if (offset === 0) loadFromGot(b, result, new SymbolRef(symbol, 0, flag === Flag.call ? flag : Flag.got));
  else
    b.insert(MIPS.ADDu, [result, loadFromGot(b, gpr32, new SymbolRef(symbol, 0, Flag.got)), b.constant(s32, offset)]);
};

const TABLE_ENTRY = new MemOperand({ flags: MemFlag.Load, type: s32, baseAlign: 4 });

/** The entries of position-independent code are distances from the global base. */
const jumpThroughTable: Emitter = (b, { fn, root }) => {
  const scaled = b.insert(MIPS.SLL, [gpr32, root.reg(2), 2]).reg(0);
  const upper = b.insert(MIPS.ADDu, [gpr32, root.reg(0), scaled]).reg(0);
  const lower = root.object(1, 'symbol').withFlag(Flag.low);
  const entry = b.insert(MIPS.LW, [gpr32, upper, lower]).setMemory(TABLE_ENTRY).reg(0);
  const target = isPic(fn.subtarget) ? b.insert(MIPS.ADDu, [gpr32, entry, fn.get(globalBase)]).reg(0) : entry;
  b.insert(MIPS.PseudoIndirectBranch, [target]);
};
