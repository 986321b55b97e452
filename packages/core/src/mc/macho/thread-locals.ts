// The symbol of a thread-local variable names a descriptor: a function that gives the address in the calling thread,
// a key for the loader to fill in, and the initial value.
import { Expr } from '../../contracts/mc-symbols.js';
import { GlobalVariable } from '../../ir/symbols.js';
import type { FileOutput } from '../object-format.js';
import { sections } from './sections.js';

const WORD = 8;

export function defineThreadLocal(output: FileOutput, variable: GlobalVariable): void {
  const { out } = output;
  const { size, align, data, threadLocal, position } = variable;
  const symbol = output.symbolOf(variable);
  const initial = new GlobalVariable(`${variable.name}$tlv$init`);
  output.variable(Object.assign(initial, { linkage: 'internal', size, align, data, threadLocal, position }));

  out.switchTo(sections.threadVariables);
  if (out.kind === 'assembly') out.declare(symbol);
  out.align(WORD);
  out.label(symbol, position);
  out.value(WORD, new Expr(out.symbolNamed('__tlv_bootstrap')));
  out.value(WORD, 0);
  out.value(WORD, new Expr(output.symbolOf(initial)));
}
