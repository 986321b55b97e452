// A two-address processor in the manner of x86-64, with a flags register, sub-registers and few registers to spare.
// docs/branches.md quotes it.
import { FloatPredicate, G, type Instr, IntPredicate, type Opcode, Pseudo, type Target, s32, s64 } from '@gisel/core';
import {
  type BranchRules,
  type Emitter,
  type FlagRules,
  InstructionSet,
  type Match,
  P,
  type RegClass,
  RegisterFile,
  type SpillFolding,
  type TwoAddressRules,
  callMarkers,
  computes,
  defineBySyntax,
  frameOrBaseAndOffset,
  immediate,
  out,
  registerCalls,
  result,
  rule,
  scalarBanks,
  scalarFrame,
  scalarLegality,
  scalarMoves,
  sequence,
  source,
} from '@gisel/core/target';

export const registers = new RegisterFile();
const bank = registers.addBank('gpr');
const NAMES = ['a', 'c', 'd', 'si', 'di', 'b', 'bp', 'base', 'link', 'sp'];
const R64 = NAMES.map((name, dwarf) => registers.add(`r${name}`, { bits: 64, dwarf }));
const R32 = NAMES.map((name, n) => registers.add(`e${name}`, { bits: 32, within: { reg: R64[n], offset: 0 } }));
const R8 = NAMES.map((name, n) => registers.add(`${name}l`, { bits: 8, within: { reg: R64[n], offset: 0 } }));
const sub32 = registers.addSubRegIndex('sub_32', 0, 32);
const sub8 = registers.addSubRegIndex('sub_8', 0, 8);
const FLAGS = registers.add('flags', { bits: 32 });

export const [RA, RC, RD, RSI, RDI, RB, RBP, RBASE, LINK, SP] = R64;
const CL = R8[1];
const [gr8, gr32, gr64] = [R8, R32, R64].map((members) => {
  const { bits } = registers.info(members[0]);
  return registers.addClass(`gr${bits}`, { bits, members, bank });
});
export const preserved = registers.addMask('preserved', [LINK, RB, RBP, RBASE]);

/** Each is next to its opposite. */
export const CONDITIONS = ['e', 'ne', 'b', 'ae', 'a', 'be', 'l', 'ge', 'g', 'le', 'p', 'np'] as const;
const [E, NE, B, AE, A, BE, L, GE, GT, LE, PE, NP] = CONDITIONS.keys();
const { eq, ne, ult, uge, ugt, ule, slt, sge, sgt, sle } = IntPredicate;
const PREDICATES = [eq, ne, ult, uge, ugt, ule, slt, sge, sgt, sle];

const instructions = new InstructionSet();
const shapesOf = (regClass: RegClass) => ({
  r: result(regClass),
  d: result(regClass),
  a: { ...source(regClass), tiedTo: 'd' },
  x: source(regClass),
  byte: source(gr8),
  base: source(gr64),
  offset: immediate(-(2 ** 30), 2 ** 30),
  b: source(regClass),
  imm: immediate(-(2 ** 31), 2 ** 31 - 1),
  constant: immediate(),
  cc: immediate(),
  target: immediate(),
});
const setsFlags = { writes: [FLAGS] };
const readsFlags = { reads: [FLAGS] };

/** By opcode: its forms with each operand in memory. */
const memoryForms = new Map<Opcode, Record<string, Opcode>>();
const threeAddressForms = new Map<Opcode, Opcode>();

function defineWidth(regClass: RegClass) {
  const { bits } = regClass;
  const row = defineBySyntax(instructions, shapesOf(regClass));
  const define: typeof row = (syntax, pattern, columns) => row(syntax.replace(/^\w+/, `$&_${bits}`), pattern, columns);
  const whole = { memory: { bits }, type: (type) => type.bits === bits };

  function arithmetic(name: string, opcode: Opcode, ...others: Opcode[]) {
    const traits = opcode.isCommutative ? (['commutative'] as const) : [];
    const rr = define(`${name}_rr {d}, {b}`, computes([opcode, ...others]), { ...setsFlags, traits });
    const ri = define(`${name}_ri {d}, {imm}`, computes([opcode, ...others]), setsFlags);
    const loading = (o) => P.op(opcode, [o.a, P.load(frameOrBaseAndOffset(o.base, o.offset), whole)]);
    const updating = (o) => {
      const address = frameOrBaseAndOffset(o.base, o.offset);
      return P.store(P.op(opcode, [P.load(address, whole), o.b ?? o.imm]), address, whole);
    };
    const rm = define(`${name}_rm {d}, {offset}({base})`, loading, { ...setsFlags, traits: ['load'] });
    const mr = define(`${name}_mr {offset}({base}), {b}`, updating, { ...setsFlags, traits: ['load', 'store'] });
    const mi = define(`${name}_mi {offset}({base}), {imm}`, updating, { ...setsFlags, traits: ['load', 'store'] });
    memoryForms.set(rr, { d: mr, b: rm }).set(ri, { d: mi });
    return { rr, ri };
  }

  const add = arithmetic('add', G.ADD, G.PTR_ADD);
  const others = [G.SUB, G.AND, G.OR, G.XOR, G.MUL].map((opcode) =>
    arithmetic(opcode.name.slice(2).toLowerCase(), opcode),
  );
  const [LEA, LEA_RR] = [define('lea_ri {r}, {x}, {imm}'), define('lea_rr {r}, {x}, {b}')];
  threeAddressForms.set(add.rr, LEA_RR).set(add.ri, LEA);
  const CMP = define('cmp_rr {x}, {b}', undefined, setsFlags);
  const CMP_RI = define('cmp_ri {x}, {imm}', undefined, setsFlags);
  const CMOV = define('cmov_rr {d}, {b}, {cc}', undefined, readsFlags);
  const loads = { traits: ['load'] } as const;
  memoryForms.set(CMP, {
    x: define('cmp_mr {offset}({base}), {b}', undefined, { ...setsFlags, ...loads }),
    b: define('cmp_rm {x}, {offset}({base})', undefined, { ...setsFlags, ...loads }),
  });
  memoryForms.set(CMOV, { b: define('cmov_rm {d}, {offset}({base}), {cc}', undefined, { ...readsFlags, ...loads }) });
  const address = (o) => frameOrBaseAndOffset(o.base, o.offset);
  const STORE = define('mov_mr {offset}({base}), {b}', (o) => P.store(o.b, address(o), whole), { traits: ['store'] });
  const MOV = define('mov_rr {r}, {b}');
  const MOV_RI = define('mov_ri {r}, {constant}', (o) => P.op(G.CONSTANT, [P.int(o.constant.name)]));
  memoryForms.set(MOV, { r: STORE });
  memoryForms.set(MOV_RI, { r: define('mov_mi {offset}({base}), {constant}', undefined, { traits: ['store'] }) });
  const [low, high] = (bits === 64 ? R64 : R32).filter((_, n) => n === 0 || n === 2);
  return {
    regClass,
    type: bits === 64 ? s64 : s32,
    low,
    high,
    add,
    others,
    LEA,
    LEA_RR,
    CMP,
    CMP_RI,
    CMOV,
    MOV,
    STORE,
    LOAD: define('mov_rm {r}, {offset}({base})', (o) => P.load(address(o), whole), loads),
    MOV_RI,
    ZERO: define('zero {r}', () => P.op(G.CONSTANT, [0]), setsFlags),
    ADC: define('adc_rr {d}, {b}', undefined, { ...setsFlags, ...readsFlags, traits: ['commutative'] }),
    SHIFTS: ['shl', 'lshr', 'ashr'].map((name) => define(`${name} {d}`, undefined, { ...setsFlags, reads: [CL] })),
    DIV: define('div {b}', undefined, { reads: [low, high], writes: [low, high, FLAGS] }),
  };
}

const WIDTHS = [gr32, gr64].map(defineWidth);
const [W, Q] = WIDTHS;
const [onBytes, onWords, define] = [gr8, gr32, gr64].map((each) => defineBySyntax(instructions, shapesOf(each)));
const SETCC = onBytes('set {r}, {cc}', undefined, readsFlags);
const MOVZX = onWords('movzx {r}, {byte}');
const BT = onWords('bt {x}', undefined, setsFlags);
const UCOMI = onWords('ucomi {x}, {b}', undefined, setsFlags);
const MUL_WIDE = define('mulwide_64 {b}', undefined, { reads: [RA], writes: [RA, RD, FLAGS] });
const JCC = define('jcc {cc}, {target}', undefined, { reads: [FLAGS], traits: ['branch'] });
const JMP = define('jmp {target}', computes(G.BR), { traits: ['branch', 'barrier'] });
const CALL = define('call {target}', undefined, { traits: ['call', 'variadic'], writes: [LINK] });
const RET = define('ret', undefined, { traits: ['return'] });

const [x, y, c, p, q] = ['x', 'y', 'c', 'p', 'q'].map((name) => P.reg(name));
const [predicate, target] = [P.object('predicate'), P.object('target')];
const cc = (m: Match) => PREDICATES.indexOf(m.object(predicate, 'predicate'));
const sized = (slot: typeof x, bits: number) => P.where(slot, { type: (type) => type.bits === bits });

function comparisonRules({ regClass: { bits }, CMP, CMP_RI }: typeof W) {
  const k = P.int('k', { min: -(2 ** 31), max: 2 ** 31 - 1 });
  return [y, k].flatMap((right) => {
    const comparison = P.icmp(predicate, sized(x, bits), right);
    const compare = out(right === k ? CMP_RI : CMP, x, right);
    return [
      rule(P.op(G.BRCOND, [comparison, target]), sequence(compare, out(JCC, cc, target))),
      rule(comparison, sequence(compare, out(MOVZX, out(SETCC, cc)))),
      ...WIDTHS.map(({ type, CMOV }) =>
        rule(P.select(comparison, p, q, { type }), sequence(compare, out(CMOV, q, p, cc))),
      ),
    ];
  });
}

function arithmeticRules({ regClass, type, low, high, add, ADC, CMOV, SHIFTS, DIV, ZERO }: typeof W) {
  const carry = out(MOVZX, out(SETCC, B));
  const shift =
    (opcode: Opcode): Emitter =>
    (b, m) => {
      b.insert(Pseudo.COPY, [CL, b.insert(Pseudo.EXTRACT_SUBREG, [gr8, m.reg(y), sub8]).reg(0)]);
      b.insert(opcode, [m.root.reg(0), m.reg(x)]);
    };
  const divide: Emitter = (b, m) => {
    b.copy(high, b.insert(ZERO, [regClass]).reg(0));
    b.copy(low, m.reg(x));
    b.insert(DIV, [m.reg(y)]);
    b.copy(m.root.reg(0), m.root.opcode === G.UDIV ? low : high);
  };
  return [
    rule(P.op(G.UADDO, [x, y], { type }), sequence(out(add.rr, x, y), carry)),
    rule(P.op(G.UADDE, [x, y, c], { type }), sequence(out(BT, c), out(ADC, x, y), carry)),
    rule(P.select(c, p, q, { type }), sequence(out(W.CMP_RI, c, 0), out(CMOV, q, p, NE))),
    ...[G.SHL, G.LSHR, G.ASHR].map((opcode, n) => rule(P.op(opcode, [x, y], { type }), shift(SHIFTS[n]))),
    ...[G.UDIV, G.UREM].map((opcode) => rule(P.op(opcode, [x, y], { type }), divide)),
  ];
}

function rules() {
  const unequal = P.fcmp(FloatPredicate.une, x, y);
  const equal = P.fcmp(FloatPredicate.oeq, x, y);
  const holds = (condition: number) => out(MOVZX, out(SETCC, condition));
  const [, and, or] = W.others;
  return [
    ...WIDTHS.flatMap(comparisonRules),
    ...WIDTHS.flatMap(arithmeticRules),
    rule(P.op(G.BRCOND, [c, target]), sequence(out(W.CMP_RI, c, 0), out(JCC, NE, target))),
    rule(P.op(G.BRCOND, [unequal, target]), sequence(out(UCOMI, x, y), out(JCC, NE, target), out(JCC, PE, target))),
    rule(unequal, sequence(out(UCOMI, x, y), out(or.rr, holds(NE), holds(PE)))),
    rule(equal, sequence(out(UCOMI, x, y), out(and.rr, holds(E), holds(NP)))),
    ...[G.LOAD, G.ZEXTLOAD].map((opcode) =>
      rule(
        P.op(opcode, [x], { type: s64, memory: { bits: 32 } }),
        out(Pseudo.SUBREG_TO_REG, 0, out(W.LOAD, x, 0), sub32),
      ),
    ),
    rule(P.op(G.UMULH, [x, y]), (b, m) => {
      b.copy(RA, m.reg(x));
      b.insert(MUL_WIDE, [m.reg(y)]);
      b.copy(m.root.reg(0), RD);
    }),
    rule(P.trunc(x), out(Pseudo.EXTRACT_SUBREG, x, sub32)),
    rule(P.anyext(x), out(Pseudo.SUBREG_TO_REG, 0, x, sub32)),
    rule(P.zext(x), out(Pseudo.SUBREG_TO_REG, 0, out(W.MOV, x), sub32)),
  ];
}

const branches: BranchRules = {
  jump: () => JMP,
  // prettier-ignore
  conditions: { operand: 'cc', opposites: [[E, NE], [B, AE], [A, BE], [L, GE], [GT, LE], [PE, NP]] },
};

const widthOf = (mi: Instr) => (mi.opcode.operands[0].regClass === gr64 ? Q : W);
const SETS_ZERO_FLAG = new Set(WIDTHS.flatMap(({ add, others }) => [add, ...others]).flatMap(Object.values));

function threeAddress(mi: Instr) {
  const lea = threeAddressForms.get(mi.opcode);
  return lea && ([lea, mi.reg(0), mi.reg(1), mi.operand(2)] as const);
}

/** The condition that `reg` holds as 0 or 1, if one of `readers` put it there. */
function conditionIn(reg: number, { fn }: Instr, readers: readonly Instr[]) {
  const extension = fn.regs.def(reg);
  const set = extension?.opcode === MOVZX ? fn.regs.def(extension.reg(1)) : undefined;
  return set?.opcode === SETCC && readers.includes(set) ? set.imm(1) : undefined;
}

const flags: FlagRules = {
  register: FLAGS,
  carry: B,
  withoutFlags: (mi) => (mi.opcode === widthOf(mi).ZERO ? [widthOf(mi).MOV_RI, mi.reg(0), 0] : threeAddress(mi)),
  equivalent(condition, { compare, setter, readers }) {
    const held = conditionIn(compare.reg(0), compare, readers);
    if (compare.opcode === BT) return condition === B ? held : undefined;
    const testsForZero = compare.opcode === widthOf(compare).CMP_RI && compare.imm(1) === 0;
    if (!testsForZero || (condition !== E && condition !== NE)) return undefined;
    if (held !== undefined) return condition === NE ? held : held ^ 1;
    return SETS_ZERO_FLAG.has(setter.opcode) && setter.reg(0) === compare.reg(0) ? condition : undefined;
  },
};

const twoAddress: TwoAddressRules = {
  commuted: (mi) =>
    mi.opcode === widthOf(mi).CMOV ? [mi.opcode, mi.reg(0), mi.reg(2), mi.reg(1), mi.imm(3) ^ 1] : undefined,
  threeAddress,
};

const folding: SpillFolding = {
  memoryForm: (mi, i) => memoryForms.get(mi.opcode)?.[mi.opcode.operands[i].name],
  address: (slot) => [slot, 0],
};

const frame = scalarFrame(
  {
    stackPointer: SP,
    framePointer: RBP,
    basePointer: RBASE,
    returnAddress: LINK,
    pointerClass: gr64,
    reach: 2 ** 20,
    ...callMarkers(instructions, SP),
  },
  {
    addImmediate: Q.LEA,
    add: Q.LEA_RR,
    subtract: Q.others[0].rr,
    and: Q.others[1].rr,
    constant: (b, value) => b.insert(Q.MOV_RI, [gr64, value]).reg(0),
  },
);

const RESERVED = [LINK];
const [MOV8, STORE8, LOAD8] = [
  onBytes('mov_rr_8 {r}, {b}'),
  onBytes('mov_mr_8 {offset}({base}), {b}', undefined, { traits: ['store'] }),
  onBytes('mov_rm_8 {r}, {offset}({base})', undefined, { traits: ['load'] }),
];
const moves = [{ regClass: gr8, MOV: MOV8, STORE: STORE8, LOAD: LOAD8 }, ...WIDTHS];

export const flagsTarget: Target = {
  name: 'flags',
  architectures: ['flags'],
  defaultTriple: 'flags',
  dataLayout: () => 'e-p:64:64-i64:64-n32:64-S64',
  codeAlign: 1,
  registers,
  instructions,
  calls: registerCalls({
    frame,
    arguments: { integers: [RDI, RSI] },
    results: { integers: [RA] },
    preserved,
    call: CALL,
    callIndirect: CALL,
    return: RET,
  }),
  legality: scalarLegality([s32, s64], ({ on }) => {
    on(G.UDIV, G.UREM).legal({ value: [s32, s64] });
    on(G.UMULH).legal({ value: s64 });
    on(G.UADDO, G.UADDE).legal({ value: s64, carry: s32 }).atLeast('carry', s32, { value: s64 });
    on(G.FCMP).legal({ result: s32, source: s32 }).atLeast('result', s32);
    on(G.ICMP).clamp('result', s32);
    on(G.SELECT, G.BRCOND).clamp('condition', s32);
  }),
  banks: scalarBanks(bank),
  selection: { rules },
  flags,
  twoAddress,
  branches,
  frame,
  registerUsage: {
    reserved: () => RESERVED,
    reservesOverlaps: true,
    calleeSaved: () => preserved.preserved,
    ...scalarMoves({ copies: moves.map(({ regClass, MOV }) => [regClass, regClass, MOV]), spills: [] }),
    spill: (b, reg, regClass, slot) => b.insert(moves[regClass.id].STORE, [slot, 0, reg]),
    reload: (b, reg, regClass, slot) => b.insert(moves[regClass.id].LOAD, [reg, slot, 0]),
    folding,
  },
};
