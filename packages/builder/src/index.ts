export type { Arithmetic } from './arithmetic.js';
export type { AtomicOperation, Atomics } from './atomics.js';
export type { Calls, Returned, VariadicArguments } from './calls.js';
export { type CatchHandler, FunctionBuilder, type Label, type Local, type LoopControl } from './function-builder.js';
export type { Data, Initializer } from './initializer.js';
export type { AccessOptions, AggregateType, BlockOptions, Key, Member, Members, Memory } from './memory.js';
export {
  type FunctionOptions,
  type GlobalOptions,
  ModuleBuilder,
  type ModuleOptions,
  type Params,
  type VariableOptions,
} from './module-builder.js';
export type { Ordering } from './orderings.js';
export type { Steps } from './steps.js';
export * as T from './types.js';
export type { AnySignature, ArrayType, ScalarType, Signature, StructType, Type } from './types.js';
export type { Arguments, Callee, Literal, Operand, Operands, Result, Value, Values } from './value.js';
export { addressIn, alignOf, constant, offsetOf, sizeOf } from './value.js';
