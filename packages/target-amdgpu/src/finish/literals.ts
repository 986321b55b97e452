// Chooses the forms of vector instructions that save a move, before registers are allocated. Requires SSA form.
//
// Before GFX10 only short forms have room for a literal, so operand folding has left those constants in registers. And
// an accumulating multiply-add would need a copy of an addend that lives on.
import { Builder, type Instr, type Opcode, type Pass, type VirtualRegisters, isVirtual } from '@gisel/core';
import { isMove } from '../fold/folder.js';
import { isVccFree } from '../fold/physical.js';
import { bitsAt } from '../fold/values.js';
import { type Gpu, gpuOf } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { Op, byOpcode, formOf, isAvailable } from '../instructions/index.js';
import { bitsOf } from '../instructions/row.js';
import { commuted, operandsOf } from '../operand-legality.js';
import { RC } from '../register-classes.js';
import { Bank } from '../registers.js';
import { isPlain, reencode, shortForm } from './short-forms.js';

/** The forms of one multiply-add. */
interface MultiplyAdd {
  readonly free: Opcode;
  readonly accumulating: Opcode;
  readonly literalFactor: Opcode;
  readonly literalAddend: Opcode;
}

function multiplyAddOf(opcode: Opcode): MultiplyAdd | undefined {
  if (opcode === Op.V_MAD_F32_e64 || opcode === Op.V_MAC_F32_e64) {
    return {
      free: Op.V_MAD_F32_e64,
      accumulating: Op.V_MAC_F32_e32,
      literalFactor: Op.V_MADMK_F32,
      literalAddend: Op.V_MADAK_F32,
    };
  }
  if (opcode !== Op.V_FMA_F32_e64 && opcode !== Op.V_FMAC_F32_e64) return undefined;
  return {
    free: Op.V_FMA_F32_e64,
    accumulating: Op.V_FMAC_F32_e32,
    literalFactor: Op.V_FMAMK_F32,
    literalAddend: Op.V_FMAAK_F32,
  };
}

const sourcesOf = byOpcode((opcode) =>
  ['src0', 'src1', 'src2'].map((name) => opcode.operandIndex(name)).filter((i) => i >= 0),
);

class LiteralPlacer {
  private readonly regs: VirtualRegisters;

  constructor(
    private readonly b: Builder,
    private readonly gpu: Gpu,
  ) {
    this.regs = b.fn.regs;
  }

  visit(mi: Instr): void {
    const forms = multiplyAddOf(mi.opcode);
    if (!forms) this.placeInShortForm(mi);
    else if (!this.placeInMultiplyAdd(mi, forms) && !this.endsHere(mi, sourcesOf(mi.opcode, this.gpu)[2])) {
      mi.setOpcode(forms.free);
    }
  }

  private placeInShortForm(mi: Instr): void {
    const { gpu, b } = this;
    const short = gpu.hasVop3Literal ? undefined : shortForm(mi.opcode, gpu);
    const sources = sourcesOf(mi.opcode, gpu);
    if (!short || mi.numDefs > 1 || sources.length > 2) return;
    let at = 0;
    let literal: bigint | undefined;
    while (at < sources.length && (literal = this.literalAt(mi, sources[at])) === undefined) at++;
    if (literal === undefined || !isPlain(mi)) return;
    const opcode = at === 1 ? commuted(short, gpu) : short;
    const others = sources.toSpliced(at, 1);
    if (!opcode || !others.every((i) => this.isVgpr(mi, i))) return;
    if (short.numDefs === 1) reencode(b, mi, opcode, [0, literal, ...others]);
    // A comparison may then need a copy from VCC, which is no worse than the move that it saves.
    else if (this.regs.hasOneUse(mi.reg(sources[at])) && isVccFree(mi)) {
      b.after(reencode(b, mi, opcode, [literal, ...others])).copy(mi.reg(0), gpu.vcc);
    }
  }

  private placeInMultiplyAdd(mi: Instr, { accumulating, literalFactor, literalAddend }: MultiplyAdd): boolean {
    const { gpu, b } = this;
    const hasForm =
      isAvailable(literalAddend, gpu) || isAvailable(literalFactor, gpu) || isAvailable(accumulating, gpu);
    if (!hasForm || !isPlain(mi)) return false;
    const sources = sourcesOf(mi.opcode, gpu);
    const addend = sources[2];
    const constant = this.literalAt(mi, addend);
    for (let order = 0; order < 2; order++) {
      const first = sources[order];
      const second = sources[1 - order];
      const isFree = this.isVgpr(mi, first) || (mi.isImm(first) && this.literalAt(mi, first) === undefined);
      const factor = this.isVgpr(mi, addend) ? this.literalAt(mi, second) : undefined;
      if (constant !== undefined && isFree && this.isVgpr(mi, second) && isAvailable(literalAddend, gpu)) {
        reencode(b, mi, literalAddend, [0, first, second, constant]);
      } else if (factor !== undefined && isFree && isAvailable(literalFactor, gpu)) {
        reencode(b, mi, literalFactor, [0, first, factor, addend]);
      } else if (
        factor !== undefined &&
        this.isVgpr(mi, first) &&
        this.endsHere(mi, addend) &&
        isAvailable(accumulating, gpu)
      ) {
        reencode(b, mi, accumulating, [0, factor, first, addend]);
      } else continue;
      return true;
    }
    return false;
  }

  /** Whether source `i` is a register that nothing else needs. */
  private endsHere(mi: Instr, i: number): boolean {
    return this.regs.def(mi.reg(i))?.block === mi.block && this.regs.hasOneUse(mi.reg(i)) && !mi.subReg(i);
  }

  private isVgpr(mi: Instr, i: number): boolean {
    const regClass = isVirtual(mi.reg(i)) ? this.regs.regClass(mi.reg(i)) : undefined;
    return regClass?.bank === Bank.vgpr && (!this.gpu.hasMatrixInsts || RC.vgpr_32.includes(regClass));
  }

  /** The constant that source `i` is or holds, if it needs a literal and fits one. */
  private literalAt(mi: Instr, i: number): bigint | undefined {
    const def = this.regs.def(mi.reg(i));
    const held = def && isMove(def) && def.isImm(1) ? bitsAt(def.bigImm(1), mi.subReg(i)) : undefined;
    const value = mi.isImm(i) ? mi.bigImm(i) : held;
    if (value === undefined) return undefined;
    const { value: type = 'i32' } = operandsOf(mi.opcode)[i];
    if (bitsOf(type) !== 32) return undefined;
    const bits = type === 'i16' || type === 'f16' ? BigInt.asIntN(16, value) : value;
    return isInlineConstant(bits, type, this.gpu) ? undefined : bits;
  }
}

export const placeLiterals: Pass = {
  name: 'amdgpu-place-literals',
  run(fn) {
    const placer = new LiteralPlacer(new Builder(fn), gpuOf(fn.subtarget));
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let mi = block.first; mi; mi = mi.next) if (formOf(mi.opcode)?.encoding === 'vop3') placer.visit(mi);
    }
  },
};
