// Operations on all sorts of types, each with seeded arguments, as LLVM IR.

export type Argument = { type: string; value: (random: Random) => string };
/** `body` gives the instructions that end in the result, from the names of the arguments and a prefix for new names. */
export type Case = { result: string; args: Argument[]; body: (args: string[], name: string) => string };

export class Random {
  constructor(private state: bigint) {}

  bits(count: number) {
    let all = 0n;
    for (let i = 0; i < count; i += 32) {
      this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
      all = (all << 32n) | (this.state >> 32n);
    }
    return BigInt.asUintN(count, all);
  }

  below = (limit: number) => Number(this.bits(30)) % limit;
  pick = <T>(items: T[]) => items[this.below(items.length)];

  /** Favours the ends of the range, and every magnitude. */
  integer(bits: number) {
    const half = 1n << BigInt(bits - 1);
    const short = this.bits(1 + this.below(bits));
    const edge = this.pick([0n, 1n, -1n, half, half - 1n, 1n << BigInt(this.below(bits))]);
    return BigInt.asIntN(bits, this.pick([edge, short, -short, this.bits(bits), this.bits(bits)]));
  }
}

const FORMATS = { half: [16, 10], float: [32, 23], double: [64, 52] };
const shape = (type: string) => {
  const [, lanes, element = type] = /^<(\d+) x (\w+)>$/.exec(type) ?? [];
  return { lanes: Number(lanes ?? 0), element, bits: FORMATS[element]?.[0] ?? Number(element.slice(1)) };
};
export const sizeOf = (type: string) => shape(type).bits * (shape(type).lanes || 1);
export const isFloat = (type: string) => shape(type).element in FORMATS;
export const like = (type: string, element: string) =>
  shape(type).lanes ? `<${shape(type).lanes} x ${element}>` : element;

function eachLane(type: string, lane: (random: Random, bits: number) => string | bigint | number): Argument {
  const { lanes, element, bits } = shape(type);
  const all = (random) => Array.from({ length: lanes }, () => `${element} ${lane(random, bits)}`).join(', ');
  return { type, value: (random) => (lanes ? `<${all(random)}>` : `${lane(random, bits)}`) };
}

/** With exponents from `low` to `high`; or else of any class but NaN, whose encodings differ on MIPS. */
function float(type: string, low?: number, high?: number, signed = true) {
  const { element } = shape(type);
  const [size, fraction] = FORMATS[element];
  const bias = 2 ** (size - fraction - 2) - 1;
  return eachLane(type, (random) => {
    const anywhere = random.pick([
      0,
      2 * bias + 1,
      random.below(2 * bias + 1),
      ...Array(5).fill(Math.min(2 * bias, Math.max(0, bias - 26 + random.below(46)))),
    ]);
    const field = low === undefined ? anywhere : bias + Math.min(bias, low + random.below(high - low + 1));
    const digits = field > 2 * bias ? 0n : BigInt.asUintN(fraction, random.integer(fraction));
    const sign = signed ? random.bits(1) : 0n;
    return `bitcast (i${size} ${(sign << BigInt(size - 1)) | (BigInt(field) << BigInt(fraction)) | digits} to ${element})`;
  });
}

const any = (type: string) => (isFloat(type) ? float(type) : eachLane(type, (random, bits) => random.integer(bits)));
const amount = (type: string) => eachLane(type, (random, bits) => random.below(bits));
const divisor = (type: string) =>
  eachLane(type, (random, bits) => [random.integer(bits)].find((x) => x !== 0n && x !== -1n) ?? 1);

const one = (result: string, args: Argument[], text: (...args: string[]) => string): Case => ({
  result,
  args,
  body: (names, name) => `${name} = ${text(...names)}`,
});
const binary = (op: string, type: string, y = any(type), result = type) =>
  one(result, [any(type), y], (a, b) => `${op} ${type} ${a}, ${b}`);
const cast = (op: string, from: Argument, to: string) => one(to, [from], (a) => `${op} ${from.type} ${a} to ${to}`);
const callText = (name: string, result: string, args: Argument[], names: string[], more = '') =>
  `call ${result} @llvm.${name}(${args.map(({ type }, i) => `${type} ${names[i]}`).join(', ')}${more})`;
const call = (name: string, result: string, args: Argument[], more = '') =>
  one(result, args, (...names) => callText(name, result, args, names, more));

function withOverflow(name: string, type: string, field: number): Case {
  const results = [type, like(type, 'i1')];
  const pair = `{${results.join(', ')}}`;
  const args = [any(type), any(type)];
  const body = (names, id) =>
    `${id}.p = ${callText(`${name}.with.overflow`, pair, args, names)}\n${id} = extractvalue ${pair} ${id}.p, ${field}`;
  return { result: results[field], args, body };
}

const words = (text: string) => text.split(' ');
const SCALARS = words('i1 i7 i8 i16 i24 i32 i33 i48 i64 i65 i96 i128 i200');
const VECTORS = ['<2 x i32>', '<3 x i8>', '<8 x i1>', '<2 x i64>', '<3 x i17>'];
const INTEGERS = [...SCALARS, ...VECTORS];
const FLOATS = ['half', 'float', 'double', '<3 x float>', '<2 x half>'];
const SAME_SIZES = [
  ['i32', 'float', '<4 x i8>', '<2 x half>', '<32 x i1>'],
  ['i64', 'double', '<2 x float>', '<4 x i16>', '<8 x i8>'],
  // LLVM's folder loses a lane where neither size of lane divides the other.
  ['i48', '<3 x i16>', '<6 x i8>'],
  ['i48', '<2 x i24>', '<6 x i8>'],
  ['i128', '<2 x double>', '<4 x i32>'],
];
const pairs = <T>(items: T[]) => items.flatMap((a) => items.filter((b) => b !== a).map((b) => [a, b]));
const wide = (type: string) => shape(type).bits > 1;

export const FAMILIES: Record<string, Case[]> = {
  arithmetic: INTEGERS.flatMap((type) => [
    ...words('add sub mul and or xor').map((op) => binary(op, type)),
    ...words('smin smax umin umax').map((op) => call(op, type, [any(type), any(type)])),
    call('abs', type, [any(type)], ', i1 false'),
    one(
      type,
      [any(like(type, 'i1')), any(type), any(type)],
      (c, a, b) => `select ${like(type, 'i1')} ${c}, ${type} ${a}, ${type} ${b}`,
    ),
    one(type, [any(type)], (a) => `freeze ${type} ${a}`),
  ]),
  division: INTEGERS.filter(wide).flatMap((type) =>
    words('sdiv udiv srem urem').map((op) => binary(op, type, divisor(type))),
  ),
  comparisons: INTEGERS.flatMap((type) => [
    ...words('eq ne ult uge sgt sle').map((test) => binary(`icmp ${test}`, type, any(type), like(type, 'i1'))),
    ...words('scmp ucmp').map((op) => call(op, like(type, 'i8'), [any(type), any(type)])),
  ]),
  overflow: SCALARS.flatMap((type) => [
    ...words('sadd uadd ssub usub smul umul').flatMap((op) => [0, 1].map((field) => withOverflow(op, type, field))),
    ...words('sadd uadd ssub usub').map((op) => call(`${op}.sat`, type, [any(type), any(type)])),
  ]),
  shifts: INTEGERS.flatMap((type) => [
    ...words('shl lshr ashr').flatMap((op) => [
      binary(op, type, amount(type)),
      ...[1n, 2n].map((seed) =>
        one(type, [any(type)], (a) => `${op} ${type} ${a}, ${amount(type).value(new Random(seed))}`),
      ),
    ]),
    ...words('fshl fshr').flatMap((op) => [
      call(op, type, [any(type), any(type), any(type)]),
      one(type, [any(type), any(type)], (a, n) => `call ${type} @llvm.${op}(${type} ${a}, ${type} ${a}, ${type} ${n})`),
    ]),
  ]),
  bits: INTEGERS.flatMap((type) => [
    ...words('ctlz cttz').flatMap((op) => [
      call(op, type, [any(type)], ', i1 false'),
      call(op, type, [divisor(type)], ', i1 true'),
    ]),
    ...words(`ctpop bitreverse${shape(type).bits % 16 ? '' : ' bswap'}`).map((op) => call(op, type, [any(type)])),
  ]),
  casts: [
    ...pairs(SCALARS).flatMap(([a, b]) =>
      words(sizeOf(a) > sizeOf(b) ? 'trunc' : 'zext sext').map((op) => cast(op, any(a), b)),
    ),
    ...VECTORS.flatMap((type) => [
      cast('sext', any(type), like(type, 'i70')),
      cast('trunc', any(like(type, 'i70')), type),
    ]),
    ...SAME_SIZES.flatMap(pairs).map(([a, b]) => cast('bitcast', any(a), b)),
  ],
  lanes: VECTORS.flatMap((type) => {
    const { element, lanes } = shape(type);
    const index = eachLane('i64', (random) => random.below(lanes));
    const mask = `<3 x i32> <i32 ${2 * lanes - 1}, i32 0, i32 ${lanes}>`;
    return [
      one(element, [any(type), index], (v, i) => `extractelement ${type} ${v}, i64 ${i}`),
      one(type, [any(type), any(element), index], (v, x, i) => `insertelement ${type} ${v}, ${element} ${x}, i64 ${i}`),
      one(type, [any(type), any(element)], (v, x) => `insertelement ${type} ${v}, ${element} ${x}, i32 1`),
      one(`<3 x ${element}>`, [any(type), any(type)], (a, b) => `shufflevector ${type} ${a}, ${type} ${b}, ${mask}`),
      ...words('add mul and or xor smin smax umin umax').map((op) => call(`vector.reduce.${op}`, element, [any(type)])),
    ];
  }),
  floats: FLOATS.flatMap((type) => [
    ...words('fadd fsub fmul fdiv frem').map((op) => binary(op, type)),
    ...words('oeq one olt uge ord').map((test) => binary(`fcmp ${test}`, type, any(type), like(type, 'i1'))),
    one(type, [any(type)], (a) => `fneg ${type} ${a}`),
    ...words('fabs floor ceil trunc round roundeven rint nearbyint').map((op) => call(op, type, [any(type)])),
    ...words('copysign minimum maximum minimumnum maximumnum').map((op) => call(op, type, [any(type), any(type)])),
    ...words('minnum maxnum').map((op) => call(op, type, [any(type), float(type, -9, 9)])),
    call('fma', type, [any(type), any(type), any(type)]),
  ]),
  classes: words('half float double').flatMap((type) =>
    [3, 0x204, 0x1f8, 0x60, 0x90, 0x3c, 0x2a5, 0x15a].map((mask) =>
      call('is.fpclass', 'i1', [any(type)], `, i32 ${mask}`),
    ),
  ),
  conversions: words('half float double').flatMap((type) => [
    ...words('half float double')
      .filter((to) => to !== type)
      .flatMap((to) => Array(8).fill(cast(sizeOf(to) > sizeOf(type) ? 'fpext' : 'fptrunc', any(type), to))),
    ...SCALARS.filter(wide).flatMap((integer) => [
      ...words('sitofp uitofp').map((op) => cast(op, any(integer), type)),
      cast('fptosi', float(type, -2, sizeOf(integer) - 2), integer),
      cast('fptoui', float(type, -2, sizeOf(integer) - 1, false), integer),
      ...words('fptosi.sat fptoui.sat').map((op) => call(op, integer, [float(type, -2, sizeOf(integer) + 9)])),
    ]),
  ]),
};
