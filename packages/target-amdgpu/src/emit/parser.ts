// Reads an instruction by the syntax that prints it. Of the opcodes that share a mnemonic, the first that fits wins, and
// a row lists its shortest form first.
import type { Opcode, Subtarget } from '@gisel/core';
import type { AssemblyParser, McInst } from '@gisel/core/target';
import { Gen, type Gpu, gpuOf } from '../gpu.js';
import { IMAGE_NUMBERS, imageRow } from '../instructions/images.js';
import { allRows, formOf, isAvailable, Op, opcodeNamed } from '../instructions/index.js';
import type { Encoding, Row } from '../instructions/row.js';
import { operandsOf } from '../operand-legality.js';
import { registers } from '../registers.js';
import { layoutOf } from './encoder.js';
import { namesOf } from './mnemonics.js';
import { checkOperands } from './operand-checks.js';
import { Mismatch, Reader } from './reader.js';
import { readRegisters } from './register-syntax.js';
import { syntaxOf } from './syntaxes.js';

/** The encodings that each suffix of a mnemonic asks for. */
const SUFFIXES: Readonly<Record<string, readonly Encoding[] | undefined>> = {
  _e32: ['vop1', 'vop2', 'vopc', 'vintrp'],
  _e64: ['vop3', 'vop3p'],
  _sdwa: ['sdwa'],
  _dpp: ['dpp'],
};

type NamedRow = readonly [base: string, row: Row];

/** Making it names every row, so only the first template asks for it. */
function rowsByMnemonic(subtarget: Subtarget): Map<string, NamedRow[]> {
  const gpu = gpuOf(subtarget);
  const index = new Map<string, NamedRow[]>();
  for (const entry of allRows())
    for (const name of namesOf(entry[0], gpu, entry[1])) index.set(name, [...(index.get(name) ?? []), entry]);
  return index;
}

/** There is a row for each size of data and of address, so those two operands are read ahead. */
function imageRows(operation: string, parser: AssemblyParser, gpu: Gpu): NamedRow[] {
  const { at } = parser;
  const r = new Reader(parser, parser.instruction(Op.S_NOP), gpu);
  const range = (): number => {
    r.start = parser.at;
    return registers.info(readRegisters(r).at(0) ?? r.fail('expected a range of vector registers')).bits / 32;
  };
  const data = range();
  r.expect(',');
  const isList = gpu.gen >= Gen.GFX12 && parser.accept('[');
  let address = range();
  while (isList && parser.accept(',')) address += range();
  const base = `IMAGE_${operation}_V${data}_V${address}`;
  const row = imageRow(base) ?? r.fail('no image instruction has data and an address of these sizes', at);
  parser.at = at;
  return [[base, row]];
}

function rowsNamed(name: string, parser: AssemblyParser, gpu: Gpu): readonly NamedRow[] | undefined {
  const isNamed = (operation: string): boolean => namesOf(`IMAGE_${operation}`, gpu).has(name);
  const image = name.startsWith('image_') ? Object.keys(IMAGE_NUMBERS).find(isNamed) : undefined;
  if (image !== undefined) return imageRows(image, parser, gpu);
  return gpu.subtarget.get(rowsByMnemonic).get(name);
}

function parseAs(opcode: Opcode, parser: AssemblyParser, gpu: Gpu): McInst {
  const inst = parser.instruction(opcode);
  const [syntax, layout] = [syntaxOf(inst), layoutOf(inst)];
  const r = new Reader(parser, inst, gpu);
  if (!syntax || !layout) return r.fail(`${opcode.name} has no machine form`);
  syntax.parse(r);
  operandsOf(opcode).forEach(({ tiedTo }, i) => {
    if (tiedTo !== undefined) inst.setReg(i, inst.reg(opcode.operandIndex(tiedTo)));
  });
  checkOperands(r, syntax.form);
  layout.check(inst, (operand, message) => r.refuse(operand, message));
  return inst;
}

function firstThatFits(mnemonic: string, parser: AssemblyParser): McInst | undefined {
  const gpu = gpuOf(parser.subtarget);
  const { at } = parser;
  const name = mnemonic.replace(/_(e32|e64|sdwa|dpp)$/, '');
  const encodings = SUFFIXES[mnemonic.slice(name.length)];
  const rows = rowsNamed(name, parser, gpu);
  if (!rows) return undefined;
  let best: Mismatch | undefined;
  for (const [base, row] of rows) {
    for (const suffix in row.format) {
      const opcode = opcodeNamed(base + suffix);
      const encoding = formOf(opcode)?.encoding ?? 'pseudo';
      if (encoding === 'pseudo' || encodings?.includes(encoding) === false || !isAvailable(opcode, gpu)) continue;
      try {
        parser.at = at;
        return parseAs(opcode, parser, gpu);
      } catch (error) {
        if (!(error instanceof Mismatch)) throw error;
        if (!best || error.progress > best.progress) best = error;
      }
    }
  }
  throw (
    best ??
    new Mismatch(`the instruction '${mnemonic}' is not supported on ${gpu.subtarget.cpu}`, at - mnemonic.length, 0)
  );
}

export function parseInstruction(mnemonic: string, parser: AssemblyParser): McInst | undefined {
  try {
    return firstThatFits(mnemonic, parser);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    parser.at = error.at;
    throw parser.error(error.message);
  }
}
