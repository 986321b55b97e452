// Completes the call frame information, once every instruction is in its final place. It adds no code.
//
// Until now, an instruction of an epilogue has carried its effect on the frame as operands, so that tail merging, block
// placement and the filling of delay slots need know nothing of it. Those become directives here. And since an unwinder
// reads directives in the order of addresses, not of execution, each block that does not start as its neighbour ends
// restates the difference.
import { reversePostOrder } from '../analysis/order.js';
import { needsUnwindInfo } from '../contracts/frame-attributes.js';
import { type FrameLowering, entryDepthOf } from '../contracts/frame-lowering.js';
import type { Pass } from '../contracts/pass.js';
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import type { CfiDirective } from '../ir/operand.js';
import { type UnwindState, directivesBetween, stateAfter, stateAfterEffect } from '../ir/unwind-state.js';

export const describeFrames: Pass = {
  name: 'describe-frames',
  run(fn) {
    const { frame } = fn.machine.target;
    if (frame && hasCallFrameInformation(fn)) new FrameDescriber(fn, frame).run();
  },
};

const hasCallFrameInformation = (fn: MachineFunction): boolean =>
  needsUnwindInfo(fn) || fn.module.debugInfo !== undefined;

/**
 * Records, for unwinders, what an instruction outside the prologue does to the frame. Code that borrows stack for a
 * moment can use two directives that suit any frame, and are dropped where the frame pointer makes them needless:
 * `adjust_cfa_offset` when it lowers the stack pointer by `offset`, which also forgets the slots that it releases, and
 * `rel_offset` when it stores `register` at `offset` from the stack pointer.
 */
export function addFrameEffect(mi: Instr, effect: CfiDirective): void {
  const { fn } = mi;
  if (hasCallFrameInformation(fn) && fn.machine.target.frame?.describesEpilogues?.(fn) !== false) mi.addObject(effect);
}

interface BlockStates {
  readonly onEntry: UnwindState;
  /** After its last directive. The effects of terminators and their delay slots show only in its successors. */
  described: UnwindState;
}

class FrameDescriber {
  private readonly b: Builder;
  /** By block id. */
  private readonly states: (BlockStates | undefined)[];
  /** Directives that core does not write show that their author has seen to the order of blocks. */
  private isForeign = false;

  constructor(
    private readonly fn: MachineFunction,
    private readonly lowering: FrameLowering,
  ) {
    this.b = new Builder(fn);
    this.states = new Array<BlockStates | undefined>(fn.blockLimit).fill(undefined);
  }

  run(): void {
    const { b, fn, lowering, states } = this;
    let described: UnwindState = {
      register: lowering.stackPointer,
      offset: entryDepthOf(lowering),
      saved: new Map(),
      isSigned: false,
    };
    states[fn.entry.id] = { onEntry: described, described };
    for (const block of reversePostOrder(fn)) {
      const onExit = this.walk(block, states[block.id] as BlockStates);
      for (const { id } of block.successors) states[id] ??= { onEntry: onExit, described: onExit };
    }
    for (let block = fn.firstBlock; block; block = block.next) {
      const own = states[block.id];
      // What never runs needs no description, but must not spoil that of others.
      if (!own) described = this.walkUnreachable(block, described);
      else if (block.first) {
        if (!this.isForeign) this.describeChange(b.at(block, block.first), described, own.onEntry);
        described = own.described;
      }
    }
  }

  private walkUnreachable(block: Block, described: UnwindState): UnwindState {
    const states = { onEntry: described, described };
    this.walk(block, states);
    return states.described;
  }

  /** Returns the state in which the block's successors start. */
  private walk(block: Block, states: BlockStates): UnwindState {
    let state = states.onEntry;
    let isLeaving = false;
    for (let mi = block.first, next; mi; mi = next) {
      const { opcode } = mi;
      next = mi.next;
      isLeaving ||= opcode.isTerminator;
      if (opcode === Pseudo.CFI_INSTRUCTION) {
        const directive = mi.objectIf(0, 'cfi');
        states.described = state = this.known(directive && stateAfter(state, directive)) ?? state;
        continue;
      }
      if (mi.numOperands > opcode.operands.length) state = this.takeEffects(mi, state);
      if (state === states.described || isLeaving || next?.has(InstrFlag.Bundled)) continue;
      this.describeChange(this.b.at(block, next), states.described, state);
      states.described = state;
    }
    return state;
  }

  private takeEffects(mi: Instr, before: UnwindState): UnwindState {
    let state = before;
    for (let i = mi.opcode.operands.length; i < mi.numOperands; i++) {
      const effect = mi.objectIf(i, 'cfi');
      if (!effect) continue;
      const after = stateAfterEffect(state, effect, this.lowering.stackPointer);
      if (!after) throw this.fn.error(mi, `'${effect.directive}' cannot be the effect of an instruction`);
      state = after;
      mi.removeOperand(i--);
    }
    return state;
  }

  private known(state: UnwindState | undefined): UnwindState | undefined {
    this.isForeign ||= !state;
    return state;
  }

  private describeChange(b: Builder, from: UnwindState, to: UnwindState): void {
    if (from !== to) for (const directive of directivesBetween(from, to)) b.insert(Pseudo.CFI_INSTRUCTION, [directive]);
  }
}
