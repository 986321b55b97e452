// Operations on all sorts of types, as LLVM IR. It is JavaScript because the fuzzer runs it too.
//
// A case is { result, args, body }. `body` gives the instructions that end in the result, from the names of the
// arguments and a prefix for new names. An argument is { type, value, fit }: `value` gives a seeded constant, and where
// not every value would do, `fit` gives a `FunctionWriter` the code that makes any value a fit one.

export class Random {
  constructor(state) {
    this.state = state;
  }

  bits(count) {
    let all = 0n;
    for (let i = 0; i < count; i += 32) {
      this.state = BigInt.asUintN(64, this.state * 6364136223846793005n + 1442695040888963407n);
      all = (all << 32n) | (this.state >> 32n);
    }
    return BigInt.asUintN(count, all);
  }

  below = (limit) => Number(this.bits(30)) % limit;
  pick = (items) => items[this.below(items.length)];

  /** Favours the ends of the range, and every magnitude. */
  integer(bits) {
    const half = 1n << BigInt(bits - 1);
    const short = this.bits(1 + this.below(bits));
    const edge = this.pick([0n, 1n, -1n, half, half - 1n, 1n << BigInt(this.below(bits))]);
    return BigInt.asIntN(bits, this.pick([edge, short, -short, this.bits(bits), this.bits(bits)]));
  }
}

const FORMATS = { half: [16, 10], float: [32, 23], double: [64, 52] };
export const shape = (type) => {
  const [, lanes, element = type] = /^<(\d+) x (\w+)>$/.exec(type) ?? [];
  return { lanes: Number(lanes ?? 0), element, bits: FORMATS[element]?.[0] ?? Number(element.slice(1)) };
};
export const sizeOf = (type) => shape(type).bits * (shape(type).lanes || 1);
export const isFloat = (type) => shape(type).element in FORMATS;
export const like = (type, element) => (shape(type).lanes ? `<${shape(type).lanes} x ${element}>` : element);

function eachLane(type, lane, fit) {
  const { lanes, element, bits } = shape(type);
  const all = (random) => Array.from({ length: lanes }, () => `${element} ${lane(random, bits)}`).join(', ');
  return { type, value: (random) => (lanes ? `<${all(random)}>` : `${lane(random, bits)}`), fit };
}

export const splat = (type, lane) => (shape(type).lanes ? `splat (${shape(type).element} ${lane})` : `${lane}`);

const orElse = (w, type, test, x, other) =>
  w.compute(`select ${like(type, 'i1')} ${w.compute(test)}, ${type} ${x}, ${type} ${other}`);

/** With exponents from `low` to `high`; or else of any class but NaN, whose encodings differ on MIPS. */
function float(type, low, high, signed = true) {
  const { element } = shape(type);
  const [size, fraction] = FORMATS[element];
  const bias = 2 ** (size - fraction - 2) - 1;
  const encode = (sign, field, digits) =>
    `bitcast (i${size} ${(sign << BigInt(size - 1)) | (BigInt(field) << BigInt(fraction)) | digits} to ${element})`;
  const power = (exponent) => splat(type, encode(0n, bias + Math.min(bias + 1, exponent), 0n));
  const lane = (random) => {
    const anywhere = random.pick([
      0,
      2 * bias + 1,
      random.below(2 * bias + 1),
      ...Array(5).fill(Math.min(2 * bias, Math.max(0, bias - 26 + random.below(46)))),
    ]);
    const field = low === undefined ? anywhere : bias + Math.min(bias, low + random.below(high - low + 1));
    const digits = field > 2 * bias ? 0n : BigInt.asUintN(fraction, random.integer(fraction));
    return encode(signed ? random.bits(1) : 0n, field, digits);
  };
  const fit = (w, x) => {
    if (low === undefined) return orElse(w, type, `fcmp ord ${type} ${x}, zeroinitializer`, x, 'zeroinitializer');
    const magnitude = w.compute(`call ${type} @llvm.fabs(${type} ${x})`);
    const small = orElse(
      w,
      type,
      `fcmp olt ${type} ${magnitude}, ${power(high + 1)}`,
      signed ? x : magnitude,
      power(low),
    );
    return orElse(w, type, `fcmp oge ${type} ${magnitude}, ${power(low)}`, small, power(low));
  };
  return eachLane(type, lane, fit);
}

export const any = (type) =>
  isFloat(type) ? { ...float(type), fit: undefined } : eachLane(type, (random, bits) => random.integer(bits));

/** For where the bits of a NaN would show. */
export const exact = (type) => (isFloat(type) ? float(type) : any(type));

export const below = (type, limit) =>
  eachLane(
    type,
    (random) => random.below(limit),
    (w, x) => {
      const mask = 2 ** Math.ceil(Math.log2(limit)) - 1;
      const low = w.compute(`and ${type} ${x}, ${splat(type, mask)}`);
      if (mask < limit) return low;
      return w.compute(`call ${type} @llvm.umin(${type} ${low}, ${type} ${splat(type, limit - 1)})`);
    },
  );

export const amount = (type) => below(type, shape(type).bits);

const divisor = (type) =>
  eachLane(
    type,
    (random, bits) => [random.integer(bits)].find((x) => x !== 0n && x !== -1n) ?? 1,
    (w, x) => {
      const next = w.compute(`add ${type} ${x}, ${splat(type, 1)}`);
      return orElse(w, type, `icmp ugt ${type} ${next}, ${splat(type, 1)}`, x, splat(type, 1));
    },
  );

export const one = (result, args, text) => ({ result, args, body: (names, name) => `${name} = ${text(...names)}` });
const binary = (op, type, y = any(type), result = type) =>
  one(result, [any(type), y], (a, b) => `${op} ${type} ${a}, ${b}`);
const cast = (op, from, to) => one(to, [from], (a) => `${op} ${from.type} ${a} to ${to}`);
const callText = (name, result, args, names, more = '') =>
  `call ${result} @llvm.${name}(${args.map(({ type }, i) => `${type} ${names[i]}`).join(', ')}${more})`;
export const call = (name, result, args, more = '') =>
  one(result, args, (...names) => callText(name, result, args, names, more));

function withOverflow(name, type, field) {
  const results = [type, like(type, 'i1')];
  const pair = `{${results.join(', ')}}`;
  const args = [any(type), any(type)];
  const body = (names, id) =>
    `${id}.p = ${callText(`${name}.with.overflow`, pair, args, names)}\n${id} = extractvalue ${pair} ${id}.p, ${field}`;
  return { result: results[field], args, body };
}

export const words = (text) => text.split(' ');
const wide = (type) => shape(type).bits > 1;

/** Each gives the cases for a type, or for two with as many lanes. */
export const CASES = {
  arithmetic: (type) => [
    ...words('add sub mul and or xor').map((op) => binary(op, type)),
    ...words('smin smax umin umax').map((op) => call(op, type, [any(type), any(type)])),
    call('abs', type, [any(type)], ', i1 false'),
    one(
      type,
      [any(like(type, 'i1')), any(type), any(type)],
      (c, a, b) => `select ${like(type, 'i1')} ${c}, ${type} ${a}, ${type} ${b}`,
    ),
    one(type, [any(type)], (a) => `freeze ${type} ${a}`),
  ],
  division: (type) => (wide(type) ? words('sdiv udiv srem urem').map((op) => binary(op, type, divisor(type))) : []),
  comparisons: (type) => [
    ...words('eq ne ult uge sgt sle').map((test) => binary(`icmp ${test}`, type, any(type), like(type, 'i1'))),
    ...words('scmp ucmp').map((op) => call(op, like(type, 'i8'), [any(type), any(type)])),
  ],
  overflow: (type) => [
    ...words('sadd uadd ssub usub smul umul').flatMap((op) => [0, 1].map((field) => withOverflow(op, type, field))),
    ...words('sadd uadd ssub usub').map((op) => call(`${op}.sat`, type, [any(type), any(type)])),
  ],
  shifts: (type) => [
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
  ],
  bits: (type) => [
    ...words('ctlz cttz').flatMap((op) => [
      call(op, type, [any(type)], ', i1 false'),
      call(op, type, [divisor(type)], ', i1 true'),
    ]),
    ...words(`ctpop bitreverse${shape(type).bits % 16 ? '' : ' bswap'}`).map((op) => call(op, type, [any(type)])),
  ],
  resizing(from, to) {
    const [narrowing, widening] = isFloat(from) ? ['fptrunc', 'fpext'] : ['trunc', 'zext sext'];
    return from === to
      ? []
      : words(sizeOf(from) > sizeOf(to) ? narrowing : widening).map((op) => cast(op, any(from), to));
  },
  bitcast: (from, to) => [cast('bitcast', exact(from), to)],
  lanes(type, indexType = 'i64') {
    const { element, lanes } = shape(type);
    const [vector, lane, index] = [any(type), any(element), below(indexType, lanes)];
    const mask = `<3 x i32> <i32 ${2 * lanes - 1}, i32 0, i32 ${lanes}>`;
    const reductions = isFloat(type) ? 'fminimum fmaximum' : 'add mul and or xor smin smax umin umax';
    return [
      one(element, [vector, index], (v, i) => `extractelement ${type} ${v}, ${indexType} ${i}`),
      one(type, [vector, lane, index], (v, x, i) => `insertelement ${type} ${v}, ${element} ${x}, ${indexType} ${i}`),
      one(type, [vector, lane], (v, x) => `insertelement ${type} ${v}, ${element} ${x}, i32 ${1 % lanes}`),
      one(`<3 x ${element}>`, [vector, vector], (a, b) => `shufflevector ${type} ${a}, ${type} ${b}, ${mask}`),
      ...words(reductions).map((op) => call(`vector.reduce.${op}`, element, [vector])),
    ];
  },
  floats: (type) => [
    ...words('fadd fsub fmul fdiv frem').map((op) => binary(op, type)),
    ...words('oeq one olt uge ord').map((test) => binary(`fcmp ${test}`, type, any(type), like(type, 'i1'))),
    one(type, [any(type)], (a) => `fneg ${type} ${a}`),
    ...words('fabs floor ceil trunc round roundeven rint nearbyint').map((op) => call(op, type, [any(type)])),
    call('copysign', type, [any(type), exact(type)]),
    ...words('minimum maximum minimumnum maximumnum').map((op) => call(op, type, [any(type), any(type)])),
    ...words('minnum maxnum').map((op) => call(op, type, [exact(type), float(type, -9, 9)])),
    call('fma', type, [any(type), any(type), any(type)]),
  ],
  classes: (type) =>
    [3, 0x204, 0x1f8, 0x60, 0x90, 0x3c, 0x2a5, 0x15a].map((mask) =>
      call('is.fpclass', like(type, 'i1'), [(mask & 3) % 3 ? exact(type) : any(type)], `, i32 ${mask}`),
    ),
  conversions(type, integer) {
    const { bits } = shape(integer);
    if (!wide(integer)) return [];
    return [
      ...words('sitofp uitofp').map((op) => cast(op, any(integer), type)),
      cast('fptosi', float(type, -2, bits - 2), integer),
      cast('fptoui', float(type, -2, bits - 1, false), integer),
      ...words('fptosi.sat fptoui.sat').map((op) =>
        call(op, integer, [{ ...float(type, -2, bits + 9), fit: undefined }]),
      ),
    ];
  },
};

const SCALARS = words('i1 i7 i8 i16 i24 i32 i33 i48 i64 i65 i96 i128 i200');
const VECTORS = ['<2 x i32>', '<3 x i8>', '<8 x i1>', '<2 x i64>', '<3 x i17>'];
const INTEGERS = [...SCALARS, ...VECTORS];
const FLOATS = Object.keys(FORMATS);
const SAME_SIZES = [
  ['i32', 'float', '<4 x i8>', '<2 x half>', '<32 x i1>'],
  ['i64', 'double', '<2 x float>', '<4 x i16>', '<8 x i8>'],
  // LLVM's folder loses a lane where neither size of lane divides the other.
  ['i48', '<3 x i16>', '<6 x i8>'],
  ['i48', '<2 x i24>', '<6 x i8>'],
  ['i128', '<2 x double>', '<4 x i32>'],
];
const pairs = (items) => items.flatMap((a) => items.filter((b) => b !== a).map((b) => [a, b]));

/** The cases that every target is tested on. */
export const FAMILIES = {
  arithmetic: INTEGERS.flatMap(CASES.arithmetic),
  division: INTEGERS.flatMap(CASES.division),
  comparisons: INTEGERS.flatMap(CASES.comparisons),
  overflow: SCALARS.flatMap(CASES.overflow),
  shifts: INTEGERS.flatMap(CASES.shifts),
  bits: INTEGERS.flatMap(CASES.bits),
  casts: [
    ...pairs(SCALARS).flatMap(([a, b]) => CASES.resizing(a, b)),
    ...VECTORS.flatMap((type) => [
      cast('sext', any(type), like(type, 'i70')),
      cast('trunc', any(like(type, 'i70')), type),
    ]),
    ...SAME_SIZES.flatMap(pairs).flatMap(([a, b]) => CASES.bitcast(a, b)),
  ],
  lanes: VECTORS.flatMap((type) => CASES.lanes(type)),
  floats: [...FLOATS, '<3 x float>', '<2 x half>'].flatMap(CASES.floats),
  classes: FLOATS.flatMap(CASES.classes),
  conversions: FLOATS.flatMap((type) => [
    ...FLOATS.flatMap((to) => Array(8).fill(CASES.resizing(type, to)).flat()),
    ...SCALARS.flatMap((integer) => CASES.conversions(type, integer)),
  ]),
};
