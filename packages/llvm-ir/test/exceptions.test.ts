import { createPipeline } from '@gisel/core';
import { parseIR } from '@gisel/llvm-ir';
import { parseMIR, printMIR } from '@gisel/mir-io';
import { amdgpu } from '@gisel/target-amdgpu';
import { x86 } from '@gisel/target-x86';
import { expect, test } from 'vitest';

const PAD = 'pad:\n%pair = landingpad { ptr, i32 } cleanup\nresume { ptr, i32 } %pair';
const INVOKE = '%x = invoke i32 @f() to label %next unwind label %pad\nnext:\nret i32 %x';
const program = (body: string, personality = 'personality ptr @routine') =>
  `declare i32 @f()\ndeclare i32 @routine(...)\ndefine i32 @g() ${personality} {\n${body}\n}`;
const compile = (text: string, options = {}) =>
  createPipeline({ target: x86, optLevel: 0, ...options }).emitAssembly(parseIR(text));

test.each([
  [`${INVOKE}\npad:\nret i32 0`, /:4:.*%pad must start with a landingpad/],
  [`br label %pad\n${PAD}`, /:4:.*only unwinding may lead to it/],
  ['%pair = landingpad { ptr, i32 } cleanup\nret i32 0', /:4:.*must start a block that an invoke unwinds to/],
  [
    `${INVOKE}\npad:\nlandingpad { ptr, i32 } cleanup\nret i32 %x`,
    /:9:.*%x is used here, but its invoke may not have returned/,
  ],
  [`${INVOKE}\npad:\nlandingpad { ptr, i32 }\nret i32 0`, /expected cleanup, catch or filter/],
  [`${INVOKE}\npad:\nlandingpad i32 cleanup\nret i32 0`, /:8:.*has the type { ptr, i32 }/],
  [
    `${INVOKE}\npad:\nlandingpad { ptr, i32 } catch ptr inttoptr (i64 8 to ptr)\nret i32 0`,
    /must be a global, or null/,
  ],
  [`${INVOKE}\npad:\n%p = cleanuppad within none []\nunreachable`, /:8:.*Windows' exception handling with funclets/],
  [
    `invoke void asm unwind "", ""() to label %next unwind label %pad\nnext:\nret i32 0\n${PAD}`,
    /:4:.*invoke of inline assembly/,
  ],
])('%j is an error', (body, message) => {
  for (const optLevel of [0, 2]) expect(() => compile(program(body), { optLevel })).toThrow(message);
});

test('a landing pad needs a personality, and a system that can unwind', () => {
  const body = `${INVOKE}\n${PAD}`;
  expect(() => compile(program(body, ''))).toThrow(/:4:.*needs a personality/);
  for (const machine of [{ triple: 'x86_64-w64-mingw32' }, { target: amdgpu, cpu: 'gfx900' }])
    expect(() => compile(program(body), machine)).toThrow(/:4:.*exception handling is not supported for/);
});

test('a personality that is not a standard one sees a frame with no landing pad', () => {
  const text = program('%x = call i32 @f()\nret i32 %x');
  expect(compile(text)).toContain('.cfi_personality');
  expect(compile(text.replaceAll('routine', '__gxx_personality_v0'))).not.toContain('.cfi_personality');
});

test('-O3 does not inline landing pads into a function with another personality', () => {
  const both = (personality: string) => `${program(`${INVOKE}\n${PAD}`).replaceAll('routine', '__gxx_personality_v0')}
    declare i32 @__gcc_personality_v0(...)
    define i32 @h() personality ptr @${personality} {\n${INVOKE.replace('@f()', '@g() alwaysinline')}\n${PAD}\n}`;
  expect(compile(both('__gcc_personality_v0'), { optLevel: 3 })).toMatch(/callq\s+g/);
  expect(compile(both('__gxx_personality_v0'), { optLevel: 3 })).not.toMatch(/callq\s+g/);
});

test('the verifier allows nothing between a call and its unwind edge', () => {
  const pipeline = createPipeline({ target: x86, optLevel: 2, verify: true });
  const mir = printMIR(pipeline.runPasses(parseIR(program(`${INVOKE}\n${PAD}`)), { stopAfter: 'regalloc' }));
  const verify = (text: string) => () => pipeline.runPasses(parseMIR(text, pipeline), []);
  expect(verify(mir)).not.toThrow();
  expect(verify(mir.replace(/ +UNWIND_EDGE/, '    $ecx = COPY $eax\n$&'))).toThrow(/must follow its call at once/);
});
