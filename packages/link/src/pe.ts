// The linker for Windows alone.
import { type Build, buildWith } from './build.js';
import { link } from './pe/link.js';

export { link };
/** Compiles the modules and links them with the files, into an executable for Windows. */
export const build: Build = buildWith(link);
