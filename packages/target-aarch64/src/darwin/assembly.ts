// Apple's dialect of assembly.
import type { AssemblyDialect } from '@gisel/core/target';
import { assembly } from '../emit/assembly.js';
import { Flag } from '../operand-flags.js';

/** The forms of an address that only this dialect has. Machine IR leaves `page` unsaid, as ELF's does. */
export const DarwinFlag = { page: 'page', descriptorPage: 'tlvp', descriptorLow: 'tlvp_lo12' } as const;

export const darwinAssembly: AssemblyDialect = {
  ...assembly,
  comment: ';',
  separator: '%%',
  symbolForms: {
    [DarwinFlag.page]: '@PAGE',
    [Flag.low]: '@PAGEOFF',
    [Flag.gotPage]: '@GOTPAGE',
    [Flag.gotLow]: '@GOTPAGEOFF',
    [DarwinFlag.descriptorPage]: '@TLVPPAGE',
    [DarwinFlag.descriptorLow]: '@TLVPPAGEOFF',
  },
  printInstruction(inst, printer) {
    const address = inst.opcode.name === 'ADRP' ? inst.expr(1) : undefined;
    if (!address || address.modifier) return undefined;
    return `adrp\t${printer.operand(inst, 0)}, ${printer.expression(address.withModifier(DarwinFlag.page))}`;
  },
};
