// Every row is printed and encoded with sampled operands. Our assembler and llvm-mc must make the same bytes of the text.
import { createPipeline } from '@gisel/core';
import { expect, test } from 'vitest';
import { assemble, assembleWithLLVM, codeOf, moduleOfRows, sampleOperands } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';
import riscv from '../src/index.js';

const CONSTANTS = [
  0n,
  -2048n,
  2047n,
  2049n,
  0x12345000n,
  0x7fff_ffffn,
  -0x8000_0000n,
  0xffff_ffffn,
  1n << 40n,
  -1n << 63n,
];
/** Around the limits of the compressed forms. */
const IMMEDIATES = [0, 1, 4, 8, 16, 31, 32, -32, -33, 124, 128, 248, 252, 256, 496, 504, 512, -512, 1020, 0xfffe0];
const REGISTERS = [0, 2, 8, 15, 16];

/** Compressed forms ask for certain registers, or for two to be one, so every mixture of a few is tried. */
function mixtures(row, base) {
  return row.operands.reduce(
    (lists, { regClass, range }, i) => {
      const members = regClass?.members.filter((reg) => REGISTERS.includes(riscv.registers.info(reg).encoding));
      const choices =
        members ?? (range ? IMMEDIATES.filter((value) => value >= range.min && value <= range.max) : [base[i]]);
      return lists.flatMap((list) => choices.map((choice) => [...list, choice]));
    },
    [[]],
  );
}

function samplesOf(opcode, row, addresses) {
  const samples = Array.from({ length: 12 }, (_, sample) => sampleOperands(row, sample, addresses));
  if (opcode.name === 'LI') return CONSTANTS.map((constant) => [riscv.registers.named('a0'), constant]);
  return row.shortForms && !row.syntax.includes('\n') ? [...samples, ...mixtures(row, samples[0])] : samples;
}

function rowsOn(features) {
  const pipeline = createPipeline({ target: riscv, features, relocationModel: 'pic' });
  const module = moduleOfRows(pipeline, samplesOf);
  const encoded = codeOf(pipeline.emitObject(module));
  expect(Object.keys(encoded.code).length).toBeGreaterThan(150);
  return { pipeline, encoded, text: pipeline.emitAssembly(module) };
}

const llvmFlags = (features) => ['-triple=riscv64-linux-gnu', `-mattr=+m,+a,+f,+d,-relax,${features}`];

test.each(['+c', '-c'])("the assembler gives the encoder's bytes with %s", (features) => {
  const { pipeline, encoded, text } = rowsOn(features);
  expect(codeOf(assemble(pipeline, text))).toEqual(encoded);
});

/** Each row that only the assembler has, with a value for each of its operands. */
function assemblerOnly() {
  const set = riscv.assembly.assemblerRows();
  const values = {
    rd: 'a1',
    rs1: 'x18',
    rs2: 'fp',
    fd: 'f3',
    fs1: 'fa1',
    fs2: 'fs2',
    fs3: 'ft11',
    imm: 20,
    shamtw: 9,
    upper: 0xabcde,
  };
  Object.assign(values, { csr: 'frm', rm: 'rup', before: 'iw', after: 'or', target: '1b', label: '1b', symbol: 'x' });
  const texts = set.opcodes.flatMap((opcode) => set.row(opcode)?.syntax ?? []);
  return texts.map((syntax) =>
    syntax.replace('{rs2}, {symbol}', 'tp, %tprel_add(x)').replace(/\{(\w+)\}/g, (_, name) => values[name]),
  );
}

describeWith(['llvm-mc-22'], 'encodings', () => {
  test.each(['+c', '-c'])('equal those of llvm-mc with %s', (features) => {
    const { encoded, text } = rowsOn(features);
    const { code, relocations } = codeOf(assembleWithLLVM(text, llvmFlags(features)));
    // R_RISCV_TPREL_ADD only marks an instruction that a linker may drop.
    expect(encoded).toEqual({ code, relocations: relocations.filter((each) => !each.endsWith('type 32')) });
  });

  test('of what only inline assembly has equal those of llvm-mc', () => {
    const lines = assemblerOnly();
    const source = lines.map((line) => `.section ".text.${line}","ax"\n1: ${line}\n`).join('');
    expect(lines.length).toBeGreaterThan(100);
    const ours = assemble(createPipeline({ target: riscv, features: '-c' }), source);
    expect(codeOf(ours).code).toEqual(codeOf(assembleWithLLVM(source, llvmFlags('-c'))).code);
  });

  test('branches grow as they do in llvm-mc', () => {
    const gaps = [250, 252, 254, 256, 2042, 2044, 2046, 2048, 4090, 4092, 4094, 4096];
    const source = gaps
      .map((gap) => `.section .text.${gap},"ax"\n1: bltu a0, a1, 2f\nj 2f\n.zero ${gap}\n2: bge a0, a1, 1b\nj 1b\n`)
      .join('');
    const ours = assemble(createPipeline({ target: riscv }), source);
    expect(codeOf(ours)).toEqual(codeOf(assembleWithLLVM(source, llvmFlags('+c'))));
  });
});
