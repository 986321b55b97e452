// One instruction as a line of MIR. It also serves error messages, so it copes with ill-formed instructions.
import type { DebugLocation } from '../ir/debug-info.js';
import { G, Pseudo } from '../ir/generic-opcodes.js';
import { type Instr, InstrFlag } from '../ir/instr.js';
import { RegFlag, isVirtual } from '../ir/register.js';
import { annotationsOf } from './annotations.js';
import { inlineAssemblyComments } from './inline-assembly.js';
import { MirKeywords, formatFlags } from './keywords.js';
import { formatInteger } from './literals.js';
import { formatMemOperand } from './memory.js';
import { formatConstraint, formatObject, formatReg } from './operands.js';

/** `%2:_(s32) = nsw G_ADD %0, %1` */
export function formatInstr(mi: Instr): string {
  const { opcode, fn, numOperands } = mi;
  const showTies = hasOwnTies(mi);
  let text = '';
  let i = 0;
  for (; i < numOperands && mi.isDef(i) && !mi.hasRegFlag(i, RegFlag.Implicit); i++) {
    text += (i === 0 ? '' : ', ') + formatRegOperand(mi, i, true, false);
  }
  if (i > 0) text += ' = ';
  text += formatFlags(MirKeywords.instruction, mi.flags) + opcode.name;

  const comments = opcode === Pseudo.INLINEASM ? inlineAssemblyComments(mi) : undefined;
  let separator = ' ';
  for (; i < numOperands; i++) {
    if (isFrameEffect(mi, i)) continue;
    text += separator + (mi.isReg(i) ? formatRegOperand(mi, i, false, showTies) : formatOtherOperand(mi, i));
    const comment = comments?.[i];
    if (comment !== undefined) text += ` /* ${comment} */`;
    separator = ', ';
  }
  if (mi.has(InstrFlag.FrameBoundary)) text += ` /* ${MirKeywords.frameBoundary} */`;
  const trailers = annotationsOf(fn).trailers.get(mi);
  if (trailers) {
    text += separator + trailers.join(', ');
    separator = ', ';
  }
  const location = mi.debugLocation && formatLocation(mi.debugLocation);
  if (location) text += `${separator}debug-location ${location}`;
  for (let j = 0; j < mi.memory.length; j++) text += (j === 0 ? ' :: ' : ', ') + formatMemOperand(fn, mi.memory[j]);
  return text;
}

const isFrameEffect = (mi: Instr, i: number): boolean => mi.kind(i) === 'cfi' && mi.opcode !== Pseudo.CFI_INSTRUCTION;

/** MIR has no place for what an instruction does to the frame but lines of their own, after it. */
export function formatFrameEffects(mi: Instr): string[] {
  const lines: string[] = [];
  for (let i = mi.opcode.operands.length; i < mi.numOperands; i++) {
    if (isFrameEffect(mi, i)) lines.push(`frame-destroy CFI_INSTRUCTION ${formatOtherOperand(mi, i)}`);
  }
  return lines;
}

function formatOtherOperand(mi: Instr, i: number): string {
  const operand = mi.operand(i);
  if (typeof operand === 'object') return formatObject(mi.fn, operand);
  const type = mi.opcode === G.CONSTANT ? mi.fn.regs.typeIf(mi.reg(0)) : undefined;
  return type ? formatInteger(type.bits, mi.bigImm(i)) : String(operand);
}

function formatRegOperand(mi: Instr, i: number, beforeEquals: boolean, showTies: boolean): string {
  const { fn } = mi;
  const reg = mi.reg(i);
  let flags = mi.regFlags(i);
  let text = '';
  if (flags & RegFlag.Implicit) text = flags & RegFlag.Def ? 'implicit-def ' : 'implicit ';
  else if (flags & RegFlag.Def && !beforeEquals) text = 'def ';
  if (isVirtual(reg)) flags &= ~RegFlag.Renamable;
  text += formatFlags(MirKeywords.register, flags & ~(RegFlag.Def | RegFlag.Implicit)) + formatReg(fn, reg);
  const subReg = mi.subReg(i);
  if (subReg) text += `.${subReg.name}`;
  if (isVirtual(reg) && (beforeEquals || !fn.regs.def(reg))) text += `:${formatConstraint(fn, reg)}`;
  if (showTies && mi.tiedDef(i) >= 0) text += `(tied-def ${mi.tiedDef(i)})`;
  const type = fn.regs.typeIf(reg);
  return type && !repeatsRole(mi, i) ? `${text}(${type.toString()})` : text;
}

/** The operands of one role have one type, which only the first of them shows. */
function repeatsRole(mi: Instr, i: number): boolean {
  const { operands, isVariadic } = mi.opcode;
  const role = isVariadic || i >= operands.length ? undefined : operands[i].role;
  if (role === undefined) return false;
  for (let j = 0; j < i; j++) if (operands[j].role === role && mi.fn.regs.typeIf(mi.reg(j))) return true;
  return false;
}

/** Ties are spelt out only where the opcode does not imply them. */
function hasOwnTies(mi: Instr): boolean {
  const { operands } = mi.opcode;
  for (let i = 0; mi.mayHaveTies && i < mi.numOperands; i++) {
    if (mi.tiedDef(i) >= 0 && (i >= operands.length || operands[i].tiedTo === undefined)) return true;
  }
  return false;
}

/** None for one whose scope is no metadata node. */
function formatLocation(location: DebugLocation): string | undefined {
  if ('text' in location) return location.text;
  const { line, column, scope, inlinedAt } = location;
  const call = inlinedAt && formatLocation(inlinedAt);
  if (scope.number === undefined) return undefined;
  return `!DILocation(line: ${line}, column: ${column}, scope: !${scope.number}${call ? `, inlinedAt: ${call}` : ''})`;
}
