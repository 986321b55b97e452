// Every row is printed and encoded with sampled operands. Our assembler and llvm-mc must make the same bytes of the text.
import { NO_REG, SymbolRef, createPipeline } from '@gisel/core';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';
import { assemble, assembleWithLLVM, codeOf, moduleOfRows, sampleOperands } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';
import { instructions, opcodesWhere } from '../src/instructions/index.js';
import { R64, RIP, RSP } from '../src/registers.js';

const features = [
  ...new Set(opcodesWhere(() => true).flatMap((opcode) => instructions.row(opcode).line.columns.feature ?? [])),
];
const pipeline = createPipeline({ target: x86, features: features.map((name) => `+${name}`).join() });

const IMMEDIATES = [0, 1, 127, 128, -128, -129];

/** Every kind of ModRM and SIB byte. */
function addresses(symbol) {
  const [rax, rcx, , , , rbp] = R64;
  const [r9, r12, r13] = [9, 12, 13].map((n) => R64[n]);
  // prettier-ignore
  return [
    [rax, 1, NO_REG, 0, 0], [RSP, 1, NO_REG, 0, 0], [rbp, 1, NO_REG, 0, 0], [r12, 1, NO_REG, 127, 0], [r13, 1, NO_REG, -129, 0],
    [rcx, 8, r12, -128, 0], [r13, 2, rbp, 0, 0], [NO_REG, 4, r9, 4, 0], [RSP, 1, rax, 128, 2], [NO_REG, 1, NO_REG, 40, 1],
    [RIP, 1, NO_REG, new SymbolRef(symbol.symbol, 3), 0], [rax, 4, rcx, symbol, 0],
  ];
}

function samplesOf(opcode, row, places) {
  const [base, imm, target] = ['base', 'imm', 'target'].map((name) => opcode.operandIndex(name));
  return addresses(places.symbol).map((address, sample) => {
    const operands = sampleOperands(row, sample, places).map((operand) => (operand === RIP ? R64[0] : operand));
    if (base >= 0) operands.splice(base, address.length, ...address);
    const { min, max } = row.operands[imm]?.range ?? {};
    const small = IMMEDIATES[sample - 2];
    if (imm >= 0 && min === undefined) operands[imm] = -(1n << BigInt(5 * sample + 8));
    else if (small >= min && small <= max) operands[imm] = small;
    if (target >= 0) operands[target] = sample % 2 || /^(LOOP|JRCXZ)/.test(opcode.name) ? places.near : places.symbol;
    return operands;
  });
}

const module = moduleOfRows(pipeline, samplesOf);
const [encoded, text] = [codeOf(pipeline.emitObject(module)), pipeline.emitAssembly(module)];
const withLLVM = (source) => codeOf(assembleWithLLVM(source, ['-triple=x86_64-linux-gnu']));

/** Exchanges of two registers have several encodings, of which llvm-mc picks by the registers. */
const without = (pattern, { code, relocations }) => ({
  code: Object.fromEntries(Object.entries(code).filter(([name]) => !pattern.test(name))),
  relocations,
});

test("the assembler gives the encoder's bytes", () => {
  expect(Object.keys(encoded.code).length).toBeGreaterThan(600);
  expect(codeOf(assemble(pipeline, text))).toEqual(encoded);
});

const SPELLINGS = `mov %eax, %ebx; add $1, %al; sal $2, %rdx; salq %cl, (%rax); shr %ecx; movzx %ah, %edx; xorb %ch, %dl; MOV %RAX, %RBX
  movq $0x123456789, %rax; movl $0xffffffff, %eax; andl $0xfffffff0, %ecx; push $1; pop %rbp; call *8(%rax); jmp *%rax; ret; cdq; cqo
  1: jz 1b; jnae 1b; setc %al; cmovnz %eax, %ebx; cmovll %eax, %ebx; lock xaddl %eax, (%rdi); lock; incl (%rdi); rep movsb; rep; nop
  movq %fs:0, %rax; leaq x+4(%rip), %rax; movq x@GOTPCREL(%rip), %rax; call x@PLT; movl %fs:y@TPOFF, %eax; movl $x, %eax
  cmpl $7, x(%rip); lea (,%rax,4), %rdx; movl (1+2)*4(%rax), %eax; xchg %ax, (%rsi); int $0x80; .word 7; .align 8; nop
  leal 1(%eax,%ebx), %ecx; movl (,%r9d,2), %eax; inb $0x60, %al; out %eax, %dx; imul $3, %ecx; setzb %al; movzb %al, %eax
  shld %rax, %rbx; test (%rax), %eax; 2: loop 2b; ret $8; notrack jmp *%rax; crc32b %al, %ebx; mulx %rax, %rbx, %rcx`;

describeWith(['llvm-mc-22'], 'encodings', () => {
  test('equal those of llvm-mc', () => {
    expect(without(/XCHG._rr/, encoded)).toEqual(without(/XCHG._rr/, withLLVM(text)));
  });

  test('of other spellings equal those of llvm-mc', () => {
    const source = `.section .text.all,"ax"\n${SPELLINGS}\n`;
    expect(codeOf(assemble(pipeline, source))).toEqual(withLLVM(source));
  });

  test('of branches grow as they do in llvm-mc', () => {
    const gaps = [120, 121, 122, 123, 124, 125, 126, 127, 128];
    const source = gaps
      .map((gap) => `.section .text.${gap},"ax"\n1: je 2f; jmp 2f; .zero ${gap}; 2: jne 1b; .p2align 3; jmp 1b\n`)
      .join('');
    expect(codeOf(assemble(pipeline, source))).toEqual(withLLVM(source));
  });
});

test.each([
  ['mov $1, (%rax)', 'could be any of'],
  ['movb %ah, %sil', 'needs a REX prefix'],
  ['movl (%rax,%rsp), %eax', 'cannot be an index'],
  ['movl 1 << 40(%rax), %eax', 'does not fit'],
  ['addq $1 << 31, %rax', 'expected a number from'],
])('refuses %s', (source, message) => {
  expect(() => assemble(pipeline, source)).toThrow(message);
});

test('the assembler tries rows in an order that no earlier compile has changed', () => {
  const table = opcodesWhere(() => true);
  expect(instructions.named('MOVL_rr_64')).toBeDefined();
  expect(instructions.listed().slice(-table.length)).toEqual(table);
});
