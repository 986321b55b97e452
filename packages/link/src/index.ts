export { type BuildInput, build } from './build.js';
export type { InputFile } from './input/elf.js';
export { type LinkOptions, checkLinkable, link } from './link.js';
