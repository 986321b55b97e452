// A calling convention that keeps arguments and results in typed registers, so that a function stays all generic.
import {
  type Builder,
  type CallLowering,
  type CallValue,
  G,
  MemFlag,
  MemOperand,
  type Plugin,
  Pseudo,
  type Reg,
  RegFlag,
  Service,
} from '../../index.js';

const regsOf = (values: readonly (CallValue | undefined)[]): Reg[] =>
  values.flatMap((value) => value?.parts.map(({ reg }) => reg) ?? []);

/** The registers of an argument. For one that is passed by value, that is the address of a copy. */
function passed(b: Builder, arg: CallValue): Reg[] {
  if (!arg.byValue) return regsOf([arg]);
  const { size, align } = arg.byValue;
  const [{ reg, type }] = arg.parts;
  const copy = b.frameIndex(type, b.fn.frame.createObject(size, align));
  const access = (flags: MemFlag): MemOperand =>
    new MemOperand({ flags, type: undefined, baseAlign: 1, addressSpace: type.addressSpace });
  const count = b.constant(b.fn.machine.dataLayout.indexType(type.addressSpace), size);
  b.insert(G.MEMCPY, [copy, reg, count, 0]).setMemory(access(MemFlag.Store), access(MemFlag.Load));
  return [copy];
}

const lowering: CallLowering = {
  lowerEntry(b, { args, variadic }) {
    const mi = b.blank(Pseudo.ABSTRACT_ENTRY);
    for (const reg of regsOf(args)) mi.addReg(reg, RegFlag.Def);
    if (variadic) mi.addImm(1);
  },
  lowerReturn(b, result) {
    b.insert(Pseudo.ABSTRACT_RETURN, regsOf([result]));
  },
  lowerCall(b, { callee, args, result }) {
    const sources = args.flatMap((arg) => passed(b, arg));
    const mi = b.blank(Pseudo.ABSTRACT_CALL);
    for (const reg of regsOf([result])) mi.addReg(reg, RegFlag.Def);
    if (typeof callee === 'number') mi.addReg(callee);
    else mi.addObject(callee);
    for (const reg of sources) mi.addReg(reg);
    return false;
  },
};

/** With this plugin, a pipeline's functions can be interpreted after any pass before selection, but not selected. */
export const abstractCalls: Plugin = {
  name: 'abstract-calls',
  services: (wiring) => wiring.provide(Service.CallLowering, { useValue: lowering }),
};
