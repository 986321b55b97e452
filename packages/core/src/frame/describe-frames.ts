// An unwinder reads call frame information in the order of addresses, not of execution. Where a block that runs inside
// the frame follows one that does not, or the other way round, this pass tells it so. It adds no code.
import type { Block } from '../ir/block.js';
import { Builder } from '../ir/builder.js';
import { reversePostOrder } from '../analysis/order.js';
import { Pseudo } from '../ir/generic-opcodes.js';
import { InstrFlag } from '../ir/instr.js';
import type { CfiDirective } from '../ir/operand.js';
import type { Reg } from '../ir/register.js';
import type { Pass } from '../contracts/pass.js';

/** The directives of a prologue that have taken effect. All prologues of a function have the same. */
type Description = readonly CfiDirective[];

export const describeFrames: Pass = {
  name: 'describe-frames',
  run(fn) {
    const { frame } = fn.machine.target;
    if (!frame || !fn.mayContain(Pseudo.CFI_INSTRUCTION) || after(fn.entry, []).length > 0) return;
    const onEntry = new Array<Description | undefined>(fn.blockLimit).fill(undefined);
    const onExit = onEntry.slice();
    for (const block of reversePostOrder(fn)) {
      const description = (onExit[block.id] = after(block, (onEntry[block.id] ??= [])));
      for (const { id } of block.successors) onEntry[id] ??= description;
    }
    const b = new Builder(fn);
    let told: Description = [];
    for (let block = fn.firstBlock; block; block = block.next) {
      const actual = onEntry[block.id];
      if (!actual || !block.first) continue;
      if (actual.length !== told.length) {
        b.at(block, block.first);
        for (const step of [...undo(told, frame.stackPointer), ...actual]) b.insert(Pseudo.CFI_INSTRUCTION, [step]);
      }
      told = onExit[block.id] ?? actual;
    }
  },
};

function after(block: Block, before: Description): Description {
  let description = before;
  for (let mi = block.first; mi; mi = mi.next) {
    const step = mi.opcode === Pseudo.CFI_INSTRUCTION && mi.has(InstrFlag.FrameSetup) && mi.objectIf(0, 'cfi');
    if (step) description = [...description, step];
  }
  return description;
}

function undo(description: Description, stackPointer: Reg): Description {
  if (description.length === 0) return [];
  const saves = description.filter(({ directive }) => directive === 'offset');
  return [
    { kind: 'cfi', directive: 'def_cfa', register: stackPointer, offset: 0 },
    ...saves.map(({ register }) => ({ kind: 'cfi', directive: 'restore', register, offset: undefined }) as const),
  ];
}
