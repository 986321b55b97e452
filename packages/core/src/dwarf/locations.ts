// The expressions by which a debugger finds a variable. The frame base is always the canonical frame address.
import { framePointers, needsRealignment } from '../contracts/frame-lowering.js';
import { Expr } from '../contracts/mc-symbols.js';
import type { DebugOperation, VariablePiece } from '../ir/debug-info.js';
import type { FrameObject } from '../ir/frame.js';
import type { MachineFunction } from '../ir/function.js';
import type { Reg } from '../ir/register.js';
import type { GlobalVariable } from '../ir/symbols.js';
import type { Contents } from './contents.js';
import type { DwarfFile } from './file.js';
import { OPERATIONS, Op } from './names.js';
import type { Holder } from './value-tracker.js';

/** Returns false, and adds nothing, if one is unknown. */
export function addOperations({ bytes }: Contents, operations: readonly DebugOperation[]): boolean {
  if (!operations.every(([name]) => OPERATIONS.has(name))) return false;
  for (const [name, ...operands] of operations) {
    bytes.integer(1, OPERATIONS.get(name) ?? 0);
    for (const operand of operands) {
      if (name === 'deref_size' || name === 'pick') bytes.integer(1, operand);
      else bytes.variable(operand, name === 'consts');
    }
  }
  return true;
}

const startOf = ({ fragment }: VariablePiece): number => fragment?.offset ?? 0;

/** For globals, or for the variables of one function. Each method gives nothing where it cannot say. */
export class Locator {
  constructor(
    private readonly file: DwarfFile,
    private readonly fn?: MachineFunction,
  ) {}

  variable(pieces: readonly VariablePiece[]): Contents | undefined {
    const whole = pieces.find(({ fragment }) => !fragment);
    if (whole) return this.piece(whole);
    const all = this.file.createContents();
    let reached = 0;
    for (const piece of pieces.toSorted((a, b) => startOf(a) - startOf(b))) {
      const [offset, size] = [startOf(piece), piece.fragment?.size ?? 0];
      const expression = offset < reached ? undefined : this.piece(piece);
      if (!expression) continue;
      // A piece with no expression is a gap.
      if (offset > reached) endPiece(all, offset - reached);
      all.append(expression);
      endPiece(all, size);
      reached = offset + size;
    }
    return reached > 0 ? all : undefined;
  }

  /** `holder` is where a base that started in a register is for now. */
  piece({ base, operations, isValue }: VariablePiece, holder?: Holder): Contents | undefined {
    const expression = this.file.createContents();
    const { bytes } = expression;
    if (base?.kind === 'constant' && base.size > this.file.wordSize) {
      bytes.integer(1, Op.implicitValue).variable(base.size, false).integer(base.size, base.bits);
      return isValue && operations.length === 0 ? expression : undefined;
    }
    if (!this.addBase(expression, base, holder) || !addOperations(expression, operations)) return undefined;
    if (isValue) bytes.integer(1, Op.stackValue);
    return expression;
  }

  private addBase(expression: Contents, base: VariablePiece['base'], holder: Holder | undefined): boolean {
    switch (base?.kind) {
      case undefined:
        return true;
      case 'constant':
        return addOperations(expression, [['constu', base.bits]]);
      case 'variable':
        return this.addGlobal(expression, base);
      case 'frame-object':
        return this.addObject(expression, base);
      case 'register':
        if (typeof holder !== 'object') return holder !== undefined && this.addRegister(expression, holder, 0);
        return this.addObject(expression, holder) && addOperations(expression, [['deref_size', holder.size]]);
    }
  }

  private addRegister({ bytes }: Contents, reg: Reg, offset: number): boolean {
    const { dwarf } = this.file.module.machine.target.registers.info(reg);
    if (dwarf !== undefined) bytes.integer(1, Op.fromRegister).variable(dwarf, false).variable(offset, true);
    return dwarf !== undefined;
  }

  private addObject(expression: Contents, { offset, isFixed }: FrameObject): boolean {
    const { fn } = this;
    if (!fn) return false;
    if (isFixed || !needsRealignment(fn)) {
      expression.bytes.integer(1, Op.fromFrameBase).variable(offset, true);
      return true;
    }
    // Realignment leaves a gap of unknown size above the objects.
    const pointers = framePointers(fn);
    return this.addRegister(expression, pointers.at(2) ?? pointers[0], offset + fn.frame.stackSize);
  }

  private addGlobal(expression: Contents, variable: GlobalVariable): boolean {
    const { module, output, wordSize } = this.file;
    const { target, dataLayout } = module.machine;
    const isKept = module.globals.get(variable.name) === variable && output.defines(variable);
    if (!isKept || dataLayout.pointerType(variable.addressSpace).bytes !== wordSize) return false;
    const symbol = output.symbolOf(variable);
    if (!variable.threadLocal) {
      expression.bytes.integer(1, Op.address);
      expression.address(wordSize, new Expr(symbol));
      return true;
    }
    const offset = target.objectFormat ? undefined : target.elf?.threadLocalOffset;
    if (!offset) return false;
    expression.bytes.integer(1, wordSize === 4 ? Op.constant4 : Op.constant8);
    expression.address(wordSize, new Expr(symbol, offset.bias, offset.modifier)).bytes.integer(1, Op.threadAddress);
    return true;
  }
}

function endPiece({ bytes }: Contents, bits: number): void {
  if (bits % 8 === 0) bytes.integer(1, Op.piece).variable(bits / 8, false);
  else bytes.integer(1, Op.bitPiece).variable(bits, false).variable(0, false);
}
