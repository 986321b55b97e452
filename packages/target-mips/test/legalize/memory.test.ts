// Accesses of odd sizes and alignments, and atomics of every size, against a model of memory as bytes.
import { expect, test } from 'vitest';
import { describeWith } from '../../../../test/support/tools.js';
import { Random, sizeOf } from '../../../../test/support/operation-cases.js';
import { SHOW } from '../../../../test/support/operations.js';
import { Toolchain } from '../../../../test/support/programs.js';
import { BUILDS, TOOLS } from './builds.js';

const SIZE = 48;
const hex = (bytes: number[]) => bytes.map((byte) => byte.toString(16).padStart(2, '0')).join('');

/** A program that works on the last bytes before an unmapped page, so that an access past its end faults. */
class Program {
  readonly memory = new Array<number>(SIZE).fill(0);
  readonly expected: string[] = [];
  private readonly functions: string[] = [];

  constructor(private readonly isBigEndian: boolean) {}

  toBytes(value: bigint, count: number) {
    const bytes = Array.from({ length: count }, (_, i) => Number((value >> BigInt(8 * i)) & 255n));
    return this.isBigEndian ? bytes.reverse() : bytes;
  }

  read(offset: number, count: number) {
    const bytes = this.memory.slice(offset, offset + count);
    return BigInt(`0x${hex(this.isBigEndian ? bytes : bytes.reverse())}`);
  }

  write(offset: number, count: number, value: bigint) {
    this.memory.splice(offset, count, ...this.toBytes(value, count));
  }

  /** `body` has `%p` at `offset`, and defines `%r`, which is to have `bytes` bytes and be `result`. */
  step(offset: number, body: string, bytes: number, result: bigint) {
    this.functions.push(`define void @step${this.functions.length}(ptr %memory) {
      %p = getelementptr i8, ptr %memory, i32 ${offset}
      ${body}
      store i${8 * bytes} %r, ptr @out
      call void @show(ptr @out, i32 ${bytes})
      call void @show(ptr %memory, i32 ${SIZE})
      ret void\n}`);
    this.expected.push(`${hex(this.toBytes(result, bytes))} ${hex(this.memory)} ${body}`);
  }

  check(tools: Toolchain, build) {
    const ir = `${SHOW}
      @out = global [64 x i8] zeroinitializer, align 64
      declare ptr @aligned_alloc(i32, i32)
      declare i32 @mprotect(ptr, i32, i32)
      ${this.functions.join('\n')}
      define i32 @main() {
        %pages = call ptr @aligned_alloc(i32 65536, i32 131072)
        call void @llvm.memset(ptr %pages, i8 0, i32 65536, i1 false)
        %end = getelementptr i8, ptr %pages, i32 65536
        call i32 @mprotect(ptr %end, i32 65536, i32 0)
        %memory = getelementptr i8, ptr %end, i32 -${SIZE}
        ${this.functions.map((_, i) => `call void @step${i}(ptr %memory)`).join('\n')}
        ret i32 0\n}`;
    const output = tools.execute(build, tools.compileIR(build, ir)).split('\n');
    expect(this.expected.map((line, i) => line.replace(/^\w+ \w+/, `${output[2 * i]} ${output[2 * i + 1]}`))).toEqual(
      this.expected,
    );
  }
}

const signed = (bits: number, x: bigint) => BigInt.asIntN(bits, x);
const UPDATES = {
  xchg: (_, x) => x,
  add: (old, x) => old + x,
  sub: (old, x) => old - x,
  and: (old, x) => old & x,
  nand: (old, x) => ~(old & x),
  or: (old, x) => old | x,
  xor: (old, x) => old ^ x,
  max: (old, x, bits) => (signed(bits, old) > signed(bits, x) ? old : x),
  min: (old, x, bits) => (signed(bits, old) < signed(bits, x) ? old : x),
  umax: (old, x) => (old > x ? old : x),
  umin: (old, x) => (old < x ? old : x),
  uinc_wrap: (old, x) => (old >= x ? 0n : old + 1n),
  udec_wrap: (old, x) => (old === 0n || old > x ? x : old - 1n),
  usub_cond: (old, x) => (old >= x ? old - x : old),
  usub_sat: (old, x) => (old >= x ? old - x : 0n),
};

describeWith(TOOLS, 'memory', () => {
  const tools = new Toolchain();
  for (const build of BUILDS) {
    test(`loads and stores touch their own bytes alone: ${build.arch} ${build.llc}`, () => {
      const [program, random] = [new Program(build.arch === 'mips'), new Random(1n)];
      const integers = [1, 7, 8, 12, 16, 17, 24, 32, 33, 40, 48, 56, 63, 64, 72, 100, 128, 200].map(
        (bits) => `i${bits}`,
      );
      for (const type of [...integers, 'half', 'float', 'double', '<3 x i16>', '<2 x i64>', '<16 x i1>', '<3 x i5>']) {
        for (const align of [1, 2, 4, 8]) {
          const bits = sizeOf(type);
          const bytes = Math.ceil(bits / 8);
          const offset = Math.floor((SIZE - bytes) / align) * align;
          const value = random.bits(bits);
          program.write(offset, bytes, value);
          const extension = random.pick(['zext', 'sext']);
          // The spare bits of the last byte are unspecified, so it is written once more as whole bytes.
          const body = `%v = bitcast i${bits} ${value} to ${type}
            store volatile ${type} %v, ptr %p, align ${align}
            %l = load volatile ${type}, ptr %p, align ${align}
            ${bits % 8 ? `store volatile i${8 * bytes} ${value}, ptr %p, align 1` : ''}
            %bits = bitcast ${type} %l to i${bits}
            %r = ${extension} i${bits} %bits to i${8 * bytes + 16}`;
          program.step(offset, body, bytes + 2, extension === 'sext' ? signed(bits, value) : value);
        }
      }
      program.check(tools, build);
    });

    test(`atomics: ${build.arch} ${build.llc}`, () => {
      const [program, random] = [new Program(build.arch === 'mips'), new Random(2n)];
      for (const bytes of [1, 2, 4, 8]) {
        const type = `i${8 * bytes}`;
        const attempt = (
          instruction: (old: bigint, x: bigint) => string,
          stored: (old: bigint, x: bigint, bits: number) => bigint,
        ) => {
          const offset = SIZE - bytes * (1 + random.below(4));
          const [old, x] = [random.bits(8 * bytes), random.bits(8 * bytes)];
          program.write(offset, bytes, stored(old, x, 8 * bytes));
          const align = `, align ${bytes}`;
          program.step(
            offset,
            `store atomic ${type} ${old}, ptr %p release${align}\n${instruction(old, x).replace('ALIGN', align)}`,
            bytes,
            old,
          );
        };
        for (const [name, update] of Object.entries(UPDATES))
          attempt((_, x) => `%r = atomicrmw ${name} ptr %p, ${type} ${x} seq_cst`, update);
        attempt(
          () => `%r = load atomic ${type}, ptr %p acquire ALIGN`,
          (old) => old,
        );
        for (const miss of [0n, 1n]) {
          const exchange = (old, x) => `%pair = cmpxchg ptr %p, ${type} ${old ^ miss}, ${type} ${x} acq_rel monotonic
            %found = extractvalue {${type}, i1} %pair, 0
            %won = extractvalue {${type}, i1} %pair, 1
            %r = select i1 %won, ${type} ${miss ? 0 : '%found'}, ${type} ${miss ? '%found' : 0}`;
          attempt(exchange, (old, x) => (miss ? old : x));
        }
      }
      program.check(tools, build);
    });
  }
});
