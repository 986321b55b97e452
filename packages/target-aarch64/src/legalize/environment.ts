// The rounding mode and the rest of the environment, and the counters. The layouts are glibc's: a mode is FPCR, and an
// environment is that and then FPSR.
import { G, type Reg, s32, s64 } from '@gisel/core';
import {
  type Expansion,
  type LegalityRules,
  type Rewriter,
  registerNameIn,
  throughNamedRegister,
} from '@gisel/core/target';
import { SystemRegister, systemRegisterNamed } from '../instructions/system.js';
import { READ_SYSTEM, WRITE_SYSTEM } from './opcodes.js';
import { SCALARS } from './types.js';

const { fpcr, fpsr, cntvct_el0: counter } = SystemRegister;
/** Where the two bits of the mode are. They are those of FLT_ROUNDS, less one. */
const ROUNDING = 22;

const read = (b: Rewriter, register: number): Reg => b.insert(READ_SYSTEM, [s64, register]).reg(0);
const write = (b: Rewriter, register: number, value: Reg): unknown =>
  b.insert(WRITE_SYSTEM, [register, b.resize(G.ZEXT, s64, value)]);

const getRounding: Expansion = (b, mi) =>
  b.trunc(mi.reg(0), b.zextInReg(s64, b.withConstant(G.ADD, b.withConstant(G.LSHR, read(b, fpcr), ROUNDING), 1), 2));

const setRounding: Expansion = (b, mi) => {
  const mode = b.zextInReg(s64, b.withConstant(G.SUB, b.zext(s64, mi.reg(0)), 1), 2);
  write(
    b,
    fpcr,
    b.or(s64, b.withConstant(G.AND, read(b, fpcr), ~(3 << ROUNDING)), b.withConstant(G.SHL, mode, ROUNDING)),
  );
};

const getEnvironment: Expansion = (b, mi) =>
  b.or(mi.reg(0), b.zextInReg(s64, read(b, fpcr), 32), b.withConstant(G.SHL, read(b, fpsr), 32));

function setEnvironment(b: Rewriter, environment: Reg): void {
  write(b, fpcr, b.zextInReg(s64, environment, 32));
  write(b, fpsr, b.withConstant(G.LSHR, environment, 32));
}

const byName: Expansion = (b, mi) => {
  const register = systemRegisterNamed(registerNameIn(mi));
  if (register === undefined) throughNamedRegister(b, mi);
  else if (mi.opcode === G.READ_REGISTER) b.copy(mi.reg(0), read(b, register));
  else write(b, register, mi.reg(1));
};

export const environmentLegality: LegalityRules = ({ on }) => {
  on(READ_SYSTEM, WRITE_SYSTEM).legal();
  on(G.READ_REGISTER, G.WRITE_REGISTER).custom(byName, { value: s64 });
  on(G.GET_ROUNDING).custom(getRounding, { value: s32 });
  on(G.SET_ROUNDING).custom(setRounding, { value: s32 });
  on(G.GET_FPENV).custom(getEnvironment, { value: s64 });
  on(G.SET_FPENV).custom((b, mi) => setEnvironment(b, mi.reg(0)), { value: s64 });
  on(G.RESET_FPENV).custom((b) => setEnvironment(b, b.constant(s64, 0)));
  on(G.GET_FPMODE).custom((b, mi) => b.resize(G.ZEXT, mi.reg(0), read(b, fpcr)), { value: SCALARS });
  on(G.SET_FPMODE).custom((b, mi) => write(b, fpcr, mi.reg(0)), { value: SCALARS });
  on(G.RESET_FPMODE).custom((b) => write(b, fpcr, b.constant(s64, 0)));
  on(G.READCYCLECOUNTER, G.READSTEADYCOUNTER).custom((b, mi) => b.copy(mi.reg(0), read(b, counter)), { value: s64 });
};
