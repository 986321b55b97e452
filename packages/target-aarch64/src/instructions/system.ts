// Hints, barriers, exceptions, system registers and the upkeep of caches.
import type { OperandShape } from '@gisel/core/target';
import { LR } from '../registers.js';
import { between, keywords, withSyntax } from './operands.js';
import { type Columns, type Table, binary } from './row.js';

/** The fields `op0`, `op1`, `CRn`, `CRm` and `op2`, as one number. */
const joined = ([op0, op1, n, m, op2]: readonly number[]): number =>
  (op0 << 14) | (op1 << 11) | (n << 7) | (m << 3) | op2;

// prettier-ignore
export const SystemRegister = {
  nzcv: joined([3, 3, 4, 2, 0]), daif: joined([3, 3, 4, 2, 1]), dit: joined([3, 3, 4, 2, 5]), currentel: joined([3, 0, 4, 2, 2]),
  fpcr: joined([3, 3, 4, 4, 0]), fpsr: joined([3, 3, 4, 4, 1]),
  tpidr_el0: joined([3, 3, 13, 0, 2]), tpidrro_el0: joined([3, 3, 13, 0, 3]), tpidr_el1: joined([3, 0, 13, 0, 4]),
  cntfrq_el0: joined([3, 3, 14, 0, 0]), cntpct_el0: joined([3, 3, 14, 0, 1]), cntvct_el0: joined([3, 3, 14, 0, 2]),
  pmccntr_el0: joined([3, 3, 9, 13, 0]), ctr_el0: joined([3, 3, 0, 0, 1]), dczid_el0: joined([3, 3, 0, 0, 7]),
  midr_el1: joined([3, 0, 0, 0, 0]), mpidr_el1: joined([3, 0, 0, 0, 5]),
  id_aa64pfr0_el1: joined([3, 0, 0, 4, 0]), id_aa64pfr1_el1: joined([3, 0, 0, 4, 1]),
  id_aa64isar0_el1: joined([3, 0, 0, 6, 0]), id_aa64isar1_el1: joined([3, 0, 0, 6, 1]),
};

const NAMED = Object.entries(SystemRegister);

/** By its name, or by its fields as in `s3_3_c13_c0_2` or `3:3:13:0:2`. */
export function systemRegisterNamed(name: string): number | undefined {
  const parts = /^s?([23])[_:]([0-7])(?:_c|:)(\d|1[0-5])(?:_c|:)(\d|1[0-5])[_:]([0-7])$/i.exec(name);
  return parts ? joined(parts.slice(1).map(Number)) : NAMED.find(([each]) => each === name.toLowerCase())?.[1];
}

const register: OperandShape = withSyntax(
  (id) =>
    NAMED.find(([, each]) => each === id)?.[0] ??
    `s${id >> 14}_${(id >> 11) & 7}_c${(id >> 7) & 15}_c${(id >> 3) & 15}_${id & 7}`,
  (parser) => systemRegisterNamed(parser.match(/\w+/y)?.[0] ?? ''),
);

// prettier-ignore
const HINTS = {
  nop: 0, yield: 1, wfe: 2, wfi: 3, sev: 4, sevl: 5, xpaclri: 7, csdb: 20, paciasp: 25, pacibsp: 27, autiasp: 29, autibsp: 31,
  'bti c': 34, 'bti j': 36, 'bti jc': 38, bti: 32,
};

const DOMAINS = ['osh', 'nsh', 'ish'].flatMap((domain) => [undefined, `${domain}ld`, `${domain}st`, domain]);
export const BARRIERS = [...DOMAINS, undefined, 'ld', 'st', 'sy'];

// prettier-ignore
const CACHES = { 'dc zva': [4, 1], 'dc cvac': [10, 1], 'dc cvau': [11, 1], 'dc civac': [14, 1], 'ic ivau': [5, 1] };

export const systemTable: Table = (define) => {
  const operands = { register, hint: between(0, 127), domain: keywords(BARRIERS) };
  const effect: Columns = { traits: ['side-effects'], operands };
  const ordering: Columns = { traits: ['side-effects', 'load', 'store'], operands };
  const onLink: Columns = { ...effect, reads: [LR], writes: [LR] };
  const nameOf = (text: string): string => text.toUpperCase().replace(' ', '_');
  const system = '11010101000000110';
  define('HINT', 'hint #{hint}', `${system} 010 hint:7 11111`, effect);
  for (const [text, hint] of Object.entries(HINTS))
    define(nameOf(text), text, `${system} 010 ${binary(hint, 7)} 11111`, /pac|aut/.test(text) ? onLink : effect);
  for (const [mnemonic, op] of Object.entries({ dsb: '100', dmb: '101' }))
    define(nameOf(mnemonic), `${mnemonic} {domain}`, `${system} 011 domain:4 ${op} 11111`, ordering);
  define('ISB', 'isb {domain}', `${system} 011 domain:4 110 11111`, {
    ...ordering,
    operands: { domain: keywords(Object.assign([], { 15: 'sy' })) },
  });
  define('ISB_SY', 'isb', `${system} 011 1111 110 11111`, ordering);
  define('CLREX', 'clrex', `${system} 011 1111 010 11111`, ordering);
  const exceptions = {
    svc: '000 imm16:16 00001',
    hvc: '000 imm16:16 00010',
    smc: '000 imm16:16 00011',
    brk: '001 imm16:16 00000',
    hlt: '010 imm16:16 00000',
  };
  for (const [mnemonic, rest] of Object.entries(exceptions))
    define(nameOf(mnemonic), `${mnemonic} #{imm16}`, `11010100 ${rest}`, effect);
  define('UDF', 'udf #{imm16}', '0000000000000000 imm16:16', effect);
  define('MRS', 'mrs {Xd}, {register}', '11010101001 register:16 Rd', effect);
  define('MSR', 'msr {register}, {Xt}', '11010101000 register:16 Rt', effect);
  // A thread keeps its pointer, so this one may be moved and shared.
  define('MRS_THREAD', 'mrs {Xd}, tpidr_el0', `11010101001 ${binary(SystemRegister.tpidr_el0, 16)} Rd`);
  for (const [text, [m, op2]] of Object.entries(CACHES))
    define(nameOf(text), `${text}, {Xt}`, `11010101000 ${binary(joined([1, 3, 7, m, op2]), 16)} Rt`, ordering);
};
