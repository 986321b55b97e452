// The legalizer widens a narrow phi with undefined high bits, so each reader has to extend it again. This widens a web
// of such phis first, with the extension that the readers want, where the inputs have that extension for less.
import type { Legalizer } from '../contracts/legalizer.js';
import { Builder } from '../ir/builder.js';
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { type LLT, s32, s64 } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';

export function widenPhis(fn: MachineFunction, legalizer: Legalizer): void {
  if (!fn.mayContain(G.PHI) || !fn.machine.target.legality) return;
  const legality = legalizer.legality(fn.subtarget);
  const isLegal = (type: LLT): boolean => legality.isLegal(G.PHI, [type]);
  const seen = new Set<Instr>();
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let phi = block.first; phi?.opcode === G.PHI; phi = phi.next) {
      const type = phi.type(0);
      if (type.bits >= 64 || !type.isScalar || isLegal(type) || seen.has(phi)) continue;
      const wide = [s32, s64].find((each) => each.bits > type.bits && isLegal(each));
      if (wide) widenIfCheaper(webOf(phi, seen), wide);
    }
  }
}

function incoming(phi: Instr): Reg[] {
  return phi.regs(1).filter((_, i) => i % 2 === 0);
}

function webOf(first: Instr, seen: Set<Instr>): Instr[] {
  const { regs } = first.fn;
  const web = [first];
  seen.add(first);
  for (const phi of web) {
    for (const neighbour of [...regs.users(phi.reg(0)), ...incoming(phi).map((reg) => regs.def(reg))]) {
      if (neighbour?.opcode !== G.PHI || seen.has(neighbour)) continue;
      seen.add(neighbour);
      web.push(neighbour);
    }
  }
  return web;
}

function wants(user: Instr, reg: Reg, extension: Opcode): boolean {
  switch (user.opcode) {
    case G.ICMP:
      return extension === G.SEXT || user.object(1, 'predicate').domain === 'unsigned';
    case G.BRCOND:
      return extension === G.ZEXT;
    case G.SELECT:
      return extension === G.ZEXT && user.reg(1) === reg;
    default:
      return user.opcode === extension;
  }
}

function isFree(def: Instr | undefined, extension: Opcode): boolean {
  switch (def?.opcode) {
    case G.PHI:
    case G.CONSTANT:
    case G.IMPLICIT_DEF:
    case G.LOAD:
      return true;
    case G.ICMP:
    case G.FCMP:
      return extension === G.ZEXT;
    case G.TRUNC:
      return def.fn.regs.def(def.reg(1))?.opcode === assertionOf(extension);
    default:
      return false;
  }
}

const assertionOf = (extension: Opcode): Opcode => (extension === G.ZEXT ? G.ASSERT_ZEXT : G.ASSERT_SEXT);

function saving(web: readonly Instr[], extension: Opcode): number {
  const { regs } = web[0].fn;
  let saved = 0;
  for (const phi of web) {
    for (const user of regs.users(phi.reg(0))) if (wants(user, phi.reg(0), extension)) saved++;
    for (const reg of incoming(phi)) if (!isFree(regs.def(reg), extension)) saved--;
  }
  return saved;
}

function widenIfCheaper(web: readonly Instr[], wide: LLT): void {
  const [byZeros, bySign] = [saving(web, G.ZEXT), saving(web, G.SEXT)];
  if (Math.max(byZeros, bySign) <= 0) return;
  const extension = byZeros >= bySign ? G.ZEXT : G.SEXT;
  const { fn } = web[0];
  const b = new Builder(fn);
  const widened = new Map<Reg, Reg>(web.map((phi) => [phi.reg(0), fn.regs.create(wide)]));
  const extended = (reg: Reg): Reg => {
    const known = widened.get(reg);
    if (known !== undefined) return known;
    const result = b.after(fn.regs.def(reg) as Instr).unary(extension, wide, reg);
    widened.set(reg, result);
    return result;
  };
  for (const phi of web) for (let i = 1; i < phi.numOperands; i += 2) phi.setReg(i, extended(phi.reg(i)));
  for (const phi of web) {
    const narrow = phi.reg(0);
    const bits = phi.type(0).bits;
    phi.setReg(0, extended(narrow));
    b.after(phi).trunc(narrow, b.insert(assertionOf(extension), [wide, phi.reg(0), bits]).reg(0));
  }
}
