// The order of the optimiser's passes. A pass returns whether it changed anything, and most run only after a change that
// could give them work. Nothing repeats more than a fixed number of times.
import { ControlFlow } from '../analysis/control-flow.js';
import { CombinerPass } from '../combine/combiner-pass.js';
import { midLevelCombines } from '../combine/rules/index.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import { MemFlag, type MemOperand } from '../ir/memory.js';
import { removeDeadCode } from '../optimise/dead-code.js';
import { inferWrites } from './calls/effects.js';
import { inlineCalls } from './calls/inline.js';
import { isolateLandings } from './calls/landings.js';
import { calleeOf, callsIn } from './calls/sites.js';
import { loopSelfCalls, markTailCalls } from './calls/tail-calls.js';
import { makeJumpExplicit } from './flow/edges.js';
import { formSelects } from './flow/form-selects.js';
import { formSwitches } from './flow/form-switches.js';
import { cutDeadEnds, simplifyFlow } from './flow/simplify.js';
import { threadJumps } from './flow/thread-jumps.js';
import { hoistLoads } from './loops/hoist-loads.js';
import { rotateLoops } from './loops/rotate.js';
import { addPreheaders } from './loops/shape.js';
import { unrollLoops } from './loops/unroll.js';
import { removeDeadStores } from './memory/dead-stores.js';
import { forwardLoads } from './memory/forward-loads.js';
import { promoteSlots } from './memory/promote-slots.js';
import { splitSlots } from './memory/split-slots.js';
import type { Program } from './program.js';
import { IS_CONSTANT, substitute } from './values/evaluate.js';
import { replaceResult } from './values/leaves.js';
import { numberValues } from './values/number-values.js';
import { propagateConstants } from './values/propagate-constants.js';

/** Runs a pass as the driver does: watched, verified and named if it fails. */
export type PassRunner = <Result>(name: string, fn: MachineFunction, run: (fn: MachineFunction) => Result) => Result;

const combiner = new CombinerPass({
  name: 'mid-level-combiner',
  stage: 'beforeLegalize',
  groups: midLevelCombines,
  sweep: true,
});

function repeat(most: number, round: () => boolean): boolean {
  let count = 0;
  while (count < most && round()) count++;
  return count > 0;
}

/** Gives every edge a branch, and drops the copies and markers that would hide values and slots. */
function normalize(fn: MachineFunction): void {
  for (let block = fn.firstBlock; block; block = block.next) {
    makeJumpExplicit(block);
    for (let mi = block.first; mi; mi = mi.next) {
      if (mi.opcode === Pseudo.LIFETIME_START || mi.opcode === Pseudo.LIFETIME_END) mi.erase();
      else if (mi.opcode === G.COPY && fn.regs.typeIf(mi.reg(0)) && fn.regs.canReplace(mi.reg(0), mi.reg(1)))
        replaceResult(mi, mi.reg(1));
    }
  }
  cutDeadEnds(fn);
}

/** The name of a value of the IR will mean nothing in another function, and nor will what was promised of it. */
function forgetValueNames(fn: MachineFunction): void {
  const isNamed = ({ base }: MemOperand): boolean => base?.kind === 'ir-value';
  const unnamed = (access: MemOperand): MemOperand =>
    isNamed(access) ? access.with({ base: undefined, flags: access.flags & ~MemFlag.Dereferenceable }) : access;
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) if (mi.memory.some(isNamed)) mi.memory = mi.memory.map(unnamed);
  }
}

/** Whatever has not been found constant by now is not. */
function lowerIsConstant(fn: MachineFunction): boolean {
  const all = fn.mayContain(G.INTRINSIC) ? fn.blocks().flatMap((block) => block.instructions()) : [];
  const calls = all.filter((mi) => mi.intrinsic === IS_CONSTANT);
  for (const mi of calls) {
    substitute(fn, mi.reg(0), 0n);
    mi.erase();
  }
  return calls.length > 0;
}

export class FunctionOptimiser {
  /** After a second return from `setjmp`, memory holds what no edge shows. */
  private readonly seesAllPaths: boolean;

  constructor(
    private readonly fn: MachineFunction,
    private readonly program: Program,
    private readonly runner: PassRunner,
  ) {
    this.seesAllPaths = !fn.properties.exposesReturnsTwice;
  }

  /** Brings a function that has just been translated near its real size. */
  prepare(): void {
    this.run('normalize', normalize);
    this.promote();
    this.run('propagate-constants', propagateConstants);
    this.clean();
    forgetValueNames(this.fn);
  }

  optimise(): void {
    // Simplifying may show which function a pointer names, and so allow more inlining.
    let mayInline = true;
    for (let round = 0; round < 3 && mayInline; round++) {
      const hasInlined = this.run('inline', (fn) => inlineCalls(fn, this.program));
      if (!hasInlined && round > 0) break;
      const indirect = callsIn(this.fn).filter((call) => !calleeOf(call));
      if (hasInlined) this.promote();
      this.simplify();
      mayInline = indirect.some((call) => !call.erased && calleeOf(call));
      if (mayInline) this.program.update(this.fn);
    }
    this.run('loop-self-calls', loopSelfCalls);
    if (this.seesAllPaths) {
      repeat(3, () => this.optimiseLoops());
      this.run('dead-stores', removeDeadStores);
    }
    this.clean();
    inferWrites(this.fn);
  }

  /** What would hinder the optimising of its callers waits until they are done. */
  finish(): void {
    if (this.run('lower-is-constant', lowerIsConstant)) this.simplify();
    if (this.run('form-switches', formSwitches)) this.clean();
    repeat(2, () => this.run('form-selects', formSelects) && this.run('simplify-flow', simplifyFlow));
    this.run('mark-tail-calls', markTailCalls);
    this.run('dead-code', removeDeadCode);
    if (this.fn.mayContain(Pseudo.ABSTRACT_LANDING)) this.run('isolate-landings', isolateLandings);
  }

  private run<Result>(name: string, pass: (fn: MachineFunction) => Result): Result {
    return this.runner(name, this.fn, pass);
  }

  /** A slot whose address was kept in another is free once that one has been promoted. */
  private promote(): boolean {
    if (!this.seesAllPaths) return false;
    const round = (): boolean => {
      const promoted = this.run('promote-slots', promoteSlots);
      return this.run('split-slots', splitSlots) ? this.run('promote-slots', promoteSlots) : promoted;
    };
    return repeat(4, round);
  }

  private clean(): void {
    repeat(3, () => {
      this.run('dead-code', removeDeadCode);
      return this.run('simplify-flow', simplifyFlow);
    });
  }

  private simplify(): void {
    this.run('propagate-constants', propagateConstants);
    this.run('simplify-flow', simplifyFlow);
    this.run(combiner.name, (fn) => combiner.run(fn));
    let isStale = this.run('number-values', numberValues);
    this.clean();
    isStale = this.promote() || isStale;
    if (this.seesAllPaths && this.run('forward-loads', forwardLoads)) isStale = true;
    repeat(3, () => {
      if (isStale) this.run('number-values', numberValues);
      if (isStale) this.clean();
      return (isStale = this.seesAllPaths && this.run('thread-jumps', threadJumps));
    });
    if (isStale) this.clean();
  }

  /** Returns whether it unrolled a loop, which may leave another one innermost. */
  private optimiseLoops(): boolean {
    if (ControlFlow.of(this.fn).loops.all.length === 0) return false;
    const hasRotated = repeat(3, () => {
      if (!this.run('rotate-loops', rotateLoops)) return false;
      this.clean();
      return true;
    });
    if (hasRotated) {
      this.run('number-values', numberValues);
      this.clean();
    }
    this.run('add-preheaders', addPreheaders);
    const hasHoisted = this.run('hoist-loads', hoistLoads);
    if (this.run('forward-loads', forwardLoads) || hasHoisted) this.run('number-values', numberValues);
    if (!this.run('unroll-loops', (fn) => unrollLoops(fn, (count) => this.program.spend(count)))) return false;
    this.simplify();
    return true;
  }
}
