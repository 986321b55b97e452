// Where the stack protector's guard is, and what `-fcf-protection` asks for.
import { Builder, type Module, type Pass } from '@gisel/core';
import { type StackGuard, callsReturningTwice, indirectTargetsOf, propertyNote } from '@gisel/core/target';
import { op } from './instructions/index.js';
import { isLinux } from './processors.js';
import { SEGMENT_SPACES } from './registers.js';

/** In the thread's control block, on Linux. */
const GUARD_OFFSET = 40;

export function stackGuard({ flags, machine }: Module): StackGuard | undefined {
  if ((flags.get('stack-protector-guard') || (isLinux(machine.triple) ? 'tls' : 'global')) !== 'tls') return undefined;
  const addressSpace = SEGMENT_SPACES[flags.get('stack-protector-guard-reg') === 'gs' ? 'gs' : 'fs'];
  return { addressSpace, offset: Number(flags.get('stack-protector-guard-offset') ?? GUARD_OFFSET) };
}

/** Puts `endbr64` wherever an indirect call or jump may arrive, as `longjmp` does after a call. */
export const markBranchTargets: Pass = {
  name: 'x86-indirect-branch-tracking',
  run(fn) {
    if (!fn.module.flags.get('cf-protection-branch')) return;
    const b = new Builder(fn);
    const targets = indirectTargetsOf(fn);
    if (!fn.symbol.attributes.has('nocf_check')) targets.add(fn.entry);
    for (const block of targets) b.at(block, block.first).insert(op('ENDBR64'), []);
    for (const call of callsReturningTwice(fn)) b.after(call).insert(op('ENDBR64'), []);
  },
};

const FEATURE_1_AND = 0xc0000002;

export const protectionNote = propertyNote(FEATURE_1_AND, ['cf-protection-branch', 'cf-protection-return']);
