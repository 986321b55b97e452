// Lets selected instructions name directly what others compute for them: $zero, $sp, a frame object, the low half
// of an address. Requires SSA.
import {
  type Instr,
  type MachineFunction,
  MemFlag,
  type Opcode,
  type Pass,
  Pseudo,
  type Reg,
  SymbolRef,
  isVirtual,
} from '@gisel/core';
import { fitsSigned, lazy } from '@gisel/core/target';
import { MIPS } from '../instructions/index.js';
import { Flag } from '../operand-flags.js';
import { SP, ZERO, gpr32 } from '../registers.js';

/** True of an entry of the global offset table, except for one that is bound by its first call. */
const UNCHANGING = { flags: MemFlag.Load | MemFlag.Invariant | MemFlag.Dereferenceable };

export const foldOperands: Pass = {
  name: 'mips-fold-operands',
  run(fn) {
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) {
        const { opcode } = mi;
        if (opcode.hasConstraints) chooseOverwritten(mi);
        if (opcode === MIPS.ADDiu || ((opcode.mayLoad || opcode.mayStore) && hasWideOffset(opcode))) foldAddress(mi);
        if (opcode === MIPS.LW && mi.objectIf(2, 'symbol')?.flag === Flag.got) mi.setMemory(mi.mem.with(UNCHANGING));
        useZero(mi);
      }
    }
    if (fn.machine.options.optLevel === 0) sweep(fn);
  },
};

/** At -O0 no later pass removes what is left unread. */
function sweep(fn: MachineFunction): void {
  for (let block = fn.lastBlock; block; block = block.prev) {
    for (let mi = block.last; mi; mi = mi.prev) {
      const mayBeFolded = mi.opcode === MIPS.ADDiu || mi.opcode === MIPS.ORi || mi.opcode === Pseudo.COPY;
      if (mayBeFolded && isVirtual(mi.reg(0)) && fn.regs.useCount(mi.reg(0)) === 0) mi.erase();
    }
  }
}

function isZero({ fn }: Instr, reg: Reg): boolean {
  const def = fn.regs.def(reg);
  return def?.opcode === MIPS.ORi && def.reg(1) === ZERO && def.imm(2) === 0;
}

function useZero(mi: Instr): void {
  const { operands, numDefs, mayLoad, mayStore } = mi.opcode;
  if (mayLoad && mayStore) return;
  for (let i = numDefs; i < operands.length; i++) {
    if (isZero(mi, mi.reg(i)) && operands[i].regClass === gpr32 && mi.tiedDef(i) < 0) mi.setReg(i, ZERO);
  }
}

const oppositeMoves = lazy(() => {
  const pairs = (['I', 'S', 'D32', 'D64'] as const).flatMap((form): [Opcode, Opcode][] => [
    [MIPS[`MOVZ_I_${form}`], MIPS[`MOVN_I_${form}`]],
    [MIPS[`MOVF_${form}`], MIPS[`MOVT_${form}`]],
  ]);
  return new Map([...pairs, ...pairs.map(([a, b]) => [b, a] as const)]);
});

/** A conditional move overwrites one of its two values, which costs an instruction if that is 0 or is needed later. */
function chooseOverwritten(mi: Instr): void {
  const opposite = oppositeMoves().get(mi.opcode);
  if (!opposite) return;
  const { regs } = mi.fn;
  const cost = (reg: Reg): number => {
    const def = regs.def(reg);
    if (isZero(mi, reg)) return 3;
    // What a loop carries round is best updated where it is.
    if (def?.opcode.isPhi && def.regs(1, Math.min(def.numOperands, 8)).includes(mi.reg(0))) return 0;
    return regs.hasOneUse(reg) && def?.block === mi.block ? 1 : 2;
  };
  const [moved, kept] = [mi.reg(1), mi.reg(3)];
  if (cost(moved) < cost(kept)) mi.setOpcode(opposite).setReg(1, kept).setReg(3, moved);
}

const wideAccesses = lazy(() => {
  const { LB, LBu, LH, LHu, LW, LWL, LWR, SB, SH, SW, SWL, SWR, LWC1, SWC1, LDC1, SDC1, LDC164, SDC164 } = MIPS;
  return new Set([LB, LBu, LH, LHu, LW, LWL, LWR, SB, SH, SW, SWL, SWR, LWC1, SWC1, LDC1, SDC1, LDC164, SDC164]);
});
const hasWideOffset = (opcode: Opcode): boolean => wideAccesses().has(opcode);

/** Operands 1 and 2 are a base and an offset. */
function foldAddress(mi: Instr): void {
  const { regs } = mi.fn;
  const sum = regs.def(mi.reg(1));
  if (!sum || !mi.isImm(2)) return;
  if (sum.opcode === Pseudo.COPY && sum.reg(1) === SP && storesArgument(mi)) mi.setReg(1, SP);
  if (sum.opcode === MIPS.ADDu && regs.hasOneUse(mi.reg(1))) foldAcrossIndex(mi, sum);
  if (sum.opcode !== MIPS.ADDiu) return;
  const object = sum.objectIf(1, 'frame-object');
  if (object && fitsSigned(sum.imm(2) + mi.imm(2), 16)) mi.setObject(1, object).setImm(2, sum.imm(2) + mi.imm(2));
  else if (takeLowHalf(mi, sum)) mi.setReg(1, sum.reg(1));
}

/** Any other copy of $sp may be older than a change to it. */
function storesArgument({ memory }: Instr): boolean {
  const base = memory.at(0)?.base;
  return base?.kind === 'other' && base.text === 'stack';
}

/** (high + low) + index is (high + index) + low. */
function foldAcrossIndex(mi: Instr, sum: Instr): void {
  const { regs } = mi.fn;
  for (const i of [1, 2]) {
    const address = regs.def(sum.reg(i));
    if (address?.opcode !== MIPS.ADDiu || !takeLowHalf(mi, address)) continue;
    sum.setReg(i, address.reg(1));
    return;
  }
}

/** Makes the offset of `mi` the low half that `sum` adds, if it can. The linker wants both halves of one address. */
function takeLowHalf(mi: Instr, sum: Instr): boolean {
  const { regs } = mi.fn;
  const low = sum.objectIf(2, 'symbol');
  if (low?.flag !== Flag.low) return false;
  const moved = new SymbolRef(low.symbol, low.offset + mi.imm(2), Flag.low);
  if (mi.imm(2) !== 0) {
    const high = regs.def(sum.reg(1));
    if (high?.opcode !== MIPS.LUi || !regs.hasOneUse(sum.reg(0)) || !regs.hasOneUse(sum.reg(1))) return false;
    high.setObject(1, moved.withFlag(Flag.high));
  }
  mi.setObject(2, moved);
  return true;
}
