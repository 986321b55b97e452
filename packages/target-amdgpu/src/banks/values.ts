// Instructions that make a value from nothing, move one, or join and cut them.
import { type Builder, G, type Instr, Pseudo, isVirtual, s1, s16, s32 } from '@gisel/core';
import type { BankRowsFor, OperandBanks, RegBank } from '@gisel/core/target';
import { agpr, bankAt, extendToWord, into, isScalar, isScalarAt, sgpr, vcc, vgpr, widenResult } from './common.js';

const isTyped = (mi: Instr, i: number): boolean => mi.fn.regs.typeIf(mi.reg(i)) !== undefined;

const likeSource = (mi: Instr): OperandBanks => [bankAt(mi, 1) ?? vgpr];

/** The bank that all operands share, or else the VGPRs. */
function commonBank(mi: Instr): RegBank {
  let common: RegBank | undefined;
  for (let i = 0; i < mi.numOperands; i++) {
    const bank = bankAt(mi, i);
    if (bank && bank !== (common ??= bank)) return vgpr;
  }
  return common === agpr || common === sgpr ? common : vgpr;
}

/** Only a lane mask has one bit: elsewhere a boolean is the lowest bit of a word. */
function widenBoolean(b: Builder, mi: Instr): void {
  if (mi.type(0) !== s1) return;
  widenResult(b, mi, 0);
  if (mi.opcode === G.CONSTANT) mi.setImm(1, mi.imm(1) & 1);
}

/** A boolean that comes in a physical register is a lane mask. */
const receivesMask = (mi: Instr): boolean =>
  !isVirtual(mi.reg(1)) && mi.fn.regs.typeIf(mi.reg(0)) === s1 && bankAt(mi, 0) === undefined;

/** Whoever copies to an SGPR says that all lanes agree. */
const copiesToScalar = (mi: Instr): boolean =>
  isScalarAt(mi, 0) && isTyped(mi, 1) && (isVirtual(mi.reg(0)) || mi.type(1) !== s1);

const spreadsMask = (mi: Instr): boolean => bankAt(mi, 1) === vcc && bankAt(mi, 0) === vgpr;

/** A value that comes round a loop has no bank yet, and so may differ between lanes. */
function phiBank(mi: Instr): RegBank {
  let joined = bankAt(mi, 0);
  for (let i = 1; i < mi.numOperands; i += 2) {
    const bank = bankAt(mi, i) ?? (joined === vcc && bankAt(mi, 0) ? vcc : vgpr);
    if (bank === vgpr) return vgpr;
    if (joined === undefined || bank === vcc) joined = bank;
    else if (joined !== bank && joined !== vcc) return vgpr;
  }
  return joined ?? vgpr;
}

/** A constant goes straight to the VGPRs of a phi, and not by way of an SGPR. */
function moveConstants(b: Builder, mi: Instr): void {
  if (bankAt(mi, 0) !== vgpr || mi.fn.machine.options.matchLLVM) return;
  for (let i = 1; i < mi.numOperands; i += 2) {
    const def = mi.fn.regs.def(mi.reg(i));
    if (def?.opcode !== G.CONSTANT && def?.opcode !== G.FCONSTANT) continue;
    const from = mi.object(i + 1, 'block');
    into(b, vgpr).at(from, from.firstTerminator);
    mi.setReg(i, b.insert(def.opcode, [mi.type(i), def.operand(1)]).reg(0));
  }
}

function joinSources(b: Builder, mi: Instr): void {
  if (mi.fn.regs.typeIf(mi.reg(0)) === s1) joinBooleans(b, mi);
  else moveConstants(b, mi);
}

/** The sources of a boolean phi take its form where they leave their blocks. */
function joinBooleans(b: Builder, mi: Instr): void {
  const bank = bankAt(mi, 0);
  for (let i = 1; i < mi.numOperands; i += 2) {
    const from = mi.object(i + 1, 'block');
    into(b, bank).at(from, from.firstTerminator);
    if (bank !== vcc) mi.setReg(i, extendToWord(b, G.ANYEXT, mi.reg(i)));
    else if (bankAt(mi, i) !== vcc) mi.setReg(i, b.copy(s1, mi.reg(i)));
  }
  if (bank !== vcc) widenResult(b, mi, 0);
}

export function valueRows(on: BankRowsFor): void {
  on(G.CONSTANT, G.IMPLICIT_DEF)
    .map([sgpr], { rewrite: widenBoolean })
    .alternative([vgpr], { rewrite: widenBoolean })
    .alternative([vcc], { types: { value: s1 } });
  on(G.FCONSTANT, G.FRAME_INDEX, G.GLOBAL_VALUE).map([sgpr]).alternative([vgpr]);
  on(G.BLOCK_ADDR, G.READCYCLECOUNTER, G.READSTEADYCOUNTER).map([sgpr]);

  on(G.COPY).map([vcc], { if: receivesMask }).map([sgpr], { if: copiesToScalar }).map([vgpr], { if: spreadsMask });
  on(G.FREEZE, G.ARITH_FENCE).map((mi) => [bankAt(mi, 0) ?? bankAt(mi, 1) ?? vgpr]);
  on(G.BITCAST, G.INTTOPTR, G.PTRTOINT, G.TRUNC, G.EXTRACT).map(likeSource);

  on(G.PHI)
    .map([sgpr], { if: (mi) => isScalarAt(mi, 0), rewrite: joinSources })
    .map((mi) => [phiBank(mi), undefined], { rewrite: joinSources });

  // The instructions that pack two halves read either bank.
  const packsHalves = { types: { result: s16.withLanes(2), source: [s16, s32] } };
  on(G.BUILD_VECTOR, G.BUILD_VECTOR_TRUNC).map((mi) => [isScalar(mi) ? sgpr : vgpr, undefined], packsHalves);
  on(G.MERGE_VALUES, G.UNMERGE_VALUES, G.BUILD_VECTOR, G.BUILD_VECTOR_TRUNC, G.CONCAT_VECTORS, G.INSERT).map((mi) => [
    commonBank(mi),
  ]);
  on(Pseudo.REG_SEQUENCE).map((mi) => [isScalar(mi) ? sgpr : vgpr, undefined], { if: (mi) => !bankAt(mi, 0) });
}
