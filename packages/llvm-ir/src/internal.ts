// What the MIR reader needs for the IR that a .mir file embeds. It has no published types, and may change in any release.
export type { IRFunction, IRModule } from './model/module.js';
export type { LocalName } from './model/values.js';
export { type DeclaredGlobals, declareGlobals } from './parse.js';
export { ByteSource, WIDE_BLANK, readSource } from './reader/input.js';
export * as Limits from './reader/limits.js';
export { readIRModule } from './reader/module.js';
export { syncScopesIn } from './sync-scopes.js';
export { decodeString } from './reader/strings.js';
