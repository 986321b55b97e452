// Runs finished code of the target with flags. An opcode's name says what it does and its width, as in ADD_RM_32.
import type { Block, Instr, MachineFunction } from '@gisel/core';
import { CONDITIONS, RA, RC, RD, RDI, RSI, SP, preserved, registers } from './target.js';

export const floatOf = (bits: bigint) => new Float32Array(Uint32Array.of(Number(bits)).buffer)[0];

/** What the one function that programs call computes. */
export const external = (value: bigint) => BigInt.asUintN(64, value * 31n + 7n);

export const OPERATIONS: Record<string, (a: bigint, b: bigint, bits: number) => bigint> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  mul: (a, b) => a * b,
  shl: (a, b, bits) => a << (b % BigInt(bits)),
  lshr: (a, b, bits) => a >> (b % BigInt(bits)),
  ashr: (a, b, bits) => BigInt.asIntN(bits, a) >> (b % BigInt(bits)),
};

const JUNK = 0xdeadbeefcafef00dn;

/** The first argument is the address of `words`. Returns them as the function leaves them. */
export function emulate(fn: MachineFunction, words: readonly bigint[]): bigint[] {
  const memory = new DataView(new ArrayBuffer(4096));
  words.forEach((word, n) => memory.setBigUint64(8 * n, word, true));
  const cells = new Map([[RDI, 0n], [SP, 4000n], ...preserved.preserved.map((reg) => [reg, BigInt(reg)] as const)]);
  const entry = new Map(cells);
  let flags: Record<string, boolean> | undefined;

  const get = (reg: number, bits: number) => BigInt.asUintN(bits, cells.get(registers.units(reg)[0]) ?? JUNK);
  // A write of 32 bits zeroes the rest, and one of 8 keeps it.
  const set = (reg: number, value: bigint) => {
    const { bits } = registers.info(reg);
    cells.set(registers.units(reg)[0], BigInt.asUintN(bits, value) | (bits === 8 ? get(reg, 64) & ~0xffn : 0n));
  };
  const setFlags = (e: boolean, b: boolean, l = false, p = false) => {
    flags = { e, b, a: !b && !e, l, g: !l && !e, p };
  };

  function step(mi: Instr): Block | undefined {
    const [name, ...rest] = mi.opcode.name.toLowerCase().split('_');
    const bits = Number(rest.at(-1));
    const at = (operand: string) => mi.opcode.operandIndex(operand);
    const address = at('base') < 0 ? -1 : Number(get(mi.reg(at('base')), 64)) + mi.imm(at('offset'));
    const read = (...operands: string[]) => {
      const i = operands.map(at).find((each) => each >= 0);
      if (i === undefined) return BigInt.asUintN(bits, memory.getBigUint64(address, true));
      return mi.isReg(i) ? get(mi.reg(i), bits) : BigInt.asUintN(bits, mi.bigImm(i));
    };
    const left = () => read('d', 'x');
    const right = () => read('b', 'imm', 'constant');
    const write = (value: bigint) => {
      if (mi.opcode.numDefs > 0) return void set(mi.reg(0), value);
      for (let n = 0; n < bits / 8; n++)
        memory.setUint8(address + n, Number(BigInt.asUintN(8, value >> BigInt(8 * n))));
    };
    const compute = (value: bigint) => {
      setFlags(BigInt.asUintN(bits, value) === 0n, value >> BigInt(bits) !== 0n);
      return write(value);
    };
    const holds = (condition = mi.imm(at('cc'))) => {
      if (!flags) throw new Error(`${mi.opcode.name} reads flags that nothing has set`);
      return flags[CONDITIONS[condition & ~1]] !== Boolean(condition & 1);
    };
    switch (name) {
      case 'mov':
        return write(right());
      case 'movzx':
        return write(get(mi.reg(1), 8));
      case 'zero':
        return compute(0n);
      case 'lea':
        return write(left() + right());
      case 'adc':
        return compute(left() + right() + BigInt(holds(CONDITIONS.indexOf('b'))));
      case 'shl':
      case 'lshr':
      case 'ashr':
        return compute(OPERATIONS[name](left(), get(RC, 8), bits));
      case 'div': {
        const [dividend, divisor] = [(get(RD, bits) << BigInt(bits)) | get(RA, bits), right()];
        cells.set(RA, dividend / divisor).set(RD, dividend % divisor);
        return (flags = undefined);
      }
      case 'mulwide': {
        const product = get(RA, bits) * right();
        cells.set(RA, product).set(RD, product >> 64n);
        return (flags = undefined);
      }
      case 'cmp':
        return void setFlags(
          left() === right(),
          left() < right(),
          BigInt.asIntN(bits, left()) < BigInt.asIntN(bits, right()),
        );
      case 'bt':
        return void setFlags(false, (get(mi.reg(0), 32) & 1n) === 1n);
      case 'ucomi': {
        const [a, b] = [0, 1].map((i) => floatOf(get(mi.reg(i), 32)));
        return void setFlags(!(a < b || a > b), !(a >= b), false, Number.isNaN(a) || Number.isNaN(b));
      }
      case 'set':
        return write(BigInt(holds()));
      case 'cmov':
        return write(holds() ? right() : left());
      case 'jcc':
        return holds() ? mi.object(1, 'block') : undefined;
      case 'jmp':
        return mi.object(0, 'block');
      case 'call':
        cells.set(RA, external(get(RDI, 64)));
        for (const reg of [RC, RD, RSI, RDI]) cells.delete(reg);
        return (flags = undefined);
      default:
        return compute(OPERATIONS[name](left(), right(), bits));
    }
  }

  for (let block = fn.entry, fuel = 10_000; fuel > 0; fuel--) {
    let next: Block | undefined;
    for (let mi = block.first; mi && !next; mi = mi.next) {
      if (mi.opcode.isReturn) {
        if ([SP, ...preserved.preserved].some((reg) => cells.get(reg) !== entry.get(reg)))
          throw new Error('a saved register has changed');
        return words.map((_, n) => memory.getBigUint64(8 * n, true));
      }
      if (!mi.opcode.isMeta) next = step(mi);
    }
    block = next ?? block.next;
  }
  throw new Error('it does not end');
}
