import {
  Builder,
  G,
  GlobalFunction,
  GlobalVariable,
  LLT,
  MachineFunction,
  Module,
  SourceFile,
  SymbolRef,
  createPipeline,
} from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { amdgpu } from '@gisel/target-amdgpu';
import { describe, expect, test } from 'vitest';
import { describeWith, mustRun } from '../../../test/support/tools.js';
import { bodyOf, functionsOf, input, onMips, reprint, withBody } from './support.js';

const onGpu = createPipeline({ target: amdgpu, cpu: 'gfx900' });
const TOURS = [
  { file: 'generic-operands.mir', pipeline: onMips, flags: ['-mtriple=mipsel-linux-gnu'] },
  { file: 'register-tuples.mir', pipeline: onGpu, flags: ['-mtriple=amdgcn-amd-amdhsa', '-mcpu=gfx900'] },
];

describe.each(TOURS)('$file', ({ file, pipeline }) => {
  const text = input(file);
  const printed = reprint(text, pipeline);

  test('has its body printed as it was written', () => {
    expect(bodyOf(printed)).toEqual(bodyOf(text));
  });

  test('is printed the same a second time, also by way of the simplified form', () => {
    expect(reprint(printed, pipeline)).toBe(printed);
    expect(reprint(reprint(text, pipeline, true), pipeline)).toBe(printed);
  });

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte-order mark', `\ufeff${text}`],
    ['trailing blanks', text.replaceAll('\n', ' \t\n')],
    ['no final newline', text.trimEnd()],
    ['no closing marker', text.trimEnd().slice(0, -4)],
    ['non-breaking spaces', text.replace(/^ +| (?== )/gm, (blanks) => '\u00a0'.repeat(blanks.length))],
    ['comments', text.replace(/^( +)(%1:.*)/m, '$1; one\n$1$2 ; two').replace(/^stack:/m, '# three\nstack: # four')],
    ['YAML that only the library reads', text.replace(/^name: +(\w+)/m, '"name": >-\n  $1')],
  ])('means the same with %s', (_, variant) => {
    expect(variant).not.toBe(text);
    expect(functionsOf(reprint(variant, pipeline))).toBe(functionsOf(printed));
  });
});

describeWith(['llc-22'], 'beside llc', () => {
  describe.each(TOURS)('$file', ({ file, pipeline, flags }) => {
    const llc = (text: string, ...more: string[]) =>
      mustRun(['llc-22', ...flags, ...more, '-x', 'mir', '-run-pass=none', '-o', '-'], { input: text });
    // llc fills in the defaults of this field, and we print what was given.
    const comparable = (text: string) => functionsOf(text).replace(/^machineFunctionInfo:.*\n( .*\n)*/m, '');

    test('we print what llc prints', () => {
      expect(comparable(reprint(input(file), pipeline))).toBe(comparable(llc(input(file))));
      expect(comparable(reprint(input(file), pipeline, true))).toBe(comparable(llc(input(file), '-simplify-mir')));
    });

    test('each reads what the other prints', () => {
      const theirs = llc(input(file));
      expect(functionsOf(llc(reprint(input(file), pipeline)))).toBe(functionsOf(theirs));
      expect(functionsOf(llc(reprint(theirs, pipeline)))).toBe(functionsOf(theirs));
    });
  });
});

describe('what a file may leave out or spell another way', () => {
  const read = (lines: string, pipeline = onMips) => bodyOf(reprint(withBody(lines), pipeline)).slice(1);

  test('sizes in bytes, and default alignments', () => {
    const load = (access: string) =>
      read(`%0:_(p0) = COPY $a0\n%1:_(s64) = G_LOAD %0 :: (${access})`)[1].split(':: ')[1];
    expect(load('load 1')).toBe('(load (s8))');
    expect(load('load 8, align 4, addrspace 1')).toBe('(load (s64), align 4, addrspace 1)');
    expect(load('load (s24)')).toBe('(load (s24), align 4)');
    expect(load('load 4 from `i32 addrspace(1)* undef`')).toBe(
      '(load (s32) from `ptr addrspace(1) undef`, addrspace 1)',
    );
  });

  test('constants take their canonical form', () => {
    expect(
      read('%0:_(s8) = G_CONSTANT i8 255\n%1:_(s16) = G_FCONSTANT half 1.5\n%2:_(s64) = G_FCONSTANT double 1234567.0'),
    ).toEqual([
      '%0:_(s8) = G_CONSTANT i8 -1',
      '%1:_(s16) = G_FCONSTANT half 0xH3E00',
      '%2:_(s64) = G_FCONSTANT double 0x4132D68700000000',
    ]);
  });

  test('registers are numbered as they appear, and keep their names', () => {
    expect(read('%9:_(s32) = COPY $a0\n%sum:_(s32) = G_ADD %9, %9\n%4:_(s32) = COPY %sum')).toEqual([
      '%0:_(s32) = COPY $a0',
      '%sum:_(s32) = G_ADD %0, %0',
      '%2:_(s32) = COPY %sum(s32)',
    ]);
  });

  test('sub-register indices as numbers, and intrinsics with type suffixes', () => {
    const lines =
      '%0:vreg_64 = REG_SEQUENCE $vgpr0, 3, $vgpr1, 11\n%1:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.rcp.f32), %1';
    expect(read(lines, onGpu)).toEqual([
      '%0:vreg_64 = REG_SEQUENCE $vgpr0, %subreg.sub0, $vgpr1, %subreg.sub1',
      '%1:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.rcp), %1(s32)',
    ]);
  });

  test('successors are guessed, weights are scaled, and simplified output drops what can be guessed', () => {
    const text = `name: f
body: |
  bb.7:
    %0:_(s1) = G_IMPLICIT_DEF
    G_BRCOND %0, %bb.3
  bb.5:
    successors: %bb.3(1), %bb.7(3)
    G_BRCOND %0, %bb.3
    G_BR %bb.7
  bb.3:
    successors:
  bb.4:
`;
    const edges = (simplify: boolean) =>
      bodyOf(reprint(text, onMips, simplify)).filter((line) => /^(bb|succ)/.test(line));
    const rest = ['bb.1:', 'successors: %bb.2(0x20000000), %bb.0(0x60000000)', 'bb.2:', 'successors:', 'bb.3:'];
    expect(edges(false)).toEqual(['bb.0:', 'successors: %bb.2(0x40000000), %bb.1(0x40000000)', ...rest]);
    expect(edges(true)).toEqual(['bb.0:', ...rest]);
  });

  test('properties are computed unless they are disclaimed', () => {
    const propertiesOf = (text: string) => parseMIR(text, onMips).functions[0].properties;
    expect(propertiesOf(withBody('RetRA'))).toMatchObject({ noPhis: true, isSSA: true, noVRegs: true });
    expect(propertiesOf(withBody('RetRA', 'noVRegs: false\n'))).toMatchObject({ noPhis: true, noVRegs: false });
    expect(propertiesOf(withBody('%0:gpr32 = COPY $a0\n%0:gpr32 = COPY $a1'))).toMatchObject({ isSSA: false });
  });

  test('kept fields follow the objects that they name', () => {
    const fields = "frameInfo: { stackProtector: '%stack.8' }\nstack:\n- { id: 3, size: 1 }\n- { id: 8, size: 4 }\n";
    expect(reprint(withBody('RetRA', fields))).toContain("stackProtector:  '%stack.1'");
  });
});

describe('the embedded IR', () => {
  test('keeps names and strings that YAML would mangle', () => {
    const ir =
      '@s = constant [5 x i8] c"a\n\r\u00e9"\ndefine void @"d\u00e9j\u00e0 #: \'vu\'\\0A\\FF"() {\n"a b":\n  ret void\n}';
    const original = onMips.runPasses(parseIR(ir), []);
    const reread = parseMIR(printMIR(original), onMips);
    expect(reread.functions[0].name).toBe(original.functions[0].name);
    expect(reread.functions[0].entry.name).toBe('a b');
    expect(reread.globals.get('s')).toMatchObject({ data: [{ bytes: Uint8Array.of(97, 10, 13, 0xc3, 0xa9) }] });
  });

  test('is made up for a module that was built by hand', () => {
    const module = new Module(onMips.machineFor(), new SourceFile('built', ''));
    const symbol = Object.assign(new GlobalFunction('get'), { hasBody: true });
    const data = [
      { kind: 'bytes', bytes: Uint8Array.of(1, 34, 92, 255) },
      { kind: 'address', size: 4, symbol, offset: 8 },
    ];
    const variable = Object.assign(new GlobalVariable('table'), { data, size: 8, align: 4, linkage: 'internal' });
    module.globals.set('get', symbol).set('table', variable);
    const fn = new MachineFunction(module, symbol);
    new Builder(fn).insert(G.GLOBAL_VALUE, [LLT.pointer(0, 32), new SymbolRef(variable)]);
    module.functions.push(fn);

    const reread = parseMIR(printMIR(module), onMips);
    expect(bodyOf(printMIR(reread))).toEqual(['bb.0:', '%0:_(p0) = G_GLOBAL_VALUE @table']);
    expect(reread.globals.get('table')).toMatchObject({
      linkage: 'internal',
      size: 8,
      align: 4,
      data: [data[0], { size: 4, symbol: { name: 'get' }, offset: 8 }],
    });
  });
});

test('a second result that is not used has the type of the first', () => {
  const printed = reprint(withBody('%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32), %2:_ = G_SDIVREM %0, %0'), onMips);
  expect(printed).toContain('%1:_(s32), %2:_ = G_SDIVREM %0, %0');
});
