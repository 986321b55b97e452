/** `getelementptr`: constant indices gather into one offset, and each variable one is scaled and added. */
import { type Builder, G, InstrFlag, type LLT, type Reg } from '@gisel/core';
import { uniformInteger } from '../model/constants.js';
import { noteOffset } from './pointees.js';
import type { Rule } from './translator.js';

export const translateAddress: Rule = (t, instruction, b) => {
  const { layouts } = t;
  const { operands } = instruction;
  const pointerType = t.typeOf(instruction);
  const offsetType = pointerType.withElement(t.fn.machine.dataLayout.indexType(pointerType.addressSpace));
  const flags = instruction.block === undefined ? 0 : instruction.flags;
  let address = spread(b, t.reg(operands[0]), pointerType.lanes);
  let type = instruction.elementType;
  let offset = 0n;
  let isConstant = true;
  for (let i = 1; i < operands.length; i++) {
    const index = operands[i];
    if (i > 1 && type.kind === 'struct') {
      const field = Number(uniformInteger(index));
      offset += BigInt(layouts.offsetOf(type, field));
      type = type.members[field];
      continue;
    }
    if (i > 1) type = type.element;
    const { size } = layouts.of(type);
    if (index.kind === 'integer') {
      if (index.value !== 0n) offset += BigInt.asIntN(index.type.bits, index.value) * BigInt(size);
      continue;
    }
    if (offset !== 0n) address = addConstant(b, pointerType, address, offsetType, offset, flags);
    offset = 0n;
    isConstant = false;
    let scaled = spread(b, t.reg(index), pointerType.lanes);
    if (b.typeOf(scaled) !== offsetType) scaled = b.resize(G.SEXT, offsetType, scaled);
    if (size !== 1) scaled = b.mul(offsetType, scaled, b.constant(offsetType, size), scalingFlags(flags));
    address = b.ptrAdd(pointerType, address, scaled, flags);
  }
  if (isConstant && !pointerType.isVector) noteOffset(t, instruction, operands[0], Number(offset));
  const result = t.fresh(instruction);
  return offset === 0n ? b.copy(result, address) : addConstant(b, result, address, offsetType, offset, flags);
};

/** Where any operand is a vector, a scalar stands for every lane. */
function spread(b: Builder, reg: Reg, lanes: number): Reg {
  return lanes === 1 || b.typeOf(reg).isVector ? reg : b.splat(b.typeOf(reg).withLanes(lanes), reg);
}

function addConstant(b: Builder, dst: Reg | LLT, address: Reg, type: LLT, offset: bigint, flags: number): Reg {
  const cannotWrap = offset >= 0n && (flags & InstrFlag.NoUnsignedSignedWrap) !== 0;
  return b.ptrAdd(dst, address, b.constant(type, offset), cannotWrap ? flags | InstrFlag.NoUnsignedWrap : flags);
}

function scalingFlags(flags: number): number {
  return (flags & InstrFlag.NoUnsignedWrap) | (flags & InstrFlag.NoUnsignedSignedWrap ? InstrFlag.NoSignedWrap : 0);
}
