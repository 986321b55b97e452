// `frameInfo`, `fixedStack` and `stack`.
import { type FrameObject, type FrameObjectType, NO_REG } from '@gisel/core';
import { readNameField } from '../names.js';
import { FIXED_OBJECT, FRAME, STACK_OBJECT, UNKNOWN_SIZE, keptOf } from '../schema.js';
import type { FieldRecord, Renumber } from './record.js';
import { readPhysical } from './registers.js';
import type { FunctionScope } from './scope.js';

/** Returns what finishes the job once the body is read: keeping the other fields, which may name blocks. */
export function readFrame(scope: FunctionScope, document: FieldRecord): (renumber: Renumber) => void {
  const { frame } = scope.fn;
  const info = document.record('frameInfo', FRAME);
  if (info) {
    frame.frameAddressTaken = info.boolean('isFrameAddressTaken');
    frame.returnAddressTaken = info.boolean('isReturnAddressTaken');
    frame.adjustsStack = info.boolean('adjustsStack');
    frame.hasCalls = info.boolean('hasCalls');
    frame.isLaidOut = info.boolean('isCalleeSavedInfoValid');
    frame.stackSize = info.size('stackSize');
    const callFrameSize = info.size('maxCallFrameSize');
    frame.maxCallFrameSize = callFrameSize === UNKNOWN_SIZE ? undefined : callFrameSize;
  }

  const records = new Map<FrameObject, FieldRecord>();
  for (const record of document.records('fixedStack', FIXED_OBJECT)) {
    const object = frame.createFixedObject(
      record.size('size'),
      record.integer('offset'),
      record.boolean('isImmutable') ? 'immutable' : 'mutable',
    );
    object.type = readObjectType(record, ['default', 'spill-slot']);
    object.immutable ||= object.type === 'spill-slot';
    object.aliased = record.boolean('isAliased');
    object.align = record.alignment('alignment') || 1;
    scope.fixedStack.declare(record.require('id').size('id'), object, record.position('id'));
    records.set(object, record);
  }
  for (const record of document.records('stack', STACK_OBJECT)) {
    const type = readObjectType(record, ['default', 'spill-slot', 'variable-sized']);
    if (type !== 'variable-sized') record.require('size');
    const object = frame.createObject(record.size('size'), record.alignment('alignment') || 1, type);
    object.name = readNameField(record.string('name'));
    object.offset = record.integer('offset');
    scope.stack.declare(record.require('id').size('id'), object, record.position('id'));
    records.set(object, record);
  }
  frame.maxAlign = info?.alignment('maxAlignment') || 1;
  for (const [object, record] of records) {
    // An object on one of the target's other stacks asks nothing of this one.
    if (record.peek('stack-id') === 'default') frame.maxAlign = Math.max(frame.maxAlign, object.align);
    object.calleeSaved = record.parse('callee-saved-register', (scanner) => readPhysical(scope, scanner)) ?? NO_REG;
    if (object.calleeSaved !== NO_REG) frame.isLaidOut = true;
  }

  return (renumber) => {
    const kept = keptOf(scope.fn);
    if (info) kept.frame = info.rest(renumber);
    for (const [object, record] of records) kept.objects.set(object, record.rest(renumber));
  };
}

function readObjectType(record: FieldRecord, allowed: readonly FrameObjectType[]): FrameObjectType {
  const type = allowed.find((each) => each === record.string('type'));
  if (!type) throw record.error('type', `'type' must be one of ${allowed.join(', ')}`);
  return type;
}
