// The intrinsics that arm_neon.h leaves in IR. Most are the instruction of the same name, at the shape of their result.
import { G, type Instr, LLT, type Opcode, type Reg } from '@gisel/core';
import { type Expansion, type IntrinsicInfo, type OperandBanks, lazy, requireFeature } from '@gisel/core/target';
import { fprBank, gprBank } from '../registers.js';
import { neon } from './build.js';
import { isNative } from './types.js';

export interface Intrinsic extends IntrinsicInfo {
  readonly mnemonic: string;
  /** What ends the name of its row, after the shape. */
  readonly form: string;
  /** For one that takes registers in a row: how many, and the arguments before them. */
  readonly list?: { readonly count: number; readonly after: number };
  readonly feature?: string;
  /** Generic code that does the same. */
  readonly expansion?: Expansion;
}

const PREFIX = 'llvm.aarch64.';

/** By signature, the names after `neon.`. A mnemonic follows a colon where it differs. A `#` makes the form `i`. */
const NEON = {
  'I=II': `shadd uhadd srhadd urhadd shsub uhsub sqadd uqadd sqsub uqsub suqadd usqadd smax umax smin umin sabd uabd sshl
    ushl sqshl uqshl srshl urshl sqrshl uqrshl sqshlu smaxp umaxp sminp uminp addp sqdmulh sqrdmulh pmul`,
  'F=FF': 'fabd faddp fmax fmin fmaxnm fminnm fmaxp fminp fmaxnmp fminnmp fmulx frecps frsqrts',
  'I=I': 'abs sqabs sqneg cls urecpe ursqrte',
  'F=F': 'frecpe frsqrte frecpx',
  'i=II': 'smull umull pmull sqdmull sqdmulls.scalar:sqdmull addhn raddhn subhn rsubhn',
  'i=i': `sqxtn uqxtn sqxtun scalar.sqxtn:sqxtn scalar.uqxtn:uqxtn scalar.sqxtun:sqxtun saddlp uaddlp saddlv uaddlv`,
  'i=FF': 'facge facgt',
  'i=f': 'fcvtas fcvtau fcvtms fcvtmu fcvtns fcvtnu fcvtps fcvtpu fcvtzs fcvtzu vcvtfp2hf:fcvtn',
  'f=f': 'fcvtxn',
  'f=i': 'vcvthf2fp:fcvtl',
  'i=i#': 'rshrn sqshrn uqshrn sqrshrn uqrshrn sqshrun sqrshrun',
  'I=II#': 'vsli:sli vsri:sri',
  'f=i#': 'vcvtfxs2fp:scvtf vcvtfxu2fp:ucvtf',
  'i=f#': 'vcvtfp2fxs:fcvtzs vcvtfp2fxu:fcvtzu',
};

/** Whole names, by the feature that they need. */
// prettier-ignore
const OPTIONAL = {
  aes: { 'q=qq': 'crypto.aese crypto.aesd', 'q=q': 'crypto.aesmc crypto.aesimc', 'q=dd': 'neon.pmull64:pmull' },
  sha2: {
    'q=qwq': 'crypto.sha1c crypto.sha1p crypto.sha1m', 'w=w': 'crypto.sha1h', 'q=qq': 'crypto.sha1su1 crypto.sha256su0',
    'q=qqq': 'crypto.sha1su0 crypto.sha256h crypto.sha256h2 crypto.sha256su1',
  },
  dotprod: { 'I=Iii': 'neon.sdot neon.udot' },
  rdm: { 'I=III': 'neon.sqrdmlah neon.sqrdmlsh' },
};

// prettier-ignore
const REDUCTIONS = {
  saddv: G.VECREDUCE_ADD, uaddv: G.VECREDUCE_ADD, smaxv: G.VECREDUCE_SMAX, umaxv: G.VECREDUCE_UMAX, sminv: G.VECREDUCE_SMIN,
  uminv: G.VECREDUCE_UMIN, faddv: G.VECREDUCE_FADD, fmaxv: G.VECREDUCE_FMAXIMUM, fminv: G.VECREDUCE_FMINIMUM,
  fmaxnmv: G.VECREDUCE_FMAX, fminnmv: G.VECREDUCE_FMIN,
};

const extensionFor = (mnemonic: string): Opcode => (mnemonic.startsWith('s') ? G.SEXT : G.ZEXT);

export const wrongTypes = (mi: Instr): Error =>
  mi.fn.error(mi, `the intrinsic @${mi.intrinsic ?? ''} is not supported with these types and constants`);

const reducing =
  (mnemonic: string, opcode: Opcode): Expansion =>
  (b, mi) => {
    const source = mi.type(2);
    if (!source.isVector || (mnemonic.startsWith('f') && mi.type(0) !== source.element)) throw wrongTypes(mi);
    b.resize(extensionFor(mnemonic), mi.reg(0), b.unary(opcode, source.element, mi.reg(2)));
  };

/** Two lanes have only the pairwise instruction, and a sum of 16 bits is yet to be extended by its sign. */
const longSum =
  (sign: string): Expansion =>
  (b, mi) => {
    const { lanes, elementBits } = mi.type(2);
    if (lanes === 2) neon(b, `${sign}addlp`, mi.reg(0), mi.reg(2));
    else if (sign === 'u' || elementBits > 8 || lanes === 1) b.keep();
    else {
      const pairs = LLT.vector(lanes / 2, LLT.scalar(16));
      b.resize(G.SEXT, mi.reg(0), b.unary(G.VECREDUCE_ADD, pairs.element, neon(b, 'saddlp', pairs, mi.reg(2))));
    }
  };

const table = lazy(() => {
  const all = new Map<string, Intrinsic>();
  const add = (name: string, signature: string, columns?: Partial<Intrinsic>): void => {
    const [written, ...own] = name.split(':');
    const mnemonic = own.at(0) ?? written.replace(/^\w+\./, '');
    const constant = signature.split('=')[1].indexOf('#');
    const immediates = constant < 0 ? [] : [constant];
    all.set(PREFIX + written, { mnemonic, signature, immediates, form: constant < 0 ? '' : 'i', ...columns });
  };
  const addAll = (bySignature: Record<string, string>, family: string, feature?: string): void =>
    Object.entries(bySignature).forEach(([signature, names]) =>
      names.split(/\s+/).forEach((name) => add(family + name, signature, { feature })),
    );
  addAll(NEON, 'neon.');
  addAll({ 'F=FF': 'fabd', 'f=f': 'fcvtxn' }, 'sisd.');
  for (const [feature, bySignature] of Object.entries(OPTIONAL)) addAll(bySignature, '', feature);
  for (const [name, opcode] of Object.entries(REDUCTIONS))
    add(`neon.${name}`, name.startsWith('f') ? 'f=f' : 'i=i', { expansion: reducing(name, opcode) });
  for (const sign of 'su') add(`neon.${sign}addlv`, 'i=i', { form: 'r', expansion: longSum(sign) });
  for (const name of ['sqdmulh', 'sqrdmulh'])
    for (const form of ['lane', 'laneq']) add(`neon.${name}.${form}:${name}`, 'I=Ii#', { form: 'e' });
  for (const count of [1, 2, 3, 4]) {
    const [list, vectors, tables] = [{ count, after: 0 }, 'X'.repeat(count), 'q'.repeat(count)];
    add(`neon.tbl${count}`, `I=${tables}I`, { list });
    add(`neon.tbx${count}`, `I=I${tables}I`, { list: { count, after: 1 } });
    if (count === 1) continue;
    const access = { list, sideEffects: true, form: '' };
    for (const name of [`1x${count}`, count]) {
      add(`neon.ld${name}`, `${vectors}=p`, access);
      add(`neon.st${name}`, `=${vectors}p`, access);
    }
    add(`neon.ld${count}r`, `${vectors}=p`, access);
    add(`neon.ld${count}lane:ld${count}`, `${vectors}=${vectors}#p`, { ...access, form: 'e' });
    add(`neon.st${count}lane:st${count}`, `=${vectors}#p`, { ...access, form: 'e' });
  }
  return all;
});

export const vectorIntrinsic = (name: string | undefined): Intrinsic | undefined =>
  name !== undefined && /^llvm\.aarch64\.(neon|sisd|crypto)\./.test(name) ? table().get(name) : undefined;

export const isVectorIntrinsic = (mi: Instr): boolean => vectorIntrinsic(mi.intrinsic) !== undefined;

/** The registers among its operands. */
const registersOf = (mi: Instr): Reg[] => mi.regs(0).filter((_, i) => mi.isReg(i));

export function intrinsicExpansion(name: string): Expansion | undefined {
  const intrinsic = vectorIntrinsic(name);
  if (!intrinsic) return undefined;
  const { feature, expansion } = intrinsic;
  return (b, mi) => {
    requireFeature(mi, feature);
    const fills = (type: LLT): boolean => isNative(type) || (!type.isVector && (type.bits === 32 || type.bits === 64));
    if (!registersOf(mi).every((reg) => fills(b.typeOf(reg)))) throw wrongTypes(mi);
    if (expansion) expansion(b, mi);
    else b.keep();
  };
}

/** A float that is converted to an integer scalar goes straight to a general register. */
export const convertsToGeneral = (mi: Instr): boolean =>
  vectorIntrinsic(mi.intrinsic)?.signature?.startsWith('i=f') === true && !mi.type(0).isVector;

export const intrinsicBanks = (mi: Instr): OperandBanks =>
  registersOf(mi).map((reg, i) =>
    mi.fn.regs.type(reg).isPointer || (i === 0 && convertsToGeneral(mi)) ? gprBank : fprBank,
  );
