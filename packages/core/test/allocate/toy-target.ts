// A processor with few registers, tuples and awkward operands, and an interpreter that runs its code at any stage.
import { type Block, type Instr, type MachineFunction, Pseudo, RegFlag, type Target, isVirtual } from '@gisel/core';
import { InstructionSet, type RegClass, RegisterFile } from '@gisel/core/target';

const registers = new RegisterFile();
export const R = Array.from({ length: 12 }, (_, n) => registers.add(`r${n}`, { bits: 32 }));
const [SP, FP, BP, LINK] = ['sp', 'fp', 'bp', 'link'].map((name) => registers.add(name, { bits: 32 }));
const tuples = (length: number, step: number) =>
  R.flatMap((_, n) =>
    n % step === 0 && n + length <= R.length
      ? [registers.add(`r${n}x${length}`, { bits: 32 * length, parts: R.slice(n, n + length) })]
      : [],
  );
export const word = registers.addClass('word', { bits: 32, members: [...R, SP, FP, BP, LINK] });
export const pair = registers.addClass('pair', { bits: 64, members: tuples(2, 2) });
export const quad = registers.addClass('quad', { bits: 128, members: tuples(4, 4) });
export const lanes = [0, 1, 2, 3].map((n) => registers.addSubRegIndex(`lane${n}`, 32 * n, 32));
export const halves = [0, 1].map((n) => registers.addSubRegIndex(`half${n}`, 64 * n, 64));
const SAVED = [LINK, FP, BP, R[10], R[11]];
export const preserved = registers.addMask('preserved', [...SAVED, SP]);
const RESERVED = [SP];

const def = (name: string, extra = {}) => ({ name, kind: 'def', ...extra }) as const;
const use = (name: string, extra = {}) => ({ name, kind: 'use', ...extra }) as const;
const imm = (name: string) => ({ name, kind: 'imm' }) as const;

const instructions = new InstructionSet();
export const Toy = instructions.add({
  SET: { operands: [def('d'), imm('value')] },
  ADDI: { operands: [def('d'), use('a'), imm('value')] },
  ANDI: { operands: [def('d'), use('a'), imm('value')] },
  MOVE: { operands: [def('d'), use('a')] },
  MIX: { operands: [def('d'), use('a'), use('b')] },
  MIX_TIED: { operands: [def('d'), use('a', { tiedTo: 'd' }), use('b')] },
  MIX_EARLY: { operands: [def('d', { earlyClobber: true }), use('a'), use('b')] },
  LOAD: { operands: [def('d'), use('base'), imm('offset')], traits: ['load'] },
  STORE: { operands: [use('a'), use('base'), imm('offset')], traits: ['store'] },
  PRINT: { operands: [use('a')], traits: ['side-effects'] },
  /** Reads r0 and r1, and answers in r0. */
  CALL: { operands: [], traits: ['call', 'variadic'], writes: [LINK] },
  OPEN: { operands: [imm('size')], traits: ['side-effects'] },
  CLOSE: { operands: [imm('size')], traits: ['side-effects'] },
  BRANCH_IF_ODD: { operands: [use('a'), imm('target')], traits: ['branch'] },
  JUMP: { operands: [imm('target')], traits: ['branch', 'barrier'] },
  RETURN: { operands: [], traits: ['return'] },
});

/** So short that most frames need scratch registers. */
const REACH = 64;

export const toy: Target = {
  name: 'toy',
  architectures: ['toy'],
  defaultTriple: 'toy',
  dataLayout: () => 'e-p:32:32-S64',
  codeAlign: 4,
  cpus: { toy: [] },
  features: {},
  defaultCpu: () => 'toy',
  registers,
  instructions,
  branches: { jump: () => Toy.JUMP, opposites: [] },
  registerUsage: {
    reserved: () => RESERVED,
    calleeSaved: () => SAVED,
    partClass: (_, count) => [undefined, word, pair, undefined, quad][count],
    copy: (b, to, from) => Boolean(b.insert(Toy.MOVE, [to, from])),
    spill: (b, reg, _, slot) => b.insert(Toy.STORE, [reg, slot, 0]),
    reload: (b, reg, _, slot) => b.insert(Toy.LOAD, [reg, slot, 0]),
  },
  frame: {
    stackPointer: SP,
    framePointer: FP,
    basePointer: BP,
    returnAddress: LINK,
    pointerClass: word,
    callSetup: Toy.OPEN,
    callTeardown: Toy.CLOSE,
    reach: REACH,
    framePointerAtBottom: true,
    prologue(frame) {
      frame.allocate(frame.size);
      frame.store(frame.saves);
      if (frame.hasFramePointer) frame.setFramePointer();
    },
    epilogue(frame) {
      if (frame.hasFramePointer) frame.resetStackPointer(frame.size);
      frame.load(frame.saves.toReversed());
      frame.release(frame.entryDepth);
    },
    addImmediate: (b, to, from, bytes) => b.insert(Toy.ADDI, [to, from, bytes]),
    alignDown: (b, reg, align) => b.insert(Toy.ANDI, [reg, reg, -align]),
    resolve(b, mi, i, base, offset) {
      if (offset < REACH) mi.setReg(i, base).setImm(i + 1, offset);
      else mi.setReg(i, b.insert(Toy.ADDI, [word, base, offset]).reg(0));
    },
  },
};

const mix = (values: number[], seed: number) => values.reduce((hash, value) => Math.imul(hash ^ value, 16777619), seed);

/** What the function prints, within its first `fuel` blocks. It throws if the caller's registers or stack change. */
export function execute(fn: MachineFunction, fuel: number): number[] {
  const STACK = 0x10008;
  const printed: number[] = [];
  const cells = new Map<unknown, number>([[SP, STACK], ...SAVED.map((reg) => [reg, -reg] as const)]);
  const cellsOf = (mi: Instr, i: number): unknown[] => {
    const reg = mi.reg(i);
    if (!isVirtual(reg)) return [...registers.units(reg)];
    const { offset = 0, bits } = mi.subReg(i) ?? { bits: (fn.regs.regClass(reg) as RegClass).bits };
    return Array.from({ length: bits / 32 }, (_, n) => `%${reg}.${offset / 32 + n}`);
  };
  const fetch = (places: unknown[]) => places.map((place) => cells.get(place) ?? 0xbad);
  const put = (places: unknown[], values: number[]) => places.forEach((place, n) => cells.set(place, values[n]));
  const read = (mi: Instr, i: number) => fetch(cellsOf(mi, i));
  const write = (mi: Instr, values: number[]) => put(cellsOf(mi, 0), values);
  const memoryOf = (mi: Instr) => {
    const object = mi.objectIf(1, 'frame-object');
    if (object) return cellsOf(mi, 0).map((_, n) => `object ${object.index}.${n}`);
    const address = read(mi, 1)[0] + mi.imm(2);
    if (address < fetch([SP])[0] || address >= STACK) throw new Error(`address ${address} is outside the frame`);
    if (mi.memory.length > 0 && address % mi.mem.align !== 0) throw new Error(`address ${address} is misaligned`);
    return cellsOf(mi, 0).map((_, n) => `@${address + 4 * n}`);
  };
  const withPart = (whole: number[], mi: Instr, i: number) => {
    const part = read(mi, i);
    return whole.toSpliced(mi.object(i + 1, 'sub-register').offset / 32, part.length, ...part);
  };

  const step = (mi: Instr): Block | undefined => {
    switch (mi.opcode) {
      case Toy.SET:
        return void write(mi, [mi.imm(1)]);
      case Toy.ADDI:
        return void write(mi, [read(mi, 1)[0] + mi.imm(2)]);
      case Toy.ANDI:
        return void write(mi, [read(mi, 1)[0] & mi.imm(2)]);
      case Pseudo.COPY:
      case Toy.MOVE:
        return void write(mi, read(mi, 1));
      case Toy.MIX_EARLY:
      case Toy.MIX_TIED:
      case Toy.MIX: {
        if (mi.hasRegFlag(0, RegFlag.EarlyClobber)) write(mi, [0, 0, 0, 0]);
        const first = mi.opcode === Toy.MIX_TIED && !isVirtual(mi.reg(0)) ? 0 : 1;
        const sources = [...read(mi, first), ...read(mi, 2)];
        return void write(
          mi,
          [1, 2, 3, 4].map((seed) => mix(sources, seed)),
        );
      }
      case Pseudo.REG_SEQUENCE:
        return void write(mi, withPart(withPart([0, 0, 0, 0], mi, 1), mi, 3));
      case Pseudo.INSERT_SUBREG:
        return void write(mi, withPart(read(mi, 1), mi, 2));
      case Toy.LOAD:
        return void write(mi, fetch(memoryOf(mi)));
      case Toy.STORE:
        return void put(memoryOf(mi), read(mi, 0));
      case Toy.PRINT:
        return void printed.push(...read(mi, 0));
      case Toy.CALL: {
        const answer = mix(fetch(R.slice(0, 2)), 5);
        for (const reg of [...R.slice(0, 10), LINK]) cells.set(reg, reg === R[0] ? answer : 0xdead);
        return undefined;
      }
      case Toy.BRANCH_IF_ODD:
        return read(mi, 0)[0] & 1 ? mi.object(1, 'block') : undefined;
      case Toy.JUMP:
        return mi.object(0, 'block');
      case Toy.RETURN:
        if (fn.frame.isLaidOut && (cells.get(SP) !== STACK || SAVED.some((reg) => cells.get(reg) !== -reg))) {
          throw new Error("the caller's registers have changed");
        }
        return undefined;
      default:
        return undefined;
    }
  };

  let from: Block | undefined;
  for (let block: Block | undefined = fn.entry; block && fuel > 0; fuel--) {
    const phis = block.instructions().filter((mi) => mi.opcode.isPhi);
    const incoming = phis.map((phi) => {
      let i = 1;
      while (phi.object(i + 1, 'block') !== from) i += 2;
      return read(phi, i);
    });
    phis.forEach((phi, n) => write(phi, incoming[n]));
    let next: Block | undefined;
    for (let mi: Instr | undefined = block.first; mi && !next; mi = mi.next) next = step(mi);
    [from, block] = [block, next];
  }
  return printed;
}
