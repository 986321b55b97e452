// The state of one wavefront.
import { fail } from '../errors.js';
import type { Descriptor } from '../loader/descriptor.js';
import { TWO_32 } from '../numbers.js';
import { GARBAGE, PRIVATE_BASE, type Memory, type Region } from './memory.js';
import { EXEC, M0, SCC, vgprOffset } from './registers.js';
import { Scoreboard } from './scoreboard.js';

export enum Status {
  Running,
  AtBarrier,
  Ended,
}

/** The parts of the MODE register. */
export const Mode = {
  singleRounding: 0x3,
  doubleRounding: 0xc,
  singleDenormalsIn: 0x10,
  singleDenormalsOut: 0x20,
  /** The double-precision bits also govern halves. */
  doubleDenormalsIn: 0x40,
  doubleDenormalsOut: 0x80,
  singleDenormals: 0x30,
  allDenormals: 0xf0,
  clampsNaN: 0x100,
  ieee: 0x200,
} as const;

export class Wave {
  readonly registers: Uint32Array;
  readonly scoreboard = new Scoreboard();
  readonly size: number;
  mode: number;
  status = Status.Running;
  /** While an instruction executes, the address of the next. */
  pc = 0;
  /** Which operands M0 displaces after s_set_gpr_idx_on: a bit for each source, then one for the result. */
  indexedOperands = 0;
  /** On GFX12 it has arrived at a barrier, and has yet to wait there. */
  hasSignalled = false;

  constructor(
    readonly descriptor: Descriptor,
    readonly memory: Memory,
    /** Each lane's private memory, one after the other. */
    readonly scratch: Region,
    /** The address that the wave's scratch must be reached by. */
    readonly scratchBase: number,
  ) {
    this.size = descriptor.waveSize;
    this.mode = descriptor.mode;
    this.registers = new Uint32Array(vgprOffset(descriptor.vgprCount)).fill(GARBAGE);
    this.registers[M0] = 0;
    this.setPair(SCC, 0);
  }

  isActive(lane: number): boolean {
    return ((this.registers[EXEC + (lane >> 5)] >>> lane) & 1) === 1;
  }

  isEmpty(mask: number): boolean {
    return this.registers[mask] === 0 && (this.size === 32 || this.registers[mask + 1] === 0);
  }

  pair(index: number): number {
    return this.registers[index] + this.registers[index + 1] * TWO_32;
  }

  setPair(index: number, value: number): void {
    this.registers[index] = value;
    this.registers[index + 1] = value / TWO_32;
  }

  /** Hardware interleaves the lanes' words, so moving `base` by a word for each lane moves every lane by one word. */
  privateAddress(base: number, lane: number, offset: number, size: number): number {
    const laneSize = this.scratch.size / this.size;
    const moved = (base - this.scratchBase) / this.size;
    if (moved % 4 !== 0 || Math.abs(moved) >= TWO_32 / this.size) {
      fail("a scratch access through a base that is not in this wave's scratch");
    }
    const start = moved + offset;
    if (start < 0 || start + size > laneSize) {
      fail(`a ${size}-byte access at offset ${start}, outside private memory (${laneSize} bytes)`);
    }
    return PRIVATE_BASE + lane * laneSize + start;
  }
}
