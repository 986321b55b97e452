export { renderPage } from './page.js';
export { PassRecorder, type RecorderOptions } from './recorder.js';
export type { FunctionTrace, Hunk, PassTrace, Trace } from './trace.js';
export { showTrace } from './view.js';
