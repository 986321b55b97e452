// Builds what a declarative rule asks for. All that can make it decline is settled before the function changes.
import type { TermRewrite } from '../contracts/combine-rules.js';
import type { Site } from '../contracts/combine-site.js';
import { G } from '../ir/generic-opcodes.js';
import type { Dst, Operand } from '../ir/instr-builder.js';
import type { LLT } from '../ir/llt.js';
import type { Opcode } from '../ir/opcode.js';
import type { Reg } from '../ir/register.js';
import { type Node, type Slot, type Term, isSlot } from '../pattern/term.js';
import { type TypeContext, isImmediate, operandType, roleOf } from '../pattern/typing.js';
import { evaluate } from './evaluate.js';

export function buildRewrite({ build, first = [], isLegal = false }: TermRewrite, site: Site): boolean {
  if (isSlot(build)) return site.replaceWith(site.reg(build));
  const construction = new Construction(site, isLegal);
  if (!construction.plan(build, site.resultType)) return false;
  for (const part of first) construction.make(part);
  const built = construction.make(build, site.result);
  if (built !== site.result) site.forward(site.result, built);
  return site.done();
}

class Construction implements TypeContext {
  private readonly types = new Map<Term, LLT>();
  private readonly made = new Map<Term, Reg>();

  constructor(
    private readonly site: Site,
    private readonly isLegal: boolean,
  ) {}

  slotType(slot: Slot): LLT {
    return this.site.type(slot);
  }

  amountType(value: LLT): LLT {
    return this.site.amountType(value);
  }

  /** Gives every part its type, and says whether all may be built. */
  plan(term: Term, type: LLT): boolean {
    if (isSlot(term)) return true;
    this.types.set(term, type);
    if (term.kind !== 'node') {
      const opcode = term.kind === 'float-literal' ? G.FCONSTANT : G.CONSTANT;
      const isBuildable = !type.isVector || this.mayBuild(G.BUILD_VECTOR, [type, type.element]);
      return isBuildable && this.mayBuild(opcode, [type.element]);
    }
    const { opcode, operands } = term;
    const roleTypes = [type];
    for (let i = 0; i < operands.length; i++) {
      if (isImmediate(term, i)) continue;
      const operand = operands[i];
      const role = roleOf(term, i) ?? '';
      const wanted = operandType(term, i, type, this);
      if (role === 'amount' && !this.fits(operand, wanted)) return false;
      if (!this.plan(operand, wanted)) return false;
      if (opcode.roles.indexOf(role) > 0) roleTypes[opcode.roles.indexOf(role)] = wanted;
    }
    return this.mayBuild(opcode, roleTypes);
  }

  make(term: Term, dst?: Reg): Reg {
    if (isSlot(term)) return this.site.reg(term);
    let reg = this.made.get(term);
    if (reg === undefined) this.made.set(term, (reg = this.emit(term, dst ?? (this.types.get(term) as LLT))));
    return reg;
  }

  private emit(term: Term, dst: Dst): Reg {
    const { b } = this.site;
    if (term.kind === 'node') return this.emitNode(term, dst);
    return term.kind === 'float-literal' ? b.fconstant(dst, term.value) : b.constant(dst, this.integer(term));
  }

  private emitNode(node: Node, dst: Dst): Reg {
    const { b, root } = this.site;
    const { opcode, intrinsic, keep = 0 } = node;
    const flags = (node.flags ?? 0) | (root.flags & keep);
    const operands = node.operands.map((each, i) => (isImmediate(node, i) ? this.immediate(each) : this.make(each)));
    if (opcode === G.UNMERGE_VALUES) return b.unmerge(b.typeOf(dst), operands[0] as Reg)[node.result ?? 0];
    if (intrinsic !== undefined) return b.intrinsic(intrinsic, [dst], operands, flags, opcode).reg(0);
    const [left, right] = operands;
    const mayFold = operands.length === 2 && typeof left === 'number' && typeof right === 'number';
    return mayFold ? b.binary(opcode, dst, left, right, flags) : b.build(opcode, [dst, ...operands], flags).reg(0);
  }

  private immediate(term: Term): Operand {
    if (isSlot(term)) return this.site.operand(term);
    return term.kind === 'object-literal' ? term.value : this.integer(term);
  }

  private integer(term: Term): bigint {
    if (term.kind === 'computed') return evaluate(term.value, this.site);
    if (term.kind === 'int-literal') return term.value;
    throw new TypeError(`a rule cannot build a term of the kind '${term.kind}' here`);
  }

  private fits(amount: Term, type: LLT): boolean {
    if (amount.kind !== 'computed' && amount.kind !== 'int-literal') return true;
    const value = this.integer(amount);
    return BigInt.asUintN(type.elementBits, value) === value;
  }

  /** An instruction like one that the rule matched leaves the legalizer's work no less done. */
  private mayBuild(opcode: Opcode, types: readonly LLT[]): boolean {
    const { site } = this;
    if (this.isLegal || site.mayBuild(opcode, types)) return true;
    for (let i = 0; i < site.coveredCount; i++) {
      const mi = site.covered(i);
      if (mi.opcode === opcode && opcode.roleOperands.every((at, role) => mi.type(at) === types[role])) return true;
    }
    return false;
  }
}
