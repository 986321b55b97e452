// Apple's loader runs resolvers only for a library's exports. So an indirect function is a stub that calls its resolver
// the first time, and keeps the answer in a variable.
import { GlobalVariable, type Module } from '@gisel/core';
import type { EmitterHook, ModuleOutput } from '@gisel/core/target';

/** All that may carry an argument. */
const PAIRS = ['x0, x1', 'x2, x3', 'x4, x5', 'x6, x7', 'x8, x15', 'q0, q1', 'q2, q3', 'q4, q5', 'q6, q7'];
const sizeOf = (pair: string): number => (pair.startsWith('q') ? 32 : 16);

const stub = (): string =>
  [
    'adrp x16, $1@PAGE',
    'ldr x16, [x16, $1@PAGEOFF]',
    'cbnz x16, 1f',
    'stp x29, x30, [sp, #-16]!',
    'mov x29, sp',
    ...PAIRS.map((pair) => `stp ${pair}, [sp, #-${sizeOf(pair)}]!`),
    'bl $0',
    'adrp x16, $1@PAGE',
    'str x0, [x16, $1@PAGEOFF]',
    'mov x16, x0',
    ...PAIRS.toReversed().map((pair) => `ldp ${pair}, [sp], #${sizeOf(pair)}`),
    'ldp x29, x30, [sp], #16',
    '1: br x16',
  ].join('\n\t');

export const indirectFunctions = ({ globals }: Module, output: ModuleOutput): EmitterHook => ({
  addGlobal(global) {
    if (global.kind !== 'alias' || !global.isIndirect || !global.aliasee) return false;
    let name = `${global.name}.chosen`;
    while (globals.has(name)) name += '.';
    const data = [{ kind: 'zeros', size: 8 }] as const;
    const chosen = Object.assign(new GlobalVariable(name), { linkage: 'private', size: 8, align: 8, data });
    output.variable(chosen);
    output.routine(global, stub(), [global.aliasee, chosen]);
    return true;
  },
});
