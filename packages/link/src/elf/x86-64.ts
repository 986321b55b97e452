import type { Processor, Reference, RelocationKind, Routine, Target } from './processor.js';

const absolute = (target: Target, size: number, extension?: RelocationKind['extension']): RelocationKind => ({
  target,
  size,
  extension,
});
const relative = (target: Target, size = 4): RelocationKind => ({ target, size, from: 'here', extension: 'sign' });

const address = (name: string): Reference => ({ code: '00000000', type: 2, name, addend: -4 });
const callee = (name: string): Reference => ({ ...address(name), type: 4 });

// prettier-ignore
const ROUTINES: Readonly<Record<string, Routine>> = {
  // The loader leaves a function to call at exit in rdx, and the arguments on the stack.
  _start: [
    '31 ed', // xor %ebp, %ebp
    '49 89 d1', // mov %rdx, %r9
    '5e', // pop %rsi
    '48 89 e2', // mov %rsp, %rdx
    '48 83 e4 f0', // and $-16, %rsp
    '50 54', // push %rax; push %rsp
    '45 31 c0', // xor %r8d, %r8d
    '48 8d 0d', address('__libc_csu_init'), // lea ..., %rcx
    '48 8d 3d', address('main'), // lea ..., %rdi
    'e8', callee('__libc_start_main'),
    'f4', // hlt
  ],
  // Calls each constructor with main's arguments. Before glibc 2.34, the C library left that to the program.
  __libc_csu_init: [
    '53 57 56 52 50', // push %rbx, %rdi, %rsi, %rdx, %rax
    '48 8d 1d', address('__init_array_start'), // lea ..., %rbx
    '48 8d 05', address('__init_array_end'), // 1: lea ..., %rax
    '48 39 c3 74 17', // cmp %rax, %rbx; je 2f
    '48 8b 54 24 08 48 8b 74 24 10 48 8b 7c 24 18', // reload %rdx, %rsi and %rdi
    'ff 13', // call *(%rbx)
    '48 83 c3 08 eb dd', // add $8, %rbx; jmp 1b
    '48 83 c4 20 5b c3', // 2: add $32, %rsp; pop %rbx; ret
  ],
  // These three add a null handle, which stands for the program, to their arguments.
  atexit: ['31 f6 31 d2', 'e9', callee('__cxa_atexit')],
  at_quick_exit: ['31 f6', 'e9', callee('__cxa_at_quick_exit')],
  pthread_atfork: ['31 c9', 'e9', callee('__register_atfork')],
  __stack_chk_fail_local: ['e9', callee('__stack_chk_fail')],
};

export const x86_64: Processor = {
  architecture: 'x86_64',
  machine: 62,
  pageSize: 0x1000,
  baseAddress: 0x40_0000,
  interpreter: '/lib64/ld-linux-x86-64.so.2',
  firstGlibc: 'GLIBC_2.2.5',
  relocations: {
    1: absolute('address', 8),
    2: relative('address'),
    4: relative('call'),
    9: relative('slot'),
    10: absolute('address', 4, 'zero'),
    11: absolute('address', 4, 'sign'),
    12: absolute('address', 2),
    13: relative('address', 2),
    14: absolute('address', 1),
    15: relative('address', 1),
    17: absolute('module-offset', 8),
    18: absolute('thread-offset', 8),
    19: relative('variable-slots'),
    20: relative('module-slots'),
    21: absolute('module-offset', 4),
    22: relative('thread-offset-slot'),
    23: absolute('thread-offset', 4, 'sign'),
    24: relative('address', 8),
    25: { target: 'address', from: 'got', size: 8 },
    26: relative('got'),
    27: { target: 'slot', from: 'got', size: 8 },
    28: relative('slot', 8),
    29: relative('got', 8),
    31: { target: 'call', from: 'got', size: 8 },
    32: absolute('size', 4),
    33: absolute('size', 8),
    41: relative('slot'),
    42: relative('slot'),
  },
  dynamic: { address: 1, copy: 5, slot: 6, call: 7, module: 16, moduleOffset: 17, threadOffset: 18, indirect: 37 },
  routine: (name) => (Object.hasOwn(ROUTINES, name) ? ROUTINES[name] : undefined),
  stubSize: 8,
  stub(start, slot) {
    // jmp *slot(%rip), and two bytes of int3
    const bytes = Uint8Array.of(0xff, 0x25, 0, 0, 0, 0, 0xcc, 0xcc);
    new DataView(bytes.buffer).setInt32(2, slot - start - 6, true);
    return bytes;
  },
  // The block ends at the thread pointer.
  threadBlockOffset: (size, align) => -Math.ceil(size / align) * align,
};
