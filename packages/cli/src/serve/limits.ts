// What a server and a worker of Bazel's take. docs/limits.md states these.

/** Of a command line with its folder and environment, or of a work request. */
export const LONGEST_REQUEST = 2 ** 24;
/** Of those that are under way at once. */
export const MOST_COMMANDS = 256;
/** Each side speaks before it does anything slow. */
export const TIMEOUT_MS = 10_000;
