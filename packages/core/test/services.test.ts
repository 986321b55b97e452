import { G, GiselError, Service, createPipeline, s32, token } from '@gisel/core';
import { P, combine, combineGroup } from '@gisel/core/target';
import { parseIR } from '@gisel/llvm-ir';
import { mips } from '@gisel/target-mips';
import { expect, test, vi } from 'vitest';

const withServices = (services, options = {}) =>
  createPipeline({ target: mips, plugins: [{ name: 'p', services }], ...options });
const functions = (count) =>
  parseIR(
    Array.from({ length: count }, (_, i) => `define i32 @f${i}(i32 %x) { %y = udiv i32 %x, 7  ret i32 %y }`).join('\n'),
  );

test('nothing is resolved for each function', () => {
  const resolutions = (count) => {
    const pipeline = createPipeline({ target: mips, verify: true });
    const get = vi.spyOn(pipeline.services, 'get');
    pipeline.emitAssembly(functions(count));
    return get.mock.calls.length;
  };
  expect(resolutions(5)).toBe(resolutions(1));
});

test("core's combiner is given the legalizer of a plugin", () => {
  const asked = vi.fn();
  const legality = { isLegal: () => 'the answer of the plugin' };
  const ask = (site) => (asked(site.isLegal(G.UDIV, [s32])), false);
  const group = combineGroup('asks', () => [combine('ask', { match: P.op(G.UDIV, []), when: [ask], build: 0 })]);
  const pipeline = withServices(
    (wiring) => wiring.provide(Service.Legalizer, { useValue: { legality: () => legality } }),
    {
      combines: { add: { beforeLegalize: [group] } },
    },
  );
  pipeline.runPasses(functions(1), { stopBefore: 'reduce-strength' });
  expect(asked).toHaveBeenCalledWith('the answer of the plugin');
});

test('wrappers nest, each is made once, and a later provider replaces them all', () => {
  const [A, B] = [token('a'), token('b')];
  const { services } = withServices((wiring) => {
    for (const each of [A, B]) {
      wiring.provide(each, { useValue: [0] });
      for (const n of [1, 2]) wiring.wrap(each, (inner) => [...inner, n]);
    }
    wiring.provide(B, { useValue: [3] });
  });
  expect([services.get(A), services.get(B)]).toEqual([[0, 1, 2], [3]]);
  expect(services.get(A)).toBe(services.get(A));
});

test("a provider's error reaches the caller as it is, and a cycle is named", () => {
  const error = new GiselError('not today');
  const refuse = () => {
    throw error;
  };
  expect(() => withServices((wiring) => wiring.provide(Service.Selector, { useFactory: refuse }))).toThrow(error);
  const useFactory = (services) => services.get(Service.Combiner);
  expect(() => withServices((wiring) => wiring.provide(Service.Legalizer, { useFactory }))).toThrow(
    new GiselError("the service 'gisel.legalizer' is needed to make itself"),
  );
});
