// Loads and stores, in each form of address.
import { type OperandShape, fitsSigned } from '@gisel/core/target';
import { Extend, between, indexExtend, keywords, label, offset } from './operands.js';
import { type Access, type AccessForm, type Columns, type Define, type Table, binary } from './row.js';

/** Its stem, its mnemonic, its register, the logarithm of its size, and its `opc` field. */
// prettier-ignore
const SINGLES = [
  ['STRBB', 'strb', 'W', 0, 0], ['LDRBB', 'ldrb', 'W', 0, 1], ['LDRSBX', 'ldrsb', 'X', 0, 2], ['LDRSBW', 'ldrsb', 'W', 0, 3],
  ['STRHH', 'strh', 'W', 1, 0], ['LDRHH', 'ldrh', 'W', 1, 1], ['LDRSHX', 'ldrsh', 'X', 1, 2], ['LDRSHW', 'ldrsh', 'W', 1, 3],
  ['STRW', 'str', 'W', 2, 0], ['LDRW', 'ldr', 'W', 2, 1], ['LDRSW', 'ldrsw', 'X', 2, 2],
  ['STRX', 'str', 'X', 3, 0], ['LDRX', 'ldr', 'X', 3, 1],
  ['STRB', 'str', 'B', 0, 0], ['LDRB', 'ldr', 'B', 0, 1], ['STRH', 'str', 'H', 1, 0], ['LDRH', 'ldr', 'H', 1, 1],
  ['STRS', 'str', 'S', 2, 0], ['LDRS', 'ldr', 'S', 2, 1], ['STRD', 'str', 'D', 3, 0], ['LDRD', 'ldr', 'D', 3, 1],
  ['STRQ', 'str', 'Q', 4, 2], ['LDRQ', 'ldr', 'Q', 4, 3],
] as const;

/** Likewise, for pairs and for loads from a label. */
// prettier-ignore
const WORDS = [['W', '', 'W', 2, 0], ['SW', 'sw', 'X', 2, 1], ['X', '', 'X', 3, 2], ['S', '', 'S', 2, 0], ['D', '', 'D', 3, 1], ['Q', '', 'Q', 4, 2]] as const;

const [LOAD, STORE] = [['load'], ['store']] as const;
/** The base of an address that is written back must differ from the registers that are moved. */
const WRITTEN_BACK = { pre: '[{+XnSP}, #{offset}]!', post: '[{+XnSP}], #{offset}' } as const;
const { UXTW, SXTW, UXTX, SXTX } = Extend;

/** The form in which such an access takes this offset, if there is one. */
export function formAt(
  { bytes, isPair }: Pick<Access, 'bytes'> & Partial<Access>,
  offset: number,
): AccessForm | undefined {
  const steps = offset % bytes === 0 ? offset / bytes : NaN;
  if (isPair ? fitsSigned(steps, 7) : steps >= 0 && steps < 0x1000) return 'ui';
  return !isPair && fitsSigned(offset, 9) ? 'ur' : undefined;
}

const isVector = (register: string): number => Number(!'WX'.includes(register));

/** Each form with its address, its bits after `opc`, and its last operand. */
function addressForms(scale: number): (readonly [AccessForm, string, string, OperandShape])[] {
  const near = between(-256, 255);
  return [
    ['ui', '[{XnSP}{offset}]', 'offset:12', offset(between(0, 0xfff << scale, 1 << scale), `access${1 << scale}`)],
    ['ur', '[{XnSP}{offset}]', '0 offset:9 00', offset(near)],
    ['roX', '[{XnSP}, {Xm}{offset}]', '1 Rm offset[5:3|0] 10', indexExtend(scale, [UXTX, SXTX], UXTX)],
    ['roW', '[{XnSP}, {Wm}{offset}]', '1 Rm offset[5:3|0] 10', indexExtend(scale, [UXTW, SXTW])],
    ['pre', WRITTEN_BACK.pre, '0 offset:9 11', near],
    ['post', WRITTEN_BACK.post, '0 offset:9 01', near],
  ];
}

function singles(define: Define): void {
  const formsByScale = [0, 1, 2, 3, 4].map(addressForms);
  for (const [stem, mnemonic, register, scale, opc] of SINGLES) {
    const [field, traits] = stem.startsWith('LD') ? ['d', LOAD] : ['t', STORE];
    for (const [form, address, rest, shape] of formsByScale[scale]) {
      define(
        stem + form,
        `${form === 'ur' ? mnemonic.replace('r', 'ur') : mnemonic} {${register}${field}}, ${address}`,
        `${binary(scale & 3, 2)} 111 ${isVector(register)} 0 ${Number(form === 'ui')} ${binary(opc, 2)} ${rest} Rn R${field}`,
        { traits, operands: { offset: shape }, access: { stem, form, bytes: 1 << scale, isPair: false } },
      );
    }
  }
  const kinds = ['pld', 'pli', 'pst'].flatMap((kind) => ['l1', 'l2', 'l3', 'slc'].map((level) => kind + level));
  const kind = keywords(
    kinds.flatMap((each) => [`${each}keep`, `${each}strm`]),
    31,
  );
  for (const [form, address, rest, shape] of formsByScale[3].slice(0, 4)) {
    define(
      `PRFM${form}`,
      `${form === 'ur' ? 'prfum' : 'prfm'} {kind}, ${address}`,
      `1111100 ${Number(form === 'ui')} 10 ${rest} Rn kind:5`,
      {
        traits: ['side-effects'],
        operands: { kind, offset: shape },
        access: { stem: 'PRFM', form, bytes: 8, isPair: false },
      },
    );
  }
}

function pairs(define: Define): void {
  for (const [name, suffix, register, scale, opc] of WORDS) {
    const range = between(-64 << scale, 63 << scale, 1 << scale);
    const head = `${binary(opc, 2)} 101 ${isVector(register)}`;
    for (const isLoad of suffix ? [true] : [true, false]) {
      const [verb, first, second] = isLoad ? ['ld', 'd', 'e'] : ['st', 't', 'u'];
      const stem = `${verb.toUpperCase()}P${name}`;
      const pair = (form: AccessForm | 'nt', mode: string, address: string, shape: OperandShape): void => {
        const access = form === 'nt' ? undefined : { stem, form, bytes: 1 << scale, isPair: true };
        const columns: Columns = { traits: isLoad ? LOAD : STORE, operands: { offset: shape }, access };
        const syntax = `${verb}${access ? '' : 'n'}p${suffix} {${register}${first}}, {${register}${second}}, ${address}`;
        define(stem + form, syntax, `${head} ${mode} ${Number(isLoad)} offset:7 R${second} Rn R${first}`, columns);
      };
      pair('ui', '010', '[{XnSP}{offset}]', offset(range));
      pair('pre', '011', WRITTEN_BACK.pre, range);
      pair('post', '001', WRITTEN_BACK.post, range);
      if (!suffix) pair('nt', '000', '[{XnSP}{offset}]', offset(range));
    }
    const encoding = `${binary(suffix ? 2 : register === 'X' ? 1 : opc, 2)} 011 ${isVector(register)} 00 target:19 Rd`;
    const columns = { traits: LOAD, operands: { target: label('literal') } };
    define(`LDR${name}l`, `ldr${suffix} {${register}d}, {target}`, encoding, columns);
  }
}

export const memoryTable: Table = (define) => {
  singles(define);
  pairs(define);
};
