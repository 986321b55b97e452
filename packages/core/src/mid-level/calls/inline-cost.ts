// Decides which calls to inline. A callee costs what is left of it once the call's constant arguments have been
// propagated, less what the call itself costs.
import { argumentsOf, resultsOf, signatureOf } from '../../calls/abstract.js';
import { treatmentOf } from '../../contracts/support.js';
import { handlerOf } from '../../ir/exceptions.js';
import type { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { Reg } from '../../ir/register.js';
import type { GlobalSymbol } from '../../ir/symbols.js';
import { costOf, isUnique } from '../cost.js';
import { Addresses, usedObjects } from '../../alias/addresses.js';
import { isInterposable } from '../symbols.js';
import { type Constant, constantIn } from '../values/evaluate.js';
import { Solver } from '../values/propagate-constants.js';
import { callHas, dependsOnFrame, entryOf, fitsEntry, isCall } from './sites.js';

/** In the units of `costOf`. */
const THRESHOLDS = { small: 4, cold: 8, usual: 25, hinted: 50, inLoop: 80, lastCall: 600 };
/** A callee of more than this many times its threshold is not tried with the call's arguments. */
const MOST_SHRINKAGE = 5;
/** What it is worth that a call through an argument becomes a direct one. */
const KNOWN_CALLEE = 60;
/** In bytes. Inlined frames do not share room, and recursion multiplies them. */
const LARGEST_FRAME = { callee: 1024, together: 4096 };

/** These say how a function is placed, entered and left, and nothing of the code between. */
const OF_THE_FRAME =
  /^(align|alignstack|disable-tail-calls|frame-pointer|implicit-section-name|nounwind|uwtable|warn-stack-size|ssp.*|stack-protector-.*|target-(cpu|features))$/;

/** What the inliner needs to know of a body, as caller or as callee. */
export class Summary {
  size = 0;
  frameSize = 0;
  isRecursive = false;
  hasGuaranteedTailCall = false;
  /** It has an instruction of which there may be only one. */
  isUnique = false;
  /** It depends on having a frame of its own. */
  needsFrame: boolean;
  /** That of its landings. A function has only one. */
  personality: GlobalSymbol | undefined = undefined;
  private hasCalls = false;

  constructor(readonly fn: MachineFunction) {
    const { symbol } = fn;
    const objects = usedObjects(fn);
    for (const { size } of objects) this.frameSize += size;
    const hasGuard = objects.length > 0 && symbol.mayProtectStack;
    this.needsFrame =
      dependsOnFrame(fn) || hasGuard || symbol.personality !== undefined || symbol.prologue !== undefined;
    for (let block = fn.firstBlock; block; block = block.next) {
      if (block.address) this.needsFrame = true;
      for (let mi = block.first; mi; mi = mi.next) {
        this.size += costOf(mi);
        this.isUnique ||= isUnique(mi);
        if (mi.opcode === Pseudo.ABSTRACT_LANDING) this.personality ??= handlerOf(mi).personality;
        if (!isCall(mi)) continue;
        this.hasCalls = true;
        this.isRecursive ||= mi.objectIf(mi.numDefs, 'symbol')?.symbol === symbol;
        this.hasGuaranteedTailCall ||= signatureOf(mi).tail === 'must';
      }
    }
  }

  /** Whether some call of it could be inlined. */
  get isCandidate(): boolean {
    const { symbol, module } = this.fn;
    return (
      !this.needsFrame && !this.isRecursive && !symbol.attributes.has('noinline') && !isInterposable(module, symbol)
    );
  }

  /** Features decide how vectors cross calls, so a callee with fewer may bring no call along. */
  suits(caller: MachineFunction): boolean {
    const { subtarget, symbol, machine } = this.fn;
    if (subtarget !== caller.subtarget) {
      const { features } = caller.subtarget;
      if (![...subtarget.features].every((name) => features.has(name))) return false;
      const differs = (name: string, isOn: boolean): boolean => !isOn && features.has(name);
      if (
        [...subtarget.requested].some(([name, isOn]) => differs(name, isOn)) &&
        !symbol.attributes.has('alwaysinline')
      )
        return false;
      if (features.size > subtarget.features.size && this.hasCalls) return false;
    }
    const [own, other] = [symbol.attributes, caller.symbol.attributes];
    if (own === other) return true;
    const matters = (name: string): boolean =>
      name.includes('fp-math') ||
      (own.has(name) &&
        !OF_THE_FRAME.test(name) &&
        (treatmentOf(machine, 'functionAttributes', name) ?? 'hint') !== 'hint');
    return [...own.keys(), ...other.keys()].every((name) => own.get(name) === other.get(name) || !matters(name));
  }
}

export interface CallSite {
  readonly call: Instr;
  /** How often it runs in one call of its function. */
  readonly frequency: number;
  /** Nothing else refers to the callee, which will then go. */
  readonly isLast: boolean;
}

export function shouldInline(site: CallSite, caller: Summary, callee: Summary): boolean {
  const { call, isLast } = site;
  const { attributes, tail } = signatureOf(call);
  if (!callee.isCandidate || attributes?.has('noinline') || (callee.isUnique && !isLast)) return false;
  if ((tail === 'must' && callee.hasGuaranteedTailCall) || !fitsEntry(call, entryOf(callee.fn))) return false;
  const personality = caller.personality ?? caller.fn.symbol.personality;
  if (!callee.suits(caller.fn) || (personality && (callee.personality ?? personality) !== personality)) return false;
  if (callHas(call, 'alwaysinline')) return true;
  const { frameSize } = callee;
  if (frameSize > LARGEST_FRAME.callee || (frameSize > 0 && caller.frameSize + frameSize > LARGEST_FRAME.together))
    return false;
  const allowed = thresholdOf(site) + costOf(call);
  return callee.size <= allowed || (callee.size <= allowed * MOST_SHRINKAGE && costAt(call, callee.fn) <= allowed);
}

function thresholdOf({ call, frequency, isLast }: CallSite): number {
  const isCold = frequency < 1 / 50 || callHas(call, 'cold');
  if (isLast && !(isCold && callHas(call, 'noreturn'))) return THRESHOLDS.lastCall;
  if (call.fn.symbol.isOptimisedForSize) return THRESHOLDS.small;
  if (isCold) return THRESHOLDS.cold;
  if (frequency >= 4) return THRESHOLDS.inLoop;
  return callHas(call, 'inlinehint') ? THRESHOLDS.hinted : THRESHOLDS.usual;
}

/** Accesses to the caller's variables are free, as those will be promoted to registers. */
function costAt(call: Instr, callee: MachineFunction): number {
  const [outer, inner] = [new Addresses(call.fn), new Addresses(callee)];
  const parameters = resultsOf(entryOf(callee));
  const constants = new Map<Reg, Constant>();
  const variables = new Set<Reg>();
  argumentsOf(call).forEach((argument, i) => {
    const value = constantIn(call.fn, argument);
    if (value !== undefined) constants.set(parameters[i], value);
    else if (call.fn.regs.def(outer.of(argument).base)?.opcode === G.FRAME_INDEX) variables.add(parameters[i]);
  });
  if (constants.size + variables.size === 0) return Infinity;
  const solver = new Solver(callee, constants);
  let cost = 0;
  for (const block of solver.reached) {
    for (let mi = block.first; mi; mi = mi.next) {
      const isAccess = mi.opcode === G.LOAD || mi.opcode === G.STORE;
      if (solver.isSettled(mi) || (isAccess && variables.has(inner.of(mi.reg(1)).base))) continue;
      cost += costOf(mi);
      if (mi.opcode === Pseudo.ABSTRACT_CALL && solver.valueOf(mi.reg(mi.numDefs)) !== undefined) cost -= KNOWN_CALLEE;
    }
  }
  return cost;
}
