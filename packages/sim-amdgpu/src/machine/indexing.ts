import type { Operand } from './operand.js';
import { requireRegisters } from './registers.js';
import type { Wave } from './wave.js';

/** The operand some registers further on. It gets the checks that decoding gives to any other. */
export function displace(wave: Wave, operand: Operand, distance: number, isWrite: boolean): Operand {
  if (operand.constant) return operand;
  const moved = operand.movedBy(distance);
  const { vgprCount, sgprCount } = wave.descriptor;
  const end = moved.registerIndex + (moved.isWide ? 2 : 1);
  requireRegisters(moved.isVector ? 'v' : 's', end, moved.isVector ? vgprCount : sgprCount);
  wave.scoreboard.check(isWrite ? [] : moved.slots(), isWrite ? moved.slots() : []);
  return moved;
}
