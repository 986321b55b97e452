// Branches, calls and the stack.
import { RBP, RSP } from '../registers.js';
import type { Columns, Table } from './row.js';

const STACK: Columns = { reads: [RSP], writes: [RSP] };
const JUMP: Columns = { traits: ['branch', 'barrier'] };
const CALL: Columns = { traits: ['call', 'variadic'], reads: [RSP] };
const TAIL_CALL: Columns = { traits: ['call', 'return', 'variadic'], reads: [RSP] };
const RETURN: Columns = { traits: ['return', 'variadic'] };
const TRAP: Columns = { traits: ['side-effects'] };

export const controlTable = (): Table => ({
  j: [['cc rel', '0f 80 +cc cd', { short: '70 +cc cb', flags: 'reads', traits: ['branch'], mnemonic: 'j{cc}' }]],
  jmp: [['rel', 'e9 cd', { ...JUMP, short: 'eb cb' }]],
  jmpq: [['*rm64', 'ff /4', JUMP]],
  callq: [
    ['rel', 'e8 cd', CALL],
    ['*rm64', 'ff /2', CALL],
  ],
  tail_jmp: [['rel', 'e9 cd', { ...TAIL_CALL, short: 'eb cb', mnemonic: 'jmp' }]],
  tail_jmpq: [['*rm64', 'ff /4', { ...TAIL_CALL, mnemonic: 'jmpq' }]],
  retq: [
    ['', 'c3', RETURN],
    ['i16', 'c2 iw', RETURN],
  ],
  pushq: [
    ['r64', '50 +r', { ...STACK, traits: ['store'] }],
    ['m64', 'ff /6', { ...STACK, traits: ['store'] }],
    ['s32', '6a ib | 68 id', { ...STACK, traits: ['store'] }],
  ],
  popq: [
    ['=r64', '58 +r', { ...STACK, traits: ['load'] }],
    ['=m64', '8f /0', { ...STACK, traits: ['load'] }],
  ],
  leave: [['', 'c9', { reads: [RBP], writes: [RSP, RBP], traits: ['load'] }]],
  ud2: [['', '0f 0b', TRAP]],
  int3: [['', 'cc', TRAP]],
  endbr64: [['', 'f3 0f 1e fa', TRAP]],
});
