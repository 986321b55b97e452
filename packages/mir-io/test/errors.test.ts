import { GiselError, createPipeline } from '@gisel/core';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { mips } from '@gisel/target-mips';
import { expect, test } from 'vitest';
import { diagnosticsOf, input, onMips, reprint, withBody } from './support.js';

/** The error must point at the place that `^` marks in `marked`. */
function expectError(marked: string, message: string) {
  const before = marked.slice(0, marked.indexOf('^')).split('\n');
  const diagnostics = diagnosticsOf(() => parseMIR(marked.replace('^', ''), onMips, { file: 'in.mir' }));
  expect(diagnostics).toMatchObject([
    {
      file: 'in.mir',
      line: before.length,
      column: before.at(-1).length + 1,
      message: expect.stringContaining(message),
    },
  ]);
}

test.each([
  ['%0:_(s32) = ^G_ADDD %0, %0', "no instruction 'G_ADDD'"],
  ['%0:_(s32) = COPY ^$r99', "no register '$r99'"],
  ['%0:^sgpr(s32) = COPY $a0', "no register class or bank 'sgpr'"],
  ['%0:gpr32 = COPY %0.^top', "no sub-register 'top'"],
  ['%0:gpr32 = COPY %0:^fgr32', "already in 'gpr32'"],
  ['%0:_(s32) = COPY %0(^s64)', 'already has type s32'],
  ['%0:_(s32) = COPY $a0(^s32)', 'a physical register has no type'],
  ['$v0 = COPY ^%7', 'neither a type nor a class'],
  ['%0:_(^i32) = COPY $a0', 'expected a type'],
  ['%0:_(s^0) = COPY $a0', 'the width of a scalar'],
  ['%0:_(<^1 x s32>) = COPY $a0', 'the number of lanes'],
  ['%0:_(s32) ^COPY $a0', "expected '='"],
  ['%0:_(s32) = G_ADD %0 ^%0', "expected ','"],
  ['$v0 = COPY ^dead $a0', 'only a result'],
  ['%0:_(s32) = G_CONSTANT ^7', 'a constant with its type'],
  ['%0:_(s32) = G_CONSTANT ^i64 7', 'a constant of 64 bits'],
  ['%0:_(s32) = G_FCONSTANT float ^0.1', 'not exactly a value of type float'],
  ['$v0 = LUi ^18446744073709551616', 'at most 64 bits'],
  ['%0:_(s1) = G_ICMP intpred(^oeq), %0, %0', 'expected one of eq'],
  ['G_BR ^%bb.4', '%bb.4 is not defined'],
  ['%0:_(p0) = G_FRAME_INDEX ^%stack.0', '%stack.0 is not declared'],
  ['%0:_(p0) = G_GLOBAL_VALUE ^@g', '@g is not declared'],
  ['RetRA debug-location ^!4', '!4 is not defined'],
  ['ADJCALLSTACKUP 16, 0, implicit $sp^', "needs the operand 'implicit-def $sp'"],
  ['$v0 = COPY $a0, ^implicit $a1(tied-def 1)', 'an earlier result'],
  ['$v0 = LW $a0, 0 :: (^fetch (s32))', "'load' or 'store'"],
  ['$v0 = LW $a0, 0 :: (load (s32), align ^3)', 'a power of two'],
  ['$v0 = LW $a0, 0 :: (load (s32) from stack + 2, ^align 4)', 'cannot be aligned to 4'],
  ['$v0 = LW $a0, 0 :: (load (s32) from ^%ir.p)', 'has no pointer %p'],
  ['RetRA ^{\n  RetRA', 'never closed'],
  ['RetRA ^/* open', 'never closed'],
  ['RetRA\n^liveins: $a0', 'must come before'],
  ['^bb.0:', 'defined twice'],
  ['bb.1 (^hot):', 'an attribute of a block'],
  ['CFI_INSTRUCTION ^save $ra', 'a call frame directive'],
])('in a body: %s', (line, message) => expectError(withBody(line), message));

const IR = '--- |\n  define void @f() {\n  top:\n    ret void\n  }\n...\n---\n';

test.each([
  ['name: f\n^legalised: true\n', "unknown field 'legalised'"],
  ['^legalized: true\n', "'name' is missing"],
  ['name: f\nlegalized: ^maybe\n', 'true or false'],
  ['name: f\nalignment: ^12\n', 'a power of two'],
  ['name: f\nstack: ^4\n', 'must be a list'],
  ['name: f\nstack:\n  - ^{ id: 0 }\n', "'size' is missing"],
  ['name: f\nstack:\n  - { id: 0, size: 1 }\n  - { id: ^0, size: 1 }\n', 'declared twice'],
  ["name: f\nliveins:\n  - { reg: '^a0' }\n", 'a physical register'],
  ["name: f\nconstants:\n  - { id: 0, value: ^'ptr @g' }\n", '@g is not declared'],
  ["name: f\njumpTable:\n  entries: [ { id: 0, blocks: [ '^%bb.1' ] } ]\n", '%bb.1 is not defined'],
  ['name: f\nnoVRegs: ^true\nbody: |\n  bb.0:\n    %0:gpr32 = COPY $a0\n', 'not true of this function'],
  ['name: f\nbody: |\n  ^RetRA\n', 'the label of a block'],
  ['name: f\nbody: ^RetRA\n', "after 'body: |'"],
  ['name: f\n^name: g\n', 'invalid YAML'],
  ['name: f\n---\nname: ^f\n', 'two documents'],
  ['^just words\n', 'expected a machine function'],
  [`${IR}name: ^g\n`, "defines no function 'g'"],
  [`${IR}name: f\nbody: |\n  bb.0.^entry:\n`, 'has no block %entry'],
  ['# RUN: true\n--- |\n  @g = global ^i33x 0\n...\n', 'a type'],
])('in a document: %j', expectError);

test('every instruction knows its place', () => {
  const { functions, source } = parseMIR(withBody('$v0 = COPY $a0\n\n  RetRA'), onMips);
  const places = functions[0].entry.instructions().map((mi) => source.diagnostic(mi.position, ''));
  expect(places).toMatchObject([
    { line: 4, column: 5 },
    { line: 6, column: 7 },
  ]);
});

test('when the pipeline keeps going, an unknown instruction costs one function, and a syntax error the file', () => {
  const reported = [];
  const pipeline = createPipeline({ target: mips, keepGoing: true, onDiagnostic: ({ line }) => reported.push(line) });
  const text = `${withBody('FROB')}---\n${withBody('RetRA').replace('f', 'g')}`;
  const printed = printMIR(parseMIR(text, pipeline));
  expect(printed.match(/(?<=failedISel: +)\w+/g)).toEqual(['true', 'false']);
  expect(reported).toEqual([4]);
  expect(() => parseMIR(withBody('RetRA ='), pipeline)).toThrow(GiselError);
});

test('a damaged file gives a result or a diagnostic with a line', () => {
  const text = input('generic-operands.mir');
  let seed = 1;
  const random = (limit: number) => (seed = (seed * 48271) % 0x7fffffff) % limit;
  let rejected = 0;
  for (let i = 0; i < 600; i++) {
    const at = random(text.length);
    const from = random(text.length);
    const damaged = text.slice(0, at) + text.slice(from, from + random(6)) + text.slice(at + random(6));
    try {
      reprint(damaged);
    } catch (error) {
      rejected++;
      expect(error, damaged).toBeInstanceOf(GiselError);
      expect(error.cause, damaged).toBeUndefined();
      expect(error.diagnostics[0].line, error.message).toBeGreaterThan(0);
    }
  }
  expect(rejected).toBeGreaterThan(300);
});
