// The types and the operations of random programs. Most operations are those that every target is tested on.
import {
  CASES,
  amount,
  any,
  call,
  exact,
  isFloat,
  like,
  one,
  shape,
  sizeOf,
  words,
} from '../../../../test/support/operation-cases.js';

const WIDTHS = [1, 1, 8, 8, 16, 16, 32, 32, 64, 64, 128, 2, 7, 9, 17, 24, 31, 33, 48, 63, 65, 96];
const LENGTHS = [1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8, 9, 16, 17, 33];
const FLOATS = words('half float double');
/** Code grows with the lanes times the square of their words, so larger vectors would cost more than they find. */
const MOST_BITS = 288;
const MOST_LANES = 9;

const vector = (lanes, element) => (lanes ? `<${lanes} x ${element}>` : element);
const fits = (type) => sizeOf(type) <= (shape(type).lanes > MOST_LANES ? 128 : MOST_BITS);

/** A few element types, so that the values of one program meet. */
export class Palette {
  constructor(random) {
    const width = () =>
      random.pick([random.pick(WIDTHS), random.pick(WIDTHS), 1 + random.below(random.pick([64, 200]))]);
    this.random = random;
    this.integers = [width(), width(), width()].map((bits) => `i${bits}`);
    this.floats = [random.pick(FLOATS), random.pick(FLOATS)];
    this.elements = [...this.integers, ...(random.below(2) ? this.floats : [])];
  }

  /** One of `types` that is not too large, if there is any. */
  choose = (types) => this.random.pick([...types.filter(fits), ...(types.some(fits) ? [] : [undefined])]);
  vectorOf = (element) => this.choose(LENGTHS.map((lanes) => vector(lanes, element)));
  beside = (type, elements) => this.choose(elements.map((element) => like(type, element)));

  type() {
    const element = this.random.pick(this.elements);
    return this.random.below(5) < 2 ? this.vectorOf(element) : element;
  }

  sameSize(type) {
    const size = sizeOf(type);
    const divisors = Array.from({ length: size }, (_, i) => `i${i + 1}`);
    const elements = [...divisors, ...FLOATS, ...this.elements].filter((each) => size % sizeOf(each) === 0);
    const types = elements.map((element) => vector(size / sizeOf(element), element));
    return this.choose([...types, ...elements.filter((each) => sizeOf(each) === size)]) ?? `i${size}`;
  }
}

function shuffles(type, { random, vectorOf }) {
  const { lanes, element } = shape(type);
  const result = vectorOf(element);
  const start = random.below(2 * lanes);
  const source = random.pick([() => random.below(2 * lanes), (_, i) => (start + i) % (2 * lanes), () => start]);
  const mask = Array.from({ length: shape(result).lanes }, source).map((lane) => `i32 ${lane}`);
  const text = (a, b) => `shufflevector ${type} ${a}, ${type} ${b}, ${like(result, 'i32')} <${mask.join(', ')}>`;
  return [one(result, [any(type), any(type)], text)];
}

function spreading(type, { vectorOf }) {
  const result = vectorOf(type);
  const body = ([x], name) => `${name}.one = insertelement ${result} poison, ${type} ${x}, i32 0
    ${name} = shufflevector ${result} ${name}.one, ${result} poison, ${like(result, 'i32')} zeroinitializer`;
  return [{ result, args: [any(type)], body }];
}

/** An operation that promises not to wrap, whose poison a select keeps out. */
function promising(type) {
  const [flags, args] = [like(type, 'i1'), [any(type), any(type)]];
  return words('sadd uadd ssub usub smul umul').map((op) => ({
    result: type,
    args,
    body: ([a, b], name) => `${name}.p = call {${type}, ${flags}} @llvm.${op}.with.overflow(${type} ${a}, ${type} ${b})
      ${name}.wraps = extractvalue {${type}, ${flags}} ${name}.p, 1
      ${name}.kept = ${op.slice(1)} n${op[0]}w ${type} ${a}, ${b}
      ${name} = select ${flags} ${name}.wraps, ${type} ${a}, ${type} ${name}.kept`,
  }));
}

const comparing = (op, tests) => (type) =>
  words(tests).map((test) =>
    one(like(type, 'i1'), [any(type), any(type)], (a, b) => `${op} ${test} ${type} ${a}, ${b}`),
  );
const choosing = (type) =>
  ['i1', like(type, 'i1')].map((flag) =>
    one(type, [any(type), any(type), any(flag)], (a, b, c) => `select ${flag} ${c}, ${type} ${a}, ${type} ${b}`),
  );
const given = (other, cases) => (other ? cases(other) : []);
const reinterpreting = (type, palette) => CASES.bitcast(type, palette.sameSize(type));
const resizing = (type, { beside, integers, floats }) =>
  given(beside(type, isFloat(type) ? floats : integers), (other) => CASES.resizing(type, other));

const OF_ANY = [choosing, reinterpreting, resizing];
const OF_INTEGERS = [
  ...[CASES.arithmetic, CASES.arithmetic, CASES.arithmetic, CASES.shifts, CASES.shifts, resizing, resizing],
  ...[CASES.division, CASES.comparisons, CASES.overflow, CASES.bits],
  comparing('icmp', 'eq ne ult ule ugt uge slt sle sgt sge'),
  (type) => [...promising(type), ...words('sshl ushl').map((op) => call(`${op}.sat`, type, [any(type), amount(type)]))],
  (type, { beside, floats }) => given(beside(type, floats), (other) => CASES.conversions(other, type).slice(0, 2)),
];
const OF_FLOATS = [
  ...[CASES.floats, CASES.floats, CASES.floats, CASES.classes],
  comparing('fcmp', 'oeq one olt ole ogt oge ord ueq une ult ule ugt uge uno'),
  (type) => [call('sqrt', type, [any(type)]), call('ldexp', type, [any(type), any(like(type, 'i32'))])],
  (type, { beside, integers }) => given(beside(type, integers), (other) => CASES.conversions(type, other).slice(2)),
];
const onLanes = (type, { random }) => CASES.lanes(type, random.pick(words('i8 i32 i32 i64')));
const OF_VECTORS = [onLanes, onLanes, (type, palette) => onLanes(type, palette).slice(0, 2), shuffles, shuffles];
const OF_FLOAT_VECTORS = [
  (type) => {
    const { element } = shape(type);
    return words('fadd fmul').map((op) => call(`vector.reduce.${op}`, element, [any(element), exact(type)]));
  },
];

/** A case with an argument of `type`. */
export function stepFrom(type, palette) {
  const { random } = palette;
  const families = [...OF_ANY, ...(isFloat(type) ? OF_FLOATS : OF_INTEGERS)];
  families.push(...(shape(type).lanes ? [...OF_VECTORS, ...(isFloat(type) ? OF_FLOAT_VECTORS : [])] : [spreading]));
  for (;;) {
    const cases = random.pick(families)(type, palette);
    if (cases.length > 0) return random.pick(cases);
  }
}
