// Seeded signatures with structs, unions and arrays. gcc's code calls the builder's, which checks nothing itself: it hands
// its arguments on to gcc's code again, and that one's result back.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ModuleBuilder, T } from '@gisel/builder';
import { expect, test } from 'vitest';
import { DARWIN, DARWIN_TOOLS, DarwinToolchain } from '../../../test/support/darwin.js';
import { Toolchain } from '../../../test/support/programs.js';
import { describeWith, scratchFolder } from '../../../test/support/tools.js';
import { MINGW, WindowsToolchain } from '../../../test/support/windows.js';
import { describeOnWindows } from '../../../test/support/wine.js';
import { Random } from '../../cli/scripts/fuzz/mutate.mjs';
import { TARGETS, TOOLS, objectsOf } from './support.js';

const SCALARS = {
  'signed char': T.i8,
  'unsigned short': T.u16,
  int: T.i32,
  'long long': T.i64,
  'void *': T.ptr,
  float: T.f32,
  double: T.f64,
};
const COUNT = Number(process.env.GISEL_SIGNATURES ?? 25);

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function generate(random: Random) {
  const definitions: string[] = [];
  const scalar = () => {
    const name = random.pick(random.below(2) ? Object.keys(SCALARS) : ['float', 'double']);
    return { name, type: SCALARS[name], paths: [[]] };
  };
  const record = (depth) => {
    const kind = random.below(6) === 0 ? 'union' : 'struct';
    const fields = times(random.pick([1, 1, 2, 2, 2, 3, 5]), (i) => {
      const { name, type, paths } = depth > 0 && random.below(5) === 0 ? record(depth - 1) : scalar();
      const length = random.below(5) === 0 ? 1 + random.below(3) : 0;
      const places = length > 0 ? times(length, (n) => [`f${i}`, n]) : [[`f${i}`]];
      const text = `${name} f${i}${length > 0 ? `[${length}]` : ''};`;
      return {
        text,
        type: length > 0 ? T.array(length, type) : type,
        paths: places.flatMap((place) => paths.map((path) => [...place, ...path])),
      };
    });
    const name = `T${definitions.length}`;
    definitions.push(`typedef ${kind} { ${fields.map(({ text }) => text).join(' ')} } ${name};`);
    const paths = (kind === 'union' ? [random.pick(fields)] : fields).flatMap((field) => field.paths);
    return { name, type: T[kind](Object.fromEntries(fields.map(({ type }, i) => [`f${i}`, type]))), paths };
  };
  const any = () => (random.below(3) === 0 ? scalar() : record(1));
  return {
    definitions,
    functions: times(COUNT, () => ({
      result: any(),
      params: times(1 + random.below(10), any),
      unnamed: random.below(4) === 0 ? times(3, () => record(1)) : [],
    })),
  };
}

function inC({ definitions, functions }) {
  let next = 0;
  const each = ({ paths }, id, make) =>
    paths
      .map((path) => make(id + path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('')))
      .join(' ');
  const bodies = functions.map(({ result, params, unnamed }, n) => {
    const all = [...params, ...unnamed];
    const set = (value, id) =>
      `${value.name} ${id}; ${each(value, id, (leaf) => `SET(${leaf}, ${(next = (next + 37) % 251) - 100});`)}`;
    const show = (value, id) => each(value, id, (leaf) => `printf("%lld ", (long long)${leaf});`);
    const list = (values) => values.map(({ name }, i) => `${name} a${i}`).join();
    const fetched = unnamed.map(({ name }, i) => `${name} a${params.length + i} = va_arg(list, ${name});`);
    const [rest, start] =
      unnamed.length > 0 ? [', int last, ...', `va_list list; va_start(list, last); ${fetched.join(' ')}`] : ['', ''];
    const handed = all.map((_, i) => `${i === params.length ? '0, ' : ''}a${i}`);
    return `${result.name} inner${n}(${list(params)}${rest}) { ${start} ${all.map((value, i) => show(value, `a${i}`)).join(' ')} ${set(result, 'r')} return r; }
      #ifdef ALONE
      ${result.name} outer${n}(${list(all)}) { return inner${n}(${handed}); }
      #endif
      ${result.name} outer${n}(${list(all)});
      void run${n}(void) { ${all.map((value, i) => set(value, `a${i}`)).join(' ')}
        ${result.name} r = outer${n}(${all.map((_, i) => `a${i}`)}); ${show(result, 'r')} puts(""); }`;
  });
  return `#include <stdarg.h>\n#include <stdio.h>\n#define SET(x, n) x = (__typeof__(x))(long)(n)
    ${definitions.join('\n')}\n${bodies.join('\n')}\nint main(void) { ${functions.map((_, n) => `run${n}();`).join(' ')} }`;
}

/** Each argument is taken apart and put together again, so that it is not just passed through as it came. */
function withBuilder({ functions }) {
  const module = new ModuleBuilder();
  functions.forEach(({ result, params, unnamed }, n) => {
    const [named, all, variadic] = [params.map(({ type }) => type), [...params, ...unnamed], unnamed.length > 0];
    const inner = module.declareFunction(`inner${n}`, {
      params: variadic ? [...named, T.i32] : named,
      result: result.type,
      variadic,
    });
    module.defineFunction(`outer${n}`, { params: all.map(({ type }) => type), result: result.type }, (f, ...args) => {
      const get = (value, path) => path.reduce((whole, key) => f.extract(whole, key), value);
      const put = (whole, [key, ...rest], leaf) =>
        key === undefined ? leaf : f.insert(whole, key, put(f.extract(whole, key), rest, leaf));
      const rebuilt = (value, { type, paths }) =>
        type.fields ? paths.reduce((whole, path) => put(whole, path, get(value, path)), f.aggregate(type, {})) : value;
      const values = args.map((arg, i) => rebuilt(arg, all[i]));
      if (variadic) values.splice(params.length, 0, 0);
      f.return(rebuilt(f.call(inner, ...values), result));
    });
  });
  return module;
}

function expectAgreement(tools: Toolchain, folder: string, arch: string, triple?: string) {
  const plan = generate(new Random(arch.length));
  const [build, source] = [{ arch, llc: '' }, join(folder, `${arch}.c`)];
  writeFileSync(source, inC(plan));
  const expected = tools.execute(build, tools.withGcc(build, source, '-O0', '-DALONE')).split('\n');
  expect(expected).toHaveLength(COUNT + 1);
  const peer = tools.withGcc(build, source, '-O0');
  for (const [way, object] of objectsOf(tools, withBuilder(plan), arch, triple)) {
    expect(tools.execute(build, peer, object).split('\n'), way).toEqual(expected);
  }
}

describeWith(TOOLS, "to and from gcc's code", () => {
  const [tools, folder] = [new Toolchain(), scratchFolder()];
  test.each(Object.keys(TARGETS))('%s', (arch) => expectAgreement(tools, folder, arch));
});

describeWith([...DARWIN_TOOLS, 'llc-22'], "to and from clang's code", () => {
  const [tools, folder] = [new DarwinToolchain(), scratchFolder()];
  test('macOS', () => expectAgreement(tools, folder, 'aarch64', DARWIN));
});

describeOnWindows([`${MINGW}-gcc`, 'llc-22'], "to and from MinGW's code", () => {
  const [tools, folder] = [new WindowsToolchain(), scratchFolder()];
  test('Windows', () => expectAgreement(tools, folder, 'x86_64', MINGW));
});
