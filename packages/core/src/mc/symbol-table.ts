import { McSymbol } from '../contracts/mc-symbols.js';

/** The symbols of one output file. */
export class SymbolTable {
  private readonly byName = new Map<string, McSymbol>();
  private labels = 0;

  /** Names that begin with either prefix are temporary. Labels take `prefix`, where a dialect has its own. */
  constructor(
    readonly formatPrefix: string,
    readonly prefix: string = formatPrefix,
  ) {}

  /** In the order in which they were first named. */
  get all(): Iterable<McSymbol> {
    return this.byName.values();
  }

  find(name: string): McSymbol | undefined {
    return this.byName.get(name);
  }

  named(
    name: string,
    isTemporary: boolean = name.startsWith(this.formatPrefix) || name.startsWith(this.prefix),
  ): McSymbol {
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
