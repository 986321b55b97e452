// SOP1, SOP2, SOPC, SOPK and SOPP.
import { displace } from '../machine/indexing.js';
import { Lane, type Operand, pack } from '../machine/operand.js';
import { EXEC, M0, SCC } from '../machine/registers.js';
import { field } from '../numbers.js';
import { type Special, controlInstructions } from '../semantics/control.js';
import { INDEXED_RESULT, INDEXED_SOURCE, type Operation } from '../semantics/operation.js';
import { scalarOperations } from '../semantics/scalar-alu.js';
import { scalarFloatOperations } from '../semantics/scalar-float.js';
import { type Decoding, type Execute, LITERAL, constant } from './decoding.js';
import { type Encoding, Table } from './table.js';

export const SCALAR_TABLE = new Table<Operation | Special>(() => [
  ...scalarOperations(),
  ...scalarFloatOperations(),
  ...controlInstructions(),
]);

function executor(row: Operation, sources: readonly Operand[], result: Operand | undefined, saved?: Operand): Execute {
  const lane = new Lane();
  const [first, second, third] = [sources[0], sources.at(1), sources.at(2)];
  return (wave) => {
    const { registers } = wave;
    const source = row.indexed === INDEXED_SOURCE ? displace(wave, first, registers[M0], false) : first;
    const target = result && row.indexed === INDEXED_RESULT ? displace(wave, result, registers[M0], true) : result;
    lane.flag = registers[SCC];
    lane.mode = wave.mode;
    lane.signalling = 0;
    const [c, b] = [third?.read(registers, 0, lane) ?? 0, second?.read(registers, 0, lane) ?? 0];
    const value = row.compute(source.read(registers, 0, lane), b, c, lane);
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
  const readsResult = (row.accumulates && encoding === 'sop1') ?? encoding === 'sopk';
  const codes = [field(word, 7, 0), savesExec ? EXEC : readsResult ? destination : field(word, 15, 8), destination];
  if (row.literalAt !== undefined) codes.splice(row.literalAt, 0, LITERAL);
  const sources = row.sources.map((type, index) =>
    index === 0 && encoding === 'sopk' ? constant(type, word) : d.source(codes[index], type),
  );
  if (row.result === 'none') return executor(row, sources, undefined);
  const result = d.result(destination, row.result);
  return savesExec ? executor(row, sources, d.result(EXEC, row.result), result) : executor(row, sources, result);
}

export const decodeSop1 = (d: Decoding): Execute => decodeScalar(d, 'sop1', 15, 8);
export const decodeSop2 = (d: Decoding): Execute => decodeScalar(d, 'sop2', 29, 23);
export const decodeSopc = (d: Decoding): Execute => decodeScalar(d, 'sopc', 22, 16);
export const decodeSopk = (d: Decoding): Execute => decodeScalar(d, 'sopk', 27, 23);
export const decodeSopp = (d: Decoding): Execute => decodeScalar(d, 'sopp', 22, 16);
