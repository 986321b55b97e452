// Adds a pass: every function adds one to the C variable `unsigned calls` as it starts.
import { Builder, G, MemFlag, MemOperand, SymbolRef, s32 } from '@gisel/core';

function countCalls(fn) {
  const b = new Builder(fn).at(fn.entry, fn.entry.first);
  const counter = fn.module.globals.get('calls');
  if (!counter) throw fn.error(undefined, "count-calls needs a declaration of 'calls'");
  const address = b.insert(G.GLOBAL_VALUE, [fn.machine.dataLayout.pointerType(), new SymbolRef(counter)]).reg(0);
  const access = (flags) => new MemOperand({ flags, type: s32, baseAlign: 4, base: counter });
  const count = b.load(s32, address, access(MemFlag.Load));
  b.store(b.add(s32, count, b.constant(s32, 1)), address, access(MemFlag.Store));
}

export default { name: 'count-calls', passes: { beforeLegalize: [{ name: 'count-calls', run: countCalls }] } };
