// A call that only a return follows needs nothing of its caller's frame, unless an address in that frame has been handed
// out. A function's calls of itself then become a loop, and the others may become jumps.
import { argumentsOf, resultsOf, setTail, signatureOf } from '../../calls/abstract.js';
import { Builder } from '../../ir/builder.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import { addIncoming, cutAfter, incoming, link, removeUnreachable } from '../flow/edges.js';
import { escapingObjects } from '../../alias/addresses.js';
import { isInterposable } from '../symbols.js';
import { isLeaf } from '../values/leaves.js';
import { areOfOneKind, calleeOf, callsIn, dependsOnFrame, entryOf, fitsEntry } from './sites.js';

/** Whether the function returns just what the call gives, or nothing. */
function isLast(call: Instr): boolean {
  const { fn, block, next } = call;
  const exit = next?.opcode === G.BR ? next.object(0, 'block').firstNonPhi : next;
  if (exit?.opcode !== Pseudo.ABSTRACT_RETURN) return false;
  const returned = exit.regs(0).map((reg) => {
    const def = fn.regs.def(reg);
    return def?.opcode.isPhi && def.block === exit.block && exit !== next ? incoming(def, block) : reg;
  });
  if (returned.length === 0) return true;
  const [own, other] = [signatureOf(entryOf(fn)).result, signatureOf(call).result];
  if (!own || !other || own.extension !== other.extension || !own.inRegister !== !other.inRegister) return false;
  const isPassedOn = (reg: Reg, i: number): boolean =>
    reg === call.reg(i) && areOfOneKind(own.parts[i], other.parts[i]) && own.parts[i].offset === other.parts[i].offset;
  return returned.length === call.numDefs && returned.every(isPassedOn);
}

function isFramePrivate(fn: MachineFunction): boolean {
  if (dependsOnFrame(fn) || signatureOf(entryOf(fn)).args.some(({ byValue }) => byValue)) return false;
  return escapingObjects(fn).size === 0;
}

function tailCallsAmong(fn: MachineFunction, calls: readonly Instr[]): Instr[] {
  const isAllowed = fn.symbol.attributes.get('disable-tail-calls') !== 'true';
  const last = isAllowed ? calls.filter((call) => isLast(call) && !signatureOf(call).keepsFrame) : [];
  return last.length > 0 && isFramePrivate(fn) ? last : [];
}

export function loopSelfCalls(fn: MachineFunction): boolean {
  const entry = entryOf(fn);
  const isOwn = (call: Instr): boolean => calleeOf(call) === fn.symbol && fitsEntry(call, entry);
  const calls = isInterposable(fn.module, fn.symbol) ? [] : tailCallsAmong(fn, callsIn(fn).filter(isOwn));
  if (calls.length === 0) return false;

  let start = entry.next;
  while (start && isLeaf(start)) start = start.next;
  const header = fn.entry.splitAt(start);
  const b = new Builder(fn).before(entry);
  link(b.at(fn.entry), header);
  const phis = resultsOf(entry).map((parameter) => {
    const phi = b.at(header, header.first).insert(G.PHI, [fn.regs.type(parameter)]);
    fn.regs.replaceUses(parameter, phi.reg(0));
    return addIncoming(phi, parameter, fn.entry);
  });
  for (const call of calls) {
    cutAfter(call);
    argumentsOf(call).forEach((argument, i) => addIncoming(phis[i], argument, call.block));
    link(b.before(call), header);
    call.erase();
  }
  removeUnreachable(fn);
  return true;
}

/** Each gets a return of its own, which the target drops if it makes the call a jump. */
export function markTailCalls(fn: MachineFunction): void {
  const calls = callsIn(fn);
  const required = calls.filter((call) => signatureOf(call).tail === 'must');
  const optional = tailCallsAmong(
    fn,
    calls.filter((call) => !signatureOf(call).tail),
  );
  for (const call of optional) setTail(call, 'may');
  const returnsValue = signatureOf(entryOf(fn)).result !== undefined;
  for (const call of [...required, ...optional]) {
    const b = new Builder(fn).before(call.block.last as Instr);
    cutAfter(call);
    b.at(call.block).insert(Pseudo.ABSTRACT_RETURN, returnsValue ? resultsOf(call) : []);
  }
  removeUnreachable(fn);
}
