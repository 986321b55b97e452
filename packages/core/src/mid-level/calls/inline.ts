// Replaces calls by the bodies of their callees.
import { ControlFlow } from '../../analysis/control-flow.js';
import { argumentsOf, resultsOf, setTail, signatureOf } from '../../calls/abstract.js';
import type { MemoryShape } from '../../contracts/call-lowering.js';
import { Builder } from '../../ir/builder.js';
import { handlerOf, landingOf } from '../../ir/exceptions.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { s8 } from '../../ir/llt.js';
import { MemFlag, MemOperand } from '../../ir/memory.js';
import type { Reg } from '../../ir/register.js';
import type { GlobalFunction } from '../../ir/symbols.js';
import { Copier } from '../copy.js';
import { costOf } from '../cost.js';
import { link, removeUnreachable } from '../flow/edges.js';
import type { Program } from '../program.js';
import { Join, unwindToHandler } from './landings.js';
import { calleeOf, callsIn, entryOf, isCall } from './sites.js';
import { inlinedLocations } from './inline-locations.js';
import { Summary, shouldInline } from './inline-cost.js';

/** A caller of this size takes in only what adds little to it, and what it must. */
const LARGE_CALLER = 6000;

const DEEPEST = 16;

interface Pending {
  readonly call: Instr;
  readonly frequency: number;
  /** The functions whose inlining has brought it here. A cycle of calls is not gone round twice. */
  readonly within: readonly GlobalFunction[];
}

export function inlineCalls(fn: MachineFunction, program: Program): boolean {
  const calls = callsIn(fn).filter((call) => program.summaryOf(calleeOf(call))?.isCandidate);
  if (calls.length === 0) return false;
  const { frequencies } = ControlFlow.of(fn);
  const caller = new Summary(fn);
  let changed = false;
  // Later calls go first, so that no instruction moves to a new block twice.
  const pending = calls.map((call): Pending => ({ call, frequency: frequencies.of(call.block), within: [fn.symbol] }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { call, frequency, within } = next;
    const callee = program.summaryOf(calleeOf(call));
    if (!callee || within.includes(callee.fn.symbol) || within.length > DEEPEST) continue;
    const { symbol } = callee.fn;
    const isLast = program.hasOneReference(symbol);
    if (caller.size > LARGE_CALLER && callee.size > 2 * costOf(call) && !symbol.attributes.has('alwaysinline'))
      continue;
    if (!shouldInline({ call, frequency, isLast }, caller, callee) || !program.spend(callee.fn)) continue;
    const brought = inline(call, callee.fn);
    program.noteInlined(fn, callee.fn);
    caller.size += callee.size;
    caller.frameSize += callee.frameSize;
    caller.personality ??= callee.personality;
    changed = true;
    // An optimised callee has weighed its own calls.
    if (program.isOptimised(symbol) || brought.size === 0) continue;
    const [inner, path] = [ControlFlow.of(callee.fn).frequencies, [...within, symbol]];
    for (const [original, copy] of brought)
      pending.push({ call: copy, frequency: frequency * inner.of(original.block), within: path });
  }
  if (changed) removeUnreachable(fn);
  return changed;
}

/** Returns the copy of each of the callee's calls. */
function inline(call: Instr, callee: MachineFunction): Map<Instr, Instr> {
  const { fn, block } = call;
  const b = new Builder(fn).before(call);
  const { debugInfo } = fn.module;
  const copier = new Copier(callee, b, debugInfo && inlinedLocations(debugInfo, call, callee));
  const entry = entryOf(callee);
  const parameters = resultsOf(entry);
  const objects = signatureOf(entry).args.flatMap(({ parts, byValue }) => parts.map(() => byValue));
  argumentsOf(call).forEach((argument, i) => {
    const object = objects[i];
    copier.regs.set(parameters[i], object ? copyObject(b, argument, object) : argument);
  });
  copier.copyFrame();

  const landing = landingOf(call);
  landing?.erase();
  const rest = block.splitAt(call.next);
  call.erase();
  const join = new Join(rest, resultsOf(call), landing ? resultsOf(landing) : []);
  let last = block;
  for (const original of callee.blocks()) copier.blocks.set(original, (last = fn.createBlock(last)));
  link(b.at(block), copier.block(callee.entry));

  const calls = new Map<Instr, Instr>();
  for (let original = callee.firstBlock; original; original = original.next) {
    b.at(copier.block(original));
    for (let mi = original.first; mi; mi = mi.next) {
      if (mi.opcode === Pseudo.ABSTRACT_RETURN)
        join.returnFrom(
          b,
          mi.regs(0).map((reg) => copier.reg(reg)),
        );
      else if (landing && mi.opcode === Pseudo.ABSTRACT_RESUME)
        join.unwindFrom(b, copier.reg(mi.reg(0)), copier.reg(mi.reg(1)));
      else if (isCall(mi)) calls.set(mi, copier.copy(mi));
      else if (mi !== entry) copier.copy(mi);
    }
    copier.copyEdges(original);
  }
  // The frame that such a call was to replace is no more.
  for (const inner of calls.values()) if (signatureOf(inner).tail) setTail(inner, undefined);
  if (landing) for (const inner of [...calls.values()].reverse()) unwindToHandler(inner, handlerOf(landing), join);
  return calls;
}

/** The callee may write to an argument that it gets by value. */
function copyObject(b: Builder, source: Reg, { size, align }: MemoryShape): Reg {
  const { frame, machine } = b.fn;
  const type = b.typeOf(source);
  const { addressSpace } = type;
  const copy = b.frameIndex(type, frame.createObject(Math.max(size, 1), align));
  const access = (flags: MemFlag): MemOperand => new MemOperand({ flags, type: s8, baseAlign: align, addressSpace });
  const count = b.constant(machine.dataLayout.indexType(addressSpace), size);
  b.insert(G.MEMCPY, [copy, source, count, 0]).setMemory(access(MemFlag.Store), access(MemFlag.Load));
  return copy;
}
