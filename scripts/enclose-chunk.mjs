// V8 must assume that a module's top-level names change, so it reloads and rechecks each one at every use, and bundlers
// turn `const` into `var` besides. Inside a function it sees that they never do, and folds them into compiled code.
// This moves a chunk's body into one. Lines keep their numbers, so the source map stays right.

const IMPORT = /^import (?:\{([^}]*)\} from )?("[^"]*");$/gm;
const EXPORT = /^export \{([^}]*)\};$/m;

/** From `a, b as c` to `[['a', 'a'], ['b', 'c']]`. */
const renamings = (list) =>
  list
    .split(',')
    .map((item) => item.trim().split(' as '))
    .filter(([name]) => name !== '')
    .map(([from, to = from]) => [from, to]);

const blankOut = (text) => text.replace(/[^\n]/g, '');

function enclose(code) {
  const imports = [];
  const locals = [];
  let exports = [];
  const body = code
    .replace(IMPORT, (statement, list = '', source) => {
      const names = renamings(list);
      locals.push(...names.map(([, local]) => local));
      imports.push(`import { ${names.map(([name, local]) => `${name} as in$${local}`).join(', ')} } from ${source};`);
      return blankOut(statement);
    })
    .replace(EXPORT, (statement, list) => {
      exports = renamings(list);
      return blankOut(statement);
    });
  const outer = exports.map(([, name]) => `out$${name}`);
  return [
    `${imports.join('')}const [${outer}] = (function (${locals}) {${body}`,
    `return [${exports.map(([local]) => local)}];})(${locals.map((local) => `in$${local}`)});`,
    `export { ${exports.map(([, name], i) => `${outer[i]} as ${name}`)} };\n`,
  ].join('\n');
}

/** A tsup plugin. */
export const encloseChunk = {
  name: 'enclose-chunk',
  renderChunk(code, { path }) {
    if (path.endsWith('.js')) return { code: enclose(code) };
  },
};
