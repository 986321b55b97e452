// Replaces the frame objects among an instruction's operands, once they have offsets.
import { type FrameObject, type Instr, NO_REG, type Operand, type Reg } from '@gisel/core';
import { log2 } from '@gisel/core/target';
import { Op, formOf, opcodeNamed } from '../instructions/index.js';
import {
  allowsLiteral,
  constantBusLimit,
  isLiteral,
  isVectorAlu,
  operandsOf,
  scalarReads,
} from '../operand-legality.js';
import { RC } from '../register-classes.js';
import { Bank } from '../registers.js';
import { Temporary } from './spare-registers.js';
import { type Stack, word } from './stack.js';

export function resolveObjects(stack: Stack, mi: Instr): void {
  let vectors = 0;
  let scalars = 0;
  stack.b.before(mi);
  // Later sources are the choosier, so they are served first.
  for (let i = mi.numExplicit - 1; i >= 0; i--) {
    const object = mi.objectIf(i, 'frame-object');
    if (!object) continue;
    if (resolveAccess(stack, mi, i, object) || resolveMove(stack, mi, i, object)) return;
    if (resolveInPlace(stack, mi, i, object)) continue;
    const { regClass } = mi.opcode.operands[i];
    const isScalar = !isVectorAlu(mi.opcode) ? regClass?.bank === Bank.sgpr : takesScalar(stack, mi, i, regClass);
    // EXEC is not being put aside here, so its temporary is free.
    const scalar = (): Reg => stack.spare.scalar(scalars++ === 0 ? Temporary.Address : Temporary.Exec);
    const address = isScalar ? scalar() : stack.spare.vector(vectors++);
    if (isScalar) stack.loadAddress(address, object, 0);
    else loadVectorAddress(stack, address, object, 0, scalar);
    mi.setReg(i, address);
  }
}

/** Whether source `i` of a vector instruction may be one more SGPR. Objects that are still to be served count as one each. */
function takesScalar({ gpu }: Stack, mi: Instr, i: number, regClass: typeof RC.vs_32 | undefined): boolean {
  const { literals, registers } = scalarReads(mi, gpu, i);
  return (
    regClass?.bank === Bank.sgpr || (regClass === RC.vs_32 && literals + registers < constantBusLimit(mi.opcode, gpu))
  );
}

/** An access to the stack takes the object's address apart, into a scalar register and its own offset. */
function resolveAccess(stack: Stack, mi: Instr, i: number, object: FrameObject): boolean {
  const { opcode } = mi;
  const form = formOf(opcode);
  const { name } = opcode.operands[i];
  const [soffset, offsetAt] = [opcode.operandIndex('soffset'), opcode.operandIndex('offset')];
  const isScratch = form?.encoding === 'scratch' && name === 'saddr';
  const isBuffer = form?.encoding === 'mubuf' && name === 'vaddr' && form.suffix === '_OFFEN';
  if (!form || !(isScratch || (isBuffer && mi.isImm(soffset) && mi.imm(soffset) === 0))) return false;
  const [base, offset] = stack.reach(object, mi.imm(offsetAt));
  mi.setImm(offsetAt, offset);
  if (base !== NO_REG) mi.setReg(isScratch ? i : soffset, base);
  if (isBuffer || base === NO_REG) {
    const suffix = isBuffer ? '_OFFSET' : opcode.operandIndex('vaddr') < 0 ? '_ST' : '';
    mi.removeOperand(i).setOpcode(opcodeNamed(form.base + suffix));
  }
  return true;
}

/** A move of the address, or of its sum with a constant, computes it in its own result. */
function resolveMove(stack: Stack, mi: Instr, i: number, object: FrameObject): boolean {
  const base = formOf(mi.opcode)?.base;
  const clamp = mi.opcode.operandIndex('clamp');
  const isSum = base === 'V_ADD_U32' && mi.numDefs === 1 && mi.isImm(3 - i) && (clamp < 0 || mi.imm(clamp) === 0);
  if (base === 'S_MOV_B32') stack.loadAddress(mi.reg(0), object, 0);
  else if (base === 'V_MOV_B32' || isSum) {
    const scalar = (): Reg => stack.spare.scalar(Temporary.Address);
    loadVectorAddress(stack, mi.reg(0), object, isSum ? mi.imm(3 - i) : 0, scalar);
  } else return false;
  mi.erase();
  return true;
}

/** In an entry function the address is a constant, which the instruction may have room for. */
function resolveInPlace(stack: Stack, mi: Instr, i: number, object: FrameObject): boolean {
  const { gpu } = stack;
  if (stack.baseOf(object) !== NO_REG || !operandsOf(mi.opcode)[i].constants) return false;
  mi.setImm(i, object.offset);
  if (!isLiteral(mi, i, gpu)) return true;
  const { literals, registers } = scalarReads(mi, gpu);
  const fitsBus = !isVectorAlu(mi.opcode) || literals + registers <= constantBusLimit(mi.opcode, gpu);
  if (allowsLiteral(mi.opcode, i, gpu) && literals === 1 && fitsBus) return true;
  mi.setObject(i, object);
  return false;
}

function loadVectorAddress(stack: Stack, to: Reg, object: FrameObject, extra: number, scalar: () => Reg): void {
  const { b, gpu, scale } = stack;
  const [base, offset] = [stack.baseOf(object), object.offset + extra];
  let source: Operand = word(offset);
  if (base !== NO_REG && (offset === 0 || gpu.hasAddNoCarry)) {
    if (scale === 1) b.insert(Op.V_MOV_B32_e32, [to, base]);
    else b.insert(Op.V_LSHRREV_B32_e64, [to, word(log2(scale)), base]);
    if (offset !== 0) b.insert(Op.V_ADD_U32_e32, [to, source, to]);
    return;
  }
  // The vector addition of older processors would write VCC.
  if (base !== NO_REG) stack.loadAddress((source = scalar()), object, extra);
  b.insert(Op.V_MOV_B32_e32, [to, source]);
}
