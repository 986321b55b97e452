import type { MachineFunction } from '@gisel/core';
import type { ElfFormat, EmitterHook, MachineCode, ModuleOutput } from '@gisel/core/target';
import { Flag } from '../operand-flags.js';
import { LR, SP } from '../registers.js';

const { low, gotPage, gotLow, threadHigh, threadLow, gotThreadPage, gotThreadLow, descriptorPage, descriptorLow } =
  Flag;
const THREAD_LOCAL = [
  threadHigh,
  threadLow,
  Flag.threadLowChecked,
  gotThreadPage,
  gotThreadLow,
  descriptorPage,
  descriptorLow,
];

export const machineCode: MachineCode = {
  modifiers: Object.fromEntries(THREAD_LOCAL.map((name) => [name, { threadLocal: true }])),
  nops: [[0x1f, 0x20, 0x03, 0xd5]],
  entryState: { stackPointer: SP, returnAddress: LR },
};

const [GOT_PAGE, GOT_LOW] = [311, 312];

export const elf: ElfFormat = {
  machine: 183,
  relocations: {
    literal: { plain: 273 },
    adr: { plain: 274 },
    page: { plain: 275, [gotPage]: GOT_PAGE, [gotThreadPage]: 541, [descriptorPage]: 562 },
    add: { [low]: 277, [Flag.threadLowChecked]: 550, [threadLow]: 551, [descriptorLow]: 564 },
    addHigh: { [threadHigh]: 549 },
    access1: { [low]: 278 },
    access2: { [low]: 284 },
    access4: { [low]: 285 },
    access8: { [low]: 286, [gotLow]: GOT_LOW, [gotThreadLow]: 542, [descriptorLow]: 563 },
    access16: { [low]: 299 },
    test: { plain: 279 },
    branch: { plain: 280 },
    jump: { plain: 282 },
    call: { plain: 283 },
    descriptorCall: { [descriptorPage]: 569 },
    data2: { plain: 259 },
    data4: { plain: 258 },
    data8: { plain: 257 },
    relative2: { plain: 262 },
    relative4: { plain: 261 },
    relative8: { plain: 260 },
  },
  // An entry of the global offset table has no offset.
  namingLabels: [GOT_PAGE, GOT_LOW],
};

/** Linkers fix errata only in what a mapping symbol marks as code. Assemblers add these by themselves. */
export function mappingSymbols({ out }: ModuleOutput): EmitterHook[] {
  const marked = new Set<string>();
  const beginFunction = ({ symbol: { section, comdat } }: MachineFunction): void => {
    const key = JSON.stringify([section, comdat]);
    if (!marked.has(key)) out.label(out.symbolNamed(`$x.${marked.add(key).size}`));
  };
  return out.kind === 'object' ? [{ beginFunction }] : [];
}
