import { McSymbol } from '../contracts/mc-symbols.js';

export const LOCAL_PREFIX = '.L';

/** The symbols of one output file. */
export class SymbolTable {
  private readonly byName = new Map<string, McSymbol>();
  private labels = 0;

  /** Names that begin with `prefix`, as well as with `.L`, are temporary. */
  constructor(readonly prefix: string) {}

  /** In the order in which they were first named. */
  get all(): Iterable<McSymbol> {
    return this.byName.values();
  }

  find(name: string): McSymbol | undefined {
    return this.byName.get(name);
  }

  named(name: string, isTemporary: boolean = name.startsWith(LOCAL_PREFIX) || name.startsWith(this.prefix)): McSymbol {
    return this.byName.get(name) ?? this.add(new McSymbol(name, isTemporary));
  }

  /** A label that assembly text cannot name, unless it is added. */
  label(name: string = `${this.prefix}tmp${this.labels++}`): McSymbol {
    return new McSymbol(name, true);
  }

  add(symbol: McSymbol): McSymbol {
    this.byName.set(symbol.name, symbol);
    return symbol;
  }
}
