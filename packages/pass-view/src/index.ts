export { renderPage } from './page.js';
export { PassRecorder, type RecorderOptions } from './recorder.js';
export type { FunctionTrace, Hunk, Message, PassTrace, RegisterUnits, Trace } from './trace.js';
export { type ViewOptions, showTrace } from './view/trace-view.js';
