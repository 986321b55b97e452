// The instructions that the combiner has yet to look at. It watches each rewrite, then erases what died and queues
// what may now match: the instructions made or edited, their users, and the definitions that lost a use.
import { ControlFlow } from '../analysis/control-flow.js';
import type { MachineFunction, Observer } from '../ir/function.js';
import type { Instr } from '../ir/instr.js';
import type { Opcode } from '../ir/opcode.js';
import { type Reg, isVirtual } from '../ir/register.js';
import { eraseDead, isTriviallyDead } from '../ir/virtual-registers.js';

const QUEUED = 1;

export class Worklist implements Observer {
  private readonly stack: Instr[] = [];
  private readonly touched: Instr[] = [];
  private readonly lostUses: Reg[] = [];

  constructor(
    private readonly fn: MachineFunction,
    private readonly roots: { has(opcode: Opcode): boolean },
  ) {}

  get isEmpty(): boolean {
    return this.stack.length === 0;
  }

  /** Queues the reachable instructions, and returns how many there are. Going backwards finds whole dead chains. */
  fill(sweep: boolean): number {
    const blocks = ControlFlow.of(this.fn).postOrder;
    let size = 0;
    for (let i = 0; i < blocks.length; i++) {
      for (let mi = blocks[i].last; mi; mi = mi.prev) {
        mi.scratch = 0;
        size++;
        if (!sweep || !this.eraseIfDead(mi)) this.push(mi);
      }
    }
    return size;
  }

  pop(): Instr | undefined {
    let mi = this.stack.pop();
    while (mi?.erased) mi = this.stack.pop();
    if (mi) mi.scratch = 0;
    return mi;
  }

  /** Whether the rewrite that is not yet settled changed it in place. */
  wasEdited(mi: Instr): boolean {
    return this.touched.includes(mi);
  }

  /** Takes in what one rewrite did. */
  settle(): void {
    const { regs } = this.fn;
    for (let mi = this.touched.pop(); mi; mi = this.touched.pop()) {
      if (mi.erased || this.eraseIfDead(mi)) continue;
      for (let i = 0; i < mi.numDefs; i++) {
        if (isVirtual(mi.reg(i))) for (const user of regs.users(mi.reg(i))) this.push(user);
      }
      this.push(mi);
    }
    for (let reg = this.lostUses.pop(); reg; reg = this.lostUses.pop()) {
      const def = regs.def(reg);
      if (!def || this.eraseIfDead(def)) continue;
      if (regs.hasOneUse(reg)) this.push(regs.users(reg)[0]);
      this.push(def);
    }
  }

  created(mi: Instr): void {
    this.touched.push(mi);
  }

  changing(mi: Instr): void {
    this.erasing(mi);
  }

  changed(mi: Instr): void {
    if (this.touched.at(-1) !== mi) this.touched.push(mi);
  }

  erasing(mi: Instr): void {
    for (let i = 0; i < mi.numOperands; i++) if (mi.isUse(i) && isVirtual(mi.reg(i))) this.lostUses.push(mi.reg(i));
  }

  private push(mi: Instr): void {
    if (mi.scratch === QUEUED || !this.roots.has(mi.opcode)) return;
    mi.scratch = QUEUED;
    this.stack.push(mi);
  }

  private eraseIfDead(mi: Instr): boolean {
    if (!isTriviallyDead(mi)) return false;
    eraseDead(mi);
    return true;
  }
}
