// The parts of a target that the stages after selection cannot do without, and the moves that an allocator builds.
import {
  Builder,
  GiselError,
  GlobalFunction,
  type Machine,
  MachineFunction,
  Module,
  SourceFile,
  type Target,
} from '@gisel/core';
import type { RegClass, RegisterUsage } from '@gisel/core/target';
import type { Fault } from './finding.js';

const PARTS: readonly (readonly [name: keyof Target, neededFor: string, advice: string])[] = [
  ['calls', 'arguments and results', 'add calls: registerCalls({ ... })'],
  ['registerUsage', 'register allocation', 'add registerUsage: { reserved, calleeSaved, ...scalarMoves({ ... }) }'],
  ['frame', 'the stack frame', 'add frame: scalarFrame({ ... }, { ... })'],
  ['assembly', 'assembly output', "add assembly: { comment: '#' }, with the mark that starts a comment"],
];

export function findMissingParts(target: Target): Fault[] {
  const missing = PARTS.filter(([name]) => !(target[name] ?? (name === 'frame' ? target.ownFrame : undefined)));
  return missing.map(([subject, use, advice]) => ({ kind: 'part', subject, detail: `needed for ${use}`, advice }));
}

/** A builder in a new function, which is the only one of its module. */
export function startFunction(machine: Machine): Builder {
  const module = new Module(machine, new SourceFile('<check>', ''));
  const symbol = new GlobalFunction('trial');
  symbol.hasBody = true;
  module.globals.set(symbol.name, symbol);
  const fn = new MachineFunction(module, symbol);
  module.functions.push(fn);
  return new Builder(fn);
}

function builds(action: () => unknown): boolean {
  try {
    return Boolean(action());
  } catch (error) {
    // A target in JavaScript may have left the method out.
    if (error instanceof GiselError || error instanceof TypeError) return false;
    throw error;
  }
}

/** Any value of one of `classes` may be copied or spilled. One with a single register, such as the flags, never is. */
export function checkMoves(machine: Machine, usage: RegisterUsage, classes: Iterable<RegClass>): Fault[] {
  const faults: Fault[] = [];
  for (const regClass of classes) {
    const { name, members, bits, spillAlign } = regClass;
    const b = startFunction(machine);
    const reserved = usage.reserved(b.fn);
    const usable = members.filter((reg) => !reserved.includes(reg));
    if (usable.length < 2) continue;
    const slot = b.fn.frame.createObject(Math.ceil(bits / 8), spillAlign, 'spill-slot');
    const lacks = (what: string, advice: string): number =>
      faults.push({ kind: 'move', subject: `${what} of ${name}`, detail: 'the allocator needs it', advice });
    if (!builds(() => usage.copy(b, usable[0], usable[1]))) {
      lacks('copy', `add [${name}, ${name}, MOVE] to the copies of scalarMoves, or a case to registerUsage.copy`);
    }
    if (
      !builds(() => usage.spill(b, usable[0], regClass, slot)) ||
      !builds(() => usage.reload(b, usable[0], regClass, slot))
    ) {
      lacks(
        'spill',
        `add [${name}, STORE, LOAD] to the spills of scalarMoves, or cases to registerUsage.spill and reload`,
      );
    }
  }
  return faults;
}
