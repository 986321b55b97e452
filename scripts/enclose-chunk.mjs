// V8 must assume that a module's top-level names change, so it reloads and rechecks each one at every use, and bundlers
// turn `const` into `var` besides. Inside a function it sees that they never do, and folds them into compiled code.
// This moves a chunk's body into one. Lines keep their numbers, so the source map stays right.
// The same function is also written as a script, X.cjs beside X.js, for `gisel llc`: V8's code cache takes no module.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';

// A script loads what is imported as a namespace only when a name in it is first used.
const IMPORT = /^import (?:\{([^}]*)\} from |\* as (\w+) from )?("[^"]*");$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;

/** From `a, b as c` to `[['a', 'a'], ['b', 'c']]`. */
const renamings = (list) =>
  list
    .split(',')
    .map((item) => item.trim().split(' as '))
    .filter(([name]) => name !== '')
    .map(([from, to = from]) => [from, to]);

const blankOut = (text) => text.replace(/[^\n]/g, '');

function takeApart(code) {
  const imports = [];
  let exports = [];
  const body = code
    .replace(IMPORT, (statement, list = '', namespace, source) => {
      imports.push({ source, namespace, names: namespace ? [['*', namespace]] : renamings(list) });
      return blankOut(statement);
    })
    .replace(EXPORT, (statement, list) => {
      exports = renamings(list);
      return blankOut(statement);
    });
  return { imports, locals: imports.flatMap(({ names }) => names.map(([, local]) => local)), body, exports };
}

function asModule({ imports, locals, body, exports }) {
  const head = imports.map(({ source, namespace, names }) => {
    const list = names.map(([name, local]) => `${name} as in$${local}`);
    return `import ${namespace ? list : `{ ${list} }`} from ${source};`;
  });
  const outer = exports.map(([, name]) => `out$${name}`);
  return [
    `${head.join('')}const [${outer}] = (function (${locals}) {${body}`,
    `return [${exports.map(([local]) => local)}];})(${locals.map((local) => `in$${local}`)});`,
    `export { ${exports.map(([, name], i) => `${outer[i]} as ${name}`)} };\n`,
  ].join('\n');
}

function asScript({ imports, locals, body, exports }) {
  const head = imports.map(({ source, namespace }, i) => {
    const load = `require(${source.replace(/\.js"$/, '.cjs"')})`;
    return `const in$${i} = ${namespace ? `new Proxy({}, { get: (_, name) => ${load}[name] })` : load};`;
  });
  const values = imports.flatMap(({ namespace, names }, i) =>
    names.map(([name]) => (namespace ? `in$${i}` : `in$${i}.${name}`)),
  );
  // Without `module` and `exports` in sight, a bundled library behaves as it does in the module.
  return [
    `'use strict';${head.join('')}module.exports = (function (${[...locals, 'module', 'exports']}) {${body}`,
    `return { ${exports.map(([local, name]) => `${name}: ${local}`)} };})(${values});\n`,
  ].join('\n');
}

/** A tsup plugin. A bundler cannot drop what is enclosed, so the module named `except` stays as it is. */
export const encloseChunk = ({ withScript, except }) => ({
  name: 'enclose-chunk',
  renderChunk(code, { path }) {
    if (!path.endsWith('.js')) return;
    const chunk = takeApart(code);
    if (withScript) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path.replace(/\.js$/, '.cjs'), asScript(chunk));
    }
    return basename(path) === except ? undefined : { code: asModule(chunk) };
  },
});
