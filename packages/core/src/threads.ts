// For compiling the functions of one module on several threads. It is bundled apart, so that other compiles do not load it.
/** @internal */
export { type SerializedFunction, serializeFunction, deserializeFunction } from './threads/serialize.js';
