// Wraps a trial in a function that takes its sources as arguments and returns its results, by the target's own
// calling convention, so that every stage meets it as it would in a program.
import {
  type Block,
  type Builder,
  type CallValue,
  FloatConstant,
  type FloatFormat,
  G,
  GlobalVariable,
  type Instr,
  type LLT,
  type Machine,
  type MachineFunction,
  MemFlag,
  MemOperand,
  type ModuleSource,
  type Operand,
  NO_REG,
  Ordering,
  type Reg,
  SymbolRef,
  floatFormatOfSize,
  s1,
  simpleValue,
  verifyFunction,
} from '@gisel/core';
import { alignUp } from '@gisel/core/target';
import { holdsFloats } from './forms.js';
import { startFunction } from './parts.js';
import type { Trial } from './trials.js';

const BLOCK_BYTES = 8;

/** The role of each operand, or the name of one that is no register. */
function operandNames({ opcode, types }: Trial): { names: string[]; numDefs: number } {
  const names = opcode.operands.map(({ role, name }) => role ?? `#${name}`);
  const repeat = (name: string, count: number): string[] =>
    new Array<string>(Math.max(1, Math.floor(count))).fill(name);
  if (opcode.isPhi) return { names: ['value', 'value', 'value'], numDefs: 1 };
  if (opcode.hasVariadicDefs) return { names: ['result', ...names], numDefs: 2 };
  if (!opcode.isVariadic) return { names, numDefs: opcode.numDefs };
  const count = opcode === G.BUILD_VECTOR_TRUNC ? types[0].lanes : types[0].bits / types[1].bits;
  return { names: ['result', ...repeat('source', count)], numDefs: 1 };
}

class TrialBuilder {
  readonly b: Builder;
  readonly args: CallValue[] = [];
  readonly results: CallValue[] = [];
  private readonly names: string[];
  private readonly regs: (Reg | undefined)[];

  constructor(
    machine: Machine,
    private readonly trial: Trial,
  ) {
    const { opcode, types, isUniform } = trial;
    this.b = startFunction(machine);
    const { names, numDefs } = operandNames(trial);
    this.names = names;
    this.regs = names.map((name, i) => {
      const role = opcode.roles.indexOf(name);
      if (role < 0 || (opcode === G.MEMCPY_INLINE && name === 'size')) return undefined;
      const reg = this.b.regOf(types[role]);
      const passed = simpleValue(this.b, reg, { isFloat: holdsFloats(opcode, role) });
      if (i < numDefs) this.results.push(passed);
      else this.args.push({ ...passed, inRegister: isUniform });
      return reg;
    });
    if (opcode.isPhi) this.args.push(simpleValue(this.b, this.b.regOf(s1)));
  }

  /** Leaves the builder where the function returns. */
  addBody(): void {
    const { b, regs, trial } = this;
    const { opcode } = trial;
    const { entry } = b.fn;
    if (opcode.isPhi) {
      const [result, first, second] = regs as Reg[];
      const [detour, exit] = [b.fn.createBlock(), b.fn.createBlock()];
      b.branchIf(this.args[2].parts[0].reg, exit);
      this.jump(detour, [exit]);
      this.jump(exit);
      b.insert(opcode, [result, first, entry, second, detour]);
      return;
    }
    const exit = opcode.isBranch || opcode === G.BLOCK_ADDR || opcode === G.JUMP_TABLE ? b.fn.createBlock() : entry;
    const mi = b.insert(
      opcode,
      this.names.map((name, i) => regs[i] ?? this.other(name, exit)),
    );
    this.addAccesses(mi);
    if (exit === entry) return;
    if (opcode.isBarrier) entry.addSuccessor(exit);
    else {
      this.jump(b.fn.createBlock(), opcode.isBranch ? [exit] : []);
      this.jump(exit);
    }
    b.at(exit);
  }

  private jump(target: Block, otherSuccessors: readonly Block[] = []): void {
    const { b } = this;
    for (const block of [...otherSuccessors, target]) b.block.addSuccessor(block);
    b.branch(target);
    b.at(target);
  }

  private other(name: string, exit: Block): Operand {
    const { b, trial } = this;
    const { opcode, types, constant = 0n, predicate } = trial;
    if (opcode === G.FENCE) return name === '#ordering' ? Ordering.SequentiallyConsistent : 1;
    switch (name) {
      case 'size':
        return b.constant(types[2], BLOCK_BYTES);
      case '#constant':
        if (opcode === G.CONSTANT) return BigInt.asIntN(types[0].bits, constant);
        return new FloatConstant(
          floatFormatOfSize(types[0].bits) as FloatFormat,
          BigInt.asUintN(types[0].bits, constant),
        );
      case '#object':
        return b.fn.frame.createObject(BLOCK_BYTES, 4);
      case '#symbol':
      case '#table':
        return this.symbol(exit);
      case '#target':
        return exit;
      case '#mask':
        return {
          kind: 'shuffle-mask',
          lanes: Array.from({ length: types[0].lanes }, (_, i) => (3 * i + 1) % (2 * types[1].lanes)),
        };
      case '#classes':
        return 0x207;
      case '#align':
        return 4;
      case '#bits':
      case '#scale':
        return Math.min(8, types[0].elementBits >> 1);
      default:
        return predicate ?? 0;
    }
  }

  private symbol(exit: Block): SymbolRef {
    const { fn } = this.b;
    const { opcode, types } = this.trial;
    if (opcode === G.BLOCK_ADDR) {
      exit.address = { kind: 'block-address', function: fn.symbol, name: 'exit' };
      return new SymbolRef(exit.address);
    }
    if (opcode === G.CONSTANT_POOL) {
      fn.constantPool.push({ kind: 'pool-constant', index: 0, data: [], align: 1, text: '{} zeroinitializer' });
      return new SymbolRef(fn.constantPool[0]);
    }
    if (opcode !== G.GLOBAL_VALUE) return new SymbolRef(fn.createJumpTable([exit]));
    const variable = new GlobalVariable('variable');
    variable.addressSpace = types[0].addressSpace;
    variable.size = BLOCK_BYTES;
    variable.isUndefined = true;
    variable.data = [];
    fn.module.globals.set(variable.name, variable);
    return new SymbolRef(variable);
  }

  private addAccesses(mi: Instr): void {
    const { opcode, access } = this.trial;
    const at = (operand: number, flags: number, type?: LLT): MemOperand =>
      new MemOperand({
        flags,
        type,
        baseAlign: access?.align ?? 1,
        ordering: access?.ordering ?? Ordering.NotAtomic,
        addressSpace: mi.type(operand).addressSpace,
      });
    const direction = (opcode.mayLoad ? MemFlag.Load : 0) | (opcode.mayStore ? MemFlag.Store : 0);
    if (access) mi.setMemory(at(opcode.operandIndex('address'), direction, access.type));
    else if (opcode === G.VASTART) mi.setMemory(at(0, direction, mi.type(0)));
    else if (opcode.roles.includes('destination')) {
      mi.setMemory(at(0, MemFlag.Store), ...(opcode.mayLoad ? [at(1, MemFlag.Load)] : []));
    }
  }
}

/** Several results go as the fields of a struct. */
function together(values: readonly CallValue[]): CallValue | undefined {
  if (values.length < 2) return values.at(0);
  const align = Math.max(...values.map((value) => value.align));
  const stride = alignUp(Math.max(...values.map(({ size }) => size)), align);
  return {
    parts: values.map(({ parts }, i) => ({ ...parts[0], offset: i * stride })),
    size: values.length * stride,
    align,
  };
}

/** Whether the verifier accepts the instruction. No rule of the target has a say in that. */
export function isWellFormed(machine: Machine, trial: Trial): boolean {
  const builder = new TrialBuilder(machine, trial);
  for (const { parts } of builder.args) builder.b.insert(G.IMPLICIT_DEF, [parts[0].reg]);
  builder.addBody();
  return verifyFunction(builder.b.fn).length === 0;
}

/** A pipeline reports what goes wrong with the calling convention as it does for any other input. */
export function sourceOf(trial: Trial): ModuleSource {
  return {
    triple: undefined,
    open(machine) {
      const builder = new TrialBuilder(machine, trial);
      const { b, args } = builder;
      const result = together(builder.results);
      const translate = (): MachineFunction => {
        machine.calls.lowerEntry(b, { callingConvention: 'ccc', variadic: trial.opcode === G.VASTART, args, result });
        const list = args.at(0)?.parts[0].reg ?? NO_REG;
        // As in a front end, the convention has the first say on variadic arguments.
        const isLowered =
          trial.opcode === G.VASTART
            ? machine.calls.lowerVaStart?.(b, list)
            : trial.opcode === G.VAARG && result && machine.calls.lowerVaArg?.(b, list, result.parts[0]);
        if (!isLowered) builder.addBody();
        machine.calls.lowerReturn(b, result);
        return b.fn;
      };
      return { module: b.fn.module, bodies: [{ symbol: b.fn.symbol, translate }] };
    },
  };
}
