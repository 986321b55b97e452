// Operations on vectors of many shapes, and the idioms that a processor may have instructions for.
import { CASES, Random, amount, any, call, like, one, shape, splat, words } from './operation-cases.js';

const random = new Random(7n);
const vector = (lanes, element) => `<${lanes} x ${element}>`;
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const WHOLE = [8, 16, 32, 64].map((bits) => vector(128 / bits, `i${bits}`));
const INTEGERS = [
  ...WHOLE,
  ...words('4:i8 32:i8 7:i16 2:i32 8:i32 3:i64 4:i1 16:i1').map((each) => vector(...each.split(':'))),
];
const FLOATS = words('4:float 2:float 7:float 2:double 4:double').map((each) => vector(...each.split(':')));

/** Instructions, each of which reads those before it as `$0`, `$1` and so on. */
const chain = (result, args, lines) => ({
  result,
  args,
  body: (names, id) =>
    lines(...names)
      .map((line, i, all) => `${i === all.length - 1 ? id : `${id}.${i}`} = ${line.replaceAll('$', `${id}.`)}`)
      .join('\n'),
});

function shuffles(type) {
  const { lanes, element } = shape(type);
  const of = (count, pick, second?) => {
    const mask = `<${count} x i32> <${times(count, (i) => `i32 ${pick(i) % (2 * lanes)}`)}>`;
    return one(
      vector(count, element),
      [any(type), any(type)],
      (a, b) => `shufflevector ${type} ${a}, ${type} ${second ?? b}, ${mask}`,
    );
  };
  return times(3, (n) => {
    const [start, pairs] = [random.below(lanes), times(lanes, () => random.below(lanes))];
    return [
      of(lanes, () => random.below(lanes)),
      of(lanes, () => random.below(2 * lanes)),
      of(lanes, () => random.below(2 * lanes), 'zeroinitializer'),
      of(lanes, () => start),
      of(lanes, (i) => start + i, n === 0 ? 'zeroinitializer' : undefined),
      of(lanes, (i) => i + lanes * random.below(2)),
      of(lanes, (i) => 2 * pairs[i >> 1] + (i & 1)),
      of(lanes, (i) => (i & 1) * lanes + pairs[i]),
      of(Math.max(2, lanes >> n), (i) => (start & 1) + (2 << n) * i),
      of(Math.max(2, lanes >> 1), (i) => n + 3 * i),
    ];
  }).flat();
}

/** Their code depends on what the sources are. */
function idioms(type) {
  const { bits, lanes, element } = shape(type);
  const [wide, mask, pair] = [like(type, `i${2 * bits}`), like(type, 'i1'), [any(type), any(type)]];
  const narrow = (n) => `trunc ${wide} $${n} to ${type}`;
  const products = words('zext sext').flatMap((first) =>
    words('zext sext').flatMap((second) => {
      const both = (a, b) => [`${first} ${type} ${a} to ${wide}`, `${second} ${type} ${b} to ${wide}`];
      return [
        chain(wide, pair, (a, b) => [...both(a, b), `mul ${wide} $0, $1`]),
        chain(type, pair, (a, b) => [
          ...both(a, b),
          `mul ${wide} $0, $1`,
          `lshr ${wide} $2, ${splat(wide, bits)}`,
          narrow(3),
        ]),
        chain(type, pair, (a, b) => [
          ...both(a, b),
          `add ${wide} $0, ${splat(wide, 1)}`,
          `add ${wide} $2, $1`,
          `lshr ${wide} $3, ${splat(wide, 1)}`,
          narrow(4),
        ]),
      ];
    }),
  );
  const clamps = [
    [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1],
    [0, 2 ** bits - 1],
  ].flatMap(([least, most]) =>
    ['smax smin', 'smin smax', 'smax umin', 'umin umin'].map((order) =>
      chain(type, [any(wide)], (a) => [
        ...words(order).map(
          (op, i) =>
            `call ${wide} @llvm.${op}(${wide} ${i ? '$0' : a}, ${wide} ${splat(wide, op === 'smax' ? least : most)})`,
        ),
        narrow(1),
      ]),
    ),
  );
  const tests = (a, b) =>
    [0, 1].map(
      (i) =>
        `icmp ${random.pick(words('eq ne ult ule ugt uge slt sle sgt sge'))} ${type} ${i ? b : a}, ${i ? 'zeroinitializer' : b}`,
    );
  const masks = words('and or xor and or xor').flatMap((op) => {
    const lines = [...tests('<a>', '<b>'), `${op} ${mask} $0, $1`];
    const ending = (result, last) =>
      chain(result, pair, (a, b) => [...lines, last].map((line) => line.replaceAll('<a>', a).replaceAll('<b>', b)));
    return [
      ending(type, `select ${mask} $2, ${type} <a>, ${type} <b>`),
      ending(wide, `zext ${mask} $2 to ${wide}`),
      ending(`i${lanes}`, `bitcast ${mask} $2 to i${lanes}`),
    ];
  });
  const byOneCount = words('shl lshr ashr').flatMap((op) => [
    ...[1, bits / 2, bits - 1].map((count) =>
      one(type, [any(type)], (a) => `${op} ${type} ${a}, ${splat(type, count)}`),
    ),
    chain(type, [any(type), amount(element)], (a, n) => [
      `insertelement ${type} poison, ${element} ${n}, i32 0`,
      `shufflevector ${type} $0, ${type} poison, ${like(type, 'i32')} zeroinitializer`,
      `${op} ${type} ${a}, $1`,
    ]),
  ]);
  return [
    ...(bits < 64 ? [...products, ...clamps] : []),
    ...masks,
    ...byOneCount,
    ...words('udiv sdiv urem').map((op) => one(type, [any(type)], (a) => `${op} ${type} ${a}, ${splat(type, 7)}`)),
    ...[3, bits / 2].map((count) =>
      one(
        type,
        [any(type)],
        (a) => `call ${type} @llvm.fshl(${type} ${a}, ${type} ${a}, ${type} ${splat(type, count)})`,
      ),
    ),
    ...words('sadd uadd ssub usub').map((op) => call(`${op}.sat`, type, pair)),
    chain(
      type,
      times(lanes, () => any(element)),
      (...all) => all.map((x, i) => `insertelement ${type} ${i ? `$${i - 1}` : 'poison'}, ${element} ${x}, i32 ${i}`),
    ),
  ];
}

function sums(lanes) {
  const wide = vector(lanes, 'i32');
  return words('i8 i16').flatMap((element) =>
    words('zext sext').flatMap((extension) => {
      const type = vector(lanes, element);
      const summing = (lines) =>
        chain('i32', [any(type), any(type), any(wide)], (a, b, c) => [
          ...[a, b].map((x) => `${extension} ${type} ${x} to ${wide}`),
          ...lines,
          `add ${wide} ${c}, $${1 + lines.length}`,
          `call i32 @llvm.vector.reduce.add(${wide} $${2 + lines.length})`,
        ]);
      return [
        summing([`mul ${wide} $0, $1`]),
        summing([`sub ${wide} $0, $1`, `call ${wide} @llvm.abs(${wide} $2, i1 false)`]),
      ];
    }),
  );
}

/** Casts of a vector whose parts are all one register. */
export const REPEATED_PARTS = [
  ...words(
    'trunc:i64:i32 trunc:i64:i16 trunc:i64:i8 trunc:i64:i1 trunc:i32:i16 trunc:i32:i8 trunc:i16:i8 sext:i32:i64',
  ),
  ...words('fptrunc:double:float fpext:float:double sitofp:i64:float uitofp:i32:double'),
].flatMap((row) => {
  const [op, from, to] = row.split(':');
  const lanes = 128 / shape(from).bits;
  return [2 * lanes, 3 * lanes, 4 * lanes].map((count) => {
    const [part, whole, result] = [vector(lanes, from), vector(count, from), vector(count, to)];
    return chain(result, [any(part)], (a) => [
      `shufflevector ${part} ${a}, ${part} poison, <${count} x i32> <${times(count, (i) => `i32 ${i % lanes}`)}>`,
      `${op} ${whole} $0 to ${result}`,
    ]);
  });
});

const ELEMENTS = words('i1 i8 i16 i32 i64');
export const VECTOR_FAMILIES = {
  arithmetic: INTEGERS.flatMap((type) => [...CASES.arithmetic(type), ...CASES.comparisons(type)]),
  bits: WHOLE.flatMap((type) => [...CASES.shifts(type), ...CASES.bits(type)]),
  // LLVM does not fold reductions of floats.
  lanes: [...INTEGERS.flatMap((type) => CASES.lanes(type)), ...FLOATS.flatMap((type) => CASES.lanes(type).slice(0, 4))],
  shuffles: [...WHOLE, '<48 x i8>', '<16 x i16>', '<8 x i32>', '<4 x i8>'].flatMap(shuffles),
  idioms: [...WHOLE, '<8 x i32>', '<4 x i16>'].flatMap(idioms),
  sums: [2, 4, 8, 12, 32].flatMap(sums),
  casts: [2, 8, 13].flatMap((lanes) => [
    ...ELEMENTS.flatMap((from) => ELEMENTS.flatMap((to) => CASES.resizing(vector(lanes, from), vector(lanes, to)))),
    ...CASES.resizing(vector(lanes, 'float'), vector(lanes, 'double')),
    ...CASES.resizing(vector(lanes, 'double'), vector(lanes, 'float')),
    ...CASES.bitcast(`i${lanes}`, vector(lanes, 'i1')),
    ...CASES.bitcast(`i${16 * lanes}`, vector(lanes, 'i16')),
  ]),
  floats: FLOATS.flatMap((type) => [
    ...CASES.floats(type),
    ...ELEMENTS.flatMap((element) => CASES.conversions(type, like(type, element)).slice(0, 4)),
  ]),
};
