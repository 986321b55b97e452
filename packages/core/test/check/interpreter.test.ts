import { G } from '@gisel/core';
import { Interpreter, POISON, Trap, UndefinedBehavior } from '@gisel/core/check';
import { expect, test } from 'vitest';
import { operationFor } from '../../src/check/interpret/operations.js';
import { emptyFunction, translate } from './support.js';

const run = (body: string, x = 0n, options = {}) =>
  new Interpreter(translate(`@k = constant i32 7\ndefine i32 @f(i32 %x) {\n${body}\n}`), options).call('f', [
    [x],
  ])[0][0];

test('every generic opcode has a meaning, but for control flow and those that only a target can explain', () => {
  const { b } = emptyFunction();
  const without = Object.entries(G).filter(
    ([, opcode]) => !opcode.isBranch && !operationFor(b.blank(opcode), new Map()),
  );
  expect(
    without
      .map(([name]) => name)
      .filter((name) => !/^PHI$|TRAP$|^INTRINSIC$|CONVERGENT|SIDE_EFFECTS|_REGISTER$/.test(name)),
  ).toEqual([]);
});

test('poison spreads, and a freeze stops it', () => {
  expect(run('%a = add nuw i32 %x, -1\n%b = and i32 %a, 0\nret i32 %b', 1n)).toBe(POISON);
  expect(run('%a = shl i32 1, %x\n%b = freeze i32 %a\nret i32 %b', 32n, { choose: () => 5n })).toBe(5n);
  expect(run('%p = alloca i32\n%a = load i32, ptr %p\nret i32 %a', 0n, { choose: () => 1n })).toBe(0x01010101n);
});

test.each([
  ['division by zero', '%a = udiv i32 1, %x\nret i32 %a'],
  ['lies in no object', '%p = alloca i16\n%a = load i32, ptr %p, align 2\nret i32 %a'],
  ['writes to a constant', 'store i32 %x, ptr @k\nret i32 0'],
  [
    'branch on poison',
    '%a = sub nuw i32 %x, 1\n%c = icmp eq i32 %a, 0\nbr i1 %c, label %p, label %q\np: ret i32 0\nq: ret i32 1',
  ],
  ['no way out', 'unreachable'],
])('undefined behaviour: %s', (message, body) => {
  expect(() => run(body)).toThrow(UndefinedBehavior);
  expect(() => run(body)).toThrow(message);
});

test('a trap, an endless loop and an unknown function each stop it', () => {
  expect(() =>
    run('call void @llvm.trap()\nunreachable\n}\ndeclare void @llvm.trap()\ndefine void @g() {ret void'),
  ).toThrow(Trap);
  expect(() => run('br label %l\nl: br label %l', 0n, { stepLimit: 100 })).toThrow('limit of steps');
  expect(() => run('%a = call i32 @h()\nret i32 %a\n}\ndeclare i32 @h()\ndefine void @g() {ret void')).toThrow(
    "what 'h' does",
  );
});
