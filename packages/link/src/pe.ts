// The linker for Windows alone.
import { type Build, type Link, buildWith, withCheckedArguments } from './build.js';
import { link as pe } from './pe/link.js';

export const link: Link = withCheckedArguments(pe);
/** Compiles the modules and links them with the files, into an executable for Windows. */
export const build: Build = buildWith(link);
