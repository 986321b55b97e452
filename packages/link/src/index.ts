import { type Build, type Link, buildWith, withCheckedArguments } from './build.js';
import { link as elf } from './elf/link.js';
import { link as pe } from './pe/link.js';
import { formatOf } from './systems.js';

export type { BuildInput } from './build.js';
export type { FindLibrary, LinkOptions } from './options.js';
export type { InputFile } from './reader.js';
export { type ExecutableFormat, checkLinkable } from './systems.js';

/** Links object files and shared libraries into an executable for the system that they are for. */
export const link: Link = withCheckedArguments((files, options) => ({ elf, pe })[formatOf(files)](files, options));
/** Compiles the modules and links them with the files, into an executable. */
export const build: Build = buildWith(link);
