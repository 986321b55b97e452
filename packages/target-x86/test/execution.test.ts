import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Build, Toolchain, testLinking, testPrograms, toolsFor } from '../../../test/support/programs.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const arch = 'x86_64';
const own = (name: string) => join(import.meta.dirname, 'programs', name);

const HARDENED = '-fstack-protector-all -fstack-clash-protection -fcf-protection';

const BUILDS: Build[] = [
  { arch, clang: '-O0 -fno-pic', llc: '-O0' },
  {
    arch,
    clang: `-O2 -g -fPIE -fno-plt ${HARDENED}`,
    llc: '-O2 -relocation-model=pic',
    dynamic: true,
    assembler: 'gcc',
  },
];

describeWith(['clang-22', 'llvm-readelf-22', ...toolsFor(arch)], 'x86-64', () => {
  const tools = new Toolchain();
  testPrograms(tools, BUILDS);
  testLinking(tools, BUILDS, own('system-v.c'));

  test.each(BUILDS.concat({ ...BUILDS[0], clang: '-O1 -fno-pic', llc: '-O2' }))('inline assembly: $clang', (build) => {
    expect(tools.execute(build, tools.withGisel(build, own('inline-assembly.c')))).toBe('28 checks\n');
  });

  test.each(BUILDS.map((build) => ({ ...build, clang: build.clang.replace('-fcf-protection', '') })))(
    'builtins.c: $clang',
    (build) => {
      const [source, features] = [own('builtins.c'), ['-march=x86-64-v3', '-mrdrnd', '-mfsgsbase']];
      expect(tools.execute(build, tools.withGisel(build, source, ...features))).toBe(
        tools.reference(build, source, ['-O0', ...features]),
      );
    },
  );

  test('an overrun of a buffer ends the program', () => {
    const ir = `declare void @llvm.memset(ptr, i8, i64, i1)
      define i32 @main(i32 %count) sspstrong {
        %buffer = alloca [16 x i8]
        %size = mul i32 %count, SIZE
        %wide = zext i32 %size to i64
        call void @llvm.memset(ptr %buffer, i8 1, i64 %wide, i1 true)
        ret i32 0
      }`;
    const filling = (size: string) => tools.execute(BUILDS[0], tools.compileIR(BUILDS[0], ir.replace('SIZE', size)));
    expect(filling('16')).toBe('');
    expect(() => filling('32')).toThrow('stack smashing detected');
  });

  test.each([undefined, 'gcc'] as const)('an object says how it is protected, assembled by %s', (assembler) => {
    const ir =
      '!llvm.module.flags = !{!0, !1}\n!0 = !{i32 8, !"cf-protection-return", i32 1}\n!1 = !{i32 8, !"cf-protection-branch", i32 1}';
    const object = tools.compileIR({ ...BUILDS[0], assembler }, ir);
    expect(mustRun(['llvm-readelf-22', '-n', object])).toContain('x86 feature: IBT, SHSTK');
  });
});
