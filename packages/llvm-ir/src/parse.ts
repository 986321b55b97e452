import {
  type BlockAddress,
  type FunctionBody,
  type GlobalSymbol,
  type Machine,
  Module,
  type ModuleSource,
} from '@gisel/core';
import { type WalkableBody, lazy } from '@gisel/core/target';
import type { IRFunction, IRGlobal, IRModule } from './model/module.js';
import type { LocalName } from './model/values.js';
import { type ParseOptions, readIRModule } from './reader/module.js';
import { translateFunction } from './translate/function.js';
import { translateGlobals } from './translate/globals.js';
import { ModuleContext } from './translate/module-context.js';
import { requireSameLayout } from './translate/support.js';
import { typeBasedAliasing } from './translate/type-aliasing.js';
import { prepareWalk } from './walk/function.js';

/** A module of LLVM IR, ready for any number of pipelines. */
export interface IRSource extends ModuleSource {
  /** @internal The module as it was written. */
  readonly ir: IRModule;
}

/** Reads and checks LLVM IR, as text or as the bytes of a file. Throws a `GiselError` at the first fault. */
export function parseIR(text: string | Uint8Array, options?: ParseOptions): IRSource {
  const ir = readIRModule(text, options);
  return { ir, triple: ir.triple === '' ? undefined : ir.triple, open: (machine) => open(ir, machine) };
}

/** What stands for the globals and block addresses of the IR in a machine module. */
export interface DeclaredGlobals {
  symbol(global: IRGlobal): GlobalSymbol;
  blockAddress(owner: IRFunction, block: LocalName): BlockAddress;
}

/** Fills `module` with everything but function bodies, for a reader that gets those from elsewhere. */
export function declareGlobals(ir: IRModule, module: Module): DeclaredGlobals {
  const context = new ModuleContext(ir, module);
  translateGlobals(context);
  return {
    symbol: (global) => context.symbolOf(global),
    blockAddress: (owner, block) => context.addressOf({ owner, block }),
  };
}

function open(ir: IRModule, machine: Machine): { module: Module; bodies: FunctionBody[] } {
  const context = new ModuleContext(ir, new Module(machine, ir.source));
  context.module.irText = ir.source.text;
  // LLVM's tests compile one text for several targets.
  if (!machine.options.matchLLVM) requireSameLayout(context);
  translateGlobals(context);
  if (context.module.refusal) throw context.module.refusal;
  const bodies: WalkableBody[] = [];
  // Only then is there a use for a body that is `available_externally`.
  const mayInline = machine.options.optLevel === 3 && !machine.options.matchLLVM;
  if (mayInline) context.module.typesMayAlias = typeBasedAliasing(ir);
  for (const [global, symbol] of context.symbols) {
    if (symbol.kind !== 'function' || (mayInline ? global.bodyStart === undefined : !symbol.hasBody)) continue;
    bodies.push({
      symbol,
      takesCalls: true,
      translate: (calls) => translateFunction(context, global, symbol, calls),
      prepareWalk: () => prepareWalk(context, global, symbol),
    });
  }
  const bySymbol = lazy(() => new Map(bodies.map((body) => [body.symbol, body])));
  const preview: Module['preview'] = (symbol) => bySymbol().get(symbol)?.translate();
  context.module.preview = preview;
  return { module: context.module, bodies };
}
