// Cancels an artifact against those that feed it, and sends the artifacts that may gain from that back to the worklist.
import type { Rewriter } from '../../contracts/rewriter.js';
import { eraseWithDeadSources, isCast, isExtension, isMerge, isTransparent, originOf } from '../../ir/artifacts.js';
import { G } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { LLT } from '../../ir/llt.js';
import type { Opcode } from '../../ir/opcode.js';
import { type Reg, isVirtual } from '../../ir/register.js';
import type { VirtualRegisters } from '../../ir/virtual-registers.js';
import type { Worklist } from '../worklist.js';
import { combineExtension, combineTrunc } from './casts.js';
import { combineExtract, combineMerge } from './merges.js';
import { combineUnmerge } from './unmerges.js';

/** Of a value with more users than this, only the new ones get another look: all of them each time would be quadratic. */
const MOST_REVISITED = 32;

export class ArtifactCombiner {
  readonly regs: VirtualRegisters;
  /** Registers whose definitions are new, and whose users deserve another look. */
  private readonly updated: Reg[] = [];

  constructor(
    readonly b: Rewriter,
    private readonly work: Worklist,
  ) {
    this.regs = b.fn.regs;
  }

  /** Returns whether `mi` is gone or simpler. */
  combine(mi: Instr): boolean {
    const { work } = this;
    this.b.before(mi);
    work.begin(mi);
    const combined = this.dispatch(mi);
    const replaced = combined && (!work.edited || mi.opcode === G.UNMERGE_VALUES);
    if (work.edited) this.b.dropPoisonFlags(mi);
    work.finish(mi);
    for (let reg; (reg = this.updated.pop()) !== undefined;) this.revisit(reg);
    if (replaced) eraseWithDeadSources(mi);
    return combined;
  }

  /** What defines source `i` of `mi`, copies aside. */
  sourceDef(mi: Instr, i: number): Instr | undefined {
    return this.regs.def(originOf(this.regs, mi.reg(i)));
  }

  isUnsupported(opcode: Opcode, ...types: LLT[]): boolean {
    return this.b.legality.decide(opcode, types).action === 'unsupported';
  }

  /** Notes that `reg` has a new definition. Returns true, for a combine to end with. */
  redefined(reg: Reg): true {
    this.updated.push(reg);
    return true;
  }

  /** Makes the users of `result` read `value`, through a copy if a bank or class is in the way. */
  forward(result: Reg, value: Reg): true {
    if (!this.regs.canReplace(result, value)) return this.redefined(this.b.copy(result, value));
    const isCrowded = this.regs.useCount(value) > MOST_REVISITED;
    if (isCrowded) this.revisit(result);
    this.regs.replaceUses(result, value);
    return isCrowded || this.redefined(value);
  }

  /** Has the artifact that is being combined come up again. */
  again(): void {
    this.work.edited = true;
  }

  private dispatch(mi: Instr): boolean {
    const { opcode } = mi;
    if (isExtension(opcode)) return combineExtension(this, mi);
    if (opcode === G.UNMERGE_VALUES) return combineUnmerge(this, mi);
    if (opcode === G.EXTRACT) return combineExtract(this, mi);
    if (isMerge(opcode)) {
      if (this.regs.users(mi.reg(0)).some(takesApart)) this.redefined(mi.reg(0));
      return combineMerge(this, mi);
    }
    if (opcode !== G.TRUNC) return false;
    // Combines only look upwards, so it is the users of a truncation that can remove it.
    return combineTrunc(this, mi) || !this.redefined(mi.reg(0));
  }

  private revisit(reg: Reg): void {
    for (const user of this.regs.users(reg)) {
      if (looksUpwards(user.opcode)) this.work.artifacts.push(user);
      else if (isTransparent(user.opcode) && isVirtual(user.reg(0))) this.updated.push(user.reg(0));
    }
  }
}

const takesApart = ({ opcode }: Instr): boolean => opcode === G.UNMERGE_VALUES || opcode === G.TRUNC;

const looksUpwards = (opcode: Opcode): boolean =>
  isCast(opcode) || opcode === G.UNMERGE_VALUES || opcode === G.EXTRACT || opcode === G.BUILD_VECTOR;
