/**
 * Translates a statement of inline assembly. Each operand becomes a constant if it may, or else registers, or else an
 * address in a register. Values are copied in and out of registers that have their classes from the start, so no later
 * stage needs to know of constraints.
 */
import {
  type Builder,
  G,
  type GiselError,
  LLT,
  MemFlag,
  MemOperand,
  Pseudo,
  type Reg,
  SymbolRef,
  isPhysical,
} from '@gisel/core';
import { GroupKind, type InlineAssemblyRules, type OperandGroup, buildInlineAssembly } from '@gisel/core/target';
import { type AssemblyOperand, type AssemblyStatement, registerPool } from '@gisel/core/target';
import type { IRType } from '../model/types.js';
import type { InlineAssembly, Instruction, Value } from '../model/values.js';
import { type Constraint, readConstraints } from './constraints.js';
import { evaluate } from './data.js';
import { NOTHING, type Result, type Rule, type Translator } from './translator.js';

const MEMORY_CODES = ['m', 'o'];
/** Clobbers that name no register. */
const STATES = ['{memory}', '{cc}'];

/** A constraint with its argument, which a result and a clobber lack, and the type of what it passes. */
interface Operand extends Constraint, AssemblyOperand {
  readonly argument: Value | undefined;
}

const REFERENCE = /\$\$|\$(\d+)|\$\{(\d+)(?::\w+)?\}/g;

export function translateAssembly(t: Translator, call: Instruction, assembly: InlineAssembly, b: Builder): Result {
  const results = buildStatement(t, call, assembly, b).receiveOutputs();
  return call.type.kind === 'void' ? NOTHING : results;
}

/** Each way out gets a block of its own, which takes the outputs from their registers. */
export const translateAssemblyGoto: Rule = (t, call, b) => {
  const callee = call.operands.at(-1);
  if (callee?.kind !== 'asm') throw t.error('only inline assembly can be the callee of a callbr');
  if (t.fn.machine.target.registerUsage?.lanes) throw t.error("'asm goto' is not supported where lanes may diverge");
  const statement = buildStatement(t, call, callee.value, b);
  const from = b.block;
  let previous = from;
  const exits = call.targets.map(() => (previous = t.createBlock(previous)));
  if (exits.length > 1) b.insert(Pseudo.INLINEASM_EDGES, exits.slice(1));
  const results = exits.map((exit, i) => {
    from.addSuccessor(exit);
    for (const reg of statement.outputRegisters) exit.addLiveIn(reg);
    b.at(exit);
    const outputs = statement.receiveOutputs();
    b.branch(t.block(call.targets[i]));
    exit.addSuccessor(t.block(call.targets[i]));
    return outputs;
  });
  results[0].forEach((_, n) => t.edgeValues.push(new Map(exits.map((exit, i) => [exit, results[i][n]]))));
  return call.type.kind === 'void' ? NOTHING : results[0];
};

function buildStatement(t: Translator, call: Instruction, assembly: InlineAssembly, b: Builder): Statement {
  const all = matchOperands(t, call, assembly);
  const [operands, labels] = [all.filter(({ isLabel }) => !isLabel), all.filter(({ isLabel }) => isLabel)];
  if (labels.length !== Math.max(0, call.targets.length - 1))
    throw t.error('inline assembly needs a label constraint for each block that it may jump to');
  const order = [...operands.filter(({ role }) => role !== 'clobber'), ...labels];
  const renumber = (reference: string): string =>
    reference.replace(/\d+/, (n) => (Number(n) < order.length ? String(order.indexOf(all[Number(n)])) : n));
  const mayJump = call.opcode === 'callbr';
  const text: AssemblyStatement = {
    template: mayJump ? assembly.template.replace(REFERENCE, renumber) : assembly.template,
    isIntelDialect: assembly.isIntelDialect,
    mayJump,
    operands,
    respell(n, spell) {
      this.template = this.template.replace(REFERENCE, (reference, bare?: string, braced?: string) =>
        Number(bare ?? braced) === n ? spell(reference) : reference,
      );
    },
    error: (message) => t.error(message),
  };
  t.fn.machine.target.inlineAssembly?.rewrite?.(text);
  if (text.isIntelDialect && hasCode(text.template))
    throw t.error("inline assembly in Intel's syntax is not supported by this target");
  const statement = new Statement(t, b, operands, mayJump);
  statement.build(text.template, assembly.sideEffects);
  return statement;
}

const hasCode = (template: string): boolean => template.trim() !== '';

function matchOperands(t: Translator, call: Instruction, assembly: InlineAssembly): Operand[] {
  const leaves = call.type.kind === 'void' ? [] : t.layouts.leaves(call.type);
  const typeOf = (type: IRType | undefined): LLT | undefined =>
    !type || type.isAggregate ? undefined : t.layouts.registerType(type);
  let [results, args] = [0, 0];
  const operands = readConstraints(t, assembly).map((constraint): Operand => {
    const { role, isIndirect } = constraint;
    const inMemory = constraint.codes.some((code) => MEMORY_CODES.includes(code));
    const place = inMemory && (isIndirect || constraint.codes.length === 1) ? 'memory' : 'register';
    const bare: Operand = { ...constraint, place, argument: undefined, type: undefined, addressSpace: undefined };
    if (role === 'clobber' || constraint.isLabel) return bare;
    if (role === 'output' && !isIndirect) return { ...bare, type: leaves.at(results++)?.type };
    const pointee = call.call?.argumentAttributes.at(args)?.type;
    const argument = call.operands.at(args++);
    // Before LLVM 15, a label is an argument.
    if (argument?.kind === 'blockaddress' && call.targets.some(({ name }, i) => i > 0 && name === argument.value.block))
      return { ...bare, isLabel: true };
    const addressSpace = isIndirect && argument?.type.kind === 'pointer' ? t.typeOf(argument).addressSpace : undefined;
    const isConstant = argument && !isIndirect && constantFor(t, constraint.codes, argument) !== undefined;
    const type = typeOf(isIndirect ? pointee : argument?.type);
    return { ...constraint, place: isConstant ? 'constant' : place, argument, addressSpace, type };
  });
  const lacksAddress = operands.some(({ isIndirect, argument }) => isIndirect && argument?.type.kind !== 'pointer');
  if (args !== call.operands.length - 1 || results !== leaves.length || lacksAddress) {
    throw t.error('the constraints of this inline assembly do not match its arguments and results');
  }
  return operands;
}

function constantFor(t: Translator, codes: readonly string[], argument: Value): bigint | SymbolRef | undefined {
  const { kind, type } = argument;
  const rules = t.fn.machine.target.inlineAssembly;
  if (kind === 'local' || !['integer', 'pointer'].includes(type.kind)) return undefined;
  const { bits } = t.typeOf(argument);
  const takesSymbol = codes.includes('i') || (codes.includes('s') && !rules?.classes.s);
  // An address is left to a register if there is the choice: not every one is known at link time.
  const isNumber = kind === 'integer' || kind === 'zero';
  const isCallee = codes.includes('X') && kind === 'global' && argument.value.kind === 'function';
  if (bits > 64 || !(isNumber || isCallee || (takesSymbol && !codes.includes('r')))) return undefined;
  const { symbol, base, offset } = evaluate(t.context, argument);
  if (base) return undefined;
  const value = bits === 1 ? offset : BigInt.asIntN(bits, offset);
  if (symbol) return new SymbolRef(symbol, Number(value));
  const fits = (number: bigint): boolean =>
    codes.some((code) => code === 'i' || code === 'n' || !!rules?.immediates?.[code]?.(Number(number)));
  // The IR does not say whether it is signed.
  return [value, BigInt.asUintN(bits, value)].find(fits);
}

class Statement {
  private readonly rules: InlineAssemblyRules | undefined;
  private readonly groups: OperandGroup[] = [];
  /** They are made last, so that nothing comes between a named register and the statement. */
  private readonly inputCopies: [to: Reg, from: Reg][] = [];
  /** The addresses of the results that the template leaves in memory. */
  private readonly resultSlots = new Map<Operand, Reg>();

  constructor(
    private readonly t: Translator,
    private readonly b: Builder,
    private readonly operands: readonly Operand[],
    private readonly mayJump: boolean,
  ) {
    this.rules = t.fn.machine.target.inlineAssembly;
  }

  build(template: string, sideEffects: boolean): void {
    const { t, b, operands, groups } = this;
    for (const operand of operands) if (operand.role !== 'clobber') groups.push(this.groupFor(operand));
    for (const operand of operands) if (operand.role === 'clobber') this.addClobber(operand);
    // Whatever its constraints say, as in GCC.
    const flags = t.fn.machine.target.flags?.register;
    if (flags !== undefined) this.clobber([flags]);
    for (const [to, from] of this.inputCopies) b.insert(G.COPY, [to, from]);
    const touchesMemory =
      groups.some(({ kind }) => kind === GroupKind.Memory) ||
      operands.some(({ isIndirect, codes }) => isIndirect || codes[0] === '{memory}');
    const settled = groups.map((group) => this.withoutConflict(group));
    buildInlineAssembly(b, template, { sideEffects, touchesMemory }, settled);
  }

  get outputRegisters(): Reg[] {
    return this.groups.flatMap(({ kind, operands }) =>
      kind === GroupKind.Output || kind === GroupKind.EarlyOutput ? (operands as Reg[]) : [],
    );
  }

  /** Returns the results, and stores the outputs that have addresses. */
  receiveOutputs(): Reg[] {
    const { t, b, operands, groups } = this;
    const outputs = operands
      .filter(({ role }) => role !== 'clobber')
      .flatMap((operand, i) => {
        const { role, type, argument } = operand;
        const slot = this.resultSlots.get(operand);
        if (role !== 'output' || !type || (groups[i].kind === GroupKind.Memory && slot === undefined)) return [];
        const regs = slot === undefined ? (groups[i].operands as Reg[]) : [];
        const pieces = regs.map((reg) => b.insert(G.COPY, [this.pieceType(type, reg), reg]).reg(0));
        return [{ type, argument, slot, pieces }];
      });
    return outputs.flatMap(({ type, argument, slot, pieces }) => {
      const value = slot === undefined ? this.join(type, pieces) : this.load(type, slot);
      if (argument) this.store(value, t.reg(argument));
      return argument ? [] : [value];
    });
  }

  private groupFor(operand: Operand): OperandGroup {
    const { t } = this;
    const { role, codes, argument, type, isIndirect, isEarly } = operand;
    const allowsMemory = codes.some((code) => MEMORY_CODES.includes(code) || this.rules?.memory?.includes(code));
    // Only a register can be given a value by an input that has no address.
    const given = this.operands.find((other) => !other.isIndirect && other.codes[0] === String(this.groups.length));
    const sharesMemory = /^\d/.test(codes[0]) && this.groups.at(Number(codes[0]))?.kind === GroupKind.Memory;
    if (argument && isIndirect && (allowsMemory || sharesMemory) && !(given && this.registersFor(operand))) {
      return this.inMemory(operand, t.reg(argument));
    }
    if (!argument && type && codes.every((code) => MEMORY_CODES.includes(code))) {
      const slot = this.slotFor(type);
      this.resultSlots.set(operand, slot);
      return this.inMemory(operand, slot);
    }
    if (role === 'output' || !argument) {
      const widest = type && given?.type && given.type.bits > type.bits ? { ...operand, type: given.type } : operand;
      const regs = this.needRegisters(widest);
      return {
        kind: isEarly ? GroupKind.EarlyOutput : GroupKind.Output,
        operands: this.mayJump ? this.fix(regs) : regs,
      };
    }
    const constant = isIndirect ? undefined : constantFor(t, codes, argument);
    if (constant !== undefined) return { kind: GroupKind.Immediate, operands: [constant] };
    if (!type) throw this.unsuited(operand);
    const value = isIndirect ? this.load(type, t.reg(argument)) : t.reg(argument);
    if (/^\d/.test(codes[0])) return this.sharing(operand, Number(codes[0]), value);
    const regs = allowsMemory ? this.registersFor(operand) : this.needRegisters(operand);
    if (regs) return { kind: GroupKind.Input, operands: this.fill(regs, value) };
    const address = this.slotFor(type);
    this.store(value, address);
    return this.inMemory(operand, address);
  }

  /** Nothing can come between a statement and its jumps, as a spill of an output would: so each gets a register now. */
  private fix(regs: readonly Reg[]): Reg[] {
    const { fn } = this.t;
    const { registers, frame } = fn.machine.target;
    const named = this.operands.flatMap(({ codes, role, type }) =>
      codes.flatMap((code) =>
        code.startsWith('{') && !STATES.includes(code)
          ? this.named(code, role === 'clobber' ? 0 : (type?.bits ?? 0))
          : [],
      ),
    );
    const taken = [...named, ...this.outputRegisters, ...(frame ? [frame.framePointer, frame.basePointer] : [])];
    return regs.map((reg) => {
      const regClass = fn.regs.regClass(reg);
      if (!regClass) return reg;
      const { order } = registerPool(fn).candidates(regClass);
      const free = order.find((each) => !taken.some((other) => registers.overlap(each, other)));
      if (free === undefined) throw this.t.error('this inline assembly needs more registers than there are');
      taken.push(free);
      return free;
    });
  }

  private slotFor(type: LLT): Reg {
    const { frame, machine } = this.t.fn;
    const slot = frame.createObject(type.bytes, machine.dataLayout.alignOf(type).abi);
    return this.b.insert(G.FRAME_INDEX, [machine.dataLayout.allocaPointer, slot]).reg(0);
  }

  private sharing(operand: Operand, index: number, value: Reg): OperandGroup {
    const { regs } = this.t.fn;
    const output = this.operands.at(index)?.role === 'output' ? this.groups.at(index) : undefined;
    const isFirst = this.operands.find(({ codes }) => codes[0] === operand.codes[0]) === operand;
    if (!output || !isFirst) throw this.t.error(`the constraint '${operand.text}' names no output that it can share`);
    if (output.kind === GroupKind.Memory) throw this.unsuited(operand);
    const shared = output.operands as Reg[];
    if (regs.type(value).bits > shared.length * this.bitsOf(shared[0])) throw this.unsuited(operand);
    if (isPhysical(shared[0])) return { kind: GroupKind.Input, operands: this.fill(shared, value) };
    const own = shared.map((reg) => regs.clone(reg));
    return { kind: GroupKind.Input, operands: this.fill(own, value), tiedTo: index };
  }

  private inMemory(operand: Operand, address: Reg): OperandGroup {
    const regs = this.needRegisters({ ...operand, codes: ['r'], type: this.b.typeOf(address) });
    return { kind: GroupKind.Memory, operands: this.fill(regs, address) };
  }

  private addClobber({ codes: [code] }: Operand): void {
    if (!STATES.includes(code)) this.clobber(this.named(code, 0));
  }

  private clobber(regs: readonly Reg[]): void {
    const { groups } = this;
    const operands = regs.filter(
      (reg) => !groups.some((group) => group.kind === GroupKind.Clobber && group.operands.includes(reg)),
    );
    if (operands.length > 0) groups.push({ kind: GroupKind.Clobber, operands });
  }

  /** A named register that is an input too cannot also be written before the inputs are read. */
  private withoutConflict(group: OperandGroup): OperandGroup {
    const { registers } = this.t.fn.machine.target;
    const isRead = (reg: OperandGroup['operands'][number]): boolean =>
      typeof reg === 'number' &&
      isPhysical(reg) &&
      this.inputCopies.some(([input]) => isPhysical(input) && registers.overlap(input, reg));
    const isEarly = group.kind === GroupKind.EarlyOutput || group.kind === GroupKind.Clobber;
    return isEarly && group.operands.some(isRead) ? { ...group, kind: GroupKind.Output } : group;
  }

  /** New ones, or those that it names. */
  private registersFor({ codes, type }: Operand): readonly Reg[] | undefined {
    const { rules, t } = this;
    if (!type || (type.isVector && type.element.isPointer)) return undefined;
    for (const code of codes) {
      if (code.startsWith('{')) return this.named(code, type.bits);
      const regClass = rules && code in rules.classes ? rules.classes[code](type.bits, t.fn.subtarget) : undefined;
      if (!regClass) continue;
      return Array.from({ length: Math.ceil(type.bits / regClass.bits) }, () => t.fn.regs.createInClass(regClass));
    }
    return undefined;
  }

  private needRegisters(operand: Operand): readonly Reg[] {
    const regs = this.registersFor(operand);
    if (!regs) throw this.unsuited(operand);
    return regs;
  }

  private named(code: string, bits: number): readonly Reg[] {
    const name = code.slice(1, -1);
    const regs = this.rules?.named(name, bits, this.t.fn.subtarget);
    if (regs) return regs;
    throw this.t.error(
      `inline assembly cannot ${bits > 0 ? `pass ${bits} bits in` : 'clobber'} the register '${name}'`,
    );
  }

  private unsuited({ text, codes, argument }: Operand): GiselError {
    const { classes = {}, immediates = {}, memory = [] } = this.rules ?? {};
    const known = [...Object.keys({ ...classes, ...immediates }), ...memory, ...MEMORY_CODES, 'i', 'n', 's'];
    const isKnown = codes.some((code) => known.includes(code) || /^[{\d]/.test(code));
    const problem = isKnown
      ? `does not suit ${argument ? `this ${argument.type.name}` : 'its result'}`
      : 'is not supported';
    return this.t.error(`the constraint '${text}' of this inline assembly ${problem}`);
  }

  private bitsOf(reg: Reg): number {
    const { regs, machine } = this.t.fn;
    return (regs.regClass(reg) ?? machine.target.registers.info(reg)).bits;
  }

  /** The type in which `reg` holds a value, or a part of one. Short vectors are not legal everywhere. */
  private pieceType(type: LLT, reg: Reg): LLT {
    const { regs, machine } = this.t.fn;
    const regClass = regs.regClass(reg) ?? machine.target.registers.smallestClassOf(reg);
    const bits = regClass?.holds?.includes(type.bits) ? type.bits : this.bitsOf(reg);
    return type.bits === bits && (type.isPointer || (bits > 64 && type.elementBits >= 8)) ? type : LLT.scalar(bits);
  }

  private fill(regs: readonly Reg[], value: Reg): readonly Reg[] {
    const { b } = this;
    const type = b.typeOf(value);
    const piece = this.pieceType(type, regs[0]);
    if (piece !== type || regs.length > 1) {
      // 64-bit machines keep a word sign-extended.
      const extension = type.bits === 1 ? G.ZEXT : type.bits === 32 ? G.SEXT : G.ANYEXT;
      value = b.resize(extension, LLT.scalar(piece.bits * regs.length), b.cast(LLT.scalar(type.bits), value));
    }
    const pieces = regs.length > 1 ? this.inMemoryOrder(b.unmerge(LLT.scalar(piece.bits), value)) : [value];
    regs.forEach((reg, i) => this.inputCopies.push([reg, pieces[i]]));
    return regs;
  }

  private join(type: LLT, pieces: Reg[]): Reg {
    const { b } = this;
    const piece = b.typeOf(pieces[0]);
    if (piece === type) return pieces[0];
    const whole =
      pieces.length > 1 ? b.merge(LLT.scalar(piece.bits * pieces.length), this.inMemoryOrder(pieces)) : pieces[0];
    return b.cast(type, b.resize(G.ANYEXT, LLT.scalar(type.bits), whole));
  }

  private inMemoryOrder(pieces: Reg[]): Reg[] {
    return this.t.fn.machine.dataLayout.isBigEndian ? pieces.toReversed() : pieces;
  }

  private load(type: LLT, address: Reg): Reg {
    return this.b.load(type, address, accessTo(type, MemFlag.Load, this.b.typeOf(address)));
  }

  private store(value: Reg, address: Reg): void {
    const { b } = this;
    b.store(value, address, accessTo(b.typeOf(value), MemFlag.Store, b.typeOf(address)));
  }
}

/** A constraint promises no alignment. */
const accessTo = (type: LLT, flags: number, { addressSpace }: LLT): MemOperand =>
  new MemOperand({ flags, type, baseAlign: 1, addressSpace });
