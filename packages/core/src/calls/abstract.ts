// Calls before a convention has placed their values, as the mid-level optimiser sees them. Values stay in typed
// registers, and the last operand keeps all else that the target's convention will want to know:
//
//   parameters = ABSTRACT_ENTRY signature
//   results = ABSTRACT_CALL callee, arguments, signature
//   ABSTRACT_RETURN results
import type { Call, CallLowering, CallValue } from '../contracts/call-lowering.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { Machine } from '../ir/machine.js';
import type { OpaqueOperand } from '../ir/operand.js';
import { type Reg, RegFlag } from '../ir/register.js';

export type CallSignature = Omit<Call, 'callee'>;

class SignatureOperand implements OpaqueOperand {
  readonly kind = 'opaque';

  constructor(readonly signature: CallSignature) {}

  get text(): string {
    return this.signature.tail ? `${this.signature.tail}tail` : this.signature.callingConvention;
  }
}

export const regsOf = (values: readonly (CallValue | undefined)[]): Reg[] =>
  values.flatMap((value) => value?.parts.map(({ reg }) => reg) ?? []);

/** What a front end is given in place of the target's lowering. `va_start` waits, as G_VASTART, for the real entry. */
export const abstractLowering = (machine: Machine): CallLowering => ({
  lowerEntry(b, signature) {
    const mi = b.blank(Pseudo.ABSTRACT_ENTRY);
    for (const reg of regsOf(signature.args)) mi.addReg(reg, RegFlag.Def);
    if (signature.variadic) mi.addImm(1);
    mi.addObject(new SignatureOperand(signature));
  },
  lowerReturn(b, result) {
    b.insert(Pseudo.ABSTRACT_RETURN, regsOf([result]));
  },
  lowerCall(b, call) {
    const mi = b.blank(Pseudo.ABSTRACT_CALL);
    for (const reg of regsOf([call.result])) mi.addReg(reg, RegFlag.Def);
    if (typeof call.callee === 'number') mi.addReg(call.callee);
    else mi.addObject(call.callee);
    for (const reg of regsOf(call.args)) mi.addReg(reg);
    // Which calls may become jumps is decided anew, after inlining.
    mi.addObject(new SignatureOperand(call.tail === 'may' ? { ...call, tail: undefined } : call));
    return false;
  },
  lowerVaCopy: (b, to, from) => machine.calls.lowerVaCopy?.(b, to, from) ?? false,
  lowerVaArg: (b, list, part) => machine.calls.lowerVaArg?.(b, list, part) ?? false,
});

/** Of an entry or a call. Only the shapes of its values count: their registers are the instruction's. */
export function signatureOf(mi: Instr): CallSignature {
  const operand = mi.object(mi.numOperands - 1, 'opaque');
  if (operand instanceof SignatureOperand) return operand.signature;
  throw mi.fn.error(mi, `${mi.opcode.name} has no signature`);
}

export function setTail(call: Instr, tail: Call['tail']): void {
  call.setObject(call.numOperands - 1, new SignatureOperand({ ...signatureOf(call), tail }));
}

export const resultsOf = (mi: Instr): Reg[] => mi.regs(0, mi.numDefs);

export const argumentsOf = (call: Instr): Reg[] => call.regs(call.numDefs + 1, call.numOperands - 1);

/** Values of these shapes, in these registers. */
export function withRegs(shapes: readonly CallValue[], regs: readonly Reg[]): CallValue[] {
  let next = 0;
  return shapes.map((shape) => ({ ...shape, parts: shape.parts.map((part) => ({ ...part, reg: regs[next++] })) }));
}
