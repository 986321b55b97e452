// Branches, calls and returns.
import { LR, NZCV } from '../registers.js';
import { between, label } from './operands.js';
import { type Columns, type Table, forBothSizes } from './row.js';

const JUMP = { traits: ['branch', 'barrier'] } as const;
const CALL = { traits: ['call', 'variadic'], writes: [LR] } as const;
const TAIL_CALL = { traits: ['call', 'return', 'variadic'] } as const;

const to = (fixup: string, columns: Columns): Columns => ({
  ...columns,
  operands: { target: label(fixup), ...columns.operands },
});

const throughRegister = (opc: string, register = 'Rn'): string => `1101011 ${opc} 11111 000000 ${register} 00000`;

export const controlTable: Table = (define) => {
  define('B', 'b {target}', '000101 target:26', to('jump', JUMP));
  define('BL', 'bl {target}', '100101 target:26', to('call', CALL));
  define('TAIL_B', 'b {target}', '000101 target:26', to('jump', TAIL_CALL));
  define('BR', 'br {Xn}', throughRegister('0000'), JUMP);
  define('BLR', 'blr {Xn}', throughRegister('0001'), CALL);
  define('TAIL_BR', 'br {Xn}', throughRegister('0000'), TAIL_CALL);
  define('RET', 'ret', throughRegister('0010', '11110'), { traits: ['return'] });
  define('RETr', 'ret {Xn}', throughRegister('0010'), { traits: ['return'] });
  define('Bcc', 'b.{cc} {target}', '01010100 target:19 0 cc:4', to('branch', { traits: ['branch'], reads: [NZCV] }));
  forBothSizes(define, (define, sf, bits) => {
    const branch: Columns = { traits: ['branch'], operands: { bit: between(0, bits - 1) } };
    ['z', 'nz'].forEach((test, op) => {
      const name = `${test.toUpperCase()}?`;
      define(`CB${name}`, `cb${test} {Rt}, {target}`, `${sf} 011010 ${op} target:19 Rt`, to('branch', branch));
      define(
        `TB${name}`,
        `tb${test} {Rt}, #{bit}, {target}`,
        `bit[5] 011011 ${op} bit:5 target:14 Rt`,
        to('test', branch),
      );
    });
  });
};
