// What a target adds to the MIR format.
import type { GiselError } from '../diagnostics.js';
import type { MachineFunction } from '../ir/function.js';
import type { SubRegIndex } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

/** A value in a function's YAML document. Registers are strings such as '$r0'. */
export type MirValue = string | number | boolean | readonly MirValue[] | MirFields;

export interface MirFields {
  readonly [key: string]: MirValue | undefined;
}

export interface MirDialect {
  /** The names that `target-flags(...)` takes, which become `SymbolRef.flag`. If this is not given, any name is read. */
  readonly operandFlags?: readonly string[];
  /** Likewise the quoted flags of memory operands, which become `MemOperand.targetFlags`. */
  readonly memoryFlags?: readonly string[];
  /** Memory flags that LLVM lacks. They are printed in a comment after the operand, so that llc reads the file. */
  readonly privateMemoryFlags?: readonly string[];
  /** Where constant pools, jump tables and the global offset table are. By default 0. */
  readonly constantAddressSpace?: number;
  /** The `kind` of a jump table in position-independent code. By default 'label-difference32'. */
  readonly relativeJumpTables?: string;
  /** The sub-register index that older files give as a number. */
  numberedSubRegister?(number: number): SubRegIndex | undefined;
  /** The name of a register in call frame information, where that is not its own. */
  cfiRegisterName?(reg: Reg): string | undefined;
  /**
   * Takes in `machineFunctionInfo`, once the body is read. `fields` is undefined if the document has no such key.
   * `error` makes an error that points at one of the fields.
   */
  readFunctionInfo?(
    fn: MachineFunction,
    fields: MirFields | undefined,
    error: (key: string, message: string) => GiselError,
  ): void;
  /** The `machineFunctionInfo` to print, given the one that was read, if any. By default that is printed back. */
  writeFunctionInfo?(fn: MachineFunction, read: MirFields | undefined): MirFields;
  /** Fields that LLVM lacks. They are printed in a comment, and `readFunctionInfo` gets them with the others. */
  writePrivateFields?(fn: MachineFunction): MirFields | undefined;
}
