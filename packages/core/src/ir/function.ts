import type { GiselError, Position } from '../diagnostics.js';
import { Extensible } from '../support/memo.js';
import { Block } from './block.js';
import type { CseTable } from './cse.js';
import { Frame } from './frame.js';
import type { Instr } from './instr.js';
import type { Machine, Subtarget } from './machine.js';
import type { Module } from './module.js';
import type { Opcode } from './opcode.js';
import { NO_REG, type Reg } from './register.js';
import type { GlobalFunction, JumpTable, PoolConstant } from './symbols.js';
import { VirtualRegisters } from './virtual-registers.js';

/** @internal Is told of every edit, so that a pass can keep its worklist and its caches right. */
export interface Observer {
  created(mi: Instr): void;
  /** Before an operand is replaced or removed, or the opcode changes. */
  changing(mi: Instr): void;
  changed(mi: Instr): void;
  erasing(mi: Instr): void;
}

/** How far a function has come. Those that MIR records have the names that it gives them. */
export class Properties {
  legalized = false;
  regBankSelected = false;
  selected = false;
  failedISel = false;
  tracksRegLiveness = true;
  isSSA = true;
  noPhis = false;
  noVRegs = false;
  /** It calls a function that returns twice. */
  exposesReturnsTwice = false;
  /** Every pass has run: it is ready to be emitted. */
  finished = false;
}

/** One function in machine IR. Targets and analyses keep their own data on it through `get`. */
export class MachineFunction extends Extensible {
  readonly machine: Machine;
  readonly subtarget: Subtarget;
  readonly regs = new VirtualRegisters();
  readonly frame: Frame;
  readonly properties = new Properties();
  /** The physical registers that hold a value on entry, each with the virtual one that stands for it, or `NO_REG`. */
  readonly liveIns = new Map<Reg, Reg>();
  readonly jumpTables: JumpTable[] = [];
  readonly constantPool: PoolConstant[] = [];
  firstBlock: Block | undefined = undefined;
  lastBlock: Block | undefined = undefined;
  numBlocks = 0;
  /** Above every block's id. */
  blockLimit = 0;
  /** In bytes. */
  align: number;
  /** @internal Grows whenever an instruction is made or changed, so that a cache can tell that it is stale. */
  edits = 0;
  /** @internal */
  observer: Observer | undefined = undefined;
  /** @internal While it is set, builders reuse the instructions in it. */
  cse: CseTable | undefined = undefined;
  /** A bit for each opcode that an instruction has had. Ids that differ by a multiple of 512 share one. */
  private readonly opcodesSeen = new Uint8Array(64);

  constructor(
    readonly module: Module,
    readonly symbol: GlobalFunction,
    /** What `FunctionBody.translate` was given. */
    readonly abstractCalls?: Machine['calls'],
  ) {
    super();
    this.machine = (symbol.attributes.has('optnone') && module.unoptimised?.()) || module.machine;
    this.subtarget = this.machine.subtargetOf(symbol, module.source);
    this.frame = new Frame(this.machine.dataLayout.stackAlign);
    this.align = Math.max(symbol.align, this.machine.codeAlign);
  }

  get name(): string {
    return this.symbol.name;
  }

  /** How a front end builds its entry, calls and returns. */
  get calls(): Machine['calls'] {
    return this.abstractCalls ?? this.machine.calls;
  }

  get entry(): Block {
    return this.firstBlock ?? this.createBlock();
  }

  /** False proves that no instruction has this opcode, which may spare a pass its walk. */
  mayContain({ id }: Opcode): boolean {
    return (this.opcodesSeen[(id >> 3) & 63] & (1 << (id & 7))) !== 0;
  }

  mayContainAny(opcodes: Iterable<Opcode>): boolean {
    for (const opcode of opcodes) if (this.mayContain(opcode)) return true;
    return false;
  }

  /** A snapshot, in layout order. */
  blocks(): Block[] {
    const all: Block[] = [];
    for (let block = this.firstBlock; block; block = block.next) all.push(block);
    return all;
  }

  /** A new block that follows `after`, or else the last one. */
  createBlock(after: Block | undefined = this.lastBlock): Block {
    const block = new Block(this, this.blockLimit++);
    this.link(block, after);
    return block;
  }

  /** Puts `block` after `after`, or else first. */
  moveBlock(block: Block, after: Block | undefined): void {
    if (block === after) return;
    this.unlink(block);
    this.link(block, after);
  }

  /** Erases a block with its instructions and outgoing edges. */
  eraseBlock(block: Block): void {
    while (block.last) block.last.erase();
    for (const successor of block.successors.toReversed()) block.removeSuccessor(successor);
    this.unlink(block);
  }

  /** Numbers the blocks from 0 in layout order. */
  renumberBlocks(): void {
    this.blockLimit = 0;
    for (let block = this.firstBlock; block; block = block.next) block.id = this.blockLimit++;
  }

  createJumpTable(targets: Block[]): JumpTable {
    const table: JumpTable = { kind: 'jump-table', index: this.jumpTables.length, targets };
    this.jumpTables.push(table);
    return table;
  }

  /** Records that `reg` holds a value on entry. */
  addLiveIn(reg: Reg, standIn: Reg = NO_REG): void {
    this.liveIns.set(reg, standIn);
    this.entry.addLiveIn(reg);
  }

  /** Its rounding mode may be any, and it may read which floating-point exceptions were raised. */
  get isStrictFloat(): boolean {
    return this.symbol.attributes.has('strictfp');
  }

  /** Where in the input `mi` comes from, or else this function. */
  positionOf(mi: Instr | undefined): Position {
    return mi && mi.position >= 0 ? mi.position : this.symbol.position;
  }

  /** An error at the position of `mi`. */
  error(mi: Instr | undefined, message: string, notes?: readonly string[]): GiselError {
    return this.module.source.error(this.positionOf(mi), message, notes);
  }

  warn(mi: Instr | undefined, message: string): void {
    for (const each of this.error(mi, message).diagnostics)
      this.machine.diagnostics.report({ ...each, severity: 'warning' });
  }

  /** @internal */
  changing(mi: Instr): void {
    this.observer?.changing(mi);
  }

  /** @internal */
  changed(mi: Instr): void {
    this.record(mi);
    this.observer?.changed(mi);
  }

  /** @internal Takes note of a new or changed instruction. */
  record(mi: Instr): void {
    const { id } = mi.opcode;
    this.opcodesSeen[(id >> 3) & 63] |= 1 << (id & 7);
    this.edits++;
    this.cse?.note(mi);
  }

  private link(block: Block, prev: Block | undefined): void {
    const next = prev ? prev.next : this.firstBlock;
    this.numBlocks++;
    block.prev = prev;
    block.next = next;
    if (prev) prev.next = block;
    else this.firstBlock = block;
    if (next) next.prev = block;
    else this.lastBlock = block;
  }

  private unlink({ prev, next }: Block): void {
    this.numBlocks--;
    if (prev) prev.next = next;
    else this.firstBlock = next;
    if (next) next.prev = prev;
    else this.lastBlock = prev;
  }
}
