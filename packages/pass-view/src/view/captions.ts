// The line of text above the code.
import type { FunctionTrace, Trace } from '../trace.js';

export function outputCaption({ functions, output, messages = [] }: Trace, fn: FunctionTrace | undefined): string {
  if (output === undefined) return messages.length > 0 ? 'There is no assembly.' : 'The output is an object file.';
  const isLeftOut = fn && !fn.outputLine && functions.some(({ outputLine }) => outputLine);
  return isLeftOut ? `The output has no code for '${fn.name}' itself.` : '';
}

export function passCaption(trace: Trace, fnIndex: number, passIndex: number): string {
  const fn = trace.functions.at(fnIndex);
  if (!fn) return 'No function was compiled.';
  const error = trace.messages?.find((message) => message.severity === 'error' && message.function === fnIndex);
  if (error && passIndex >= fn.passes.length - 1)
    return `The compile of '${fn.name}' stopped in ${error.pass ?? 'a pass'}.`;
  const rules = fn.passes.at(passIndex)?.rules ?? [];
  return rules.length > 0 ? `Rules: ${rules.map(([name, count]) => `${name}\u00a0\u00d7${count}`).join(', ')}` : '';
}
