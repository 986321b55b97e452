// Seeded signatures, as a caller's half and a callee's half of a program that prints all that crosses each call. Two
// compilers agree on a convention if their halves, mixed in either way, print what one of them does alone.

export function chooser(seed: number) {
  const below = (n: number) => ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) >>> 8) % n;
  return { below, pick: <T>(list: readonly T[]) => list[below(list.length)] };
}

export const times = <T>(count: number, make: (i: number) => T) => Array.from({ length: count }, (_, i) => make(i));

export interface Halves {
  caller: string;
  callee: string;
}

/** In C. `scalars` are types that can be made from an integer. Structs, unions, arrays and vectors of `least` to `most` bytes are added. */
export function signaturesInC(
  seed: number,
  count: number,
  scalars: readonly string[],
  { least = 0, most = Infinity } = {},
): Halves {
  const { below, pick } = chooser(seed);
  const definitions: string[] = [];
  /** `leaves` are the paths to its scalars. */
  type Type = { name: string; leaves: string[] };
  const define = (before: string, after: string, leaves: string[]): Type => {
    const name = `T${definitions.length}`;
    definitions.push(`typedef ${before} ${name} ${after};`);
    return { name, leaves };
  };
  const scalar = (): Type => ({ name: pick(below(3) ? scalars : ['float', 'double']), leaves: [''] });
  const vector = () => {
    const [lane, bytes] = pick(Object.entries({ char: 1, short: 2, int: 4, float: 4, double: 8 }));
    const lanes = Math.min(Math.max(pick([2, 4, 8]), least / bytes), most / bytes);
    const leaves = times(lanes, (i) => `[${i}]`);
    return define(lane, `__attribute__((vector_size(${lanes} * sizeof(${lane}))))`, leaves);
  };
  const record = (depth: number): Type => {
    const isUnion = below(8) === 0;
    const fields = times(pick([1, 2, 2, 2, 3, 5]), (i) => {
      const { name, leaves } = depth > 0 && below(6) === 0 ? record(depth - 1) : scalar();
      const length = below(6) === 0 ? 1 + below(3) : 0;
      const places = length > 0 ? times(length, (n) => `.f${i}[${n}]`) : [`.f${i}`];
      return {
        text: `${name} f${i}${length > 0 ? `[${length}]` : ''};`,
        leaves: places.flatMap((place) => leaves.map((leaf) => place + leaf)),
      };
    });
    const leaves = fields.slice(0, isUnion ? 1 : undefined).flatMap((field) => field.leaves);
    return define(`${isUnion ? 'union' : 'struct'} { ${fields.map(({ text }) => text).join(' ')} }`, '', leaves);
  };
  const anyType = () => pick([scalar, scalar, scalar, scalar, () => record(1), () => record(1), vector])();
  const made = ({ name, leaves }: Type, id: string) =>
    `${name} ${id}; ${leaves.map((leaf) => `SET(${id}${leaf});`).join(' ')}`;
  const shown = ({ leaves }: Type, id: string) => leaves.map((leaf) => `SHOW(${id}${leaf});`).join(' ');
  // Besides the types that C promotes, clang's own `va_arg` misreads a _BitInt(128) on RISC-V.
  const mustBeNamed = ({ name }: Type) => /char|short|^float$|_Bool|_Float16|_BitInt/.test(name);

  const functions = times(count, (n) => {
    const result = anyType();
    const named = times(1 + below(12), anyType);
    const unnamed = below(3) === 0 ? times(1 + below(8), anyType).filter((type) => !mustBeNamed(type)) : [];
    if (unnamed.length > 0) named.push({ name: 'int', leaves: [''] });
    const all = [...named, ...unnamed];
    const head = `${result.name} f${n}(${named.map(({ name }, i) => `${name} a${i}`).join()}${unnamed.length > 0 ? ', ...' : ''})`;
    const fetched = unnamed.map(({ name }, i) => `${name} a${named.length + i} = va_arg(list, ${name});`);
    const start = unnamed.length > 0 ? `va_list list; va_start(list, a${named.length - 1}); ${fetched.join(' ')}` : '';
    return {
      caller: `${head}; static void c${n}(void) { ${all.map((type, i) => made(type, `a${i}`)).join(' ')}
        ${result.name} r = f${n}(${all.map((_, i) => `a${i}`).join()}); ${shown(result, 'r')} end(${n}); }`,
      callee: `${head} { ${start} ${all.map((type, i) => shown(type, `a${i}`)).join(' ')} ${made(result, 'r')} return r; }`,
    };
  });
  // Wide integers and halves are taken as bits. All else is converted, which shows how a narrow integer was extended.
  const prelude = `#include <stdarg.h>
    void fill(void *, unsigned), show(const void *, unsigned); long long next(void); void number(long long), end(int);
    #define AS_BITS(x) ((__typeof__(x))0.5 == 0 ? sizeof(x) > 8 : sizeof(x) == 2)
    #define SET(x) do { __typeof__(x) v; if (AS_BITS(x)) fill(&v, sizeof v); else v = next(); x = v; } while (0)
    #define SHOW(x) do { __typeof__(x) v = x; if (AS_BITS(x)) show(&v, sizeof v); else number(v); } while (0)
    ${definitions.join('\n')}\n`;
  return {
    caller: `${prelude}${functions.map(({ caller }) => caller).join('\n')}
      void run(void) { ${times(count, (n) => `c${n}();`).join(' ')} }`,
    callee: prelude + functions.map(({ callee }) => callee).join('\n'),
  };
}

/**
 * In LLVM IR, for what other front ends write and clang does not. A type may be followed by attributes, and `byval(T)`
 * stands for a pointer. Callees overwrite their `byval` objects, which callers must not notice.
 */
export function signaturesInIR(seed: number, count: number, types: readonly string[], conventions = ['ccc']): Halves {
  const { below, pick } = chooser(seed);
  let temporaries = 0;
  const parse = (text: string) => {
    const [, type, attribute = ''] = /^(.*?)(?: (signext|zeroext|inreg))?$/.exec(text)!;
    const object = /^byval\((.*)\)$/.exec(type)?.[1];
    return { type: object ? 'ptr' : type, attribute: object ? type : attribute, object };
  };
  type Value = ReturnType<typeof parse>;
  const bytesOf = (type: string) => `i32 ptrtoint (ptr getelementptr (${type}, ptr null, i32 1) to i32)`;
  const fill = (type: string, at: string) => `call void @fill(ptr ${at}, ${bytesOf(type)})`;
  const made = ({ type, object }: Value, id: string) => {
    if (object) return `${id} = alloca ${object}\n${fill(object, id)}`;
    if (/^i\d+$/.test(type))
      return `${fill('i512', '@cell')}\n${id}.w = load i512, ptr @cell\n${id} = trunc i512 ${id}.w to ${type}`;
    return `${fill(type, '@cell')}\n${id} = load ${type}, ptr @cell`;
  };
  const shown = ({ type, attribute, object }: Value, id: string) => {
    if (object) return `call void @show(ptr ${id}, ${bytesOf(object)})`;
    const wide = `%t${temporaries++}`;
    if (!/^i\d+$/.test(type)) return `store ${type} ${id}, ptr @cell\ncall void @show(ptr @cell, ${bytesOf(type)})`;
    return `${wide} = ${attribute === 'signext' ? 'sext' : 'zext'} ${type} ${id} to i320
      store i320 ${wide}, ptr @cell\ncall void @show(ptr @cell, i32 40)`;
  };
  const lines = (values: Value[], line: (value: Value, id: string) => string) =>
    values.map((value, i) => line(value, `%a${i}`)).join('\n');

  const functions = times(count, (n) => {
    const result = parse(pick(types.filter((type) => !/byval|inreg/.test(type))));
    const some = below(3) === 0 ? times(2, () => pick(types)) : types;
    const args = times(below(24), () => parse(pick(some)));
    const list = args.map(({ type, attribute }, i) => `${type} ${attribute} %a${i}`).join(', ');
    const head = `${pick(conventions)} ${result.attribute} ${result.type} @f${n}(${list})`;
    return {
      caller: `declare dso_local ${head}\ndefine void @c${n}() {\n${lines(args, made)}\n%r = call ${head}\n${shown(result, '%r')}
        ${lines(args, (value, id) => (value.object ? shown(value, id) : ''))}\ncall void @end(i32 ${n})\nret void\n}`,
      callee: `define ${head} {\n${lines(args, shown)}\n${lines(args, ({ object }, id) => (object ? fill(object, id) : ''))}
        ${made(result, '%r')}\nret ${result.type} %r\n}`,
    };
  });
  const prelude = `@cell = external global [64 x i64], align 64
    declare void @fill(ptr, i32)\ndeclare void @show(ptr, i32)\ndeclare void @end(i32)\n`;
  return {
    caller: `${prelude}${functions.map(({ caller }) => caller).join('\n')}
      define void @run() {\n${times(count, (n) => `call void @c${n}()`).join('\n')}\nret void\n}`,
    callee: prelude + functions.map(({ callee }) => callee).join('\n'),
  };
}
