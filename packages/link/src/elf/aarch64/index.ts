import { alignUp } from '../../program.js';
import { Writer } from '../../writer.js';
import type { Processor, Reference, Routine } from '../processor.js';
import { atomicRoutine } from './atomics.js';
import { RELOCATIONS } from './relocations.js';

const reference = (instruction: number, type: number, name: string): Reference => ({
  code: instruction.toString(16),
  type,
  name,
  addend: 0,
});
const jump = (name: string): Reference => reference(0x1400_0000, 282, name);
const call = (name: string): Reference => reference(0x9400_0000, 283, name);
/** adrp and add */
const address = (register: number, name: string): Reference[] => [
  reference(0x9000_0000 + register, 275, name),
  reference(0x9100_0000 + (register << 5) + register, 277, name),
];

// prettier-ignore
const ROUTINES: Readonly<Record<string, Routine>> = {
  // The loader leaves a function to call at exit in x0, and the arguments on the stack.
  _start: [
    'd280001d d280001e', // mov x29, #0; mov x30, #0
    'aa0003e5', // mov x5, x0
    'f94003e1', // ldr x1, [sp]
    '910023e2', // add x2, sp, #8
    '910003e6', // mov x6, sp
    'd2800004', // mov x4, #0
    ...address(3, '__libc_csu_init'),
    ...address(0, 'main'),
    call('__libc_start_main'),
    'd4207d00', // brk #1000
  ],
  // Calls each constructor with main's arguments. Before glibc 2.34, the C library left that to the program.
  __libc_csu_init: [
    'a9bc7bfd 910003fd', // stp x29, x30, [sp, #-64]!; mov x29, sp
    'a90153f3 a90207e0 f9001be2', // save x19, x20, and x0 to x2
    ...address(19, '__init_array_start'),
    ...address(20, '__init_array_end'),
    'eb14027f 540000c0', // 1: cmp x19, x20; b.eq 2f
    'a94207e0 f9401be2', // reload x0 to x2
    'f8408663 d63f0060', // ldr x3, [x19], #8; blr x3
    '17fffffa', // b 1b
    'a94153f3 a8c47bfd d65f03c0', // 2: restore x19, x20, x29 and x30; ret
  ],
  // These three add a null handle, which stands for the program, to their arguments.
  atexit: ['d2800001 d2800002', jump('__cxa_atexit')],
  at_quick_exit: ['d2800001', jump('__cxa_at_quick_exit')],
  pthread_atfork: ['d2800003', jump('__register_atfork')],
  __stack_chk_fail_local: [jump('__stack_chk_fail')],
};

/** Between the thread pointer and the first block. */
const THREAD_CONTROL_BLOCK_SIZE = 16;

export const aarch64: Processor = {
  architecture: 'aarch64',
  machine: 183,
  pageSize: 0x1_0000,
  baseAddress: 0x40_0000,
  interpreter: '/lib/ld-linux-aarch64.so.1',
  firstGlibc: 'GLIBC_2.17',
  relocations: RELOCATIONS,
  // prettier-ignore
  dynamic: { address: 257, copy: 1024, slot: 1025, call: 1026, module: 1028, moduleOffset: 1029, threadOffset: 1030, indirect: 1032 },
  routine: (name) => (Object.hasOwn(ROUTINES, name) ? ROUTINES[name] : atomicRoutine(name)),
  stubSize: 12,
  stub(start, slot) {
    // adrp x16, slot; ldr x17, [x16, :lo12:slot]; br x17. The table comes after the stubs, within 2 GiB.
    const pages = (slot >> 12) - (start >> 12);
    const adrp = 0x9000_0010 | ((pages & 3) << 29) | ((pages >> 2) << 5);
    return new Writer(new Uint8Array(12)).put(4, adrp, 0xf940_0211 | ((slot & 0xfff) << 7), 0xd61f_0220).bytes;
  },
  threadBlockOffset: (_, align) => alignUp(THREAD_CONTROL_BLOCK_SIZE, align),
};
