// The address of a stack object counts as a literal, except where laying out the frame will absorb it: in the address
// of an access to the stack, and beside a constant that is added to it. So there it may stand even for a VGPR.
import { type FrameObject, type Instr, type Opcode, RegFlag } from '@gisel/core';
import { lazy } from '@gisel/core/target';
import { infoOf } from '../function-info.js';
import type { Gpu } from '../gpu.js';
import { Op, formOf, opcodeNamed } from '../instructions/index.js';
import { allowsLiteral, isLiteral, regNamed } from '../operand-legality.js';
import { RC } from '../register-classes.js';
import type { Folder } from './folder.js';
import { sameLanes } from './lanes.js';
import { isVccFree } from './physical.js';
import { type Value, implicitResultsAreDead, register, registerAt, sourceIndex, valueAt } from './values.js';

const additions = lazy(
  () =>
    new Set([Op.S_ADD_I32, Op.S_ADD_U32, Op.V_ADD_U32_e32, Op.V_ADD_U32_e64, Op.V_ADD_CO_U32_e32, Op.V_ADD_CO_U32_e64]),
);

function addressesStack(mi: Instr): boolean {
  const offset = mi.opcode.operandIndex('soffset');
  const isStack = regNamed(mi, 'resource') === infoOf(mi.fn).scratchResource;
  return isStack && mi.isImm(offset) && mi.imm(offset) === 0;
}

/** Makes operand `i` the object, if the instruction is one of those. A shared address is cheaper in its register. */
export function absorbFrameObject(mi: Instr, i: number, object: FrameObject, isOnlyUse: boolean): boolean {
  const form = formOf(mi.opcode);
  const name = mi.opcode.operands.at(i)?.name;
  if (form?.encoding === 'scratch' && (name === 'vaddr' || name === 'saddr')) {
    mi.setOpcode(opcodeNamed(`${form.base}_SADDR`));
  } else if (form?.encoding === 'mubuf') {
    if (name !== 'vaddr' || !form.suffix.startsWith('_OFFEN') || !addressesStack(mi)) return false;
  } else if (!isOnlyUse || !additions().has(mi.opcode) || !mi.isImm(sourceIndex(mi, name === 'src0' ? 1 : 0))) {
    return false;
  }
  mi.setObject(i, object);
  return true;
}

const VECTOR_TWINS: Readonly<Record<string, ((gpu: Gpu) => string) | undefined>> = {
  S_ADD_I32: (gpu) => (gpu.hasAddNoCarry ? 'V_ADD_U32' : 'V_ADD_CO_U32'),
  S_OR_B32: () => 'V_OR_B32',
  S_AND_B32: () => 'V_AND_B32',
  S_MUL_I32: () => 'V_MUL_LO_U32',
};

/** The form of the vector twin of `scalar` that can have its operand `other` as the first source. */
function vectorTwin({ gpu }: Folder, scalar: Instr, other: number): Opcode | undefined {
  const base = VECTOR_TWINS[scalar.opcode.name]?.(gpu);
  if (!base) return undefined;
  const long = opcodeNamed(`${base}_e64`);
  if (scalar.kind(other) === 'frame-object' || !isLiteral(scalar, other, gpu)) return long;
  if (!formOf(long)?.row.format._e32) return allowsLiteral(long, 1, gpu) ? long : undefined;
  const short = opcodeNamed(`${base}_e32`);
  return short.writes.length === 0 || isVccFree(scalar) ? short : undefined;
}

/** Arithmetic on an object's address that is needed only in a VGPR is done there, and `copy` goes. */
export function computeAddressInVgpr(f: Folder, copy: Instr): void {
  const scalar = f.regs.hasOneUse(copy.reg(1)) ? f.regs.def(copy.reg(1)) : undefined;
  if (scalar?.numExplicit !== 3) return;
  const at = scalar.kind(1) === 'frame-object' ? 1 : 2;
  const [object, other] = [scalar.objectIf(at, 'frame-object'), valueAt(scalar, 3 - at)];
  if (!object || other === undefined || !f.isWithin(registerAt(copy, 0), RC.vgpr_32)) return;
  const twin = implicitResultsAreDead(scalar) && sameLanes(scalar, copy) ? vectorTwin(f, scalar, 3 - at) : undefined;
  if (!twin) return;
  const carry: Value[] = twin.numDefs > 1 ? [register(f.regs.createInClass(f.gpu.anyMaskClass), RegFlag.Dead)] : [];
  copy.erase();
  f.rewrite(scalar.setReg(0, copy.reg(0)), twin, [...carry, other, object]);
  if (twin.writes.length > 0) scalar.setRegFlag(scalar.numExplicit, RegFlag.Dead);
}
