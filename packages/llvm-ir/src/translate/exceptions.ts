/** `invoke`, `landingpad` and `resume`. Each invoke lands in a block of its own, so a `landingpad` is two phis. */
import { Builder, G, type GlobalSymbol, type Instr, type Reg } from '@gisel/core';
import { type Clause, type Handler, type TypeInfo, buildLanding, buildResume, buildSelector } from '@gisel/core/target';
import type { IRFunction } from '../model/module.js';
import type { Block, Constant, Instruction } from '../model/values.js';
import { translateCall } from './calls.js';
import { evaluate } from './data.js';
import type { Intrinsic } from './intrinsics.js';
import type { ModuleContext } from './module-context.js';
import { NOTHING, type Rule } from './translator.js';

export function typeInfoOf(context: ModuleContext, constant: Constant): TypeInfo {
  const { symbol, offset, base } = evaluate(context, constant);
  if (symbol?.kind === 'block-address' || base !== undefined || offset !== 0n)
    throw context.error('the type of an exception must be a global, or null');
  return symbol;
}

function personalityOf(context: ModuleContext, { personality }: IRFunction): GlobalSymbol | undefined {
  const symbol = personality && evaluate(context, personality).symbol;
  return symbol?.kind === 'block-address' ? undefined : symbol;
}

/** These are known to do nothing in a frame that has no landing pad. */
const STANDARD = /^(__(gcc|gxx|objc)_personality_\w+|__CxxFrameHandler3|__C_specific_handler|.*rust_eh_personality)$/;

/** One that may want to see every frame. */
export function ownPersonality(context: ModuleContext, owner: IRFunction): GlobalSymbol | undefined {
  const symbol = personalityOf(context, owner);
  const mayUnwind = !owner.attributes.has('nounwind') || owner.attributes.has('uwtable');
  return symbol && mayUnwind && !STANDARD.test(symbol.name) ? symbol : undefined;
}

export function handlerOf(context: ModuleContext, owner: IRFunction, { operands, operator }: Instruction): Handler {
  const personality = personalityOf(context, owner);
  if (!personality) throw context.error('a function with a landingpad needs a personality');
  const caught = (type: Constant) => ({ kind: 'catch', type: typeInfoOf(context, type) }) as const;
  const clauses = (operands as readonly Constant[]).map((clause): Clause => {
    if (clause.type.kind !== 'array') return caught(clause);
    const members = Array.from({ length: clause.type.length }, (_, i) => context.ir.constants.member(clause, i));
    return { kind: 'filter', allowed: members.map((member) => caught(member ?? clause)) };
  });
  return { personality, clauses: operator === 'cleanup' ? [...clauses, { kind: 'cleanup' }] : clauses };
}

const landingPadOf = ({ instructions }: Block): Instruction =>
  instructions.find(({ opcode }) => opcode === 'landingpad') as Instruction;

const invoke: Rule = (t, instruction, b) => {
  const [normal, pad] = instruction.targets;
  const callee = instruction.operands.at(-1);
  if (callee?.kind === 'asm' || (callee?.kind === 'global' && String(callee.value.name).startsWith('llvm.')))
    throw t.error(`an invoke of ${callee.kind === 'asm' ? 'inline assembly' : 'an intrinsic'} is not supported`);
  const landingPad = landingPadOf(pad);
  const handler = handlerOf(t.context, t.owner, landingPad);
  const result = translateCall(t, instruction, b);
  const { block, exception, selector } = buildLanding(b, handler);
  const rest = b.block;
  const jump = (to: Block): void => {
    b.branch(t.block(to));
    b.block.addSuccessor(t.block(to));
  };
  b.at(block);
  jump(pad);
  if (pad.predecessors.length === 1) t.define(landingPad, [exception, selector]);
  else {
    const phiOf = (reg: Reg): Instr =>
      new Builder(t.fn).at(t.block(pad), t.block(pad).first).insert(G.PHI, [b.typeOf(reg)]);
    const phis = t.landingPhis.get(pad) ?? [exception, selector].map(phiOf);
    if (!t.landingPhis.has(pad))
      t.define(
        landingPad,
        phis.map((phi) => phi.reg(0)),
      );
    t.landingPhis.set(pad, phis);
    phis.forEach((phi, i) => phi.addReg(i === 0 ? exception : selector).addObject(block));
  }
  b.at(rest);
  jump(normal);
  return result;
};

const resume: Rule = (t, { operands }, b) => {
  const [exception, selector] = t.regs(operands[0]);
  buildResume(b, exception, selector);
  return NOTHING;
};

export const EXCEPTION_RULES: Record<string, Rule> = { invoke, resume, landingpad: (t, pad) => t.aggregate(pad) };

export const typeIdFor: Intrinsic = {
  signature: 'w=p',
  build(t, call, [type], b) {
    if (type.kind === 'local') throw t.error('the type of an exception must be a global, or null');
    return buildSelector(b, t.fresh(call), typeInfoOf(t.context, type));
  },
};
