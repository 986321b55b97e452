// Compiles LLVM IR with gisel, links it against glibc and runs it under QEMU.
import { join } from 'node:path';
import { giselCommand, mustRun } from '../../../../test/support/tools.js';

export const TOOLS = ['mipsel-linux-gnu-gcc', 'mips-linux-gnu-gcc', 'qemu-mipsel', 'qemu-mips'];

export const BUILDS = [
  { arch: 'mipsel', flags: '-O0' },
  { arch: 'mips', flags: '-O2 -mcpu=mips32r2' },
];

export function execute(folder: string, { arch, flags }: (typeof BUILDS)[number], ir: string) {
  const [object, program] = [join(folder, 'program.o'), join(folder, 'program')];
  const options = [`-mtriple=${arch}-linux-gnu`, ...flags.split(' '), '-verify-machineinstrs', '-filetype=obj'];
  mustRun([...giselCommand, 'llc', ...options, '-o', object], { input: ir });
  mustRun([`${arch}-linux-gnu-gcc`, '-static', object, '-lm', '-latomic', '-o', program]);
  return mustRun([`qemu-${arch}`, program]);
}

/** Defines `@show(ptr, i32)`, which prints bytes as a line of hexadecimal digits. */
export const SHOW = `
@byte = private constant [5 x i8] c"%02x\\00"
declare i32 @printf(ptr, ...)
declare i32 @putchar(i32)
define void @show(ptr %p, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %at = getelementptr i8, ptr %p, i32 %i
  %x = load i8, ptr %at
  %wide = zext i8 %x to i32
  call i32 (ptr, ...) @printf(ptr @byte, i32 %wide)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  call i32 @putchar(i32 10)
  ret void
}
`;
