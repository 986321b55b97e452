// What concerns a module as a whole, before any of it is written.
import type { FunctionBody, Module } from '@gisel/core';
import { isShared } from '../address-spaces.js';
import { buildInitializerKernel, initializerKernels } from './initializers.js';
import { runtimeHandleOf } from './hsa-metadata.js';
import { checkTargetId, definedFunctions } from './target-id.js';

/** A variable in LDS has an address only within a kernel, so the linker has none to fill in. */
function checkInitialValues({ globals, source }: Module): void {
  for (const variable of globals.values()) {
    if (variable.kind !== 'variable') continue;
    for (const item of variable.data ?? []) {
      if (item.kind !== 'address' || item.symbol.kind !== 'variable' || !isShared(item.symbol)) continue;
      const message = `'${item.symbol.name}' is in local memory, so its address cannot be in an initial value`;
      throw source.error(variable.position, message);
    }
  }
}

/** The runtime finds by name both a kernel that the device enqueues and the variable that it puts its address in. */
function exportEnqueuedKernels(module: Module): void {
  for (const kernel of definedFunctions(module)) {
    const handle = runtimeHandleOf(kernel);
    if (!handle) continue;
    // They still bind locally, so code that is already compiled stays right.
    for (const symbol of [kernel, handle].filter((each) => each.hasLocalLinkage)) {
      symbol.linkage = 'external';
      symbol.visibility = 'protected';
    }
  }
}

export function completeModule(module: Module): FunctionBody[] {
  checkTargetId(module);
  checkInitialValues(module);
  exportEnqueuedKernels(module);
  const kernels = module.get(initializerKernels);
  if (kernels.length > 0 && module.machine.triple.system !== 'amdhsa') {
    const [first] = [...module.constructors, ...module.destructors];
    throw module.source.error(first.function.position, 'only the amdhsa runtime runs constructors and destructors');
  }
  return kernels.map((kernel) => {
    const { symbol, bounds } = kernel;
    for (const global of [symbol, ...bounds]) module.globals.set(global.name, global);
    return { symbol, isUnchecked: true, translate: () => buildInitializerKernel(module, kernel) };
  });
}
