// The instructions that are tried: each opcode with its types, and with each predicate, constant or kind of access.
import {
  type AccessShape,
  FloatPredicate,
  G,
  IntPredicate,
  LLT,
  type Legality,
  type Machine,
  type Opcode,
  Ordering,
  type Predicate,
} from '@gisel/core';
import { ceilPowerOf2, isPowerOf2 } from '@gisel/core/target';
import type { Form } from './finding.js';
import { triedOpcodes, typesFor, usualPool, widePool } from './forms.js';

export interface Trial extends Form {
  readonly predicate?: Predicate;
  readonly constant?: bigint;
  readonly access?: AccessShape;
  /** Its arguments are the same in all lanes of a GPU's wave. */
  readonly isUniform?: boolean;
}

const CONSTANTS = [0n, -1n, 0x1234_5678_9abc_def1n];

/** With `isWide`, a plain load or store may also move less than its register holds. */
export function accessesOf(opcode: Opcode, [value]: readonly LLT[], isWide: boolean): (AccessShape | undefined)[] {
  const aligned = (type: LLT, ordering = Ordering.NotAtomic): AccessShape => ({
    type,
    align: ceilPowerOf2(type.bytes),
    ordering,
  });
  if (opcode.name.startsWith('G_ATOMIC')) return [aligned(value, Ordering.Monotonic)];
  const isPlain = opcode === G.LOAD || opcode === G.STORE;
  if (!isPlain && opcode !== G.SEXTLOAD && opcode !== G.ZEXTLOAD) return [undefined];
  const parts = value.isScalar ? [8, 16, 32].filter((bits) => bits < value.bits).map((bits) => LLT.scalar(bits)) : [];
  const types = isPlain ? [value, ...(isWide ? parts : [])] : parts;
  const mayBeAtomic = isPlain && !value.isVector && isPowerOf2(value.bits) && value.bits >= 8 && value.bits <= 64;
  return [
    ...types.map((type) => aligned(type)),
    ...types.filter(({ bytes }) => bytes > 1).map((type) => ({ ...aligned(type), align: 1 })),
    ...(mayBeAtomic ? [aligned(value, Ordering.Monotonic)] : []),
  ];
}

function variantsOf(trial: Trial): Trial[] {
  const { opcode, types } = trial;
  if (opcode === G.CONSTANT || opcode === G.FCONSTANT) return CONSTANTS.map((constant) => ({ ...trial, constant }));
  if (opcode !== G.ICMP && opcode !== G.FCMP) return [trial];
  const predicates = Object.values<Predicate>(opcode === G.ICMP ? IntPredicate : FloatPredicate);
  return (types[0].isVector ? predicates.slice(1, 3) : predicates).map((predicate) => ({ ...trial, predicate }));
}

/** Only the legalizer of a target that asks for jump tables meets these. */
const JUMP_TABLES: readonly Opcode[] = [G.JUMP_TABLE, G.BRJT];

export function trialsFor(machine: Machine, legality: Legality): Trial[] {
  const { translation, registerUsage } = machine.target;
  const pools = [usualPool(machine), widePool(machine)];
  const trials = new Map<string, Trial>();
  for (const opcode of triedOpcodes()) {
    if (JUMP_TABLES.includes(opcode) && !translation?.jumpTables) continue;
    for (const pool of pools) {
      for (const types of typesFor(opcode, pool)) {
        for (const access of accessesOf(opcode, types, pool.isWide)) {
          if (pool.isWide && !legality.isLegal(opcode, types, access)) continue;
          trials.set([opcode.name, types, access?.type, access?.align, access?.ordering].join(), {
            opcode,
            types,
            access,
          });
        }
      }
    }
  }
  const all = [...trials.values()].flatMap(variantsOf);
  return registerUsage?.lanes ? all.flatMap((trial) => [trial, { ...trial, isUniform: true }]) : all;
}
