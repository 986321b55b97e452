// Every thread-local variable is reached through its descriptor, whose first word is a function that gives the address.
import type { Builder, Reg, SymbolRef } from '@gisel/core';
import { immediate } from '@gisel/core/target';
import { instructions, op } from '../instructions/index.js';
import { IP0, LR, NZCV, SP, X } from '../registers.js';
import { variableOf } from '../select/thread-local.js';
import { DarwinFlag } from './assembly.js';
import { isDarwin } from './system.js';

/** That function preserves all other registers. */
const TLV_CALL = instructions.addRow('TLV_CALL', {
  operands: [{ name: 'variable', ...immediate(), fixup: {} }],
  requires: ({ machine }) => isDarwin(machine.triple),
  traits: ['side-effects'],
  reads: [SP],
  writes: [X[0], IP0, X[17], LR, NZCV],
  syntax: ['adrp x0, {variable}@TLVPPAGE', 'ldr x0, [x0, {variable}@TLVPPAGEOFF]', 'ldr x16, [x0]', 'blr x16'].join(
    '\n',
  ),
  encoding(inst, out) {
    const address = variableOf(inst);
    out.instruction(op('ADRP'), [X[0], address.withModifier(DarwinFlag.descriptorPage)]);
    out.instruction(op('LDRXui'), [X[0], X[0], address.withModifier(DarwinFlag.descriptorLow)]);
    out.instruction(op('LDRXui'), [IP0, X[0], 0]);
    out.instruction(op('BLR'), [IP0]);
  },
});

export function addressByDescriptor(b: Builder, address: Reg, ref: SymbolRef): void {
  b.insert(TLV_CALL, [ref]);
  b.fn.frame.hasCalls = true;
  b.copy(address, X[0]);
}
