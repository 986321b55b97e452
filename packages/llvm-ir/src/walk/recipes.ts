/**
 * Describes instructions to core's stencils. The generic code for each comes from the translator's own rule, run on a
 * stand-in. A key says all that the rule can see, in words that mean the same in every module.
 */
import type { Builder, Reg } from '@gisel/core';
import {
  Folds,
  type Leaf,
  type OpenBook,
  type Operands,
  type Operation,
  type Source,
  Unstampable,
  comparand,
} from '@gisel/core/target';
import { instanceOf } from '../model/expand.js';
import type { IRFunction } from '../model/module.js';
import type { IRType } from '../model/types.js';
import { type Body, type Constant, Instruction, type Value } from '../model/values.js';
import {
  type CallPassing,
  type Passing,
  buildCall,
  passingOf,
  translateEntry,
  translateReturn,
} from '../translate/calls.js';
import { buildConstant, translate } from '../translate/function.js';
import type { ModuleContext } from '../translate/module-context.js';
import { Translator } from '../translate/translator.js';

/** A larger aggregate is better left in memory. */
const MOST_LEAVES = 8;
/** Their second operand may be an immediate. */
const BINARY = new Set('add sub mul udiv sdiv urem srem and or xor icmp'.split(' '));

/** An operand that is no source: a constant, or the first operand again. */
export type Exact = Constant | 'repeat' | undefined;

/** None for one that depends on the module. */
export function constantKey(constant: Constant): string | undefined {
  const { kind, value } = constant;
  if (kind === 'integer' || kind === 'float') return String(value);
  if (kind === 'zero' || kind === 'undef' || kind === 'poison') return kind;
  if (kind !== 'elements') return undefined;
  const members = value.map(constantKey);
  return members.includes(undefined) ? undefined : `{${members.join()}}`;
}

function passingKey(passing: Passing | null): string {
  if (!passing) return '';
  const { extension = '', byValue, byReference, structReturn, inRegister, staticChain, stackAlign } = passing;
  return (byValue ?? byReference ?? stackAlign ?? (structReturn || inRegister || staticChain))
    ? JSON.stringify(passing)
    : extension;
}

export class Recipes {
  /** By the id of the type. */
  private readonly typeKeys: (string | undefined)[] = [];

  constructor(
    private readonly context: ModuleContext,
    private readonly book: OpenBook,
    /** Any function, for rules that do not ask which. */
    private readonly anyOwner: IRFunction,
  ) {}

  leaves(type: IRType): readonly Leaf[] {
    if (type.kind === 'void') return [];
    if (type.isAggregate && this.context.layouts.of(type).leafCount > MOST_LEAVES) throw new Unstampable();
    return this.context.layouts.leaves(type);
  }

  /**
   * The operands that are given in `exact` are part of the operation, and the others are its sources. With a `reader`,
   * whose first operand is the result, the two are one operation.
   */
  instruction(pattern: Instruction, exact: readonly Exact[], reader?: Instruction): Operation {
    const { operands } = pattern;
    const { type } = reader ?? pattern;
    const others = reader?.operands.slice(1) ?? [];
    return this.book.operation(this.keyOf(pattern, exact) + (reader ? ` ${this.keyOf(reader, [])}` : ''), () => ({
      sources: [
        ...operands.flatMap((operand, i) => (exact[i] ? [] : this.sourceOf(pattern, operand.type, i))),
        ...others.map((operand) => this.plain(operand.type)),
      ],
      result: this.leaves(type),
      build: (b, { regs }) => {
        const result = this.build(b, pattern, regs, exact);
        return reader ? this.build(b, reader, [result, ...regs.slice(operands.length)], []) : result;
      },
    }));
  }

  /** Its last source is the callee. */
  call(pattern: Instruction, passing: CallPassing, isDirect: boolean): Operation {
    const { operands, type, call } = pattern;
    const args = operands.map((operand, i) => this.typeKey(operand.type) + passingKey(passing.args.at(i) ?? null));
    const key = `call ${isDirect} ${call?.convention} ${call?.variadic} ${call?.fixedCount} ${this.typeKey(type)}${passingKey(passing.result)} ${args.join(' ')}`;
    return this.book.operation(key, () => ({
      sources: operands.map((operand, i) =>
        isDirect && i === operands.length - 1 ? { leaves: [], folds: Folds.Symbol } : this.plain(operand.type),
      ),
      result: this.leaves(type),
      build: (b, sources) => {
        const t = this.translator(b, operands.length);
        return buildCall(
          t,
          standIn(t, pattern, sources.regs, []),
          passing,
          isDirect ? sources.symbol() : undefined,
          undefined,
        );
      },
    }));
  }

  /** A function's return, with its entry. */
  signature(owner: IRFunction): Operation {
    const { members, element: type } = owner.valueType;
    const described = (each: IRType, attributes: IRFunction['attributes']): string =>
      this.typeKey(each) + passingKey(passingOf(this.context, attributes));
    const parameters = members.map((each, i) => described(each, owner.parameters[i].attributes));
    return this.book.operation(
      `define ${owner.convention} ${described(type, owner.resultAttributes)} ${parameters.join(' ')}`,
      () => ({
        sources: type.kind === 'void' ? [] : [this.plain(type)],
        result: [],
        entry: {
          callingConvention: owner.convention,
          parameters: members.map((each) => this.leaves(each)),
          build: (b) => {
            const t = this.translator(b, members.length, owner);
            const values = members.map((each, id) => Object.assign(new Instruction(each), { id, useCount: 1 }));
            translateEntry(t, values, false);
            return values.flatMap((value) => t.regs(value));
          },
        },
        build: (b, { regs }) => {
          const t = this.translator(b, 1, owner);
          const pattern = Object.assign(new Instruction(this.context.ir.types.void), {
            operands: regs.map(() => new Instruction(type)),
          });
          translateReturn(t, standIn(t, pattern, regs, []), t.b);
          return [];
        },
      }),
    );
  }

  constant(constant: Constant, key: string): Operation {
    return this.book.operation(`constant ${this.typeKey(constant.type)} ${key}`, () => ({
      sources: [],
      result: this.leaves(constant.type),
      build: (b) => this.translator(b, 0).regs(constant),
    }));
  }

  private keyOf(pattern: Instruction, exact: readonly Exact[]): string {
    const { opcode, operator, volatile, atomic, indices, type, operands, call } = pattern;
    let key = `${opcode} ${operator} ${volatile} ${this.alignOf(pattern)} ${this.typeKey(type)}`;
    if (atomic) key += JSON.stringify(atomic);
    if (indices.length > 0) key += ` ${this.context.layouts.firstLeaf(operands[0].type, indices)}`;
    if (call) key += ` ${call.argumentAttributes.map((attributes) => attributes.number('align')).join()}`;
    operands.forEach((operand, i) => (key += ` ${this.typeKey(operand.type)}=${exact[i] ? exactKey(exact[i]) : ''}`));
    return key;
  }

  /** Flags only permit optimisations, so they are left out. */
  private build(b: Builder, pattern: Instruction, regs: Operands['regs'], exact: readonly Exact[]): readonly Reg[] {
    const t = this.translator(b, pattern.operands.length);
    const instruction = Object.assign(standIn(t, pattern, regs, exact), { flags: 0, align: this.alignOf(pattern) });
    const result = translate(t, instruction, t.b);
    if (pattern.type.kind === 'void') return [];
    t.define(instruction, result);
    return t.regs(instruction);
  }

  /** No access gains from more alignment than its size. */
  private alignOf({ opcode, type, operands, align }: Instruction): number {
    const accessed = opcode === 'load' ? type : opcode === 'store' ? operands[0].type : undefined;
    const size = accessed ? this.context.layouts.of(accessed).size : 0;
    return align > 0 && align % size === 0 ? size : align;
  }

  private sourceOf({ opcode, operands, atomic }: Instruction, type: IRType, i: number): Source {
    const leaves = this.leaves(type);
    if (type.isAggregate || atomic) return this.plain(type);
    if (opcode === 'load' || (opcode === 'store' && i === 1)) return { leaves, folds: Folds.Address };
    return opcode === 'store' || (BINARY.has(opcode) && i === operands.length - 1)
      ? comparand(leaves[0])
      : this.plain(type);
  }

  private plain(type: IRType): Source {
    return { leaves: this.leaves(type), folds: Folds.Nothing };
  }

  /** The name of a struct means nothing in another module. */
  private typeKey(type: IRType): string {
    if (!type.isAggregate) return type.name;
    const describe = (): string => {
      this.leaves(type);
      const { layouts } = this.context;
      const { size, align } = layouts.of(type);
      return `{${size}/${align}${layouts
        .leaves(type)
        .map(
          ({ type, isFloat, isOneLane, offset }) =>
            ` ${type.toString()}${isFloat ? 'f' : ''}${isOneLane ? 'v' : ''}@${offset}`,
        )
        .join('')}}`;
    };
    return (this.typeKeys[type.id] ??= describe());
  }

  /** `count` is how many operands the instruction has. */
  private translator(b: Builder, count: number, owner = this.anyOwner): Translator {
    const body: Body = { parameters: [], blocks: [], order: [], valueCount: count + 1 };
    const t = new Translator(this.context, owner, body, b.fn, buildConstant);
    t.prologue.at(b.block);
    t.b.at(b.block);
    return t;
  }
}

function exactKey(constant: Constant | 'repeat'): string {
  if (constant === 'repeat') return constant;
  const key = constant.kind === 'global' ? String(constant.value.name) : constantKey(constant);
  if (key === undefined) throw new Unstampable();
  return key;
}

/** An instruction like `pattern`, whose operands are in `regs`, but for those in `exact`. */
function standIn(t: Translator, pattern: Instruction, regs: Operands['regs'], exact: readonly Exact[]): Instruction {
  let id = 0;
  const operands: Value[] = [];
  pattern.operands.forEach(({ type }, i) => {
    const given = exact.at(i);
    const operand =
      given === 'repeat' ? operands[0] : (given ?? Object.assign(new Instruction(type), { id, useCount: 1 }));
    if (!given) t.define(operand as Instruction, regs[id++]);
    operands.push(operand);
  });
  return Object.assign(instanceOf(pattern), { id, operands });
}
