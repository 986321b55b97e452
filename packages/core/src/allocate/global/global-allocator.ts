// The allocator above -O0. It looks at the whole function: values keep their registers from block to block, and those
// that are read least often for their length go to the frame. Under `verify`, its result is proved right.
import type { RegisterAllocator } from '../../contracts/services.js';
import { AllocationChecker } from '../allocation-checker.js';
import { Assigner } from './assign.js';
import { Coalescer } from './coalesce.js';
import { SpillFolder } from './fold-spills.js';
import { Liveness } from './liveness.js';
import { MoveSimplifier } from './moves.js';
import { Rewriter } from './rewrite.js';
import { SlotIndexes } from './slot-indexes.js';
import { Tuples } from './tuples.js';

export const globalAllocator: RegisterAllocator = {
  allocate(fn) {
    const checker = fn.machine.options.verify ? new AllocationChecker(fn) : undefined;
    const tuples = Tuples.of(fn);
    new MoveSimplifier(fn, tuples).run();
    const indexes = new SlotIndexes(fn);
    const liveness = new Liveness(fn, indexes, tuples);
    // A second return restores registers but not the frame, so no slot may pass from one value to another.
    if (!fn.properties.exposesReturnsTwice) new Coalescer(indexes, liveness, tuples).run();
    const { folding } = tuples.usage;
    const folder = folding && new SpillFolder(fn, folding, indexes, liveness);
    const ranges = new Assigner(fn, indexes, liveness, tuples, folder).run();
    new Rewriter(fn, indexes, liveness, tuples).run(ranges, folder?.pieces ?? []);
    folder?.rewrite(checker);
    checker?.check();
  },
};
