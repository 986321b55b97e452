// What the names in one function's document stand for. Numbers in the text are only labels: registers, blocks and
// stack objects are numbered afresh, in the order in which they are declared or first referenced, as llc does.
import {
  type Block,
  type FrameObject,
  GiselError,
  type JumpTable,
  type Machine,
  type MachineFunction,
  type PoolConstant,
  type Position,
  type Reg,
} from '@gisel/core';
import type { RegBank, RegClass, RegisterMask, SubRegIndex } from '@gisel/core/target';
import type { ModuleScope } from './module-scope.js';
import type { Scanner } from './scanner.js';

/** Well-formed MIR that names something which the target lacks. It concerns one function, and spares the others. */
export class UnknownToTarget extends GiselError {}

interface TargetNames {
  readonly constraints: ReadonlyMap<string, RegClass | RegBank>;
  readonly subRegisters: ReadonlyMap<string, SubRegIndex>;
  readonly masks: ReadonlyMap<string, RegisterMask>;
}

function indexTargetNames({ target: { registers } }: Machine): TargetNames {
  const byName = <T extends { readonly name: string }>(items: readonly T[]): Map<string, T> =>
    new Map(items.map((item) => [item.name, item]));
  return {
    constraints: byName([...registers.banks, ...registers.classes]),
    subRegisters: byName(registers.subRegIndices),
    masks: byName(registers.masks),
  };
}

/** Things of one kind that the document declares under a number, and that the body names as `prefix` and that number. */
class Numbered<T> {
  private readonly items = new Map<number, T>();

  constructor(
    private readonly fn: MachineFunction,
    readonly prefix: string,
  ) {}

  declare(id: number, item: T, position: Position): void {
    if (this.items.has(id)) throw this.fn.module.source.error(position, `${this.prefix}${id} is declared twice`);
    this.items.set(id, item);
  }

  /** Undefined if the next token is of another kind. */
  accept(scanner: Scanner): T | undefined {
    const { position } = scanner;
    if (!scanner.acceptPrefix(this.prefix)) return undefined;
    const id = readId(scanner);
    const item = this.items.get(id);
    if (!item) throw scanner.error(`${this.prefix}${id} is not declared`, position);
    return item;
  }
}

/** A number, and the name that may follow it as a reminder. */
function readId(scanner: Scanner): number {
  const id = scanner.unsigned('a number');
  if (scanner.acceptPrefix('.')) scanner.word('a name');
  return id;
}

export class FunctionScope {
  readonly names: TargetNames;
  readonly stack: Numbered<FrameObject>;
  readonly fixedStack: Numbered<FrameObject>;
  readonly constants: Numbered<PoolConstant>;
  readonly jumpTables: Numbered<JumpTable>;
  /** Where each virtual register that the body names is first referenced. */
  readonly firstReferences = new Map<Reg, Position>();
  /** The document defines metadata nodes of its own. */
  hasOwnMetadata = false;
  private readonly virtuals = new Map<number | string, Reg>();
  private readonly blocks = new Map<number, Block>();
  private readonly awaitedBlocks = new Map<number, Position>();
  private lastDefined: Block | undefined = undefined;

  constructor(
    readonly outer: ModuleScope,
    readonly fn: MachineFunction,
  ) {
    this.names = fn.machine.get(indexTargetNames);
    this.stack = new Numbered(fn, '%stack.');
    this.fixedStack = new Numbered(fn, '%fixed-stack.');
    this.constants = new Numbered(fn, '%const.');
    this.jumpTables = new Numbered(fn, '%jump-table.');
  }

  unknown(what: string, name: string, position: Position): GiselError {
    const message = `${this.fn.machine.target.name} has no ${what} '${name}'`;
    return new UnknownToTarget([this.fn.module.source.diagnostic(position, message)]);
  }

  virtual(label: number | string, position: Position): Reg {
    let reg = this.virtuals.get(label);
    if (reg === undefined) {
      this.virtuals.set(label, (reg = this.fn.regs.create(undefined)));
      this.firstReferences.set(reg, position);
      if (typeof label === 'string') this.fn.regs.names.set(reg, label);
    }
    return reg;
  }

  acceptFrameObject(scanner: Scanner): FrameObject | undefined {
    return this.stack.accept(scanner) ?? this.fixedStack.accept(scanner);
  }

  /** `%bb.N`, which may be defined later. */
  readBlock(scanner: Scanner): Block {
    const { position } = scanner;
    if (!scanner.acceptPrefix('%bb.')) throw scanner.expected("a block, as '%bb.0'");
    return this.block(readId(scanner), position);
  }

  defineBlock(id: number, position: Position): Block {
    const block = this.block(id, position);
    if (!this.awaitedBlocks.delete(id)) throw this.fn.module.source.error(position, `bb.${id} is defined twice`);
    this.fn.moveBlock(block, this.lastDefined);
    return (this.lastDefined = block);
  }

  requireBlocksDefined(): void {
    for (const [id, position] of this.awaitedBlocks) {
      throw this.fn.module.source.error(position, `%bb.${id} is not defined`);
    }
  }

  private block(id: number, position: Position): Block {
    let block = this.blocks.get(id);
    if (!block) {
      this.blocks.set(id, (block = this.fn.createBlock()));
      this.awaitedBlocks.set(id, position);
    }
    return block;
  }
}
