// AT&T syntax.
import type { AssemblerHooks, AssemblyDialect, AssemblyParser } from '@gisel/core/target';
import { fromIntel } from '../inline-assembly/intel.js';
import { PREFIXES } from '../instructions/system.js';
import { Flag } from '../operand-flags.js';

const SUFFIXES = ['b', 'w', 'l', 'q'];

// prettier-ignore
const SYNONYMS: Readonly<Record<string, readonly string[] | undefined>> = {
  cbw: ['cbtw'], cwde: ['cwtl'], cdqe: ['cltq'], cwd: ['cwtd'], cdq: ['cltd'], cqo: ['cqto'], leaveq: ['leave'],
  movzx: ['movzbw', 'movzbl', 'movzbq', 'movzwl', 'movzwq'], movsx: ['movsbw', 'movsbl', 'movsbq', 'movswl', 'movswq', 'movslq'],
  movsxd: ['movslq'], movq: ['movabsq'], notrack: ['ds'], ud2a: ['ud2'], movzb: ['movzbw', 'movzbl', 'movzbq'], movzw: ['movzwl', 'movzwq'],
};

/** The operands may tell the size. A constant that is too long for `mov` makes it `movabs`. */
function mnemonicsFor(word: string): readonly string[] {
  const stem = word.replace(/^sal(?=.?$)/, 'shl').replace(/^(set\w+)b$/, '$1');
  return Object.hasOwn(SYNONYMS, word)
    ? (SYNONYMS[word] ?? [])
    : [...(stem === word ? [] : [stem]), ...SUFFIXES.map((suffix) => stem + suffix)];
}

function assemblerHooks(): AssemblerHooks {
  let isIntel = false;
  const chooses = (intel: boolean, word: string) => (parser: AssemblyParser) => {
    parser.accept(word);
    isIntel = intel;
    return true;
  };
  return {
    directives: { '.intel_syntax': chooses(true, 'noprefix'), '.att_syntax': chooses(false, 'prefix') },
    respell: (text, parser) =>
      isIntel ? fromIntel(text, { dollar: '$', error: (message) => parser.error(message) }) : undefined,
  };
}

export const assembly: AssemblyDialect = {
  comment: '#',
  symbolForms: {
    [Flag.plt]: '@PLT',
    [Flag.got]: '@GOTPCREL',
    [Flag.tlsGeneralDynamic]: '@TLSGD',
    [Flag.tlsLocalDynamic]: '@TLSLD',
    [Flag.moduleOffset]: '@DTPOFF',
    [Flag.gotThreadOffset]: '@GOTTPOFF',
    [Flag.threadOffset]: '@TPOFF',
  },
  // A program tests for a feature as it runs, and then uses it in inline assembly.
  ignoresFeatures: true,
  wordSize: 2,
  alignsInBytes: true,
  prefixes: [...Object.keys(PREFIXES), 'notrack'],
  mnemonicsFor,
  assemblerHooks,
  registerAlias: (name) => (name === '%st' ? '%st(0)' : name.toLowerCase()),
};
