/**
 * Inline assembly with an empty template: a barrier to the compiler and no code. Nothing runs between its inputs and
 * its outputs, so an output that is tied to an input is that input, and any other is undefined.
 */
import { type Builder, G, Pseudo, type Reg, SymbolRef } from '@gisel/core';
import type { InlineAssembly, Instruction, Value } from '../model/values.js';
import { NOTHING, type Result, type Translator } from './translator.js';

/** The bits of INLINEASM's second operand. */
const SIDE_EFFECTS = 1;
const MAY_LOAD = 8;
const MAY_STORE = 16;

export function translateAssembly(t: Translator, call: Instruction, assembly: InlineAssembly, b: Builder): Result {
  if (assembly.template.trim() !== '') {
    throw t.error('inline assembly is not supported, unless its template is empty');
  }
  const constraints = assembly.constraints.split(',').filter(Boolean);
  const isResult = (constraint: string): boolean => constraint.startsWith('=') && !constraint.includes('*');
  const takesArgument = constraints.filter((constraint) => !isResult(constraint) && !constraint.startsWith('~'));
  const leaves = call.type.kind === 'void' ? [] : t.layouts.leaves(call.type);
  if (takesArgument.length !== call.operands.length - 1 || constraints.filter(isResult).length !== leaves.length) {
    throw t.error('the constraints of this inline assembly do not match its arguments and results');
  }
  const tied = new Map<number, Value>();
  takesArgument.forEach((constraint, i) => {
    if (/^\d+$/.test(constraint)) tied.set(Number(constraint), call.operands[i]);
  });

  const touchesMemory = constraints.some((constraint) => constraint === '~{memory}' || constraint.includes('*'));
  const effects = (assembly.sideEffects ? SIDE_EFFECTS : 0) | (touchesMemory ? MAY_LOAD | MAY_STORE : 0);
  b.insert(Pseudo.INLINEASM, [new SymbolRef(t.fn.module.external('')), effects]);

  const results: Reg[] = [];
  constraints.forEach((constraint, i) => {
    if (!isResult(constraint)) return;
    const { type } = leaves[results.length];
    const input = tied.get(i);
    if (input === undefined) {
      if (constraint.includes('{')) throw t.error('inline assembly that reads a named register is not supported');
      results.push(b.undef(type));
    } else if (!input.type.isAggregate && t.typeOf(input).bits === type.bits) {
      results.push(b.cast(type, t.reg(input)));
    } else if (!input.type.isAggregate && t.typeOf(input).isScalar && type.isScalar) {
      results.push(b.resize(G.ANYEXT, type, t.reg(input)));
    } else {
      throw t.error('this inline assembly ties an output to an input of another size');
    }
  });
  return call.type.kind === 'void' ? NOTHING : results;
}
