// The text of scalar instructions.
import { readConstant } from './constant-syntax.js';
import {
  aluDelay,
  dependencyCounts,
  hardwareRegister,
  indexMode,
  readMessage,
  waitCounts,
} from './control-notations.js';
import { type Notation, decimal, hex, numeric } from './notations.js';
import type { Syntax } from './syntax.js';

const shortHex = (value: number): string => hex(value & 0xffff);
const smallOrHex = (value: number): string => (value >= 0 && value <= 64 ? String(value) : shortHex(value));

export function scalarOperation(s: Syntax): void {
  s.values('sdst', 'src0', 'src1')
    .address('barrier', String, (r) => BigInt(r.integer(-16, 64)))
    .number('mode', indexMode)
    .number('message', numeric(hex, readMessage));
}

export function scalarWithConstant(s: Syntax): void {
  const { base } = s.form;
  if (base.startsWith('S_SETREG'))
    s.number('imm', hardwareRegister)
      .values('src0')
      .address(
        'value',
        (value) => hex(value >>> 0),
        (r) => readConstant(r, 'i32'),
      );
  else
    s.values(s.has('sdst') ? 'sdst' : 'src0').number(
      'imm',
      base.startsWith('S_GETREG') ? hardwareRegister : numeric(shortHex),
    );
}

const SYMBOLIC: Readonly<Record<string, Notation['parse'] | undefined>> = {
  S_WAITCNT_DEPCTR: dependencyCounts,
  S_SENDMSG: readMessage,
  S_SENDMSGHALT: readMessage,
};

export function programControl(s: Syntax): void {
  const { base } = s.form;
  if (base === 'S_ENDPGM')
    s.modifier(
      'imm',
      numeric((value) => (value === 0 ? '' : String(value))),
    );
  else if (base === 'S_BARRIER_WAIT') s.number('imm', decimal);
  else if (base === 'S_DELAY_ALU') s.number('imm', aluDelay);
  else if (base === 'S_WAITCNT') s.number('imm', waitCounts(s.gpu));
  else
    s.address('target', String, (r) => r.parser.expression() ?? r.fail('expected a label')).number(
      'imm',
      numeric(smallOrHex, SYMBOLIC[base]),
    );
}
