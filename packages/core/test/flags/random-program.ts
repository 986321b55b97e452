// Random structured programs, each as LLVM IR and as a function that does the same to an array of words.
import { IntPredicate } from '@gisel/core';
import { OPERATIONS, external, floatOf } from './emulator.js';

interface State {
  readonly variables: bigint[];
  readonly words: bigint[];
}
interface Value {
  readonly text: string;
  readonly of: (state: State) => bigint;
}
type Statement = (state: State) => void;

const CONSTANTS = [0n, 0n, 0n, 1n, -1n, 5n, 1000n];
/** Words after the variables', which loads and stores use. */
const SCRATCH = 3;

/** Even variables have 64 bits, and odd ones 32. */
export function randomProgram(seed: number, count: number) {
  const below = (limit: number) => ((seed = (Math.imul(seed, 1103515245) + 12345) >>> 0) >>> 8) % limit;
  const pick = <T>(list: readonly T[]) => list[below(list.length)];
  const bitsOf = (n: number) => (n % 2 ? 32 : 64);
  const lines: string[] = [];
  let serial = 0;
  let label = 'entry';
  const emit = (text: string) => (lines.push(`%t${++serial} = ${text}`), `%t${serial}`);
  const open = (name: string) => lines.push(`${(label = name)}:`);
  const address = (n: number) => emit(`getelementptr i64, ptr %p, i64 ${n}`);
  let names = Array.from({ length: count }, (_, n) => emit(`load i${bitsOf(n)}, ptr ${address(n)}`));

  const value = (bits: number, text: string, of: Value['of']): Value => ({
    text: emit(text),
    of: (s) => BigInt.asUintN(bits, of(s)),
  });
  const constant = (bits: number, k: bigint): Value => ({ text: String(k), of: () => BigInt.asUintN(bits, k) });
  const binary = (name: string, bits: number, a: Value, b: Value) =>
    value(bits, `${name} i${bits} ${a.text}, ${b.text}`, (s) => OPERATIONS[name](a.of(s), b.of(s), bits));
  const resize = (from: number, to: number, a: Value) =>
    from === to ? a : value(to, `${from < to ? 'zext' : 'trunc'} i${from} ${a.text} to i${to}`, a.of);
  const load = (bits: number, n: number, pointer = address(n)) =>
    value(bits, `load i${bits}, ptr ${pointer}`, (s) => s.words[n]);
  const variable = (bits: number, n = below(count)) =>
    resize(bitsOf(n), bits, { text: names[n], of: (s) => s.variables[n] });
  const operand = (bits: number) =>
    below(4) ? variable(bits) : below(3) ? constant(bits, pick(CONSTANTS)) : load(bits, count + below(SCRATCH));
  const arithmetic = (bits: number, a = variable(bits)) =>
    binary(pick(['add', 'add', 'sub', 'and', 'or', 'xor', 'mul']), bits, a, operand(bits));

  function condition(): Value {
    if (below(6) === 0) {
      const [a, b] = [0, 1]
        .map(() => variable(32))
        .map((each) => value(32, `bitcast i32 ${each.text} to float`, each.of));
      return value(1, `fcmp une float ${a.text}, ${b.text}`, (s) => BigInt(floatOf(a.of(s)) !== floatOf(b.of(s))));
    }
    const bits = pick([32, 64]);
    const testsResult = below(3) === 0;
    const predicate = testsResult ? pick([IntPredicate.eq, IntPredicate.ne]) : pick(Object.values(IntPredicate));
    const [a, b] = testsResult ? [arithmetic(bits), constant(bits, 0n)] : [variable(bits), operand(bits)];
    const read = (each: Value, s: State) =>
      predicate.domain === 'signed' ? BigInt.asIntN(bits, each.of(s)) : each.of(s);
    return value(1, `icmp ${predicate.name} i${bits} ${a.text}, ${b.text}`, (s) =>
      BigInt(predicate.holds(read(a, s), read(b, s))),
    );
  }

  function select(bits: number, c: Value) {
    const [a, b] = [operand(bits), operand(bits)];
    return value(bits, `select i1 ${c.text}, i${bits} ${a.text}, i${bits} ${b.text}`, (s) => (c.of(s) ? a : b).of(s));
  }

  const pair = () => binary('or', 128, binary('shl', 128, variable(128), constant(128, 64n)), variable(128));
  const EXPRESSIONS: ((bits: number) => Value)[] = [
    arithmetic,
    arithmetic,
    arithmetic,
    operand,
    (bits) => resize(1, bits, condition()),
    (bits) => select(bits, condition()),
    (bits, c = condition()) => binary('xor', bits, select(bits, c), select(bits, c)),
    (bits) =>
      binary(
        pick(['shl', 'lshr', 'ashr']),
        bits,
        variable(bits),
        binary('and', bits, variable(bits), constant(bits, 31n)),
      ),
    (bits) =>
      resize(
        128,
        bits,
        binary('lshr', 128, binary(pick(['add', 'add', 'mul']), 128, pair(), pair()), constant(128, 64n)),
      ),
    (bits, a = variable(bits), b = binary('or', bits, variable(bits), constant(bits, 1n))) =>
      below(2)
        ? value(bits, `udiv i${bits} ${a.text}, ${b.text}`, (s) => a.of(s) / b.of(s))
        : value(bits, `urem i${bits} ${a.text}, ${b.text}`, (s) => a.of(s) % b.of(s)),
    (bits, a = variable(64)) =>
      resize(
        64,
        bits,
        value(64, `call i64 @external(i64 ${a.text})`, (s) => external(a.of(s))),
      ),
  ];

  function assign(): Statement {
    const n = below(count);
    const { text, of } = below(3) ? pick(EXPRESSIONS)(bitsOf(n)) : arithmetic(bitsOf(n), variable(bitsOf(n), n));
    names[n] = text;
    return (s) => (s.variables[n] = of(s));
  }

  /** Mostly the word that it has loaded. */
  function update(): Statement {
    const n = count + below(SCRATCH);
    const pointer = address(n);
    const { text, of } = arithmetic(64, below(4) ? load(64, n, pointer) : load(64, count));
    lines.push(`store i64 ${text}, ptr ${pointer}`);
    return (s) => (s.words[n] = of(s));
  }

  function branch(depth: number): Statement {
    const [c, id, before] = [condition(), serial++, names];
    lines.push(`br i1 ${c.text}, label %then${id}, label %else${id}`);
    const [yes, no] = ['then', 'else'].map((way) => {
      open(way + id);
      names = [...before];
      const run = block(depth + 1, below(3));
      lines.push(`br label %join${id}`);
      return { run, names, label };
    });
    open(`join${id}`);
    names = yes.names.map((name, n) =>
      name === no.names[n] ? name : emit(`phi i${bitsOf(n)} [${name}, %${yes.label}], [${no.names[n]}, %${no.label}]`),
    );
    return (s) => (c.of(s) ? yes : no).run(s);
  }

  function loop(depth: number): Statement {
    const [id, from, before] = [serial++, label, names];
    lines.push(`br label %loop${id}`);
    const top = open(`loop${id}`);
    names = before.map((_, n) => `%v${id}.${n}`);
    lines.push(`%next${id} = add i32 %i${id}, -1`);
    const body = block(depth + 1, 1 + below(5));
    const phis = names.map(
      (name, n) => `%v${id}.${n} = phi i${bitsOf(n)} [${before[n]}, %${from}], [${name}, %${label}]`,
    );
    lines.splice(top, 0, `%i${id} = phi i32 [3, %${from}], [%next${id}, %${label}]`, ...phis);
    lines.push(`br i1 ${emit(`icmp ne i32 %next${id}, 0`)}, label %loop${id}, label %exit${id}`);
    open(`exit${id}`);
    return (s) => [0, 1, 2].forEach(() => body(s));
  }

  function block(depth: number, length: number): Statement {
    const kinds = [assign, assign, assign, assign, update, ...(depth < 2 ? [branch, loop] : [])];
    const statements = Array.from({ length }, () => pick(kinds)(depth));
    return (s) => statements.forEach((statement) => statement(s));
  }

  const body = block(0, 8);
  names.forEach((_, n) => lines.push(`store i64 ${variable(64, n).text}, ptr ${address(n)}`));
  const input = Array.from({ length: count + SCRATCH }, () =>
    BigInt.asUintN(64, below(3) ? BigInt(below(7) - 3) : BigInt(below(2 ** 24)) ** 3n),
  );
  const state = { words: [...input], variables: names.map((_, n) => BigInt.asUintN(bitsOf(n), input[n])) };
  body(state);
  return {
    ir: `declare i64 @external(i64)\ndefine void @f(ptr %p) nounwind {\nentry:\n${lines.join('\n')}\nret void\n}`,
    input,
    expected: [...state.variables, ...state.words.slice(count)],
  };
}
