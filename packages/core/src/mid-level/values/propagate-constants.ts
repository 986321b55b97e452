// Sparse conditional constant propagation (Wegman and Zadeck). A block counts only once a branch can reach it, and a
// value is constant until shown otherwise, so each value and each branch is looked at again at most once.
import type { Block } from '../../ir/block.js';
import type { MachineFunction } from '../../ir/function.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import { FIRST_VIRTUAL, type Reg, virtualIndex } from '../../ir/register.js';
import { isCall } from '../calls/sites.js';
import { incoming } from '../flow/edges.js';
import { type Constant, type Valuation, evaluate, isSameConstant, substitute, targetFor } from './evaluate.js';

/** For a value, that it is no constant; for a block, that it may go to any successor. */
const VARIES = null;

export class Solver {
  readonly reached = new Set<Block>();
  readonly valueOf: Valuation;
  /** By virtual register. None until its definition has been met. */
  private readonly values: (Constant | typeof VARIES | undefined)[];
  /** By block id: where it goes. */
  private readonly exits: (Block | typeof VARIES | undefined)[];
  private readonly newEdges: [from: Block, to: Block][] = [];
  private readonly lowered: Reg[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly parameters: ReadonlyMap<Reg, Constant> = new Map(),
  ) {
    this.values = new Array<Constant | undefined>(fn.regs.count).fill(undefined);
    this.exits = new Array<Block | undefined>(fn.blockLimit).fill(undefined);
    this.valueOf = this.lookUp.bind(this);
    this.enter(fn.entry);
    do {
      for (let reg = this.lowered.pop(); reg; reg = this.lowered.pop()) this.revisitUsers(reg);
      const edge = this.newEdges.pop();
      if (edge) this.follow(...edge);
    } while (this.newEdges.length + this.lowered.length > 0);
  }

  /** Whether it needs no code: its result is a constant, or its branch is decided. */
  isSettled(mi: Instr): boolean {
    if (mi.opcode.isBranch) return this.exits[mi.block.id] !== VARIES;
    return mi.opcode.isRemovable && mi.isDef(0) && this.lookUp(mi.reg(0)) !== undefined;
  }

  private lookUp(reg: Reg): Constant | undefined {
    return reg < FIRST_VIRTUAL ? undefined : (this.values[virtualIndex(reg)] ?? undefined);
  }

  private follow(from: Block, to: Block): void {
    for (let phi = to.first; phi?.opcode.isPhi; phi = phi.next) {
      if (this.values[virtualIndex(phi.reg(0))] !== VARIES) this.meet(phi.reg(0), this.lookUp(incoming(phi, from)));
    }
    if (!this.reached.has(to)) this.enter(to);
  }

  private enter(block: Block): void {
    this.reached.add(block);
    for (let mi = block.firstNonPhi; mi; mi = mi.next) this.visit(mi);
  }

  private revisitUsers(reg: Reg): void {
    for (const user of this.fn.regs.users(reg)) {
      if (!this.reached.has(user.block)) continue;
      if (!user.opcode.isPhi) this.visit(user);
      else if (this.values[virtualIndex(user.reg(0))] !== VARIES && this.receives(user, reg))
        this.meet(user.reg(0), undefined);
    }
  }

  private receives(phi: Instr, reg: Reg): boolean {
    for (let i = 1; i < phi.numOperands; i += 2) {
      const exit = phi.reg(i) === reg ? this.exits[phi.object(i + 1, 'block').id] : undefined;
      if (exit === VARIES || exit === phi.block) return true;
    }
    return false;
  }

  private visit(mi: Instr): void {
    if (mi.opcode.isBranch) {
      if (!mi.prev?.opcode.isBranch) this.visitBranch(mi);
      return;
    }
    for (let i = 0; i < mi.numOperands && mi.isDef(i); i++) {
      const reg = mi.reg(i);
      if (reg >= FIRST_VIRTUAL && this.values[virtualIndex(reg)] !== VARIES)
        this.meet(reg, evaluate(mi, this.valueOf, i) ?? this.parameters.get(reg));
    }
  }

  private visitBranch(branch: Instr): void {
    const { block } = branch;
    const old = this.exits[block.id];
    const target = old === VARIES ? VARIES : (targetFor(branch, this.valueOf) ?? VARIES);
    if (target === old) return;
    this.exits[block.id] = target;
    for (const successor of target ? [target] : block.successors)
      if (successor !== old) this.newEdges.push([block, successor]);
  }

  private meet(reg: Reg, value: Constant | undefined): void {
    const old = this.values[virtualIndex(reg)];
    if (old === undefined) this.values[virtualIndex(reg)] = value ?? VARIES;
    else if (old !== VARIES && (value === undefined || !isSameConstant(old, value))) {
      this.values[virtualIndex(reg)] = VARIES;
      this.lowered.push(reg);
    }
  }
}

/** Branches on the constants are left for `simplifyFlow` to fold. */
export function propagateConstants(fn: MachineFunction): boolean {
  const { reached, valueOf } = new Solver(fn);
  let changed = false;
  for (const block of reached) {
    for (let mi = block.first; mi; mi = mi.next) {
      for (let i = 0; i < mi.numOperands && mi.isDef(i); i++) {
        const value = valueOf(mi.reg(i));
        if (value !== undefined && substitute(fn, mi.reg(i), value)) changed = true;
      }
      if (isCall(mi)) nameCallee(mi);
    }
  }
  return changed;
}

/** Makes a call through the address of a function a direct one. */
export function nameCallee(call: Instr): void {
  const address = call.fn.regs.def(call.reg(call.numDefs));
  const callee = address?.opcode === G.GLOBAL_VALUE ? address.object(1, 'symbol') : undefined;
  if (callee?.symbol.kind === 'function' && callee.offset === 0 && !callee.symbol.attributes.has('returns_twice')) {
    call.setObject(call.numDefs, callee);
  }
}
