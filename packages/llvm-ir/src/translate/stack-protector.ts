/**
 * The `ssp`, `sspstrong` and `sspreq` attributes: a copy of `__stack_chk_guard` is the first object of the frame, above
 * every local variable, and each return checks that it is intact. Buffers lie next to it, so that one which overflows
 * reaches it before any other variable.
 */
import {
  type Builder,
  type FrameObject,
  G,
  GlobalVariable,
  IntPredicate,
  MemFlag,
  MemOperand,
  type MemoryBase,
  type Reg,
  SymbolRef,
  s1,
} from '@gisel/core';
import { callLibrary } from '@gisel/core/target';
import type { Attributes } from '../model/attributes.js';
import type { IRType } from '../model/types.js';
import type { Body, Instruction } from '../model/values.js';
import { createVariable, isInFrame } from './memory.js';
import type { Translator } from './translator.js';

const GUARD = '__stack_chk_guard';
const DEFAULT_BUFFER_SIZE = 8;

export interface Guard {
  /** Holds the copy. */
  readonly slot: FrameObject;
  /** The places of the variables that may overflow. */
  readonly exposed: ReadonlyMap<Instruction, FrameObject>;
}

export const mayNeedGuard = (attributes: Attributes): boolean =>
  attributes.has('ssp') || attributes.has('sspstrong') || attributes.has('sspreq');

export const needsGuard = (attributes: Attributes, body: Body): boolean =>
  attributes.has('sspreq') || exposedVariables(attributes, body).length > 0;

/** If the function needs one. It must come before any other object is made. */
export function placeGuard(t: Translator, body: Body): Guard | undefined {
  const variables = exposedVariables(t.owner.attributes, body);
  if (variables.length === 0 && !t.owner.attributes.has('sspreq')) return undefined;
  const { prologue: b, fn } = t;
  const pointer = fn.machine.dataLayout.allocaPointer;
  const slot = fn.frame.createObject(pointer.bytes, pointer.bytes);
  b.store(loadGuard(b), b.frameIndex(pointer, slot), access(b, MemFlag.Store, slot));
  const exposed = new Map<Instruction, FrameObject>();
  for (const variable of variables) if (isInFrame(variable)) exposed.set(variable, createVariable(t, variable));
  return { slot, exposed };
}

/** Leaves the builder in a new block, which runs only if the copy is intact. */
export function checkGuard(t: Translator, { slot }: Guard): void {
  const { b, fn } = t;
  const pointer = fn.machine.dataLayout.allocaPointer;
  const smashed = t.createBlock(b.block);
  const intact = t.createBlock(b.block);
  const copy = b.load(pointer, b.frameIndex(pointer, slot), access(b, MemFlag.Load, slot));
  b.branchIf(b.compare(IntPredicate.ne, s1, copy, loadGuard(b)), smashed);
  b.branch(intact);
  b.block.addSuccessor(smashed);
  b.block.addSuccessor(intact);
  const own = fn.machine.target.translation?.stackProtector;
  callLibrary(b.at(smashed), own?.check ?? '__stack_chk_fail', undefined, own ? [copy] : []);
  b.at(intact);
}

function loadGuard(b: Builder): Reg {
  const { module, machine } = b.fn;
  const { dataLayout } = machine;
  const place = machine.target.translation?.stackGuard?.(module);
  const name = module.flags.get('stack-protector-guard-symbol');
  const addressOfVariable = (): [Reg, MemoryBase] => {
    const chosen = String(name ?? machine.target.translation?.stackProtector?.guard ?? GUARD);
    const guard = module.globals.get(chosen) ?? new GlobalVariable(chosen);
    module.globals.set(guard.name, guard);
    return [b.insert(G.GLOBAL_VALUE, [dataLayout.pointerType(guard.addressSpace), new SymbolRef(guard)]).reg(0), guard];
  };
  if (!place) {
    const [address, guard] = addressOfVariable();
    return b.load(dataLayout.allocaPointer, address, access(b, MemFlag.Load, guard));
  }
  const { addressSpace, offset } = place;
  const word = dataLayout.indexType(addressSpace);
  const number = name === undefined ? b.constant(word, offset) : b.cast(word, addressOfVariable()[0]);
  const address = b.cast(dataLayout.pointerType(addressSpace), number);
  return b.load(dataLayout.allocaPointer, address, access(b, MemFlag.Load).with({ addressSpace }));
}

function access(b: Builder, flags: MemFlag, base?: MemoryBase): MemOperand {
  const type = b.fn.machine.dataLayout.allocaPointer;
  return new MemOperand({ flags: flags | MemFlag.Volatile, type, baseAlign: type.bytes, base });
}

/** For `ssp`, large buffers of characters; for the others, every array and then every variable whose address is passed on. */
function exposedVariables(attributes: Attributes, { order }: Body): Instruction[] {
  const strong = attributes.has('sspstrong') || attributes.has('sspreq');
  if (!strong && !attributes.has('ssp')) return [];
  const least = attributes.number('stack-protector-buffer-size') || DEFAULT_BUFFER_SIZE;
  const known = new Map<IRType, boolean>();
  const holdsBuffer = (type: IRType): boolean => {
    if (type.kind === 'array' && (strong || (type.element.name === 'i8' && type.count >= least))) return true;
    const holds =
      known.get(type) ?? (type.kind === 'array' ? holdsBuffer(type.element) : type.members.some(holdsBuffer));
    known.set(type, holds);
    return holds;
  };
  const all = order.flatMap((block) => block.instructions);
  const buffers = all.filter(
    ({ opcode, operands, elementType }) => opcode === 'alloca' && (operands.length > 0 || holdsBuffer(elementType)),
  );
  return strong ? [...new Set([...buffers, ...all.flatMap(variablesPassedOn)])] : buffers;
}

function variablesPassedOn({ opcode, operands }: Instruction): Instruction[] {
  const last = operands.at(-1);
  if (last?.kind === 'global' && String(last.value.name).startsWith('llvm.lifetime.')) return [];
  // The last operand of a load or a store is its address.
  const passed = opcode === 'load' || opcode === 'store' ? operands.slice(0, -1) : operands;
  return passed.filter((operand): operand is Instruction => operand.kind === 'local' && operand.opcode === 'alloca');
}
