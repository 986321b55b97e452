// The assembly language, which gisel prints and, for inline assembly in an object file, also reads.
import type { Subtarget } from '@gisel/core';
import { type AssemblerHooks, type AssemblyDialect, InstructionSet, immediate, source } from '@gisel/core/target';
import { OPERANDS, defineWith, instructions } from '../instructions/operands.js';
import { fpr64, registerAlias } from '../registers.js';
import { ENCODINGS } from './encodings.js';

const MODIFIERS = 'hi lo pcrel_hi pcrel_lo got_pcrel_hi tprel_hi tprel_lo tprel_add tls_ie_pcrel_hi tls_gd_pcrel_hi';
const CSRS = { 1: 'fflags', 2: 'frm', 3: 'fcsr', 0xc00: 'cycle', 0xc01: 'time', 0xc02: 'instret' };
const ROUNDING_MODES = { 0: 'rne', 1: 'rtz', 2: 'rdn', 3: 'rup', 4: 'rmm', 7: 'dyn' };
const ACCESSES = '0 w r rw o ow or orw i iw ir irw io iow ior iorw'.split(' ');

/** Every encoding that the compiler's own rows have not taken. */
function assemblerRows(): InstructionSet {
  const set = new InstructionSet();
  const taken = new Set(instructions.opcodes.map((opcode) => instructions.row(opcode)?.syntax));
  const csr = { ...immediate(0, 0xfff), keywords: Object.assign([], CSRS) };
  const rm = { ...immediate(0, 7), keywords: Object.assign([], ROUNDING_MODES) };
  const [f, before] = [source(fpr64), { ...immediate(0, 15), keywords: ACCESSES }];
  const define = defineWith({ ...OPERANDS, fd: f, fs1: f, fs2: f, fs3: f, before, after: before, csr, rm }, set);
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
