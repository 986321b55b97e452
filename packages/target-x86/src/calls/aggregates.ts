// The System V ABI's classification of structs and unions: by eightbytes, each of class INTEGER or SSE, or else in memory.
import { LLT } from '@gisel/core';
import { type AggregateField, type Convention, ceilPowerOf2 } from '@gisel/core/target';

const EIGHTBYTE = 8;

export const classify: NonNullable<Convention['classify']> = ({ size, align, fields }, role, place) => {
  const inMemory =
    role === 'result'
      ? ({ kind: 'byPointer' } as const)
      : ({ kind: 'byValue', align: Math.max(align, EIGHTBYTE) } as const);
  if (size > 2 * EIGHTBYTE) return inMemory;
  const pieces = (size > EIGHTBYTE ? [0, EIGHTBYTE] : [0]).map((offset): AggregateField => {
    const within = fields.filter(
      (field) => field.offset < offset + EIGHTBYTE && field.offset + field.type.bytes > offset,
    );
    const type = LLT.scalar(8 * ceilPowerOf2(Math.min(EIGHTBYTE, size - offset)));
    return { type, isFloat: within.every(({ isFloat }) => isFloat), offset };
  });
  // It is never split between registers and the stack.
  return place(pieces).every(({ regs }) => regs.length > 0) ? { kind: 'pieces', pieces } : inMemory;
};
