// The language-specific data area, which tells a personality where each call lands and what is caught there. It has the
// form that those of C, C++ and Rust all read.
import { Expr, type McSymbol } from '../contracts/mc-symbols.js';
import type { Block } from '../ir/block.js';
import {
  type Catch,
  type Clause,
  type TypeInfo,
  callBefore,
  handlerOf,
  unsupportedIn,
  unwindEdgesIn,
} from '../ir/exceptions.js';
import type { MachineFunction } from '../ir/function.js';
import { runsInlineAssembly } from '../ir/inline-assembly.js';
import type { Instr } from '../ir/instr.js';
import { type GlobalSymbol, GlobalVariable } from '../ir/symbols.js';
import { Bytes } from '../mc/bytes.js';
import { PointerEncoding } from '../mc/dwarf/frames.js';
import type { FrameHandler } from '../mc/streamer.js';
import type { DataEmitter } from './globals.js';
import type { Output } from './output.js';
import type { Sections } from './sections.js';
import type { Symbols } from './symbols.js';

const FIELD = 4;

/** Where calls land. An action is an offset into the table of them, plus one; 0 is a cleanup alone. */
interface Destination {
  readonly pad: Block | undefined;
  readonly action: number;
}

/** The code from `start` up to the next site's. */
interface CallSite extends Destination {
  readonly start: McSymbol;
}

const NOWHERE: Destination = { pad: undefined, action: 0 };

const variable = (value: number): Uint8Array => new Bytes(true).variable(value, false).contents;

/** The chains of selectors that a personality tries, and the types and filters that those stand for. */
class Actions {
  readonly records = new Bytes(true);
  readonly filters = new Bytes(true);
  /** By selector, less one. */
  readonly types: TypeInfo[] = [];
  private readonly known = new Map<string, number>();

  of(clauses: readonly Clause[]): number {
    const tests = clauses.filter((clause) => clause.kind !== 'cleanup');
    const last = tests.length > 0 && tests.length < clauses.length ? this.record(0, 0) : 0;
    return tests.reduceRight(
      (next, test) => this.record(test.kind === 'catch' ? this.selector(test) : this.filter(test.allowed), next),
      last,
    );
  }

  private selector({ selector = 0, type }: Catch): number {
    this.types[selector - 1] = type;
    return selector;
  }

  private filter(allowed: readonly Catch[]): number {
    const selectors = [...allowed.map((each) => this.selector(each)), 0];
    return ~this.once(selectors.join(), this.filters, () =>
      selectors.forEach((each) => this.filters.variable(each, false)),
    );
  }

  private record(selector: number, next: number): number {
    const { records } = this;
    const write = (): Bytes => records.variable(selector, true).variable(next && next - 1 - records.length, true);
    return 1 + this.once(`${selector}>${next}`, records, write);
  }

  /** Returns its offset. */
  private once(key: string, table: Bytes, write: () => unknown): number {
    if (!this.known.has(key)) {
      this.known.set(key, table.length);
      write();
    }
    return this.known.get(key) as number;
  }
}

/** Of one function. */
export class ExceptionTable {
  readonly actions = new Actions();
  readonly sites: CallSite[] = [];
  private readonly destinations = new Map<Instr, Destination>();

  constructor(
    private readonly out: Output,
    private readonly start: McSymbol,
    edges: readonly Instr[],
    readonly handler: FrameHandler,
  ) {
    for (const edge of edges) {
      const call = callBefore(edge);
      if (!call) throw edge.fn.error(edge, 'an unwind edge must follow its call at once');
      this.destinations.set(call, { pad: edge.object(0, 'block'), action: this.actions.of(handlerOf(edge).clauses) });
    }
  }

  /** Runs before each instruction. A call that no site covers would end the program if it threw. */
  note(mi: Instr): void {
    if (!mi.opcode.isCall && !runsInlineAssembly(mi)) return;
    const { pad, action } = this.destinations.get(mi) ?? NOWHERE;
    const last = this.sites.at(-1);
    if (last && last.pad === pad && last.action === action) return;
    const start = last ? this.out.symbols.label() : this.start;
    if (last) this.out.label(start);
    this.sites.push({ start, pad, action });
  }
}

export class ExceptionTables {
  /** Tables are read-only, and so name a global by way of a variable that holds its address. */
  private readonly pointers = new Map<GlobalSymbol, GlobalVariable>();

  constructor(
    private readonly data: DataEmitter,
    private readonly symbols: Symbols,
    private readonly sections: Sections,
  ) {}

  /** None if the function needs no personality. */
  open(fn: MachineFunction): ExceptionTable | undefined {
    const { symbols } = this;
    const { out } = this.data;
    const edges = unwindEdgesIn(fn);
    const routine = edges.length > 0 ? handlerOf(edges[0]).personality : fn.symbol.personality;
    if (!routine || fn.machine.target.assembly?.omitsUnwindInfo) return undefined;
    if (!out.format.sections.exceptions) throw unsupportedIn(fn, edges.at(0));
    const { slotModifier } = out.format;
    const personality = slotModifier
      ? new Expr(symbols.of(routine), 0, slotModifier)
      : new Expr(this.pointerTo(routine, fn));
    const start = out.symbols.label();
    out.label(start);
    return new ExceptionTable(out, start, edges, { personality, table: symbols.tableLabel('EHT', 0) });
  }

  /** `end` is where the function does. */
  write(fn: MachineFunction, { actions, sites, handler }: ExceptionTable, end: McSymbol): void {
    const { out } = this.data;
    const { records, filters, types } = actions;
    const sitesSize = sites.reduce((sum, { action }) => sum + 3 * FIELD + variable(action).length, 0);
    const header = new Bytes(true).integer(1, PointerEncoding.omitted);
    if (types.length + filters.length === 0) header.integer(1, PointerEncoding.omitted);
    else {
      const toLastType = 1 + variable(sitesSize).length + sitesSize + records.length + FIELD * types.length;
      header.integer(1, PointerEncoding.indirect).variable(toLastType, false);
    }
    out.switchTo(this.sections.exceptionsOf(fn.symbol));
    out.align(FIELD);
    out.label(handler.table);
    out.bytes(header.integer(1, PointerEncoding.word).variable(sitesSize, false).contents);
    sites.forEach(({ start, pad, action }, i) => {
      out.value(FIELD, new Expr(start, 0, undefined, sites[0].start));
      out.value(FIELD, new Expr(sites.at(i + 1)?.start ?? end, 0, undefined, start));
      out.value(FIELD, pad ? new Expr(this.symbols.of(pad), 0, undefined, sites[0].start) : 0);
      out.bytes(variable(action));
    });
    out.bytes(records.contents);
    for (const type of types.toReversed()) {
      const place = out.symbols.label();
      out.label(place);
      out.value(FIELD, type ? new Expr(this.pointerTo(type, fn), 0, undefined, place) : 0);
    }
    out.bytes(filters.contents);
  }

  finish(): void {
    for (const pointer of this.pointers.values()) this.data.variable(pointer);
  }

  private pointerTo(symbol: GlobalSymbol, { machine, module }: MachineFunction): McSymbol {
    let pointer = this.pointers.get(symbol);
    if (!pointer) {
      let name = `pointer.${this.pointers.size}`;
      while (module.globals.has(name)) name += '.';
      const size = machine.dataLayout.pointerType().bytes;
      const data = [{ kind: 'address', size, symbol, offset: 0 }];
      pointer = Object.assign(new GlobalVariable(name), {
        linkage: 'private',
        constant: true,
        size,
        align: size,
        data,
      });
      this.pointers.set(symbol, pointer);
    }
    return this.symbols.of(pointer);
  }
}
