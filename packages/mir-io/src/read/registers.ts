import { NO_REG, type Position, type Reg, RegFlag, isVirtual } from '@gisel/core';
import { MirKeywords, RegClass, type SubRegIndex, formatConstraint, formatReg, lazy } from '@gisel/core/target';
import { readType } from './literals.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

export interface RegisterOperand {
  readonly reg: Reg;
  readonly flags: number;
  readonly subReg: SubRegIndex | undefined;
  /** -1 if no tie is written. */
  readonly tiedDef: number;
  readonly position: Position;
}

const flagsByWord = lazy(
  () =>
    new Map<string, number>([
      ...MirKeywords.register,
      ['def', RegFlag.Def],
      ['implicit', RegFlag.Implicit],
      ['implicit-def', RegFlag.Implicit | RegFlag.Def],
      // Implied by the opcode.
      ['debug-use', 0],
    ]),
);

export const startsRegisterOperand = (word: string): boolean => word === '_' || flagsByWord().has(word);

export function readPhysical(scope: FunctionScope, scanner: Scanner): Reg {
  const { position } = scanner;
  if (!scanner.acceptPrefix('$')) throw scanner.expected("a physical register, as '$name'");
  const name = scanner.registerName();
  const reg = scope.fn.machine.target.registers.named(name);
  if (reg === undefined) throw scope.unknown('register', `$${name}`, position);
  return reg;
}

export function readRegister(scope: FunctionScope, scanner: Scanner): Reg {
  const { position } = scanner;
  if (scanner.acceptPrefix('%')) {
    return scope.virtual(scanner.atDigit ? scanner.unsigned('a number') : scanner.registerName(), position);
  }
  if (scanner.next === '$') return readPhysical(scope, scanner);
  if (scanner.acceptWord('_')) return NO_REG;
  throw scanner.expected('a register');
}

export function readSubRegIndex(scope: FunctionScope, scanner: Scanner): SubRegIndex {
  const { position } = scanner;
  const name = scanner.word('the name of a sub-register');
  const index = scope.names.subRegisters.get(name);
  if (!index) throw scope.unknown('sub-register', name, position);
  return index;
}

/** Gives a virtual register the class or bank of that name. `_` is neither. */
export function constrain(scope: FunctionScope, reg: Reg, name: string, position: Position): void {
  const { fn } = scope;
  const constraint = scope.names.constraints.get(name);
  if (!constraint && name !== '_') throw scope.unknown('register class or bank', name, position);
  const earlier = fn.regs.regClass(reg) ?? fn.regs.bank(reg);
  if (earlier && earlier !== constraint) {
    throw fn.module.source.error(position, `${formatReg(fn, reg)} is already in '${formatConstraint(fn, reg)}'`);
  }
  if (constraint instanceof RegClass) fn.regs.setClass(reg, constraint);
  else fn.regs.setBank(reg, constraint);
}

/** `flags %name.sub:class(tied-def 0)(type)` */
export function readRegisterOperand(scope: FunctionScope, scanner: Scanner, flags: number): RegisterOperand {
  const { fn } = scope;
  const { position } = scanner;
  while (scanner.next !== '%' && scanner.next !== '$') {
    const word = scanner.peekWord();
    const flag = flagsByWord().get(word);
    if (flag === undefined) break;
    scanner.accept(word);
    flags |= flag;
  }
  const reg = readRegister(scope, scanner);
  const hasConstraint = (): boolean => scanner.next === ':' && !scanner.sees('::');
  if (!isVirtual(reg) && (scanner.next === '.' || hasConstraint())) {
    throw scanner.error('only a virtual register takes a sub-register, class or bank');
  }
  const subReg = scanner.acceptPrefix('.') ? readSubRegIndex(scope, scanner) : undefined;
  if (hasConstraint()) {
    scanner.expect(':');
    const at = scanner.position;
    constrain(scope, reg, scanner.word('a register class or bank'), at);
  }
  let tiedDef = -1;
  while (scanner.accept('(')) {
    const at = scanner.position;
    if (scanner.acceptWord('tied-def')) tiedDef = scanner.unsigned('the index of an operand');
    else {
      const type = readType(scanner, fn.machine.dataLayout);
      if (!isVirtual(reg)) throw scanner.error('a physical register has no type', at);
      const earlier = fn.regs.typeIf(reg) ?? type;
      if (earlier !== type) throw scanner.error(`${formatReg(fn, reg)} already has type ${earlier.toString()}`, at);
      fn.regs.setType(reg, type);
    }
    scanner.expect(')');
  }
  if (flags & (flags & RegFlag.Def ? RegFlag.Kill : RegFlag.Dead)) {
    throw scanner.error("only a result can be 'dead', and only a source 'killed'", position);
  }
  return { reg, flags, subReg, tiedDef, position };
}
