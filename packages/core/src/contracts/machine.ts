import type { CallLowering } from './call-lowering.js';
import type { CodegenOptions } from './options.js';
import type { Services } from './services.js';
import type { Target } from './target.js';

/** What passes find at `fn.machine`, beyond what machine IR itself needs. */
export interface MachineContext {
  readonly target: Target;
  readonly options: CodegenOptions;
  readonly services: Services;
  readonly calls: CallLowering;
}

// A target's hooks take machine IR, which leads back to the target. Joining the two here lets ir/ stand on its own.
declare module '../ir/machine.js' {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- it merges with the declaration there
  interface Machine extends MachineContext {}
}
