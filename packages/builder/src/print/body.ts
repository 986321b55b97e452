// Prints the blocks of a function whose calls are abstract. Machine IR does not say which values are floats, so each
// value has the type that its definition suggests, and a use that wants the other kind gets a bitcast.
import {
  type Block,
  type CallValue,
  FloatFormats,
  G,
  type GlobalSymbol,
  type Instr,
  type LLT,
  type MachineFunction,
  MemFlag,
  type Opcode,
  Ordering,
  Pseudo,
  type Reg,
  type Signature,
  type ValuePart,
  s1,
} from '@gisel/core';
import { ControlFlow, argumentsOf, handlerOf, resultsOf, signatureOf, typeIn } from '@gisel/core/target';
import { OPERATIONS, type Operation, WITH_POISON_FLAG } from './operations.js';
import {
  addressSpaceOf,
  globalName,
  parameter,
  parameterList,
  resultOf,
  tupleOf,
  typeName,
  typeSuffix,
  valueType,
} from './spelling.js';

const ORDERINGS: Partial<Record<number, string>> = {
  [Ordering.Unordered]: 'unordered',
  [Ordering.Monotonic]: 'monotonic',
  [Ordering.Acquire]: 'acquire',
  [Ordering.Release]: 'release',
  [Ordering.AcquireRelease]: 'acq_rel',
  [Ordering.SequentiallyConsistent]: 'seq_cst',
};

/** Of more readers than this, none is asked what it takes a loaded value for. */
const FEW_USES = 8;

const LEAVES: readonly Opcode[] = [
  G.CONSTANT,
  G.FCONSTANT,
  G.FRAME_INDEX,
  G.GLOBAL_VALUE,
  G.IMPLICIT_DEF,
  G.JUMP_TABLE,
];

interface Printed {
  readonly text: string;
  readonly isFloat: boolean;
}

const label = ({ id }: Block): string => `%block${id}`;

const EXCEPTION = '{ ptr, i32 }';

const typeInfo = (type: GlobalSymbol | undefined): string => `ptr ${type ? globalName(type) : 'null'}`;

const floatsOf = (values: Signature['args']): boolean[] =>
  values.flatMap(({ parts }) => parts.map(({ isFloat }) => isFloat));

const prototypeOf = (signature: Signature): string =>
  resultOf(signature) + parameterList(signature, signature.args.map(parameter));

export class BodyPrinter {
  readonly parameters: readonly string[];
  /** Known once it has been printed. */
  personality: GlobalSymbol | undefined = undefined;
  /** What an invoke leaves for the start of the blocks that it leads to. */
  private readonly openings = new Map<Block, string[]>();
  private invoke = '';
  private readonly values = new Map<Reg, Printed>();
  private readonly signature: Signature;
  private lines: string[] = [];
  private count = 0;

  /** `declarations` collects those of the intrinsics that it calls. */
  constructor(
    private readonly fn: MachineFunction,
    private readonly declarations: Set<string>,
  ) {
    const entry = fn.entry.first as Instr;
    const regs = resultsOf(entry);
    this.parameters = (this.signature = signatureOf(entry)).args.map((arg) => {
      const name = this.newName();
      arg.parts.forEach(({ isFloat }, i) => {
        const part = arg.isArray ? this.compute(`extractvalue ${valueType(arg)} ${name}, ${i}`) : name;
        this.bind(regs.shift() as Reg, part, isFloat);
      });
      return name;
    });
  }

  print(): string {
    const { fn } = this;
    const space = addressSpaceOf(fn.machine.dataLayout.allocaAddressSpace);
    const slots = fn.frame.objects.map(
      ({ index, size, align }) => `%slot${index} = alloca [${size} x i8], align ${align}${space && `,${space}`}`,
    );
    slots.push(...this.lines);
    const texts = new Map<Block, { lines: string[]; terminator: string; targets: Block[] }>();
    for (const block of ControlFlow.of(fn).reversePostOrder) {
      this.lines = block === fn.entry ? slots : (this.openings.get(block) ?? []);
      for (let mi = block.first; mi && !mi.opcode.isTerminator; mi = mi.next) this.printInstr(mi);
      texts.set(block, { lines: this.lines, ...this.terminator(block) });
    }
    // A phi has an input for each edge, and any cast of it stands at the end of that edge's block.
    const phisOf = (block: Block): string[] =>
      block
        .instructions()
        .filter(({ opcode }) => opcode.isPhi)
        .map((phi) => {
          const { text, isFloat } = this.printed(phi.reg(0));
          const inputs = [];
          for (let i = 1; i < phi.numOperands; i += 2) {
            const from = phi.object(i + 1, 'block');
            const source = texts.get(from);
            this.lines = source?.lines ?? [];
            const input = `[ ${this.use(phi.reg(i), isFloat)}, ${label(from)} ]`;
            for (const target of source?.targets ?? []) if (target === block) inputs.push(input);
          }
          return `${text} = phi ${typeName(phi.type(0), isFloat)} ${inputs.join(', ')}`;
        });
    const phis = new Map([...texts.keys()].map((block) => [block, phisOf(block)]));
    const blockText = (block: Block): string[] => {
      const own = texts.get(block);
      const lines = own && [...(phis.get(block) ?? []), ...own.lines, own.terminator];
      return lines ? [`${label(block).slice(1)}:\n`, ...lines.map((line) => `  ${line}\n`)] : [];
    };
    return fn.blocks().flatMap(blockText).join('');
  }

  private newName(): string {
    return `%v${this.count++}`;
  }

  private bind(reg: Reg, text: string, isFloat = false): string {
    this.values.set(reg, { text, isFloat });
    return text;
  }

  private printed(reg: Reg): Printed {
    const value = this.values.get(reg);
    if (!value) throw this.fn.error(this.fn.regs.def(reg), 'LLVM IR has no physical registers');
    return value;
  }

  /** Adds an instruction, and returns the name of its result. */
  private compute(text: string): string {
    const name = this.newName();
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  /** `text` is an instruction that gives all of `results`, as a struct if they are several. */
  private define(results: readonly Reg[], floats: readonly boolean[], text: string): void {
    const type = tupleOf(results.map((reg, i) => typeName(this.fn.regs.type(reg), floats[i])));
    const whole = results.length > 0 ? this.compute(text) : undefined;
    if (whole === undefined) this.lines.push(text);
    else
      results.forEach((reg, i) =>
        this.bind(reg, results.length > 1 ? this.compute(`extractvalue ${type} ${whole}, ${i}`) : whole, floats[i]),
      );
  }

  private use(reg: Reg, asFloat: boolean): string {
    const { text, isFloat } = this.printed(reg);
    const type = this.fn.regs.type(reg);
    return isFloat === asFloat
      ? text
      : this.compute(`bitcast ${typeName(type, isFloat)} ${text} to ${typeName(type, asFloat)}`);
  }

  /** With its type. */
  private typed(reg: Reg, asFloat: boolean = this.printed(reg).isFloat): string {
    return `${typeName(this.fn.regs.type(reg), asFloat)} ${this.use(reg, asFloat)}`;
  }

  private isWantedAsFloat(reg: Reg): boolean {
    const { regs } = this.fn;
    return regs.useCount(reg) <= FEW_USES && regs.users(reg).some(({ opcode }) => OPERATIONS.get(opcode)?.takesFloats);
  }

  private printInstr(mi: Instr): void {
    const operation = OPERATIONS.get(mi.opcode);
    const result = mi.reg(0);
    if (operation) this.printOperation(mi, operation);
    else if (mi.opcode === G.COPY) this.values.set(result, this.printed(mi.reg(1)));
    else if (mi.opcode.isPhi)
      this.bind(
        result,
        this.newName(),
        mi.regs(1).some((input) => this.values.get(input)?.isFloat),
      );
    else if (mi.opcode === Pseudo.ABSTRACT_CALL) this.printCall(mi);
    else if (mi.opcode === Pseudo.ABSTRACT_LANDING) this.printLanding(mi);
    else if (LEAVES.includes(mi.opcode)) this.bind(result, leafText(mi), mi.opcode === G.FCONSTANT);
    else if (mi.opcode !== Pseudo.ABSTRACT_ENTRY) {
      const [text, isFloat = false] = this.other(mi);
      this.define(resultsOf(mi), [isFloat], text);
    }
  }

  private printOperation(mi: Instr, { form, name, takesFloats, givesFloat }: Operation): void {
    const results = resultsOf(mi);
    const sources = mi.regs(form === 'comparison' ? 2 : results.length);
    const define = (text: string): void => this.define(results, [givesFloat], text);
    if (form === 'update') {
      define(`atomicrmw ${volatileOf(mi)}${name} ${this.typed(sources[0])}, ${this.typed(sources[1], takesFloats)}${orderOf(mi)}`);
      return;
    }
    const typeOf = (reg: Reg): LLT => this.fn.regs.type(reg);
    const isMixed =
      form !== 'cast' &&
      form !== 'comparison' &&
      [...results.slice(0, 1), ...sources].some((reg) => typeOf(reg) !== typeOf(sources[0] ?? reg));
    if (isMixed) throw this.unprintable(mi, ' with operands of different types');
    if (form === 'intrinsic') {
      const args = [
        ...sources.map((reg) => this.typed(reg, takesFloats)),
        ...(WITH_POISON_FLAG.includes(name) ? ['i1 false'] : []),
      ];
      const suffix = sources.length > 0 ? `.${typeSuffix(typeOf(sources[0]), takesFloats)}` : '';
      define(this.intrinsic(
        name + suffix,
        results.map((reg, i) => typeName(typeOf(reg), givesFloat && i === 0)),
        args,
      ));
    } else if (form === 'cast')
      define(`${name} ${this.typed(sources[0], takesFloats)} to ${typeName(mi.type(0), givesFloat)}`);
    else {
      const operands = sources.map((reg, i) => (i === 0 ? this.typed(reg, takesFloats) : this.use(reg, takesFloats)));
      define(`${name} ${form === 'comparison' ? `${mi.object(1, 'predicate').name} ` : ''}${operands.join(', ')}`);
    }
  }

  private intrinsic(name: string, results: readonly string[], args: readonly string[]): string {
    const types = args.map((arg) => /^(?:<[^>]*>|ptr addrspace\(\d+\)|\w+)/.exec(arg)?.[0]);
    this.declarations.add(`\ndeclare ${tupleOf(results)} @llvm.${name}(${types.join(', ')})`);
    return `call ${tupleOf(results)} @llvm.${name}(${args.join(', ')})`;
  }

  /** The instruction, and whether it gives a float. */
  private other(mi: Instr): [text: string, isFloat?: boolean] {
    const { opcode } = mi;
    const atomic = mi.memory.at(0)?.isAtomic ? 'atomic ' : '';
    switch (opcode) {
      case G.PTR_ADD:
        return [`getelementptr i8, ${this.typed(mi.reg(1))}, ${this.typed(mi.reg(2), false)}`];
      case G.SELECT: {
        const { isFloat } = this.printed(mi.reg(2));
        return [
          `select ${this.typed(mi.reg(1))}, ${this.typed(mi.reg(2))}, ${this.typed(mi.reg(3), isFloat)}`,
          isFloat,
        ];
      }
      case G.LOAD: {
        const isFloat = this.isWantedAsFloat(mi.reg(0));
        return [
          `load ${atomic}${volatileOf(mi)}${typeName(mi.type(0), isFloat)}, ${this.typed(mi.reg(1))}${orderOf(mi)}`,
          isFloat,
        ];
      }
      case G.STORE:
        return [`store ${atomic}${volatileOf(mi)}${this.typed(mi.reg(0))}, ${this.typed(mi.reg(1))}${orderOf(mi)}`];
      case G.ATOMIC_CMPXCHG_WITH_SUCCESS:
        return [
          `cmpxchg ${volatileOf(mi)}${mi
            .regs(2)
            .map((reg) => this.typed(reg, false))
            .join(', ')}${orderOf(mi)}`,
        ];
      case Pseudo.ABSTRACT_SELECTOR:
        return [this.intrinsic('eh.typeid.for.p0', ['i32'], [typeInfo(typeIn(mi, 1))])];
      case G.FENCE:
        return [`fence ${ORDERINGS[mi.imm(0)] ?? ''}`];
      case G.VAARG:
        return [`va_arg ${this.typed(mi.reg(1))}, ${typeName(mi.type(0))}`];
      case G.PTRMASK:
        return [
          this.intrinsic(
            `ptrmask.${typeSuffix(mi.type(1))}.${typeSuffix(mi.type(2))}`,
            [typeName(mi.type(0))],
            [this.typed(mi.reg(1)), this.typed(mi.reg(2), false)],
          ),
        ];
      case G.MEMCPY:
      case G.MEMMOVE:
      case G.MEMSET: {
        const args = mi
          .regs(0, 3)
          .map(
            (reg, i) =>
              `${typeName(mi.type(i))}${i < mi.memory.length ? ` align ${mi.memory[i].align}` : ''} ${this.use(reg, false)}`,
          );
        const suffixes = [0, ...(opcode.mayLoad ? [1] : []), 2].map((i) => typeSuffix(mi.type(i)));
        return [
          this.intrinsic(
            [opcode.name.slice(2).toLowerCase(), ...suffixes].join('.'),
            [],
            [...args, `${typeName(s1)} ${!mi.mem.isSimple}`],
          ),
        ];
      }
      default:
        throw this.unprintable(mi);
    }
  }

  private unprintable(mi: Instr, detail = ''): Error {
    return this.fn.error(mi, `${mi.intrinsic ?? mi.opcode.name}${detail} cannot be printed as LLVM IR`);
  }

  /** LLVM guarantees a tail call only between functions of one prototype, and not everywhere with a struct in memory. */
  private printCall(mi: Instr): void {
    const signature = signatureOf(mi);
    const regs = argumentsOf(mi);
    const args = signature.args.map((arg) => `${parameter(arg)} ${this.joined(arg, regs.splice(0, arg.parts.length))}`);
    const callee = mi.objectIf(mi.numDefs, 'symbol');
    const named = signature.args.filter(({ variadic }) => !variadic).map(valueType);
    const type = signature.variadic ? ` ${parameterList(signature, named)}` : '';
    const target = callee ? globalName(callee.symbol) : this.use(mi.reg(mi.numDefs), false);
    const text = `call ${resultOf(signature)}${type} ${target}(${args.join(', ')})`;
    const resultFloats = floatsOf(signature.result ? [signature.result] : []);
    if (mi.next?.opcode === Pseudo.ABSTRACT_LANDING) {
      this.printInvoke(mi, resultFloats, text.replace('call', 'invoke'));
      return;
    }
    if (!signature.tail) {
      this.define(resultsOf(mi), resultFloats, text);
      return;
    }
    const usesMemory = signature.args.some(({ byValue, structReturn }) => byValue ?? structReturn);
    const isGuaranteed = !usesMemory && prototypeOf(signature) === prototypeOf(this.signature);
    this.lines.push(`${signature.result ? `%tail${mi.block.id} = ` : ''}${isGuaranteed ? 'must' : ''}tail ${text}`);
  }

  /** Its results are taken apart in the block that it returns to. */
  private printInvoke(call: Instr, floats: readonly boolean[], text: string): void {
    const { lines } = this;
    this.openings.set(call.block.successors[0], (this.lines = []));
    this.define(resultsOf(call), floats, text);
    this.invoke = this.lines.shift() as string;
    this.lines = lines;
  }

  /** The builder makes no filters. */
  private printLanding(mi: Instr): void {
    const { lines } = this;
    const { personality, clauses } = handlerOf(mi);
    const catches = clauses.flatMap((clause) => (clause.kind === 'catch' ? ` catch ${typeInfo(clause.type)}` : []));
    this.personality = personality;
    this.openings.set(mi.block.successors[1], (this.lines = []));
    this.define(
      resultsOf(mi).slice(1),
      [],
      `landingpad ${EXCEPTION}${catches.length < clauses.length ? ' cleanup' : ''}${catches.join('')}`,
    );
    this.lines = lines;
  }

  private terminator(block: Block): { terminator: string; targets: Block[] } {
    const mi = block.firstTerminator;
    const to = (target: Block): string => `label ${label(target)}`;
    if (mi?.opcode === Pseudo.ABSTRACT_RETURN) return { terminator: `ret ${this.returned(mi)}`, targets: [] };
    if (mi?.opcode === Pseudo.ABSTRACT_RESUME) {
      const insert = (whole: string, reg: Reg, i: number): string =>
        this.compute(`insertvalue ${EXCEPTION} ${whole}, ${this.typed(reg)}, ${i}`);
      return { terminator: `resume ${EXCEPTION} ${mi.regs(0).reduce(insert, 'poison')}`, targets: [] };
    }
    if (mi?.prev?.opcode === Pseudo.ABSTRACT_LANDING)
      return {
        terminator: `${this.invoke} to ${block.successors.map(to).join(' unwind ')}`,
        targets: block.successors,
      };
    if (mi?.opcode === G.BRCOND) {
      const taken = mi.object(1, 'block');
      const targets = [taken, block.successors.find((successor) => successor !== taken) ?? taken];
      return { terminator: `br ${this.typed(mi.reg(0))}, ${targets.map(to).join(', ')}`, targets };
    }
    const table = mi?.opcode === G.BRJT ? mi.object(1, 'symbol').symbol : undefined;
    if (mi && table?.kind === 'jump-table') {
      const cases = table.targets.map((target, i) => `${typeName(mi.type(2))} ${i}, ${to(target)}`).slice(1);
      return {
        terminator: `switch ${this.typed(mi.reg(2))}, ${to(table.targets[0])} [ ${cases.join(' ')} ]`,
        targets: table.targets,
      };
    }
    return {
      terminator: block.successors.length > 0 ? `br ${to(block.successors[0])}` : 'unreachable',
      targets: block.successors,
    };
  }

  private returned(mi: Instr): string {
    const { result } = this.signature;
    const type = valueType(result);
    if (!result) return type;
    if (mi.prev?.opcode === Pseudo.ABSTRACT_CALL && signatureOf(mi.prev).tail) return `${type} %tail${mi.block.id}`;
    return `${type} ${this.joined(result, mi.regs(0))}`;
  }

  /** A scalar, or an aggregate that is made of its parts. */
  private joined(value: CallValue, regs: readonly Reg[]): string {
    const { parts, isArray } = value;
    if (parts.length === 1 && !isArray) return this.use(regs[0], parts[0].isFloat);
    const insert = (whole: string, { isFloat }: ValuePart, i: number): string =>
      this.compute(`insertvalue ${valueType(value)} ${whole}, ${this.typed(regs[i], isFloat)}, ${i}`);
    return parts.reduce(insert, 'poison');
  }
}

const volatileOf = ({ mem }: Instr): string => (mem.has(MemFlag.Volatile) ? 'volatile ' : '');

const orderOf = ({ mem }: Instr): string =>
  `${[mem.ordering, mem.failureOrdering]
    .flatMap((ordering) => ORDERINGS[ordering] ?? [])
    .map((name) => ` ${name}`)
    .join('')}, align ${mem.align}`;

/** A constant or an address, which LLVM IR writes where it is used. */
function leafText(mi: Instr): string {
  const type = mi.type(0);
  switch (mi.opcode) {
    case G.CONSTANT:
      if (!type.isPointer) return String(type === s1 ? mi.imm(1) !== 0 : mi.bigImm(1));
      return mi.imm(1) === 0 ? 'null' : `inttoptr (i${type.bits} ${mi.bigImm(1)} to ${typeName(type)})`;
    case G.FCONSTANT: {
      const value = mi.object(1, 'float');
      if (type.bits !== 32 && type.bits !== 64)
        return `bitcast (i${type.bits} ${value.bits} to ${typeName(type, true)})`;
      return `0x${value.convert(FloatFormats.double).bits.toString(16).toUpperCase().padStart(16, '0')}`;
    }
    case G.FRAME_INDEX:
      return `%slot${mi.object(1, 'frame-object').index}`;
    case G.GLOBAL_VALUE:
      return globalName(mi.object(1, 'symbol').symbol);
    default:
      return 'undef';
  }
}
