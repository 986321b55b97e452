// The server's and the worker's sides of their protocols, apart from any socket or process, for the fuzzer to run.
export { answerRequests } from './serve/bazel-worker.js';
export { serveClient } from './serve/session.js';
