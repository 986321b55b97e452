// A finished function as data that `postMessage` can carry. It holds what emitters read, so one thread can emit, in
// order, functions that several have compiled, and write the bytes that it would have written alone.
import {
  type Block,
  type DebugLocation,
  FrameObject,
  type GlobalFunction,
  Instr,
  type JumpTable,
  LLT,
  MachineFunction,
  MemOperand,
  type Module,
  type Opcode,
  type PoolConstant,
} from '../index.js';
import { type Portable, Unportable, fieldsOf, fromPortable, toPortable } from './values.js';

type Packed = Instr['packed'][number];

export interface SerializedFunction {
  /** @internal The frame, the blocks and their instructions, in the order in which `Serializer.serialize` writes them. */
  readonly words: Float64Array;
  /** @internal What is no number. `words` holds indices into these. */
  readonly values: readonly Portable[];
}

/** Marks an operand that is no register or small immediate. Those are all whole numbers. */
const INDIRECT = 0.5;

/**
 * Requires that all passes have run. Gives nothing for a function that must be compiled where it is emitted, such as one
 * whose blocks have their addresses taken.
 */
export function serializeFunction(fn: MachineFunction): SerializedFunction | undefined {
  if (fn.properties.failedISel) return undefined;
  try {
    return new Serializer(fn).serialize();
  } catch (error) {
    if (error instanceof Unportable) return undefined;
    throw error;
  }
}

/** `module` must come from the same input, and the same options, as that of the function that was packed. */
export function deserializeFunction(
  module: Module,
  symbol: GlobalFunction,
  serialized: SerializedFunction,
): MachineFunction {
  return new Deserializer(new MachineFunction(module, symbol), serialized).deserialize();
}

class Serializer {
  private readonly words: number[] = [];
  private readonly values: Portable[] = [];
  private readonly places = new Map<unknown, number>();

  constructor(private readonly fn: MachineFunction) {}

  serialize(): SerializedFunction {
    const { fn, words } = this;
    const { fixed, objects, ...frame } = fn.frame as Omit<typeof fn.frame, never>;
    fn.renumberBlocks();
    words.push(fn.align, fn.numBlocks, fixed.length + objects.length, fn.jumpTables.length, fn.constantPool.length);
    for (const { index, isFixed, type, size, align, offset, calleeSaved, origin } of [...fixed, ...objects]) {
      words.push(index, this.place(isFixed), this.place(type), size, align, offset, calleeSaved, origin ?? -1);
    }
    const attached = (fn.machine.target.emissionData ?? []).map((create) => fn.get(create));
    for (const record of [...fn.jumpTables, ...fn.constantPool, frame, fn.properties, ...attached]) {
      words.push(this.values.push(fieldsOf(record, fn)) - 1);
    }
    for (let block = fn.firstBlock; block; block = block.next) {
      if (block.address) throw new Unportable();
      words.push(this.place(block.name), block.align);
      for (const edges of [block.successors, block.predecessors]) {
        words.push(edges.length);
        for (const { id } of edges) words.push(id);
      }
      for (let mi = block.first; mi; mi = mi.next) this.packInstr(mi);
      words.push(-1);
    }
    return { words: Float64Array.from(words), values: this.values };
  }

  private packInstr({ opcode, packed, flags, position, debugLocation, memory }: Instr): void {
    const { words } = this;
    // Opcodes that are made on demand have other ids on other threads.
    words.push(packed.length, this.place(opcode.name));
    for (let i = 0; i < packed.length; i++) {
      const operand = packed[i];
      words.push(typeof operand === 'number' ? operand : this.place(operand) + INDIRECT);
    }
    words.push(flags, position, debugLocation ? this.place(debugLocation) : -1);
    // Assembly comments on spills, and needs no other access.
    const access = memory.at(0);
    if (access?.spillSlot) words.push(this.place(access.spillSlot), access.flags, access.bits);
    else words.push(-1);
  }

  private place(value: unknown): number {
    let place = this.places.get(value);
    if (place === undefined) this.places.set(value, (place = this.values.push(toPortable(value, this.fn)) - 1));
    return place;
  }
}

class Deserializer {
  private at = 0;
  private readonly blocks: Block[] = [];
  private readonly values: unknown[];
  private readonly opcodes: (Opcode | undefined)[];

  constructor(
    private readonly fn: MachineFunction,
    private readonly serialized: SerializedFunction,
  ) {
    this.values = new Array<unknown>(serialized.values.length);
    this.opcodes = new Array<Opcode | undefined>(serialized.values.length);
  }

  deserialize(): MachineFunction {
    const { fn, blocks } = this;
    const { frame } = fn;
    fn.align = this.word();
    const [blockCount, objectCount, tableCount, constantCount] = [this.word(), this.word(), this.word(), this.word()];
    while (blocks.length < blockCount) blocks.push(fn.createBlock());
    for (let i = 0; i < objectCount; i++) {
      const object = new FrameObject(
        this.word(),
        this.next() as boolean,
        this.next() as 'default',
        this.word(),
        this.word(),
      );
      object.offset = this.word();
      object.calleeSaved = this.word();
      const origin = this.word();
      if (origin >= 0) object.origin = origin;
      (object.isFixed ? frame.fixed : frame.objects).push(object);
    }
    while (fn.jumpTables.length < tableCount) fn.jumpTables.push(this.next() as JumpTable);
    while (fn.constantPool.length < constantCount) fn.constantPool.push(this.next() as PoolConstant);
    const attached = (fn.machine.target.emissionData ?? []).map((create) => fn.get(create));
    for (const record of [frame, fn.properties, ...attached]) Object.assign(record, this.next());
    for (const block of blocks) {
      block.name = this.next() as string | undefined;
      block.align = this.word();
      for (const edges of [block.successors, block.predecessors]) {
        for (let count = this.word(); count > 0; count--) edges.push(blocks[this.word()]);
      }
      for (let count; (count = this.word()) >= 0;) block.link(this.unpackInstr(block, count), undefined);
    }
    fn.properties.finished = true;
    return fn;
  }

  private unpackInstr(block: Block, count: number): Instr {
    const name = this.word();
    const opcode = (this.opcodes[name] ??= this.fn.machine.target.instructions.named(this.value(name) as string));
    const operands = new Array<Packed>(count);
    for (let i = 0; i < count; i++) {
      const word = this.word();
      operands[i] = word === (word | 0) ? word | 0 : (this.value(word - INDIRECT) as Packed);
    }
    const mi = new Instr(opcode as Opcode, operands, this.word() | 0, block);
    this.fn.record(mi);
    mi.position = this.word() | 0;
    mi.debugLocation = this.next() as DebugLocation | undefined;
    const base = this.next() as FrameObject | undefined;
    if (base)
      mi.memory = [new MemOperand({ flags: this.word(), type: LLT.scalar(this.word()), baseAlign: base.align, base })];
    return mi;
  }

  private word(): number {
    return this.serialized.words[this.at++];
  }

  private next(): unknown {
    const place = this.word();
    return place < 0 ? undefined : this.value(place);
  }

  private value(place: number): unknown {
    return (this.values[place] ??= fromPortable(this.serialized.values[place], this.fn, this.blocks));
  }
}
