// Loads, stores, atomics and the stack. There is one thread, so an atomic access is an ordinary one.
import { G, type LLT, type Opcode } from '../../../index.js';
import { alignUp } from '../../../target.js';
import type { MemoryObject } from '../memory.js';
import type { Operation, OperationRow, Step } from '../step.js';
import { type Lane, POISON, type Value, bitsAt, isDefined, valueAt } from '../value.js';

/** Where an access goes: through a pointer of `addressSpace` that claims an alignment. */
interface Address {
  readonly value: Lane;
  readonly addressSpace: number;
  readonly align: number;
}

function addressIn(sources: readonly Value[], step: Step, i: number, access = 0): Address {
  const align = step.mi.memory.at(access)?.align ?? 1;
  return { value: sources[i][0], addressSpace: step.sources[i].addressSpace, align };
}

function locate(step: Step, address: Address, size: number, writes: boolean): [MemoryObject, number] {
  const { value, addressSpace, align } = address;
  if (value === POISON) throw step.undefinedBehavior('an access through poison');
  const object = step.run.memory.find(value, size);
  const fault = (what: string): Error =>
    step.undefinedBehavior(`an access of ${size} bytes at 0x${value.toString(16)} ${what}`);
  if (!object) throw fault('lies in no object');
  const { semantics } = step.mi.fn.machine.target;
  if (object.addressSpace !== addressSpace && !semantics?.reaches?.(addressSpace, object.addressSpace)) {
    throw fault(`is through address space ${addressSpace}, but the object is in ${object.addressSpace}`);
  }
  if (Number(value) % align !== 0) throw fault(`claims an alignment of ${align}`);
  if (writes && object.isConstant) throw fault('writes to a constant');
  return [object, Number(value) - object.address];
}

/** A byte that was never written is anything, and then stays that. The bits that fill up the last byte must be 0. */
function read(step: Step, address: Address, type: LLT): Value {
  const [object, offset] = locate(step, address, type.bytes, false);
  const bytes = Array.from({ length: type.bytes }, (_, i) => {
    const byte = object.byte(offset + i) ?? step.choose(8);
    object.setByte(offset + i, byte);
    return byte;
  });
  if (step.isBigEndian) bytes.reverse();
  const lanes = valueAt(bytes, 8, 0, type);
  if (type.bits % 8 !== 0 && bitsAt(bytes, 8, type.bits, 8 - (type.bits % 8)) !== 0n) return lanes.fill(POISON);
  return step.isBigEndian ? lanes.reverse() : lanes;
}

export function writeObject(object: MemoryObject, offset: number, value: Value, type: LLT, isBigEndian: boolean): void {
  const lanes = isBigEndian ? value.toReversed() : value;
  for (let i = 0; i < type.bytes; i++) {
    object.setByte(offset + (isBigEndian ? type.bytes - 1 - i : i), bitsAt(lanes, type.elementBits, 8 * i, 8));
  }
}

function write(step: Step, address: Address, value: Value, type: LLT): void {
  writeObject(...locate(step, address, type.bytes, true), value, type, step.isBigEndian);
}

/** The type in memory, with as many lanes as the register's. A call of the library has no memory operand. */
function storedType({ mi }: Step, register: LLT): LLT {
  const bits = mi.memory.at(0)?.bits ?? register.bits;
  return bits >= register.bits ? register : register.withElementBits(bits / register.lanes);
}

const mapDefined = (value: Value, change: (lane: bigint) => bigint): Value =>
  value.map((lane) => (lane === POISON ? lane : change(lane)));

function load(extend: (lane: bigint, bits: number, step: Step) => bigint): Operation {
  return (sources, step) => {
    const [result] = step.results;
    const type = storedType(step, result);
    const value = read(step, addressIn(sources, step, 0), type);
    if (type === result) return [value];
    return [mapDefined(value, (lane) => BigInt.asUintN(result.elementBits, extend(lane, type.elementBits, step)))];
  };
}

function store(valueIndex: number, pointerIndex: number): Operation {
  return (sources, step) => {
    const type = storedType(step, step.sources[valueIndex]);
    const value = mapDefined(sources[valueIndex], (lane) => BigInt.asUintN(type.elementBits, lane));
    write(step, addressIn(sources, step, pointerIndex), value, type);
    return [];
  };
}

/** The bits of a result beyond those in memory are undefined. */
const withAnyHighBits = (lane: bigint, bits: number, step: Step): bigint =>
  ((step.choose(step.results[0].elementBits) >> BigInt(bits)) << BigInt(bits)) | lane;

/** `update` gets the old value and the sources, all of the type in memory, and gives the new value. */
function atomic(update: (old: Value, operands: Value[], step: Step) => Value): Operation {
  return (sources, step) => {
    const [result] = step.results;
    const type = storedType(step, result);
    const address = addressIn(sources, step, 0);
    const old = read(step, address, type);
    const operands = sources.slice(1).map((each) => mapDefined(each, (lane) => BigInt.asUintN(type.elementBits, lane)));
    write(step, address, update(old, operands, step.asBinary(type)), type);
    const returned = type === result ? old : mapDefined(old, (lane) => withAnyHighBits(lane, type.elementBits, step));
    return step.results.length === 1 ? [returned] : [returned, [BigInt(old[0] === operands[0][0])]];
  };
}

function updating(compute: (old: bigint, operand: bigint) => bigint): Operation {
  return atomic(([old], [[operand]], { results }) => [
    old === POISON || operand === POISON ? POISON : BigInt.asUintN(results[0].bits, compute(old, operand)),
  ]);
}

function expectedOrOld(old: Value, expected: Value, replacement: Value, step: Step): Value {
  if (!isDefined([...old, ...expected])) throw step.undefinedBehavior('an exchange depends on poison');
  return old.every((lane, i) => lane === expected[i]) ? replacement : old;
}

/** As libatomic's: the expected value is in memory, where the old one takes its place. */
export const exchangeThroughMemory: Operation = (sources, step) => {
  const type = step.sources[2];
  const [address, slot] = [0, 1].map((i) => addressIn(sources, step, i));
  const [old, expected] = [address, slot].map((each) => read(step, each, type));
  write(step, address, expectedOrOld(old, expected, sources[2], step), type);
  write(step, slot, old, type);
  return step.results.map(() => [BigInt(old[0] === expected[0])]);
};

export const storeThroughFirst: Operation = store(1, 0);

function sizeIn([size]: Value, step: Step): number {
  if (size === POISON) throw step.undefinedBehavior('a size is poison');
  return Number(size);
}

/** As a routine of the library, each gives back its destination. */
function blockOperation(
  fill: (sources: readonly Value[], size: number, step: Step) => (Lane | undefined)[],
): Operation {
  return (sources, step) => {
    const size = sizeIn(sources[2], step);
    if (size > 0) {
      const [object, offset] = locate(step, addressIn(sources, step, 0), size, true);
      fill(sources, size, step).forEach((byte, i) => object.setByte(offset + i, byte));
    }
    return step.results.map(() => sources[0]);
  };
}

function copy(mayOverlap: boolean): Operation {
  return blockOperation((sources, size, step) => {
    const [object, offset] = locate(step, addressIn(sources, step, 1, 1), size, false);
    const distance = Math.abs(Number(sources[0][0]) - Number(sources[1][0]));
    if (!mayOverlap && distance > 0 && distance < size) throw step.undefinedBehavior('a copy overlaps its source');
    return Array.from({ length: size }, (_, i) => object.byte(offset + i));
  });
}

function allocateDynamic(step: Step, size: number, align: number): Value[] {
  const { memory, activation } = step.run;
  const object = memory.allocate(size, Math.max(align, step.mi.fn.frame.stackAlign), step.results[0].addressSpace);
  activation.dynamic.push(object);
  return [[BigInt(object.address)]];
}

const restoreStack: Operation = ([[saved]], step) => {
  const { memory, activation } = step.run;
  const mark = activation.dynamic.findLastIndex(({ address }) => BigInt(address) === saved);
  if (mark < 0) throw step.undefinedBehavior('the stack is restored to where it was never saved');
  for (const object of activation.dynamic.splice(mark + 1)) memory.free(object);
  return [];
};

const frameAddress: Operation = (_, { mi, run, results }) => {
  const slot = mi.object(1, 'frame-object');
  const object = run.activation.frame.get(slot) ?? run.memory.allocate(slot.size, slot.align, results[0].addressSpace);
  run.activation.frame.set(slot, object);
  return [[BigInt(object.address)]];
};

const symbolAddress: Operation = (_, { mi, run, results }) => {
  const { symbol, offset } = mi.object(1, 'symbol');
  return [[BigInt.asUintN(results[0].bits, run.addressOf(symbol) + BigInt(offset))]];
};

/** Variable arguments lie in slots of a pointer's size: the place of one that follows `end`, and the next end. */
export function variadicPlace(step: Step, end: number, type: LLT, align: number): [at: number, end: number] {
  const { dataLayout } = step.mi.fn.machine;
  const slot = dataLayout.allocaPointer.bytes;
  const start = alignUp(end, Math.max(slot, Math.min(align, dataLayout.stackAlign)));
  return [start + (step.isBigEndian ? Math.max(0, slot - type.bytes) : 0), start + alignUp(type.bytes, slot)];
}

const startArguments: Operation = (sources, step: Step) => {
  const { variadic } = step.run.activation;
  step.require(variadic, 'a function with variable arguments');
  write(step, addressIn(sources, step, 0), [BigInt(variadic.address)], step.sources[0]);
  return [];
};

const nextArgument: Operation = (sources, step) => {
  const list = { ...addressIn(sources, step, 0), align: 1 };
  const [at, end] = variadicPlace(
    step,
    sizeIn(read(step, list, step.sources[0]), step),
    step.results[0],
    step.immediate,
  );
  write(step, list, [BigInt(end)], step.sources[0]);
  return [read(step, { ...list, value: BigInt(at) }, step.results[0])];
};

const copyArguments: Operation = (sources, step) => {
  write(step, addressIn(sources, step, 0), read(step, addressIn(sources, step, 1), step.sources[0]), step.sources[0]);
  return [];
};

// prettier-ignore
const UPDATES: readonly (readonly [Opcode, Opcode])[] = [
  [G.ATOMICRMW_ADD, G.ADD], [G.ATOMICRMW_SUB, G.SUB], [G.ATOMICRMW_AND, G.AND], [G.ATOMICRMW_OR, G.OR], [G.ATOMICRMW_XOR, G.XOR],
  [G.ATOMICRMW_MAX, G.SMAX], [G.ATOMICRMW_MIN, G.SMIN], [G.ATOMICRMW_UMAX, G.UMAX], [G.ATOMICRMW_UMIN, G.UMIN],
  [G.ATOMICRMW_FADD, G.FADD], [G.ATOMICRMW_FSUB, G.FSUB], [G.ATOMICRMW_FMAX, G.FMAXNUM], [G.ATOMICRMW_FMIN, G.FMINNUM],
  [G.ATOMICRMW_FMAXIMUM, G.FMAXIMUM], [G.ATOMICRMW_FMINIMUM, G.FMINIMUM], [G.ATOMICRMW_USUB_SAT, G.USUBSAT],
];

export function memoryOperations(operationOf: (opcode: Opcode) => Operation): OperationRow[] {
  const exchange = atomic((old, [expected, replacement], step) => expectedOrOld(old, expected, replacement, step));
  const set = blockOperation(([, byte], size) => new Array<Lane>(size).fill(bitsAt(byte, 8, 0, 8)));
  return [
    [G.LOAD, load(withAnyHighBits)],
    [G.SEXTLOAD, load((lane, bits) => BigInt.asIntN(bits, lane))],
    [G.ZEXTLOAD, load((lane) => lane)],
    [G.STORE, store(0, 1)],
    [G.MEMCPY, copy(false)],
    [G.MEMCPY_INLINE, copy(false)],
    [G.MEMMOVE, copy(true)],
    [G.MEMSET, set],
    [G.MEMSET_INLINE, set],

    ...UPDATES.map(([update, opcode]): OperationRow => [
      update,
      atomic((old, [operand], step) => operationOf(opcode)([old, operand], step)[0]),
    ]),
    [G.ATOMICRMW_XCHG, atomic((_, [operand]) => operand)],
    [G.ATOMICRMW_NAND, updating((old, operand) => ~(old & operand))],
    [G.ATOMICRMW_UINC_WRAP, updating((old, limit) => (old >= limit ? 0n : old + 1n))],
    [G.ATOMICRMW_UDEC_WRAP, updating((old, limit) => (old === 0n || old > limit ? limit : old - 1n))],
    [G.ATOMICRMW_USUB_COND, updating((old, operand) => (old >= operand ? old - operand : old))],
    [G.ATOMIC_CMPXCHG, exchange],
    [G.ATOMIC_CMPXCHG_WITH_SUCCESS, exchange],

    [G.FRAME_INDEX, frameAddress],
    ...[G.GLOBAL_VALUE, G.CONSTANT_POOL, G.BLOCK_ADDR, G.JUMP_TABLE].map((each): OperationRow => [each, symbolAddress]),
    [G.DYN_STACKALLOC, ([size], step) => allocateDynamic(step, sizeIn(size, step), step.immediate)],
    [G.STACKSAVE, (_, step) => allocateDynamic(step, 0, 1)],
    [G.STACKRESTORE, restoreStack],
    [G.VASTART, startArguments],
    [G.VAARG, nextArgument],
    ['llvm.va_copy', copyArguments],
  ];
}
