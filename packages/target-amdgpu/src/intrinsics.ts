// The llvm.amdgcn intrinsics: which have effects, which involve other lanes, and which arguments are immediates.
import { G, MemFlag, type Opcode } from '@gisel/core';
import { type IntrinsicInfo, lazy } from '@gisel/core/target';
import { imageOperation } from './image-intrinsics.js';

const PREFIX = 'llvm.amdgcn.';

const pure: IntrinsicInfo = {};
const crossLane: IntrinsicInfo = { convergent: true };
const effect: IntrinsicInfo = { sideEffects: true };
const waveEffect: IntrinsicInfo = { sideEffects: true, convergent: true };
const UPDATES = MemFlag.Load | MemFlag.Store;
const update: IntrinsicInfo = { sideEffects: true, memory: { flags: UPDATES, pointer: 0 } };

/** Each row: what its intrinsics share, and their names. After a colon come the arguments that are immediates. */
const ROWS: readonly (readonly [IntrinsicInfo, string])[] = [
  [
    pure,
    `workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y workgroup.id.z wavefrontsize
     dispatch.ptr dispatch.id queue.ptr kernarg.segment.ptr implicitarg.ptr implicit.buffer.ptr lds.kernel.id
     groupstaticsize s.getpc reloc.constant is.shared is.private addrspacecast.nonnull make.buffer.rsrc
     mbcnt.lo mbcnt.hi ps.live wqm softwqm s.bitreplicate s.quadmask s.wqm if.break`,
  ],
  [
    pure,
    `rcp rcp.legacy rsq rsq.legacy rsq.clamp sqrt log log.clamp exp2 sin cos fract frexp.mant frexp.exp class
     fmed3 fmad.ftz fmul.legacy fma.legacy fdiv.fast div.scale:2 div.fmas div.fixup trig.preop
     cubeid cubema cubesc cubetc cvt.pkrtz cvt.pknorm.i16 cvt.pknorm.u16 cvt.pk.i16 cvt.pk.u16 cvt.pk.u8.f32
     cvt.off.f32.i4 mul.i24 mul.u24 mulhi.i24 mulhi.u24 sffbh ubfe sbfe alignbyte perm lerp
     sad.u8 sad.hi.u8 sad.u16 msad.u8 qsad.pk.u16.u8 mqsad.pk.u16.u8 mqsad.u32.u8
     fdot2:3 sdot2:3 udot2:3 sdot4:3 udot4:3 sdot8:3 udot8:3 s.buffer.load:2
     interp.mov:0,1,2 interp.p1:1,2 interp.p2:2,3 interp.p1.f16:1,2,3 interp.p2.f16:2,3,4`,
  ],
  [
    crossLane,
    `readfirstlane readlane writelane ballot inverse.ballot icmp:2 fcmp:2 wqm.vote
     wwm strict.wwm strict.wqm set.inactive ds.swizzle:1 ds.permute ds.bpermute
     mov.dpp:1,2,3,4 update.dpp:2,3,4,5 mov.dpp8:1 permlane16:4,5 permlanex16:4,5 permlane64
     wave.reduce.umin:1 wave.reduce.umax:1`,
  ],
  [
    effect,
    `s.sendmsg:0 s.sendmsghalt:0 s.waitcnt:0 s.nop:0 s.sleep:0 s.setprio:0 s.sethalt:0 s.getreg:0 s.setreg:0
     s.incperflevel:0 s.decperflevel:0 s.memtime s.memrealtime s.get.waveid.in.workgroup s.ttracedata
     s.dcache.inv s.dcache.inv.vol s.dcache.wb s.dcache.wb.vol buffer.wbinvl1 buffer.wbinvl1.sc buffer.wbinvl1.vol
     exp:0,1,6,7 exp.compr:0,1,4,5 kill wqm.demote live.mask endpgm lds.direct.load lds.param.load:0,1
     if else loop end.cf`,
  ],
  [
    waveEffect,
    `unreachable s.barrier wave.barrier sched.barrier:0 init.exec:0 init.exec.from.input:1
     ds.gws.init ds.gws.barrier ds.gws.sema.v ds.gws.sema.br ds.gws.sema.p ds.gws.sema.release.all`,
  ],
  [{ ...update, convergent: true }, 'ds.append:1 ds.consume:1'],
  [update, 'ds.ordered.add:2,3,4,5,6,7 ds.ordered.swap:2,3,4,5,6,7 global.atomic.csub'],
];

const table = lazy(() => {
  const byName = new Map<string, IntrinsicInfo>();
  for (const [shared, entries] of ROWS) {
    for (const entry of entries.split(/\s+/)) {
      const [name, immediates = ''] = entry.split(':');
      byName.set(PREFIX + name, immediates ? { ...shared, immediates: immediates.split(',').map(Number) } : shared);
    }
  }
  return byName;
});

const BUFFER =
  /^llvm\.amdgcn\.(raw|struct)(\.ptr)?\.(t?)buffer\.(load|store|atomic)(?:\.(format|swap|cmpswap|add|sub|[suf]min|[suf]max|and|or|xor|inc|dec|fadd))?$/;

/** Their arguments: the data, the resource, an index if it is structured, two offsets, a format if typed, a policy. */
function bufferIntrinsic(name: string): IntrinsicInfo | undefined {
  const match = BUFFER.exec(name);
  if (!match) return undefined;
  const [, addressing, , typed, access, operation = ''] = match;
  if ((access === 'atomic') !== (operation !== '' && operation !== 'format')) return undefined;
  const pointer = access === 'load' ? 0 : operation === 'cmpswap' ? 2 : 1;
  const first = pointer + (addressing === 'struct' ? 4 : 3);
  const flags = access === 'load' ? MemFlag.Load : access === 'store' ? MemFlag.Store : UPDATES;
  return {
    sideEffects: true,
    immediates: typed ? [first, first + 1] : [first],
    memory: { flags: flags | MemFlag.Dereferenceable, pointer, baseAlign: 1, addressSpace: 8 },
  };
}

function imageIntrinsic(name: string): IntrinsicInfo | undefined {
  const image = imageOperation(name);
  if (!image) return undefined;
  const { access, dmask, resource, sampler, controls } = image;
  const immediates = [dmask, sampler < 0 ? -1 : sampler + 1, controls, controls + 1].filter((index) => index >= 0);
  if (access === 'query') return { immediates };
  const flags = access === 'load' ? MemFlag.Load : access === 'store' ? MemFlag.Store : UPDATES;
  const memory = { flags: flags | MemFlag.Dereferenceable, pointer: resource, addressSpace: 8 };
  return { sideEffects: true, immediates, memory };
}

const MATRIX = /^llvm\.amdgcn\.mfma\.[fi](32|64)\.\d+x\d+x\d+\.?(f16|bf16|f32|f64|i8|xf32)(\.1k)?$/;
const SPARSE_MATRIX = /^llvm\.amdgcn\.smfmac\.[fi]32\.\d+x\d+x\d+\.(f16|bf16|i8)$/;

export function intrinsic(name: string): IntrinsicInfo | undefined {
  if (MATRIX.test(name)) return { convergent: true, immediates: [3, 4, 5] };
  if (SPARSE_MATRIX.test(name)) return { convergent: true, immediates: [4, 5] };
  return table().get(name) ?? bufferIntrinsic(name) ?? imageIntrinsic(name);
}

/** Which of the four generic opcodes calls it. */
export function intrinsicOpcode(name: string): Opcode {
  const { sideEffects, convergent } = intrinsic(name) ?? pure;
  if (convergent) return sideEffects ? G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS : G.INTRINSIC_CONVERGENT;
  return sideEffects ? G.INTRINSIC_W_SIDE_EFFECTS : G.INTRINSIC;
}
