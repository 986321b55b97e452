// The operations that every front end needs: constants, addresses and branches.
import { G } from '../ir/generic-opcodes.js';
import { LLT, s1 } from '../ir/llt.js';
import type { Predicate } from '../ir/predicate.js';
import { isPowerOf2, log2 } from '../support/math.js';
import { type OpenBook, leavesKey } from './book.js';
import { Folds, type Leaf, type Operation, type Recipe, type Source } from './operation.js';

const plain = (leaf: Leaf): Source => ({ leaves: [leaf], folds: Folds.Nothing });
const integerLeaf = (type: LLT): Leaf => ({ type, isFloat: false });

/** The probes for a constant do not fit in fewer bits. */
const foldsIntegers = ({ type, isFloat }: Leaf): boolean => !isFloat && !type.isVector && type.bits >= 8;

export const comparand = (leaf: Leaf): Source => ({
  leaves: [leaf],
  folds: foldsIntegers(leaf) ? Folds.Integer : Folds.Nothing,
});

export class Basics {
  readonly jump: Operation;
  private readonly bitBranches: (Operation | undefined)[] = [undefined, undefined];
  private readonly integers = new Map<LLT, Operation>();
  private readonly addresses = new Map<LLT, Operation>();

  private constructor(private readonly book: OpenBook) {
    this.jump = this.branch('jump', [], (b, operands) => b.branch(operands.target()));
  }

  static readonly of = (book: OpenBook): Basics => new Basics(book);

  /** These two give their source in a register. */
  integer(leaf: Leaf): Operation {
    return this.integers.get(leaf.type) ?? this.identity(this.integers, comparand(leaf));
  }

  address(leaf: Leaf): Operation {
    return this.addresses.get(leaf.type) ?? this.identity(this.addresses, { leaves: [leaf], folds: Folds.Address });
  }

  exactInteger(leaf: Leaf, value: bigint): Operation {
    return this.book.operation(`integer ${leavesKey([leaf])} ${value}`, () => ({
      sources: [],
      result: [leaf],
      build: (b) => [b.constant(leaf.type, value)],
    }));
  }

  indexOf({ type }: Leaf): Leaf {
    return integerLeaf(this.book.stencils.module.machine.dataLayout.indexType(type.addressSpace));
  }

  /** A pointer, plus `size` times a signed index. */
  element(pointer: Leaf, index: Leaf, size: number): Operation {
    const word = this.indexOf(pointer).type;
    return this.book.operation(`element ${leavesKey([pointer, index])} ${size}`, () => ({
      sources: [plain(pointer), plain(index)],
      result: [pointer],
      build(b, { regs: [[base], [count]] }) {
        let offset = index.type === word ? count : b.resize(G.SEXT, word, count);
        if (!isPowerOf2(size)) offset = b.mul(word, offset, b.constant(word, size));
        else if (size > 1) offset = b.shl(word, offset, b.constant(word, log2(size)));
        return [b.ptrAdd(pointer.type, base, offset)];
      },
    }));
  }

  subtract(leaf: Leaf): Operation {
    return this.book.operation(`subtract ${leavesKey([leaf])}`, () => ({
      sources: [plain(leaf), comparand(leaf)],
      result: [leaf],
      build: (b, { regs: [[left], [right]] }) => [b.sub(leaf.type, left, right)],
    }));
  }

  /** Branches if a bit is `value`. */
  branchOnBit(value: boolean): Operation {
    return (this.bitBranches[Number(value)] ??= this.branch(`bit ${value}`, [plain(integerLeaf(s1))], (b, operands) => {
      const [[bit]] = operands.regs;
      b.branchIf(value ? bit : b.not(s1, bit), operands.target());
    }));
  }

  branchOnComparison(predicate: Predicate, leaf: Leaf): Operation {
    return this.branch(`${predicate.name} ${leavesKey([leaf])}`, [plain(leaf), comparand(leaf)], (b, operands) => {
      const [[left], [right]] = operands.regs;
      b.branchIf(b.compare(predicate, s1, left, right), operands.target());
    });
  }

  /** Its sources are an index and a jump table. */
  dispatch(index: Leaf): Operation {
    const pointer = this.book.stencils.module.machine.dataLayout.pointerType();
    return this.branch(
      `table ${leavesKey([index])}`,
      [plain(index), { leaves: [], folds: Folds.Symbol }],
      (b, operands) => {
        const table = operands.symbol();
        const place = b.resize(G.ZEXT, LLT.scalar(pointer.bits), operands.regs[0][0]);
        b.insert(G.BRJT, [b.insert(G.JUMP_TABLE, [pointer, table]).reg(0), table, place]);
      },
    );
  }

  private branch(
    key: string,
    sources: readonly Source[],
    build: (...args: Parameters<Recipe['build']>) => unknown,
  ): Operation {
    return this.book.operation(`branch ${key}`, () => ({
      sources,
      result: [],
      build: (b, operands) => (build(b, operands), []),
    }));
  }

  private identity(known: Map<LLT, Operation>, source: Source): Operation {
    const { leaves, folds } = source;
    const operation = this.book.operation(`identity ${leavesKey(leaves)} ${folds}`, () => ({
      sources: [source],
      result: leaves,
      build: (_, { regs }) => regs[0],
    }));
    known.set(leaves[0].type, operation);
    return operation;
  }
}
