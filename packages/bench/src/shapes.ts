// Inputs that grow in one direction. Each is LLVM IR for any target, of a length proportional to `size`.

const repeat = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const define = (body: string, name = 'f'): string =>
  `define i32 @${name}(ptr %p, i32 %v0) {\nentry:\n  br label %b0\n${body}\n}\n`;

/** Work that no pass can remove or merge: it makes `to` from `from` and memory. */
const step = (from: string, to: string): string => `  ${to}.in = load volatile i32, ptr %p
  ${to} = xor i32 ${from}, ${to}.in`;

/** Stage `i` starts at block `b<i>` with the value `v<i>`, and passes both on to the next. */
const stages = (count: number, stage: (i: number) => string): string =>
  define(`${repeat(count, (i) => `b${i}:\n${stage(i)}`)}\nb${count}:\n  ret i32 %v${count}`);

const link = (i: number): string => `${step(`%v${i}`, `%v${i + 1}`)}\n  br label %b${i + 1}`;

const diamond = (i: number): string => `  %c${i} = icmp ult i32 %v${i}, ${i + 7}
  br i1 %c${i}, label %left${i}, label %right${i}
left${i}:
${step(`%v${i}`, `%l${i}`)}
  br label %join${i}
right${i}:
  store volatile i32 %v${i}, ptr %p
  br label %join${i}
join${i}:
  %v${i + 1} = phi i32 [ %l${i}, %left${i} ], [ ${i}, %right${i} ]
  br label %b${i + 1}`;

const loop = (i: number): string => `  br label %loop${i}
loop${i}:
  %x${i} = phi i32 [ %v${i}, %b${i} ], [ %v${i + 1}, %loop${i} ]
${step(`%x${i}`, `%v${i + 1}`)}
  %c${i} = icmp ult i32 %v${i + 1}, ${i + 7}
  br i1 %c${i}, label %loop${i}, label %b${i + 1}`;

const latch = (i: number, header: number): string => `b${i}:
${step('%v0', `%x${i}`)}
  %c${i} = icmp ult i32 %x${i}, 7
  br i1 %c${i}, label %b${header}, label %b${i + 1}`;

/** Each loop holds the next. */
const nest = (depth: number): string =>
  define(`${repeat(depth, (i) => `b${i}:\n  store volatile i32 ${i}, ptr %p\n  br label %b${i + 1}`)}
${repeat(depth, (i) => latch(depth + i, depth - 1 - i))}
b${2 * depth}:
  ret i32 %v0`);

const cases = (count: number): string =>
  define(`b0:
  switch i32 %v0, label %end [
${repeat(count, (i) => `    i32 ${3 * i}, label %case${i}`)}
  ]
${repeat(count, (i) => `case${i}:\n  store volatile i32 ${i}, ptr %p\n  br label %end`)}
end:
  %result = phi i32 [ 0, %b0 ]${repeat(count, (i) => `, [ ${i}, %case${i} ]`)}
  ret i32 %result`);

/** A row of tests, each of which may leave for the one block that returns. */
const exits = (count: number): string =>
  define(`${repeat(
    count,
    (i) => `b${i}:
${step(`%v${i}`, `%v${i + 1}`)}
  %c${i} = icmp eq i32 %v${i + 1}, ${i}
  br i1 %c${i}, label %end, label %b${i + 1}`,
  )}
b${count}:
  br label %end
end:
  %result = phi i32 [ %v0, %b${count} ]${repeat(count, (i) => `, [ %v${i + 1}, %b${i} ]`)}
  ret i32 %result`);

/** Each function is the only caller of the one before, which invites inlining all of them into each. */
const calls = (count: number): string =>
  repeat(count, (i) => {
    const call = i === 0 ? 'add i32 %v1, 1' : `call i32 @f${i - 1}(ptr %p, i32 %v1)`;
    const text = define(`b0:\n${step('%v0', '%v1')}\n  %v2 = ${call}\n  ret i32 %v2`, `f${i}`);
    return i === count - 1 ? text : text.replace('define', 'define internal');
  });

/** As a simple front end writes it: each stage may change a variable of its own, which a later stage reads. */
const variables = (count: number): string =>
  stages(
    count,
    (i) => `  store i32 %v${i}, ptr %slot${i}
  %c${i} = icmp ult i32 %v${i}, ${i + 7}
  br i1 %c${i}, label %then${i}, label %join${i}
then${i}:
${step(`%v${i}`, `%t${i}`)}
  store i32 %t${i}, ptr %slot${i}
  br label %join${i}
join${i}:
  %old${i} = load i32, ptr %slot${Math.max(0, i - 5)}
${step(`%old${i}`, `%v${i + 1}`)}
  br label %b${i + 1}`,
  ).replace('entry:\n', `entry:\n${repeat(count, (i) => `  %slot${i} = alloca i32`)}\n`);

export interface Shape {
  /** `size` is about the number of functions, of blocks, or of steps in the block. */
  readonly write: (size: number) => string;
  /** Ten times this takes some seconds for AMDGPU, so that a quadratic pass stands out from the warm-up. */
  readonly size: number;
  /** It has an `alloca`, which a GPU would want in another address space. */
  readonly usesStack?: boolean;
}

export const SHAPES: Readonly<Record<string, Shape>> = {
  functions: {
    size: 1000,
    write: (size) => repeat(size, (i) => define(`b0:\n${step('%v0', '%v1')}\n  ret i32 %v1`, `f${i}`)),
  },
  chain: { size: 3000, write: (size) => stages(size, link) },
  diamonds: { size: 1200, write: (size) => stages(Math.ceil(size / 4), diamond) },
  loops: { size: 1200, write: (size) => stages(Math.ceil(size / 2), loop) },
  nest: { size: 800, write: (size) => nest(Math.ceil(size / 2)) },
  switch: { size: 800, write: cases },
  exits: { size: 600, write: exits },
  calls: { size: 800, write: calls },
  variables: { size: 1200, write: (size) => variables(Math.ceil(size / 3)), usesStack: true },
  block: {
    size: 5000,
    write: (size) => define(`b0:\n${repeat(size, (i) => step(`%v${i}`, `%v${i + 1}`))}\n  ret i32 %v${size}`),
  },
};
