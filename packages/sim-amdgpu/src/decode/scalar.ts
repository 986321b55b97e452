// SOP1, SOP2, SOPC, SOPK and SOPP.
import { displace } from '../machine/indexing.js';
import { Lane, pack, type Operand } from '../machine/operand.js';
import { EXEC, M0, SCC } from '../machine/registers.js';
import { field } from '../numbers.js';
import { controlInstructions, type Special } from '../semantics/control.js';
import { INDEXED_RESULT, INDEXED_SOURCE, type Operation } from '../semantics/operation.js';
import { scalarOperations } from '../semantics/scalar-alu.js';
import { constant, type Decoding, type Execute } from './decoding.js';
import { Table, type Encoding } from './table.js';

export const SCALAR_TABLE = new Table<Operation | Special>(() => [...scalarOperations(), ...controlInstructions()]);

function executor(row: Operation, sources: readonly Operand[], result: Operand | undefined, saved?: Operand): Execute {
  const lane = new Lane();
  const [first, second] = [sources[0], sources.at(1)];
  return (wave) => {
    const { registers } = wave;
    const source = row.indexed === INDEXED_SOURCE ? displace(wave, first, registers[M0], false) : first;
    const target = result && row.indexed === INDEXED_RESULT ? displace(wave, result, registers[M0], true) : result;
    lane.flag = registers[SCC];
    const value = row.compute(source.read(registers, 0, lane), second?.read(registers, 0, lane) ?? 0, 0, lane);
    if (target) {
      pack(target.type, value, lane);
      saved?.write(registers, 0, registers[EXEC], registers[EXEC + 1]);
      target.write(registers, 0, lane.low, lane.high);
    }
    if (row.flagOut === 'operand') registers[SCC] = lane.flag;
    else if (row.flagOut) registers[SCC] = Number(lane.low !== 0 || lane.high !== 0);
  };
}

function decodeScalar(d: Decoding, encoding: Encoding, high: number, low: number): Execute {
  const word = d.word(0);
  const row = d.row(SCALAR_TABLE, encoding, field(word, high, low));
  if ('build' in row) return row.build(d, word);
  const destination = field(word, 22, 16);
  const savesExec = row.flagOut === 'exec';
  const second = savesExec ? EXEC : row.accumulates || encoding === 'sopk' ? destination : field(word, 15, 8);
  const sources = row.sources.map((type, index) => {
    if (index === 1) return d.source(second, type);
    return encoding === 'sopk' ? constant(type, word) : d.source(field(word, 7, 0), type);
  });
  if (row.result === 'none') return executor(row, sources, undefined);
  const result = d.result(destination, row.result);
  return savesExec ? executor(row, sources, d.result(EXEC, row.result), result) : executor(row, sources, result);
}

export const decodeSop1 = (d: Decoding): Execute => decodeScalar(d, 'sop1', 15, 8);
export const decodeSop2 = (d: Decoding): Execute => decodeScalar(d, 'sop2', 29, 23);
export const decodeSopc = (d: Decoding): Execute => decodeScalar(d, 'sopc', 22, 16);
export const decodeSopk = (d: Decoding): Execute => decodeScalar(d, 'sopk', 27, 23);
export const decodeSopp = (d: Decoding): Execute => decodeScalar(d, 'sopp', 22, 16);
