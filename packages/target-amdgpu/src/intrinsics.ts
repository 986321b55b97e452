// The llvm.amdgcn intrinsics: which have effects, which involve other lanes, and which arguments are immediates.
import { type Builder, type Dst, G, MemFlag, type Opcode, type Operand, type Reg } from '@gisel/core';
import { type IntrinsicInfo, lazy } from '@gisel/core/target';
import { imageOperation } from './image-intrinsics.js';
import { matrixIntrinsic } from './matrix-intrinsics.js';

const PREFIX = 'llvm.amdgcn.';

const pure: IntrinsicInfo = {};
const crossLane: IntrinsicInfo = { convergent: true };
const effect: IntrinsicInfo = { sideEffects: true };
const waveEffect: IntrinsicInfo = { sideEffects: true, convergent: true };
const UPDATES = MemFlag.Load | MemFlag.Store;
const update: IntrinsicInfo = { sideEffects: true, memory: { flags: UPDATES, pointer: 0 } };

/**
 * Each row: what its intrinsics share, and their names. A signature holds for the names after it. After a colon come the
 * arguments that are immediates.
 */
const ROWS: readonly (readonly [IntrinsicInfo, string])[] = [
  [
    pure,
    `w= workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y workgroup.id.z wavefrontsize
        lds.kernel.id groupstaticsize
     d= dispatch.ptr dispatch.id queue.ptr kernarg.segment.ptr implicitarg.ptr implicit.buffer.ptr s.getpc
     w=m reloc.constant   b=d is.shared is.private   p=p addrspacecast.nonnull   p=phiw make.buffer.rsrc
     w=ww mbcnt.lo mbcnt.hi   b= ps.live   X=X wqm softwqm   d=w s.bitreplicate   I=I s.quadmask s.wqm   I=bI if.break`,
  ],
  [
    pure,
    `F=F rcp rcp.legacy rsq rsq.legacy rsq.clamp sqrt log log.clamp exp2 sin cos fract frexp.mant
     i=f frexp.exp   b=fw class   F=FFF fmed3 fmad.ftz fma.legacy div.fixup   F=FF fmul.legacy fdiv.fast
     Fb=FFb div.scale:2   F=FFFb div.fmas   F=Fw trig.preop   w=w cvt.off.f32.i4 sffbh
     w=ww cvt.pkrtz cvt.pknorm.i16 cvt.pknorm.u16 cvt.pk.i16 cvt.pk.u16 mulhi.i24 mulhi.u24
     w=www cubeid cubema cubesc cubetc cvt.pk.u8.f32 alignbyte perm lerp sad.u8 sad.hi.u8 sad.u16 msad.u8
     i=ww mul.i24 mul.u24   I=Iww ubfe sbfe   d=dwd qsad.pk.u16.u8 mqsad.pk.u16.u8   q=dwq mqsad.u32.u8
     w=wwwb fdot2:3 sdot2:3 udot2:3 sdot4:3 udot4:3 sdot8:3 udot8:3 fdot2.f32.bf16:3   w=bwbwwb sudot4:0,2,5 sudot8:0,2,5
     x=qww s.buffer.load:2
     w=wwww interp.mov:0,1,2 interp.p1:1,2   w=wwwww interp.p2:2,3
     w=wwwbw interp.p1.f16:1,2,3   h=wwwwbw interp.p2.f16:2,3,4`,
  ],
  [
    crossLane,
    `X=X readfirstlane wwm strict.wwm strict.wqm permlane64   X=Xw readlane mov.dpp8:1   X=XwX writelane
     i=b ballot   b=i inverse.ballot   i=XXw icmp:2 fcmp:2   b=b wqm.vote   X=XX set.inactive
     w=ww ds.swizzle:1 ds.permute ds.bpermute   X=Xwwwb mov.dpp:1,2,3,4   X=XXwwwb update.dpp:2,3,4,5
     X=XXwwbb permlane16:4,5 permlanex16:4,5   F=Fw wave.reduce.fadd:1 wave.reduce.fsub:1 wave.reduce.fmin:1 wave.reduce.fmax:1
     I=Iw wave.reduce.umin:1 wave.reduce.umax:1 wave.reduce.min:1 wave.reduce.max:1 wave.reduce.add:1 wave.reduce.sub:1
     wave.reduce.and:1 wave.reduce.or:1 wave.reduce.xor:1`,
  ],
  [
    effect,
    `=ww s.sendmsg:0 s.sendmsghalt:0 s.setreg:0   =h s.nop:0 s.setprio:0 s.wait.loadcnt:0 s.wait.storecnt:0 s.wait.samplecnt:0 s.wait.bvhcnt:0 s.wait.expcnt:0
     s.wait.dscnt:0 s.wait.kmcnt:0   w=w s.getreg:0
     =w s.waitcnt:0 s.sleep:0 s.sethalt:0 s.incperflevel:0 s.decperflevel:0 s.ttracedata
     d= s.memtime s.memrealtime   w= s.get.waveid.in.workgroup
     = s.dcache.inv s.dcache.inv.vol s.dcache.wb s.dcache.wb.vol buffer.wbinvl1 buffer.wbinvl1.sc buffer.wbinvl1.vol endpgm
     =wwXXXXbb exp:0,1,6,7   =wwXXbb exp.compr:0,1,4,5   =b kill wqm.demote   b= live.mask
     x=w lds.direct.load   w=www lds.param.load:0,1   bi=b if   bi=i else   b=i loop   =i end.cf`,
  ],
  [
    waveEffect,
    `= unreachable s.barrier wave.barrier   =h s.barrier.wait:0   =w s.barrier.signal:0   =d init.exec:0
     =www sched.group.barrier:0,1,2   =w iglp.opt:0 sched.barrier:0 ds.gws.sema.v ds.gws.sema.p ds.gws.sema.release.all
     =ww init.exec.from.input:1 ds.gws.init ds.gws.barrier ds.gws.sema.br`,
  ],
  [{ ...update, convergent: true }, 'w=pb ds.append:1 ds.consume:1'],
  [update, 'w=pwwwbwbb ds.ordered.add:2,3,4,5,6,7 ds.ordered.swap:2,3,4,5,6,7   w=pw global.atomic.csub'],
];

const table = lazy(() => {
  const byName = new Map<string, IntrinsicInfo>();
  for (const [shared, entries] of ROWS) {
    let info = shared;
    for (const entry of entries.split(/\s+/)) {
      const [name, immediates = ''] = entry.split(':');
      if (entry.includes('=')) info = { ...shared, signature: entry };
      else byName.set(PREFIX + name, immediates ? { ...info, immediates: immediates.split(',').map(Number) } : info);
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
    signature: `${access === 'store' ? '' : '*'}=${'X'.repeat(pointer)}q${'w'.repeat(first - pointer + typed.length)}`,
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
  const signature = `${access === 'store' ? '' : '*'}=${'x'.repeat(controls)}ww`;
  if (access === 'query') return { signature, immediates };
  const flags = access === 'load' ? MemFlag.Load : access === 'store' ? MemFlag.Store : UPDATES;
  const memory = { flags: flags | MemFlag.Dereferenceable, pointer: resource, addressSpace: 8 };
  return { signature, sideEffects: true, immediates, memory };
}

export function intrinsic(name: string): IntrinsicInfo | undefined {
  return table().get(name) ?? bufferIntrinsic(name) ?? imageIntrinsic(name) ?? matrixIntrinsic(name);
}

/** Which of the four generic opcodes calls it. */
export function intrinsicOpcode(name: string): Opcode {
  const { sideEffects, convergent } = intrinsic(name) ?? pure;
  if (convergent) return sideEffects ? G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS : G.INTRINSIC_CONVERGENT;
  return sideEffects ? G.INTRINSIC_W_SIDE_EFFECTS : G.INTRINSIC;
}

export const intrinsicName = (name: string): string => PREFIX + name;

/** Builds a call of `llvm.amdgcn.NAME`, and gives its result. */
export const callIntrinsic = (b: Builder, name: string, result: Dst, args: readonly Operand[]): Reg =>
  b.intrinsic(PREFIX + name, [result], args, 0, intrinsicOpcode(PREFIX + name)).reg(0);
