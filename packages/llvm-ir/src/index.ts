export { type IRSource, parseIR } from './parse.js';
export type { ParseOptions } from './reader/module.js';

/** @internal */
export * from './internal.js';
