// The opcodes that all targets share: operands of one role have one type, and then each opcode's own rules hold.
import { sharedOpcodes } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import { isVirtual } from '../ir/register.js';
import type { Faults } from './faults.js';
import { rulesById } from './rules.js';

/** Requires that `mi` has the operands that its opcode lists. */
export function checkGeneric(mi: Instr, faults: Faults): void {
  const { opcode } = mi;
  if (opcode.id >= sharedOpcodes.length) return;
  const before = faults.count;
  if (opcode.isGeneric && opcode.roles.length > 0) checkRoles(mi, faults);
  const rules = rulesById()[opcode.id];
  // A rule may rely on those before it, so only the first that fails is reported.
  for (let i = 0; rules && i < rules.length && faults.count === before; i++) {
    if (!rules[i].holds(mi)) faults.at(mi, `${opcode.name} ${rules[i].demand}`);
  }
}

function checkRoles(mi: Instr, faults: Faults): void {
  const { opcode, numExplicit } = mi;
  const { operands, roles, roleOperands, hasVariadicDefs } = opcode;
  const { regs } = mi.fn;
  const last = operands.length - 1;
  for (let i = 0; i < numExplicit; i++) {
    // Further operands repeat the first if they are results, and else the last. A phi's alternate with blocks.
    const isLast = i === numExplicit - 1;
    const { role, name } = operands[hasVariadicDefs ? (isLast ? last : 0) : Math.min(i, last)];
    if (role === undefined || (opcode.isPhi && i > 0 && i % 2 === 0) || (i > last && !opcode.isVariadic)) continue;
    const type = regs.typeIf(mi.reg(i));
    const first = hasVariadicDefs && isLast ? i : roleOperands[roles.indexOf(role)];
    const expected = regs.typeIf(mi.reg(first)) ?? type;
    if (!isVirtual(mi.reg(i))) faults.at(mi, `operand ${i} (${name}) of ${opcode.name} must be a virtual register`);
    else if (!type || !expected) faults.atReg(mi, i, `has no type, which ${opcode.name} needs`);
    else if (type.isScalable) faults.atReg(mi, i, 'is a scalable vector, which cannot be compiled');
    else if (type !== expected) {
      faults.atReg(mi, i, `is ${type.toString()}, but must have the type of operand ${first}, ${expected.toString()}`);
    }
  }
}
