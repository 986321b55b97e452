// What every opcode, intrinsic and library routine does, by table.
import type { Instr, Machine, Opcode } from '../../index.js';
import { lazy } from '../../target.js';
import { type OperationKit, kit } from './kit.js';
import { libraryRoutines } from './library.js';
import { floatOperations } from './ops/float.js';
import { integerOperations } from './ops/integer.js';
import { memoryOperations } from './ops/memory.js';
import { partOperations, reductions } from './ops/parts.js';
import type { Operation, OperationRow } from './step.js';

/** What a target's own generic opcodes and intrinsics mean. Only checkers ask. */
export interface Semantics {
  /** A row for an opcode of core's takes the place of core's. */
  operations(kit: OperationKit): readonly OperationRow[];
  /** Whether a pointer of one address space can reach an object in another. */
  reaches?(pointerSpace: number, objectSpace: number): boolean;
}

declare module '../../contracts/target.js' {
  interface Target {
    /** For the interpreter. */
    readonly semantics?: Semantics;
  }
}

export type OperationTable = ReadonlyMap<Opcode | string, Operation>;

const sharedOperation = (opcode: Opcode): Operation => shared().get(opcode) as Operation;

const shared: () => OperationTable = lazy(
  () =>
    new Map([
      ...integerOperations(),
      ...floatOperations(),
      ...partOperations(),
      ...reductions(sharedOperation),
      ...memoryOperations(sharedOperation),
    ]),
);

const withoutFloats = lazy(() => new Set([...integerOperations(), ...partOperations()].map(([opcode]) => opcode)));

export const mayReadFloats = (opcode: Opcode): boolean => opcode.isGeneric && !withoutFloats().has(opcode);

const library = lazy(() => libraryRoutines(sharedOperation));

export const libraryRoutine = (name: string): Operation | undefined =>
  library().find(([pattern]) => pattern.test(name))?.[1];

const targetOperations = ({ target }: Machine): OperationTable => new Map(target.semantics?.operations(kit));

export function operationFor(mi: Instr, extra: OperationTable): Operation | undefined {
  const key = mi.intrinsic ?? mi.opcode;
  return extra.get(key) ?? mi.fn.machine.get(targetOperations).get(key) ?? shared().get(key);
}
