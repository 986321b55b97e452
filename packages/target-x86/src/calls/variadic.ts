// A `va_list` has two offsets into an area where the argument registers are saved, and a pointer to those on the stack.
import { type Builder, NO_REG, s32, s64 } from '@gisel/core';
import { type Assignment, type VaListField, type VaListType, saveRegisters } from '@gisel/core/target';
import { op } from '../instructions/index.js';
import { Segment } from '../instructions/row.js';
import { ARGUMENTS } from './placement.js';

enum Field {
  IntegerOffset = 0,
  SseOffset = 4,
  StackArea = 8,
  SaveArea = 16,
}

const INTEGERS = ARGUMENTS.integer[64];
const SSE_START = 8 * INTEGERS.length;
const SSE_END = SSE_START + 16 * ARGUMENTS.sse.length;

export function receiveVariadic(b: Builder, assignment: Assignment): VaListField[] {
  const { frame, entry } = b.fn;
  const [integers, vectors] = [assignment.taken(ARGUMENTS.integer), assignment.taken(ARGUMENTS.sse)];
  const area = frame.createObject(SSE_END, 16);
  saveRegisters(b, INTEGERS.slice(integers), s64, area, 8 * integers);
  const store = b.fn.machine.target.instructions.named('MOVAPS_mx');
  for (let n = vectors; store && n < ARGUMENTS.sse.length; n++) {
    entry.addLiveIn(ARGUMENTS.sse[n]);
    b.insert(op('MOVAPS_mx'), [area, 1, NO_REG, SSE_START + 16 * n, Segment.None, ARGUMENTS.sse[n]]);
  }
  return [
    { offset: Field.IntegerOffset, type: s32, value: 8 * integers },
    { offset: Field.SseOffset, type: s32, value: SSE_START + 16 * vectors },
    { offset: Field.StackArea, object: frame.createFixedObject(8, assignment.end, 'mutable') },
    { offset: Field.SaveArea, object: area },
  ];
}

export const vaList: VaListType = { size: 24, align: 8 };
