import type { Position } from '../diagnostics.js';
import type { Module } from '../ir/module.js';
import type { GlobalFunction } from '../ir/symbols.js';

/** C's `error` and `warning` attributes speak of each call that is left after optimisation. */
export function checkCallee(
  { machine, source }: Module,
  { name, attributes }: GlobalFunction,
  position: Position,
): void {
  const [error, warning] = [attributes.get('dontcall-error'), attributes.get('dontcall-warn')];
  const reason = error ?? warning;
  if (reason === undefined) return;
  const message = `@${name} ${error === undefined ? 'should' : 'must'} not be called${reason && `: ${reason}`}`;
  if (error !== undefined) throw source.error(position, message);
  machine.diagnostics.report(source.diagnostic(position, message, [], 'warning'));
}
