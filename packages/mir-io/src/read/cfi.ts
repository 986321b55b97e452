// The operand of CFI_INSTRUCTION.
import { type Instr, InstrFlag, NO_REG, type ObjectOperand, Pseudo, type Reg } from '@gisel/core';
import { formatCfiRegister } from '@gisel/core/target';
import { readPhysical } from './registers.js';
import type { Scanner } from './scanner.js';
import type { FunctionScope } from './scope.js';

/** The arguments of each directive: `r` is a register, `o` an offset or another number, and `b` a list of bytes. */
const SHAPES: Readonly<Record<string, string>> = {
  def_cfa: 'ro',
  def_cfa_offset: 'o',
  def_cfa_register: 'r',
  adjust_cfa_offset: 'o',
  llvm_def_aspace_cfa: 'roo',
  offset: 'ro',
  rel_offset: 'ro',
  register: 'rr',
  restore: 'r',
  same_value: 'r',
  undefined: 'r',
  remember_state: '',
  restore_state: '',
  window_save: '',
  negate_ra_state: '',
  escape: 'b',
};

export function readCfi(scope: FunctionScope, scanner: Scanner): ObjectOperand {
  const directive = scanner.peekWord();
  if (!Object.hasOwn(SHAPES, directive)) throw scanner.expected('a call frame directive');
  scanner.accept(directive);
  const shape = SHAPES[directive];
  if (shape === 'b') {
    const bytes: string[] = [];
    do
      bytes.push(
        scanner
          .match(/0x[\da-f]{1,2}\b/iy, "a byte, as '0x1f'")[0]
          .slice(2)
          .toLowerCase(),
      );
    while (scanner.accept(','));
    return { kind: 'opaque', text: `${directive} ${bytes.map((byte) => `0x${byte.padStart(2, '0')}`).join(', ')}` };
  }
  const values = Array.from(shape, (letter, i) => {
    if (i > 0) scanner.expect(',');
    return letter === 'r' ? readCfiRegister(scope, scanner) : Number(scanner.integer());
  });
  if (/^r?o?$/.test(shape)) {
    const valueOf = (letter: string): number | undefined =>
      shape.includes(letter) ? values[shape.indexOf(letter)] : undefined;
    return { kind: 'cfi', directive, register: valueOf('r'), offset: valueOf('o') };
  }
  const texts = values.map((value, i) => (shape[i] === 'r' ? formatCfiRegister(scope.fn, value) : value));
  return { kind: 'opaque', text: `${directive} ${texts.join(', ')}` };
}

const EFFECTS = /^(def_cfa(_offset|_register)?|adjust_cfa_offset|offset|rel_offset|restore|negate_ra_state)$/;

/** A `frame-destroy` directive says what the instruction before it does, and must go wherever that one does. */
export function attachFrameEffect(mi: Instr): void {
  const { prev, fn } = mi;
  if (mi.opcode !== Pseudo.CFI_INSTRUCTION || !mi.has(InstrFlag.FrameDestroy) || mi.debugLocation) return;
  const effect = mi.objectIf(0, 'cfi');
  if (!effect || !EFFECTS.test(effect.directive) || !prev || prev.opcode.isMeta || !fn.machine.target.frame) return;
  prev.addObject(effect);
  mi.erase();
}

/** Call frame information may know a register by another name. */
function readCfiRegister(scope: FunctionScope, scanner: Scanner): Reg {
  const { registers, mir } = scope.fn.machine.target;
  const word = scanner.peekWord();
  for (let reg = NO_REG + 1; mir?.cfiRegisterName && reg < registers.limit; reg++) {
    if (formatCfiRegister(scope.fn, reg) === word && scanner.accept(word)) return reg;
  }
  return readPhysical(scope, scanner);
}
