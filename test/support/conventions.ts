// Programs in two halves, for signature-driver.c, that count on what only some calling conventions promise.
import { type Halves, chooser, times } from './signatures.js';

const PRELUDE = `@cell = external global [64 x i64], align 64
  declare void @fill(ptr, i32)
  declare void @show(ptr, i32)
  declare void @end(i32)\n`;

const bytesOf = (type: string) => `i32 ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i32)`;
const made = (type: string, id: string) =>
  `call void @fill(ptr @cell, ${bytesOf(type)})\n${id} = load ${type}, ptr @cell`;
const shown = (type: string, id: string) =>
  `store ${type} ${id}, ptr @cell\ncall void @show(ptr @cell, ${bytesOf(type)})`;

const HELD = [...times(30, () => 'i64'), ...times(16, () => 'double'), ...times(16, () => '<2 x i64>')];

/** Has a value in every register while `middle` runs. */
const holding = (types: readonly string[], middle: string, place: string) => `
  ${types.map((type, i) => `%p${i} = getelementptr [64 x <2 x i64>], ptr ${place}, i32 0, i32 ${i}\n%h${i} = load volatile ${type}, ptr %p${i}`).join('\n')}
  ${middle}
  ${types.map((type, i) => `store volatile ${type} %h${i}, ptr %p${(i + 1) % types.length}`).join('\n')}`;

/**
 * Callers fill their registers. Callees overwrite them: by themselves, by calling C, or in the prologue of a large frame.
 * A callee has one of `results`.
 */
export function preservingCalls(convention: string, results: readonly string[]): Halves {
  const bodies = [
    holding(HELD, '', '@theirs'),
    'call void @busy()',
    '%big = alloca [70000 x i8]\nstore volatile i8 1, ptr %big\n%old = atomicrmw nand ptr @theirs, i32 1 seq_cst',
    '%small = alloca i64\nstore volatile i64 %a, ptr %small',
  ];
  const functions = results
    .flatMap((result) => bodies.map((body) => ({ result, body })))
    .map(({ result, body }, n) => {
      const [isVoid, sret] = [['void', 'sret'].includes(result), result === 'sret' ? 'ptr sret(i64) %out, ' : ''];
      const head = `${convention} ${isVoid ? 'void' : result} @f${n}(${sret}i64 %a, double %b)`;
      const call = `%a = load volatile i64, ptr @ours\n%b = bitcast i64 %a to double\n${isVoid ? '' : '%r = '}call ${head}`;
      return {
        caller: `declare hidden ${head}\ndefine void @c${n}() {
          %out = alloca i64\ncall void @fill(ptr @ours, i32 1024)\n${holding(HELD, call, '@ours')}
          call void @show(ptr @ours, i32 1024)\n${isVoid ? '' : shown(result, '%r')}
          ${sret && 'call void @show(ptr %out, i32 8)'}\ncall void @end(i32 ${n})\nret void\n}`,
        callee: `define hidden ${head} "probe-stack"="inline-asm" {\n${body}\n${sret && 'store i64 %a, ptr %out'}
          ${isVoid ? 'ret void' : `%r = load volatile ${result}, ptr @answer\nret ${result} %r`}\n}`,
      };
    });
  const table = (name: string) => `@${name} = global [64 x <2 x i64>] zeroinitializer\n`;
  return {
    caller: `${PRELUDE}${table('ours')}${functions.map(({ caller }) => caller).join('\n')}
      define void @run() {\n${functions.map((_, n) => `call void @c${n}()`).join('\n')}\nret void\n}`,
    callee: `${PRELUDE}${table('theirs')}@answer = global [4 x i64] [i64 11, i64 12, i64 13, i64 14], align 16
      define internal void @busy() noinline {${holding(HELD, '', '@theirs')}\nret void\n}
      ${functions.map(({ callee }) => callee).join('\n')}`,
  };
}

/** With a vector on the stack, llc's callers and callees disagree on x86-64 about what is released. */
const CHAIN_TYPES = ['i64', 'i64', 'i64', 'i32', 'double', 'float'];

/**
 * A ring of `tailcc` functions with stack areas of many sizes, in either half by turns. Each shuffles its arguments into
 * those of the next, for more rounds than the stack would hold calls.
 */
export function tailCallRing(seed: number, count: number): Halves {
  const { below, pick } = chooser(seed);
  const signatures = times(count, (n) => times(n % 3 === 0 ? below(4) : below(36), () => pick(CHAIN_TYPES)));
  const head = (n: number, args = signatures[n].map((_, i) => `%a${i}`), rounds = '%n') =>
    `tailcc i64 @f${n}(i32 ${rounds}${signatures[n].map((type, i) => `, ${type} ${args[i]}`).join('')})`;
  const definition = (own: string[], n: number) => {
    const next = (n + 1) % count;
    const sources = (type: string) => own.flatMap((each, i) => (each === type ? [`%a${i}`] : []));
    const args = signatures[next].map((type, i) => (sources(type).length > 0 ? pick(sources(type)) : `%c${i}`));
    const [isDirect, isLeaf] = [below(3) > 0, below(2) === 0];
    const call = head(next, args, '%left');
    const frame = pick([
      '',
      '%room = alloca [40 x i64]',
      '%room = alloca i64, align 128',
      '%room = alloca i8, i32 %few',
    ]);
    return `define dso_local ${head(n)} ${pick(['', '"frame-pointer"="all"'])} {
      %few = and i32 %n, 15\n${frame}\n${frame && 'store volatile ptr %room, ptr @escape'}
      ${isLeaf ? '' : 'call void @fill(ptr @cell, i32 0)'}
      ${own.map((type, i) => `store volatile ${type} %a${i}, ptr getelementptr (<2 x i64>, ptr @seen, i32 ${36 * n + i})`).join('\n')}
      %left = sub i32 %n, 1\n%done = icmp eq i32 %n, 0\nbr i1 %done, label %stop, label %go
      go:
      ${signatures[next].map((type, i) => `%c${i} = load ${type}, ptr getelementptr (i64, ptr @cell, i32 ${i & ~1})`).join('\n')}
      %target = load volatile ptr, ptr @next${n}
      %r = ${pick(['tail', 'musttail'])} call ${isDirect ? call : call.replace(/@f\d+/, '%target')}\nret i64 %r
      stop:\nret i64 ${n}\n}\n@next${n} = global ptr @f${next}`;
  };
  const definitions = signatures.map(definition);
  const half = (parity: number) =>
    definitions.map((text, n) => (n % 2 === parity ? text : `declare dso_local ${head(n)}`)).join('\n');
  const starts = signatures.map((types, n) => {
    const args = types.map((_, i) => `%s${n}.${i}`);
    return `${types.map((type, i) => made(type, args[i])).join('\n')}\ncall void @fill(ptr @cell, i32 512)
      %r${n} = call ${head(n, args, String(n === 0 ? 600_000 : 2 * n))}
      ${shown('i64', `%r${n}`)}\ncall void @show(ptr @seen, i32 ${16 * 36 * count})\ncall void @end(i32 ${n})`;
  });
  const seen = `[${36 * count} x <2 x i64>]`;
  return {
    caller: `${PRELUDE}@seen = global ${seen} zeroinitializer\n@escape = global ptr null\n${half(0)}
      define void @run() {\n${starts.join('\n')}\nret void\n}`,
    callee: `${PRELUDE}@seen = external global ${seen}\n@escape = external global ptr\n${half(1)}`,
  };
}
