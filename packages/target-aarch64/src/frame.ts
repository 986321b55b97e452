// The frame. Callee-saved registers go in pairs, the frame record on top, and x16 carries what an offset cannot hold.
import type { Builder, Instr, Reg } from '@gisel/core';
import {
  type EpilogueWriter,
  type FrameLowering,
  type FrameWriter,
  type PrologueWriter,
  type SavedRegister,
  alignUp,
  callMarkers,
} from '@gisel/core/target';
import { authenticateReturnAddress, signReturnAddress } from './branch-protection.js';
import { fitsArithmetic } from './instructions/immediates.js';
import { inForm, instructions, op } from './instructions/index.js';
import { formAt } from './instructions/memory.js';
import { Condition, Extend } from './instructions/operands.js';
import { moveConstant } from './instructions/pseudos.js';
import { CALLEE_SAVED } from './register-usage.js';
import { FP, IP0, LR, NZCV, SP, X, XZR, gpr64, isGeneral } from './registers.js';

/** A pair of words reaches offsets below this. */
const PAIR_REACH = 512;

function addImmediate(b: Builder, to: Reg, from: Reg, bytes: number): void {
  const [verb, size] = [bytes < 0 ? 'SUB' : 'ADD', Math.abs(bytes)];
  if (fitsArithmetic(size)) b.insert(op(`${verb}X${size < 0x1000 ? 'ri' : 'ri12'}`), [to, from, size]);
  else if (size < 2 ** 24) {
    b.insert(op(`${verb}Xri12`), [IP0, from, size & ~0xfff]);
    b.insert(op(`${verb}Xri`), [to, IP0, size & 0xfff]);
  } else {
    moveConstant(b, IP0, BigInt(size));
    b.insert(op(`${verb}Xrx64`), [to, from, IP0, Extend.UXTX]);
  }
}

function resolve(b: Builder, mi: Instr, i: number, base: Reg, objectOffset: number): void {
  const offset = objectOffset + mi.imm(i + 1);
  const access = instructions.row(mi.opcode)?.access;
  if (!access) {
    addImmediate(b, mi.reg(0), base, offset);
    mi.erase();
    return;
  }
  const near = formAt(access, offset) ? offset : formAt(access, offset & 0xfff) ? offset & 0xfff : 0;
  if (near !== offset) addImmediate(b, IP0, base, offset - near);
  mi.setOpcode(inForm(mi.opcode, formAt(access, near) ?? 'ui'));
  mi.setReg(i, near === offset ? base : IP0).setImm(i + 1, near);
}

/** The others are whole vector registers. They lie below these, and are saved one by one. */
const isPaired = ({ size }: SavedRegister): boolean => size === 8;

/** Those that one instruction moves, lowest address first, from the bottom of the frame up. */
function groupsOf({ saves }: FrameWriter): SavedRegister[][] {
  const groups: SavedRegister[][] = [];
  for (const save of saves.filter(isPaired)) {
    const last = groups.at(-1);
    if (last?.length === 1 && isGeneral(last[0].reg) === isGeneral(save.reg)) last.unshift(save);
    else groups.push([save]);
  }
  return groups.reverse();
}

function transfer(b: Builder, verb: 'LD' | 'ST', group: readonly SavedRegister[], form: string, offset: number): void {
  const regs = group.map(({ reg }) => reg);
  const opcode = op(`${verb}${regs.length > 1 ? 'P' : 'R'}${isGeneral(regs[0]) ? 'X' : 'D'}${form}`);
  const written = form === 'ui' ? [] : [SP];
  b.insert(opcode, verb === 'LD' ? [...regs, ...written, SP, offset] : [...written, ...regs, SP, offset]);
}

/** Where the stack pointer is while registers are saved and restored. */
function depthForSaves({ saves, size }: FrameWriter): number {
  return size <= PAIR_REACH ? size : alignUp(saves.findLast(isPaired)?.depth ?? 0, 16);
}

/** The lowest group's instruction does that too, if it reaches. A single register's has half the reach of a pair's. */
const movesStackPointer = (group: readonly SavedRegister[], depth: number): boolean =>
  group[0].depth === depth && depth < (PAIR_REACH * group.length) / 2;

function prologue(frame: PrologueWriter): void {
  const [depth, groups] = [depthForSaves(frame), groupsOf(frame)];
  const allocatesByStoring = groups.length > 0 && movesStackPointer(groups[0], depth);
  signReturnAddress(frame);
  if (!allocatesByStoring) frame.allocate(depth);
  for (const group of groups) {
    const offset = depth - group[0].depth;
    const allocates = movesStackPointer(group, depth);
    transfer(frame.b, 'ST', group, allocates ? 'pre' : 'ui', allocates ? -depth : offset);
    if (allocates) frame.movedTo(depth);
    frame.saved(group);
  }
  if (frame.hasFramePointer) frame.setFramePointer(frame.saves[1].depth);
  frame.allocate(frame.size);
  frame.store(frame.saves.filter((save) => !isPaired(save)));
}

function epilogue(frame: EpilogueWriter): void {
  const { exitDepth } = frame;
  const depth = Math.max(depthForSaves(frame), exitDepth);
  frame.load(frame.saves.filter((save) => !isPaired(save)));
  frame.release(depth);
  for (const group of groupsOf(frame).reverse()) {
    const offset = depth - group[0].depth;
    const releases = movesStackPointer(group, depth);
    transfer(frame.b, 'LD', group, releases ? 'post' : 'ui', releases ? depth - exitDepth : offset);
    if (releases) frame.movedTo(exitDepth);
    frame.restored(group);
  }
  frame.release(exitDepth);
  authenticateReturnAddress(frame);
}

export const frame: FrameLowering = {
  stackPointer: SP,
  framePointer: FP,
  basePointer: X[19],
  returnAddress: LR,
  pointerClass: gpr64,
  ...callMarkers(instructions, SP),
  reach: Infinity,
  prefersStackPointer: true,
  hasShortOffsets: true,
  // A loop of probes compares.
  clobbers: [NZCV],
  savedWith: (reg) => CALLEE_SAVED[CALLEE_SAVED.indexOf(reg) ^ 1],
  prologue,
  epilogue,
  addImmediate,
  alignDown(b, reg, align) {
    b.insert(op('MOVXsp'), [IP0, reg]);
    b.insert(op('ANDXri'), [reg, IP0, -align]);
  },
  resolve,
  probes: {
    touch: (b) => b.insert(op('LDRXui'), [XZR, SP, 0]),
    branchUnlessAt(b, reg, target) {
      b.insert(op('CMPXrx64'), [SP, reg, Extend.UXTX]);
      b.insert(op('Bcc'), [Condition.NE, target]);
    },
  },
};
