import type { Machine } from '@gisel/core';
import type { JumpTableEntry, MachineCode } from '@gisel/core/target';
import { highHalf, lowHalf } from '../frame/halves.js';
import { Flag } from '../operand-flags.js';
import { RA, SP } from '../registers.js';
import { isPic } from '../subtarget.js';

/** The modifier of data that holds a distance from the global pointer. */
export const WORD_FROM_GP = 'mips-gprel-word';

/** That of data that holds a thread-local variable's offset in its module. */
export const WORD_IN_MODULE = 'mips-dtprel-word';

const threadLocal = { threadLocal: true };

export const machineCode: MachineCode = {
  modifiers: {
    [Flag.high]: { value: highHalf },
    [Flag.low]: { value: lowHalf },
    // That of a local symbol is for its page, and a low half follows.
    [Flag.got]: { addend: highHalf },
    [Flag.tlsGeneralDynamic]: threadLocal,
    [Flag.tlsLocalDynamic]: threadLocal,
    [Flag.dtpHigh]: threadLocal,
    [Flag.dtpLow]: threadLocal,
    [WORD_IN_MODULE]: threadLocal,
    [Flag.gotThreadOffset]: threadLocal,
    [Flag.threadHigh]: threadLocal,
    [Flag.threadLow]: threadLocal,
  },
  entryState: { stackPointer: SP, returnAddress: RA },
};

export const jumpTableEntry = ({ subtarget }: Machine): JumpTableEntry | undefined =>
  isPic(subtarget) ? { size: 4, modifier: WORD_FROM_GP } : undefined;
