// The view alone, for a page that compiles elsewhere: it loads nothing of the compiler.
export type { FunctionTrace, Hunk, Message, PassTrace, RegisterUnits, Trace } from './trace.js';
export { createSplitter } from './view/splitter.js';
export { type ViewOptions, showTrace } from './view/trace-view.js';
