// Questions about abstract calls.
import { signatureOf } from '../../calls/abstract.js';
import type { CallValue, ValuePart } from '../../contracts/call-lowering.js';
import type { MachineFunction } from '../../ir/function.js';
import { Pseudo } from '../../ir/generic-opcodes.js';
import type { Instr } from '../../ir/instr.js';
import type { GlobalFunction } from '../../ir/symbols.js';

export const isAbstract = (fn: MachineFunction): boolean => fn.firstBlock?.first?.opcode === Pseudo.ABSTRACT_ENTRY;

export const isCall = (mi: Instr): boolean => mi.opcode === Pseudo.ABSTRACT_CALL;

/** The ABSTRACT_ENTRY, which always comes first. */
export const entryOf = (fn: MachineFunction): Instr => fn.entry.first as Instr;

export function calleeOf(call: Instr): GlobalFunction | undefined {
  const symbol = call.objectIf(call.numDefs, 'symbol')?.symbol;
  return symbol?.kind === 'function' ? symbol : undefined;
}

/** The value of an attribute of the call, or else of the function that it names. */
export const callAttribute = (call: Instr, name: string): string | undefined =>
  signatureOf(call).attributes?.get(name) ?? calleeOf(call)?.attributes.get(name);

export const callHas = (call: Instr, name: string): boolean => callAttribute(call, name) !== undefined;

/** Whether a convention, which sees more than their types, would put them in registers of one kind. */
export const areOfOneKind = (a: ValuePart, b: ValuePart): boolean =>
  a.isFloat === b.isFloat && !a.isOneLane === !b.isOneLane;

const travelAlike = (a: CallValue, b: CallValue): boolean =>
  a.byValue?.size === b.byValue?.size &&
  !a.inRegister === !b.inRegister &&
  a.parts.length === b.parts.length &&
  a.parts.every((part, i) => part.type === b.parts[i].type && areOfOneKind(part, b.parts[i]));

/** Old C calls functions with the wrong arguments. What happens then is left to the convention. */
export function fitsEntry(call: Instr, entry: Instr): boolean {
  const [given, taken] = [signatureOf(call), signatureOf(entry)];
  return (
    given.callingConvention === taken.callingConvention &&
    given.args.length === taken.args.length &&
    given.args.every((arg, i) => travelAlike(arg, taken.args[i])) &&
    (!given.result || (taken.result !== undefined && travelAlike(given.result, taken.result)))
  );
}

export function callsIn(fn: MachineFunction): Instr[] {
  const calls: Instr[] = [];
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let mi = block.first; mi; mi = mi.next) if (isCall(mi)) calls.push(mi);
  }
  return calls;
}

/** Its code reaches into its frame, or its caller's, by other means than frame objects of a fixed size. */
export function dependsOnFrame(fn: MachineFunction): boolean {
  const { frame, properties } = fn;
  const isExposed = frame.frameAddressTaken || frame.returnAddressTaken || properties.exposesReturnsTwice;
  return isExposed || frame.hasVariableSizedObjects || signatureOf(entryOf(fn)).variadic;
}
