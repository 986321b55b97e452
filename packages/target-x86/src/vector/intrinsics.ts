// The intrinsics that the headers from xmmintrin.h to smmintrin.h leave in IR. Each is an instruction, whose row gives
// its signature and the feature that it needs.
import type { Instr, Operand, Reg } from '@gisel/core';
import { type Expansion, type IntrinsicInfo, type LegalityRules, lazy, requireFeature } from '@gisel/core/target';
import { instructions, op } from '../instructions/index.js';
import { Condition, at } from '../instructions/row.js';
import { R32, RDI, XMM, gprBank, gr32, vr128 } from '../registers.js';
import { fillsRegister } from './legalize.js';
import { Sse } from './sse.js';

/** Gets the arguments in registers of the classes that suit them, or as immediates. Returns the result's register. */
type Build = (v: Sse, args: Operand[], mi: Instr) => Reg | undefined;

interface Intrinsic {
  readonly instruction: string;
  /** See `IntrinsicInfo`. */
  readonly signature: string;
  readonly build: Build;
}

const PREFIX = 'llvm.x86.';
const [EAX, ECX, EDX] = R32;

const LETTERS: Readonly<Record<string, string | undefined>> = { x: 'q', r32: 'w', r64: 'd', i8: '#' };

/** Its arguments are the instruction's sources, in their order. */
function direct(instruction: string): Intrinsic {
  const operands = instructions.row(op(instruction))?.line?.operands ?? [];
  const letters = (role: 'isRead' | 'isWritten'): string =>
    operands.map((operand) => (operand[role] ? (LETTERS[operand.kind] ?? 'p') : '')).join('');
  const build: Build = (v, args) => {
    const sources = operands.at(0)?.kind === 'm' ? at(args[0] as Reg) : args;
    return v.insert(instruction, ...sources).reg(0);
  };
  return { instruction, signature: `${letters('isWritten')}=${letters('isRead')}`, build };
}

const custom = (instruction: string, signature: string, build: Build): Intrinsic => ({ instruction, signature, build });

/** `name:INSTRUCTION`, after a prefix. An instruction is on two registers unless it says otherwise. */
const DIRECT = {
  sse: `min.ps:MINPS max.ps:MAXPS min.ss:MINSS max.ss:MAXSS rcp.ps:RCPPS rsqrt.ps:RSQRTPS movmsk.ps:MOVMSKPS_rx
    cvtss2si:CVTSS2SIL_rx cvtss2si64:CVTSS2SIQ_rx cvttss2si:CVTTSS2SIL_rx cvttss2si64:CVTTSS2SIQ_rx
    sfence:SFENCE_ ldmxcsr:LDMXCSR_m stmxcsr:STMXCSR_m`,
  sse2: `min.pd:MINPD max.pd:MAXPD min.sd:MINSD max.sd:MAXSD movmsk.pd:MOVMSKPD_rx pmovmskb.128:PMOVMSKB_rx
    cvtpd2dq:CVTPD2DQ cvtpd2ps:CVTPD2PS cvtps2dq:CVTPS2DQ cvttpd2dq:CVTTPD2DQ cvttps2dq:CVTTPS2DQ cvtsd2ss:CVTSD2SS
    cvtsd2si:CVTSD2SIL_rx cvtsd2si64:CVTSD2SIQ_rx cvttsd2si:CVTTSD2SIL_rx cvttsd2si64:CVTTSD2SIQ_rx
    packssdw.128:PACKSSDW packsswb.128:PACKSSWB packuswb.128:PACKUSWB pavg.b:PAVGB pavg.w:PAVGW pmadd.wd:PMADDWD
    pmulh.w:PMULHW pmulhu.w:PMULHUW psad.bw:PSADBW psll.w:PSLLW psll.d:PSLLD psll.q:PSLLQ psrl.w:PSRLW psrl.d:PSRLD
    psrl.q:PSRLQ psra.w:PSRAW psra.d:PSRAD lfence:LFENCE_ mfence:MFENCE_ pause:PAUSE_ clflush:CLFLUSH_m`,
  sse3: 'addsub.ps:ADDSUBPS addsub.pd:ADDSUBPD hadd.ps:HADDPS hadd.pd:HADDPD hsub.ps:HSUBPS hsub.pd:HSUBPD',
  ssse3: `phadd.w.128:PHADDW phadd.d.128:PHADDD phadd.sw.128:PHADDSW phsub.w.128:PHSUBW phsub.d.128:PHSUBD
    phsub.sw.128:PHSUBSW pmadd.ub.sw.128:PMADDUBSW pmul.hr.sw.128:PMULHRSW pshuf.b.128:PSHUFB psign.b.128:PSIGNB
    psign.w.128:PSIGNW psign.d.128:PSIGND`,
  sse41: `dppd:DPPD_xxi dpps:DPPS_xxi insertps:INSERTPS_xxi mpsadbw:MPSADBW_xxi packusdw:PACKUSDW phminposuw:PHMINPOSUW
    round.pd:ROUNDPD_xxi round.ps:ROUNDPS_xxi round.sd:ROUNDSD_xxi round.ss:ROUNDSS_xxi`,
  aesni: `aesenc:AESENC aesenclast:AESENCLAST aesdec:AESDEC aesdeclast:AESDECLAST aesimc:AESIMC
    aeskeygenassist:AESKEYGENASSIST_xxi`,
};

const setFrom = (v: Sse, condition: Condition): Reg =>
  v.insert('MOVZBL_rr', v.insert('SET_r', condition).reg(0)).reg(0);

/** Unordered sources are unequal, and neither greater nor less. */
const COMPARISONS: Readonly<Record<string, (v: Sse) => Reg>> = {
  eq: (v) => v.insert('ANDL_rr', setFrom(v, Condition.E), setFrom(v, Condition.NP)).reg(0),
  neq: (v) => v.insert('ORL_rr', setFrom(v, Condition.NE), setFrom(v, Condition.P)).reg(0),
  gt: (v) => setFrom(v, Condition.A),
  ge: (v) => setFrom(v, Condition.AE),
  lt: (v) => setFrom(v, Condition.A),
  le: (v) => setFrom(v, Condition.AE),
};

const testing = (instruction: string, read: (v: Sse) => Reg, swaps = false): Intrinsic =>
  custom(instruction, 'w=qq', (v, args) => {
    v.insert(instruction, ...(swaps ? args.reverse() : args));
    return read(v);
  });

/** The predicates from 8 on are AVX's. */
const masking = (instruction: string): Intrinsic =>
  custom(instruction, 'q=qq#', (v, args, mi) => {
    if (Number(args[2]) > 7)
      throw v.b.fn.error(mi, `@${mi.intrinsic} is supported only with the predicates from 0 to 7`);
    return v.insert(instruction, ...args).reg(0);
  });

/** The count need not be a constant. */
const shifting = (stem: string): Intrinsic =>
  custom(`${stem}_xi`, 'q=qw', (v, [x, count], mi) => {
    const known = v.b.fn.regs.constant(mi.reg(3));
    if (known === undefined) return v.op(stem, x as Reg, v.insert('MOVD_xr', count).reg(0));
    return v.shift(stem, x as Reg, known < 0n || known > 0xffn ? 0xff : Number(known));
  });

const blending = (instruction: string): Intrinsic =>
  custom(instruction, 'q=qqq', (v, [x, y, mask]) => {
    v.b.copy(XMM[0], mask as Reg);
    return v.insert(instruction, x, y).reg(0);
  });

const searching = (stem: string, result: string, read: (v: Sse) => Reg): Intrinsic => {
  const hasLengths = stem.startsWith('PCMPE');
  return custom(`${stem}_xxi`, `${result}=${hasLengths ? 'qwqw#' : 'qq#'}`, (v, args) => {
    if (hasLengths) [EAX, EDX].forEach((reg, i) => v.b.copy(reg, args[2 * i + 1] as Reg));
    v.insert(`${stem}_xxi`, ...(hasLengths ? args.filter((_, i) => i % 2 === 0) : args));
    return read(v);
  });
};

/** Each is made when it is first named, since that makes its row. */
const makers = lazy(() => {
  const all = new Map<string, () => Intrinsic>();
  for (const [prefix, list] of Object.entries(DIRECT)) {
    for (const [name, instruction] of list.split(/\s+/).map((entry) => entry.split(':')))
      all.set(`${prefix}.${name}`, () =>
        direct(instruction.includes('_') ? instruction.replace(/_$/, '') : `${instruction}_xx`),
      );
  }
  for (const [prefix, format] of [
    ['sse', 's'],
    ['sse2', 'd'],
  ]) {
    for (const shape of ['p', 's'])
      all.set(`${prefix}.cmp.${shape}${format}`, () => masking(`CMP${(shape + format).toUpperCase()}_xxi`));
    for (const stem of ['comi', 'ucomi']) {
      for (const [name, read] of Object.entries(COMPARISONS))
        all.set(`${prefix}.${stem}${name}.s${format}`, () =>
          testing(`${`${stem}s${format}`.toUpperCase()}_xx`, read, name.startsWith('l')),
        );
    }
  }
  for (const name of ['rcp', 'rsqrt']) {
    const instruction = `${name.toUpperCase()}SS_xx`;
    all.set(`sse.${name}.ss`, () => custom(instruction, 'q=q', (v, [x]) => v.insert(instruction, x, x).reg(0)));
  }
  for (const stem of ['psllw', 'pslld', 'psllq', 'psrlw', 'psrld', 'psrlq', 'psraw', 'psrad'])
    all.set(`sse2.${stem.slice(0, -1)}i.${stem.slice(-1)}`, () => shifting(stem.toUpperCase()));
  all.set('sse2.maskmov.dqu', () =>
    custom('MASKMOVDQU_xx', '=qqp', (v, [x, mask, address]) => {
      v.b.copy(RDI, address as Reg);
      return void v.insert('MASKMOVDQU_xx', x, mask);
    }),
  );
  all.set('sse3.ldu.dq', () =>
    custom('LDDQU_xm', 'q=p', (v, [address]) => v.insert('LDDQU_xm', ...at(address as Reg)).reg(0)),
  );
  for (const name of ['pblendvb', 'blendvps', 'blendvpd'])
    all.set(`sse41.${name}`, () => blending(`${name.toUpperCase()}_xxx`));
  for (const [name, condition] of Object.entries({ z: Condition.E, c: Condition.B, nzc: Condition.A }))
    all.set(`sse41.ptest${name}`, () => testing('PTEST_xx', (v) => setFrom(v, condition)));
  for (const name of ['pcmpestr', 'pcmpistr']) {
    const stem = name.toUpperCase();
    all.set(`sse42.${name}m128`, () => searching(`${stem}M`, 'q', (v) => v.b.copy(vr128, XMM[0])));
    all.set(`sse42.${name}i128`, () => searching(`${stem}I`, 'w', (v) => v.b.copy(gr32, ECX)));
    for (const [flag, condition] of Object.entries({
      a: Condition.A,
      c: Condition.B,
      o: Condition.O,
      s: Condition.S,
      z: Condition.E,
    }))
      all.set(`sse42.${name}i${flag}128`, () => searching(`${stem}I`, 'w', (v) => setFrom(v, condition)));
  }
  all.set('pclmulqdq', () => direct('PCLMULQDQ_xxi'));
  return all;
});

const find = (name: string): Intrinsic | undefined =>
  name.startsWith(PREFIX) ? makers().get(name.slice(PREFIX.length))?.() : undefined;

export function vectorIntrinsic(name: string): IntrinsicInfo | undefined {
  const found = find(name);
  if (!found) return undefined;
  const { signature, instruction } = found;
  const { mayLoad, hasSideEffects } = op(instruction);
  const immediates = signature.endsWith('#') ? [signature.split('=')[1].length - 1] : [];
  return { signature, immediates, sideEffects: mayLoad || hasSideEffects };
}

function expansionOf(name: string): Expansion | undefined {
  const found = find(name);
  if (!found) return undefined;
  const feature = instructions.row(op(found.instruction))?.line?.columns.feature;
  return (b, mi) => {
    requireFeature(mi, feature);
    // A signature tells only sizes.
    const types = mi.regs(0).flatMap((reg) => b.fn.regs.typeIf(reg) ?? []);
    const odd = types.find((type) => (type.isVector || type.bits > 64) && !fillsRegister(type));
    if (odd) throw b.fn.error(mi, `@${name} cannot take or give a value of type ${odd.toString()}`);
    const v = new Sse(b);
    const args = mi.regs(mi.numDefs + 1).map((reg, n): Operand => {
      const i = mi.numDefs + 1 + n;
      if (mi.isImm(i)) return mi.bigImm(i) & 0xffn;
      return mi.type(i).bits === 128 ? v.fromWhole(reg) : v.fromInteger(reg);
    });
    const result = found.build(v, args, mi);
    if (mi.numDefs === 0 || result === undefined) return;
    if (b.fn.regs.regClass(result)?.bank === gprBank) v.toScalar(mi.reg(0), result);
    else v.toWhole(mi.reg(0), result);
  };
}

export const vectorIntrinsicLegality: LegalityRules = (rules) => rules.intrinsics(expansionOf);
