// The frame, in the shape that Windows' unwinder requires: on entry come pushes, one allocation, the frame pointer and
// stores of XMM registers. The frame pointer points to the bottom, which `setjmp` and `longjmp` know a frame by.
import { Builder, InstrFlag, type Instr, type Pass } from '@gisel/core';
import type { FrameLowering } from '@gisel/core/target';
import { frame, prologueOf } from '../frame.js';
import { instructions, op } from '../instructions/index.js';
import { at } from '../instructions/row.js';
import { EFLAGS, R11, RSP, XMM } from '../registers.js';
import { isWindows } from './system.js';

/** More pages than this take a loop. */
const MOST_UNROLLED = 4;

/** It is one instruction here, since a prologue may not be parted into blocks. */
const PROBE_LOOP = instructions.addRow('PROBE_STACK', {
  operands: [
    { name: 'step', kind: 'imm' },
    { name: 'end', kind: 'imm' },
  ],
  traits: ['side-effects'],
  reads: [RSP],
  writes: [R11, EFLAGS],
  syntax: 'xorl %r11d, %r11d\n1:\nsubq ${step}, %r11\ntestb %al, (%rsp,%r11)\ncmpq ${end}, %r11\njne 1b',
});

function touchAhead(b: Builder, bytes: number, interval: number): void {
  const pages = Math.floor(bytes / interval);
  if (pages > MOST_UNROLLED) b.insert(PROBE_LOOP, [interval, -pages * interval]);
  else for (let n = 1; n <= pages; n++) b.insert(op('CMPB_mi'), [...at(RSP, -n * interval), 0]);
}

export const windowsFrame: FrameLowering = {
  ...frame,
  framePointerAtBottom: true,
  setsUpOnEntry: true,
  redZone: undefined,
  prologue: prologueOf(true),
  describesEpilogues: () => false,
  probes: frame.probes && {
    ...frame.probes,
    touchAhead,
    // The stack grows only when the page below it is touched.
    areRequired: ({ symbol }) => !symbol.attributes.has('no-stack-arg-probe'),
  },
};

/** The instruction that a call returns to, if its function has one there. */
function returnedTo(call: Instr): Instr | undefined {
  let { block, next } = call;
  for (;;) {
    while (next?.opcode.isMeta) ({ next } = next);
    if (next || !block.next) return next;
    block = block.next;
    next = block.first;
  }
}

/** An unwinder takes a return address for a place in the caller's body, so it must be neither past that nor in an epilogue. */
export const padCalls: Pass = {
  name: 'x86-pad-calls',
  run(fn) {
    if (!isWindows(fn.machine)) return;
    const b = new Builder(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        if (!mi.opcode.isCall || mi.opcode.isReturn) continue;
        const next = returnedTo(mi);
        if (!next) b.after(mi).insert(op('INT3'), []);
        else if (looksLikeEpilogue(next)) b.after(mi).insert(op('NOP'), []);
      }
    }
  },
};

/** An unwinder takes a jump through memory for a tail call. The reloads of XMM registers still count as the body. */
const looksLikeEpilogue = (mi: Instr): boolean =>
  mi.opcode === op('JMPQ_m') || (mi.has(InstrFlag.FrameDestroy) && !XMM.includes(mi.reg(0)));
