export { type PrintOptions, printMIR } from './print/module.js';
export { type ParseOptions, parseMIR } from './read/module.js';
