// The buffer intrinsics. Their many spellings become a few instructions, which all have an index and three offsets.
import { G, type Instr, LLT, MemOperand, type Opcode, type Operand, type Reg, s32 } from '@gisel/core';
import { type Rewriter, type RuleBook, ceilPowerOf2, dropLanes, needs } from '@gisel/core/target';
import { AddressSpace, INVARIANT_LOAD, Pointer } from '../address-spaces.js';
import { MAX_BUFFER_OFFSET } from '../buffer-resource.js';
import { AG, BUFFER_ATOMICS } from '../instructions/generic.js';
import { channelRegisters, packChannels, unpackChannels } from './channels.js';
import { isResource, resourceFromWords, resourceToWords } from './resources.js';
import { isCastForMemory, wordsFor } from './types.js';

const bySize =
  (byte: Opcode, short: Opcode, words: Opcode) =>
  ({ bits }: LLT): Opcode =>
    bits <= 8 ? byte : bits === 16 ? short : words;

const formatted = (name: `${'' | 'T'}BUFFER_${'LOAD' | 'STORE'}_FORMAT`) => (type: LLT) => {
  needs(type.lanes <= 4 && [16, 32].includes(type.elementBits), 'up to four channels of 16 or 32 bits');
  return AG[type.elementBits === 16 ? (`${name}_D16` as const) : name];
};

/** Each row: the end of the intrinsic's name, and the instruction for a type of data. */
const OPERATIONS: readonly (readonly [string, (type: LLT) => Opcode])[] = [
  ['buffer.load', bySize(AG.BUFFER_LOAD_UBYTE, AG.BUFFER_LOAD_USHORT, AG.BUFFER_LOAD)],
  ['buffer.store', bySize(AG.BUFFER_STORE_BYTE, AG.BUFFER_STORE_SHORT, AG.BUFFER_STORE)],
  ['buffer.load.format', formatted('BUFFER_LOAD_FORMAT')],
  ['buffer.store.format', formatted('BUFFER_STORE_FORMAT')],
  ['tbuffer.load', formatted('TBUFFER_LOAD_FORMAT')],
  ['tbuffer.store', formatted('TBUFFER_STORE_FORMAT')],
  ...BUFFER_ATOMICS.map((name) => [`buffer.atomic.${name.toLowerCase()}`, () => AG[`BUFFER_ATOMIC_${name}`]] as const),
];

export function bufferRules({ intrinsic }: RuleBook): void {
  for (const form of ['raw', 'raw.ptr', 'struct', 'struct.ptr']) {
    for (const [name, opcodeFor] of OPERATIONS)
      intrinsic(`llvm.amdgcn.${form}.${name}`, (b, mi) => accessBuffer(b, mi, opcodeFor, form.startsWith('struct')));
  }
  intrinsic('llvm.amdgcn.s.buffer.load', scalarLoad);
  intrinsic('llvm.amdgcn.make.buffer.rsrc', makeResource);
}

/** The type in which a value travels: words, or the low bits of one. */
const carrierOf = (type: LLT): LLT => (isCastForMemory(type) || type.element.isPointer ? wordsFor(type) : type);

function toRegisters(b: Rewriter, value: Reg): Reg {
  const type = b.typeOf(value);
  const carrier = carrierOf(type);
  const cast = carrier === type ? value : b.reinterpret(carrier, value);
  return carrier.bits < 32 ? b.anyext(s32, cast) : cast;
}

/** The part of an offset that fits the instruction's field, and a register with the rest. */
function splitOffset(b: Rewriter, offset: Reg): [rest: Reg, field: number] {
  const sum = b.fn.regs.def(b.fn.regs.skipCopies(offset));
  const whole = b.unsignedConstant(offset);
  const constant = Number(whole ?? (sum?.opcode === G.ADD ? b.unsignedConstant(sum.reg(2)) : undefined) ?? 0);
  // The range check sees the parts one by one, so a negative constant stays in the register.
  const field = constant < 2 ** 31 ? constant & MAX_BUFFER_OFFSET : 0;
  if (field === 0 || !sum) return [offset, 0];
  if (whole !== undefined) return [b.constant(s32, constant - field), field];
  return [constant === field ? sum.reg(1) : b.withConstant(G.ADD, sum.reg(1), constant - field), field];
}

const isOneAccess = ({ bits }: LLT): boolean => bits <= 8 || bits === 16 || (bits <= 128 && bits % 32 === 0);

/** The optimiser drops the lanes of a load that nothing reads, which may leave a size that no instruction has. */
function accessInPieces(b: Rewriter, mi: Instr, type: LLT, isIndexed: boolean): void {
  needs(
    type.isVector && type.elementBits % 8 === 0 && !mi.mem.isAtomic,
    'a byte, two bytes, up to four words or a vector',
  );
  const isLoad = mi.numDefs === 1;
  const data = isLoad ? 0 : 1;
  const offset = isIndexed ? 4 : 3;
  const stored = isLoad ? [] : b.unmerge(type.element, mi.reg(data));
  const loaded: Reg[] = [];
  for (let first = 0, count = 0; first < type.lanes; first += count) {
    for (count = type.lanes - first; count > 1 && !isOneAccess(type.withLanes(count));) count--;
    const piece = type.withLanes(count);
    const lanes = stored.slice(first, first + count);
    const value = isLoad ? b.regOf(piece) : count === 1 ? lanes[0] : b.merge(piece, lanes);
    const operands: Operand[] = [...mi.regs(2, mi.numOperands - 1), mi.bigImm(mi.numOperands - 1)];
    operands[offset - 2] = b.withConstant(G.ADD, mi.reg(offset), first * type.element.bytes);
    const [results, sources] = isLoad ? [[value], operands] : [[], [value, ...operands]];
    b.intrinsic(mi.intrinsic ?? '', results, sources, mi.flags, mi.opcode).setMemory(mi.mem.with({ type: piece }));
    if (isLoad) loaded.push(...(count === 1 ? [value] : b.unmerge(type.element, value)));
  }
  if (isLoad) b.merge(mi.reg(0), loaded);
}

function accessBuffer(b: Rewriter, mi: Instr, opcodeFor: (type: LLT) => Opcode, isIndexed: boolean): void {
  const { numDefs } = mi;
  needs(numDefs <= 1, 'no report of failures');
  const type = mi.type(numDefs === 1 ? 0 : 1);
  const opcode = opcodeFor(type);
  const isHalves = opcode.name.endsWith('_D16');
  if (!isHalves && !isOneAccess(type)) {
    accessInPieces(b, mi, type, isIndexed);
    return;
  }
  const first = opcode.operandIndex('resource') + 1;
  const data = mi.regs(numDefs + 1, first).map((value) => (isHalves ? packChannels : toRegisters)(b, value));
  const resource = resourceToWords(b, mi.reg(first));
  const index = isIndexed ? mi.reg(first + 1) : b.constant(s32, 0);
  const at = first + (isIndexed ? 2 : 1);
  const [offset, field] = splitOffset(b, mi.reg(at));
  const operands = [...data, resource, index, offset, mi.reg(at + 1), field];
  for (let i = at + 2; i < mi.numOperands; i++) operands.push(mi.imm(i));
  operands.push(isIndexed ? -1 : 0);
  if (isHalves) {
    const loaded = mi.regs(0, numDefs).map(() => b.regOf(channelRegisters(b, type.lanes)));
    b.insert(opcode, [...loaded, ...operands]).setMemory(mi.mem.with({ type }));
    if (numDefs === 1) unpackChannels(b, mi.reg(0), loaded[0], type.lanes);
    return;
  }
  const carrier = carrierOf(type);
  const results = mi
    .regs(0, numDefs)
    .map((result) => (carrier === type && type.bits >= 32 ? result : b.regOf(type.bits < 32 ? s32 : carrier)));
  b.insert(opcode, [...results, ...operands]).setMemory(mi.mem.with({ type: carrier }));
  if (numDefs === 0 || results[0] === mi.reg(0)) return;
  if (carrier === type) b.trunc(mi.reg(0), results[0]);
  else b.reinterpret(mi.reg(0), type.bits < 32 ? b.trunc(carrier, results[0]) : results[0]);
}

/** The scalar unit loads a power of two of words. What lies past the end of the buffer reads as 0. */
function scalarLoad(b: Rewriter, mi: Instr): void {
  const flags = INVARIANT_LOAD;
  if (mi.type(0).bits % 32 !== 0) {
    // Parts of words, which the optimiser leaves when it drops lanes, are for the vector unit.
    const operands = [...mi.regs(2, 4), b.constant(s32, 0), mi.bigImm(4)];
    const load = b.intrinsic('llvm.amdgcn.raw.buffer.load', [mi.reg(0)], operands, 0, G.INTRINSIC_W_SIDE_EFFECTS);
    load.setMemory(
      new MemOperand({ flags, type: mi.type(0), baseAlign: 1, addressSpace: AddressSpace.BufferResource }),
    );
    return;
  }
  if (isResource(mi.type(0))) resourceFromWords(b, mi, 0);
  else if (isCastForMemory(mi.type(0))) b.bitcast(b.detachResult(mi, 0, wordsFor(mi.type(0))), mi.reg(0));
  const type = mi.type(0);
  const baseAlign = b.fn.machine.dataLayout.alignOf(type).abi;
  mi.setOpcode(AG.S_BUFFER_LOAD).removeOperand(1);
  mi.setMemory(new MemOperand({ flags, type: LLT.scalar(type.bits), baseAlign }));
  if (ceilPowerOf2(type.bits) === type.bits) return;
  if (!type.isVector) b.convertResult(mi, 0, LLT.scalar(ceilPowerOf2(type.bits)), G.TRUNC);
  else dropLanes(b, b.detachResult(mi, 0, type.withLanes(ceilPowerOf2(type.lanes))), mi.reg(0));
}

/** The stride takes the place of the top 16 bits of the address. */
function makeResource(b: Rewriter, mi: Instr): void {
  needs(mi.type(2).bits === 64 && mi.type(0).bits >= 128, 'a base of 64 bits, and a result in address space 7 or 8');
  const [address, stride, records, flags] = mi.regs(2);
  const [low, high] = b.unmerge(s32, address);
  const second = b.or(s32, b.zextInReg(s32, high, 16), b.withConstant(G.SHL, b.anyext(s32, stride), 16));
  const offset = mi.type(0) === Pointer.bufferFat ? [b.constant(s32, 0)] : [];
  b.merge(mi.reg(0), [...offset, low, second, b.resize(G.ZEXT, s32, records), flags]);
}
