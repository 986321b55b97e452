import { NO_POSITION, type Position } from '../diagnostics.js';
import { shortList } from '../support/lists.js';
import type { Block } from './block.js';
import type { DebugLocation } from './debug-info.js';
import type { MachineFunction } from './function.js';
import type { LLT } from './llt.js';
import type { MemOperand } from './memory.js';
import type { Opcode } from './opcode.js';
import { type ObjectOperand, type OperandKind, type OperandOfKind, sameObjectOperand } from './operand.js';
import type { SubRegIndex } from './register-file.js';
import { FIRST_VIRTUAL, NO_REG, type Reg, RegFlag } from './register.js';

/** Combine with `|`. */
export enum InstrFlag {
  FrameSetup = 0x1,
  FrameDestroy = 0x2,
  NoNaNs = 0x4,
  NoInfs = 0x8,
  NoSignedZeros = 0x10,
  AllowReciprocal = 0x20,
  Contract = 0x40,
  ApproximateFunctions = 0x80,
  Reassociate = 0x100,
  NoUnsignedWrap = 0x200,
  NoSignedWrap = 0x400,
  Exact = 0x800,
  NoFloatExceptions = 0x1000,
  NoMerge = 0x2000,
  Unpredictable = 0x4000,
  NoConvergent = 0x8000,
  NonNegative = 0x10000,
  Disjoint = 0x20000,
  NoUnsignedSignedWrap = 0x40000,
  SameSign = 0x80000,
  InBounds = 0x100000,
  /** In one bundle with the instruction before it. */
  Bundled = 0x200000,
  /** A copy that brings a value into a part of the function that will set up the frame. It is never coalesced. */
  FrameBoundary = 0x400000,
}

/** The promises about integers that make a result poison if they are broken. */
export const POISON_FLAGS =
  InstrFlag.NoUnsignedWrap |
  InstrFlag.NoSignedWrap |
  InstrFlag.NoUnsignedSignedWrap |
  InstrFlag.InBounds |
  InstrFlag.Exact |
  InstrFlag.Disjoint |
  InstrFlag.NonNegative |
  InstrFlag.SameSign;

/**
 * An operand as it is stored. A number is a register and its flags, or, if odd, a small immediate;
 * a bigint is a large one.
 * @internal
 */
export type Packed = number | bigint | ObjectOperand;

const REG_SHIFT = 8;
const PACKED_FLAGS = 0xfe;
const SMALL = 2 ** 29;

/** @internal */
export const packReg = (reg: Reg, flags: number): number => (reg << REG_SHIFT) | (flags & PACKED_FLAGS);

/** @internal */
export const unpackReg = (operand: number): Reg => operand >> REG_SHIFT;

/** @internal */
export function packImm(value: number | bigint): Packed {
  const number = typeof value === 'number' ? value : Number(value);
  return Math.abs(number) < SMALL ? (number << 1) | 1 : BigInt(value);
}

const holdsReg = (operand: Packed): operand is number => typeof operand === 'number' && (operand & 1) === 0;

const holdsVirtual = (operand: Packed): operand is number =>
  typeof operand === 'number' && (operand & 1) === 0 && operand >= FIRST_VIRTUAL << REG_SHIFT;

/** What few operands have, and so is kept apart. */
interface Rare {
  readonly subReg?: SubRegIndex;
  /** On a source: the index of the result that it is tied to. */
  readonly tiedDef?: number;
  readonly internal?: boolean;
}

/** @internal What the operands of an instruction become in a copy of it. */
export interface OperandMap {
  reg(reg: Reg): Reg;
  object(operand: ObjectOperand): ObjectOperand;
}

/** @internal */
export function mapOperand(operand: Packed, map: OperandMap): Packed {
  if (typeof operand === 'object') return map.object(operand);
  return holdsReg(operand) ? packReg(map.reg(unpackReg(operand)), operand) : operand;
}

const NO_MEMORY: readonly MemOperand[] = [];

/**
 * One machine instruction, generic or not. Operands are reached by index, results first. Every change goes through a
 * method, which keeps use lists right and tells the function's observer. A `Builder` makes instructions.
 */
export class Instr {
  prev: Instr | undefined = undefined;
  next: Instr | undefined = undefined;
  /** Once erased it keeps its operands and neighbours, so a walk may go on from it. */
  erased = false;
  memory: readonly MemOperand[] = NO_MEMORY;
  position: Position = NO_POSITION;
  debugLocation: DebugLocation | undefined = undefined;
  /** @internal Free for the running pass, which must not trust what it finds here. */
  scratch = 0;
  /** @internal Increases along the block where it is not 0. */
  order = 0;
  /** @internal Lets a use list see that it has named this instruction already. */
  lastVisit = 0;
  private rare: (Rare | undefined)[] | undefined = undefined;

  /** @internal */
  constructor(
    public opcode: Opcode,
    private operands: Packed[],
    /** `InstrFlag`s. */
    public flags: number,
    public block: Block,
  ) {}

  get fn(): MachineFunction {
    return this.block.fn;
  }

  get numOperands(): number {
    return this.operands.length;
  }

  /** How many operands come before the implicit ones. */
  get numExplicit(): number {
    let count = this.operands.length;
    while (count > 0 && this.hasRegFlag(count - 1, RegFlag.Implicit)) count--;
    return count;
  }

  /** How many explicit results there are. */
  get numDefs(): number {
    if (!this.opcode.isVariadic) return this.opcode.numDefs;
    let count = 0;
    while (count < this.operands.length && this.isDef(count) && !this.hasRegFlag(count, RegFlag.Implicit)) count++;
    return count;
  }

  /** The access of a load, store or atomic. */
  get mem(): MemOperand {
    if (this.memory.length === 0) throw this.fn.error(this, `${this.opcode.name} needs a memory operand`);
    return this.memory[0];
  }

  /** None of its memory operands is volatile or atomic. */
  get hasSimpleAccesses(): boolean {
    const { memory } = this;
    for (let i = 0; i < memory.length; i++) if (!memory[i].isSimple) return false;
    return true;
  }

  /** The name of the intrinsic that this calls, if it calls one. */
  get intrinsic(): string | undefined {
    return this.opcode.isVariadic ? this.objectIf(this.numDefs, 'intrinsic')?.name : undefined;
  }

  has(flag: InstrFlag): boolean {
    return (this.flags & flag) !== 0;
  }

  kind(i: number): OperandKind {
    const operand = this.operands[i];
    if (typeof operand === 'object') return operand.kind;
    return holdsReg(operand) ? 'reg' : 'imm';
  }

  isReg(i: number): boolean {
    return holdsReg(this.operands[i]);
  }

  isImm(i: number): boolean {
    const operand = this.operands[i];
    return typeof operand === 'number' ? (operand & 1) === 1 : typeof operand === 'bigint';
  }

  /** Operand `i` writes a register. */
  isDef(i: number): boolean {
    const operand = this.operands[i];
    return typeof operand === 'number' && (operand & 3) === 2;
  }

  /** Operand `i` reads a register. */
  isUse(i: number): boolean {
    const operand = this.operands[i];
    return typeof operand === 'number' && (operand & 3) === 0;
  }

  /** `NO_REG` for an operand of another kind. */
  reg(i: number): Reg {
    const operand = this.operands[i];
    return typeof operand === 'number' && (operand & 1) === 0 ? operand >> REG_SHIFT : NO_REG;
  }

  /** The registers of the operands from `start` up to `end`. */
  regs(start: number, end: number = this.operands.length): Reg[] {
    const regs: Reg[] = [];
    for (let i = start; i < end; i++) regs.push(this.reg(i));
    return regs;
  }

  /** The type of operand `i`, which must be a generic virtual register. */
  type(i: number): LLT {
    return this.block.fn.regs.type(this.reg(i));
  }

  /** `RegFlag`s. */
  regFlags(i: number): number {
    const operand = this.operands[i];
    if (!holdsReg(operand)) return 0;
    return (operand & PACKED_FLAGS) | (this.rare?.[i]?.internal ? RegFlag.Internal : 0);
  }

  hasRegFlag(i: number, flag: RegFlag): boolean {
    const operand = this.operands[i];
    return holdsReg(operand) && ((flag === RegFlag.Internal ? this.regFlags(i) : operand) & flag) !== 0;
  }

  subReg(i: number): SubRegIndex | undefined {
    return this.rare?.[i]?.subReg;
  }

  /** @internal False rules ties out, and is quicker to ask than `tiedDef` of every source. */
  get mayHaveTies(): boolean {
    return this.opcode.hasConstraints || this.rare !== undefined;
  }

  /** The index of the result that source `i` is tied to, or -1. */
  tiedDef(i: number): number {
    const { hasConstraints, operands } = this.opcode;
    const name = hasConstraints ? operands.at(i)?.tiedTo : undefined;
    return name === undefined ? (this.rare?.[i]?.tiedDef ?? -1) : this.opcode.operandIndex(name);
  }

  /** Rounded beyond 53 bits: there, use `bigImm`. */
  imm(i: number): number {
    const operand = this.operands[i];
    if (typeof operand === 'number' && operand & 1) return operand >> 1;
    if (typeof operand === 'bigint') return Number(operand);
    throw this.wrongKind(i, 'an immediate');
  }

  bigImm(i: number): bigint {
    const operand = this.operands[i];
    return typeof operand === 'bigint' ? operand : BigInt(this.imm(i));
  }

  /** Operand `i`, which must be of that kind. */
  object<Kind extends OperandKind>(i: number, kind: Kind): OperandOfKind<Kind> {
    const operand = this.objectIf(i, kind);
    if (!operand) throw this.wrongKind(i, `a ${kind}`);
    return operand;
  }

  objectIf<Kind extends OperandKind>(i: number, kind: Kind): OperandOfKind<Kind> | undefined {
    const operand = this.operands[i];
    return typeof operand === 'object' && operand.kind === kind ? (operand as OperandOfKind<Kind>) : undefined;
  }

  /** Operand `i` as a builder takes it: a register without its flags, an immediate as a bigint, or an object. */
  operand(i: number): Reg | bigint | ObjectOperand {
    const operand = this.operands[i];
    if (typeof operand !== 'number') return operand;
    return operand & 1 ? BigInt(operand >> 1) : operand >> REG_SHIFT;
  }

  /** Whether the two operands name the same thing, whatever their flags. */
  sameOperand(i: number, other: Instr, j: number): boolean {
    return this.holds(i, other.operands[j]) && this.subReg(i) === other.subReg(j);
  }

  /** @internal */
  holds(i: number, value: Packed): boolean {
    const operand = this.operands[i];
    if (typeof operand === 'object') return typeof value === 'object' && sameObjectOperand(operand, value);
    return holdsReg(operand) && holdsReg(value) ? operand >> REG_SHIFT === value >> REG_SHIFT : operand === value;
  }

  /** @internal */
  get packed(): readonly Packed[] {
    return this.operands;
  }

  reads(reg: Reg): boolean {
    for (let i = 0; i < this.operands.length; i++) if (this.isUse(i) && this.reg(i) === reg) return true;
    return false;
  }

  setOpcode(opcode: Opcode): this {
    this.fn.changing(this);
    this.opcode = opcode;
    this.fn.changed(this);
    return this;
  }

  /** Keeps the operand's flags and sub-register, if it was a register. */
  setReg(i: number, reg: Reg): this {
    const operand = this.operands[i];
    return this.replace(i, packReg(reg, holdsReg(operand) ? operand : 0));
  }

  /** @internal Like `setReg`, and adds `flags`; but for allocators, which discard the use lists and so skip their upkeep. */
  assignReg(i: number, reg: Reg, flags: number): void {
    this.operands[i] = packReg(reg, (this.operands[i] as number) | flags);
  }

  setImm(i: number, value: number | bigint): this {
    if (this.rare) this.rare[i] = undefined;
    return this.replace(i, packImm(value));
  }

  setObject(i: number, operand: ObjectOperand): this {
    if (this.rare) this.rare[i] = undefined;
    return this.replace(i, operand);
  }

  /** Any flag but `Def`, which an operand has for life. */
  setRegFlag(i: number, flag: RegFlag, on = true): this {
    if (flag === RegFlag.Internal) return this.setRare(i, { internal: on });
    const operand = this.operands[i];
    if (holdsReg(operand)) this.operands[i] = on ? operand | flag : operand & ~flag;
    return this;
  }

  setSubReg(i: number, subReg: SubRegIndex | undefined): this {
    return subReg === this.subReg(i) ? this : this.setRare(i, { subReg });
  }

  /** For ties that the opcode does not declare. */
  tie(def: number, use: number): this {
    return this.setRare(use, { tiedDef: def });
  }

  setMemory(...memory: MemOperand[]): this {
    this.fn.changing(this);
    this.memory = memory;
    this.fn.changed(this);
    return this;
  }

  /** An explicit operand goes before the implicit ones. */
  addReg(reg: Reg, flags = 0, subReg?: SubRegIndex): this {
    const at = flags & RegFlag.Implicit ? this.operands.length : this.numExplicit;
    this.insert(at, packReg(reg, flags));
    if (flags & RegFlag.Internal) this.setRare(at, { internal: true });
    return this.setSubReg(at, subReg);
  }

  addImm(value: number | bigint): this {
    return this.insert(this.numExplicit, packImm(value));
  }

  /** Makes `value` operand `i`, and moves the others along. */
  insertImm(i: number, value: number | bigint): this {
    return this.insert(i, packImm(value));
  }

  addObject(operand: ObjectOperand): this {
    return this.insert(this.numExplicit, operand);
  }

  /** Adds operand `i` of another instruction, with its flags and sub-register. */
  addOperandOf(other: Instr, i: number): this {
    if (other.isReg(i)) return this.addReg(other.reg(i), other.regFlags(i), other.subReg(i));
    return this.insert(this.numExplicit, other.operands[i]);
  }

  removeOperand(i: number): this {
    this.fn.changing(this);
    this.untrack(this.operands[i]);
    this.operands.splice(i, 1);
    this.rare?.splice(i, 1);
    this.fn.changed(this);
    return this;
  }

  erase(): void {
    if (this.erased) return;
    this.fn.observer?.erasing(this);
    this.erased = true;
    this.block.unlink(this);
    for (let i = 0; i < this.operands.length; i++) this.untrack(this.operands[i]);
  }

  /** Moves it before `before`, or else to the end of `block`. */
  moveTo(block: Block, before?: Instr): void {
    if (before === this) return;
    this.block.unlink(this);
    block.link(this, before);
  }

  /** @internal Takes all but the opcode, flags and operands from the instruction of which it is a copy. */
  takeDetails({ memory, position, debugLocation, rare }: Instr): this {
    this.memory = memory;
    this.position = position;
    this.debugLocation = debugLocation;
    this.rare = rare?.slice();
    return this;
  }

  /** @internal Enters a new instruction in the use lists. */
  trackOperands(): void {
    const { operands } = this;
    const { regs } = this.block.fn;
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (holdsVirtual(operand)) regs.track(operand >> REG_SHIFT, (operand & RegFlag.Def) !== 0, this);
    }
  }

  /** @internal */
  become(opcode: Opcode, operands: Packed[]): void {
    const { fn } = this.block;
    const old = this.operands;
    fn.changing(this);
    for (let i = 0; i < old.length; i++) if (i >= operands.length || old[i] !== operands[i]) this.untrack(old[i]);
    this.opcode = opcode;
    this.operands = operands;
    this.rare = undefined;
    for (let i = 0; i < operands.length; i++) if (i >= old.length || old[i] !== operands[i]) this.track(operands[i]);
    fn.changed(this);
  }

  private replace(i: number, operand: Packed): this {
    const { fn } = this.block;
    fn.changing(this);
    this.untrack(this.operands[i]);
    this.operands[i] = operand;
    this.track(operand);
    fn.changed(this);
    return this;
  }

  private insert(at: number, operand: Packed): this {
    if (at === this.operands.length) this.operands.push(operand);
    else this.operands.splice(at, 0, operand);
    this.rare?.splice(at, 0, undefined);
    this.track(operand);
    this.fn.changed(this);
    return this;
  }

  private track(operand: Packed): void {
    if (holdsVirtual(operand)) this.block.fn.regs.track(operand >> REG_SHIFT, (operand & RegFlag.Def) !== 0, this);
  }

  private untrack(operand: Packed): void {
    if (holdsVirtual(operand)) this.block.fn.regs.untrack(operand >> REG_SHIFT, (operand & RegFlag.Def) !== 0, this);
  }

  private setRare(i: number, changes: Rare): this {
    const rare = (this.rare ??= shortList());
    while (rare.length < this.operands.length) rare.push(undefined);
    const { subReg, tiedDef, internal } = { ...rare[i], ...changes };
    rare[i] = { subReg, tiedDef, internal };
    return this;
  }

  private wrongKind(i: number, expected: string): Error {
    return this.fn.error(this, `operand ${i} of ${this.opcode.name} must be ${expected}`);
  }
}
