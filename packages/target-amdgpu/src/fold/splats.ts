// A REG_SEQUENCE of one repeated word is a constant too, for the operands that repeat a constant in the same way.
import { type Instr, Pseudo, isVirtual } from '@gisel/core';
import { bitsOf } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';
import { foldBitwise } from './bitwise.js';
import type { Folder } from './folder.js';
import { substitute } from './substitute.js';

function repeatedWord(f: Folder, sequence: Instr): bigint | undefined {
  const word = f.numberAt(sequence, 1);
  for (let i = 1; word !== undefined && i < sequence.numExplicit; i += 2) {
    if (f.numberAt(sequence, i) !== word || sequence.objectIf(i + 1, 'sub-register')?.bits !== 32) return undefined;
  }
  return word;
}

export function forwardSplat(f: Folder, sequence: Instr): void {
  const word = repeatedWord(f, sequence);
  if (word === undefined) return;
  const isAlikeInEverySize = word === 0n || word === -1n;
  const holders = [sequence.reg(0)];
  for (const holder of holders) {
    for (const user of f.regs.users(holder)) {
      if (user.opcode === Pseudo.COPY) {
        const copiesAll = !user.subReg(0) && !user.subReg(1) && user.reg(1) === holder;
        const keepsSize = f.regs.regClass(user.reg(0))?.bits === f.regs.regClass(holder)?.bits;
        if (copiesAll && keepsSize && isVirtual(user.reg(0))) holders.push(user.reg(0));
        continue;
      }
      for (let i = user.numDefs; i < user.opcode.operands.length; i++) {
        const type = user.reg(i) === holder ? operandsOf(user.opcode)[i].value : undefined;
        if (type && (isAlikeInEverySize || bitsOf(type) === 32)) substitute(f, user, i, word);
      }
      foldBitwise(f, user);
    }
  }
}
