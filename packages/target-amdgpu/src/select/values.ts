// Constants, and the addresses of symbols, of code and of the stack.
import {
  type Builder,
  G,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  type Instr,
  type MachineFunction,
  NO_REG,
  Pseudo,
  type Reg,
  SymbolRef,
  s1,
  s64,
} from '@gisel/core';
import { type Emitter, type Match, P, log2, out, rule } from '@gisel/core/target';
import { stackScale } from '../frame/layout.js';
import { infoOf } from '../function-info.js';
import { isHsaOrPal } from '../gpu.js';
import { isInlineConstant } from '../inline-constants.js';
import { AG, G_SI_CALL } from '../instructions/generic.js';
import { Op } from '../instructions/index.js';
import { RC } from '../register-classes.js';
import { Bank, RETURN_ADDRESS, STACK_POINTER } from '../registers.js';
import {
  type On,
  constrain,
  definesMask,
  emit,
  emitIgnoringScc,
  forWave,
  gpuFor,
  inSgpr,
  inVgpr,
  moveTo,
  ofBits,
  upToBits,
  x,
} from './common.js';
import { intrinsicTerm } from './rows.js';

/** As an operand holds it: an integer is signed, and so is a double. */
function constantBits({ root }: Match): bigint {
  return root.isImm(1) ? root.bigImm(1) : BigInt.asIntN(64, root.object(1, 'float').bits);
}

/** The value of a symbol that the loader defines. It is declared, unless the module has it already. */
function absolute({ module }: MachineFunction, declaration: GlobalSymbol): SymbolRef {
  const symbol = module.globals.get(declaration.name) ?? declaration;
  module.globals.set(symbol.name, symbol);
  return new SymbolRef(symbol, 0, 'amdgpu-abs32-lo');
}

/** The argument is a metadata node that holds the symbol's name. */
function relocatedConstant({ fn, root }: Match): SymbolRef {
  const name = root.object(2, 'opaque').string;
  if (!name) throw fn.error(root, 'llvm.amdgcn.reloc.constant takes a node with a name');
  return absolute(fn, new GlobalVariable(name));
}

/** One value for each bank that can hold a word. */
const inEitherBank = [Bank.sgpr, Bank.vgpr];

/** The stack pointer counts the bytes of a whole wave, and an address those of one lane. */
const restoreStack: Emitter = (b, { fn, root }) => {
  const saved = fn.regs.def(root.reg(0));
  const scale = BigInt(log2(stackScale(gpuFor(b))));
  const pointer =
    saved?.opcode === AG.WAVE_ADDRESS
      ? saved.reg(1)
      : emitIgnoringScc(b, Op.S_LSHL_B32, RC.sreg_32, root.reg(0), scale);
  b.copy(STACK_POINTER, pointer);
};

/** The register that stands for `reg` as it was on entry. */
function liveIn(b: Builder, mi: Instr, reg: Reg): Reg {
  const { fn } = b;
  let standIn = fn.liveIns.get(reg) ?? NO_REG;
  if (standIn === NO_REG) standIn = fn.regs.createInClass(RC.sreg_64);
  fn.addLiveIn(reg, standIn);
  if (!fn.regs.def(standIn)) b.at(fn.entry, fn.entry.first).copy(standIn, reg);
  b.before(mi);
  return standIn;
}

/** Only a function's own return address can be found, and an entry point has none. */
const returnAddress: Emitter = (b, { fn, root }) => {
  const result = constrain(b, root.reg(0), RC.sreg_64);
  if (root.imm(2) !== 0 || infoOf(fn).isEntry) {
    emit(b, Op.S_MOV_B64, result, 0n);
    return;
  }
  fn.frame.returnAddressTaken = true;
  b.copy(result, liveIn(b, root, RETURN_ADDRESS));
};

/** Banks have made the target uniform. The mask and the registers of the arguments stay as they are. */
const call: Emitter = (b, { root }) => {
  const selected = b.blank(Op.SI_CALL, root.flags);
  for (let i = 0; i < root.numOperands; i++) selected.addOperandOf(root, i);
};

/** Where the driver lays out LDS, it also fills in its size. */
function staticLdsSize({ fn }: Match): bigint | SymbolRef {
  if (isHsaOrPal(fn.machine)) return BigInt(infoOf(fn).ldsSize);
  return absolute(fn, new GlobalFunction('llvm.amdgcn.groupstaticsize'));
}

export function valueRules(on: On): void {
  on([G.CONSTANT, G.FCONSTANT], (gpu, root) => [
    rule(P.op(root, [], { type: s1 }), out(forWave(gpu, Op.S_MOV_B32, Op.S_MOV_B64), constantBits), definesMask),
    ...inEitherBank.map((bank) => rule(P.op(root, [], { bank, type: upToBits(32) }), out(moveTo(bank), constantBits))),
    rule(P.op(root, [], inSgpr(s64)), out(Op.S_MOV_B64, constantBits), (m) =>
      isInlineConstant(constantBits(m), 'i64', gpu),
    ),
    rule(P.op(root, [], inSgpr(ofBits(64))), out(Op.S_MOV_B64_IMM_PSEUDO, constantBits)),
    rule(P.op(root, [], inVgpr(ofBits(64))), out(Op.V_MOV_B64_PSEUDO, constantBits)),
  ]);

  on([G.FRAME_INDEX, G.GLOBAL_VALUE], (_, root) => {
    const object = P.object('object');
    return inEitherBank.map((bank) =>
      rule(P.op(root, [object], { bank, type: ofBits(32) }), out(moveTo(bank), object)),
    );
  });

  on(AG.WAVE_ADDRESS, (gpu, root) => {
    const scale = BigInt(log2(stackScale(gpu)));
    return [
      rule(P.op(root, [x], inSgpr()), out(Op.S_LSHR_B32, x, scale)),
      rule(P.op(root, [x], inVgpr()), out(Op.V_LSHRREV_B32_e64, scale, x)),
    ];
  });
  on(G_SI_CALL, (_, root) => [rule(P.op(root), call)]);
  on(G.STACKRESTORE, (_, root) => [rule(P.op(root), restoreStack)]);

  on([G.BITCAST, G.INTTOPTR, G.PTRTOINT, G.FREEZE], (_, root) => [rule(P.op(root, [x]), out(Pseudo.COPY, x))]);

  on(G.INTRINSIC, () => [
    rule(P.intrinsic('llvm.returnaddress', []), returnAddress),
    ...inEitherBank.flatMap((bank) => [
      rule(intrinsicTerm('groupstaticsize', [], { bank }), out(moveTo(bank), staticLdsSize)),
      rule(intrinsicTerm('reloc.constant', [], { bank }), out(moveTo(bank), relocatedConstant)),
    ]),
  ]);
}
