/** The types of LLVM IR. A module interns them, so two types are equal exactly when they are the same object. */

export type FloatFormat = 'half' | 'bfloat' | 'float' | 'double' | 'x86_fp80' | 'fp128' | 'ppc_fp128';

/** `other` is a type that has no machine representation: label, metadata, token or a target's own. */
export type TypeKind = 'void' | 'integer' | 'float' | 'pointer' | 'vector' | 'array' | 'struct' | 'function' | 'other';

export class IRType {
  /** The width of an integer or a float. */
  bits = 0;
  addressSpace = 0;
  /** The length of an array or a vector. */
  count = 0;
  /** What an array or a vector holds, or what a function returns. */
  element: IRType = this;
  /** The fields of a struct, or the parameters of a function. */
  members: readonly IRType[] = [];
  packed = false;
  variadic = false;
  /** A named struct without a body. */
  opaque = false;

  constructor(
    /** Dense within the module, for side tables. */
    readonly id: number,
    readonly kind: TypeKind,
    /** The type as LLVM IR spells it. */
    readonly name: string,
  ) {}

  /** The element of a vector, or else the type itself. */
  get scalar(): IRType {
    return this.kind === 'vector' ? this.element : this;
  }

  get isAggregate(): boolean {
    return this.kind === 'struct' || this.kind === 'array';
  }

  /** The number of members or elements. */
  get length(): number {
    return this.kind === 'struct' ? this.members.length : this.count;
  }

  /** The type of the member or element at `index`. */
  at(index: number): IRType {
    return this.kind === 'struct' ? this.members[index] : this.element;
  }
}

const FLOAT_WIDTHS: Record<FloatFormat, number> = {
  half: 16,
  bfloat: 16,
  float: 32,
  double: 64,
  x86_fp80: 80,
  fp128: 128,
  ppc_fp128: 128,
};

const names = (types: readonly IRType[]): string[] => types.map((type) => type.name);

export class TypeTable {
  private readonly byName = new Map<string, IRType>();
  private readonly integers = new Map<number, IRType>();
  private count = 0;
  readonly void = this.intern('void', 'void');
  readonly metadata = this.intern('other', 'metadata');
  readonly ptr = this.intern('pointer', 'ptr');
  readonly bool = this.integer(1);

  constructor() {
    for (const name of ['label', 'token', 'x86_amx']) this.intern('other', name);
    for (const [name, bits] of Object.entries(FLOAT_WIDTHS)) this.intern('float', name).bits = bits;
  }

  /** The type with this spelling, if it is built in or has been seen. */
  find(name: string): IRType | undefined {
    return this.byName.get(name);
  }

  integer(bits: number): IRType {
    let type = this.integers.get(bits);
    if (type === undefined)
      this.integers.set(bits, (type = Object.assign(this.intern('integer', `i${bits}`), { bits })));
    return type;
  }

  pointer(addressSpace: number): IRType {
    if (addressSpace === 0) return this.ptr;
    const type = this.intern('pointer', `ptr addrspace(${addressSpace})`);
    type.addressSpace = addressSpace;
    return type;
  }

  sequence(kind: 'array' | 'vector', count: number, element: IRType): IRType {
    const body = `${count} x ${element.name}`;
    const type = this.intern(kind, kind === 'array' ? `[${body}]` : `<${body}>`);
    type.count = count;
    type.element = element;
    return type;
  }

  /** `element`, or a vector of it as long as `shape` is. */
  shapedLike(shape: IRType, element: IRType): IRType {
    return shape.kind === 'vector' ? this.sequence('vector', shape.count, element) : element;
  }

  struct(members: readonly IRType[], packed: boolean): IRType {
    const body = members.length === 0 ? '{}' : `{ ${names(members).join(', ')} }`;
    const type = this.intern('struct', packed ? `<${body}>` : body);
    type.members = members;
    type.packed = packed;
    return type;
  }

  /** A struct that is known by its name alone, and opaque until it is given a body. */
  namedStruct(name: string): IRType {
    const type = new IRType(this.count++, 'struct', name);
    type.opaque = true;
    return type;
  }

  function(result: IRType, parameters: readonly IRType[], variadic: boolean): IRType {
    const list = names(parameters);
    if (variadic) list.push('...');
    const type = this.intern('function', `${result.name} (${list.join(', ')})`);
    type.element = result;
    type.members = parameters;
    type.variadic = variadic;
    return type;
  }

  other(name: string): IRType {
    return this.intern('other', name);
  }

  private intern(kind: TypeKind, name: string): IRType {
    let type = this.byName.get(name);
    if (type === undefined) this.byName.set(name, (type = new IRType(this.count++, kind, name)));
    return type;
  }
}
