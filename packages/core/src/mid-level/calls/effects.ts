// What a call may do to its caller's memory: by its attributes, or by the body of a callee that has been optimised.
import { argumentsOf } from '../../calls/abstract.js';
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import type { GlobalFunction } from '../../ir/symbols.js';
import { Addresses, isBlockOperation } from '../../alias/addresses.js';
import { hasExactDefinition } from '../symbols.js';
import { callAttribute, callHas, calleeOf, entryOf, isCall } from './sites.js';

enum Writes {
  Nothing,
  /** Only the objects that its arguments point into. */
  Arguments,
  Anything,
}

const inferred = (): Map<GlobalFunction, Writes> => new Map();

/** From `memory(read, argmem: readwrite)`. */
function stated(call: Instr): Writes {
  if (callHas(call, 'readnone') || callHas(call, 'readonly')) return Writes.Nothing;
  const written = (callAttribute(call, 'memory') ?? 'write')
    .split(',')
    .filter((part) => part.includes('write') && !part.includes('inaccessiblemem'));
  if (written.length === 0) return Writes.Nothing;
  return written.every((part) => part.includes('argmem')) ? Writes.Arguments : Writes.Anything;
}

/** Of the runs in which it returns. */
function writesOf(call: Instr): Writes {
  const callee = calleeOf(call);
  return (callee && call.fn.module.get(inferred).get(callee)) ?? stated(call);
}

/** No path from here returns, so what it writes is seen by no code that follows a call of the function. */
const isDeadEnd = ({ successors, last }: Block): boolean =>
  successors.length === 0 && last?.opcode !== Pseudo.ABSTRACT_RETURN;

export function inferWrites(fn: MachineFunction): void {
  if (!hasExactDefinition(fn.module, fn.symbol) || fn.symbol.prologue) return;
  const addresses = new Addresses(fn);
  const entry = entryOf(fn);
  let writes = Writes.Nothing;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = isDeadEnd(block) ? undefined : block.first; mi; mi = mi.next) {
      const written = mi === entry ? [] : writtenThrough(mi);
      if (!written) return;
      for (const pointer of written) {
        const { object } = addresses.of(pointer);
        if (typeof object === 'number' && fn.regs.def(object) === entry) writes = Writes.Arguments;
        else if (typeof object === 'number' || object.kind !== 'frame-object') return;
      }
    }
  }
  fn.module.get(inferred).set(fn.symbol, writes);
}

/** The pointers to all that it writes, if those are known. An atomic access may let another thread write anything. */
export function writtenThrough(mi: Instr): Reg[] | undefined {
  const { opcode } = mi;
  if (isCall(mi)) {
    const writes = writesOf(mi);
    if (writes === Writes.Anything) return undefined;
    return writes === Writes.Nothing ? [] : argumentsOf(mi).filter((reg) => mi.fn.regs.type(reg).element.isPointer);
  }
  if (opcode.hasSideEffects || !mi.hasSimpleAccesses) return undefined;
  if (!opcode.mayStore) return [];
  if (opcode === G.STORE) return [mi.reg(1)];
  return isBlockOperation(mi) ? [mi.reg(0)] : undefined;
}
