// A function that holds one operation, for the real stages to compile. Its first block is for what the operation needs
// at the start of a function, and its second for the operation. Opaque instructions make its inputs and take its outputs.
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { SymbolRef } from '../ir/operand.js';
import { type Reg, RegFlag } from '../ir/register.js';
import type { Addressable, GlobalSymbol } from '../ir/symbols.js';
import type { Holding } from './holding.js';
import { Folds, type Leaf, Mode, type Operands, type Recipe, type Source } from './operation.js';
import { Filling } from './stencil.js';

/** What the sources of an operation are, in one trial. */
export interface Probe {
  readonly modes: readonly Mode[];
  /** By source: its integer or offset. */
  readonly numbers: readonly number[];
  /** By source. None for a jump table. */
  readonly symbols: readonly (GlobalSymbol | undefined)[];
}

/** Beyond any offset that is probed. */
const OBJECT_SIZE = 1024;

export class Trial implements Operands {
  readonly body: Block;
  readonly regs: Reg[][];
  /** By source: the frame object or symbol that stands for it. */
  readonly standIns: (FrameObject | Addressable | undefined)[] = [];
  readonly inputs: Instr;
  readonly outputs: Instr;
  /** Takes the parameters, in the first block. */
  readonly parameters: Instr;
  readonly blockCount: number;
  private readonly b: Builder;
  private branchTarget: Block | undefined = undefined;

  constructor(
    readonly fn: MachineFunction,
    private readonly recipe: Recipe,
    private readonly probe: Probe,
    private readonly holdingOf: (leaf: Leaf) => Holding,
  ) {
    const b = (this.b = new Builder(fn));
    const { entry } = recipe;
    this.parameters = this.take(entry?.parameters.flat() ?? [], entry?.build(b) ?? []);
    fn.entry.addSuccessor((this.body = fn.createBlock()));
    this.inputs = b.at(this.body).blank(Pseudo.FAKE_USE);
    this.regs = recipe.sources.map((source, i) => this.make(source, i));
    const results = recipe.build(b, this);
    this.outputs = this.take(recipe.result, results);
    if (results.length === 0) this.outputs.erase();
    this.blockCount = this.branchTarget ? 4 : 2;
  }

  symbol(): SymbolRef {
    return new SymbolRef(
      this.standIns[this.recipe.sources.findIndex(({ folds }) => folds === Folds.Symbol)] as Addressable,
    );
  }

  /** The block between the two is where the branch falls through to. */
  target(): Block {
    this.body.addSuccessor(this.fn.createBlock());
    this.body.addSuccessor((this.branchTarget = this.fn.createBlock()));
    return this.branchTarget;
  }

  fillingOf(block: Block): Filling | undefined {
    if (block === this.branchTarget) return Filling.Target;
    return block.next === this.branchTarget ? Filling.Otherwise : undefined;
  }

  private make({ leaves, folds }: Source, i: number): Reg[] {
    const { b, fn, probe, standIns } = this;
    const [mode, number] = [probe.modes[i], probe.numbers[i]];
    if (mode === Mode.Register) return leaves.map((leaf) => this.input(leaf));
    if (mode >= Mode.Symbol) {
      const symbol = (standIns[i] = probe.symbols[i] ?? fn.createJumpTable([]));
      return folds === Folds.Symbol ? [] : [b.insert(G.GLOBAL_VALUE, [leaves[0].type, new SymbolRef(symbol)]).reg(0)];
    }
    if (folds === Folds.Integer) return [b.constant(leaves[0].type, number)];
    if (mode < Mode.Frame) return [b.offsetPointer(this.input(leaves[0]), number)];
    const object = (standIns[i] = fn.frame.createObject(OBJECT_SIZE, 1));
    return [b.offsetPointer(b.frameIndex(leaves[0].type, object), number)];
  }

  private input(leaf: Leaf): Reg {
    const holding = this.holdingOf(leaf);
    const regs = holding.classes.map((regClass) => this.b.regOf(regClass));
    for (const reg of regs) this.inputs.addReg(reg, RegFlag.Def);
    return holding.join(this.b, regs);
  }

  private take(leaves: readonly Leaf[], values: readonly Reg[]): Instr {
    const regs = leaves.flatMap((leaf, i) => this.holdingOf(leaf).split(this.b, values[i]));
    return this.b.insert(Pseudo.FAKE_USE, regs);
  }
}
