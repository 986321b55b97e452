// Reads the names that registers print as, and ranges such as v[4:7].
import { NO_REG, type Reg } from '@gisel/core';
import { type AssemblyParser, type RegClass, lazy } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { bankOfPhysical } from '../register-classes.js';
import { AGPRS, R, type RegisterArray, SGPRS, TTMPS, VGPRS, registers } from '../registers.js';
import type { Reader } from './reader.js';

const ARRAYS: Readonly<Record<string, RegisterArray>> = { s: SGPRS, v: VGPRS, a: AGPRS, acc: AGPRS, ttmp: TTMPS };
const NUMBERED = /(s|v|a|acc|ttmp)(?:(\d+)(?![\w.$])|\[)/y;
const WORD = /[\w.$]+/y;

/** `null` and the apertures have two sizes, and `src_` may be left out. */
const byName = lazy(() => {
  const names = new Map<string, Reg[]>();
  for (const reg of Object.values(R)) {
    const { name, assembly = name, encoding } = registers.info(reg);
    if (encoding === undefined) continue;
    const spellings = [assembly, assembly.replace(/^(src_\w+)_lo$/, '$1')];
    for (const each of new Set(spellings.flatMap((spelling) => [spelling, spelling.replace(/^src_/, '')])))
      names.set(each, [...(names.get(each) ?? []), reg]);
  }
  return names;
});

const NAMES_BY_GENERATION: readonly (readonly [RegExp, first: Gen, last: Gen])[] = [
  [/^(flat_scratch|xnack_mask)/, Gen.GFX8, Gen.GFX9],
  [/(shared|private)_/, Gen.GFX9, Gen.GFX12],
  [/(vccz|execz)$/, Gen.GFX8, Gen.GFX10],
  [/^null$/, Gen.GFX10, Gen.GFX12],
];

/** Earlier processors use the last numbers for other things. */
function countOn({ gen }: Gpu, array: RegisterArray): number {
  if (array === SGPRS && gen < Gen.GFX10) return 102;
  return array === TTMPS && gen < Gen.GFX9 ? 12 : array.count;
}

export function atRegister(parser: AssemblyParser): boolean {
  const { at } = parser;
  const isThere = parser.match(NUMBERED) !== undefined || byName().has(parser.match(WORD)?.[0] ?? '');
  parser.at = at;
  return isThere;
}

function readNumbered(r: Reader, prefix: string, digits: string | undefined): Reg {
  const array = ARRAYS[prefix];
  const first = digits === undefined ? r.integer(0) : Number(digits);
  const last = digits === undefined && r.parser.accept(':') ? r.integer(first) : first;
  if (digits === undefined) r.expect(']');
  if (last >= countOn(r.gpu, array)) r.fail(`${r.gpu.subtarget.cpu} has no register ${prefix}${last}`);
  const length = last - first + 1;
  const alignment = Math.max(array.alignment(length), length > 1 && r.gpu.alignsVectorTuples ? 2 : 1);
  if (first % alignment !== 0) r.fail(`a range of ${length} such registers must start at a multiple of ${alignment}`);
  const reg = registers.tuple(array.base + first, length);
  return reg === NO_REG ? r.fail(`no operand has ${length} registers`) : reg;
}

/** The registers that the text may mean: none, unless one is here. */
export function readRegisters(r: Reader): readonly Reg[] {
  const { parser, gpu } = r;
  if (!atRegister(parser)) return [];
  const numbered = parser.match(NUMBERED);
  if (numbered) return [readNumbered(r, numbered[1], numbered.at(2))];
  const name = parser.match(WORD)?.[0] ?? '';
  if (NAMES_BY_GENERATION.some(([names, first, last]) => names.test(name) && (gpu.gen < first || gpu.gen > last)))
    r.fail(`${gpu.subtarget.cpu} has no register ${name}`);
  return byName().get(name) ?? [];
}

const KINDS: Readonly<Record<string, string | undefined>> = { sgpr: 'scalar ', vgpr: 'vector ', agpr: 'accumulation ' };

export function readRegister(r: Reader, regClass: RegClass): Reg {
  const { at } = r.parser;
  const found = readRegisters(r);
  const reg = found.find((each) => regClass.contains(each));
  if (reg !== undefined) return reg;
  r.parser.at = at;
  const kind = `${KINDS[regClass.bank?.name ?? ''] ?? ''}register of ${regClass.bits} bits`;
  const isAlike = found.some(
    (each) => registers.info(each).bits === regClass.bits && bankOfPhysical(each) === regClass.bank,
  );
  return r.fail(
    isAlike ? 'this operand cannot be that register' : `expected ${kind.startsWith('a') ? 'an' : 'a'} ${kind}`,
    at,
  );
}
