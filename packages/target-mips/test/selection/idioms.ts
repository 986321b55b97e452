// Small functions that reach the rules of optimised code, with constants on both sides of each rule's limits.
import { INT_PREDICATES, answer, caseList } from './case-list.js';

const { cases: idioms, add, addConsumers } = caseList();
export { idioms };

const BRANCH = ['br i1 %c, label %t, label %f', 't:', 'store i32 1, ptr %out', 'br label %f', 'f:'];

/** %n is %a, or else within 2 of `centre`. No rule can see which. */
const near = (centre: number, type = 'i32') => [
  '%step = ashr i32 %a, 30',
  `%close = add i32 %step, ${centre}`,
  '%odd = trunc i32 %b to i1',
  '%either = select i1 %odd, i32 %close, i32 %a',
  'store volatile i32 %either, ptr %m',
  `%n = load volatile ${type}, ptr %m`,
];

for (const predicate of INT_PREDICATES) {
  for (const limit of [-32769, -32768, -2, 32766, 32767, 32768, 65535, 65536, 2 ** 31 - 1, -(2 ** 31)]) {
    const test = (name: string) => `%${name} = icmp ${predicate} i32 %n, ${limit}`;
    add(
      `${predicate} near ${limit}`,
      'i32',
      ...near(limit),
      test('bit'),
      '%wide = zext i1 %bit to i32',
      'store i32 %wide, ptr %second',
      '%chosen = select i1 %bit, i32 %b, i32 0',
      'store i32 %chosen, ptr %m',
      test('c'),
      ...BRANCH,
    );
  }
}
for (const predicate of ['eq', 'ne']) addConsumers(`${predicate} null`, 'ptr', `icmp ${predicate} ptr %a, null`);

const MASKS = [0xff, 0x1ffff, 0x7fffffff, 0xff00, 0xff0000, 0x10000, 0xf0f0000, -0x100, -(2 ** 31)];
const word = (name: string, ...steps: string[]) =>
  add(name, 'i32', ...steps.map((step, i) => `%v${i} = ${step}`), `store i32 %v${steps.length - 1}, ptr %out`);

for (const mask of MASKS) {
  word(`clear ${mask}`, `and i32 %a, ${~mask}`);
  add(`any of ${mask}`, 'i32', `%v = and i32 %a, ${mask}`, '%c = icmp ne i32 %v, 0', ...BRANCH);
  const into = (field: string) => [`and i32 %a, ${~mask}`, `or i32 ${field}, %v${field === '%v0' ? 1 : 2}`];
  word(`insert ${mask}`, `and i32 %b, ${mask}`, ...into('%v0'));
  for (const by of [8, 15, 16]) {
    for (const shift of ['lshr', 'ashr'])
      word(`${shift} ${by} mask ${mask}`, `${shift} i32 %a, ${by}`, `and i32 %v0, ${mask}`);
    word(`mask ${mask} down ${by}`, `and i32 %a, ${mask}`, `lshr i32 %v0, ${by}`);
    word(`insert ${mask} up ${by}`, `shl i32 %b, ${by}`, ...into('%v0'));
    word(`insert ${mask} up ${by} masked`, `shl i32 %b, ${by}`, `and i32 %v0, ${mask}`, ...into('%v1'));
    word(`insert ${mask} masked up ${by}`, `and i32 %b, ${mask >>> by}`, `shl i32 %v0, ${by}`, ...into('%v1'));
  }
}
for (const left of [8, 16, 24]) {
  for (const right of [8, 16, 24]) {
    for (const shift of ['lshr', 'ashr'])
      word(`up ${left} ${shift} ${right}`, `shl i32 %a, ${left}`, `${shift} i32 %v0, ${right}`);
    word(`turn ${left} ${right}`, `shl i32 %a, ${left}`, `lshr i32 %a, ${right}`, 'or i32 %v0, %v1');
  }
}
for (const factor of [3, 7, 10, -1, -3, -9, 2 ** 30 + 1, 2 ** 31 - 1, 1 - 2 ** 31, -(2 ** 31)]) {
  word(`times ${factor}`, `mul i32 %a, ${factor}`);
}
word('swap two bytes', 'call i32 @llvm.bswap.i32(i32 %a)', 'lshr i32 %v0, 16');
word('shift by four bits', 'and i32 %b, 15', 'shl i32 %a, %v0');

for (const sign of ['s', 'u']) {
  const divisor = ['and i32 %b, -4', 'or i32 %v0, 2'];
  word(`${sign}div and rem`, ...divisor, `${sign}div i32 %a, %v1`, `${sign}rem i32 %a, %v1`, 'sub i32 %v2, %v3');
}
for (const shift of ['shl', 'lshr', 'ashr']) {
  add(
    `wide ${shift}`,
    'i64',
    '%mixed = xor i64 %a, %b',
    '%n = and i64 %mixed, 63',
    ...answer('i64', `${shift} i64 %a, %n`),
  );
}
for (const [first, second] of [
  ['sext', 'sext'],
  ['zext', 'zext'],
  ['sext', 'zext'],
]) {
  const factors = [
    '%low = trunc i64 %a to i32',
    '%other = trunc i64 %b to i32',
    `%x = ${first} i32 %low to i64`,
    `%y = ${second} i32 %other to i64`,
  ];
  add(`${first} times ${second}`, 'i64', ...factors, ...answer('i64', 'mul i64 %x, %y'));
  for (const step of ['add', 'sub']) {
    const chain = ['%p = mul i64 %x, %y', '%q = mul i64 %y, %y', `%s = ${step} i64 %a, %p`];
    add(`${step} ${first} times ${second}`, 'i64', ...factors, ...chain, ...answer('i64', `${step} i64 %s, %q`));
  }
}

for (const type of ['float', 'double']) {
  add(`byte to ${type}`, 'i8', ...answer(type, `uitofp i8 %a to ${type}`));
  add(`pooled ${type}`, type, ...answer(type, `fmul ${type} %a, 0x3FF3333340000000`));
  add(
    `indexed ${type}`,
    'i32',
    ...['a', 'b'].flatMap((x) => [`%i${x} = and i32 %${x}, 8`, `%p${x} = getelementptr i8, ptr %out, i32 %i${x}`]),
    `%v = load ${type}, ptr %pa`,
    `%w = fneg ${type} %v`,
    `store ${type} %w, ptr %pb`,
  );
}

/** Each list of labels leads to one arm. */
function addSwitch(type: string, centre: number, ...arms: number[][]) {
  const labels = arms.flatMap((values, arm) => values.map((value) => `${type} ${value}, label %arm${arm}`));
  add(
    `switch ${type} ${arms.join(' ')} near ${centre}`,
    'i32',
    ...near(centre),
    `%k = ${type === 'i32' ? 'freeze i32 %n' : `${type === 'i64' ? 'sext' : 'trunc'} i32 %n to ${type}`}`,
    `switch ${type} %k, label %end [${labels.join(' ')}]`,
    ...arms.flatMap((_, arm) => [`arm${arm}:`, `store i32 ${arm}, ptr %out`, 'br label %end']),
    'end:',
  );
}
for (const type of ['i8', 'i32', 'i64']) {
  for (const centre of [0, 4, 32, 72, -128]) {
    addSwitch(type, centre, [1, 3, 31], [4, 5, 30]);
    addSwitch(type, centre, [-1], [2], [3], [5], [33], [41, 70, 72], [126, 127], [-128, -127]);
  }
}
