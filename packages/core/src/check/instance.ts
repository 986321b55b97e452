// Makes a function out of a pattern. Whatever the pattern leaves open is put to `Decisions`, which can go through all
// the answers in turn or draw them at random, and can give the same ones again for a second copy.
import {
  FloatConstant,
  type FloatFormat,
  G,
  InstrFlag,
  LLT,
  type Machine,
  MemFlag,
  MemOperand,
  type Opcode,
  type Operand,
  type Reg,
  floatFormatOfSize,
  s8,
} from '../index.js';
import { type Node, type Term, ceilPowerOf2, isImmediate, isSlot, resultCount, subterms } from '../target.js';
import { mayReadFloats } from './interpret/operations.js';
import type { Sampler } from './samples.js';
import { TrialFunction } from './trial-function.js';
import { type Typing, buildNode, predicatesOf } from './typings.js';

export class Decisions {
  private answers: { value: bigint; count: number }[] = [];
  private asked = 0;

  /** Without a sampler, every combination comes once. */
  constructor(readonly sampler?: Sampler) {}

  /** How many combinations there are, going by the present one. */
  get count(): number {
    return this.answers.reduce((product, { count }) => product * count, 1);
  }

  number(count: number, draw: (sampler: Sampler) => bigint): bigint {
    this.answers[this.asked] ??= { value: this.sampler ? draw(this.sampler) : 0n, count };
    return this.answers[this.asked++].value;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Number(this.number(choices.length, (sampler) => BigInt(sampler.below(choices.length))))];
  }

  repeat(): void {
    this.asked = 0;
  }

  /** Returns false after the last combination. */
  advance(): boolean {
    this.asked = 0;
    if (this.sampler) this.answers = [];
    for (let last; (last = this.answers.at(-1)); this.answers.pop()) if (++last.value < last.count) return true;
    return this.sampler !== undefined;
  }
}

const { NoUnsignedWrap, NoSignedWrap, Exact, NoNaNs, NoInfs, NoSignedZeros } = InstrFlag;
const WRAPS = [NoUnsignedWrap, NoSignedWrap];
// prettier-ignore
const PROMISES = new Map<Opcode, readonly number[]>([
  [G.ADD, WRAPS], [G.SUB, WRAPS], [G.MUL, WRAPS], [G.SHL, WRAPS], [G.TRUNC, WRAPS],
  [G.UDIV, [Exact]], [G.SDIV, [Exact]], [G.LSHR, [Exact]], [G.ASHR, [Exact]],
  [G.OR, [InstrFlag.Disjoint]], [G.ZEXT, [InstrFlag.NonNegative]], [G.ICMP, [InstrFlag.SameSign]],
  [G.PTR_ADD, [NoUnsignedWrap, InstrFlag.NoUnsignedSignedWrap]],
]);

/** What computes a register that the pattern does not look into, so that value tracking has something to find. */
const PRODUCERS = ['argument', 'zeros', 'ones', 'sign bits', 'power of two'] as const;
const RARER_PRODUCERS = ['constant', 'number', 'number', 'number'] as const;

const PLAIN_FLOATS = [-1, 0, 0.5, 1, 2, 4];

export interface Template {
  readonly root: Node;
  readonly typing: Typing;
  /** The names of the slots of which guards ask what is known. */
  readonly tracked: ReadonlySet<string>;
  /** The flags that the rewrite may hand on. */
  readonly kept: number;
  /** Has only what the pattern says. */
  readonly isBare?: boolean;
}

export class Instance {
  readonly trial: TrialFunction;
  private readonly made = new Map<unknown, Operand>();
  private readonly results = new Map<unknown, Reg[]>();
  private readonly alsoReturned: Reg[] = [];
  private readonly bank;

  constructor(
    machine: Machine,
    private readonly template: Template,
    private readonly decisions: Decisions,
  ) {
    this.trial = new TrialFunction(machine);
    this.trial.b.bank = this.bank = subterms(template.root)
      .flatMap(({ bank }) => bank ?? [])
      .at(0);
    const results = this.node(template.root);
    this.trial.finish([...results.slice(template.root.result ?? 0).slice(0, 1), ...this.alsoReturned]);
  }

  private get isFree(): boolean {
    return this.decisions.sampler !== undefined && !this.template.isBare;
  }

  private operand(term: Term, user: Node, i: number): Operand {
    const key = isSlot(term) ? term.name : term;
    const made = this.made.get(key) ?? (isImmediate(user, i) ? this.immediate(term, user) : this.register(term));
    this.made.set(key, made);
    return made;
  }

  private immediate(term: Term, user: Node): Operand {
    if (term.kind === 'int-literal' || term.kind === 'object-literal') return term.value;
    if (term.kind === 'object') return this.decisions.pick(predicatesOf(user));
    const count = Math.max(1, (this.template.typing(user)?.elementBits ?? 0) - 1);
    return 1n + this.decisions.number(count, (sampler) => BigInt(sampler.below(count)));
  }

  /** Constants that are drawn lean towards each other and towards the widths in the pattern, which guards compare. */
  private constant(type: LLT, mayBeRelated = false): Reg {
    const { root, typing } = this.template;
    const bits = type.elementBits;
    const value = this.decisions.number(2 ** bits, (sampler) => {
      if (!mayBeRelated || sampler.oneIn(2)) return sampler.integer(bits);
      const width = BigInt(typing(sampler.pick(subterms(root)))?.elementBits ?? bits);
      const earlier = [...this.made.values()].map((each) =>
        typeof each === 'number' ? this.trial.fn.regs.constant(each) : 0n,
      );
      const other = sampler.pick([0n, ...earlier.filter((each) => each !== undefined)]);
      return sampler.pick([width, width - other, other + 1n, other - 1n, BigInt(sampler.below(Number(width))), 0n]);
    });
    return this.trial.b.constant(type, value);
  }

  private register(term: Term): Reg {
    const { b } = this.trial;
    const type = this.template.typing(term) as LLT;
    switch (term.kind) {
      case 'node': {
        const isShared = this.isFree && !term.oneUse && this.decisions.pick([true, false, false, false]);
        const result = this.node(term)[term.result ?? 0];
        if (isShared) this.alsoReturned.push(result);
        return result;
      }
      case 'int':
        return term.min !== undefined && term.min === term.max ? b.constant(type, term.min) : this.constant(type, true);
      case 'int-literal':
        return b.constant(type, term.value);
      case 'float': {
        const format = floatFormatOfSize(type.elementBits) as FloatFormat;
        return b.fconstant(
          type,
          new FloatConstant(
            format,
            this.decisions.number(2 ** format.bits, (each) =>
              each.oneIn(2) ? each.float(format) : FloatConstant.of(format, each.pick(PLAIN_FLOATS)).bits,
            ),
          ),
        );
      }
      case 'float-literal':
        return b.fconstant(type, term.value);
      default:
        return this.produced(type, term.kind === 'reg' && this.template.tracked.has(term.name));
    }
  }

  private produced(type: LLT, isTracked: boolean): Reg {
    const { decisions, trial } = this;
    const { b } = trial;
    const argument = (of = type): Reg => trial.argument(of, this.bank);
    const varies = isTracked || (this.isFree && decisions.pick([true, false, false]));
    if (type.element.isPointer || !varies) return argument();
    const bits = type.elementBits;
    switch (decisions.pick(this.isFree ? [...PRODUCERS, ...RARER_PRODUCERS] : PRODUCERS)) {
      case 'zeros':
        return b.and(type, argument(), this.constant(type));
      case 'ones':
        return b.or(type, argument(), this.constant(type));
      case 'sign bits':
        if (bits === 1) return argument();
        return b.sextInReg(
          type,
          argument(),
          1 + Number(decisions.number(bits - 1, (each) => BigInt(each.below(bits - 1)))),
        );
      case 'power of two':
        return b.shl(type, b.constant(type, 1), argument());
      case 'constant':
        return this.constant(type);
      case 'number':
        return floatFormatOfSize(bits) ? b.unary(G.SITOFP, type, argument(type.withElement(s8))) : argument();
      default:
        return argument();
    }
  }

  /** Flags only add poison, so the hardest cases have none but those that the rewrite keeps. */
  private flags(node: Node): number {
    const { root, kept, typing } = this.template;
    const { opcode } = node;
    const { element } = typing(opcode === G.FCMP ? node.operands[1] : node) ?? s8;
    const readsFloats =
      opcode === G.SELECT ? (kept & NoNaNs) !== 0 : !opcode.mayLoad && !opcode.mayStore && mayReadFloats(opcode);
    const isFloat = readsFloats && element.isScalar && floatFormatOfSize(element.bits);

    const promises = PROMISES.get(opcode) ?? (isFloat ? [NoNaNs, NoInfs, NoSignedZeros] : []);
    const open = this.isFree
      ? promises
      : node === root && !this.template.isBare
        ? promises.filter((flag) => flag & kept)
        : [];
    const odds = this.isFree ? [0, 0, 0, -1] : [0, -1];
    return open.reduce((flags, flag) => flags | (flag & this.decisions.pick(odds)), node.flags ?? 0);
  }

  private node(node: Node): Reg[] {
    const { trial } = this;
    const operands = node.operands.map((term, i) => this.operand(term, node, i));
    // Terms for the several results of one instruction share it.
    const key =
      resultCount(node) > 1
        ? `${node.opcode.name} ${operands.filter((each) => typeof each === 'number').join()}`
        : node;
    const results =
      this.results.get(key) ?? buildNode(trial, node, this.template.typing(node), operands, this.flags(node));
    this.results.set(key, results);
    if (node.intrinsic === undefined && (node.opcode.mayLoad || node.opcode.mayStore)) this.addAccesses(node);
    return results;
  }

  private addAccesses({ opcode, memory = {} }: Node): void {
    const { trial } = this;
    const mi = trial.b.block.last;
    if (!mi) return;
    const access = (i: number, flags: number, type: LLT | undefined): MemOperand => {
      const size = type?.bytes ?? Number(trial.fn.regs.constant(mi.reg(2)) ?? 0n);
      const align = typeof memory.align === 'number' ? memory.align : ceilPowerOf2(type?.bytes ?? 1);
      trial.pointTo(mi.reg(i), { size, align });
      return new MemOperand({ flags, type, baseAlign: align, addressSpace: mi.type(i).addressSpace });
    };
    const address = opcode.operandIndex('address');
    const direction = (opcode.mayLoad ? MemFlag.Load : 0) | (opcode.mayStore ? MemFlag.Store : 0);
    const type = typeof memory.bits === 'number' ? LLT.scalar(memory.bits) : mi.type(0);
    if (address >= 0) mi.setMemory(access(address, direction, type));
    else
      mi.setMemory(
        access(0, MemFlag.Store, undefined),
        ...(opcode.mayLoad ? [access(1, MemFlag.Load, undefined)] : []),
      );
  }
}
