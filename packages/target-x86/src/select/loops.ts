import type { Block, MachineFunction } from '@gisel/core';
import { ControlFlow } from '@gisel/core/target';

/** As they are when selection first asks. They only guide choices, so a block that is added later may count as in none. */
const loopsOf = (fn: MachineFunction): readonly (object | undefined)[] => ControlFlow.of(fn).frequencies.loops;

export const loopAround = ({ fn, id }: Block): object | undefined => fn.get(loopsOf).at(id);
