// How symbols and labels are spelt. Whatever a name holds, it stays one name.
import { type GiselError, NO_POSITION, type Position } from '../../diagnostics.js';
import type { Module } from '../../ir/module.js';
import type { Addressable, BlockAddress, GlobalSymbol } from '../../ir/symbols.js';
import { plainName } from '../common.js';
import type { AssemblyDialect } from '../formats.js';

const OWN_LABELS = /^((BB|JTI|CPI)\d+_|tmp|func_(begin|end)|debug_[a-z]+)\d+$/;
const BARE = /^[A-Za-z_.][\w.$]*$/;

const ESCAPED = /[^ !#-[\]-~]/;
const spellings = new Array<string | undefined>(256);

function spellByte(char: string): string {
  if (!ESCAPED.test(char)) return char;
  return char === '"' || char === '\\' ? `\\${char}` : `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`;
}

/** A string literal, one character a byte. */
export function quoted(bytes: string): string {
  if (!ESCAPED.test(bytes)) return `"${bytes}"`;
  const parts = new Array<string>(bytes.length);
  for (let i = 0; i < bytes.length; i++) parts[i] = spellings[bytes.charCodeAt(i)] ??= spellByte(bytes[i]);
  return `"${parts.join('')}"`;
}

export const withOffset = (name: string, offset: number): string =>
  offset === 0 ? name : `${name}${offset > 0 ? '+' : ''}${offset}`;

export class Names {
  /** Of the function being printed. */
  functionIndex = 0;
  readonly prefix: string;
  private readonly spelt = new Map<GlobalSymbol | BlockAddress, string>();
  private addressedBlocks = 0;

  constructor(
    private readonly module: Module,
    private readonly dialect: AssemblyDialect,
  ) {
    this.prefix = dialect.privatePrefix ?? '.L';
  }

  of(symbol: Addressable): string {
    switch (symbol.kind) {
      case 'block':
        return `${this.prefix}BB${this.functionIndex}_${symbol.id}`;
      case 'jump-table':
        return `${this.prefix}JTI${this.functionIndex}_${symbol.index}`;
      case 'pool-constant':
        return `${this.prefix}CPI${this.functionIndex}_${symbol.index}`;
      case 'external':
      case 'label':
        return this.spell(symbol.name, NO_POSITION);
      default: {
        let name = this.spelt.get(symbol);
        if (name === undefined) this.spelt.set(symbol, (name = this.choose(symbol)));
        return name;
      }
    }
  }

  /** Assemblers take no escapes in a name, so some have no spelling. */
  spell(name: string, position: Position): string {
    if (BARE.test(name) && name !== '.') return name;
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      Uint8Array.from(name, (char) => char.charCodeAt(0)),
    );
    if (!/["\\\p{Cc}\ufffd]/u.test(text)) return `"${text}"`;
    throw this.unspellable(name, position);
  }

  private choose(symbol: GlobalSymbol | BlockAddress): string {
    if (symbol.kind === 'block-address') return `${this.prefix}tmp${this.addressedBlocks++}`;
    const name = plainName(symbol.name);
    if (symbol.linkage === 'private') {
      return !this.isTaken(name) && BARE.test(name) ? this.prefix + name : this.spell(`.L$${name}`, symbol.position);
    }
    // Quotes do not keep an assembler from reading a register or one of our labels.
    if (name.startsWith(this.prefix) && this.isTaken(name.slice(this.prefix.length))) {
      throw this.unspellable(name, symbol.position);
    }
    return this.spell(name, symbol.position);
  }

  /** Whether this means something else after the prefix. */
  private isTaken(name: string): boolean {
    return OWN_LABELS.test(name) || (this.dialect.reservedNames?.test(name) ?? false);
  }

  private unspellable(name: string, position: Position): GiselError {
    const notes = ['an object file can hold any name'];
    return this.module.source.error(position, `the name ${quoted(name)} cannot be written in assembly`, notes);
  }
}
