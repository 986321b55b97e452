// What allocators may use, and how they move and spill it.
import type { Builder, Opcode, Reg, Subtarget } from '@gisel/core';
import type { RegClass, RegisterUsage } from '@gisel/core/target';
import { isDarwin } from './darwin/system.js';
import { op, sized } from './instructions/index.js';
import { RESERVABLE } from './processors.js';
import {
  D,
  FP,
  IP0,
  LR,
  Q,
  SP,
  WSP,
  WZR,
  X,
  XZR,
  generalLetter,
  gprBank,
  isGeneral,
  registers,
  resize,
} from './registers.js';

/** From the top of the frame down, in pairs. The first is the frame record. */
export const CALLEE_SAVED: readonly Reg[] = [LR, FP, ...X.slice(19, 29), ...D.slice(8, 16)];

export const preserved = registers.addMask('csr_aapcs64', CALLEE_SAVED.slice(1));

const MOST = [...CALLEE_SAVED.slice(1), ...X.slice(9, 16)];
const preservingConventions = {
  preserve_mostcc: registers.addMask('csr_aarch64_rt_mostregs', MOST, preserved),
  preserve_allcc: registers.addMask('csr_aarch64_rt_allregs', [...MOST, ...Q.slice(8)], preserved),
};

/** `-ffixed-xN` leaves a register to the program: it is neither allocated nor saved. Android and macOS keep x18. */
function registerLists(subtarget: Subtarget): Record<'reserved' | 'saved', readonly Reg[]> {
  const { triple } = subtarget.machine;
  const isPlatforms = (n: number): boolean =>
    n === 18 && (triple.environment.startsWith('android') || isDarwin(triple));
  const fixed = RESERVABLE.filter((n) => subtarget.has(`reserve-x${n}`) || isPlatforms(n)).map((n) => X[n]);
  return {
    reserved: [XZR, IP0, ...fixed, ...(subtarget.has('reserve-lr-for-ra') ? [LR] : [])].flatMap((reg) => [
      reg,
      resize(reg, 32),
    ]),
    saved: CALLEE_SAVED.filter((reg) => !fixed.includes(reg)),
  };
}

const [MOV, MOV_SP, FMOV] = [sized('MOV?r'), sized('MOV?sp'), sized('FMOV?', 'SD')];
const isStackPointer = (reg: Reg): boolean => reg === SP || reg === WSP;

function copy(b: Builder, to: Reg, from: Reg): boolean {
  const bits = Math.max(32, Math.min(registers.info(to).bits, registers.info(from).bits));
  const operands = [resize(to, bits), resize(from, bits)];
  if (isGeneral(to) && isGeneral(from)) b.insert((operands.some(isStackPointer) ? MOV_SP : MOV)(bits), operands);
  else if (isGeneral(to)) b.insert(op(bits === 64 ? 'FMOVXD' : 'FMOVWS'), operands);
  else if (isGeneral(from)) b.insert(op(bits === 64 ? 'FMOVDX' : 'FMOVSW'), operands);
  else b.insert(bits === 128 ? op('MOVv16b') : FMOV(bits), operands);
  return true;
}

/** As the names of loads and stores have it. */
const letterOf = ({ bank, bits }: RegClass): string =>
  bank === gprBank ? generalLetter(bits) : 'BHSDQ'[Math.log2(bits) - 3];

function byClass(verb: string): (regClass: RegClass) => Opcode {
  const known: (Opcode | undefined)[] = [];
  return (regClass) => (known[regClass.id] ??= op(`${verb}${letterOf(regClass)}ui`));
}

const [spillOf, reloadOf] = ['STR', 'LDR'].map(byClass);

export const registerUsage: RegisterUsage = {
  reserved: (fn) => fn.subtarget.get(registerLists).reserved,
  reservesOverlaps: true,
  constants: [XZR, WZR],
  exceptionRegisters: [X[0], resize(X[1], 32)],
  calleeSaved: (fn) => fn.subtarget.get(registerLists).saved,
  preservingConventions,
  // One instruction saves two registers, and neighbours in the frame are seldom spilled together.
  spillSize: 4,
  copy,
  spill: (b, reg, regClass, slot) => b.insert(spillOf(regClass), [reg, slot, 0]),
  reload: (b, reg, regClass, slot) => b.insert(reloadOf(regClass), [reg, slot, 0]),
};
