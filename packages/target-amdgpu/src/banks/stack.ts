// The stack and calls. A wave has one stack pointer and one program counter.
import { type Builder, G, type Instr, isVirtual, s32 } from '@gisel/core';
import { type BankRowsFor, log2 } from '@gisel/core/target';
import { STACK_ALIGN, stackScale } from '../frame/layout.js';
import { infoOf } from '../function-info.js';
import { gpuOf } from '../gpu.js';
import { AG, G_SI_CALL } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { callIntrinsic } from '../intrinsics.js';
import { into, isScalarAt, sgpr } from './common.js';
import { waterfall } from './uniform.js';

/** Every lane gets as much as the greediest asks for. The stack grows upwards. */
function allocate(b: Builder, mi: Instr): void {
  const { stackPointer } = infoOf(b.fn);
  const [result, type] = [mi.reg(0), mi.type(0)];
  const scale = stackScale(gpuOf(b.fn.subtarget));
  into(b, sgpr);
  const size = isScalarAt(mi, 1) ? mi.reg(1) : callIntrinsic(b, 'wave.reduce.umax', s32, [mi.reg(1), 0n]);
  const scaled = b.shl(s32, size, b.constant(s32, log2(scale)));
  const top = b.copy(type, stackPointer);
  if (mi.imm(2) > STACK_ALIGN) {
    const align = mi.imm(2) * scale;
    b.binary(G.PTRMASK, result, b.offsetPointer(top, align - 1), b.constant(s32, -align));
  } else b.copy(result, top);
  b.copy(stackPointer, b.ptrAdd(type, result, scaled));
  mi.erase();
}

const readsResult = (mi: Instr | undefined): mi is Instr => mi?.opcode === G.COPY && !isVirtual(mi.reg(1));

/** The loop holds the whole sequence of the call, since no physical register lives across its blocks. */
function callEachTarget(b: Builder, mi: Instr): void {
  if (isScalarAt(mi, 1)) return;
  let [first, last]: (Instr | undefined)[] = [mi, mi];
  while (first && first.opcode !== Op.ADJCALLSTACKUP) first = first.prev;
  while (last && last.opcode !== Op.ADJCALLSTACKDOWN) last = last.next;
  if (!first || !last) throw b.fn.error(mi, 'a call must stand between ADJCALLSTACKUP and ADJCALLSTACKDOWN');
  for (let next = last.next; readsResult(next); next = next.next) last = next;
  waterfall(b, mi, [1], first, last);
}

export function stackRows(on: BankRowsFor): void {
  on(G.DYN_STACKALLOC).map([sgpr, undefined], { rewrite: allocate });
  on(AG.WAVE_ADDRESS, G.STACKRESTORE).map([sgpr]);
  on(G_SI_CALL).map([undefined], { rewrite: callEachTarget });
}
