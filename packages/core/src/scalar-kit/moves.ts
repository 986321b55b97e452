// Copies, spills and reloads from two tables.
import type { RegisterUsage } from '../contracts/register-usage.js';
import type { Builder } from '../ir/builder.js';
import { Opcode } from '../ir/opcode.js';
import type { RegClass } from '../ir/register-file.js';
import type { Reg } from '../ir/register.js';

export interface MoveTables {
  /** Between the smallest classes of two registers. An opcode takes the destination, then the source. */
  readonly copies: readonly (readonly [RegClass, RegClass, Opcode | ((b: Builder, to: Reg, from: Reg) => void)])[];
  /** Each opcode takes the register, a base and an offset. */
  readonly spills: readonly (readonly [RegClass, store: Opcode, load: Opcode])[];
}

export function scalarMoves({ copies, spills }: MoveTables): Pick<RegisterUsage, 'copy' | 'spill' | 'reload'> {
  function spillRow(b: Builder, regClass: RegClass): MoveTables['spills'][number] {
    for (let i = 0; i < spills.length; i++) if (spills[i][0] === regClass) return spills[i];
    const wider = spills.find((row) => row[0].includes(regClass));
    if (!wider) throw b.fn.error(b.cursor, `cannot spill a register of class ${regClass.name}`);
    return wider;
  }

  return {
    copy(b, to, from) {
      const { registers } = b.fn.machine.target;
      const toClass = registers.smallestClassOf(to);
      const fromClass = registers.smallestClassOf(from);
      const move = copies.find((row) => row[0] === toClass && row[1] === fromClass)?.[2];
      if (move instanceof Opcode) b.insert(move, [to, from]);
      else move?.(b, to, from);
      return move !== undefined;
    },
    spill: (b, reg, regClass, slot) => b.insert(spillRow(b, regClass)[1], [reg, slot, 0]),
    reload: (b, reg, regClass, slot) => b.insert(spillRow(b, regClass)[2], [reg, slot, 0]),
  };
}
