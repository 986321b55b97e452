// Mach-O has one list of constructors, which run in its order. Its list of destructors is deprecated, so a constructor
// registers them with `__cxa_atexit`.
import {
  Builder,
  type FunctionBody,
  G,
  GlobalFunction,
  type GlobalSymbol,
  GlobalVariable,
  MachineFunction,
  type Module,
  type StaticInitializer,
  SymbolRef,
  simpleValue,
} from '@gisel/core';
import { p0 } from '../registers.js';

const VOID_SIGNATURE = { callingConvention: 'ccc', variadic: false, args: [], result: undefined };

/** The linker defines it, and the runtime tells images apart by it. */
function imageHandle({ globals }: Module): GlobalSymbol {
  const name = '__dso_handle';
  const handle = globals.get(name) ?? Object.assign(new GlobalVariable(name), { visibility: 'hidden' });
  globals.set(name, handle);
  return handle;
}

function buildRegistration(module: Module, symbol: GlobalFunction, destructor: GlobalSymbol): MachineFunction {
  const fn = new MachineFunction(module, symbol);
  const b = new Builder(fn).at(fn.entry);
  fn.calls.lowerEntry(b, VOID_SIGNATURE);
  const [routine, image] = [destructor, imageHandle(module)].map((global) =>
    b.insert(G.GLOBAL_VALUE, [p0, new SymbolRef(global)]).reg(0),
  );
  const args = [routine, b.constant(p0, 0), image].map((reg) => simpleValue(b, reg));
  fn.calls.lowerCall(b, { ...VOID_SIGNATURE, args, callee: new SymbolRef(module.external('__cxa_atexit')) });
  fn.calls.lowerReturn(b, undefined);
  return fn;
}

function register(module: Module, { priority, function: destructor }: StaticInitializer): FunctionBody {
  let name = `register.${destructor.name}`;
  while (module.globals.has(name)) name += `.${module.globals.size}`;
  const symbol = Object.assign(new GlobalFunction(name), { hasBody: true, position: destructor.position });
  symbol.linkage = 'private';
  module.globals.set(name, symbol);
  module.constructors.push({ priority, function: symbol });
  return { symbol, isUnchecked: true, translate: () => buildRegistration(module, symbol, destructor) };
}

function orderInitializers(module: Module): FunctionBody[] {
  const added = module.destructors.splice(0).map((destructor) => register(module, destructor));
  module.constructors.sort((a, b) => a.priority - b.priority);
  return added;
}

/** A module may be emitted more than once. */
export const completeModule = (module: Module): FunctionBody[] => module.get(orderInitializers);
