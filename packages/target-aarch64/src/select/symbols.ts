// Selects the addresses of symbols and frames, and jumps through tables.
import {
  G,
  type LLT,
  type Machine,
  type MachineFunction,
  MemFlag,
  MemOperand,
  SymbolRef,
  isGlobal,
  s32,
  s64,
} from '@gisel/core';
import {
  type Emitter,
  type JumpTableEntry,
  P,
  type SelectionRule,
  frameAddressRules,
  isDefinedElsewhere,
  rule,
  tlsModelOf,
} from '@gisel/core/target';
import { stripSignature } from '../branch-protection.js';
import { addressByDescriptor } from '../darwin/thread-local.js';
import { isDarwin } from '../darwin/system.js';
import { op } from '../instructions/index.js';
import { Extend } from '../instructions/operands.js';
import { ADDRESS, GOT_ADDRESS } from '../instructions/pseudos.js';
import { gpr64 } from '../registers.js';
import { threadLocalAddress, threadPointer } from './thread-local.js';

/** Every object format holds an offset of less, and the code model leaves room for it. */
const LARGEST_OFFSET = 2 ** 20;

const isStatic = ({ options }: Machine): boolean => options.relocationModel === 'static';

/** It is sure to be within 4 GiB. A weak symbol that is missing is at 0, which may not be. */
export function isNear({ machine }: MachineFunction, { symbol, offset }: SymbolRef): boolean {
  if (offset < 0 || offset >= LARGEST_OFFSET) return false;
  if (!isGlobal(symbol)) return symbol.kind !== 'external';
  if (symbol.threadLocal !== undefined || symbol.linkage === 'extern_weak') return false;

  // On macOS, only a weak or common definition gives way to another image's.
  const staysOurs = isStatic(machine) || (isDarwin(machine.triple) && symbol.linkage === 'external');
  return symbol.bindsLocally || (staysOurs && !isDefinedElsewhere(symbol));
}

const address: Emitter = (b, { fn, root }) => {
  const [result, type, ref] = [root.reg(0), root.type(0), root.object(1, 'symbol')];
  const model = tlsModelOf(fn, ref.symbol);
  if (isNear(fn, ref)) b.insert(ADDRESS, [result, ref]);
  else if (ref.offset !== 0)
    b.ptrAdd(result, b.insert(root.opcode, [type, new SymbolRef(ref.symbol)]).reg(0), b.constant(s64, ref.offset));
  else if (model && isDarwin(fn.machine.triple)) addressByDescriptor(b, result, ref);
  else if (model) threadLocalAddress(b, result, ref, model);
  else b.insert(GOT_ADDRESS, [result, ref]);
};

/** Position-independent code has distances from the table, which need no relocation when it is loaded. */
export const jumpTableEntry = (machine: Machine): JumpTableEntry | undefined =>
  isStatic(machine) ? undefined : { size: 4, fromTable: true };

const entryAccess = (type: LLT): MemOperand =>
  new MemOperand({
    flags: MemFlag.Load | MemFlag.Invariant,
    type,
    baseAlign: type.bytes,
    base: { kind: 'other', text: 'jump-table' },
  });

const jumpThroughTable: Emitter = (b, { fn, root }) => {
  const [table, index] = [root.reg(0), root.reg(2)];
  const isAbsolute = isStatic(fn.machine);
  const load = b.insert(op(isAbsolute ? 'LDRXroX' : 'LDRSWroX'), [gpr64, table, index, Extend.UXTX + 1]);
  const entry = load.setMemory(entryAccess(isAbsolute ? s64 : s32)).reg(0);
  b.insert(op('BR'), [isAbsolute ? entry : b.insert(op('ADDXrs'), [gpr64, table, entry, 0]).reg(0)]);
};

export const symbolRules = (): SelectionRule[] => [
  ...[G.GLOBAL_VALUE, G.BLOCK_ADDR, G.CONSTANT_POOL, G.JUMP_TABLE].map((root) => rule(P.op(root), address)),
  rule(
    P.op(G.FRAME_INDEX),
    (b, { root }) => void b.insert(op('ADDXri'), [root.reg(0), root.object(1, 'frame-object'), 0]),
  ),
  rule(P.op(G.BRJT), jumpThroughTable),
  rule(P.intrinsic('llvm.thread.pointer', []), (b, { fn, root }) => {
    if (isDarwin(fn.machine.triple)) throw fn.error(root, 'macOS has no thread pointer: call pthread_self');
    threadPointer(b, root.reg(0));
  }),
  ...frameAddressRules({
    callerFrame: 0,
    returnAddress: 8,
    strip: stripSignature,
    load: (b, base, offset) => b.insert(op('LDRXui'), [gpr64, base, offset]),
  }),
];
