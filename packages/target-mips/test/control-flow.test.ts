// Tail calls, and branches that reach far after their delay slots are filled, under QEMU.
import { expect, test } from 'vitest';
import { type Build, Toolchain, toolsFor } from '../../../test/support/programs.js';
import { describeWith } from '../../../test/support/tools.js';

const print = (value: string) => `call i32 (ptr, ...) @printf(ptr @format, i32 ${value})`;
const PRELUDE = '@format = private constant [4 x i8] c"%d\\0A\\00"\ndeclare i32 @printf(ptr, ...)\n';

const BUILDS: Build[] = [
  { arch: 'mipsel', llc: '-O0' },
  { arch: 'mips', llc: '-O2' },
  { arch: 'mipsel', llc: '-O2 -relocation-model=pic', dynamic: true },
];

describeWith(toolsFor('mipsel', 'mips'), 'under QEMU', () => {
  const tools = new Toolchain();
  const run = (build: Build, ir: string) => tools.execute(build, tools.compileIR(build, PRELUDE + ir));

  test.each(BUILDS)('musttail turns its arguments round more often than a stack could hold: $llc', (build) => {
    const large = '[5 x i32]';
    const ir = `
      define ${large} @turn(i32 %n, ptr %self, i32 %a, i32 %b, i32 %c, i64 %sum) {
        %done = icmp eq i32 %n, 0
        br i1 %done, label %stop, label %again
      again:
        %less = sub i32 %n, 1
        %wide = zext i32 %c to i64
        %more = add i64 %sum, %wide
        %r = musttail call ${large} %self(i32 %less, ptr %self, i32 %b, i32 %c, i32 %a, i64 %more)
        ret ${large} %r
      stop:
        %low = trunc i64 %sum to i32
        %first = insertvalue ${large} zeroinitializer, i32 %b, 0
        %both = insertvalue ${large} %first, i32 %low, 4
        ret ${large} %both
      }
      define i32 @show(i32 %x) {
        %r = tail ${print('%x')}
        ret i32 %r
      }
      define i32 @main() {
        %r = call ${large} @turn(i32 3000001, ptr @turn, i32 1, i32 2, i32 3, i64 0)
        %b = extractvalue ${large} %r, 0
        %sum = extractvalue ${large} %r, 4
        call i32 @show(i32 %b)
        call i32 @show(i32 %sum)
        ret i32 0
      }`;
    expect(run(build, ir)).toBe('3\n6000003\n');
  });

  test.each(BUILDS.slice(1))('a loop too long for a branch: $llc', { timeout: 60_000 }, (build) => {
    // Two instructions each, which makes just over 128 KiB.
    const filler = (value: string) => `store volatile i32 %${value}, ptr %slot, align 1\n`.repeat(16_500);
    const ir = `
      define i32 @main(i32 %one) {
      entry:
        %slot = alloca i32
        br label %loop
      loop:
        %i = phi i32 [0, %entry], [%next, %join]
        %sum = phi i32 [0, %entry], [%total, %join]
        %scaled = shl i32 %i, 2
        %bit = and i32 %scaled, 4
        %odd = icmp ne i32 %bit, 0
        br i1 %odd, label %left, label %right
      left:
        %x = add i32 %sum, %scaled
        ${filler('x')}
        br label %join
      right:
        %y = xor i32 %sum, %one
        br label %join
      join:
        %total = phi i32 [%x, %left], [%y, %right]
        %next = add i32 %i, 1
        %more = icmp slt i32 %next, 5
        br i1 %more, label %loop, label %exit
      exit:
        ${print('%total')}
        ret i32 0
      }`;
    expect(run(build, ir)).toBe('17\n');
  });
});
