// Thread-local variables. Linkers rewrite these sequences for a faster model, and so must find them as they are here.
import type { Builder, Reg, SymbolRef, TlsModel } from '@gisel/core';
import { type Expr, type FixupKind, type McInst, immediate, result } from '@gisel/core/target';
import { instructions, op } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { LR, NZCV, SP, X, gpr64 } from '../registers.js';

const variable = { name: 'variable', ...immediate(), fixup: {} };

const CALL_FIXUP: FixupKind = { name: 'descriptorCall', size: 4, range: { min: 0, max: 0 } };

/** It takes no room, and tells the linker that the next instruction belongs to the sequence. */
export const DESCRIPTOR_MARK = instructions.addRow('TLS_DESCRIPTOR_MARK', {
  operands: [variable],
  encoding: (inst, out) => out.fixup(CALL_FIXUP, variableOf(inst).withModifier(Flag.descriptorPage)),
});

export function variableOf(inst: McInst): Expr {
  const address = inst.expr(0);
  if (!address) throw inst.error('a descriptor must be that of a symbol');
  return address;
}

/** Leaves the variable's offset in x0. The resolver preserves all other registers. */
const DESCRIPTOR_CALL = instructions.addRow('TLS_DESCRIPTOR_CALL', {
  operands: [variable],
  traits: ['side-effects'],
  reads: [SP],
  writes: [X[0], X[1], LR, NZCV],
  syntax: [
    'adrp x0, :tlsdesc:{variable}',
    'ldr x1, [x0, :tlsdesc_lo12:{variable}]',
    'add x0, x0, :tlsdesc_lo12:{variable}',
    '.tlsdesccall {variable}',
    'blr x1',
  ].join('\n'),
  encoding(inst, out) {
    const address = variableOf(inst);
    const low = address.withModifier(Flag.descriptorLow);
    out.instruction(op('ADRP'), [X[0], address.withModifier(Flag.descriptorPage)]);
    out.instruction(op('LDRXui'), [X[1], X[0], low]);
    out.instruction(op('ADDXri'), [X[0], X[0], low]);
    out.instruction(DESCRIPTOR_MARK, [address]);
    out.instruction(op('BLR'), [X[1]]);
  },
});

/** Both instructions must have the same register. */
const OFFSET_FROM_GOT = instructions.addRow('TLS_OFFSET_FROM_GOT', {
  operands: [{ name: 'Rd', ...result(gpr64) }, variable],
  syntax: 'adrp {Rd}, :gottprel:{variable}\nldr {Rd}, [{Rd}, :gottprel_lo12:{variable}]',
});

export const threadPointer = (b: Builder, reg: Reg = b.regOf(gpr64)): Reg => b.insert(op('MRS_THREAD'), [reg]).reg(0);

function offsetByDescriptor(b: Builder, ref: SymbolRef): Reg {
  b.insert(DESCRIPTOR_CALL, [ref]);
  b.fn.frame.hasCalls = true;
  return b.copy(gpr64, X[0]);
}

/** Local-dynamic code would gain nothing over descriptors, and is general-dynamic here. */
export function threadLocalAddress(b: Builder, address: Reg, ref: SymbolRef, model: TlsModel): void {
  if (model === 'local-exec') {
    const high = b.insert(op('ADDXri12'), [gpr64, threadPointer(b), ref.withFlag(Flag.threadHigh)]).reg(0);
    b.insert(op('ADDXri'), [address, high, ref.withFlag(Flag.threadLow)]);
    return;
  }
  const offset = model === 'initial-exec' ? b.insert(OFFSET_FROM_GOT, [gpr64, ref]).reg(0) : offsetByDescriptor(b, ref);
  b.insert(op('ADDXrs'), [address, threadPointer(b), offset, 0]);
}
