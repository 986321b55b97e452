// Damaged objects and libraries, each of which goes through a whole link.
import { link } from '@gisel/link';
import { parseIR } from '@gisel/llvm-ir';
import { once, outcomeOf, pipelineFor, quoted } from './machines.mjs';
import { mutateBytes, mutateText } from './mutate.mjs';

const WINDOWS = 'x86_64-w64-mingw32';

const compile = (ir, triple, relocationModel) =>
  once(triple + relocationModel + ir, () => pipelineFor({ triple, relocationModel }).emitObject(parseIR(ir)));

const PROGRAM = `$inline = comdat any
@common = common global i64 0, align 8
@local = thread_local global i32 1
@pointers = global [3 x ptr] [ptr @main, ptr @puts, ptr @absent]
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @inline, ptr null }]
declare i32 @puts(ptr)
declare extern_weak void @absent()
define linkonce_odr void @inline() uwtable comdat {
  call i32 @puts(ptr @common)
  ret void
}
define weak i32 @main() {
  call void @inline()
  %x = load i32, ptr @local
  ret i32 %x
}
`;

const OPTIONS = `/DEFAULTLIB:"libcmt.lib" -export:start=main,DATA /include:main /alternatename:absent=main -aligncomm:"common",4
/subsystem:console /stack:65536 /entry:main /FAILIFMISMATCH:"a=1"`;

/** It uses a function and a variable of a library. */
const user = (triple, storage = '') => ({
  name: 'user.o',
  bytes: compile(
    `@variable = external ${storage} global i32
declare i32 @function(i32)
define i32 @main() {
  %x = load i32, ptr @variable
  %y = call i32 @function(i32 %x)
  ret i32 %y
}`,
    triple,
    'static',
  ),
});

/** Little-endian numbers of one size. */
const numbers = (size, ...values) =>
  Buffer.concat(values.map((value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));

/** gisel links no shared libraries, so here are the tables of one, with no code. */
export function sharedLibrary(machine) {
  const strings = '\0libsample.so\0function\0variable\0V1\0main\0';
  const at = (name) => strings.indexOf(name);
  const symbol = (name, type, section) => [numbers(4, at(name)), numbers(2, 0x10 + type, section), numbers(8, 64, 4)];
  const tables = [
    [0, []],
    [3, [Buffer.from(strings)]],
    [11, [Buffer.alloc(24), ...symbol('function', 2, 1), ...symbol('variable', 1, 1), ...symbol('main', 2, 0)]],
    [6, [numbers(8, 14, at('libsample.so'), 0, 0)]],
    [0x6fff_ffff, [numbers(2, 0, 2, 2, 1)]],
    [0x6fff_fffd, [numbers(2, 1, 0, 2, 1), numbers(4, 0, 20, 0, at('V1'), 0)]],
  ].map(([type, parts]) => ({ type, bytes: Buffer.concat(parts) }));
  let end = 64 * (1 + tables.length);
  const headers = tables.flatMap(({ type, bytes: { length } }) => [
    numbers(4, 0, type),
    numbers(8, 2, 0, (end += length) - length, length, 1, 8, 0),
  ]);
  return Buffer.concat([
    Buffer.from('\x7fELF\x02\x01\x01'.padEnd(16, '\0')),
    ...[numbers(2, 3, machine, 1, 0), numbers(8, 0, 0, 64), numbers(2, 0, 0, 64, 0, 0, 64, tables.length, 1)],
    ...headers,
    ...tables.map(({ bytes }) => bytes),
  ]);
}

/** A program that exports them, marked as a DLL. */
function dll() {
  const ir = `@variable = dllexport global i32 1
define dllexport i32 @function(i32 %x) { ret i32 %x }
define void @mainCRTStartup() { ret void }`;
  const bytes = link([{ name: 'dll.o', bytes: compile(ir, WINDOWS) }]);
  bytes[bytes[0x3c] + 23] |= 0x20;
  return bytes;
}

const DEFINITIONS = `; exports
LIBRARY "sample.dll" BASE=0x1000
VERSION 1.2
EXPORTS function = inner @1 == outer
  "variable" @ 2 DATA
  hidden PRIVATE
`;

const ELF_MACHINES = { 'x86_64-linux-gnu': 62, 'aarch64-linux-gnu': 183 };
const linked = (...files) => outcomeOf(() => link(files));
const withOptions = (text) =>
  `module asm ${quoted(`.section .drectve,"yni"\n.ascii ${JSON.stringify(text)}`)}\n${PROGRAM}`;

export const LINKER_KINDS = {
  'elf-object': {
    make(random) {
      const machine = [random.pick(Object.keys(ELF_MACHINES)), random.pick(['static', 'pic'])];
      return { data: mutateBytes(compile(PROGRAM, ...machine), random), machine, isFirst: random.below(2) === 0 };
    },
    run({ data, machine, isFirst }) {
      const other = {
        name: 'other.o',
        bytes: compile(PROGRAM.replace(/^@(local|pointers) =/gm, '$& weak'), ...machine),
      };
      const files = [{ name: 'damaged.o', bytes: data }, other];
      return linked(...(isFirst ? files : files.reverse()));
    },
  },
  'elf-library': {
    make(random) {
      const triple = random.pick(Object.keys(ELF_MACHINES));
      const library = once(`${triple} library`, () => sharedLibrary(ELF_MACHINES[triple]));
      return { data: mutateBytes(library, random), triple };
    },
    run: ({ data, triple }) => linked(user(triple), { name: 'libsample.so', bytes: data }),
  },
  'coff-object': {
    make(random) {
      const bytes = Buffer.from(compile(withOptions(OPTIONS.padEnd(200)), WINDOWS));
      if (random.below(4) > 0) return { data: mutateBytes(bytes, random) };
      bytes.write(mutateText(OPTIONS, random).padEnd(200), bytes.indexOf(OPTIONS), 200);
      return { data: bytes };
    },
    run: ({ data }) => linked({ name: 'damaged.obj', bytes: data }),
  },
  dll: {
    make(random) {
      // Most of its bytes are padding, so it is damaged only where it has a header or a table.
      const bytes = Uint8Array.from(once('dll', dll));
      const start = random.pick([0, 0x140, Buffer.from(bytes).indexOf('a.exe') - 64]);
      bytes.set(mutateBytes(bytes.subarray(start, start + (start > 0x140 ? 96 : 0xe0)), random), start);
      const data = random.below(20) === 0 ? bytes.slice(0, random.below(bytes.length)) : bytes;
      return { data, name: random.pick(['sample.dll', 'sample']) };
    },
    run: ({ data, name }) => linked(user(WINDOWS, 'dllimport'), { name, bytes: data }),
  },
  def: {
    make: (random) => ({ data: Buffer.from(mutateText(DEFINITIONS, random)) }),
    run: ({ data }) => linked(user(WINDOWS, 'dllimport'), { name: 'sample.def', bytes: data }),
  },
};
