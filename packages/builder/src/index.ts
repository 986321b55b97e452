export { FunctionBuilder, type Label, type Local, type LoopControl } from './function-builder.js';
export type { Data, Initializer } from './initializer.js';
export {
  type FunctionOptions,
  type GlobalOptions,
  ModuleBuilder,
  type ModuleOptions,
  type Params,
  type VariableOptions,
} from './module-builder.js';
export type { AccessOptions, Operations } from './operations.js';
export * as T from './types.js';
export type { ArrayType, ScalarType, Signature, StructType, Type } from './types.js';
export { type Arguments, type Callee, type Literal, type Operand, type Result, type Value, constant } from './value.js';
