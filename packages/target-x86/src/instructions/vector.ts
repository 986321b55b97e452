// SSE on whole registers, from SSE2 to SSE4.2. The moves and the logic on floats are in float.ts.
import { R32, RDI, XMM } from '../registers.js';
import type { Columns, Line, Table } from './row.js';

const [EAX, ECX, EDX] = R32;
const RAISES: Columns = { raisesFloatExceptions: true };
const COMMUTATIVE = /^(padd|pmul|pmaddwd|pmin|pmax|pavg|psad|pcmpeq|pand$|por|pxor|addp|mulp)/;

/** Instructions that differ only in the last byte of their opcodes, which stands for the `?`. */
type Family = readonly [operands: string, encoding: string, members: string, columns?: Columns];

const [sse3, ssse3, sse41, sse42] = ['sse3', 'ssse3', 'sse4.1', 'sse4.2'].map((feature): Columns => ({ feature }));
const strings = (columns: Columns): Columns => ({ ...sse42, flags: 'writes', ...columns });

// prettier-ignore
const families = (): readonly Family[] => [
  ['+x xm128', '66 0f ? /r', `paddb:fc paddw:fd paddd:fe paddq:d4 psubb:f8 psubw:f9 psubd:fa psubq:fb
    paddsb:ec paddsw:ed paddusb:dc paddusw:dd psubsb:e8 psubsw:e9 psubusb:d8 psubusw:d9
    pmullw:d5 pmulhw:e5 pmulhuw:e4 pmuludq:f4 pmaddwd:f5 psadbw:f6 pavgb:e0 pavgw:e3
    pminub:da pmaxub:de pminsw:ea pmaxsw:ee pand:db pandn:df por:eb pxor:ef
    pcmpeqb:74 pcmpeqw:75 pcmpeqd:76 pcmpgtb:64 pcmpgtw:65 pcmpgtd:66
    psllw:f1 pslld:f2 psllq:f3 psrlw:d1 psrld:d2 psrlq:d3 psraw:e1 psrad:e2
    packsswb:63 packssdw:6b packuswb:67 punpcklbw:60 punpcklwd:61 punpckldq:62 punpcklqdq:6c
    punpckhbw:68 punpckhwd:69 punpckhdq:6a punpckhqdq:6d unpcklpd:14 unpckhpd:15`],
  ['+x xm128', '0f ? /r', 'unpcklps:14 unpckhps:15'],
  ['+x i8', '66 0f ? /2 iu', 'psrlw:71 psrld:72 psrlq:73'],
  ['+x i8', '66 0f ? /4 iu', 'psraw:71 psrad:72'],
  ['+x i8', '66 0f ? /6 iu', 'psllw:71 pslld:72 psllq:73'],
  ['+x i8', '66 0f ? /3 iu', 'psrldq:73'],
  ['+x i8', '66 0f ? /7 iu', 'pslldq:73'],
  ['=x xm128 i8', '66 0f ? /r iu', 'pshufd:70'],
  ['=x xm128 i8', 'f2 0f ? /r iu', 'pshuflw:70'],
  ['=x xm128 i8', 'f3 0f ? /r iu', 'pshufhw:70'],
  ['+x xm128 i8', '0f ? /r iu', 'shufps:c6'],
  ['+x xm128 i8', '66 0f ? /r iu', 'shufpd:c6'],
  ['+x r32 i8', '66 0f ? /r iu', 'pinsrw:c4'],
  ['+x m16 i8', '66 0f ? /r iu', 'pinsrw:c4'],
  ['=r32 x i8', '66 0f ? /r iu', 'pextrw:c5'],
  ['=r32 x', '66 0f ? /r', 'pmovmskb:d7 movmskpd:50'],
  ['=r32 x', '0f ? /r', 'movmskps:50'],
  ['=x xm128', '66 0f ? /r', 'movdqa:6f'],
  ['=x xm128', 'f3 0f ? /r', 'movdqu:6f'],
  ['=m128 x', '66 0f ? /mr', 'movdqa:7f movntdq:e7 movntpd:2b'],
  ['=m128 x', 'f3 0f ? /mr', 'movdqu:7f'],
  ['=m128 x', '0f ? /mr', 'movntps:2b'],
  ['+x m64', '0f ? /r', 'movlps:12 movhps:16'],
  ['=m64 x', '0f ? /mr', 'movlps:13 movhps:17'],
  ['x x', '66 0f ? /r', 'maskmovdqu:f7', { reads: [RDI], traits: ['side-effects', 'store'] }],

  ['+x xm128', '0f ? /r', 'addps:58 mulps:59 subps:5c minps:5d divps:5e maxps:5f', RAISES],
  ['+x xm128', '66 0f ? /r', 'addpd:58 mulpd:59 subpd:5c minpd:5d divpd:5e maxpd:5f', RAISES],
  ['+x xm128 i8', '0f ? /r iu', 'cmpps:c2', RAISES],
  ['+x xm128 i8', '66 0f ? /r iu', 'cmppd:c2', RAISES],
  ['=x xm128', '0f ? /r', 'sqrtps:51 rsqrtps:52 rcpps:53 cvtdq2ps:5b', RAISES],
  ['=x xm128', '66 0f ? /r', 'sqrtpd:51 cvtpd2ps:5a cvtps2dq:5b cvttpd2dq:e6', RAISES],
  ['=x xm128', 'f3 0f ? /r', 'cvttps2dq:5b', RAISES],
  ['=x xm128', 'f2 0f ? /r', 'cvtpd2dq:e6', RAISES],
  ['=x xm64', '0f ? /r', 'cvtps2pd:5a', RAISES],
  ['=x xm64', 'f3 0f ? /r', 'cvtdq2pd:e6'],
  ['+x xm32', 'f3 0f ? /r', 'rsqrtss:52 rcpss:53'],

  ['+x xm128', 'f2 0f ? /r', 'addsubps:d0 haddps:7c hsubps:7d', { ...sse3, ...RAISES }],
  ['+x xm128', '66 0f ? /r', 'addsubpd:d0 haddpd:7c hsubpd:7d', { ...sse3, ...RAISES }],
  ['=x xm128', 'f3 0f ? /r', 'movsldup:12 movshdup:16', sse3],
  ['=x xm64', 'f2 0f ? /r', 'movddup:12', sse3],
  ['=x m128', 'f2 0f ? /r', 'lddqu:f0', sse3],

  ['+x xm128', '66 0f 38 ? /r', `pshufb:00 phaddw:01 phaddd:02 phaddsw:03 pmaddubsw:04 phsubw:05 phsubd:06 phsubsw:07
    psignb:08 psignw:09 psignd:0a pmulhrsw:0b`, ssse3],
  ['=x xm128', '66 0f 38 ? /r', 'pabsb:1c pabsw:1d pabsd:1e', ssse3],
  ['+x xm128 i8', '66 0f 3a ? /r iu', 'palignr:0f', ssse3],

  ['+x xm128', '66 0f 38 ? /r', `pmuldq:28 pcmpeqq:29 packusdw:2b pminsb:38 pminsd:39 pminuw:3a pminud:3b
    pmaxsb:3c pmaxsd:3d pmaxuw:3e pmaxud:3f pmulld:40`, sse41],
  ['=x xm128', '66 0f 38 ? /r', 'phminposuw:41', sse41],
  ['=x xm64', '66 0f 38 ? /r', 'pmovsxbw:20 pmovsxwd:23 pmovsxdq:25 pmovzxbw:30 pmovzxwd:33 pmovzxdq:35', sse41],
  ['=x xm32', '66 0f 38 ? /r', 'pmovsxbd:21 pmovsxwq:24 pmovzxbd:31 pmovzxwq:34', sse41],
  ['=x xm16', '66 0f 38 ? /r', 'pmovsxbq:22 pmovzxbq:32', sse41],
  ['+x xm128 %xmm0', '66 0f 38 ? /r', 'pblendvb:10 blendvps:14 blendvpd:15', { ...sse41, reads: [XMM[0]] }],
  ['x xm128', '66 0f 38 ? /r', 'ptest:17', { ...sse41, flags: 'writes' }],
  ['+x xm128 i8', '66 0f 3a ? /r iu', 'blendps:0c blendpd:0d pblendw:0e mpsadbw:42', sse41],
  ['+x xm128 i8', '66 0f 3a ? /r iu', 'dpps:40 dppd:41', { ...sse41, ...RAISES }],
  ['=x xm128 i8', '66 0f 3a ? /r iu', 'roundps:08 roundpd:09', { ...sse41, ...RAISES }],
  // From memory it would read another lane, so a load cannot be folded into it.
  ['+x x i8', '66 0f 3a ? /r iu', 'insertps:21', sse41],
  ['+x r32 i8', '66 0f 3a ? /r iu', 'pinsrb:20', sse41],
  ['+x m8 i8', '66 0f 3a ? /r iu', 'pinsrb:20', sse41],
  ['+x rm32 i8', '66 0f 3a ? /r iu', 'pinsrd:22', sse41],
  ['+x rm64 i8', '66 W 0f 3a ? /r iu', 'pinsrq:22', sse41],
  ['=r32 x i8', '66 0f 3a ? /mr iu', 'pextrb:14', sse41],
  ['=rm32 x i8', '66 0f 3a ? /mr iu', 'pextrd:16 extractps:17', sse41],
  ['=rm64 x i8', '66 W 0f 3a ? /mr iu', 'pextrq:16', sse41],

  ['+x xm128', '66 0f 38 ? /r', 'pcmpgtq:37', sse42],
  ['x xm128 i8', '66 0f 3a ? /r iu', 'pcmpestrm:60', strings({ reads: [EAX, EDX], writes: [XMM[0]] })],
  ['x xm128 i8', '66 0f 3a ? /r iu', 'pcmpestri:61', strings({ reads: [EAX, EDX], writes: [ECX] })],
  ['x xm128 i8', '66 0f 3a ? /r iu', 'pcmpistrm:62', strings({ writes: [XMM[0]] })],
  ['x xm128 i8', '66 0f 3a ? /r iu', 'pcmpistri:63', strings({ writes: [ECX] })],

  ['+x xm128', '66 0f 38 ? /r', 'aesenc:dc aesenclast:dd aesdec:de aesdeclast:df', { feature: 'aes' }],
  ['=x xm128', '66 0f 38 ? /r', 'aesimc:db', { feature: 'aes' }],
  ['=x xm128 i8', '66 0f 3a ? /r iu', 'aeskeygenassist:df', { feature: 'aes' }],
  ['+x xm128 i8', '66 0f 3a ? /r iu', 'pclmulqdq:44', { feature: 'pclmul' }],
];

export function vectorTable(): Table {
  const table: Record<string, Line[]> = {};
  for (const [operands, encoding, members, columns] of families()) {
    for (const [stem, code] of members.split(/\s+/).map((member) => member.split(':'))) {
      const own: Columns | undefined = COMMUTATIVE.test(stem) ? { ...columns, traits: ['commutative'] } : columns;
      (table[stem] ??= []).push([operands, encoding.replace('?', code), own]);
    }
  }
  return table;
}
