// The linker for Linux alone.
import { type Build, type Link, buildWith, withCheckedArguments } from './build.js';
import { link as elf } from './elf/link.js';

export const link: Link = withCheckedArguments(elf);
/** Compiles the modules and links them with the files, into an executable for Linux. */
export const build: Build = buildWith(link);
