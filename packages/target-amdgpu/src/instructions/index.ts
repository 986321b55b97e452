// The machine opcodes. There are thousands, so each is made from its row when it is first named.
import type { Opcode } from '@gisel/core';
import { type Gpu, gpuOf } from '../gpu.js';
import { R } from '../registers.js';
import { comparisonRows, execComparisonRows } from './comparisons.js';
import { imageRow } from './images.js';
import { latencyOf } from './latencies.js';
import { accumulatorRows, mfmaRows } from './matrix.js';
import { MEMORY, atomicRows, formattedRows, sharedAtomicRows } from './memory.js';
import { PSEUDOS } from './pseudos.js';
import type { Form, GpuRow, Row } from './row.js';
import { SCALAR_FLOAT } from './scalar-float.js';
import { SCALAR } from './scalar.js';
import { instructions } from './set.js';
import { FLOAT, INTEGER, LANES, PACKED, UNARY } from './vector.js';
import { wmmaRows } from './wmma.js';

type Table = Readonly<Record<string, Row>>;
type NamesIn<Rows> = Rows extends Table
  ? { [Base in keyof Rows & string]: `${Base}${keyof Rows[Base]['format'] & string}` }[keyof Rows & string]
  : never;

export const TABLES = [SCALAR, SCALAR_FLOAT, UNARY, INTEGER, FLOAT, PACKED, LANES, MEMORY, PSEUDOS] as const;

/** Tables that are made when a name first asks for them. None of their rows `selects`. */
const LAZY_TABLES = [
  [/_nosdst$/, execComparisonRows],
  [/^V_CMP/, comparisonRows],
  [/^[A-Z]+_ATOMIC_/, atomicRows],
  [/^T?BUFFER_\w+_FORMAT_/, formattedRows],
  [/^DS_/, sharedAtomicRows],
  [/^V_ACCVGPR_/, accumulatorRows],
  [/^V_S?MFMAC?_/, mfmaRows],
  [/^V_S?WMMAC?_/, wmmaRows],
] as const;

/** It makes every table. */
export const allRows = (): [base: string, row: Row][] =>
  [...TABLES, ...LAZY_TABLES.map(([, rows]) => rows())].flatMap((table: Table) => Object.entries(table));

type OpName = NamesIn<(typeof TABLES)[number] | ReturnType<typeof comparisonRows> | ReturnType<typeof accumulatorRows>>;

function rowNamed(base: string): Row | undefined {
  const has = (table: Table): boolean => Object.hasOwn(table, base);
  const table: Table | undefined = TABLES.find(has) ?? LAZY_TABLES.find(([names]) => names.test(base))?.[1]();
  return table && has(table) ? table[base] : imageRow(base);
}

function describe(base: string, suffix: string, row: Row): GpuRow {
  const shape = row.format[suffix](row);
  const traits = [...(shape.traits ?? []), ...(row.traits ?? [])];
  if (row.swapped) traits.push('commutative');
  return {
    operands: row.operands ?? shape.operands,
    traits,
    reads: [...(row.reads ?? []), ...(shape.reads ?? [])].sort((a, b) => Number(b === R.mode) - Number(a === R.mode)),
    writes: [...(shape.writes ?? []), ...(row.writes ?? [])],
    requires: (subtarget) => row.on?.(gpuOf(subtarget)) !== false && shape.on?.(gpuOf(subtarget)) !== false,
    raisesFloatExceptions: shape.reads?.includes(R.mode) && row.float === undefined && !shape.traits,
    latency: (subtarget) => latencyOf(base, gpuOf(subtarget)),
    form: { base, suffix, encoding: shape.encoding, row },
  };
}

instructions.supply((name) => {
  for (let end = name.length; end > 0; end = name.lastIndexOf('_', end - 1)) {
    const [base, suffix] = [name.slice(0, end), name.slice(end)];
    const row = rowNamed(base);
    if (row && Object.hasOwn(row.format, suffix)) return describe(base, suffix, row);
  }
  return undefined;
});

/** For a name that code puts together. */
export function opcodeNamed(name: string): Opcode {
  const opcode = instructions.named(name);
  if (!opcode) throw new Error(`AMDGPU has no opcode ${name}`);
  return opcode;
}

/** Every machine opcode under its name in MIR. The first use of a name makes it an ordinary property. */
export const Op = Object.create(
  new Proxy(
    {},
    {
      get(_, name, receiver: object) {
        const value = typeof name === 'string' ? instructions.named(name) : undefined;
        if (value) Object.defineProperty(receiver, name, { value });
        return value;
      },
    },
  ),
) as Readonly<Record<OpName, Opcode>>;

/** None for a generic opcode, or one that all targets share. */
export const formOf = (opcode: Opcode): Form | undefined => instructions.row(opcode)?.form;

/** Remembers an answer for each opcode and processor. */
export function byOpcode<T>(find: (opcode: Opcode, gpu: Gpu) => T): (opcode: Opcode, gpu: Gpu) => T {
  const tables = new WeakMap<Gpu, ({ answer: T } | undefined)[]>();
  let lastGpu: Gpu | undefined;
  let table: ({ answer: T } | undefined)[] = [];
  return (opcode, gpu) => {
    if (gpu !== lastGpu) tables.set((lastGpu = gpu), (table = tables.get(gpu) ?? []));
    while (table.length <= opcode.id) table.push(undefined);
    return (table[opcode.id] ??= { answer: find(opcode, gpu) }).answer;
  };
}

export const isAvailable = byOpcode((opcode, gpu) => instructions.row(opcode)?.requires?.(gpu.subtarget) ?? true);

/** Whether there is a row of that name, and this processor has it. */
export function hasRow(base: string, gpu: Gpu): boolean {
  const row = rowNamed(base);
  return row !== undefined && row.on?.(gpu) !== false;
}
