/** Interns constants. Scalars, vectors and expressions that are equal are the same object, outside long tables. */
import type { IRType } from './types.js';
import type { Constant, ConstantOf, ConstantPayloads, Instruction, Value } from './values.js';

export function isZero(constant: Constant): boolean {
  return constant.kind === 'zero' || constant.value === 0n;
}

/** The value of a constant integer, or of every lane of a constant vector of integers. */
export function uniformInteger(value: Value): bigint | undefined {
  if (value.kind === 'integer') return value.value;
  if (value.kind === 'zero') return 0n;
  if (value.kind !== 'elements') return undefined;
  const [first] = value.value;
  return first.kind === 'integer' && value.value.every((lane) => lane === first) ? first.value : undefined;
}

export class ConstantTable {
  private count = 0;
  /** By type id, then by value or keyword. Small values are keyed by number, which needs no `bigint` to look up. */
  private readonly scalars: (Map<number | bigint | string, Constant> | undefined)[] = [];
  private readonly composites = new Map<string, Constant>();

  /** A constant that is distinct from all others. */
  create<Kind extends keyof ConstantPayloads>(
    kind: Kind,
    type: IRType,
    value: ConstantPayloads[Kind],
  ): ConstantOf<Kind> {
    return { kind, type, id: this.count++, value };
  }

  /** The value wraps to the width of the type. */
  integer(type: IRType, value: number | bigint): Constant {
    const known = this.ofType(type);
    let constant = known.get(value);
    if (constant === undefined) {
      const bits = BigInt.asUintN(type.bits, BigInt(value));
      constant = known.get(bits) ?? this.create('integer', type, bits);
      known.set(bits, constant).set(value, constant);
    }
    return constant;
  }

  float(type: IRType, bits: bigint): Constant {
    const known = this.ofType(type);
    let constant = known.get(bits);
    if (constant === undefined) known.set(bits, (constant = this.create('float', type, bits)));
    return constant;
  }

  /** `zeroinitializer`, `undef` or `poison`. */
  filled(kind: 'zero' | 'undef' | 'poison', type: IRType): Constant {
    if (kind === 'zero' && type.kind === 'integer') return this.integer(type, 0);
    if (kind === 'zero' && type.kind === 'float') return this.float(type, 0n);
    const known = this.ofType(type);
    let constant = known.get(kind);
    if (constant === undefined) known.set(kind, (constant = this.create(kind, type, undefined) as Constant));
    return constant;
  }

  elements(type: IRType, elements: readonly Constant[]): Constant {
    if (elements.every(isZero)) return this.filled('zero', type);
    const { kind } = elements[0];
    if ((kind === 'undef' || kind === 'poison') && elements.every((element) => element.kind === kind)) {
      return this.filled(kind, type);
    }
    const constant = this.create('elements', type, elements);
    return type.kind === 'vector' ? this.intern(elements.map((element) => element.id).join(), constant) : constant;
  }

  /** `operation` has constant operands. */
  expression(operation: Instruction): Constant {
    const { opcode, operator, flags, type, elementType, operands, indices } = operation;
    const key = [opcode, operator, flags, type.id, elementType.id, operands.map((operand) => operand.id), indices];
    return this.intern(key.join(' '), this.create('expression', type, operation));
  }

  /** The member at `index` of a constant aggregate or vector that is not an expression. */
  member(constant: Constant, index: number): Constant | undefined {
    switch (constant.kind) {
      case 'elements':
        return constant.value[index];
      case 'bytes':
      case 'numbers':
        return this.integer(constant.type.element, constant.value[index]);
      case 'zero':
      case 'undef':
      case 'poison':
        return this.filled(constant.kind, constant.type.at(index));
      default:
        return undefined;
    }
  }

  intern(key: string, constant: Constant): Constant {
    const known = this.composites.get(key);
    if (known === undefined) this.composites.set(key, constant);
    return known ?? constant;
  }

  private ofType(type: IRType): Map<number | bigint | string, Constant> {
    return (this.scalars[type.id] ??= new Map<number | bigint | string, Constant>());
  }
}
