// A calling convention that keeps arguments and results in typed registers, so that a function stays all generic.
import {
  type Builder,
  type CallLowering,
  type CallValue,
  G,
  type Instr,
  type LLT,
  MemFlag,
  MemOperand,
  type Plugin,
  Pseudo,
  type Reg,
  RegFlag,
  Service,
  type SymbolRef,
} from '../../index.js';
import { regsOf } from '../../target.js';
import { buildFromWords, buildWords } from './words.js';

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

/** The types of the calls that go in words. */
export const wordCalls = new WeakMap<Instr, { readonly results: readonly LLT[]; readonly sources: readonly LLT[] }>();

/** The legalizer's own calls have values of types that no register holds. */
function callInWords(b: Builder, callee: SymbolRef, results: readonly Reg[], sources: readonly Reg[]): void {
  const words = sources.flatMap((reg) => buildWords(b, reg));
  const mi = b.blank(Pseudo.ABSTRACT_CALL);
  const receive = (type: LLT): Reg => {
    const reg = b.regOf(type);
    mi.addReg(reg, RegFlag.Def);
    return reg;
  };
  for (const reg of results) b.copy(reg, buildFromWords(b, b.typeOf(reg), receive));
  mi.addObject(callee);
  for (const word of words) mi.addReg(word);
  wordCalls.set(mi, { results: results.map((reg) => b.typeOf(reg)), sources: sources.map((reg) => b.typeOf(reg)) });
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
    if (typeof callee !== 'number' && callee.symbol.kind === 'external') {
      callInWords(b, callee, regsOf([result]), sources);
      return false;
    }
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
