// The 128-bit vectors of MSA, and its intrinsics. What it has no rule for goes lane by lane, through the stack.
import { G, type Instr, LLT, type Opcode, s8, s16, s32, s64 } from '@gisel/core';
import { type IntrinsicInfo, type Rewriter, type RuleBook, constrainOperands } from '@gisel/core/target';
import { instructions } from '../instructions/index.js';
import { p0 } from '../registers.js';

const VECTORS = [s8, s16, s32, s64].map((lane) => LLT.vector(128 / lane.bits, lane));

/** Intrinsics that are generic operations, and those that are the instruction of their own name. */
const GENERIC: Record<string, Opcode> = {
  addv: G.ADD,
  subv: G.SUB,
  mulv: G.MUL,
  'div.s': G.SDIV,
  'div.u': G.UDIV,
  'mod.s': G.SREM,
  'mod.u': G.UREM,
  fadd: G.FADD,
  fsub: G.FSUB,
  fmul: G.FMUL,
  fdiv: G.FDIV,
  fsqrt: G.FSQRT,
};
const DIRECT = ['addvi', 'subvi', 'fmax.a'];

export function msaIntrinsic(name: string): IntrinsicInfo | undefined {
  const stem = /^llvm\.mips\.(.+)\.[bhwd]$/.exec(name)?.[1] ?? '';
  if (!Object.hasOwn(GENERIC, stem) && !DIRECT.includes(stem)) return undefined;
  if (stem.endsWith('vi')) return { signature: 'I=I#', immediates: [1] };
  return { signature: stem === 'fsqrt' ? 'F=F' : 'X=XX' };
}

function replaceWith(opcode: Opcode): (b: Rewriter, mi: Instr) => void {
  return (b, mi) => {
    const operands = mi.regs(0).map((_, i) => mi.operand(i));
    constrainOperands(b, b.insert(opcode, operands.toSpliced(1, 1)));
  };
}

export function msaRules({ on, intrinsic }: RuleBook): void {
  on(G.ADD, G.SUB, G.MUL, G.SDIV, G.UDIV, G.SREM, G.UREM, G.IMPLICIT_DEF).legal({ value: VECTORS });
  on(G.FADD, G.FSUB, G.FMUL, G.FDIV, G.FABS, G.FSQRT).legal({ value: VECTORS.slice(2) });
  on(G.LOAD, G.STORE).legal({ value: VECTORS, address: p0, memory: ({ bits }) => bits === 128 });
  for (const lane of 'bhwd') {
    for (const [stem, opcode] of Object.entries(GENERIC)) intrinsic(`llvm.mips.${stem}.${lane}`, replaceWith(opcode));
    for (const stem of DIRECT) {
      const opcode = instructions.named(`${stem}.${lane}`.toUpperCase().replaceAll('.', '_'));
      if (opcode) intrinsic(`llvm.mips.${stem}.${lane}`, replaceWith(opcode));
    }
  }
}
