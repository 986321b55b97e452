// Cuts a module's text into functions, so that any few of them can be compiled with only what they refer to.

const DEFINITION = /^define [^@]*@("[^"]*"|[\w.$-]+)\([^]*?^\s*\}/gm;
const REFERENCE = /@("[^"]*"|[\w.$-]+)/g;
const COMMENT_OR_TARGET = /^\s*;.*|^target (triple|datalayout) .*/gm;
/** A kernel cannot call a shader. This convention also has `inreg` arguments in SGPRs. */
const SHADER = /^(define [^@]*?)\bamdgpu_[pvcghle]s\b/;
const PARAMETERS = /^(define [^@]*@[^(]*\()((?:[^()]|\([^()]*\))*)\)/;
const KERNEL = /^(define [^@]*?)\bamdgpu_kernel\b([^(]*\()((?:[^()]|\([^()]*\))*)\)/;

/** Where a test of the generated code puts what nobody reads. */
const NOWHERE = /(?<=^\s*store .*, ptr addrspace\(1\) )(null|poison|undef)\b/gm;

/** Such stores go to one more argument. */
function withSink(definition) {
  const redirected = definition.replace(NOWHERE, '%check.sink');
  if (redirected === definition) return definition;
  const sink = 'ptr addrspace(1) %check.sink';
  return redirected.replace(PARAMETERS, (_, start, parameters) => `${start}${parameters && `${parameters}, `}${sink})`);
}

/** A kernel becomes a function whose arguments are all uniform. */
const callable = (definition) =>
  withSink(definition)
    .replace(SHADER, '$1amdgpu_gfx')
    .replace(KERNEL, (_, start, name, parameters) => `${start}${name}${parameters.replaceAll(' %', ' inreg %')})`);

export class Library {
  /** By name, as the text spells it. */
  definitions = new Map();

  constructor(text) {
    this.rest = text.replace(COMMENT_OR_TARGET, '').replace(DEFINITION, (definition, name) => {
      this.definitions.set(name, callable(definition));
      return '';
    });
    this.rest = this.rest.replace(/\n{2,}/g, '\n');
    this.namedByData = this.functionsIn(this.rest);
  }

  functionsIn(text) {
    return Array.from(text.matchAll(REFERENCE), ([, name]) => name).filter((name) => this.definitions.has(name));
  }

  moduleOf(names) {
    const reached = new Set([...names, ...this.namedByData]);
    for (const name of reached) for (const callee of this.functionsIn(this.definitions.get(name))) reached.add(callee);
    return [this.rest, ...Array.from(reached, (name) => this.definitions.get(name)), ''].join('\n');
  }
}
