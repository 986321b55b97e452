export { type DeclaredGlobals, type IRSource, declareGlobals, parseIR } from './parse.js';
export { readSource } from './reader/input.js';
export * as Limits from './reader/limits.js';
export { type ParseOptions, readIRModule } from './reader/module.js';
export type { Attributes } from './model/attributes.js';
export type { IRFunction, IRGlobal, IRModule, Metadata, MetadataNode } from './model/module.js';
export type { IRType } from './model/types.js';
export type { Block, Body, Constant, Instruction, LocalName, Value } from './model/values.js';
