// Every row is printed and encoded with sampled operands. Our assembler and llvm-mc must make the same bytes of the text.
import { createPipeline } from '@gisel/core';
import { aarch64 } from '@gisel/target-aarch64';
import { expect, test } from 'vitest';
import { assemble, assembleWithLLVM, codeOf, moduleOfRows, sampleOperands } from '../../../test/support/rows.js';
import { describeWith } from '../../../test/support/tools.js';
import { logicalImmediate, movePlan } from '../src/instructions/immediates.js';
import { instructions } from '../src/instructions/index.js';
import { numberOf } from '../src/registers.js';

const pipeline = createPipeline({ target: aarch64 });
instructions.listed();
for (const name of ['ADDWri', 'LDRBBroW', 'MOVWr']) instructions.named(`${name}_64`);

/** For the operands that have no range, by their names. */
function choicesFor({ name }, { syntax, operands, access }) {
  const bits = operands.find(({ regClass }) => regClass)?.regClass.bits;
  const isWide = bits === 64 && !operands[0].syntax;
  const shifts = syntax.startsWith('mov') ? [0, 16, isWide ? 48 : 16] : [0, 31, 0x41, isWide ? 0xbf : 0x9f];
  return {
    shift: /^(and|bic|or|eo|tst|mvn)/.test(syntax) ? [...shifts, 0xc7] : shifts,
    extend: [0, 9, 18, 35, 44, 48],
    extend64: [24, 28, 57],
    offset: access?.form === 'roW' ? [16, 17, 48, 49] : [24, 25, 56, 57],
    mask: [1n, -2n, 0x55555555n * (isWide ? 0x100000001n : 1n), 0xff00n, isWide ? -(2n ** 63n) : -(2n ** 31n)],
    value: syntax.startsWith('fmov') ? [0, 0x70, 0x8f, 0x3f, 0xc0] : [0n, -1n, 0xffff0000n >> 1n, 0x10000n, -0x1235n],
    register: [0xde82, 0xda20, 0xffff],
    high: [0x1000, 0xfff000],
  }[name];
}

function samplesOf(opcode, row, places) {
  return Array.from({ length: 6 }, (_, sample) => {
    const operands = sampleOperands(row, sample, places);
    const at = (name) => opcode.operandIndex(name);
    const taken = new Set(opcode.name.startsWith('LOOP') ? [16, 31] : []);
    row.operands.forEach((operand, i) => {
      const { regClass, tiedTo, range, name } = operand;
      const choices = (!range || name === 'high') && choicesFor(operand, row);
      if (choices) operands[i] = choices[sample % choices.length];
      if (name === 'variable') operands[i] = places.symbol;
      if (tiedTo) operands[i] = operands[at(tiedTo)];
      if (!regClass || tiedTo) return;
      // An access that names a register twice is unpredictable.
      const { members } = regClass;
      for (let n = sample; row.traits?.length && taken.has(numberOf(operands[i])); n++) operands[i] = members[n];
      taken.add(numberOf(operands[i]));
    });
    // The registers of a list, which have nothing between them in the syntax, are consecutive.
    for (const [, first, next] of row.syntax.matchAll(/(?=\{(R\w)\}\{(R\w)\})/g)) {
      const { members } = row.operands[at(next)].regClass;
      operands[at(next)] = members.find((reg) => numberOf(reg) === (numberOf(operands[at(first)]) + 1) % 32);
      if (at(`${next}_in`) >= 0) operands[at(`${next}_in`)] = operands[at(next)];
    }
    if (at('width') >= 0)
      operands[at('width')] = Math.min(
        operands[at('width')],
        row.operands[at('width')].range.max - operands[at('lsb')],
      );
    if (/^MOV.sp/.test(opcode.name)) operands[sample % 2] = row.operands[0].regClass.members.at(-1);
    if (at('target') >= 0 && sample % 2 && !opcode.name.endsWith('_FAR')) operands[at('target')] = places.symbol;
    if (opcode.name === 'Bcc_FAR') operands[0] %= 14;
    return operands;
  });
}

const module = moduleOfRows(pipeline, samplesOf);
const [encoded, text] = [codeOf(pipeline.emitObject(module)), pipeline.emitAssembly(module)];
const withLLVM = (source) => codeOf(assembleWithLLVM(source, ['-triple=aarch64-linux-gnu', '-mattr=+all']));

test("the assembler gives the encoder's bytes", () => {
  expect(Object.keys(encoded.code).length).toBeGreaterThan(2500);
  expect(codeOf(assemble(pipeline, text))).toEqual(encoded);
});

const SPELLINGS = `ADD X0, X1, 4; add x0, x1, #4096; add w0, w1, #-3; cmp x0, #-1; add sp, sp, x1; sub x0, sp, x2, lsl 3; mov fp, sp; mov lr, x16
  mov x0, #-1; mov w0, #0xffffffff; mov x0, #0xff00ff00ff00ff00; and w0, w1, #~15; add x0, x1, w2, sxtw; lsl w0, w1, 3; uxtb w0, w1
  ldr x0, [x1, #-8]; str w0, [x1, 1]; ldrb w0, [x1, w2, uxtw]; ldr x0, [x1, x2, lsl #3]; ldr q0, [sp]; ldp x0, x1, [sp], 16; prfm pldl1keep, [x0, #1]
  1: beq 1b; b.cs 1b; cbz x0, 1b; tbnz x0, 40, 1b; adr x0, 1b; ldr w0, 1b; b .+8; ret; ret x1; isb; dmb ish; bti c; svc 0; mrs x0, TPIDR_EL0
  adrp x0, x+8; add x0, x0, :lo12:x+8; ldr d0, [x0, #:lo12:x]; adrp x0, :got:x; ldr x0, [x0, :got_lo12:x]; bl x; fmov d0, #1.5; fmov s0, -2
  ins v0.s[1], w2; dup s0, v1.s[3]; umov w0, v1.s[2]; not v0.16b, v1.16b; ld1 {v30.4s-v1.4s}, [x0]; tbl v0.8b, {v1.16b}, v2.8b
  .arch armv8.1-a; .arch_extension lse; casal x0, x1, [x2]; .word 7; .p2align 4; nop // a comment`;

describeWith(['llvm-mc-22'], 'encodings', () => {
  test('equal those of llvm-mc', () => {
    expect(encoded).toEqual(withLLVM(text));
  });

  test('of other spellings equal those of llvm-mc', () => {
    const source = `.section .text.all,"ax"\n${SPELLINGS}\n`;
    expect(codeOf(assemble(pipeline, source))).toEqual(withLLVM(source));
  });

  test('of all 5,334 masks equal those of llvm-mc', () => {
    const masks = [2, 4, 8, 16, 32, 64].flatMap((size) =>
      Array.from({ length: size * (size - 1) }, (_, n) => {
        const run = '1'.repeat(1 + Math.floor(n / size)).padStart(size, '0');
        return `0b${(run.slice(n % size) + run.slice(0, n % size)).repeat(64 / size)}`;
      }),
    );
    const source = `.section .text.all,"ax"\n${masks.map((mask) => `eor x0, x1, #${mask}\n`).join('')}`;
    expect(masks).toHaveLength(5334);
    expect(codeOf(assemble(pipeline, source))).toEqual(withLLVM(source));
  });
});

test.each([0n, -1n, 5n, 0x10001n, 0x0101010101010102n])('%s is no mask', (value) => {
  expect(logicalImmediate(value, 64)).toBeUndefined();
});

test.each([
  [0x1234n, 1],
  [-0x12345n, 2],
  [0x5555555555551234n, 2],
  [0x1234000056780000n, 2],
  [0x123456789abcdef0n, 4],
])('%s takes %i instructions', (value, count) => {
  const [start, patches] = movePlan(value, 64);
  const patched = (sum, [halfword, shift]) => (sum & ~(0xffffn << BigInt(shift))) | (BigInt(halfword) << BigInt(shift));
  expect([patches.reduce(patched, start), 1 + patches.length]).toEqual([value, count]);
});

test.each([
  ['add x0, x1, #4097', 'expected'],
  ['and x0, x1, #5', 'expected'],
  ['mov x0, #0x12345', 'expected'],
  ['ldr x0, [xzr]', 'expected a register'],
  ['ldr x0, [x1, #257]', 'expected'],
  ['ubfx w0, w1, #30, #4', 'does not fit'],
  ['ptrue p0.b', 'unknown instruction'],
])('refuses %s', (source, message) => {
  expect(() => assemble(pipeline, source)).toThrow(message);
});
