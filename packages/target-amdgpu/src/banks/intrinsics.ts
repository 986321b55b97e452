// Intrinsics. Most are vector instructions; the table has the others. An argument in SGPRs is one that the intrinsic
// requires to be uniform, so it may be read from any lane.
import { G, type Instr } from '@gisel/core';
import type { BankRowsFor, OperandBanks } from '@gisel/core/target';
import { Gpu } from '../gpu.js';
import { agpr, perLane, sgpr, vcc, vgpr } from './common.js';

/** Each row: the banks of the results and of the arguments that are registers, and the intrinsics that have them. */
const ROWS: readonly (readonly [OperandBanks, string])[] = [
  [
    [sgpr],
    `kernarg.segment.ptr groupstaticsize reloc.constant s.getpc s.getreg s.setreg s.memtime s.memrealtime
     s.get.waveid.in.workgroup s.sendmsg s.sendmsghalt s.ttracedata s.bitreplicate s.quadmask s.wqm
     init.exec.from.input end.cf ds.gws.sema.v ds.gws.sema.p ds.gws.sema.release.all`,
  ],
  [[vgpr], 'wqm softwqm wwm strict.wwm strict.wqm set.inactive mov.dpp update.dpp'],

  // Across lanes
  [[sgpr, vgpr], 'readfirstlane icmp fcmp'],
  [[sgpr, vgpr, sgpr], 'readlane'],
  [[vgpr, sgpr, sgpr, vgpr], 'writelane'],
  [[vgpr, vgpr, vgpr, sgpr], 'permlane16 permlanex16'],
  [[sgpr, undefined], 'wave.reduce.umin wave.reduce.umax'],

  // Masks
  [[sgpr, vcc], 'ballot'],
  [[vcc, sgpr], 'inverse.ballot else loop'],
  [[vcc, sgpr, vcc], 'if'],
  [[sgpr, vcc, sgpr], 'if.break'],

  // With an argument in M0
  [[vgpr, sgpr], 'ds.append ds.consume ds.gws.init ds.gws.barrier ds.gws.sema.br lds.direct.load lds.param.load'],
  [[vgpr, sgpr, vgpr], 'ds.ordered.add ds.ordered.swap'],
  [[vgpr, vgpr, sgpr], 'interp.p1 interp.p1.f16'],
  [[vgpr, vgpr, vgpr, sgpr], 'interp.p2 interp.p2.f16'],
];

const isMatrixProduct = (mi: Instr): boolean => /\.(mfma|smfmac)\./.test(mi.intrinsic ?? '');

export function intrinsicRows(on: BankRowsFor, gpu: Gpu): void {
  for (const [banks, names] of ROWS) on(...names.split(/\s+/).map((name) => `llvm.amdgcn.${name}`)).map(banks);
  // Older MIR has the parameter in a register.
  on('llvm.amdgcn.interp.mov')
    .map([vgpr, vgpr, sgpr], { if: (mi) => mi.isReg(2) })
    .map([vgpr, sgpr]);
  on('llvm.returnaddress', 'llvm.frameaddress').map([sgpr]);

  // On gfx908 a matrix product accumulates in AGPRs. llc uses them on its successors too.
  if (gpu.cdna < 2 || gpu.subtarget.machine.options.matchLLVM)
    on(G.INTRINSIC_CONVERGENT).map([agpr, vgpr, vgpr, agpr, vgpr], { if: isMatrixProduct });
  on(G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS, G.INTRINSIC_CONVERGENT, G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS).map(
    perLane,
  );
}
