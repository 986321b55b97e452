// The rules of the shared opcodes beyond their signatures. Each is a condition and the words that demand it.
import { G, Pseudo, sharedOpcodes } from '../ir/generic-opcodes.js';
import type { Instr } from '../ir/instr.js';
import type { LLT } from '../ir/llt.js';
import { MemFlag, Ordering } from '../ir/memory.js';
import type { Opcode } from '../ir/opcode.js';
import type { OperandKind } from '../ir/operand.js';
import { isPhysical } from '../ir/register.js';
import { type Addressable, isGlobal } from '../ir/symbols.js';
import { lazy } from '../support/memo.js';

interface Rule {
  /** Follows the opcode's name in a message. */
  readonly demand: string;
  holds(mi: Instr): boolean;
}

type Row = readonly [opcodes: readonly Opcode[], ...rules: Rule[]];

const rule = (demand: string, holds: (mi: Instr) => boolean): Rule => ({ demand, holds });

const SHAPES = {
  'a scalar': (type: LLT) => type.isScalar,
  'a pointer': (type: LLT) => type.isPointer,
  'a vector': (type: LLT) => type.isVector,
  'a scalar or a pointer': (type: LLT) => !type.isVector,
  'a pointer or a vector of them': (type: LLT) => type.element.isPointer,
  'a scalar or a vector of them': (type: LLT) => type.element.isScalar,
};

const shape = (i: number, what: keyof typeof SHAPES): Rule =>
  rule(`needs ${what} as operand ${i}`, (mi) => SHAPES[what](mi.type(i)));

const integers = (i: number): Rule => shape(i, 'a scalar or a vector of them');
const pointers = (i: number): Rule => shape(i, 'a pointer or a vector of them');

const kind = (i: number, wanted: OperandKind, what: string): Rule =>
  rule(`needs ${what} as operand ${i}`, (mi) => mi.kind(i) === wanted);

const immediate = (i: number): Rule => kind(i, 'imm', 'an immediate');

const between = (i: number, min: number, max: number): Rule =>
  rule(
    `needs an immediate from ${min} to ${max} as operand ${i}`,
    (mi) => mi.isImm(i) && mi.imm(i) >= min && mi.imm(i) <= max,
  );

const symbol = (i: number, what: string, accepts: (named: Addressable) => boolean): Rule =>
  rule(`needs ${what} as operand ${i}`, (mi) => {
    const named = mi.objectIf(i, 'symbol')?.symbol;
    return named !== undefined && accepts(named);
  });

const sameLanes = (i: number, j: number): Rule =>
  rule(`needs as many lanes in operand ${i} as in operand ${j}`, (mi) => mi.type(i).lanes === mi.type(j).lanes);

const sameElement = (i: number, j: number): Rule =>
  rule(`needs the same lane type in operands ${i} and ${j}`, (mi) => mi.type(i).element === mi.type(j).element);

const sources = (mi: Instr): number => mi.numExplicit - 1;
const named = (pattern: RegExp): Opcode[] => sharedOpcodes.filter(({ name }) => pattern.test(name));

function valueRows(): Row[] {
  const fitsResult = (mi: Instr): boolean => mi.bigImm(1) === BigInt.asIntN(mi.type(0).bits, mi.bigImm(1));
  const jumpTable = (i: number): Rule => symbol(i, 'a jump table', (each) => each.kind === 'jump-table');
  const withinLane = rule(
    'needs a number of bits above 0 and below the width of a lane',
    (mi) => mi.imm(2) > 0 && mi.imm(2) < mi.type(0).elementBits,
  );
  return [
    [
      [G.CONSTANT],
      shape(0, 'a scalar or a pointer'),
      immediate(1),
      rule('needs a value that is sign-extended from its width', fitsResult),
    ],
    [
      [G.FCONSTANT],
      shape(0, 'a scalar or a pointer'),
      kind(1, 'float', 'a floating-point constant'),
      rule('needs a constant as wide as its result', (mi) => mi.object(1, 'float').format.bits === mi.type(0).bits),
    ],
    [[G.FRAME_INDEX], kind(1, 'frame-object', 'a stack object')],
    [[G.GLOBAL_VALUE], symbol(1, 'a global', (each) => isGlobal(each) || each.kind === 'external')],
    [
      [G.CONSTANT_POOL],
      shape(0, 'a pointer'),
      symbol(1, 'a constant of the pool', (each) => each.kind === 'pool-constant'),
    ],
    [[G.BLOCK_ADDR], symbol(1, 'a block address', (each) => each.kind === 'block-address')],
    [[G.JUMP_TABLE], shape(0, 'a pointer'), jumpTable(1)],
    [[G.BRJT], shape(0, 'a pointer'), jumpTable(1), integers(2)],
    [[G.BR], kind(0, 'block', 'a block')],
    [[G.BRCOND], kind(1, 'block', 'a block')],
    [[G.SEXT_INREG, G.ASSERT_SEXT, G.ASSERT_ZEXT], immediate(2), withinLane],
    [[G.ASSERT_ALIGN], between(2, 1, 2 ** 32)],
    [
      [G.SELECT],
      rule(
        'needs one condition, or one for each lane',
        (mi) => !mi.type(1).isVector || mi.type(1).lanes === mi.type(0).lanes,
      ),
    ],
    [[G.ICMP, G.FCMP], kind(1, 'predicate', 'a predicate'), sameLanes(0, 2)],
    [
      [G.SCMP, G.UCMP],
      integers(0),
      integers(1),
      sameLanes(0, 1),
      rule('needs two bits for its result', (mi) => mi.type(0).elementBits > 1),
    ],
    [[G.IS_FPCLASS], integers(0), integers(1), sameLanes(0, 1), between(2, 0, 0x3ff)],
    [
      [G.SHL, G.LSHR, G.ASHR, G.ROTL, G.ROTR],
      rule('needs two vectors or none', (mi) => mi.type(1).isVector === mi.type(2).isVector),
    ],
    [[G.SMIN, G.SMAX, G.UMIN, G.UMAX], integers(0)],
    [[G.SBFX, G.UBFX], shape(0, 'a scalar or a pointer')],
    [[G.BSWAP], rule('needs an even number of bytes', (mi) => mi.type(0).elementBits % 16 === 0)],
    [named(/^G_[SU](MUL|DIV)FIX/), immediate(3)],
  ];
}

function conversionRows(): Row[] {
  const resizing = [integers(0), integers(1), sameLanes(0, 1)];
  return [
    [
      [G.ANYEXT, G.SEXT, G.ZEXT, G.FPEXT],
      ...resizing,
      rule('needs a result that is wider than its source', (mi) => mi.type(0).bits > mi.type(1).bits),
    ],
    [
      [G.TRUNC, G.FPTRUNC, G.TRUNC_SSAT_S, G.TRUNC_SSAT_U, G.TRUNC_USAT_U],
      ...resizing,
      rule('needs a result that is narrower than its source', (mi) => mi.type(0).bits < mi.type(1).bits),
    ],
    [
      [G.BITCAST],
      rule('cannot convert between a pointer and another type', (mi) => mi.type(0).isPointer === mi.type(1).isPointer),
      rule('must keep the size', (mi) => mi.type(0).bits === mi.type(1).bits),
      rule('must change the type', (mi) => mi.type(0) !== mi.type(1)),
    ],
    [[G.PTRTOINT], integers(0), pointers(1), sameLanes(0, 1)],
    [[G.INTTOPTR], pointers(0), integers(1), sameLanes(0, 1)],
    [
      [G.ADDRSPACE_CAST],
      pointers(0),
      pointers(1),
      sameLanes(0, 1),
      rule('must change the address space', (mi) => mi.type(0).addressSpace !== mi.type(1).addressSpace),
    ],
    [[G.LROUND, G.LLROUND], sameLanes(0, 1)],
  ];
}

function laneRows(): Row[] {
  const filled = rule(
    'needs sources that exactly fill its result',
    (mi) => sources(mi) * mi.type(1).bits === mi.type(0).bits,
  );
  const laneEach = rule('needs one source for each lane', (mi) => sources(mi) === mi.type(0).lanes);
  const inside = (whole: number, part: number): Rule[] => [
    immediate(3 - whole),
    rule('needs a part that is smaller than the whole', (mi) => mi.type(part).bits < mi.type(whole).bits),
    rule('needs a part that lies within the whole', (mi) => {
      const offset = mi.imm(3 - whole);
      return offset >= 0 && offset + mi.type(part).bits <= mi.type(whole).bits;
    }),
  ];
  const subvector = (whole: number, part: number): Rule[] => [
    shape(whole, 'a vector'),
    shape(part, 'a vector'),
    sameElement(whole, part),
    immediate(3 - whole),
    rule('needs an index that is a multiple of the length of the part, and within the whole', (mi) => {
      const index = mi.imm(3 - whole);
      return index >= 0 && index % mi.type(part).lanes === 0 && index + mi.type(part).lanes <= mi.type(whole).lanes;
    }),
  ];
  const laneIndex = (i: number): Rule =>
    rule("needs an index as wide as the target's lane numbers", (mi) => {
      const { target, dataLayout } = mi.fn.machine;
      return mi.type(i).bits === (target.translation?.laneIndexBits ?? dataLayout.pointerType().bits);
    });
  const source = (mi: Instr): LLT => mi.type(sources(mi));
  const mask = (mi: Instr): readonly number[] => mi.object(3, 'shuffle-mask').lanes;
  return [
    [[G.MERGE_VALUES], shape(0, 'a scalar or a pointer'), shape(1, 'a scalar or a pointer'), filled],
    [
      [G.UNMERGE_VALUES],
      rule('needs results that exactly fill its source', (mi) => sources(mi) * mi.type(0).bits === source(mi).bits),
      rule('makes vectors only from a vector', (mi) => source(mi).isVector || !mi.type(0).isVector),
    ],
    [[G.BUILD_VECTOR], shape(0, 'a vector'), shape(1, 'a scalar or a pointer'), sameElement(0, 1), laneEach],
    [
      [G.BUILD_VECTOR_TRUNC],
      shape(0, 'a vector'),
      shape(1, 'a scalar or a pointer'),
      rule('needs sources that are wider than a lane', (mi) => mi.type(1).bits > mi.type(0).elementBits),
      laneEach,
    ],
    [
      [G.CONCAT_VECTORS],
      shape(0, 'a vector'),
      shape(1, 'a vector'),
      rule('needs two sources or more', (mi) => sources(mi) > 1),
      rule(
        'needs sources with as many lanes in all as its result',
        (mi) => sources(mi) * mi.type(1).lanes === mi.type(0).lanes,
      ),
    ],
    [[G.SPLAT_VECTOR], shape(0, 'a vector'), shape(1, 'a scalar or a pointer')],
    [[G.EXTRACT], ...inside(1, 0)],
    [[G.INSERT], ...inside(0, 2)],
    [[G.EXTRACT_SUBVECTOR], ...subvector(1, 0)],
    [[G.INSERT_SUBVECTOR], ...subvector(0, 2)],
    [[G.EXTRACT_VECTOR_ELT], shape(0, 'a scalar or a pointer'), shape(1, 'a vector'), laneIndex(2)],
    [[G.INSERT_VECTOR_ELT], shape(0, 'a vector'), shape(2, 'a scalar or a pointer'), laneIndex(3)],
    [
      [G.SHUFFLE_VECTOR],
      shape(0, 'a vector'),
      shape(1, 'a vector'),
      sameElement(0, 1),
      kind(3, 'shuffle-mask', 'a shuffle mask'),
      rule('needs a mask with an entry for each lane of its result', (mi) => mask(mi).length === mi.type(0).lanes),
      rule('needs a mask that names lanes of its sources', (mi) =>
        mask(mi).every((lane) => lane < 2 * mi.type(1).lanes),
      ),
    ],
    [named(/^G_VECREDUCE_(?!SEQ)/), shape(0, 'a scalar')],
    [named(/^G_VECREDUCE_SEQ/), shape(0, 'a scalar'), shape(1, 'a scalar'), shape(2, 'a vector')],
  ];
}

function memoryRows(): Row[] {
  const access = (address: number): Rule[] => [
    shape(address, 'a pointer'),
    rule('needs exactly one memory operand', (mi) => mi.memory.length === 1),
  ];
  const fits = rule(
    'needs an access of known size, no larger than its value',
    (mi) => mi.mem.type !== undefined && mi.mem.bytes <= mi.type(0).bytes,
  );
  const never = (ordering: Ordering, word: string): Rule =>
    rule(`cannot ${word}`, ({ mem }) => mem.ordering !== ordering && mem.ordering !== Ordering.AcquireRelease);
  const accesses = (demand: string, ...flags: MemFlag[]): Rule =>
    rule(`needs as its memory operands ${demand}`, ({ memory }) => {
      const direction = MemFlag.Load | MemFlag.Store;
      return memory.length === flags.length && flags.every((flag: number, i) => (memory[i].flags & direction) === flag);
    });
  const addressOf = (i: number): Rule[] => [
    shape(i, 'a pointer'),
    rule(
      `needs a memory operand in the address space of operand ${i}`,
      (mi) => mi.memory[i].addressSpace === mi.type(i).addressSpace,
    ),
  ];
  const copying = [accesses('a store and a load', MemFlag.Store, MemFlag.Load), ...addressOf(0), ...addressOf(1)];
  const filling = [accesses('one store', MemFlag.Store), ...addressOf(0)];
  const indexBits = (mi: Instr): number => mi.fn.machine.dataLayout.indexType(mi.type(0).addressSpace).bits;
  return [
    [[G.LOAD], ...access(1), fits, never(Ordering.Release, 'release')],
    [
      [G.SEXTLOAD, G.ZEXTLOAD],
      ...access(1),
      rule(
        'needs an access that is narrower than its result',
        (mi) => mi.mem.type !== undefined && mi.mem.bits < mi.type(0).bits,
      ),
      never(Ordering.Release, 'release'),
    ],
    [[G.STORE], ...access(1), fits, never(Ordering.Acquire, 'acquire')],
    [[G.MEMCPY, G.MEMMOVE], ...copying, between(3, 0, 1)],
    [[G.MEMCPY_INLINE], ...copying],
    [[G.MEMSET], ...filling, between(3, 0, 1)],
    [[G.MEMSET_INLINE], ...filling],
    [
      [G.PTR_ADD],
      pointers(0),
      integers(2),
      rule(
        'needs an offset as wide as the indices of its address space',
        (mi) => mi.type(2).elementBits === indexBits(mi),
      ),
    ],
    [[G.PTRMASK], pointers(0), integers(2), sameLanes(0, 2)],
    [[G.PREFETCH], shape(0, 'a pointer'), between(1, 0, 1), between(2, 0, 3), between(3, 0, 1)],
    [[G.FENCE], immediate(0), immediate(1)],
    [[G.DYN_STACKALLOC], shape(0, 'a pointer'), shape(1, 'a scalar'), immediate(2)],
  ];
}

/** 0 where it says nothing of the size of a copy. */
function copiedBits(mi: Instr, i: number): number {
  const { regs, machine } = mi.fn;
  const reg = mi.reg(i);
  if (mi.subReg(i) || !mi.isReg(i)) return 0;
  const bits = isPhysical(reg)
    ? machine.target.registers.info(reg).bits
    : (regs.typeIf(reg) ?? regs.regClass(reg))?.bits;
  // A condition may be held in a register of any size.
  return bits === undefined || bits === 1 ? 0 : bits;
}

function copyKeepsValue(mi: Instr): boolean {
  const to = mi.fn.regs.typeIf(mi.reg(0));
  const from = mi.fn.regs.typeIf(mi.reg(1));
  if (to && from) return to === from;
  if (!to && !from) return true;
  const toBits = copiedBits(mi, 0);
  const fromBits = copiedBits(mi, 1);
  if (toBits === fromBits || toBits === 0 || fromBits === 0) return true;
  const { regs, machine } = mi.fn;
  const untyped = mi.reg(to ? 1 : 0);
  const regClass = regs.regClass(untyped) ?? machine.target.registers.smallestClassOf(untyped);
  return regClass?.holds?.includes(to ? toBits : fromBits) === true;
}

/** Whether operands from `first` on are pairs of a register and an operand of kind `second`. */
function pairsOf(mi: Instr, second: OperandKind): boolean {
  const { numExplicit } = mi;
  for (let i = 1; i < numExplicit; i += 2) {
    if (!mi.isUse(i) || i + 1 === numExplicit || mi.kind(i + 1) !== second) return false;
  }
  return true;
}

function otherRows(): Row[] {
  const agrees =
    (trait: 'sideEffects' | 'convergent', has: (opcode: Opcode) => boolean) =>
    (mi: Instr): boolean => {
      const info = mi.fn.machine.target.intrinsic?.(mi.intrinsic ?? '');
      return !info || (info[trait] ?? false) === has(mi.opcode);
    };
  const index = (i: number): Rule => kind(i, 'sub-register', 'a sub-register index');
  return [
    [[G.COPY], kind(1, 'reg', 'a register'), rule('must keep the type and the size', copyKeepsValue)],
    [[G.PHI, Pseudo.PHI], rule('needs pairs of a register and a block', (mi) => pairsOf(mi, 'block'))],
    [
      [Pseudo.REG_SEQUENCE],
      rule('needs pairs of a register and a sub-register index', (mi) => pairsOf(mi, 'sub-register')),
    ],
    [[Pseudo.INSERT_SUBREG, Pseudo.SUBREG_TO_REG], index(3)],
    [[Pseudo.EXTRACT_SUBREG], index(2)],
    [[Pseudo.INLINEASM], symbol(0, 'its text', (each) => each.kind === 'external'), immediate(1)],
    [
      [G.INTRINSIC, G.INTRINSIC_W_SIDE_EFFECTS, G.INTRINSIC_CONVERGENT, G.INTRINSIC_CONVERGENT_W_SIDE_EFFECTS],
      rule('needs an intrinsic after its results', (mi) => mi.intrinsic !== undefined),
      rule(
        'must have side effects exactly if its intrinsic does',
        agrees('sideEffects', (opcode) => opcode.hasSideEffects),
      ),
      rule(
        'must be convergent exactly if its intrinsic is',
        agrees('convergent', (opcode) => opcode.isConvergent),
      ),
    ],
  ];
}

export const rulesById = lazy(() => {
  const table: (readonly Rule[] | undefined)[] = sharedOpcodes.map(() => undefined);
  for (const [opcodes, ...rules] of [valueRows, conversionRows, laneRows, memoryRows, otherRows].flatMap((rows) =>
    rows(),
  )) {
    for (const { id } of opcodes) table[id] = rules;
  }
  return table;
});
