// Seeded damage to text and to bytes.

export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x2c1b3c6d);
  }

  below(limit) {
    let mixed = (this.state = (this.state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % limit;
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}

const NUMBERS = '0 1 2 3 7 33 64 65 255 -1 65537 2147483648 4294967296 18446744073709551616'.split(' ');
const MARKS = [...'"\'\\%@!#$&*()[]{}<>,.:;=|+-? \t\r\n\0\u00a0é\udc80', '{{', '}}', '[[', ']]', '---', '...', '/*'];
const TOKEN = /\d+|[A-Za-z_][A-Za-z_.-]*|\s+|[^]/g;

/** Each changes `parts`, which are tokens or lines, at the index `at`. */
const EDITS = [
  (parts, at, random) => parts.splice(at, 1 + random.below(3)),
  (parts, at, random) => parts.splice(at, 0, random.pick(parts)),
  (parts, at, random) => parts.splice(random.below(parts.length), 0, ...parts.splice(at, 1)),
];

function replaceLike(pattern, choices) {
  return (tokens, _, random) => {
    const place = () => {
      const start = random.below(tokens.length);
      const found = tokens.findIndex((token, index) => index >= start && pattern.test(token));
      return found < 0 ? start : found;
    };
    tokens[place()] = choices ? random.pick(choices) : tokens[place()];
  };
}

const TOKEN_EDITS = [
  ...EDITS,
  replaceLike(/^\d/, NUMBERS),
  replaceLike(/^\d/),
  replaceLike(/^[a-z]/),
  replaceLike(/^[A-Za-z]/),
  (tokens, at, random) => tokens.splice(at, random.below(2), random.pick(MARKS)),
  (tokens, at, random) => tokens.splice(at, random.below(4) === 0 ? Infinity : 1),
  (tokens, at, random) => {
    const stretch = tokens.slice(at, at + 1 + random.below(6)).join('');
    tokens.splice(at, 0, stretch.repeat(random.pick([1, 2, 40, 5000])));
  },
];

export function mutateText(text, random) {
  for (let count = random.pick([1, 1, 1, 2, 4]); count > 0 && text !== ''; count--) {
    const byLine = random.below(4) === 0;
    const parts = byLine ? text.split(/(?<=\n)/) : text.match(TOKEN);
    random.pick(byLine ? EDITS : TOKEN_EDITS)(parts, random.below(parts.length), random);
    text = parts.join('');
  }
  return text;
}

export function mutateBytes(original, random) {
  const bytes = Uint8Array.from(original);
  for (let count = random.pick([1, 1, 2, 8]); count > 0; count--) {
    const at = random.below(bytes.length);
    if (random.below(2) === 0) bytes[at] ^= 1 << random.below(8);
    else bytes.fill(random.pick([0, 1, 0x7f, 0x80, 0xff, random.below(256)]), at, at + random.pick([1, 2, 4, 8]));
  }
  return random.below(20) === 0 ? bytes.slice(0, random.below(bytes.length)) : bytes;
}
