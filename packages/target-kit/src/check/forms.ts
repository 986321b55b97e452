// The types with which each generic opcode is tried: those that front ends commonly give it, and any others that the
// target calls legal. This errs towards too many, and the verifier weeds out what is malformed.
import { G, LLT, type Machine, type Opcode, s1, s16, s32, s64, s8 } from '@gisel/core';

export interface Pool {
  /** The widths of integers, and the vectors of them. */
  readonly scalars: readonly LLT[];
  readonly vectors: readonly LLT[];
  readonly pointers: readonly LLT[];
  /** Roles that front ends give one type, such as a condition, take any. */
  readonly isWide: boolean;
  readonly machine: Machine;
}

export function usualPool(machine: Machine): Pool {
  const { target, dataLayout } = machine;
  return {
    scalars: [32, 64, 1, 8, 16, 24, 128].map((bits) => LLT.scalar(bits)),
    vectors: [s16.withLanes(2), s32.withLanes(3), s64.withLanes(2)],
    pointers: (target.checking?.addressSpaces ?? [0]).map((space) => dataLayout.pointerType(space)),
    isWide: false,
    machine,
  };
}

export function widePool(machine: Machine): Pool {
  const vectors = [s8, s16, s32, s64].flatMap((lane) => [2, 3, 4, 8, 16].map((lanes) => lane.withLanes(lanes)));
  return { ...usualPool(machine), vectors: vectors.filter(({ bits }) => bits <= 256), isWide: true };
}

/** The types that a role may have, given that of the first role. */
type Domain = (pool: Pool, first: LLT) => readonly LLT[];

const isFloatSized = ({ elementBits }: LLT): boolean => [16, 32, 64, 128].includes(elementBits);
const only =
  (domain: Domain, test: (type: LLT) => boolean): Domain =>
  (pool, first) =>
    domain(pool, first).filter(test);

const scalar: Domain = ({ scalars }) => scalars;
const vector: Domain = ({ vectors }) => vectors;
const pointer: Domain = ({ pointers }) => pointers;
const integer: Domain = ({ scalars, vectors }) => [...scalars, ...vectors];
const value: Domain = (pool, first) => [...integer(pool, first), ...pool.pointers];
const single = only(value, ({ isVector }) => !isVector);
const float = only(integer, isFloatSized);
const floatScalar = only(scalar, isFloatSized);
const floatVector = only(vector, isFloatSized);
const bytes = only(single, ({ bits }) => [8, 16, 32, 64].includes(bits));
const stack: Domain = ({ machine }) => [machine.dataLayout.allocaPointer];
const code: Domain = ({ machine: { dataLayout } }) => [dataLayout.pointerType(dataLayout.programAddressSpace)];
const word: Domain = () => [s32];

// These have as many lanes as the first role.
const integerLanes: Domain = ({ scalars }, first) =>
  (first.isVector ? [s16, s32, s64] : scalars).map((type) => type.withLanes(first.lanes));
const floatLanes = only(integerLanes, isFloatSized);
const usually =
  (choose: (first: LLT) => LLT): Domain =>
  (pool, first) =>
    pool.isWide ? [s1, s16, s32, s64].map((type) => type.withLanes(first.lanes)) : [choose(first)];
const alike = usually((first) => first);
const flag = usually(({ lanes }) => s1.withLanes(lanes));
const exponent = usually(({ lanes }) => s32.withLanes(lanes));

const element: Domain = (_, first) => [first.element];
const vectorOf: Domain = ({ vectors }, first) => vectors.filter((type) => type.element === first.element);
const offset: Domain = ({ machine }, first) => [machine.dataLayout.indexType(first.addressSpace)];
const laneIndex: Domain = ({ machine: { target, dataLayout } }) => [
  LLT.scalar(target.translation?.laneIndexBits ?? dataLayout.pointerType().bits),
];
/** The whole of which the first role is half. */
const twice: Domain = (_, first) => [
  first.isVector ? first.withLanes(2 * first.lanes) : LLT.scalar(2 * first.bits),
  ...(first.isVector ? [] : [first.withLanes(2)]),
];
const doubledVector: Domain = ({ vectors }) => vectors.map((type) => type.withLanes(2 * type.lanes));
const half: Domain = (_, { bits, lanes, element }) =>
  lanes > 1 ? [element.withLanes(lanes >> 1)] : bits % 16 === 0 ? [LLT.scalar(bits / 2)] : [];
/** A result of one bit in each lane comes before the role that settles the lanes. */
const condition: Domain = ({ isWide }) => (isWide ? [s1, s32, s64] : [s1, s1.withLanes(2)]);
const compared: Domain = (pool, first) => (first.isVector ? integerLanes(pool, first) : single(pool, first));

const FLOAT_DOMAINS: readonly Domain[] = [float, floatScalar, floatVector, floatLanes];

/** By the name of the opcode. The first row that matches gives a domain for each role. */
// prettier-ignore
const ROWS: readonly (readonly [RegExp, ...Domain[]])[] = [
  [/^(IMPLICIT_DEF|PHI|FREEZE|ARITH_FENCE|CONSTANT_FOLD_BARRIER)$/, value],
  [/^CONSTANT$/, single],
  [/^FCONSTANT$/, floatScalar],
  [/^(FRAME_INDEX|STACKSAVE|STACKRESTORE)$/, stack],
  [/^DYN_STACKALLOC$/, stack, offset],
  [/^(BLOCK_ADDR|JUMP_TABLE|CONSTANT_POOL|BRINDIRECT|BRJT)$/, code, offset],
  [/^(GLOBAL_VALUE|PREFETCH|VASTART)$/, pointer],
  [/^SELECT$/, value, flag],
  [/^BRCOND$/, only(condition, ({ isScalar }) => isScalar)],
  [/^ICMP$/, condition, compared],
  [/^(FCMP|IS_FPCLASS)$/, condition, floatLanes],
  [/^[SU]CMP$/, word, scalar],
  [/^[SU](ADD|SUB|MUL)[OE]$/, integer, flag],
  [/^(.SHLSAT|SHL|[LA]SHR|ROT.|FSH.|.BFX|CT.*)$/, integer, alike],
  [/^(ANYEXT|SEXT|ZEXT|TRUNC.*)$/, integer, integerLanes],
  [/^BITCAST$/, integer, integer],
  [/^PTRTOINT$/, scalar, pointer],
  [/^INTTOPTR$/, pointer, scalar],
  [/^ADDRSPACE_CAST$/, pointer, pointer],
  [/^(PTR_ADD|PTRMASK)$/, pointer, offset],
  [/^(FPEXT|FPTRUNC|INTRINSIC_FPTRUNC_ROUND)$/, float, floatLanes],
  [/^FPTO/, integer, floatLanes],
  [/^(INTRINSIC_)?LL?R(INT|OUND)$/, () => [s32, s64], floatScalar],
  [/^.ITOFP$/, float, integerLanes],
  [/^(MERGE_VALUES|INSERT)$/, integer, half],
  [/^(CONCAT_VECTORS|INSERT_SUBVECTOR)$/, doubledVector, half],
  [/^(UNMERGE_VALUES|EXTRACT|EXTRACT_SUBVECTOR)$/, integer, twice],
  [/^(BUILD|SPLAT)_VECTOR$/, vector, element],
  [/^BUILD_VECTOR_TRUNC$/, vector, word],
  [/^EXTRACT_VECTOR_ELT$/, scalar, vectorOf, laneIndex],
  [/^INSERT_VECTOR_ELT$/, vector, element, laneIndex],
  [/^SHUFFLE_VECTOR$/, vector, vectorOf],
  [/^VECREDUCE_SEQ/, floatScalar, element, vectorOf],
  [/^VECREDUCE_F/, floatScalar, vectorOf],
  [/^VECREDUCE/, scalar, vectorOf],
  [/^FCOPYSIGN$/, float, floatLanes],
  [/^FPOWI$/, float, word],
  [/^(FLDEXP|STRICT_FLDEXP|FFREXP)$/, float, exponent],
  [/^[GS]ET_/, word],
  [/^READ\w+COUNTER$/, () => [s64]],
  [/^(LOAD|STORE)$/, value, pointer],
  [/^[SZ]EXTLOAD$/, only(scalar, ({ bits }) => bits > 8), pointer],
  [/^VAARG$/, only(bytes, ({ bits }) => bits >= 32), stack],
  [/^MEMSET/, pointer, () => [s8], offset],
  [/^MEM/, pointer, (_, first) => [first], offset],
  [/^ATOMIC_CMPXCHG_WITH_SUCCESS$/, bytes, flag, pointer],
  [/^(ATOMIC_CMPXCHG|ATOMICRMW_XCHG)$/, bytes, pointer],
  [/^ATOMICRMW_F/, only(floatScalar, ({ bits }) => bits <= 64), pointer],
  [/^ATOMICRMW/, only(bytes, ({ isScalar }) => isScalar), pointer],
  [/^(F|STRICT_F|INTRINSIC_)/, float],
  [/^/, integer],
];

function domainsOf({ name, roles }: Opcode): Domain[] {
  const [, ...domains] = ROWS.find(([names]) => names.test(name.slice('G_'.length))) ?? [];
  return domains.slice(0, roles.length);
}

export const holdsFloats = (opcode: Opcode, role: number): boolean => FLOAT_DOMAINS.includes(domainsOf(opcode)[role]);

export function typesFor(opcode: Opcode, pool: Pool): LLT[][] {
  return domainsOf(opcode).reduce<LLT[][]>(
    (lists, domain) => lists.flatMap((types) => domain(pool, types.at(0) ?? s32).map((type) => [...types, type])),
    [[]],
  );
}

/** Intrinsics and named registers are each target's own, and hints need no rules. */
const NOT_TRIED = /^G_(INTRINSIC(_CONVERGENT)?(_W_SIDE_EFFECTS)?|(READ|WRITE)_REGISTER|ASSERT_\w+)$/;

export const triedOpcodes = (): Opcode[] =>
  Object.values(G).filter(({ isGeneric, name }) => isGeneric && !NOT_TRIED.test(name));
