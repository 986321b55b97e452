// A processor with 16-bit pointers that computes in 16 bits, or in the 8-bit halves of its registers, and a simulator
// of its assembly.
import { G, IntPredicate as Is, LLT, type Target } from '@gisel/core';
import * as T from '@gisel/core/target';

const { P } = T;
const OPERATIONS = {
  add: [G.ADD, (a, b) => a + b],
  sub: [G.SUB, (a, b) => a - b],
  mul: [G.MUL, (a, b) => Math.imul(a, b)],
  mulh: [G.UMULH, (a, b, bits) => Math.imul(a, b) >>> bits],
  and: [G.AND, (a, b) => a & b],
  or: [G.OR, (a, b) => a | b],
  xor: [G.XOR, (a, b) => a ^ b],
  shl: [G.SHL, (a, b) => a << b],
  shr: [G.LSHR, (a, b) => a >>> b],
  sar: [G.ASHR, (a, b, bits) => signed(a, bits) >> b],
} as const;
const signed = (value, bits) => (value << (32 - bits)) >> (32 - bits);

export function smallProcessor(bits: 8 | 16, own: Partial<Target> = {}, reach = 2048): Target {
  const registers = new T.RegisterFile();
  const bank = registers.addBank('gprb');
  registers.addSubRegIndex('lo', 0, 8);
  registers.addSubRegIndex('hi', 8, 8);
  const B = Array.from({ length: bits === 8 ? 16 : 0 }, (_, i) => registers.add(`b${i}`, { bits: 8, dwarf: i }));
  const W = Array.from({ length: 8 }, (_, i) =>
    registers.add(`w${i}`, { bits: 16, dwarf: 20 + i, parts: B.slice(2 * i, 2 * i + 2) }),
  );
  const bytes = bits === 8 ? registers.addClass('bytes', { bits: 8, members: B, bank }) : undefined;
  const wide = registers.addClass('wide', { bits: 16, members: W, bank });
  const word = bytes ?? wide;
  const saved = registers.addMask('csr', W.slice(4, 7));

  const instructions = new T.InstructionSet();
  const [a, p] = [T.source(word), T.source(wide)];
  const kinds = {
    d: T.result(word),
    e: T.result(wide),
    v: p,
    a,
    b: a,
    p,
    q: p,
    k: T.immediate(-reach, reach - 1),
    c: T.immediate(),
  };
  const define = T.defineBySyntax(instructions, kinds);
  for (const [name, [opcode]] of Object.entries(OPERATIONS)) define(`${name} {d}, {a}, {b}`, T.computes(opcode));
  define('slt {d}, {a}, {b}', (o) => P.icmp(Is.slt, o.a, o.b));
  define('sltu {d}, {a}, {b}', (o) => P.icmp(Is.ult, o.a, o.b));
  const constant = () => P.op(G.CONSTANT, [P.int('c')]);
  define('li {d}, {c}', constant);
  const LIW = define('liw {e}, {c}', bits === 8 ? constant : undefined);
  define('la {e}, {c}', (o) => [G.GLOBAL_VALUE, G.JUMP_TABLE].map((opcode) => P.op(opcode, [o.c])));
  const addImmediate = define('addiw {e}, {p}, {k}', T.computes(G.PTR_ADD));
  const add = define('addw {e}, {p}, {q}', T.computes(G.PTR_ADD));
  const [subtract, and] = [define('subw {e}, {p}, {q}'), define('andw {e}, {p}, {q}')];
  const address = (o) => T.frameOrBaseAndOffset(o.p, o.k);
  const load = (syntax, bits, ...opcodes) =>
    define(syntax, (o) => opcodes.map((each) => P.op(each, [address(o)], { memory: { bits } })), { traits: ['load'] });
  const store = (syntax, value, bits) =>
    define(syntax, (o) => P.store(o[value], address(o), { memory: { bits } }), { traits: ['store'] });
  const [LB, LW] = [load('lb {d}, {p}, {k}', 8, G.LOAD, G.ZEXTLOAD), load('lw {e}, {p}, {k}', 16, G.LOAD)];
  load('lbs {d}, {p}, {k}', 8, G.SEXTLOAD);
  const [SB, SW] = [store('sb {a}, {p}, {k}', 'a', 8), store('sw {v}, {p}, {k}', 'v', 16)];
  const [MOV, MOVW] = [define('mov {d}, {a}'), define('movw {e}, {p}')];
  const BNEZ = define('bnez {a}, {c}', T.computes(G.BRCOND), { traits: ['branch'] });
  const BEQZ = define('beqz {a}, {c}', undefined, { traits: ['branch'] });
  const J = define('j {c}', T.computes(G.BR), { traits: ['branch', 'barrier'] });
  define('jr {p}', T.computes(G.BRINDIRECT), { traits: ['branch', 'barrier'] });
  const calling = (syntax) => define(syntax, undefined, { traits: ['call', 'variadic'], writes: [W[6]] });

  const frame = T.scalarFrame(
    {
      stackPointer: W[7],
      framePointer: W[5],
      basePointer: W[4],
      returnAddress: W[6],
      pointerClass: wide,
      reach,
      ...T.callMarkers(instructions, W[7]),
    },
    { addImmediate, add, subtract, and, constant: (b, value) => b.insert(LIW, [wide, value]).reg(0) },
  );
  const object = P.object('object');
  const reserved = [];
  return {
    name: `small${bits}`,
    architectures: ['small'],
    defaultTriple: 'small-none-elf',
    dataLayout: () =>
      `e-p:16:${bits}-${['i16', 'i32', 'i64', 'f32', 'f64'].map((t) => `${t}:${bits}-`).join('')}S${bits}`,
    codeAlign: 2,
    registers,
    instructions,
    frame,
    translation: { jumpTables: true },
    calls: T.registerCalls({
      frame,
      arguments: { integers: W.slice(0, 4) },
      results: { integers: W.slice(0, 4) },
      preserved: saved,
      call: calling('call {c}'),
      callIndirect: calling('callr {p}'),
      return: define('ret', undefined, { traits: ['return'] }),
    }),
    legality: T.scalarLegality([LLT.scalar(bits)], ({ on }) => on(G.UMULH).legal({ value: LLT.scalar(bits) })),
    banks: T.scalarBanks(bank),
    selection: {
      rules: () => [
        T.rule(P.op(G.FRAME_INDEX, [object]), T.out(addImmediate, object, 0)),
        T.selectByMask(),
        ...T.derivedComparisons(),
      ],
    },
    registerUsage: {
      reserved: () => reserved,
      calleeSaved: () => saved.preserved,
      ...T.scalarMoves({
        copies: [
          [wide, wide, MOVW],
          [word, word, MOV],
        ],
        spills: [
          [wide, SW, LW],
          [word, SB, LB],
        ],
      }),
    },
    branches: { jump: () => J, opposites: [[BNEZ, BEQZ]] },
    assembly: { comment: ';' },
    ...own,
  };
}

const [RETURNED, TABLES, STACK] = [0xffff, 0xe000, 0xd000];

export class Simulator {
  readonly memory = new DataView(new ArrayBuffer(0x10000));
  private readonly file = new DataView(new ArrayBuffer(16));
  protected readonly code: string[][] = [];
  private readonly labels = new Map<string, number>();

  /** A routine of `library` gets 64 bits from the registers and 64 from the stack, and gives those of its result. */
  constructor(
    assembly: string,
    private readonly bits: number,
    readonly library: Record<string, (args: bigint, memory: DataView) => bigint>,
  ) {
    let table = TABLES;
    for (const line of assembly.split('\n').map((each) => each.replace(/;.*/, '').trim())) {
      const words = line.split(/[\s,]+/);
      if (line.endsWith(':')) this.labels.set(line.slice(0, -1), line.includes('JTI') ? table : this.code.length);
      else if (/^\.(short|2byte)/.test(line)) this.memory.setUint16((table += 2) - 2, this.value(words[1]), true);
      else if (/^\w/.test(line)) this.code.push(words);
    }
  }

  /** Returns the four registers of the result. */
  call(name: string, ...args: number[]) {
    args.forEach((arg, i) => this.set(`w${i}`, arg));
    this.set('w6', RETURNED);
    this.set('w7', STACK);
    for (let pc = this.value(name), steps = 0; pc !== RETURNED; steps++) {
      if (steps > 1e6) throw new Error(`${name} does not end`);
      pc = this.step(this.code[pc], pc + 1) ?? pc + 1;
    }
    if (this.value('w7') !== STACK) throw new Error(`${name} moves the stack pointer`);
    return this.file.getBigUint64(0, true);
  }

  protected step([name, first, ...rest]: string[], next: number) {
    const { memory, bits } = this;
    const [x, y] = rest.map((operand) => this.value(operand));
    const operation = OPERATIONS[name.replace(/i?w$/, '')];
    if (operation) this.set(first, operation[1](x, y, bits));
    else if (/^(li|la|mov)/.test(name)) this.set(first, x);
    else if (name === 'slt') this.set(first, +(signed(x, bits) < signed(y, bits)));
    else if (name === 'sltu') this.set(first, +(x < y));
    else if (name === 'lb') this.set(first, memory.getUint8(x + y));
    else if (name === 'lbs') this.set(first, memory.getInt8(x + y));
    else if (name === 'sb') memory.setUint8(x + y, this.value(first));
    else if (/^[ls]w$/.test(name) && (x + y) % (bits / 8) !== 0) throw new Error('a word is not aligned');
    else if (name === 'lw') this.set(first, memory.getUint16(x + y, true));
    else if (name === 'sw') memory.setUint16(x + y, this.value(first), true);
    else if (name === 'bnez' || name === 'beqz') return (this.value(first) === 0) === (name === 'beqz') ? x : next;
    else if (name === 'ret') return this.value('w6');
    else if (first in this.library) {
      const args = this.file.getBigUint64(0, true) | (memory.getBigUint64(this.value('w7'), true) << 64n);
      this.file.setBigUint64(0, this.library[first](args, memory), true);
    } else {
      const target = this.value(first);
      if (name.startsWith('call')) this.set('w6', next);
      return target;
    }
  }

  protected value(operand: string): number {
    const n = Number(operand.slice(1));
    if (/^[bw]\d+$/.test(operand)) return operand[0] === 'b' ? this.file.getUint8(n) : this.file.getUint16(2 * n, true);
    const value = this.labels.get(operand) ?? Number(operand);
    if (Number.isNaN(value)) throw new Error(`${operand} is not defined`);
    return value;
  }

  protected set(register: string, value: number) {
    const n = Number(register.slice(1));
    if (register[0] === 'b') this.file.setUint8(n, value);
    else this.file.setUint16(2 * n, value, true);
  }
}
