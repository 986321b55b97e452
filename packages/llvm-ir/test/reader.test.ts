import { describe, expect, test } from 'vitest';
import { readIRModule } from '@gisel/llvm-ir';

const initializer = (constant: string) => readIRModule(`@g = global ${constant}`).globals[0].initializer!;

function instructions(text: string) {
  const module = readIRModule(text);
  const owner = module.globals.find((global) => global.bodyStart !== undefined)!;
  return module.body(owner).blocks.flatMap((block) => block.instructions);
}

describe('constants', () => {
  test.each([
    ['i8 -1', 255n],
    ['i8 257', 1n],
    ['i1 true', 1n],
    ['i32 1234567890', 1234567890n],
    ['i64 u0x81A2B3C4D5E6F708', 0x81a2b3c4d5e6f708n],
    ['i16 s0xF0', 0xfff0n],
    ['i128 -170141183460469231731687303715884105728', 1n << 127n],
    ['double -0.0', 1n << 63n],
    ['double 1.5e+3', 0x4097700000000000n],
    ['float 0x3FB99999A0000000', 0x3dcccccdn],
    ['float 0x36A0000000000000', 1n],
    ['float 0x7FF4000000000000', 0x7fa00000n],
    ['half -2.0', 0xc000n],
    ['half 0xH3C01', 0x3c01n],
    ['bfloat 1.0', 0x3f80n],
    ['fp128 0xL00000000000000013FFF000000000000', (0x3fffn << 112n) | 1n],
  ])('%s', (constant, bits) => {
    expect(initializer(constant).value).toBe(bits);
  });

  test('strings keep every byte', () => {
    const escapes = Array.from({ length: 256 }, (_, byte) => `\\${byte.toString(16).padStart(2, '0')}`).join('');
    expect([...(initializer(`[256 x i8] c"${escapes}"`).value as Uint8Array)]).toEqual([...Array(256).keys()]);
    expect([...(initializer('[10 x i8] c"é😀\\\\;\r\n"').value as Uint8Array)]).toEqual([
      0xc3, 0xa9, 0xf0, 0x9f, 0x98, 0x80, 92, 59, 13, 10,
    ]);
  });

  test('a file given as bytes keeps each of them', () => {
    const bytes = [...Array(256).keys()].filter((byte) => byte !== 34 && byte !== 92).reverse();
    const file = Uint8Array.of(...Buffer.from('@s = global [254 x i8] c"'), ...bytes, 34);
    expect([...readIRModule(file).globals[0].initializer.value]).toEqual(bytes);
  });

  test('a diagnostic shows characters, and counts them in its column', () => {
    const excerpt = '@"é" = global "ü"';
    const message = expect.stringContaining('ü');
    expect(() => readIRModule(Buffer.from(excerpt))).toThrow(
      expect.objectContaining({ diagnostics: [expect.objectContaining({ column: 15, excerpt, message })] }),
    );
  });

  test('half a character is refused, not replaced', () => {
    expect(() => readIRModule('@s = global [3 x i8] c"\udcff"')).toThrow('1:24: error: this is no character');
  });

  test('a name is the same whether its bytes are escaped or not', () => {
    const [variable, pointer] = readIRModule('@"é" = global i8 0\n@p = global ptr @"\\C3\\A9"').globals;
    expect(variable.name).toBe('\xc3\xa9');
    expect(pointer.initializer?.value).toBe(variable);
  });

  test('equal vectors are one object, however they are spelled', () => {
    const [a, b] = readIRModule('@a = global <2 x i8> splat (i8 -1)\n@b = global <2 x i8> <i8 255, i8 -1>').globals;
    expect(a.initializer).toBe(b.initializer);
    expect(initializer('<2 x i8> <i8 0, i8 0>').kind).toBe('zero');
  });
});

describe('modules', () => {
  test('typed pointers read as opaque ones, and their casts vanish', () => {
    const module = readIRModule(`
      %node = type { %node*, i32 addrspace(3)*, void (i8*, ...)* }
      @head = global %node zeroinitializer
      @raw = global i8* bitcast (%node* @head to i8*)`);
    const [head, raw] = module.globals;
    expect(head.valueType.members.map((member) => member.name)).toEqual(['ptr', 'ptr addrspace(3)', 'ptr']);
    expect(raw.initializer?.value).toBe(head);
  });

  test('attributes gather from the header and from groups that come later', () => {
    const [kernel] = readIRModule(`
      define amdgpu_kernel void @k(ptr addrspace(4) byref([3 x i32]) align 16 %p) nounwind #7 section "s" align 8 { ret void }
      attributes #7 = { memory(argmem: read) "target-cpu"="gfx900" alignstack=4 }`).globals;
    expect(kernel).toMatchObject({ convention: 'amdgpu_kernel', section: 's', align: 8 });
    expect(Object.fromEntries(kernel.attributes.all)).toMatchObject({
      nounwind: '',
      memory: 'argmem: read',
      'target-cpu': 'gfx900',
      alignstack: '4',
    });
    expect(kernel.parameters[0].attributes.type?.name).toBe('[3 x i32]');
  });

  test('debug information is read, and its records make no instructions', () => {
    const [ret] = instructions(`
      define void @f(i32 %x) !dbg !1 {
        #dbg_value(i32 %x, !1, !DIExpression(DW_OP_plus_uconst, 4), !2)
        ret void, !dbg !2
      }
      !1 = distinct !DISubprogram(name: "f", flags: DIFlagPrototyped | DIFlagNoReturn, type: null)
      !2 = !DILocation(line: 12, column: 3, scope: !1)`);
    expect(ret.metadata?.node).toMatchObject({ tag: 'DILocation', fields: ['line', 'column', 'scope'] });
    expect(ret.metadata?.node.operands[0]).toBe('12');
  });

  test('a value that is used before its definition is the instruction that defines it', () => {
    const [, phi, add] = instructions(`
      define void @f() {
        br label %1
        %2 = phi i32 [ 0, %0 ], [ %90000, %1 ]
        %90000 = add i32 %2, 1
        br label %1
      }`);
    expect(phi.operands[1]).toBe(add);
    expect(add.useCount).toBe(1);
  });

  test('untidy files read as tidy ones', () => {
    const text = '\ufeffdefine\u00a0i32 @f() {\t; }"\r\n"{": /* } */\r\n  ret i32 7  \r\n}';
    expect(instructions(text)[0].operands[0]).toMatchObject({ value: 7n });
  });

  test('a lazy module reports a fault in a body only when that body is read', () => {
    const text = 'define void @good() { ret void }\ndefine void @bad() { nonsense }';
    const module = readIRModule(text, { lazy: true, file: 'x.ll' });
    expect(() => module.body(module.globals[1])).toThrow("x.ll:2:22: error: expected an instruction, found 'nonsense'");
    expect(module.body(module.globals[0]).blocks).toHaveLength(1);
    expect(() => readIRModule(text)).toThrow('nonsense');
  });

  test('a lazy module knows of block addresses that later bodies take', () => {
    const text = 'define void @a() { br label %x\nx: ret void }\ndefine ptr @b() { ret ptr blockaddress(@a, %x) }';
    expect([...readIRModule(text, { lazy: true }).globals[0].blockAddresses.keys()]).toEqual(['x']);
  });
});
