// Registers, symbols and the other operands, as MIR spells them.
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { CfiDirective, ObjectOperand } from '../ir/operand.js';
import type { RegisterMask } from '../ir/register-file.js';
import { type Reg, isVirtual, virtualIndex } from '../ir/register.js';
import type { Addressable } from '../ir/symbols.js';
import {
  formatFloat,
  formatLocalName,
  formatName,
  formatOffset,
  formatString,
  formatVerbatim,
  nameSuffix,
} from './literals.js';

/** `$name`, `%7` or `%name`. */
export function formatReg(fn: MachineFunction, reg: Reg): string {
  if (!isVirtual(reg)) return `$${fn.machine.target.registers.info(reg).name}`;
  const { names } = fn.regs;
  return `%${(names.size > 0 ? names.get(reg) : undefined) ?? virtualIndex(reg)}`;
}

/** What follows the colon of a virtual register. */
export const formatConstraint = ({ regs }: MachineFunction, reg: Reg): string =>
  regs.regClass(reg)?.name ?? regs.bank(reg)?.name ?? '_';

export function formatFrameObject(fn: MachineFunction, { isFixed, index, name }: FrameObject): string {
  // MIR numbers the fixed objects from the newest.
  return isFixed ? `%fixed-stack.${fn.frame.fixed.length - 1 - index}` : `%stack.${index}${nameSuffix(name)}`;
}

export function formatSymbol(symbol: Addressable): string {
  switch (symbol.kind) {
    case 'external':
      return `&${formatName(symbol.name)}`;
    case 'label':
      return `<mcsymbol ${/^[-\w.$]+$/.test(symbol.name) ? symbol.name : formatString(symbol.name)}>`;
    case 'block-address':
      return `blockaddress(${formatSymbol(symbol.function)}, %ir-block.${formatLocalName(symbol.name)})`;
    case 'jump-table':
      return `%jump-table.${symbol.index}`;
    case 'pool-constant':
      return `%const.${symbol.index}`;
    case 'block':
      return `%bb.${symbol.id}`;
    default:
      return `@${symbol.number ?? formatName(symbol.name)}`;
  }
}

export function formatObject(fn: MachineFunction, operand: ObjectOperand): string {
  switch (operand.kind) {
    case 'block':
      return formatSymbol(operand);
    case 'frame-object':
      return formatFrameObject(fn, operand);
    case 'symbol': {
      const flag = operand.flag === undefined ? '' : `target-flags(${operand.flag}) `;
      return flag + formatSymbol(operand.symbol) + formatOffset(operand.offset);
    }
    case 'float':
      return formatFloat(operand);
    case 'predicate':
      return `${operand.domain === 'float' ? 'float' : 'int'}pred(${operand.name})`;
    case 'intrinsic':
      return `intrinsic(@${operand.name})`;
    case 'shuffle-mask':
      return `shufflemask(${operand.lanes.map((lane) => (lane < 0 ? 'undef' : lane)).join(', ')})`;
    case 'register-mask':
      return formatMask(fn, operand);
    case 'sub-register':
      return `%subreg.${operand.name}`;
    case 'cfi':
      return formatCfi(fn, operand);
    case 'opaque':
      return formatVerbatim(operand.text);
  }
}

function formatMask(fn: MachineFunction, mask: RegisterMask): string {
  if (fn.machine.target.registers.masks.includes(mask)) return mask.name;
  return `CustomRegMask(${mask.preserved.map((reg) => formatReg(fn, reg)).join(',')})`;
}

export function formatCfiRegister(fn: MachineFunction, reg: Reg): string {
  const name = fn.machine.target.mir?.cfiRegisterName?.(reg);
  return name === undefined ? formatReg(fn, reg) : `$${name}`;
}

function formatCfi(fn: MachineFunction, { directive, register, offset }: CfiDirective): string {
  const parts = [register === undefined ? undefined : formatCfiRegister(fn, register), offset];
  return `${directive} ${parts.filter((part) => part !== undefined).join(', ')}`;
}
