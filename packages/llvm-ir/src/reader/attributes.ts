/** Reads lists of attributes and calling conventions. */
import { isPowerOf2 } from '@gisel/core/target';
import type { Attributes } from '../model/attributes.js';
import type { IRType } from '../model/types.js';
import type { ReaderContext } from './context.js';
import type { Lexer } from './lexer.js';
import { MAX_ALIGNMENT } from './limits.js';
import { Token } from './tokens.js';
import { readValueType } from './types.js';

/** What follows an attribute's keyword. `text` is anything in parentheses, or nothing. */
type Argument = 'none' | 'type' | 'number' | 'text';

export const ATTRIBUTE_KEYWORDS: Record<Argument, string> = {
  none: `allocalign allocptr alwaysinline argmemonly builtin cold convergent coro_elide_safe
    coro_only_destroy_when_complete dead_on_unwind disable_sanitizer_instrumentation flatten fn_ret_thunk_extern hot
    hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint inreg jumptable minsize
    mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison nodivergencesource
    noduplicate noext nofree noimplicitfloat noinline nomerge nonlazybind nonnull noprofile norecurse noredzone noreturn
    nosanitize_bounds nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug optforfuzzing optnone
    optsize presplitcoroutine readnone readonly returned returns_twice safestack sanitize_address sanitize_alloc_token
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability sanitize_realtime
    sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack signext skipprofile speculatable
    speculative_load_hardening ssp sspreq sspstrong strictfp swiftasync swifterror swiftself willreturn writable
    writeonly zeroext`,
  type: 'byref byval elementtype inalloca preallocated sret',
  number: 'align alignstack dereferenceable dereferenceable_or_null',
  text: 'allockind allocsize captures dead_on_return initializes memory nofpclass range uwtable vscale_range',
};

let argumentsByKeyword: Map<string, Argument> | undefined;

function argumentOf(keyword: string): Argument | undefined {
  argumentsByKeyword ??= new Map(
    (Object.keys(ATTRIBUTE_KEYWORDS) as Argument[]).flatMap((argument) =>
      ATTRIBUTE_KEYWORDS[argument].split(/\s+/).map((word) => [word, argument]),
    ),
  );
  return argumentsByKeyword.get(keyword);
}

/** Reads as many attributes as follow. Only functions and calls name groups (`#0`), and groups do not nest. */
export function readAttributes(context: ReaderContext, withGroups = false, set = context.noAttributes): Attributes {
  const { lexer } = context;
  for (;;) {
    const { token, start } = lexer;
    if (token === Token.Word) {
      const argument = argumentOf(lexer.word);
      if (argument === undefined) return set;
      set = readKeywordAttribute(context, set, argument);
    } else if (token === Token.String) {
      const name = lexer.takeString();
      const value = lexer.accept(Token.Equals) ? lexer.takeString() : '';
      set = set.after(lexer.since(start)) ?? set.extend(lexer.since(start), { name, value });
    } else if (token === Token.Hash && withGroups && typeof lexer.name === 'number') {
      const { spelling, name } = lexer;
      lexer.next();
      set = set.after(spelling) ?? set.extend(spelling, context.attributeGroup(name));
    } else {
      return set;
    }
  }
}

function readKeywordAttribute(context: ReaderContext, set: Attributes, argument: Argument): Attributes {
  const { lexer } = context;
  const { start } = lexer;
  const name = lexer.takeWord();
  if (argument === 'none') return set.after(name) ?? set.extend(name, { name, value: '' });
  let value = '';
  let type: IRType | undefined;
  if (argument === 'text') {
    const open = lexer.start;
    if (lexer.is(Token.OpenParen)) lexer.skipParenthesized();
    value = lexer.since(open).slice(1, -1);
  } else {
    const parenthesized = lexer.accept(Token.OpenParen);
    if (argument === 'type') {
      if (!parenthesized) throw lexer.expected(`a type, as in ${name}(i32)`);
      type = readValueType(context);
    } else {
      lexer.accept(Token.Equals);
      value = String(name.startsWith('align') ? readAlignment(lexer) : lexer.takeInteger());
    }
    if (parenthesized) lexer.expect(Token.CloseParen);
  }
  const spelling = lexer.since(start);
  return set.after(spelling) ?? set.extend(spelling, { name, value, type });
}

/** The number after `align`. */
export function readAlignment(lexer: Lexer): number {
  const { start } = lexer;
  const align = lexer.takeCount('an alignment', MAX_ALIGNMENT);
  if (!isPowerOf2(align)) throw lexer.error('an alignment must be a power of two', start);
  return align;
}

const CONVENTION = /^(?:\w+cc|(?:amdgpu|aarch64|ptx|spir|riscv)_\w+)$/;
const NUMBERED_CONVENTIONS: Partial<Record<number, string>> = {
  0: 'ccc',
  8: 'fastcc',
  9: 'coldcc',
  14: 'preserve_mostcc',
  15: 'preserve_allcc',
  18: 'tailcc',
};

/** An optional calling convention; 'ccc' if there is none. */
export function readConvention({ lexer, types }: ReaderContext): string {
  const { word } = lexer;
  if (word === '' || types.find(word) !== undefined) return 'ccc';
  if (CONVENTION.test(word)) return lexer.takeWord();
  if (!/^cc\d*$/.test(word)) return 'ccc';
  lexer.next();
  const number = word === 'cc' ? lexer.takeCount('the number of a calling convention') : Number(word.slice(2));
  return NUMBERED_CONVENTIONS[number] ?? `cc${number}`;
}
