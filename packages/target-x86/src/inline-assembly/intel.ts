// Intel's syntax, which Rust writes by default, is put into AT&T's one instruction at a time.
import { hasMnemonic } from '../instructions/index.js';
import { X87_SUFFIXES } from '../instructions/x87.js';

/** What a `$n` of a template stands for. */
export type Reference = { readonly kind: 'register'; readonly bits: number } | { readonly kind: 'constant' | 'memory' };

export interface IntelContext {
  /** How the mark of an immediate is written. */
  readonly dollar: string;
  /** Undefined unless the text is one reference. */
  reference?(text: string): Reference | undefined;
  error(message: string): Error;
}

interface Operand {
  readonly kind: 'register' | 'memory' | 'immediate' | 'symbol';
  readonly text: string;
  readonly bits?: number;
}

const REGISTERS: readonly (readonly [bits: number, names: RegExp])[] = [
  [8, /^([a-d][lh]|[sb]pl|[sd]il|r\d+b)$/],
  [16, /^([a-d]x|[sb]p|[sd]i|r\d+w|[c-gs]s)$/],
  [32, /^(e([a-d]x|[sb]p|[sd]i)|r\d+d)$/],
  [64, /^(r([a-d]x|[sbi]p|[sd]i|\d+)|[cd]r\d+)$/],
  [128, /^([txyz]?mm\d+|k\d|st(\(\d\))?)$/],
];

// prettier-ignore
const SIZES: Readonly<Record<string, number | undefined>> = {
  byte: 8, word: 16, dword: 32, qword: 64, tbyte: 80, xword: 80, oword: 128, xmmword: 128, ymmword: 256, zmmword: 512,
};

type Suffixes = Readonly<Record<number, string | undefined>>;
const SUFFIXES: Suffixes = { 8: 'b', 16: 'w', 32: 'l', 64: 'q' };

const X87_INTEGER: Suffixes = { 16: 's', 32: 'l', 64: 'll' };

/** Labels and prefixes, the mnemonic, and the operands. */
const INSTRUCTION = /^((?:\s*(?:(?:[\w.$]|\$\{[^}]*\})+:|(?:lock|rep\w*|notrack)\s))*\s*)([a-z]\w*)(\s.*)?$/is;
const MEMORY = /^(?:(\w+)\s+ptr\b)?\s*(?:([c-gs]s)\s*:)?(.*)$/is;
/** Signed, and not cut within parentheses or a reference. */
const TERM = /[+-]?(?:\([^)]*\)?|\$\{[^}]*\}?|"[^"]*"|[^+-])+/g;

function registerIn(text: string, context: IntelContext): Operand | undefined {
  const reference = context.reference?.(text);
  if (reference) return reference.kind === 'register' ? { ...reference, text } : undefined;
  const name = text.toLowerCase();
  const bits = REGISTERS.find(([, names]) => names.test(name))?.[0];
  return bits === undefined ? undefined : { kind: 'register', text: `%${name}`, bits };
}

/** Within an expression, a constant has no mark. */
const expression = (text: string): string => text.replace(/\$\{?(\d+)(?:\}|(?![:\d]))/g, '$${$1:c}');

/** `disp[base + scale*index + disp]`, in any order. */
function address(text: string, context: IntelContext): string {
  let [base, index, displacement] = ['', '', ''];
  const sum = text.replace(/[[\]]/g, '+').replace(/\s/g, '');
  for (const term of sum.replace(/\++(?=[+-]|$)/g, '').match(TERM) ?? []) {
    const factors = term.replace(/^\+/, '').split('*');
    const regs = factors.map((factor) => registerIn(factor.replace(/^-/, ''), context));
    const reg = regs.find((each) => each !== undefined);
    if (!reg) displacement += expression(term);
    else if (term.startsWith('-') || factors.length > 2 || (index && (base || factors.length > 1)))
      throw context.error(`no address has the form '${text.trim()}'`);
    else if (factors.length > 1) index = `,${reg.text},${expression(factors[1 - regs.indexOf(reg)])}`;
    else if (base) index = `,${reg.text}`;
    else base = reg.text;
  }
  return displacement.replace(/^\+/, '') + (base || index ? `(${base}${index})` : '');
}

function readOperand(text: string, context: IntelContext): Operand {
  const reg = registerIn(text, context);
  if (reg) return reg;
  const [, size, segment, rest] = MEMORY.exec(text) as unknown as [string, string?, string?, string?];
  const [bits, inner = ''] = [SIZES[size?.toLowerCase() ?? ''], rest?.trim()];
  if (size !== undefined && bits === undefined) throw context.error(`'${size} ptr' is not a size`);
  if (context.reference?.(inner)?.kind === 'memory') return { kind: 'memory', text: inner, bits };
  if (size !== undefined || segment !== undefined || inner.includes('['))
    return { kind: 'memory', text: (segment ? `%${segment.toLowerCase()}:` : '') + address(inner, context), bits };
  const value = expression(text.replace(/^offset\s+(flat:)?/i, ''));
  const namesSymbol = /\b[a-z_.]|\b\d+[bf]\b|\$\{\d+:[lP]\}/i.test(value.replace(/\$\{\d+:[cn]\}/g, '0'));
  return { kind: namesSymbol && !/^offset\s/i.test(text) ? 'symbol' : 'immediate', text: value };
}

/** AT&T's mnemonic says the size that Intel's operand does. */
function mnemonicFor(word: string, operands: readonly Operand[]): string {
  const bits = operands.find(({ kind }) => kind === 'memory')?.bits ?? 0;
  const suffix = SUFFIXES[bits] ?? '';
  if (operands.length === 0 && /^(movs|cmps|stos|lods|scas|ins|outs)d$/.test(word)) return `${word.slice(0, -1)}l`;
  const [to = '', from = ''] = operands.map((each) => SUFFIXES[each.bits ?? 0]);
  if (/^mov[sz]xd?$/.test(word) && from) return word.slice(0, 4) + from + to;
  if (word === 'mov' && operands.at(1)?.kind === 'immediate') return word + to;
  if (/^fi(ld|stt?p?|add|mul|subr?|divr?|comp?)$/.test(word)) return word + (X87_INTEGER[bits] ?? '');
  if (/^f(ld|stp?|add|mul|subr?|divr?|comp?)$/.test(word) && bits) return word + (X87_SUFFIXES[bits] ?? '');
  // Where the result is not the top of the x87's stack, AT&T's assemblers have these the other way round.
  const [, stem, reversed, pops] = /^(fsub|fdiv)(r?)(p?)$/.exec(word) ?? ['', '', '', ''];
  if (stem && (pops || (operands.length === 2 && !/^%st(\(0\))?$/.test(operands[0].text))))
    return stem + (reversed ? '' : 'r') + pops;
  const takesSuffix = word !== 'lea' && (/^v?cvtsi/.test(word) || operands.every((each) => each.bits !== 128));
  return takesSuffix && hasMnemonic(word.replace(/^sal$/, 'shl') + suffix) ? word + suffix : word;
}

/** A statement without comments. Labels and directives stay as they are. */
export function fromIntel(statement: string, context: IntelContext): string {
  const [, head, mnemonic, list = ''] = (INSTRUCTION.exec(statement) ?? []) as (string | undefined)[];
  if (mnemonic === undefined || /^\s*[=:]/.test(list)) return statement;
  const word = mnemonic.toLowerCase();
  const operands = list.trim() === '' ? [] : list.split(',').map((text) => readOperand(text.trim(), context));
  const isBranch = /^(j|call|loop|xbegin)/.test(word);
  const texts = operands.map(({ kind, text }) => {
    if (isBranch) return kind === 'register' || kind === 'memory' ? `*${text}` : text;
    // Assemblers read it as a constant or as memory, by how the name is defined.
    if (kind === 'symbol') throw context.error(`in Intel's syntax, write '[${text}]' or 'offset ${text}'`);
    return kind === 'immediate' ? context.dollar + text : text;
  });
  return `${head ?? ''}${mnemonicFor(word, operands)} ${(word === 'enter' ? texts : texts.reverse()).join(', ')}`;
}
