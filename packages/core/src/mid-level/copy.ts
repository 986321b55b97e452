// Copies instructions, within a function or into another, and maps what they name.
import type { Block } from '../ir/block.js';
import type { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Instr, OperandMap } from '../ir/instr.js';
import type { MemOperand } from '../ir/memory.js';
import { type ObjectOperand, SymbolRef } from '../ir/operand.js';
import { FIRST_VIRTUAL, type Reg } from '../ir/register.js';
import type { JumpTable } from '../ir/symbols.js';
import { usedObjects } from '../alias/addresses.js';

interface Renaming {
  get(reg: Reg): Reg | undefined;
  set(reg: Reg, copy: Reg): unknown;
}

/** For all the registers of a function. */
class DenseRenaming implements Renaming {
  private readonly copies: Int32Array;

  constructor(count: number) {
    this.copies = new Int32Array(count);
  }

  get(reg: Reg): Reg | undefined {
    return reg < FIRST_VIRTUAL ? reg : this.copies[reg - FIRST_VIRTUAL] || undefined;
  }

  set(reg: Reg, copy: Reg): void {
    this.copies[reg - FIRST_VIRTUAL] = copy;
  }
}

const namesFrame = ({ base }: MemOperand): boolean => base?.kind === 'frame-object';

export class Copier implements OperandMap {
  /** Within a function, what these do not list stands for itself. In another, each register gets a new one. */
  readonly regs: Renaming;
  readonly blocks = new Map<Block, Block>();
  private readonly objects = new Map<FrameObject, FrameObject>();
  private readonly tables = new Map<JumpTable, SymbolRef>();

  constructor(
    private readonly from: MachineFunction,
    private readonly b: Builder,
    private readonly relocate?: (location: Instr['debugLocation']) => Instr['debugLocation'],
  ) {
    this.regs = from === b.fn ? new Map<Reg, Reg>() : new DenseRenaming(from.regs.count);
  }

  /** The objects keep their order, on which a stack protector depends. */
  copyFrame(): void {
    const { from, b } = this;
    for (const object of usedObjects(from)) {
      const copy = b.fn.frame.createObject(object.size, object.align, object.type);
      if (from.symbol === b.fn.symbol) copy.name = object.name;
      this.objects.set(object, copy);
    }
  }

  copy(mi: Instr): Instr {
    const copy = this.b.copyOf(mi, this);
    if (this.relocate) copy.debugLocation = this.relocate(mi.debugLocation);
    if (this.from !== this.b.fn && mi.memory.some(namesFrame))
      copy.memory = mi.memory.map((access) => this.access(access));
    return copy;
  }

  copyEdges(block: Block): void {
    const copy = this.block(block);
    block.successors.forEach((successor, i) => copy.addSuccessor(this.block(successor), block.probabilities[i]));
  }

  reg(reg: Reg): Reg {
    let copy = this.regs.get(reg);
    if (copy !== undefined || this.from === this.b.fn) return copy ?? reg;
    const [source, { regs }] = [this.from.regs, this.b.fn];
    const regClass = source.regClass(reg);
    this.regs.set(reg, (copy = regs.create(source.typeIf(reg))));
    if (regClass) regs.setClass(copy, regClass);
    return copy;
  }

  block(block: Block): Block {
    return this.blocks.get(block) ?? block;
  }

  object(operand: ObjectOperand): ObjectOperand {
    if (operand.kind === 'block') return this.block(operand);
    if (operand.kind === 'frame-object') return this.objects.get(operand) ?? operand;
    return operand.kind === 'symbol' && operand.symbol.kind === 'jump-table' ? this.table(operand.symbol) : operand;
  }

  private table(table: JumpTable): SymbolRef {
    let copy = this.tables.get(table);
    if (!copy) {
      copy = new SymbolRef(this.b.fn.createJumpTable(table.targets.map((target) => this.block(target))));
      this.tables.set(table, copy);
    }
    return copy;
  }

  private access(access: MemOperand): MemOperand {
    const { base } = access;
    return base?.kind === 'frame-object' ? access.with({ base: this.objects.get(base) }) : access;
  }
}
