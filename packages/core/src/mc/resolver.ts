// Works out each fixup: applies those whose value is known, and turns the rest into relocations.
import type { FixupKind } from '../contracts/encoding.js';
import { errorAt } from '../contracts/mc-inst.js';
import { Expr, type McSymbol } from '../contracts/mc-symbols.js';
import { type GiselError, NO_POSITION, type SourceFile } from '../diagnostics.js';
import type { Machine } from '../ir/machine.js';
import {
  DATA_FIXUPS,
  type Fixup,
  INEXACT,
  RELATIVE_FIXUPS,
  applyFixup,
  exactSum,
  fits,
  isFinal,
  isLocalDistance,
} from './fixups.js';
import type { FileFormat, Relocation } from './object-format.js';
import type { SectionContents } from './section-contents.js';

/** `symbol + addend - base`, with no name in it that stands for something else. */
interface Value {
  symbol: McSymbol | undefined;
  base: McSymbol | undefined;
  addend: number;
}

const LONGEST_CHAIN = 1000;

export class Resolver {
  private readonly waiting = new Map<SectionContents, Fixup[]>();

  constructor(
    private readonly machine: Machine,
    private readonly source: SourceFile,
    private readonly format: FileFormat,
  ) {}

  /** Branches to labels are done with at once. What becomes of any other symbol is known only at the end. */
  add(section: SectionContents, fixups: readonly Fixup[]): void {
    const waiting = this.waiting.get(section) ?? [];
    this.waiting.set(section, waiting);
    for (const fixup of fixups) {
      const { symbol, addend } = fixup.target;
      if (symbol.isTemporary && isLocalDistance(fixup, section.header)) {
        this.apply(section, fixup, symbol.offset + addend - fixup.offset);
      } else waiting.push(fixup);
    }
  }

  finish(symbols: readonly McSymbol[]): Map<SectionContents, Relocation[]> {
    for (const symbol of symbols) if (symbol.value === undefined) this.settleSize(symbol);
    // An alias of an indirect function must not see through it.
    for (const symbol of [...symbols.filter(({ type }) => type === 'indirect-function'), ...symbols])
      if (symbol.value instanceof Expr) this.settleAlias(symbol, symbol.value);
    const all = new Map<SectionContents, Relocation[]>();
    for (const [section, fixups] of this.waiting) {
      const relocations: Relocation[] = [];
      for (const fixup of fixups) this.resolve(section, fixup, relocations);
      all.set(section, relocations);
    }
    return all;
  }

  private settleSize(named: McSymbol): void {
    if (typeof named.size === 'number') return;
    const { symbol, base, addend } = this.evaluate(named.size);
    if (symbol ?? base) throw this.source.error(NO_POSITION, `the size of '${named.name}' is no constant`);
    named.size = addend;
  }

  /** One for an undefined symbol stays as it is, and gives way to that symbol wherever it is used. */
  private settleAlias(alias: McSymbol, value: Expr): void {
    const { symbol, base, addend } = this.evaluate(value);
    if (base) throw this.source.error(NO_POSITION, `'${alias.name}' is the distance between two sections`);
    this.settleSize(alias);
    if (!symbol) alias.value = BigInt(addend);
    if (!symbol?.section) return;
    Object.assign(alias, { value: undefined, section: symbol.section, offset: symbol.offset + addend });
    alias.atom = symbol.atom;
    if (alias.type === 'none') alias.type = symbol.type;
    alias.size ||= Math.max(0, Number(symbol.size) - addend);
  }

  /** Only a fixup must allow for the linker's moving atoms apart. */
  private evaluate(expr: Expr, isFixup = false): Value {
    const value: Value = { symbol: expr.symbol, base: expr.base, addend: expr.addend };
    const add = (term: bigint): number => {
      const sum = exactSum(value.addend, term);
      if (sum === undefined) throw this.source.error(NO_POSITION, `'${expr.symbol.name}': ${INEXACT}`);
      return sum;
    };
    for (let steps = 0; ; steps++) {
      const [plus, minus] = [value.symbol?.value, value.base?.value];
      if (steps > LONGEST_CHAIN) {
        const message = `'${expr.symbol.name}' is defined by itself, or through more than ${LONGEST_CHAIN} other names`;
        throw this.source.error(NO_POSITION, message);
      }
      if (typeof plus === 'bigint') Object.assign(value, { symbol: undefined, addend: add(plus) });
      else if (typeof minus === 'bigint') Object.assign(value, { base: undefined, addend: add(-minus) });
      else if (plus && !(plus.base && value.base)) {
        Object.assign(value, {
          symbol: plus.symbol,
          base: value.base ?? plus.base,
          addend: value.addend + plus.addend,
        });
      } else if (minus && !minus.base)
        Object.assign(value, { base: minus.symbol, addend: value.addend - minus.addend });
      else break;
    }
    const { symbol, base } = value;
    if (!symbol?.section || symbol.section !== base?.section || (isFixup && symbol.atom !== base.atom)) return value;
    return { symbol: undefined, base: undefined, addend: value.addend + symbol.offset - base.offset };
  }

  private resolve(section: SectionContents, fixup: Fixup, relocations: Relocation[]): void {
    const { offset, target, origin } = fixup;
    const { modifier } = target;
    const isPlain = !target.base && target.symbol.value === undefined;
    const { symbol, base, addend } = isPlain ? target : this.evaluate(target, true);
    for (const each of [symbol, base]) {
      if (each?.isTemporary && !each.isDefined) throw this.error(fixup, `the label '${each.name}' is not defined`);
    }
    if (!symbol && !base && !fixup.kind.pcRelative) {
      this.apply(section, fixup, addend);
      return;
    }

    const keepsBase = base?.section !== undefined && this.format.atomPrefix !== undefined;
    const isDistance = (keepsBase || base?.section === section.header) && fixup.kind === DATA_FIXUPS[fixup.kind.size];
    if (!symbol || (base && !isDistance))
      throw this.error(fixup, 'no relocation can give this difference of addresses');
    const kind = isDistance ? RELATIVE_FIXUPS[fixup.kind.size] : fixup.kind;
    const canRelocate = this.format.canRelocate(kind, modifier);
    const movesAlong = symbol.section === section.header && symbol.atom === fixup.atom;
    const isNear = kind.pcRelative && !base && !modifier && movesAlong;
    if (isNear && (isFinal(symbol) || !canRelocate)) this.apply(section, fixup, symbol.offset + addend - offset);
    else if (!canRelocate) throw this.error(fixup, unrelocatable(kind, symbol));
    else {
      if (modifier && this.machine.target.machineCode?.modifiers?.[modifier]?.threadLocal) symbol.type = 'thread-local';
      const shift = (kind.bias ?? 0) + (base && !keepsBase ? offset - base.offset : 0);
      relocations.push({
        offset,
        kind,
        modifier,
        symbol,
        addend: addend + shift,
        base: keepsBase ? base : undefined,
        origin,
      });
    }
  }

  private apply(section: SectionContents, fixup: Fixup, address: number): void {
    const { kind, target, offset } = fixup;
    let value = address + (kind.bias ?? 0);
    if (target.modifier !== undefined) {
      const modify = this.machine.target.machineCode?.modifiers?.[target.modifier]?.value;
      if (!modify) throw this.error(fixup, 'this form of address needs a symbol, and not a number');
      value = modify(value);
    } else if (!fits(kind, value)) {
      throw this.error(fixup, kind.pcRelative ? 'the target is out of reach' : `${value} does not fit here`);
    } else if (value % (kind.range.step ?? 1) !== 0) throw this.error(fixup, 'the target is not aligned');
    const refusal = kind.refuses?.(value);
    if (refusal !== undefined) throw this.error(fixup, refusal);
    applyFixup(section.bytes, offset, kind, value);
  }

  private error({ origin }: Fixup, message: string): GiselError {
    return errorAt(this.source, origin, message);
  }
}

function unrelocatable(kind: FixupKind, { name }: McSymbol): string {
  const isData = kind === DATA_FIXUPS[kind.size] || kind === RELATIVE_FIXUPS[kind.size];
  if (isData) return `no relocation can give this ${kind.size}-byte expression in '${name}'`;
  return `this instruction cannot hold that form of the address of '${name}'`;
}
