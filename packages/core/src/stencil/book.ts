// The stencils for functions of one kind. A book lasts as long as its pipeline. Each stencil is made from stand-ins that
// have only what its key says, so what a function compiles to never depends on what was compiled before it.
import { treatmentOf } from '../contracts/support.js';
import { GiselError } from '../diagnostics.js';
import { MachineFunction } from '../ir/function.js';
import type { Machine } from '../ir/machine.js';
import type { Module } from '../ir/module.js';
import {
  type Addressable,
  GlobalAlias,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  isGlobal,
} from '../ir/symbols.js';
import { Extensible } from '../support/memo.js';
import { cutStencil } from './cut.js';
import { Holding } from './holding.js';
import { type Leaf, MODE_LIMIT, Mode, type Operation, type Recipe, Unstampable, type Variants } from './operation.js';
import { Immediates, probedNumber } from './probes.js';
import type { Stencil } from './stencil.js';
import { Trial } from './trial.js';
import type { RegClass } from '../ir/register-file.js';

type Attributes = GlobalFunction['attributes'];

/** Past these, a pipeline starts afresh with its next module. An entry takes about a kilobyte. */
const MOST_ENTRIES = 1 << 15;
const MOST_BOOKS = 64;

export const leavesKey = (leaves: readonly Leaf[]): string =>
  leaves.map(({ type, isFloat }) => (isFloat ? 'f' : '') + type.toString()).join();

/** What outlives a module. */
class Book {
  readonly operations = new Map<string, Variants>();
  readonly holdings = new Map<string, Holding>();
  readonly symbolModes = new Map<string, Mode>();
  /** By mode, from `Mode.Symbol` on. */
  readonly standIns: (GlobalSymbol | undefined)[] = [];
  /** How many operations, stencils and steps of stencils it has. */
  entries = 0;
}

const booksOf = (): Map<string, Book> => new Map();

/** The books as one module sees them. */
export class Stencils {
  private readonly byAttributes = new Map<Attributes, OpenBook>();
  private readonly byKey = new Map<string, OpenBook>();
  private readonly significant = new Map<Attributes, [Attributes, string]>();
  private readonly books: Map<string, Book>;

  /** `compile` runs the passes that come before allocation. */
  constructor(
    readonly module: Module,
    private readonly machine: Machine,
    readonly compile: (fn: MachineFunction) => void,
  ) {
    this.books = machine.get(booksOf);
    const books = [...this.books.values()];
    const entries = books.reduce((sum, book) => sum + book.entries, 0);
    const lacksModes = books.some(({ standIns }) => standIns.length > MODE_LIMIT / 2);
    if (books.length > MOST_BOOKS || entries > MOST_ENTRIES || lacksModes) this.books.clear();
  }

  bookFor({ attributes }: GlobalFunction): OpenBook {
    let open = this.byAttributes.get(attributes);
    if (open) return open;
    const [kept, text] = this.withoutHints(attributes);
    const key = text + JSON.stringify([...this.module.flags]);
    const book = this.books.get(key) ?? new Book();
    open = this.byKey.get(key) ?? new OpenBook(this, book, kept);
    this.books.set(key, book);
    this.byKey.set(key, open);
    this.byAttributes.set(attributes, open);
    return open;
  }

  /** The attributes that may change code, and a key for them. */
  withoutHints(attributes: Attributes): [Attributes, string] {
    let found = this.significant.get(attributes);
    if (found) return found;
    const isHint = (name: string): boolean =>
      treatmentOf(this.machine, 'functionAttributes', name) === 'hint' &&
      (treatmentOf(this.machine, 'callAttributes', name) ?? 'hint') === 'hint';
    const kept = [...attributes].filter(([name]) => !isHint(name));
    this.significant.set(attributes, (found = [new Map(kept), JSON.stringify(kept)]));
    return found;
  }
}

/** A front end hangs its own tables on it. */
export class OpenBook extends Extensible {
  private readonly operations = new Map<string, Operation>();
  private readonly symbolModes = new Map<Addressable, Mode>();

  constructor(
    readonly stencils: Stencils,
    private readonly book: Book,
    private readonly attributes: Attributes,
  ) {
    super();
  }

  /** Operations with one key must have the same generic code, in every module. */
  operation(key: string, describe: () => Recipe): Operation {
    let operation = this.operations.get(key);
    if (operation) return operation;
    const recipe = describe();
    const variants = this.book.operations.get(key) ?? {
      stencils: new Map(),
      resultClasses: this.classesOf(recipe.result),
    };
    if (!this.book.operations.has(key)) this.book.entries++;
    this.book.operations.set(key, variants);
    this.operations.set(key, (operation = { recipe, variants }));
    return operation;
  }

  /** Of the registers that hold a value. */
  classesOf(leaves: readonly Leaf[]): RegClass[] {
    return leaves.flatMap((leaf) => this.holdingOf(leaf).classes);
  }

  /** Symbols of one mode are addressed alike. */
  modeOf(symbol: Addressable): Mode {
    let mode = this.symbolModes.get(symbol);
    if (mode !== undefined) return mode;
    const { symbolModes, standIns } = this.book;
    const key = isGlobal(symbol) ? this.symbolKey(symbol) : symbol.kind;
    mode = symbolModes.get(key);
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- modes go on from Mode.Symbol
    mode ??= (Mode.Symbol + standIns.push(isGlobal(symbol) ? this.standInFor(symbol) : undefined) - 1) as Mode;
    if (mode.valueOf() >= MODE_LIMIT) throw new Unstampable();
    symbolModes.set(key, mode);
    this.symbolModes.set(symbol, mode);
    return mode;
  }

  /** Null if the stages fail, or make code that a stencil cannot hold. */
  makeStencil(recipe: Recipe, modes: readonly Mode[]): Stencil | null {
    const symbols = modes.map((mode) => (mode < Mode.Symbol ? undefined : this.book.standIns[mode - Mode.Symbol]));
    const [first, second] = [0, 1].map((trial) =>
      recipe.sources.map((source, i) => probedNumber(source, modes[i], trial)),
    );
    const run = (numbers: readonly number[]): Trial => {
      const trial = new Trial(
        this.trialFunction(recipe.entry?.callingConvention),
        recipe,
        { modes, numbers, symbols },
        (leaf) => this.holdingOf(leaf),
      );
      this.stencils.compile(trial.fn);
      return trial;
    };
    this.book.entries++;
    try {
      const trial = run(first);
      const immediates = new Immediates();
      if (first.some((number) => number !== 0)) immediates.compare(trial, run(second), first, second);
      const stencil = cutStencil(trial, immediates);
      this.book.entries += stencil.steps.length;
      return stencil;
    } catch (error) {
      // The staged pipeline meets the same fault, and can say where.
      if (error instanceof Unstampable || error instanceof GiselError) return null;
      throw error;
    }
  }

  private holdingOf(leaf: Leaf): Holding {
    const key = leavesKey([leaf]);
    const holding = this.book.holdings.get(key) ?? new Holding(this.trialFunction(), leaf);
    this.book.holdings.set(key, holding);
    return holding;
  }

  private trialFunction(callingConvention = 'ccc'): MachineFunction {
    const symbol = Object.assign(new GlobalFunction(''), {
      attributes: this.attributes,
      callingConvention,
      hasBody: true,
    });
    return new MachineFunction(this.stencils.module, symbol);
  }

  private symbolKey(symbol: GlobalSymbol): string {
    const {
      kind,
      linkage,
      visibility,
      dsoLocal,
      addressSpace,
      threadLocal = '',
      section = '',
      dllStorage = '',
    } = symbol;
    const own =
      symbol.kind === 'function'
        ? `${symbol.hasBody} ${symbol.callingConvention} ${this.stencils.withoutHints(symbol.attributes)[1]}`
        : symbol.kind === 'variable' && `${symbol.constant} ${symbol.data !== undefined} ${roughSize(symbol)}`;
    return `${kind} ${linkage} ${visibility} ${dsoLocal} ${addressSpace} ${threadLocal} ${own} ${dllStorage} ${section}`;
  }

  private standInFor(symbol: GlobalSymbol): GlobalSymbol {
    const { linkage, visibility, dsoLocal, addressSpace, threadLocal, section, dllStorage } = symbol;
    const common = { linkage, visibility, dsoLocal, addressSpace, threadLocal, section, dllStorage };
    if (symbol.kind === 'alias') return Object.assign(new GlobalAlias(''), common);
    if (symbol.kind === 'variable') {
      return Object.assign(new GlobalVariable(''), common, {
        constant: symbol.constant,
        data: symbol.data && [],
        size: roughSize(symbol),
      });
    }
    const { hasBody, callingConvention, attributes } = symbol;
    return Object.assign(new GlobalFunction(''), common, {
      hasBody,
      callingConvention,
      attributes: this.stencils.withoutHints(attributes)[0],
    });
  }
}

/** A code model may treat large variables apart. Code for those suits a smaller one too. */
const roughSize = ({ size }: GlobalVariable): number => (size <= 2 ** 16 ? 2 ** 16 : 2 ** Math.ceil(Math.log2(size)));
