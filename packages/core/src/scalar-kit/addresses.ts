// What selecting an address needs, whatever the instructions.
import type { MachineFunction } from '../ir/function.js';
import { G } from '../ir/generic-opcodes.js';
import { type Addressable, type TlsModel, isGlobal } from '../ir/symbols.js';
import type { CustomTerm, Slot } from '../pattern/term.js';
import * as P from '../pattern/terms.js';
import { type Emitter, type SelectionRule, baseAndOffset, rule } from '../contracts/selection-rules.js';
import { partOf } from '../contracts/target.js';

/** From the most general to the fastest. */
const TLS_MODELS: readonly TlsModel[] = ['general-dynamic', 'local-dynamic', 'initial-exec', 'local-exec'];

/** The fastest model that is sure to work, or a faster one that the variable asks for. None unless it is thread-local. */
export function tlsModelOf(fn: MachineFunction, symbol: Addressable): TlsModel | undefined {
  if (!isGlobal(symbol) || symbol.threadLocal === undefined) return undefined;
  const inLibrary = fn.machine.options.relocationModel === 'pic' && !fn.module.flags.get('PIE Level');
  const sure = (inLibrary ? 0 : 2) + (symbol.bindsLocally ? 1 : 0);
  return TLS_MODELS[Math.max(sure, TLS_MODELS.indexOf(symbol.threadLocal))];
}

/** Selects `llvm.frameaddress` and `llvm.returnaddress`. */
export function frameAddressRules(): SelectionRule[] {
  const ofThisFrame = (name: string, emitter: Emitter): SelectionRule[] => [
    rule(P.intrinsic(name, [0]), emitter),
    rule(P.intrinsic(name, []), (_, { fn, root }) => {
      throw fn.error(root, `${name} takes only depth 0: a frame does not record its caller's`);
    }),
  ];
  return [...ofThisFrame('llvm.frameaddress', frameAddress), ...ofThisFrame('llvm.returnaddress', returnAddress)];
}

const frameAddress: Emitter = (b, { fn, root }) => {
  fn.frame.frameAddressTaken = true;
  b.copy(root.reg(0), partOf(fn.machine.target, 'frame').framePointer);
};

/** Any call overwrites a register that holds it, so that is read on entry. */
const returnAddress: Emitter = (b, { fn, root }) => {
  const { target } = fn.machine;
  const { returnAddress: place, pointerClass } = partOf(target, 'frame');
  fn.frame.returnAddressTaken = true;
  const saved = fn.regs.createInClass(pointerClass);
  if (typeof place !== 'number') {
    const slot = fn.frame.createFixedObject(place.pushed, -place.pushed, 'mutable');
    partOf(target, 'registerUsage').reload(b, saved, pointerClass, slot);
  }
  b.copy(root.reg(0), saved);
  if (typeof place !== 'number') return;
  fn.addLiveIn(place);
  b.at(fn.entry, fn.entry.first).copy(saved, place);
};

/** Like `baseAndOffset`, and the base may be a frame object. */
export function frameOrBaseAndOffset(base: Slot, offset: Slot): CustomTerm {
  const plain = baseAndOffset(base, offset);
  return P.custom(plain.name, plain.outputs, (address, m, user) => {
    plain.match(address, m, user);
    const def = m.fn.regs.def(m.reg(base));
    if (def?.opcode === G.FRAME_INDEX) m.bindValue(base, def.object(1, 'frame-object'));
    return true;
  });
}
