// What stands between code and the symbols whose addresses only the loader knows: slots in the global offset table,
// stubs that jump through those, and copies of libraries' variables. The program has a fixed address, and everything is
// bound when it starts, so its own symbols need no work from the loader.
import { SectionFlag, SectionType, SymbolType } from '../kinds.js';
import type { Export, Library } from '../library.js';
import type { Processor } from './processor.js';
import { Chunk, LinkSymbol } from '../program.js';
import type { SymbolTable } from '../symbol-table.js';
import { Writer } from '../writer.js';

/** A relocation for the loader. One with no symbol works out its addend once the program is laid out. */
export interface DynamicRelocation {
  readonly chunk: Chunk;
  readonly offset: number;
  readonly type: number;
  readonly symbol?: LinkSymbol;
  readonly addend?: () => number;
}

/** A thread-local's offsets, which are known after layout. */
export interface ThreadOffsets {
  inModule(symbol: LinkSymbol): number;
  fromPointer(symbol: LinkSymbol): number;
}

type SlotKind = 'address' | 'call' | 'thread-offset' | 'variable';

/** The names of a library's variables, by address. */
type Variables = Map<number, [name: string, Export][]>;

const WORD = 8;
const PROGRAM_MODULE = 1;
const MOST_ALIGNED = 64;

export class Indirection {
  readonly got = Chunk.own('.got', SectionType.Bits, SectionFlag.Write, WORD);
  readonly plt = Chunk.own('.plt', SectionType.Bits, SectionFlag.Execute, 16);
  readonly copies = Chunk.own('.bss', SectionType.Zeros, SectionFlag.Write, 1);
  readonly relocations: DynamicRelocation[] = [];
  /** Those of the slots that stubs jump through. */
  readonly callRelocations: DynamicRelocation[] = [];
  /** Stands for the start of the program's thread-local block. */
  readonly threadBlock = new LinkSymbol('');
  private readonly slots: Record<SlotKind, Map<LinkSymbol, number>> = {
    address: new Map(),
    call: new Map(),
    'thread-offset': new Map(),
    variable: new Map(),
  };
  private readonly stubOffsets = new Map<LinkSymbol, number>();
  private readonly variables = new Map<Library, Variables>();

  constructor(
    private readonly symbols: SymbolTable,
    private readonly processor: Processor,
  ) {}

  /** The address of its slot, which is made if it has none. */
  slot(kind: SlotKind, symbol: LinkSymbol): number {
    return this.got.address + (this.slots[kind].get(symbol) ?? this.addSlot(kind, symbol));
  }

  /** Where a call of it goes. */
  entry(symbol: LinkSymbol): number {
    if (!needsStub(symbol)) return symbol.address;
    return this.plt.address + this.stubOffset(symbol);
  }

  /** Gives it an address within the program, which libraries then use too. */
  fixAddress(symbol: LinkSymbol): void {
    if (symbol.import && symbol.type === SymbolType.Object) this.copy(symbol, symbol.import);
    else if (needsStub(symbol)) symbol.canonical ??= { chunk: this.plt, offset: this.stubOffset(symbol) };
  }

  /** Requires that the program be laid out. */
  write(offsets: ThreadOffsets): void {
    const { got, plt, slots, processor } = this;
    const out = new Writer((got.contents = new Uint8Array(got.size)));
    const fill = (kind: SlotKind, values: (symbol: LinkSymbol) => number[]): void => {
      for (const [symbol, offset] of slots[kind])
        if (!symbol.import) Object.assign(out, { at: offset }).put(WORD, ...values(symbol));
    };
    fill('address', ({ address }) => [address]);
    fill('thread-offset', (symbol) => [offsets.fromPointer(symbol)]);
    fill('variable', (symbol) => [PROGRAM_MODULE, symbol === this.threadBlock ? 0 : offsets.inModule(symbol)]);
    const code = (plt.contents = new Uint8Array(plt.size));
    for (const [symbol, offset] of this.stubOffsets)
      code.set(processor.stub(plt.address + offset, this.slot('call', symbol)), offset);
  }

  private addSlot(kind: SlotKind, symbol: LinkSymbol): number {
    const { got: chunk, relocations } = this;
    const { dynamic } = this.processor;
    const offset = chunk.grow(kind === 'variable' ? 2 * WORD : WORD);
    this.slots[kind].set(symbol, offset);
    if (!symbol.import) {
      if (kind === 'call')
        this.callRelocations.push({ chunk, offset, type: dynamic.indirect, addend: () => symbol.ownAddress });
      else if (kind === 'address') this.fixAddress(symbol);
    } else if (kind === 'call') this.callRelocations.push({ chunk, offset, type: dynamic.call, symbol });
    else if (kind !== 'variable')
      relocations.push({ chunk, offset, type: kind === 'address' ? dynamic.slot : dynamic.threadOffset, symbol });
    else
      relocations.push(
        { chunk, offset, type: dynamic.module, symbol },
        { chunk, offset: offset + WORD, type: dynamic.moduleOffset, symbol },
      );
    return offset;
  }

  private stubOffset(symbol: LinkSymbol): number {
    const offset = this.stubOffsets.get(symbol) ?? this.plt.grow(this.processor.stubSize);
    this.stubOffsets.set(symbol, offset);
    this.slot('call', symbol);
    return offset;
  }

  /** The library may use the variable under its other names, so the copy gets all of them. */
  private copy(symbol: LinkSymbol, { library, entry }: NonNullable<LinkSymbol['import']>): void {
    if (symbol.chunk) return;
    const { copies: chunk } = this;
    const offset = chunk.grow(entry.size, Math.min(MOST_ALIGNED, entry.address & -entry.address || MOST_ALIGNED));
    const variables = this.variables.get(library) ?? variablesOf(library);
    this.variables.set(library, variables);
    for (const [name, other] of variables.get(entry.address) ?? []) {
      const alias = this.symbols.named(name);
      if (!alias.isDefined)
        Object.assign(alias, {
          import: { library, entry: other },
          chunk,
          value: offset,
          size: other.size,
          type: other.type,
        });
    }
    this.relocations.push({ chunk, offset, type: this.processor.dynamic.copy, symbol });
  }
}

function variablesOf({ exports }: Library): Variables {
  const variables: Variables = new Map();
  for (const [name, entry] of exports) {
    if (entry.type !== SymbolType.Object) continue;
    if (variables.get(entry.address)?.push([name, entry]) === undefined) variables.set(entry.address, [[name, entry]]);
  }
  return variables;
}

/** An indirect function's own address is that of the code that chooses it. */
const needsStub = (symbol: LinkSymbol): boolean =>
  (symbol.import !== undefined && !symbol.chunk) || symbol.type === SymbolType.Indirect;
