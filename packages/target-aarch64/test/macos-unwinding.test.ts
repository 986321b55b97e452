// The unwind information of a linked image must say what each prologue does.
import { expect, test } from 'vitest';
import { DARWIN_TOOLS, DarwinToolchain } from '../../../test/support/darwin.js';
import type { Build } from '../../../test/support/programs.js';
import { describeWith, mustRun } from '../../../test/support/tools.js';

const clobbering = (...names: string[]) =>
  `call void asm sideeffect "", "${names.map((name) => `~{${name}}`).join()}"()`;
const holding = (type: string) => `%room = alloca ${type}\nstore volatile i8 1, ptr %room`;
const CALL = 'call void @elsewhere()';
const range = (letter: string, from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, i) => letter + (from + i));

/** By name: the form that it must take, its body, and its attributes. */
const FUNCTIONS = {
  bare: ['frameless', ''],
  leaf: ['frameless', holding('[100 x i8]')],
  calling: ['frame', CALL],
  some_pairs: ['frame', `${clobbering('x21', 'x28', 'd11')}\n${CALL}`],
  all_pairs: ['frame', `${clobbering(...range('x', 19, 28), ...range('d', 8, 15))}\n${CALL}`],
  large: ['frame', `${holding('[100000 x i8]')}\n${clobbering('x19', 'd8')}\n${CALL}`],
  dynamic: [
    'frame',
    `${holding('i8, i64 %n')}\n%aligned = alloca i8, align 64\nstore volatile i8 1, ptr %aligned\n${CALL}`,
  ],
  wrapped: [
    'frame',
    `%few = icmp ult i64 %n, 2\nbr i1 %few, label %out, label %in\nin:\n${CALL}\n${CALL}\nbr label %out\nout:`,
  ],
  saving_leaf: ['dwarf', clobbering('x23', 'd14')],
  asynchronous: ['dwarf', `${clobbering('x19')}\n${CALL}`, 'uwtable'],
  signed: ['dwarf', CALL, '"sign-return-address"="non-leaf"'],
};

const IR = `declare void @elsewhere()
  @llvm.used = appending global [${Object.keys(FUNCTIONS).length} x ptr] [${Object.keys(FUNCTIONS).map((name) => `ptr @${name}`)}]
  ${Object.entries(FUNCTIONS)
    .map(([name, [, body, attributes = '']]) => `define void @${name}(i64 %n) ${attributes} {\n${body}\nret void\n}`)
    .join('\n')}
  define i32 @main() { ret i32 0 }`;

/** The frame address, and the offset from it of each saved register, as the instructions before the first load leave them. */
function readPrologue(code: string) {
  const frame = { address: 'sp+0', saved: {} };
  let depth = 0;
  for (const line of code.split(/\b(?:ldp|bl)\b/)[0].split('\n')) {
    const lowered = /sub\tsp, sp, #(\d+)|\[sp, #-(\d+)\]!/.exec(line);
    if (lowered && frame.address.startsWith('sp')) frame.address = `sp+${(depth += Number(lowered[1] ?? lowered[2]))}`;
    const [, low, high, at = '0'] = /stp\t(\w+), (\w+), \[sp(?:, #(\d+)|, #-\d+)?\]/.exec(line) ?? [];
    if (low) Object.assign(frame.saved, { [low]: Number(at) - depth, [high]: Number(at) + 8 - depth });
    const pointer = /mov\tx29, sp|add\tx29, sp, #(\d+)/.exec(line);
    if (pointer) frame.address = `x29+${depth - Number(pointer[1] ?? 0)}`;
  }
  return frame;
}

/** As libunwind reads it. */
function readCompact(encoding: number) {
  if (encoding >>> 24 === 2) return { address: `sp+${16 * ((encoding >> 12) & 0xfff)}`, saved: {} };
  const names = [
    ...['x30', 'x29'],
    ...range('x', 19, 28).filter((_, i) => encoding & (0x1 << (i >> 1))),
    ...range('d', 8, 15).filter((_, i) => encoding & (0x100 << (i >> 1))),
  ];
  return { address: 'x29+16', saved: Object.fromEntries(names.map((name, i) => [name, -8 - 8 * i])) };
}

/** The last of the rows that list the most registers, before an epilogue goes back to the stack pointer. */
function readDwarf(entry: string) {
  const text = entry
    .replace(/\bW(?=\d)/g, 'x')
    .replace(/\bB(?=\d)/g, 'd')
    .replaceAll('WSP', 'sp');
  const rows = Array.from(text.matchAll(/CFA=([\w+]+)(.*)/g), ([, address, rest]) => ({
    address,
    saved: Object.fromEntries(Array.from(rest.matchAll(/(\w+)=\[CFA(-\d+)\]/g), ([, name, at]) => [name, Number(at)])),
  }));
  const most = Math.max(...rows.map(({ saved }) => Object.keys(saved).length));
  return (
    rows.find(({ address }) => address.startsWith('x29')) ??
    rows.find(({ saved }) => Object.keys(saved).length === most)
  );
}

const BUILDS: Build[] = [
  { arch: 'aarch64', llc: '-O0' },
  { arch: 'aarch64', llc: '-O2' },
  { arch: 'aarch64', llc: '-O2', assembler: 'clang' },
];

describeWith([...DARWIN_TOOLS, 'llvm-objdump-22', 'llvm-dwarfdump-22'], 'unwinding on macOS', () => {
  const tools = new DarwinToolchain();

  test.each(BUILDS)('llc $llc, assembled by $assembler', (build) => {
    const image = tools.link(tools.compileIR(build, IR));
    const code = mustRun(['llvm-objdump-22', '-d', '--no-print-imm-hex', image]);
    const entries = mustRun(['llvm-dwarfdump-22', '--eh-frame', image]).split(/^(?=\w+ \w+ \w+ (?:FDE|CIE))/m);
    const table = Array.from(
      mustRun(['llvm-objdump-22', '--unwind-info', image]).matchAll(
        /function offset=(\w+), encoding(?:\[\d+\])?=(\w+)/g,
      ),
      ([, offset, encoding]) => ({ address: 2 ** 32 + Number(offset), encoding: Number(encoding) }),
    );

    for (const [name, [form]] of Object.entries(FUNCTIONS)) {
      const [, start, body] = new RegExp(`^(\\w+) <_${name}>:\\n((?:.+\\n)+)`, 'm').exec(code);
      const address = parseInt(start, 16);
      const { encoding } = table.findLast((row) => row.address <= address);
      expect({ 2: 'frameless', 3: 'dwarf', 4: 'frame' }[encoding >>> 24], name).toBe(form);
      if (form !== 'dwarf') {
        expect(readCompact(encoding), name).toEqual(readPrologue(body));
        continue;
      }
      const entry = entries.find((each) => parseInt(each, 16) === (encoding & 0xffffff));
      const end = address + 4 * body.trimEnd().split('\n').length;
      expect(entry, name).toContain(`pc=${address.toString(16)}...${end.toString(16)}`);
      expect(readDwarf(entry), name).toEqual(readPrologue(body));
    }
  });
});
