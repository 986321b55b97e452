// Which floating-point results cannot be NaN, or at least not a signaling one.
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { ValueTracker } from './value-tracker.js';

export function isNeverNaN(mi: Instr, tracker: ValueTracker, signalingOnly: boolean): boolean {
  const source = (i: number, signaling = signalingOnly): boolean => tracker.isNeverNaN(mi.reg(i), signaling);
  switch (mi.opcode) {
    case G.FCONSTANT: {
      const constant = mi.object(1, 'float');
      return !(signalingOnly ? constant.isSignalingNaN : constant.isNaN);
    }
    case G.BUILD_VECTOR:
      return mi.regs(1).every((lane) => tracker.isNeverNaN(lane, signalingOnly));
    case G.SELECT:
      return source(2) && source(3);
    case G.SITOFP:
    case G.UITOFP:
      return true;
    case G.FNEG:
    case G.FABS:
    case G.FCOPYSIGN:
      return source(1);
    case G.FPEXT:
    case G.FPTRUNC:
    case G.FCANONICALIZE:
      return signalingOnly || source(1);
    case G.FADD:
    case G.FSUB:
    case G.FMUL:
    case G.FDIV:
    case G.FREM:
    case G.FMA:
    case G.FMAD:
    case G.FSQRT:
    case G.FSIN:
    case G.FCOS:
      return signalingOnly;
    // These return the other source in place of a NaN; the IEEE ones only in place of a quiet one.
    case G.FMINNUM:
    case G.FMAXNUM:
      return source(1, false) || source(2, false) || (source(1) && source(2));
    case G.FMINNUM_IEEE:
    case G.FMAXNUM_IEEE:
      return signalingOnly || (source(1) && source(2, true)) || (source(1, true) && source(2));
    default:
      return false;
  }
}
