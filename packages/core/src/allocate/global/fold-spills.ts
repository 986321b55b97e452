// A piece that is reloaded for one instruction, or stored straight after it, needs no register if the target has a form
// of that instruction that reaches into the spill slot itself.
import type { SpillFolding } from '../../contracts/register-usage.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import { type Instr, packImm, packReg } from '../../ir/instr.js';
import type { Opcode } from '../../ir/opcode.js';
import { RegFlag } from '../../ir/register.js';
import type { SpillSlot } from '../../transform/spill-slot.js';
import type { AllocationChecker } from '../allocation-checker.js';
import { type LiveRange, type Subrange, indexOf } from './live-range.js';
import type { Liveness } from './liveness.js';
import { STRIDE } from './segments.js';
import { Phase, type SlotIndexes, positionOf } from './slot-indexes.js';

interface Fold {
  readonly piece: LiveRange;
  readonly opcode: Opcode;
  readonly operand: number;
  readonly tied: number;
}

export class SpillFolder {
  private readonly folds = new Map<Instr, Fold>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly rules: SpillFolding,
    private readonly indexes: SlotIndexes,
    private readonly liveness: Liveness,
  ) {}

  /** Those that were folded. Each needs a spill slot. */
  get pieces(): LiveRange[] {
    return Array.from(this.folds.values(), ({ piece }) => piece);
  }

  /** Returns whether `piece` will be folded. An instruction takes one at most. */
  tryFold(piece: LiveRange): boolean {
    const mi = this.onlyUser(piece);
    // A copy takes the register at its other end, and vanishes.
    if (!mi || mi.opcode === Pseudo.COPY || this.folds.has(mi)) return false;
    const operands: number[] = [];
    for (let i = 0; i < mi.numOperands; i++)
      if (this.liveness.rangeOf(mi.reg(i))?.whole === piece.whole) operands.push(i);
    const [operand, tied = -1] = operands;
    const isOneOperand = operands.length === 1 || (operands.length === 2 && mi.tiedDef(tied) === operand);
    if (!isOneOperand || !this.fitsSlot(mi, operand)) return false;
    const opcode = this.rules.memoryForm(mi, operand, piece.regClass);
    if (opcode) this.folds.set(mi, { piece, opcode, operand, tied });
    return opcode !== undefined;
  }

  /** Requires slots, and physical registers in all other operands. */
  rewrite(checker: AllocationChecker | undefined): void {
    for (const [mi, { piece, opcode, operand, tied }] of this.folds) {
      const slot = piece.subranges[0].whole.slot as SpillSlot;
      const address = this.rules.address(slot.object).map((part, n) => {
        if (typeof part === 'object') return part;
        const isImmediate = typeof part === 'bigint' || opcode.operands.at(operand + n)?.kind === 'imm';
        return isImmediate ? packImm(part) : packReg(part, 0);
      });
      checker?.expectFold(mi, { operand, tied, width: address.length });
      const writes = mi.isDef(operand);
      const reads = !writes || tied >= 0;
      const kept = tied >= 0 ? mi.packed.toSpliced(tied, 1) : mi.packed;
      mi.become(opcode, kept.toSpliced(operand, 1, ...address));
      mi.setMemory(...mi.memory, ...(reads ? slot.loading : []), ...(writes ? slot.storing : []));
    }
  }

  /** The one instruction that the piece lives for. */
  private onlyUser({ whole, subranges }: LiveRange): Instr | undefined {
    const [subrange] = subranges;
    const isSpilled = whole.subranges.length === 1 && subrange.whole !== subrange && !subrange.whole.constant;
    return isSpilled && livesAtOneUse(subrange) ? this.indexes.instr(indexOf(subrange.uses[0])) : undefined;
  }

  /** It names all that the slot holds, or reads the part that is at the slot's address. */
  private fitsSlot(mi: Instr, i: number): boolean {
    if (i >= mi.opcode.operands.length || mi.opcode.isMeta || mi.hasRegFlag(i, RegFlag.EarlyClobber)) return false;
    const part = mi.subReg(i);
    return !part || (mi.isUse(i) && part.offset === 0 && !this.fn.machine.dataLayout.isBigEndian);
  }
}

function livesAtOneUse({ uses, segments }: Subrange): boolean {
  if (uses.length !== 1 || segments.length !== STRIDE) return false;
  const index = indexOf(uses[0]);
  return segments[0] >= positionOf(index, Phase.Before) && segments[1] <= positionOf(index, Phase.After);
}
