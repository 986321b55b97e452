// Branches, traps and the stack pointer.
import { type Block, G, type Instr, type Opcode, RegFlag, s32, s64 } from '@gisel/core';
import { type Expansion, type Rewriter, type RuleBook, eraseWithDeadSources, needs } from '@gisel/core/target';
import { Pointer } from '../address-spaces.js';
import { Trap } from '../finish/traps.js';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { AG } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { STACK_POINTER, sgpr } from '../registers.js';
import { HiddenArgument, loadHiddenArgument } from './hidden-arguments.js';
import { CONDITIONS } from './values.js';

export function controlRules({ on, intrinsic }: RuleBook, gpu: Gpu): void {
  on(G.BR).legal();
  on(G.BRCOND).legal({ condition: CONDITIONS });
  intrinsic('llvm.amdgcn.if', divergentBranch(Op.SI_IF));
  intrinsic('llvm.amdgcn.else', divergentBranch(Op.SI_ELSE));
  intrinsic('llvm.amdgcn.loop', divergentBranch(Op.SI_LOOP));

  const hasHandler = gpu.subtarget.machine.triple.system === 'amdhsa' && gpu.subtarget.has('trap-handler');
  on(G.TRAP, G.UBSANTRAP).custom(hasHandler ? callHandler : endProgram);
  on(G.DEBUGTRAP).custom((b, mi) => {
    if (hasHandler) b.insert(Op.S_TRAP, [Trap.Breakpoint]);
    else b.fn.warn(mi, 'there is no trap handler, so the breakpoint is left out');
  });
  on(G.READCYCLECOUNTER).legal({ value: s64 });
  on(G.PREFETCH).custom((_, mi) => mi.erase());
  // Advice on how to interleave instructions, which the scheduler does not take.
  for (const name of ['sched.group.barrier', 'iglp.opt']) intrinsic(`llvm.amdgcn.${name}`, (_, mi) => mi.erase());

  on(G.DYN_STACKALLOC).legal({ value: Pointer.private, size: s32 }).clamp('size', s32);
  on(G.STACKSAVE).custom((b, mi) => b.insert(AG.WAVE_ADDRESS, [mi.reg(0), STACK_POINTER]), { value: Pointer.private });
  on(G.STACKRESTORE).legal({ value: Pointer.private });
}

/** The intrinsic and the branch on its first result become one instruction, which jumps when no lane takes the branch. */
function divergentBranch(opcode: Opcode): Expansion {
  return (b, mi) => {
    const { regs } = b.fn;
    const onlyUser = (def: Instr): Instr | undefined =>
      regs.hasOneUse(def.reg(0)) ? regs.users(def.reg(0))[0] : undefined;
    const user = onlyUser(mi);
    const negation = user?.opcode === G.XOR && b.unsignedConstant(user.reg(2)) === 1n ? user : undefined;
    const branch = negation ? onlyUser(negation) : user;
    needs(
      branch?.opcode === G.BRCOND && branch.block === mi.block,
      'its condition to be used only by the branch that ends its block',
    );
    const jump = branch.next;
    const otherwise = jump?.opcode === G.BR ? jump.object(0, 'block') : !jump && mi.block.next;
    needs(otherwise, 'a block to go to if the branch is not taken');
    const targets: Block[] = [branch.object(1, 'block'), otherwise];
    const [taken, skipped] = negation ? targets.reverse() : targets;
    const masks = [...mi.regs(1, mi.numDefs), ...mi.regs(mi.numDefs + 1)];
    b.before(branch).insert(opcode, [...masks, skipped]);
    if (jump) jump.setObject(0, taken);
    else b.branch(taken);
    for (const mask of masks) regs.setClass(mask, gpuOf(b.fn.subtarget).laneMaskClass);
    branch.erase();
    if (negation) eraseWithDeadSources(negation);
  };
}

/** Before GFX9 the handler cannot find the queue by itself. */
function callHandler(b: Rewriter): void {
  if (gpuOf(b.fn.subtarget).gen >= Gen.GFX9) {
    b.insert(Op.S_TRAP, [Trap.Abort]);
    return;
  }
  const queue = b.copy(sgpr(0, 2), loadHiddenArgument(b, Pointer.constant, HiddenArgument.Queue));
  b.insert(Op.S_TRAP, [Trap.Abort]).addReg(queue, RegFlag.Implicit);
}

/** The wave ends only if some lane has really come here. */
function endProgram(b: Rewriter, mi: Instr): void {
  const { block, next } = mi;
  if (!next && block.successors.length === 0) {
    b.insert(Op.S_ENDPGM, [0]);
    return;
  }
  if (next) block.addSuccessor(block.splitAt(next));
  const end = b.fn.createBlock();
  b.insert(Op.S_CBRANCH_EXECNZ, [end]);
  block.addSuccessor(end);
  b.at(end).insert(Op.S_ENDPGM, [0]);
}
