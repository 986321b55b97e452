// The assembly language, which gisel prints and, for inline assembly in an object file, also reads.
import type { Subtarget } from '@gisel/core';
import {
  type AssemblerHooks,
  type AssemblyDialect,
  InstructionSet,
  type OperandShape,
  immediate,
  source,
} from '@gisel/core/target';
import { OPERANDS, defineWith, instructions } from '../instructions/operands.js';
import { fpr64, registerAlias } from '../registers.js';
import { ENCODINGS } from './encodings.js';

const MODIFIERS = 'hi lo pcrel_hi pcrel_lo got_pcrel_hi tprel_hi tprel_lo tprel_add tls_ie_pcrel_hi tls_gd_pcrel_hi';
const CSRS = { 1: 'fflags', 2: 'frm', 3: 'fcsr', 0xc00: 'cycle', 0xc01: 'time', 0xc02: 'instret' };

const words = (keywords: readonly (string | undefined)[], max = keywords.length - 1): OperandShape => ({
  ...immediate(0, max),
  keywords,
});

/** Every encoding that the compiler's own rows have not taken. */
function assemblerRows(): InstructionSet {
  const set = new InstructionSet();
  const taken = new Set(instructions.opcodes.map((opcode) => instructions.row(opcode)?.syntax));
  const float = source(fpr64);
  const accesses = words(
    Array.from({ length: 16 }, (_, n) => 'iorw'.replace(/./g, (c, i: number) => (n & (8 >> i) ? c : '')) || '0'),
  );
  const define = defineWith(
    {
      ...{ ...OPERANDS, fd: float, fs1: float, fs2: float, fs3: float, before: accesses, after: accesses },
      ...{
        csr: words(Object.assign([], CSRS), 0xfff),
        rm: words(['rne', 'rtz', 'rdn', 'rup', 'rmm', undefined, undefined, 'dyn']),
      },
    },
    set,
  );
  for (const syntax in ENCODINGS)
    if (!taken.has(syntax)) define(syntax, undefined, { name: syntax, shortForms: undefined });
  return set;
}

function assemblerHooks(): AssemblerHooks {
  const saved: Subtarget[] = [];
  return {
    directives: {
      '.option'(parser) {
        const option = parser.rest();
        if (option === 'push') saved.push(parser.subtarget);
        else if (option === 'pop') parser.subtarget = saved.pop() ?? parser.subtarget;
        else if (option.endsWith('rvc')) parser.subtarget = parser.subtarget.with(option === 'rvc' ? '+c' : '-c');
        // We never let a linker relax, and `la` gives the right address either way.
        else if (!/^(no)?(relax|pic)$/.test(option)) throw parser.error(`'.option ${option}' is not supported`);
        return true;
      },
    },
  };
}

export const assembly: AssemblyDialect = {
  comment: '#',
  // It decides whether `la` reads the global offset table.
  fileHeader: ([{ machine }]) => [`.option\t${machine.options.relocationModel === 'pic' ? 'pic' : 'nopic'}`],
  symbolForms: { ...Object.fromEntries(MODIFIERS.split(' ').map((name) => [name, `%${name}({})`])), plt: '@plt' },
  assemblerRows,
  assemblerHooks,
  registerAlias,
};
