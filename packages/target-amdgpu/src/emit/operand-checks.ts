// What an instruction that was read must satisfy beyond its syntax, so that its bits mean what its text says.
import type { McInst } from '@gisel/core/target';
import { Gen, type Gpu } from '../gpu.js';
import { DIMENSIONS } from '../image-intrinsics.js';
import { isMfma } from '../instructions/matrix.js';
import { CachePolicy } from '../instructions/memory.js';
import type { Form } from '../instructions/row.js';
import { allowsLiteral, constantBusLimit, isVectorAlu, operandsOf } from '../operand-legality.js';
import { bankOfPhysical } from '../register-classes.js';
import { Bank, R, registers } from '../registers.js';
import { SourceCode, constantCode, literalWord, typeAsRead } from './constants.js';
import type { Reader } from './reader.js';

type Check = (r: Reader, form: Form) => void;

/** 0 if it has no such operand. */
const field = (inst: McInst, name: string): number => (inst.opcode.operandIndex(name) < 0 ? 0 : inst.number(name));

const isScalar = (inst: McInst, i: number): boolean => inst.isReg(i) && bankOfPhysical(inst.reg(i)) === Bank.sgpr;

/** The word after the instruction that operand `i` needs, if any. No two addresses count as the same. */
function literalOf(inst: McInst, i: number, gpu: Gpu): string | undefined {
  const { kind, name, constants } = operandsOf(inst.opcode)[i];
  if (inst.isReg(i) || (kind === 'imm' ? name !== 'literal' : !constants)) return undefined;
  if (!inst.isImm(i)) return `address ${i}`;
  const type = typeAsRead(inst.opcode, i, gpu);
  const isInline = kind !== 'imm' && constantCode(inst, i, type, gpu) !== SourceCode.Literal;
  return isInline ? undefined : `word ${literalWord(inst, i, type)}`;
}

const oneLiteral: Check = (r) => {
  const { inst, gpu } = r;
  let first: string | undefined;
  operandsOf(inst.opcode).forEach(({ kind }, i) => {
    const literal = literalOf(inst, i, gpu);
    if (literal === undefined) return;
    if (kind !== 'imm' && !allowsLiteral(inst.opcode, i, gpu)) r.refuse(i, 'this operand takes only inline constants');
    if (literal !== (first ??= literal)) r.refuse(i, 'an instruction has room for one literal');
  });
};

const constantBus: Check = (r, { base }) => {
  const { inst, gpu } = r;
  const { opcode } = inst;
  if (!isVectorAlu(opcode)) return;
  const limit = constantBusLimit(opcode, gpu);
  const unnamed = opcode.reads.filter((reg) => reg === R.vcc || reg === R.m0);
  const values = new Set<number | string>(unnamed.map((reg) => (reg === R.vcc ? gpu.vcc : reg)));
  const free = [R.sgpr_null, R.sgpr_null64, ...(base === 'V_WRITELANE_B32' ? [R.m0] : [])];
  for (let i = opcode.numDefs; i < opcode.operands.length; i++) {
    const value = isScalar(inst, i) && !free.includes(inst.reg(i)) ? inst.reg(i) : literalOf(inst, i, gpu);
    if (value !== undefined && values.add(value).size > limit)
      r.refuse(i, `this makes ${values.size} scalar values, and the constant bus carries ${limit}`);
  }
};

/** The sources that have the bits for more, but no way to it in the hardware. */
const vectorSources: Check = (r, { base, encoding }) => {
  const { inst, gpu } = r;
  const isEarlySdwa = encoding === 'sdwa' && gpu.gen === Gen.GFX8;
  operandsOf(inst.opcode).forEach(({ name }, i) => {
    if (isEarlySdwa && name === 'sdst' && inst.reg(i) !== R.vcc) r.refuse(i, "expected 'vcc'");
    if (isEarlySdwa && name === 'omod' && inst.imm(i) !== 0) r.refuse(i, 'on GFX8, SDWA has no output modifier');
    if (!name.startsWith('src')) return;
    const needsRegister = isEarlySdwa || (isMfma(inst.opcode) && (gpu.cdna < 2 || inst.isReg(i)));
    if (inst.isReg(i) ? isScalar(inst, i) && (needsRegister || base.startsWith('V_ACCVGPR')) : needsRegister)
      r.refuse(i, 'expected a vector register');
  });
};

const scalarOperands: Check = (r, { base }) => {
  if (/^S_WAITCNT_\w+CNT$/.test(base) && r.gpu.gen >= Gen.GFX11 && r.inst.reg(0) !== R.sgpr_null)
    r.refuse(0, "expected 'null'");
  const soffset = r.inst.opcode.operandIndex('soffset');
  if (r.gpu.gen >= Gen.GFX12 && soffset >= 0 && !r.inst.isReg(soffset))
    r.refuse(soffset, "expected a register, or 'null'");
  if (/^S_CMPK_\w+_U32$/.test(base) && field(r.inst, 'imm') < 0) r.refuse(1, 'expected a number from 0 to 65535');
};

/** The same bit says whether an atomic operation returns the old value. */
const atomicResult: Check = (r, { base }) => {
  const { inst } = r;
  const returns = inst.opcode.numDefs > 0;
  if (!/^(FLAT|GLOBAL)_ATOMIC/.test(base) || returns === Boolean(field(inst, 'policy') & CachePolicy.Glc)) return;
  r.refuse(
    inst.opcode.operandIndex(returns ? 'vdst' : 'policy'),
    "an atomic operation has 'glc' just if it has a result",
  );
};

/** The bits have only the first register of the data: the modifiers say how many follow. */
const imageData: Check = (r, { base, encoding }) => {
  if (encoding !== 'mimg') return;
  const { inst, gpu } = r;
  const channels = base.includes('GATHER4') ? 4 : [1, 2, 4, 8].filter((bit) => field(inst, 'dmask') & bit).length || 1;
  const words = Math.ceil(channels / (field(inst, 'd16') && !gpu.hasUnpackedD16 ? 2 : 1)) + field(inst, 'tfe');
  if (registers.info(inst.reg(0)).bits !== 32 * words)
    r.refuse(0, `with these modifiers, the data has ${32 * words} bits`);
};

/** Likewise for the address, where the instruction has its dimension. Registers to spare do no harm. */
const imageAddress: Check = (r, { base }) => {
  const { inst } = r;
  if (inst.opcode.operandIndex('dimension') < 0 || base.includes('RESINFO')) return;
  const parts = inst.opcode.operands.flatMap(({ name }, i) => (name.startsWith('vaddr') ? i : []));
  const count = (...parts: string[]): number => base.split('_').filter((part) => parts.includes(part)).length;
  const dimension = Object.values(DIMENSIONS)[field(inst, 'dimension')];
  const coordinates = (dimension.coordinates + count('L', 'CL', 'MIP')) / (field(inst, 'a16') ? 2 : 1);
  const words = count('O', 'B', 'C') + count('D', 'CD') * dimension.gradients + Math.ceil(coordinates);
  if (parts.reduce((bits, i) => bits + registers.info(inst.reg(i)).bits, 0) < 32 * words)
    r.refuse(parts[0], `with these modifiers, the address has ${32 * words} bits`);
};

const CHECKS = [vectorSources, oneLiteral, constantBus, scalarOperands, atomicResult, imageData, imageAddress];

export function checkOperands(r: Reader, form: Form): void {
  for (const check of CHECKS) check(r, form);
}
