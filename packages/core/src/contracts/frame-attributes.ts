// What a function's attributes ask of its frame. They are read once: `fn.get(frameAttributes)`. The table of
// support has refused those that the target cannot obey.
import { unwindEdgesIn } from '../ir/exceptions.js';
import type { MachineFunction } from '../ir/function.js';

/** Which functions must set the frame pointer, and whether the others must leave its register alone. */
export interface FramePointerPolicy {
  readonly setIn: 'all' | 'non-leaf' | 'none';
  readonly isReserved: boolean;
}

export interface FrameAttributes {
  readonly framePointer: FramePointerPolicy;
  readonly isNaked: boolean;
  /** `always` is for a function that cannot trust its caller's alignment. */
  readonly realigns: 'always' | 'if-needed' | 'never';
  readonly mayUseRedZone: boolean;
  /** Where the stack is probed: the most bytes between two accesses to it. A power of two. */
  readonly probeInterval: number | undefined;
  /** A larger frame gets a warning. */
  readonly warningSize: number;
}

const OMITTED: FramePointerPolicy = { setIn: 'none', isReserved: false };
const POLICIES = new Map<string | undefined, FramePointerPolicy>([
  ['reserved', { setIn: 'none', isReserved: true }],
  ['non-leaf-no-reserve', { setIn: 'non-leaf', isReserved: false }],
  ['non-leaf', { setIn: 'non-leaf', isReserved: true }],
  ['all', { setIn: 'all', isReserved: true }],
]);
const PAGE_SIZE = 4096;

export function frameAttributes(fn: MachineFunction): FrameAttributes {
  const { attributes } = fn.symbol;
  const isNaked = attributes.has('naked');
  const wanted = attributes.get('frame-pointer');
  const policy = isNaked ? undefined : wanted !== 'all' && fn.machine.target.frame?.chainsFrames ? 'non-leaf' : wanted;
  const distrustsCaller = attributes.has('stackrealign') || attributes.has('alignstack');
  return {
    framePointer: POLICIES.get(policy) ?? OMITTED,
    isNaked,
    realigns: isNaked || attributes.has('no-realign-stack') ? 'never' : distrustsCaller ? 'always' : 'if-needed',
    mayUseRedZone: !attributes.has('noredzone'),
    probeInterval: isNaked ? undefined : probeInterval(fn),
    warningSize: sizeAttribute(fn, 'warn-stack-size') ?? Infinity,
  };
}

/** Whether its call frame information is loaded with the program. A debugger may want it in any case. */
export function needsUnwindInfo(fn: MachineFunction): boolean {
  const { attributes } = fn.symbol;
  return !attributes.has('nounwind') || attributes.has('uwtable') || unwindEdgesIn(fn).length > 0;
}

function probeInterval(fn: MachineFunction): number | undefined {
  const { frame } = fn.machine.target;
  if (!frame?.probes || !(fn.symbol.attributes.has('probe-stack') || frame.probes.areRequired?.(fn))) return undefined;
  const wanted = Math.max(sizeAttribute(fn, 'stack-probe-size') ?? PAGE_SIZE, fn.frame.stackAlign);
  const largest = 2 ** (Math.min(32, frame.pointerClass.bits) - 2);
  return 2 ** Math.floor(Math.log2(Math.min(wanted, largest)));
}

function sizeAttribute(fn: MachineFunction, name: string): number | undefined {
  const text = fn.symbol.attributes.get(name);
  if (text === undefined) return undefined;
  if (!/^(\d+|0x[\da-f]+)$/i.test(text))
    throw fn.error(undefined, `'${name}' must be a number of bytes, not '${text}'`);
  return Number(text);
}
