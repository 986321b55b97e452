// Makes the function that the back end compiles: a copy of an optimised one, with its calls lowered by the target. The
// copy has no trace of the registers, blocks and frame objects that the optimiser has used up.
import { ControlFlow } from '../../analysis/control-flow.js';
import { argumentsOf, resultsOf, signatureOf, withRegs } from '../../calls/abstract.js';
import { checkCallee } from '../../calls/callee-attributes.js';
import { buildLanding, buildResume, buildSelector } from '../../calls/unwinding.js';
import type { CallValue } from '../../contracts/call-lowering.js';
import { Builder } from '../../ir/builder.js';
import { handlerOf, typeIn } from '../../ir/exceptions.js';
import { MachineFunction } from '../../ir/function.js';
import { G, Pseudo } from '../../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../../ir/instr.js';
import { NO_REG, type Reg } from '../../ir/register.js';
import { Copier } from '../copy.js';
import { type CondBranch, condBranchOf, link } from '../flow/edges.js';
import { calleeOf, entryOf } from './sites.js';

export function lowerCalls(original: MachineFunction): MachineFunction {
  const fn = new MachineFunction(original.module, original.symbol);
  fn.frame.maxAlign = Number(fn.symbol.attributes.get('alignstack') ?? 1);
  fn.frame.frameAddressTaken = original.frame.frameAddressTaken;
  fn.frame.returnAddressTaken = original.frame.returnAddressTaken;
  fn.properties.exposesReturnsTwice = original.properties.exposesReturnsTwice;
  new Lowering(original, new Builder(fn)).run();
  return fn;
}

class Lowering {
  private readonly copier: Copier;

  constructor(
    private readonly original: MachineFunction,
    private readonly b: Builder,
  ) {
    this.copier = new Copier(original, b);
  }

  run(): void {
    const { original, b, copier } = this;
    copier.copyFrame();
    for (const block of original.blocks()) {
      const copy = block === original.entry ? b.fn.entry : b.fn.createBlock();
      copy.name = block.name;
      copy.address = block.address;
      copier.blocks.set(block, copy);
    }
    for (const block of ControlFlow.of(original).reversePostOrder) {
      b.at(copier.block(block));
      for (let mi = block.first; mi && this.lower(mi);) mi = mi.next;
      if (b.block === copier.block(block)) copier.copyEdges(block);
    }
  }

  /** Returns false after a tail call or a landing, which takes the place of the rest of the block. */
  private lower(mi: Instr): boolean {
    const { b, copier } = this;
    const { calls } = b.fn;
    b.position = mi.position;
    b.debugLocation = mi.debugLocation;
    if (mi.opcode === Pseudo.ABSTRACT_CALL) return !this.lowerCall(mi);
    if (mi.opcode === Pseudo.ABSTRACT_LANDING) {
      this.lowerLanding(mi);
      return false;
    }
    if (mi.opcode === Pseudo.ABSTRACT_RESUME) buildResume(b, copier.reg(mi.reg(0)), copier.reg(mi.reg(1)));
    else if (mi.opcode === Pseudo.ABSTRACT_SELECTOR) buildSelector(b, copier.reg(mi.reg(0)), typeIn(mi, 1));
    else if (mi.opcode === Pseudo.ABSTRACT_ENTRY) {
      const signature = signatureOf(mi);
      calls.lowerEntry(b, { ...signature, args: this.valuesIn(signature.args, resultsOf(mi)) });
    } else if (mi.opcode === Pseudo.ABSTRACT_RETURN) {
      calls.lowerReturn(b, this.resultIn(entryOf(mi.fn), mi.regs(0)));
    } else if (mi.opcode !== G.VASTART || !calls.lowerVaStart?.(b, copier.reg(mi.reg(0)))) copier.copy(mi);
    return true;
  }

  private lowerCall(mi: Instr): boolean {
    const { b } = this;
    const signature = signatureOf(mi);
    const known = calleeOf(mi);
    if (known) checkCallee(b.fn.module, known, mi.position);
    const pointer = mi.reg(mi.numDefs);
    const isJump = b.fn.calls.lowerCall(b, {
      ...signature,
      callee: pointer === NO_REG ? mi.object(mi.numDefs, 'symbol') : this.copier.reg(pointer),
      args: this.valuesIn(signature.args, argumentsOf(mi)),
      result: this.resultIn(mi, resultsOf(mi)),
    });
    let call = mi.has(InstrFlag.NoMerge) ? b.block.last : undefined;
    while (call && !call.opcode.isCall) call = call.prev;
    if (call) call.flags |= InstrFlag.NoMerge;
    return isJump;
  }

  /** Requires that it be isolated. */
  private lowerLanding(mi: Instr): void {
    const { b, copier } = this;
    const { ifTrue, ifFalse } = condBranchOf(mi.block) as CondBranch;
    const { block, exception, selector } = buildLanding(b, handlerOf(mi));
    link(b, copier.block(ifFalse));
    b.at(block).copy(copier.reg(mi.reg(1)), exception);
    b.copy(copier.reg(mi.reg(2)), selector);
    link(b, copier.block(ifTrue));
  }

  private resultIn(described: Instr, regs: readonly Reg[]): CallValue | undefined {
    const { result } = signatureOf(described);
    return result && this.valuesIn([result], regs)[0];
  }

  /** Values of these shapes, in the copies of `regs`. */
  private valuesIn(shapes: readonly CallValue[], regs: readonly Reg[]): CallValue[] {
    const isUnused = ({ parts }: CallValue): boolean =>
      parts.every(({ reg }) => this.original.regs.useCount(reg) === 0);
    const described = withRegs(shapes, regs).map((value) => ({ ...value, unused: isUnused(value) }));
    return withRegs(
      described,
      regs.map((reg) => this.copier.reg(reg)),
    );
  }
}
