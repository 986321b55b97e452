// The linker for Linux alone.
import { type Build, buildWith } from './build.js';
import { link } from './elf/link.js';

export { link };
/** Compiles the modules and links them with the files, into an executable for Linux. */
export const build: Build = buildWith(link);
