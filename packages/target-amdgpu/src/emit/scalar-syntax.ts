// The text of scalar instructions.
import { waitFields } from '../finish/counters.js';
import type { Gpu } from '../gpu.js';
import { type Syntax, hex } from './syntax.js';

const hardwareRegister = (field: number): string =>
  `hwreg(${field & 63}, ${(field >> 6) & 31}, ${((field >> 11) & 31) + 1})`;

const indexMode = (mode: number): string =>
  `gpr_idx(${['SRC0', 'SRC1', 'SRC2', 'DST'].filter((_, bit) => mode & (1 << bit)).join(',')})`;

/** The bits of each counter, lowest first. */
function counterMasks({ gen }: Gpu): Record<string, number> {
  const [vmcnt, expcnt, lgkmcnt] = waitFields(gen);
  return { vmcnt, expcnt, lgkmcnt };
}

function gather(field: number, mask: number): number {
  let value = 0;
  for (let bit = 15; bit >= 0; bit--) if ((mask >> bit) & 1) value = (value << 1) | ((field >> bit) & 1);
  return value;
}

/** A counter at its greatest is not waited for. Bits outside the counters can be given only as a number. */
function waitCounts(gpu: Gpu): (field: number) => string {
  const masks = Object.entries(counterMasks(gpu));
  const all = masks.reduce((bits, [, mask]) => bits | mask, 0);
  return (field) => {
    const waits = masks.filter(([, mask]) => (field & mask) !== mask);
    if (waits.length === 0 || field & 0xffff & ~all) return hex(field & 0xffff);
    return waits.map(([name, mask]) => `${name}(${gather(field, mask)})`).join(' ');
  };
}

const shortHex = (value: number): string => hex(value & 0xffff);

export function scalarOperation(s: Syntax): void {
  s.values('sdst', 'src0', 'src1').number('mode', indexMode).number('message', hex);
}

export function scalarWithConstant(s: Syntax): void {
  const { base } = s.form;
  if (base.startsWith('S_SETREG'))
    s.number('imm', hardwareRegister)
      .values('src0')
      .number('value', (value) => hex(value >>> 0));
  else
    s.values(s.has('sdst') ? 'sdst' : 'src0').number('imm', base.startsWith('S_GETREG') ? hardwareRegister : shortHex);
}

export function programControl(s: Syntax): void {
  const { base } = s.form;
  if (base === 'S_ENDPGM') s.modifier('imm', (value) => (value === 0 ? '' : String(value)));
  else if (base === 'S_WAITCNT') s.number('imm', waitCounts(s.gpu));
  else
    s.number('target', String).number('imm', (value) => (value >= 0 && value <= 64 ? String(value) : shortHex(value)));
}
