// How the walk holds a value in registers: as the target would return it, since that is a form in which the target has
// said that it can make and use it. What is returned in memory is cut into words, and what is extended only for the
// ABI's sake is not.
import { receive, send } from '../calls/transfer.js';
import type { CallValue } from '../contracts/call-lowering.js';
import type { Placement, RegisterCopy } from '../contracts/convention.js';
import { Service } from '../contracts/services.js';
import { partOf } from '../contracts/target.js';
import type { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { LLT } from '../ir/llt.js';
import type { RegClass } from '../ir/register-file.js';
import { NO_REG, type Reg } from '../ir/register.js';
import { type Leaf, Unstampable } from './operation.js';

const MOST_WORDS = 8;
const NO_STACK = { stackPointer: NO_REG };

export class Holding {
  /** One for each register. */
  readonly classes: readonly RegClass[];
  private readonly placement: Placement;

  constructor(fn: MachineFunction, { type, isFloat }: Leaf) {
    const { calls, target } = fn.machine;
    const part = { reg: NO_REG, type, isFloat, offset: 0 };
    const value: CallValue = { parts: [part], size: type.bytes, align: 1 };
    const returned = calls.resultPlacement?.(fn, value);
    const classes = returned?.regs.map((reg) => classAround(fn, reg, returned.piece));
    if (returned?.regs.length && classes?.every((each) => each !== undefined)) {
      const isOwnType =
        classes.length === 1 && classes[0].holds?.includes(type.bits) && type.isScalar && hasPhi(fn, type);
      this.placement = isOwnType ? { ...returned, piece: type, splitting: undefined } : returned;
      this.classes = classes;
      return;
    }
    const { pointerClass } = partOf(target, 'frame');
    const count = Math.ceil(type.bits / pointerClass.bits);
    if (count > MOST_WORDS) throw new Unstampable();
    this.placement = { value, part, piece: LLT.scalar(pointerClass.bits), regs: [], offset: 0 };
    this.classes = new Array<RegClass>(count).fill(pointerClass);
  }

  /** Builds the value from registers of `classes`. */
  join(b: Builder, regs: readonly Reg[]): Reg {
    const reg = b.regOf(this.placement.part.type);
    receive(b, this.placed(reg, regs), NO_STACK);
    return reg;
  }

  /** Builds registers of `classes` from the value. */
  split(b: Builder, reg: Reg): Reg[] {
    const regs = this.classes.map((regClass) => b.regOf(regClass));
    const copies: RegisterCopy[] = [];
    send(b, this.placed(reg, regs), NO_STACK, copies);
    return copies.map(({ to, from }) => b.copy(to, from));
  }

  private placed(reg: Reg, regs: readonly Reg[]): Placement {
    const { placement } = this;
    return { ...placement, part: { ...placement.part, reg }, regs };
  }
}

const hasPhi = ({ machine, subtarget }: MachineFunction, type: LLT): boolean =>
  machine.services.get(Service.Legalizer).legality(subtarget).isLegal(G.PHI, [type]);

/** The class that the selector would give a piece in the bank of `reg`. */
function classAround({ machine, subtarget }: MachineFunction, reg: Reg, piece: LLT): RegClass | undefined {
  const { registers, selection } = machine.target;
  const bank = registers.smallestClassOf(reg)?.bank;
  const usual = bank && selection?.classFor?.(piece, bank, subtarget);
  if (usual?.contains(reg)) return usual;
  return registers.classes.find((each) => each.allocatable && each.bits >= piece.bits && each.contains(reg));
}
