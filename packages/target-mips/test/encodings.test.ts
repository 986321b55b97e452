// Every row is printed and encoded with sampled operands. Our assembler and llvm-mc must make the same bytes of the text.
import { createPipeline } from '@gisel/core';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { assemble, assembleWithLLVM, codeOf, moduleOfRows, sampleOperands } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';

const PROCESSORS = [
  { triple: 'mipsel-linux-gnu', cpu: 'mips32', features: '' },
  { triple: 'mips-linux-gnu', cpu: 'mips32r2', features: '' },
  { triple: 'mipsel-linux-gnu', cpu: 'mips32r5', features: '+msa,+fp64' },
  { triple: 'mips-linux-gnu', cpu: 'mips32r6', features: '' },
];
const SAMPLES = 12;

const { instructions } = mips;
const printable = instructions.opcodes.filter((opcode) => instructions.row(opcode)?.syntax !== undefined);
const availableOn = (subtarget) => printable.filter((opcode) => instructions.row(opcode).requires?.(subtarget) ?? true);

/** Operands that the architecture forbids. */
function isForbidden(name, [first, second]) {
  const zero = mips.registers.named('zero');
  if (name === 'JALR') return first === second;
  if (/^B(EQ|NE)C$/.test(name)) return first === second || [first, second].includes(zero);
  return /^B(EQ|NE)ZC$/.test(name) && first === zero;
}

function samplesOf(opcode, row, addresses) {
  const [position, size] = ['position', 'size'].map((name) => opcode.operandIndex(name));
  return Array.from({ length: SAMPLES }, (_, sample) => {
    const operands = sampleOperands(row, sample, addresses);
    if (position >= 0) operands[size] = Math.min(operands[size], 32 - operands[position]);
    return operands;
  }).filter((operands) => !isForbidden(opcode.name, operands));
}

function rowsOn(options) {
  const pipeline = createPipeline({ target: mips, ...options });
  const module = moduleOfRows(pipeline, samplesOf);
  const encoded = codeOf(pipeline.emitObject(module));
  expect(Object.keys(encoded.code).length).toBeGreaterThan(100);
  return { pipeline, encoded, text: pipeline.emitAssembly(module) };
}

test('every instruction that can be printed is on one of the processors below', () => {
  const subtargets = PROCESSORS.map((options) => createPipeline({ target: mips, ...options }).machineFor().subtarget);
  const covered = new Set(subtargets.flatMap(availableOn));
  expect(printable.filter((opcode) => !covered.has(opcode)).map(({ name }) => name)).toEqual([]);
  expect(instructions.opcodes.filter((opcode) => instructions.row(opcode)?.encoding)).toEqual(printable);
});

test.each(PROCESSORS)("the assembler gives the encoder's bytes on $cpu, $triple", (options) => {
  const { pipeline, encoded, text } = rowsOn(options);
  expect(codeOf(assemble(pipeline, text.slice(text.indexOf('\t.file'))))).toEqual(encoded);
});

const llvmFlags = ({ triple, cpu, features }) => [`-triple=${triple}`, `-mcpu=${cpu}`, `-mattr=${features}`];

/** Instructions and macros that only inline assembly has. */
const ASSEMBLER_ONLY = `
  add $2, $3, $4; sub $v0, $a1, $s8; addi $2, $3, -7; syscall; syscall 77; break 7; break 7, 9; sdbbp; sdbbp 5
  tge $2, $3; tgeu $2, $3, 5; tlt $2, $3; tltu $2, $3; teq $2, $3; tne $2, $3, 1023; rdhwr $3, $2
  mfc0 $2, $12; mfc0 $2, $16, 1; mtc0 $2, $12; cfc1 $2, $31; ctc1 $2, $31; di; ei; di $3; ei $3
  tlbr; tlbwi; tlbwr; tlbp; eret; deret; wait; pref 4, 8($2); cache 21, -8($2); synci 4($2); ssnop; ehb; pause
  1: bltzal $2, 1b; bgezal $2, 1f; beql $2, $3, 1b; 1: bnel $2, $3, 1b; jr.hb $31; jalr.hb $25; j $31; jal $25; bc1t 1b; bc1f 1b
  neg $2, $3; negu $2; not $2; sgt $2, $3, $4; sgtu $2, $3, $4; subu $2, $3, 5; ror $2, $3, 4; l.s $f1, 4($2); s.s $f1, ($2)
  sll $2, $3, $4; sra $2, $3, $4; addu $2, $3, 7; and $2, $3, 0xffff; slt $2, $3, -1; or $2, $2, 0x12345; addu $2, $3; addiu $2, -1
  blt $2, $3, 1b; bgeu $2, $3, 1b; bgt $2, $3, 1b; bleu $2, $3, 1b; beq $2, 5, 1b
  li $2, -1; li $2, 0xffff; li $2, 0x10000; li $2, 0x12345678; la $2, far+8; la $2, 8($3); lui $2, %hi(0x12348765); lw $2, %lo(far)($2)
  round.w.s $f0, $f1; ceil.w.d $f0, $f2; floor.w.s $f3, $f1; cvt.w.d $f0, $f2; l.d $f2, 8($2); s.d $f2, 8($2)
  .set noreorder; b 1b; .set push; .set reorder; b 1b; .set pop; b 1b`;

describeWith(['llvm-mc-22'], 'encodings', () => {
  test.each(PROCESSORS)('equal those of llvm-mc on $cpu, $triple', (options) => {
    const { encoded, text } = rowsOn(options);
    expect(encoded.code).toEqual(codeOf(assembleWithLLVM(text, llvmFlags(options))).code);
  });

  test('of what only inline assembly has equal those of llvm-mc', () => {
    const text = ASSEMBLER_ONLY.split(/[;\n]/).map((line) => line.trim());
    const source = ['.section .text.all,"ax"', ...text, ''].join('\n');
    const words = (object) => ({ ...codeOf(object), code: codeOf(object).code['.text.all'].match(/.{8}/g) });
    const ours = assemble(createPipeline({ target: mips, ...PROCESSORS[1] }), source);
    expect(words(ours)).toEqual(words(assembleWithLLVM(source, llvmFlags(PROCESSORS[1]))));
  });
});
