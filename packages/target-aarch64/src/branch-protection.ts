// What `-mbranch-protection` asks for. Its instructions are hints, which older processors pass over.
import { Builder, type CfiDirective, type MachineFunction, type Pass, Pseudo, type Reg } from '@gisel/core';
import {
  type EpilogueWriter,
  type FrameWriter,
  addFrameEffect,
  callsReturningTwice,
  indirectTargetsOf,
  propertyNote,
} from '@gisel/core/target';
import { op } from './instructions/index.js';
import { LR, gpr64 } from './registers.js';

const TOGGLE_SIGNATURE: CfiDirective = { kind: 'cfi', directive: 'negate_ra_state' };

/** LLVM 18 and earlier say it once for the module. */
function isOn({ symbol, module }: MachineFunction, protection: string): boolean {
  const own = symbol.attributes.get(protection);
  return own === undefined ? module.flags.get(protection) === 1 : own !== 'false' && own !== 'none';
}

const signs = (fn: MachineFunction): boolean => isOn(fn, 'sign-return-address');
const signsIn = ({ b, saves }: FrameWriter): boolean => signs(b.fn) && saves.at(0)?.reg === LR;

/** A return address is signed for as long as it is in memory. */
export function signReturnAddress(frame: FrameWriter): void {
  if (!signsIn(frame)) return;
  frame.b.insert(op('PACIASP'), []);
  frame.b.insert(Pseudo.CFI_INSTRUCTION, [TOGGLE_SIGNATURE]);
}

/** The signature depends on the stack pointer. */
export function authenticateReturnAddress(frame: EpilogueWriter): void {
  const { b, exitDepth } = frame;
  if (!signsIn(frame)) return;
  if (exitDepth > 0)
    throw b.fn.error(b.cursor, 'with a signed return address, a tail call cannot need more stack than its caller has');
  addFrameEffect(b.insert(op('AUTIASP'), []), TOGGLE_SIGNATURE);
}

export function stripSignature(b: Builder, address: Reg): Reg {
  if (!signs(b.fn)) return address;
  b.copy(LR, address);
  b.insert(op('XPACLRI'), []);
  return b.copy(gpr64, LR);
}

/** Puts `bti` wherever an indirect call or jump may arrive, as `longjmp` does after a call. */
export const markBranchTargets: Pass = {
  name: 'aarch64-branch-targets',
  run(fn) {
    if (!isOn(fn, 'branch-target-enforcement')) return;
    const b = new Builder(fn);
    const targets = indirectTargetsOf(fn);
    for (let block = fn.firstBlock; block; block = block.next) {
      // `paciasp` counts as `bti c`.
      const isCalled = block === fn.entry && block.first?.opcode !== op('PACIASP');
      const kinds = (targets.has(block) ? 'J' : '') + (isCalled ? 'C' : '');
      if (kinds) b.at(block, block.first).insert(op(`BTI_${kinds}`), []);
    }
    if (fn.subtarget.has('no-bti-at-return-twice')) return;
    for (const call of callsReturningTwice(fn)) b.after(call).insert(op('BTI_J'), []);
  },
};

const FEATURE_1_AND = 0xc0000000;

export const protectionNote = propertyNote(FEATURE_1_AND, [
  'branch-target-enforcement',
  'sign-return-address',
  'guarded-control-stack',
]);
