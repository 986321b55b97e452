// Moves data between registers and memory, one active lane after another.
import type { Atomic, Transfer } from '../semantics/accesses.js';
import { Lane, Operand, pack } from './operand.js';
import type { Wave } from './wave.js';

/** The flat address of a lane's access, which is `size` bytes long. */
export type Addressing = (wave: Wave, lane: number, size: number) => number;

/** How many bytes of a lane's access take part. The rest read as 0, and are not written. */
export type Range = (wave: Wave, lane: number) => number;

/** A stretch of memory, and a register for each word of it. */
export interface Element {
  readonly address: Addressing;
  readonly data: readonly Operand[];
}

type PerLane = (wave: Wave, lane: number) => void;

function readWord(view: DataView, at: number, { size, isSigned }: Transfer): number {
  if (size === 1) return isSigned ? view.getInt8(at) : view.getUint8(at);
  if (size === 2) return isSigned ? view.getInt16(at, true) : view.getUint16(at, true);
  return view.getUint32(at, true);
}

function writeWord(view: DataView, at: number, size: number, word: number): void {
  if (size === 1) view.setUint8(at, word);
  else if (size === 2) view.setUint16(at, word, true);
  else view.setUint32(at, word, true);
}

export function transfer(row: Transfer, elements: readonly Element[]): PerLane {
  const isStore = row.kind === 'store';
  const addresses = elements.map(() => 0);
  return (wave, lane) => {
    // A load may overwrite the register that holds its address.
    for (let i = 0; i < elements.length; i++) addresses[i] = elements[i].address(wave, lane, row.size);
    for (let i = 0; i < elements.length; i++) {
      const { view, base } = wave.memory.regionOf(addresses[i], row.size, isStore);
      let at = addresses[i] - base;
      for (const operand of elements[i].data) {
        if (isStore) writeWord(view, at, row.size, operand.word(wave.registers, lane) >>> operand.shift);
        else operand.write(wave.registers, lane, readWord(view, at, row), 0);
        at += 4;
      }
    }
  };
}

export function atomic(row: Atomic, address: Addressing, data: Operand, expected?: Operand, result?: Operand): PerLane {
  const state = new Lane();
  const words = new Uint32Array(2);
  const old = new Operand(row.type, 0, false, words);
  const size = old.isWide ? 8 : 4;
  return (wave, lane) => {
    const { registers } = wave;
    const flat = address(wave, lane, size);
    const { view, base } = wave.memory.regionOf(flat, size, true);
    for (let i = 0; i < size; i += 4) words[i / 4] = view.getUint32(flat - base + i, true);
    state.mode = wave.mode;
    const [given, wanted] = [data.read(registers, lane, state), expected?.read(registers, lane, state) ?? 0];
    pack(row.type, row.update(old.read(registers, 0, state), given, wanted, state), state);
    view.setUint32(flat - base, state.low, true);
    if (old.isWide) view.setUint32(flat - base + 4, state.high, true);
    result?.write(registers, lane, words[0], words[1]);
  };
}

/** Makes as much of a transfer as is in range. */
export function transferWithin(range: Range, row: Transfer, { address, data }: Element): PerLane {
  const unit = Math.min(row.size, 4);
  const parts = data.map((_, i) =>
    transfer({ ...row, size: unit * (i + 1) }, [{ address, data: data.slice(0, i + 1) }]),
  );
  return (wave, lane) => {
    const count = Math.max(0, Math.min(Math.floor(range(wave, lane) / unit), data.length));
    if (count > 0) parts[count - 1](wave, lane);
    if (row.kind === 'load') for (const operand of data.slice(count)) operand.write(wave.registers, lane, 0, 0);
  };
}

/** An update is made whole or not at all. */
export function atomicWithin(range: Range, size: number, update: PerLane, result?: Operand): PerLane {
  return (wave, lane) => {
    if (range(wave, lane) >= size) update(wave, lane);
    else result?.write(wave.registers, lane, 0, 0);
  };
}

export function inActiveLanes(perLane: PerLane): (wave: Wave) => void {
  return (wave) => {
    for (let lane = 0; lane < wave.size; lane++) if (wave.isActive(lane)) perLane(wave, lane);
  };
}
