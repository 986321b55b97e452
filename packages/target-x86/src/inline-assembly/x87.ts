// Operands on the x87's stack, which compiled code leaves empty. They become operands in memory, which are pushed before
// the template and popped after it.
import type { AssemblyOperand, AssemblyStatement } from '@gisel/core/target';
import { X87_SUFFIXES } from '../instructions/x87.js';

const TOP = ['{st}', '{st(1)}'];

export function throughX87(statement: AssemblyStatement): void {
  const { operands } = statement;
  const isTied = ({ codes }: AssemblyOperand): boolean => /^\d/.test(codes[0]);
  const codeOf = (operand: AssemblyOperand): string | undefined =>
    (isTied(operand) ? operands.at(Number(operand.codes[0])) : operand)?.codes[0];
  const having = (role: AssemblyOperand['role'], codes: readonly string[]): AssemblyOperand[] =>
    codes.flatMap((code) => operands.filter((each) => each.role === role && codeOf(each) === code));
  // From the top down.
  const [inputs, outputs] = [having('input', [...TOP, 'f']), having('output', TOP)];
  if (inputs.length + outputs.length === 0) return;
  for (const list of [inputs, outputs]) {
    if (list.some((each, depth) => codeOf(each) !== 'f' && codeOf(each) !== TOP[depth]))
      throw statement.error("the x87 operands of inline assembly must be 't', then 'u'");
  }
  const clobbers = having('clobber', TOP).map(codeOf);
  const left = inputs.filter((each) => !isTied(each) && !clobbers.includes(codeOf(each)));

  const access = (stem: string, operand: AssemblyOperand): string => {
    const suffix = operand.type?.isScalar ? X87_SUFFIXES[operand.type.bits] : undefined;
    if (suffix === undefined) throw statement.error('an x87 register holds only a float, a double or a long double');
    return `${stem}${suffix} $${operands.indexOf(operand)}`;
  };
  for (const list of [inputs, outputs]) {
    list.forEach((operand, depth) => {
      statement.respell(operands.indexOf(operand), () => (depth === 0 ? '%st' : `%st(${depth})`));
      operand.codes = ['m'];
    });
  }
  statement.template = [
    ...inputs.toReversed().map((operand) => access('fld', operand)),
    statement.template,
    ...outputs.map((operand) => access('fstp', operand)),
    ...left.map(() => 'fstp %st(0)'),
  ].join('\n\t');
  // The addresses of the results are read last.
  for (const operand of operands) operand.isEarly ||= operand.role === 'output';
}
