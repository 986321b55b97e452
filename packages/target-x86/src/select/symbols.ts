// Selects the addresses of symbols and frames, and jumps through tables.
import {
  type Builder,
  G,
  type Machine,
  type Opcode,
  type Subtarget,
  NO_REG,
  type Reg,
  SymbolRef,
  s32,
  s64,
} from '@gisel/core';
import {
  type Emitter,
  type FrameRecord,
  type JumpTableEntry,
  P,
  type SelectionRule,
  frameAddressRules,
  rule,
  tlsModelOf,
} from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { Segment, at } from '../instructions/row.js';
import { gr64 } from '../registers.js';
import { Reach, fromGot, fromRip, invariantAccess, isStatic, reachOf } from './reach.js';
import { byRoot } from './rule-sources.js';
import { threadLocalAddress, threadPointer } from './thread-local.js';
import { isWindows } from '../windows/system.js';

function symbolAddress(b: Builder, result: Reg, ref: SymbolRef): void {
  const model = tlsModelOf(b.fn, ref.symbol);
  const reach = reachOf(b.fn, ref);
  if (model) threadLocalAddress(b, result, ref, model);
  else if (reach === Reach.Absolute && ref.offset >= 0) b.insert(op('MOVL_ri_64'), [result, ref]);
  else if (reach !== Reach.Indirect) b.insert(op('LEAQ_rm'), [result, ...fromRip(ref)]);
  else b.insert(op('MOVQ_rm'), [result, ...fromGot(ref)]).setMemory(invariantAccess('got'));
}

const address: Emitter = (b, { fn, root }) => {
  const [result, type, ref] = [root.reg(0), root.type(0), root.object(1, 'symbol')];
  if (ref.offset === 0 || reachOf(fn, ref) !== Reach.Indirect) symbolAddress(b, result, ref);
  else b.ptrAdd(result, b.insert(root.opcode, [type, new SymbolRef(ref.symbol)]).reg(0), b.constant(s64, ref.offset));
};

/** Position-independent code has distances from the table, which need no relocation when it is loaded. */
export const jumpTableEntry = (machine: Machine): JumpTableEntry | undefined =>
  isStatic(machine) ? undefined : { size: 4, fromTable: true };

const jumpThroughTable: Emitter = (b, { fn, root }) => {
  const [table, ref, index] = [root.reg(0), root.object(1, 'symbol'), root.reg(2)];
  if (isStatic(fn.machine)) {
    b.insert(op('JMPQ_m'), [NO_REG, 8, index, ref, Segment.None]).setMemory(invariantAccess('jump-table'));
    return;
  }
  const entry = b.insert(op('MOVSLQ_rm'), [gr64, table, 4, index, 0, Segment.None]);
  entry.setMemory(invariantAccess('jump-table', s32));
  b.insert(op('JMPQ_r'), [b.insert(op('ADDQ_rr'), [gr64, entry.reg(0), table]).reg(0)]);
};

const frameRecord: FrameRecord = {
  callerFrame: 0,
  returnAddress: 8,
  load: (b, base, offset) => b.insert(op('MOVQ_rm'), [gr64, ...at(base, offset)]),
};

const noThreadPointer: Emitter = (_, { fn, root }) => {
  throw fn.error(
    root,
    'llvm.thread.pointer is not supported on Windows, where each DLL has its own thread-local block',
  );
};

/** On Windows, the frame pointers form no chain. */
const intrinsicRules = (_: Opcode, { machine }: Subtarget): SelectionRule[] => [
  rule(
    P.intrinsic('llvm.thread.pointer', []),
    isWindows(machine) ? noThreadPointer : (b, { root }) => void threadPointer(b, root.reg(0)),
  ),
  ...frameAddressRules(isWindows(machine) ? undefined : frameRecord),
];

export const symbolRules = byRoot(
  [[G.GLOBAL_VALUE, G.BLOCK_ADDR, G.CONSTANT_POOL, G.JUMP_TABLE], (root) => [rule(P.op(root), address)]],
  [G.BRJT, (root) => [rule(P.op(root), jumpThroughTable)]],
  [G.INTRINSIC, intrinsicRules],
);
